//! Reads JSON such that each value still knows where it stands in the message.

use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::value::RawValue;

use crate::place::line_start;

/// What is wrong, and at which byte of the text that was read.
pub(crate) struct Fault {
    pub offset: usize,
    pub message: String,
}

pub(crate) struct Object<'t> {
    text: &'t str,
    fields: BTreeMap<String, &'t RawValue>,
}

/// A string's value, and where its spelling stands, without the quotes.
pub(crate) struct Text {
    pub value: String,
    pub span: Range<usize>,
}

impl<'t> Object<'t> {
    pub fn read(text: &'t str) -> Result<Object<'t>, Fault> {
        Ok(Object { text, fields: parse(text, text)? })
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.fields.keys().map(String::as_str)
    }

    pub fn has(&self, key: &str) -> bool {
        self.field(key).is_some()
    }

    pub fn has_object(&self, key: &str) -> bool {
        self.field(key).is_some_and(|value| value.starts_with('{'))
    }

    pub fn object(&self, key: &str) -> Result<Option<Object<'t>>, Fault> {
        let object = |value| Ok(Object { text: self.text, fields: parse(self.text, value)? });
        self.field(key).map(object).transpose()
    }

    pub fn string(&self, key: &str) -> Result<Option<Text>, Fault> {
        let string = |spelled: &str| {
            let start = offset_in(self.text, spelled);
            Ok(Text {
                value: parse(self.text, spelled)?,
                span: start + 1..start + spelled.len() - 1,
            })
        };
        self.field(key).map(string).transpose()
    }

    pub fn spelling(&self, string: &Text) -> &'t str {
        &self.text[string.span.clone()]
    }

    /// A string's value, or any other value as it is spelled. Empty if there is none.
    pub fn label(&self, key: &str) -> String {
        let spelled = self.field(key).unwrap_or_default();
        serde_json::from_str(spelled).unwrap_or_else(|_| spelled.to_string())
    }

    fn field(&self, key: &str) -> Option<&'t str> {
        self.fields.get(key).copied().map(RawValue::get).filter(|&value| value != "null")
    }
}

fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// Reads a part of the text.
fn parse<'t, T: serde::Deserialize<'t>>(text: &str, part: &'t str) -> Result<T, Fault> {
    serde_json::from_str(part).map_err(|error| {
        let within = line_start(part, error.line()) + error.column().saturating_sub(1);
        let place = format!(" at line {} column {}", error.line(), error.column());
        // An error of type quotes the value, which can be a whole formula.
        let message = error.to_string().trim_end_matches(&place).chars().take(200).collect();
        Fault { offset: offset_in(text, part) + within.min(part.len()), message }
    })
}

/// The spelling of a string, without the quotes.
pub(crate) fn escaped(value: &str) -> String {
    let quoted = serde_json::Value::from(value).to_string();
    quoted[1..quoted.len() - 1].to_string()
}

/// Where in the valid spelling of a string a byte of its value stands.
pub(crate) fn spelled_offset(spelled: &str, offset: usize) -> usize {
    let (mut at, mut decoded) = (0, 0);
    while decoded < offset && at < spelled.len() {
        let (spelled_bytes, value_bytes) = match spelled.as_bytes()[at..] {
            [b'\\', b'u', ..] => {
                let unit = u32::from_str_radix(&spelled[at + 2..at + 6], 16).ok();
                // A surrogate is half of a character of four bytes.
                (6, unit.and_then(char::from_u32).map_or(2, char::len_utf8))
            }
            [b'\\', ..] => (2, 1),
            _ => (1, 1),
        };
        at += spelled_bytes;
        decoded += value_bytes;
    }
    at
}
