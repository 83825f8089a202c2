//! Cuts a text into preprocessing tokens.

use std::rc::Rc;

use entail_logic::{Fault, Span};

use crate::limits;

pub type Name = Rc<str>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Word,
    Number,
    Character,
    Text,
    Punctuation,
    /// An error, unless the preprocessor skips it.
    Stray,
    End,
}

#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    pub text: Name,
    pub span: Span,
    pub starts_line: bool,
    pub after_space: bool,
    /// It names a macro but was met within that macro's own expansion.
    pub inert: bool,
}

const LONG_PUNCTUATION: [&str; 23] = [
    "<<=", ">>=", "...", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=",
    "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##",
];

impl Token {
    pub fn new(kind: Kind, text: &str, span: Span) -> Token {
        Token { kind, text: text.into(), span, starts_line: false, after_space: true, inert: false }
    }

    pub fn is(&self, text: &str) -> bool {
        &*self.text == text
    }
}

/// The smallest span that holds both: macros can put tokens out of order.
pub(crate) fn cover(a: Span, b: Span) -> Span {
    Span::new(a.start.min(b.start), a.end.max(b.end))
}

/// Finds the line of an offset.
pub(crate) struct Lines(Vec<usize>);

impl Lines {
    pub const ONE: Lines = Lines(Vec::new());

    pub fn new(text: &str) -> Lines {
        let breaks = text.match_indices(['\n', '\r']).map(|(at, _)| at);
        Lines(breaks.filter(|&at| !text[at..].starts_with("\r\n")).collect())
    }

    pub fn of(&self, span: Span) -> usize {
        self.0.partition_point(|&at| at < span.start) + 1
    }
}

pub(crate) fn tokenize(source: &str) -> Result<Vec<Token>, Fault> {
    tokenize_with(source, &mut |_, _| {})
}

/// `on_comment` gets each comment's place, and its text after the opening.
pub(crate) fn tokenize_with(
    source: &str,
    on_comment: &mut dyn FnMut(Span, &str),
) -> Result<Vec<Token>, Fault> {
    let (text, joins) = join_lines(source);
    let removed = |count: usize| count.checked_sub(1).map_or(0, |last| joins[last].1);
    let span = |start: usize, end: usize| {
        let before_start = removed(joins.partition_point(|join| join.0 <= start));
        Span::new(start + before_start, end + removed(joins.partition_point(|join| join.0 < end)))
    };
    let mut tokens = Vec::new();
    let (mut at, mut starts_line, mut after_space) = (0, true, true);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        if is_space(first) {
            starts_line |= matches!(first, '\n' | '\r');
            at += first.len_utf8();
        } else if rest.starts_with("//") {
            let length = line_length(rest);
            on_comment(span(at, at + length), &rest[2..length]);
            at += length;
        } else if let Some(comment) = rest.strip_prefix("/*") {
            let unclosed = || Fault::new(span(at, at + 2), "this comment is never closed");
            let length = comment.find("*/").ok_or_else(unclosed)?;
            on_comment(span(at, at + length + 4), &comment[..length]);
            at += length + 4;
        } else {
            let (kind, length) = first_token(rest, first);
            let token = Token::new(kind, &rest[..length], span(at, at + length));
            if tokens.len() == limits::TOKENS {
                return Err(limits::exceeded(token.span, "too many tokens", limits::TOKENS));
            }
            tokens.push(Token { starts_line, after_space, ..token });
            (starts_line, after_space) = (false, false);
            at += length;
            continue;
        }
        after_space = true;
    }
    Ok(tokens)
}

/// Spacing, including the invisible kinds that come with pasted text.
pub(crate) fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{2060}')
}

fn line_length(text: &str) -> usize {
    text.find(['\n', '\r']).unwrap_or(text.len())
}

/// Removes each backslash that ends a line. Also returns where, with the bytes removed so far.
fn join_lines(source: &str) -> (String, Vec<(usize, usize)>) {
    let (mut text, mut joins, mut rest) = (String::new(), Vec::new(), source);
    while let Some((before, after)) = rest.split_once('\\') {
        text.push_str(before);
        let end = after.trim_start_matches(|c| is_space(c) && !matches!(c, '\n' | '\r'));
        if let Some(next) = end.strip_prefix("\r\n").or_else(|| end.strip_prefix(['\n', '\r'])) {
            rest = next;
            joins.push((text.len(), source.len() - rest.len() - text.len()));
        } else {
            text.push('\\');
            rest = after;
        }
    }
    (text + rest, joins)
}

fn first_token(text: &str, first: char) -> (Kind, usize) {
    let bytes = text.as_bytes();
    let in_word = |c: char| c.is_alphabetic() || c.is_ascii_digit() || c == '_' || c == '$';
    if first.is_ascii_digit() || first == '.' && bytes.get(1).is_some_and(u8::is_ascii_digit) {
        let continues = |at: usize| match bytes[at] {
            b'+' | b'-' => b"eEpP".contains(&bytes[at - 1]),
            byte => byte.is_ascii_alphanumeric() || byte == b'.' || byte == b'_',
        };
        (Kind::Number, (1..bytes.len()).find(|&at| !continues(at)).unwrap_or(bytes.len()))
    } else if in_word(first) {
        (Kind::Word, text.find(|c| !in_word(c)).unwrap_or(text.len()))
    } else if first == '"' || first == '\'' {
        let mut escaped = false;
        for (at, c) in text.char_indices().skip(1).take_while(|(_, c)| !matches!(c, '\n' | '\r')) {
            if c == first && !escaped {
                return (if first == '"' { Kind::Text } else { Kind::Character }, at + 1);
            }
            escaped = c == '\\' && !escaped;
        }
        (Kind::Stray, line_length(text))
    } else if "[](){}.&*+-~!/%<>^|?:;=,#".contains(first) {
        let long = LONG_PUNCTUATION.iter().find(|&&long| text.starts_with(long));
        (Kind::Punctuation, long.map_or(1, |long| long.len()))
    } else {
        (Kind::Stray, first.len_utf8())
    }
}

/// The error for a stray token that was not skipped.
pub(crate) fn stray(token: &Token) -> Fault {
    let c = token.text.chars().next().unwrap_or_default();
    if c == '"' || c == '\'' {
        return Fault::new(token.span, "this quote is never closed");
    }
    let fault = Fault::new(token.span, format!("unexpected character {c:?} (U+{:04X})", c as u32));
    match c {
        '\0' | '\u{fffd}' => fault.with_hint("the text may not be UTF-8; save it as UTF-8"),
        '“' | '”' | '„' | '‘' | '’' => fault.with_hint("use straight quotes"),
        '−' | '–' | '—' => fault.with_hint("use a plain minus: -"),
        '≤' | '≥' | '≠' => fault.with_hint("write <=, >= or !="),
        _ => fault,
    }
}
