//! Lines and columns for many spans of one text.

use entail_api::Place;
use entail_logic::Span;

pub(super) struct Places<'a> {
    text: &'a str,
    line_starts: Vec<usize>,
}

impl<'a> Places<'a> {
    pub fn new(text: &'a str) -> Places<'a> {
        let breaks = text.match_indices(['\n', '\r']).map(|(at, _)| at);
        let breaks = breaks.filter(|&at| !text[at..].starts_with("\r\n"));
        Places { text, line_starts: [0].into_iter().chain(breaks.map(|at| at + 1)).collect() }
    }

    pub fn of(&self, span: Span) -> Place {
        let ((line, column), (end_line, end_column)) = (self.at(span.start), self.at(span.end));
        Place { line, column, end_line, end_column }
    }

    fn at(&self, offset: usize) -> (usize, usize) {
        let line = self.line_starts.partition_point(|&start| start <= offset);
        let before = &self.text[self.line_starts[line - 1]..offset];
        (line, before.trim_start_matches('\u{feff}').chars().count() + 1)
    }
}
