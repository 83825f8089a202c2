//! Viper's tokens, and a cursor over them.

use entail_logic::limits::NUMERAL_DIGITS;
use entail_logic::{Fault, Span, is_space, stray_character};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Number,
    Mark,
    /// Starts no token. It is reported only if reached, so that what is refused is refused by name.
    Stray,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'t> {
    pub kind: Kind,
    /// A mark has its usual spelling here.
    pub text: &'t str,
    pub span: Span,
}

/// The longer before the shorter.
#[rustfmt::skip]
const MARKS: [&str; 35] = [
    "<==>", "==>", "--*", "==", "!=", "<=", ">=", "&&", "||", "++", "::", ":=", "..", "(", ")", "[",
    "]", "{", "}", "<", ">", "+", "-", "*", "/", "\\", "%", "!", "?", ":", ",", ";", "|", ".", "=",
];

/// As documents print them.
const TYPESET: [(char, &str); 5] = [('−', "-"), ('–', "-"), ('≤', "<="), ('≥', ">="), ('≠', "!=")];

pub(super) struct Cursor<'t> {
    text: &'t str,
    next: Token<'t>,
    /// The span of the token taken last.
    pub last: Span,
}

impl<'t> Cursor<'t> {
    pub fn new(text: &'t str) -> Cursor<'t> {
        Cursor { text, next: token_from(text, 0), last: Span::default() }
    }

    pub fn peek(&self) -> Token<'t> {
        self.next
    }

    pub fn take(&mut self) -> Token<'t> {
        let token = self.next;
        (self.last, self.next) = (token.span, token_from(self.text, token.span.end));
        token
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.next.text == text;
        if found {
            self.take();
        }
        found
    }

    pub fn expect(&mut self, text: &str) -> Result<(), Fault> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    pub fn expected(&self, what: &str) -> Fault {
        let Token { kind, text, span } = self.next;
        match (kind, text.chars().next()) {
            (Kind::Stray, Some('/')) => Fault::new(span, "this comment is never closed"),
            (Kind::Stray, Some('0'..='9')) => {
                Fault::new(span, format!("a number has at most {NUMERAL_DIGITS} digits"))
            }
            (Kind::Stray, Some(c)) => stray_character(span.start, c),
            (Kind::End, _) => Fault::new(self.last, format!("expected {what} after this")),
            _ => Fault::new(span, format!("expected {what}, not `{text}`")),
        }
    }
}

/// The places of the comments, their delimiters included.
pub(super) fn comments(text: &str) -> Vec<Span> {
    let (mut comments, mut at) = (Vec::new(), 0);
    loop {
        let token = token_from(text, skip_layout(text, at, |comment| comments.push(comment)));
        if matches!(token.kind, Kind::End | Kind::Stray) {
            return comments;
        }
        at = token.span.end;
    }
}

/// Where the next token starts.
fn skip_layout(text: &str, start: usize, mut hear_comment: impl FnMut(Span)) -> usize {
    let mut rest = &text[start..];
    loop {
        rest = rest.trim_start_matches(is_space);
        let start = text.len() - rest.len();
        if rest.starts_with("//") {
            rest = rest.trim_start_matches(|c| c != '\n' && c != '\r');
        } else if let Some((_, after)) = rest.strip_prefix("/*").and_then(|r| r.split_once("*/")) {
            rest = after;
        } else {
            return start;
        }
        hear_comment(Span::new(start, text.len() - rest.len()));
    }
}

fn token_from(text: &str, start: usize) -> Token<'_> {
    let rest = &text[skip_layout(text, start, drop)..];
    let run = |belongs: fn(char) -> bool| rest.find(|c| !belongs(c)).unwrap_or(rest.len());
    let (kind, length) = match rest.chars().next() {
        None => (Kind::End, 0),
        Some('/') if rest.starts_with("/*") => (Kind::Stray, 2),
        Some('0'..='9') => match run(|c| c.is_ascii_digit()) {
            digits if digits > NUMERAL_DIGITS => (Kind::Stray, digits),
            digits => (Kind::Number, digits),
        },
        Some(c) if starts_word(c) => {
            (Kind::Word, run(|c| starts_word(c) || c.is_ascii_digit() || c == '\''))
        }
        Some(c) => match MARKS.iter().find(|&mark| rest.starts_with(mark)) {
            Some(mark) => (Kind::Mark, mark.len()),
            None => (Kind::Stray, c.len_utf8()),
        },
    };
    let start = text.len() - rest.len();
    let span = Span::new(start, start + length);
    match TYPESET.iter().find(|(typeset, _)| rest.starts_with(*typeset)) {
        Some((_, mark)) => Token { kind: Kind::Mark, text: mark, span },
        None => Token { kind, text: &rest[..length], span },
    }
}

fn starts_word(c: char) -> bool {
    c.is_alphabetic() || c == '_' || c == '$'
}
