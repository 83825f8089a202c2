//! A text with its tokens, from which parts are quoted.

use entail_logic::Span;

pub(crate) struct Source {
    pub text: String,
    /// In order, without comments.
    pub tokens: Vec<Span>,
}

impl Source {
    fn within(&self, span: Span) -> impl Iterator<Item = &Span> {
        let first = self.tokens.partition_point(|it| it.start < span.start);
        self.tokens[first..].iter().take_while(move |it| it.end <= span.end)
    }

    /// On one line, with one space for each gap that is not just inside a bracket.
    pub fn quote(&self, span: Span) -> String {
        let (mut quoted, mut last) = (String::new(), None::<Span>);
        for &token in self.within(span) {
            let word = token.of(&self.text);
            let is_apart = last
                .is_some_and(|it| it.end < token.start && !["(", "["].contains(&it.of(&self.text)));
            if is_apart && ![")", "]"].contains(&word) {
                quoted.push(' ');
            }
            quoted += word;
            last = Some(token);
        }
        quoted
    }

    /// The same however the part is spaced.
    pub fn key(&self, span: Span) -> String {
        self.within(span).map(|it| it.of(&self.text)).collect::<Vec<_>>().join(" ")
    }
}
