//! Just enough of each language to tell its comments and its quoted text from the rest.

use crate::{Span, is_space};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lexis {
    SmtLib,
    Infix,
    /// Viper's comments are C's.
    C,
    Lustre,
}

/// Comments of Lustre that are read.
const ANNOTATIONS: &[&str] = &["%PROPERTY", "!PROPERTY", "%MAIN", "!MAIN", "@contract"];

impl Lexis {
    /// Each character outside comments, or each whole quotation, with whether it is one.
    pub(super) fn uncommented(self, text: &str) -> impl Iterator<Item = (Span, bool)> {
        let (mut at, mut starts_line) = (0, true);
        std::iter::from_fn(move || {
            while let Some(length) = self.comment(&text[at..], starts_line) {
                at += length;
            }
            let (start, first) = (at, text[at..].chars().next()?);
            let quotation = self.quotation(&text[at..], first);
            at += quotation.unwrap_or(first.len_utf8());
            starts_line = is_line_end(first) || starts_line && is_space(first);
            Some((Span::new(start, at), quotation.is_some()))
        })
    }

    /// The length of the comment that the text starts with.
    fn comment(self, text: &str, starts_line: bool) -> Option<usize> {
        let line = || text.find(is_line_end).unwrap_or(text.len());
        let block = |closer| text[2..].find(closer).map_or(text.len(), |at| at + 4);
        let is_annotation = || ANNOTATIONS.iter().any(|word| text[2..].starts_with(word));
        match (self, text.as_bytes()) {
            (Lexis::SmtLib, [b';', ..]) => Some(line()),
            (Lexis::Infix, [b';', ..]) if starts_line => Some(line()),
            (Lexis::Infix | Lexis::C, [b'/', b'/', ..]) => Some(line()),
            (Lexis::C, [b'/', b'*', ..]) => Some(block("*/")),
            (Lexis::Lustre, [b'-', b'-', ..]) if !is_annotation() => Some(line()),
            (Lexis::Lustre, [b'/', b'*', ..]) if !is_annotation() => Some(block("*/")),
            (Lexis::Lustre, [b'(', b'*', ..]) if !is_annotation() => Some(block("*)")),
            _ => None,
        }
    }

    /// The length of the string, character constant or quoted name that the text starts with.
    fn quotation(self, text: &str, quote: char) -> Option<usize> {
        let quotes = match self {
            Lexis::SmtLib => "\"|",
            Lexis::Infix if !text.starts_with("``") => "`\"",
            Lexis::Infix => "",
            Lexis::C => "\"'",
            Lexis::Lustre => "\"",
        };
        quotes.contains(quote).then_some(())?;
        let mut characters = text.char_indices().skip(1);
        while let Some((at, c)) = characters.next() {
            if c == quote || is_line_end(c) && self != Lexis::SmtLib {
                return Some(at + usize::from(c == quote));
            }
            if c == '\\' && (self == Lexis::C || self == Lexis::Infix && quote == '"') {
                characters.next();
            }
        }
        Some(text.len())
    }
}

fn is_line_end(c: char) -> bool {
    matches!(c, '\n' | '\r')
}
