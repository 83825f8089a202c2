//! What must hold of every reader, whatever it is given.

pub mod conditions;
pub mod formulas;
pub mod mutation;
pub mod scripts;

use std::borrow::Cow;
use std::fmt::Debug;

use entail_logic::Diagnostic;

/// The input as the command line takes a file.
pub fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(bytes)
}

/// A target that reads two texts finds the second after a form feed.
pub fn halves(text: &str) -> (&str, Option<&str>) {
    text.split_once('\x0c').map_or((text, None), |(first, second)| (first, Some(second)))
}

/// The error says something, at a place that the text has.
#[track_caller]
pub fn check_place(error: &Diagnostic, text: &str) {
    assert!(!error.message.is_empty());
    let text = text.replace("\r\n", "\n");
    let line = text.split(['\n', '\r']).nth(error.line - 1);
    let length = line.unwrap_or_else(|| panic!("no such line: {error}")).chars().count();
    assert!((1..=length + 1).contains(&error.column), "no such column: {error}");
}

/// Reads the text, and again as another editor would save it. Both give the same `gist`, or an
/// error at the same place.
#[track_caller]
pub fn read_twice<T, G: PartialEq + Debug>(
    text: &str,
    read: impl Fn(&str) -> Result<T, Diagnostic>,
    gist: impl Fn(&T) -> G,
) -> Option<T> {
    let outcome = |read: &Result<T, Diagnostic>| {
        read.as_ref().map(&gist).map_err(|error| (error.line, error.column))
    };
    let first = read(text).inspect_err(|error| check_place(error, text));
    if let Some(saved) = saved_otherwise(text) {
        assert_eq!(outcome(&first), outcome(&read(&saved)), "saved as {saved:?}");
    }
    first.ok()
}

fn saved_otherwise(text: &str) -> Option<String> {
    // Within quotes, a space or a line end is part of a name or a value.
    let may_quote = text.replace("||", "").contains(['|', '"', '\'', '`']);
    match text.len() % 4 {
        0 => Some(format!("\u{feff}{text}")),
        _ if may_quote || text.contains('\r') => None,
        1 => Some(text.replace('\n', "\r\n")),
        2 => Some(text.replace(' ', "\t")),
        _ => Some(text.replace(' ', "\u{a0}")),
    }
}
