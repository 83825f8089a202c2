//! What is kept beside runs: titles and notes, comparisons, and where an imported run came from.

use serde::{Deserialize, Serialize};

use crate::{Failure, Versions, limits};

/// Plain text. An empty one is none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Caption {
    pub title: String,
    pub notes: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct Comparison {
    /// Given by the server. Its page is `/c/{id}`.
    pub id: String,
    /// Their ids.
    pub runs: Vec<String>,
    pub title: String,
    pub notes: String,
    /// Only in the answer to the request that created it. Retitling and deleting need it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
}

/// What an imported file said of itself, which nobody can check, and what became of its result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Origin {
    /// The host that the file was downloaded from.
    pub server: String,
    pub created_ms: i64,
    pub versions: Versions,
    /// Of the file's result. `null` until the run has ended.
    pub standing: Option<Standing>,
    /// Why, unless it is confirmed.
    pub reason: Option<String>,
}

/// How a recorded claim fared when it was checked again. From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    Confirmed,
    Unconfirmed,
    Refuted,
}

impl Caption {
    /// With the title on one line, and plain line ends in the notes.
    pub fn tidied(&self) -> Result<Caption, Failure> {
        let is_gap = |c: char| c.is_whitespace() || c.is_control() || c == '\u{feff}';
        let words: Vec<&str> = self.title.split(is_gap).filter(|word| !word.is_empty()).collect();
        let mut notes = self.notes.replace("\r\n", "\n").replace('\r', "\n");
        notes.retain(|c| !c.is_control() || c == '\n' || c == '\t');
        let (title, notes) = (words.join(" "), notes.trim_matches(is_gap).to_string());
        for (subject, text, most) in [
            ("a title has", &title, limits::TITLE_CHARS),
            ("notes have", &notes, limits::NOTES_CHARS),
        ] {
            if text.chars().count() > most {
                return Err(Failure::input(format!("{subject} at most {most} characters")));
            }
        }
        Ok(Caption { title, notes })
    }
}
