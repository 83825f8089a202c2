//! Text that has another likely meaning in C, Python or Lustre. Where ours is as likely, it gets a
//! warning; where it is not, the text is refused. Either names both meanings.
//!
//! The printer writes nothing that is doubted here.

mod comments;
mod fields;
mod grouping;
mod numbers;
mod spelling;

pub(super) use fields::of_fields;
pub(super) use grouping::of_grouping;
pub(super) use numbers::{of_numbers, remainder_in_doubt};
pub(super) use spelling::of_spelling;

use crate::{Fault, Span};

const QUOTED_CHARS: usize = 40;

fn doubt(span: Span, message: impl Into<String>, hint: impl Into<String>) -> Fault {
    Fault::new(span, message).with_hint(hint)
}

/// A part of the text, short enough for a message.
fn quote(text: &str, span: Span) -> String {
    let part = span.of(text);
    let end = part.char_indices().nth(QUOTED_CHARS).map_or(part.len(), |(at, _)| at);
    let words: Vec<&str> = part[..end].split_whitespace().collect();
    words.join(" ").replace('`', "") + if end < part.len() { "…" } else { "" }
}

/// An error on a line that we may have misread is best explained by the misreading.
pub(super) fn likely_cause(text: &str, error: Fault, warnings: &[Fault]) -> Fault {
    let at = error.span.start;
    let start = text[..at].rfind(['\n', '\r']).unwrap_or(0);
    let end = text[at..].find(['\n', '\r']).map_or(text.len(), |length| at + length);
    match warnings.iter().find(|warning| (start..end).contains(&warning.span.start)) {
        Some(cause) => Fault { hint: Some(with_cause(cause)), ..error },
        None => error,
    }
}

fn with_cause(cause: &Fault) -> String {
    let parts: Vec<&str> =
        [&cause.message].into_iter().chain(&cause.hint).map(|it| &**it).collect();
    parts.join("; ")
}
