//! What is said first of a result, and the numbers that it is compared by.

use serde::{Deserialize, Serialize};

/// The verdict, as terminal and page both put it first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Headline {
    pub tone: Tone,
    /// A word or two, for a badge or a table cell.
    pub verdict: String,
    pub sentence: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    /// Answered, and the claim holds if there was one.
    Holds,
    /// As `Holds`, but a warning qualifies it.
    Warned,
    Fails,
    /// No answer within the limits.
    Unknown,
    BadInput,
}

/// A number by which runs are compared. Less is better.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    pub label: &'static str,
    pub unit: &'static str,
    pub value: f64,
}

impl Headline {
    pub(crate) fn new(tone: Tone, verdict: impl Into<String>, sentence: impl Into<String>) -> Self {
        Headline { tone, verdict: verdict.into(), sentence: sentence.into() }
    }
}

impl Tone {
    pub fn is_decided(self) -> bool {
        matches!(self, Tone::Holds | Tone::Warned | Tone::Fails)
    }

    pub fn exit_status(self) -> u8 {
        match self {
            Tone::Holds | Tone::Warned => 0,
            Tone::Fails => 1,
            Tone::BadInput => 2,
            Tone::Unknown => 3,
        }
    }
}
