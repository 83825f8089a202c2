//! The service's key: where it is read, and how it is struck from what a service sends back.

use std::path::Path;
use std::{env, fs};

use entail_api::Failure;

const VARIABLE: &str = "ENTAIL_LLM_KEY";
const STRUCK: &str = "[key]";
/// A word that shares so many characters in a row with the key is taken to quote it.
const TELLING_LENGTH: usize = 8;

/// It has no `Debug`, so that it cannot be logged by accident.
pub(crate) struct Key(String);

/// If so, a forked process would hold a copy.
pub fn is_key_in_environment() -> bool {
    env::var_os(VARIABLE).is_some()
}

impl Key {
    pub fn read(file: Option<&Path>) -> Result<Option<Key>, Failure> {
        // The error leaves out the path, where a key may have been put by mistake.
        let text = match file {
            Some(file) => fs::read_to_string(file)
                .map_err(|error| Failure::input(format!("cannot read the key's file: {error}")))?,
            None => env::var_os(VARIABLE).unwrap_or_default().to_string_lossy().into_owned(),
        };
        let key = text.trim_start_matches('\u{feff}').trim();
        if !key.chars().all(|c| c.is_ascii_graphic()) {
            return Err(Failure::input("the key must be one word of ASCII characters"));
        }
        Ok((!key.is_empty()).then(|| Key(key.to_string())))
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }

    /// A very short key is a placeholder for a server that wants none, and may be a formula's symbol.
    pub fn strike_from_reply(&self, text: String) -> String {
        if self.0.len() < TELLING_LENGTH { text } else { text.replace(&self.0, STRUCK) }
    }

    /// Services quote keys in part, too.
    pub fn strike_from_error(&self, text: &str) -> String {
        let length = TELLING_LENGTH.min(self.0.len());
        let quotes = |word: &str| {
            (0..=self.0.len() - length).any(|start| word.contains(&self.0[start..start + length]))
        };
        let words = text.split_whitespace().map(|word| if quotes(word) { STRUCK } else { word });
        words.collect::<Vec<_>>().join(" ")
    }
}
