//! Errors in a text, and their places.

use std::fmt;

/// A range of bytes in a text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

/// An error at a span: what readers raise.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub span: Span,
    pub message: String,
    pub hint: Option<String>,
    /// The text may well be right, but uses something that we do not read.
    pub unsupported: bool,
}

/// An error at a line and column: what users see. All three numbers count Unicode characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub message: String,
    pub hint: Option<String>,
    pub line: usize,
    pub column: usize,
    pub length: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Span {
        Span { start, end }
    }

    pub fn to(self, last: Span) -> Span {
        Span::new(self.start, last.end)
    }

    pub fn of(self, text: &str) -> &str {
        &text[self.start..self.end]
    }

    /// The line and column of the span's start, from 1.
    pub fn position(self, text: &str) -> (usize, usize) {
        let before = text[..self.start].trim_start_matches('\u{feff}');
        let breaks = before.matches(['\n', '\r']).count() - before.matches("\r\n").count();
        let last_line = before.rsplit(['\n', '\r']).next().unwrap_or_default();
        (breaks + 1, last_line.chars().count() + 1)
    }
}

impl Fault {
    pub fn new(span: Span, message: impl Into<String>) -> Fault {
        Fault { span, message: message.into(), hint: None, unsupported: false }
    }

    /// `what` is the subject of "... is not supported here".
    pub fn unsupported(span: Span, what: impl fmt::Display) -> Fault {
        Fault { unsupported: true, ..Fault::new(span, format!("{what} is not supported here")) }
    }

    pub fn with_hint(self, hint: impl Into<String>) -> Fault {
        Fault { hint: Some(hint.into()), ..self }
    }

    pub fn locate(self, text: &str) -> Diagnostic {
        let (line, column) = self.span.position(text);
        let blamed = self.span.of(text).split(['\n', '\r']).next().unwrap_or_default();
        let length = blamed.chars().count().max(1);
        Diagnostic { message: self.message, hint: self.hint, line, column, length }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.line, self.column, self.message)
    }
}

impl std::error::Error for Diagnostic {}

/// Spacing, including the invisible kinds that come with pasted text.
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{2060}')
}

/// The error for a character that no token starts with.
pub fn stray_character(at: usize, c: char) -> Fault {
    let span = Span::new(at, at + c.len_utf8());
    let fault = Fault::new(span, format!("unexpected character {c:?} (U+{:04X})", c as u32));
    match c {
        '\0' | '\u{fffd}' => fault.with_hint("the text may not be UTF-8; save it as UTF-8"),
        '“' | '”' | '„' => fault.with_hint("use straight quotes: \""),
        '−' | '–' | '—' | '‐' | '‑' | '‒' | '﹣' | '－' => {
            fault.with_hint("use a plain minus: -")
        }
        _ if is_superscript(c) => fault.with_hint("write a power as x^2"),
        _ => fault,
    }
}

/// Unicode counts these as digits, but `x²` is meant as a power, not as a name.
pub(crate) fn is_superscript(c: char) -> bool {
    "⁰¹²³⁴⁵⁶⁷⁸⁹".contains(c)
}
