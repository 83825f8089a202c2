//! Which engines searched for a verdict.

use serde::{Deserialize, Serialize};

/// One turn of an engine. Engines share the run's cores, so its time includes waiting for one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct EngineTurn {
    pub engine: String,
    /// For C: `integers` or `bit-vectors`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub encoding: Option<String>,
    /// Since the run began.
    pub start_ms: f64,
    pub time_ms: f64,
    pub ending: TurnEnding,
    /// Why it gave up, or why its answer was refused.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Of an engine with many turns, neighbours are told as one: from the first's start to the last's
    /// end, with the most telling of their endings.
    pub turns: usize,
}

/// From the least telling to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum TurnEnding {
    /// It was no longer needed.
    Stopped,
    /// Its share of the time was up.
    OutOfTime,
    GaveUp,
    /// What it found did not pass its check.
    Refused,
    /// It settled a property.
    Won,
}

impl EngineTurn {
    pub fn end_ms(&self) -> f64 {
        self.start_ms + self.time_ms
    }
}
