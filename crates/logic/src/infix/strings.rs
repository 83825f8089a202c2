//! Strings in infix, with the escapes of C and Python.

use crate::value::text::{LAST_CODE_POINT, escape, quote};
use crate::{Fault, Span, Value};

const ESCAPES: [(char, char); 6] =
    [('"', '"'), ('\\', '\\'), ('n', '\n'), ('t', '\t'), ('r', '\r'), ('\'', '\'')];

/// The string that `text` starts with, and its length as written. `at` is its place.
pub(super) fn read_string(text: &str, at: usize) -> Result<(Value, usize), Fault> {
    let (mut codes, mut length) = (Vec::new(), 1);
    loop {
        let rest = &text[length..];
        let here =
            Span::new(at + length, at + length + rest.chars().next().map_or(0, char::len_utf8));
        let escaped = || {
            let known = ESCAPES.iter().find(|(letter, _)| rest[1..].starts_with(*letter));
            let unknown = || {
                Fault::new(here, "this escape is not known")
                    .with_hint(r"write \\, \n, \t or \u{e9}")
            };
            known.map(|&(_, meant)| (meant.into(), 2)).or_else(|| escape(rest)).ok_or_else(unknown)
        };
        let (code, taken) = match rest.chars().next() {
            Some('"') => return Ok((Value::String(codes.into()), length + 1)),
            Some('\\') => escaped()?,
            None | Some('\n' | '\r') => {
                return Err(Fault::new(
                    Span::new(at, at + 1),
                    "this string is not closed on its line",
                ));
            }
            Some(character) if u32::from(character) > LAST_CODE_POINT => {
                return Err(Fault::new(here, "SMT-LIB's strings have no such character"));
            }
            Some(character) => (character.into(), character.len_utf8()),
        };
        codes.push(code);
        length += taken;
    }
}

pub(super) fn string_text(codes: &[u32]) -> String {
    quote(codes, |character| match ESCAPES[..5].iter().find(|(_, meant)| *meant == character) {
        Some((letter, _)) => Some(format!("\\{letter}")),
        None => (character.is_alphanumeric() || matches!(character, ' '..='~'))
            .then(|| character.into()),
    })
}
