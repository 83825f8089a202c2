//! What comes along when text is pasted or badly saved: code fences, line numbers, replaced bytes.
//!
//! [`unwrapped`] turns a fence into spaces, so every line and column stays.
//! [`check`] names the rest, before a reader stumbles over something else.

mod fences;
mod lexis;
mod numbering;

use std::borrow::Cow;

pub use lexis::Lexis;

use crate::{Fault, Span, is_space};

/// The text with spaces in place of a code fence around it.
pub fn unwrapped(text: &str) -> Cow<'_, str> {
    blanked(text.into(), &fences::around(text))
}

/// For a text that has been unwrapped.
pub fn check(text: &str, lexis: Lexis) -> Result<(), Fault> {
    for (span, is_quoted) in lexis.uncommented(text) {
        let piece = span.of(text);
        if let Some((at, lost)) = piece.match_indices(['\u{fffd}', '\0']).next() {
            let span = Span::new(span.start + at, span.start + at + lost.len());
            let fault = Fault::new(span, "this character was not saved as UTF-8");
            return Err(fault.with_hint("save the file as UTF-8"));
        }
        if !is_quoted && text[span.start..].starts_with(fences::BACKTICKS) {
            return Err(fences::stray(span.start));
        }
    }
    numbering::check(text)
}

/// The lines that hold something, without the space around it, each with its number from 0.
fn filled_lines(text: &str) -> impl Iterator<Item = (usize, Span)> {
    let (mut start, mut number) = (0, 0);
    text.split_inclusive(['\n', '\r']).filter_map(move |line| {
        let content = line.trim_start_matches(is_space);
        let first = start + line.len() - content.len();
        let found = (number, Span::new(first, first + content.trim_end_matches(is_space).len()));
        start += line.len();
        number += usize::from(!(line.ends_with('\r') && text[start..].starts_with('\n')));
        (!content.is_empty()).then_some(found)
    })
}

/// `spans` are in order.
fn blanked<'t>(text: Cow<'t, str>, spans: &[Span]) -> Cow<'t, str> {
    if spans.is_empty() {
        return text;
    }
    let (mut blanked, mut copied) = (String::with_capacity(text.len()), 0);
    for span in spans {
        blanked += &text[copied..span.start];
        blanked.extend(span.of(&text).chars().map(|_| ' '));
        copied = span.end;
    }
    (blanked + &text[copied..]).into()
}
