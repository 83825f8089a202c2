//! What the engine `dss` did: its blocks, and the messages that passed between them.

use serde::{Deserialize, Serialize};

use crate::Trim;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct DssDetails {
    pub trim: Trim,
    pub workers: usize,
    /// Numbered from 0 by position.
    pub blocks: Vec<DssBlock>,
    pub edges: Vec<DssEdge>,
    /// The first messages, in the order of sending.
    pub messages: Vec<DssMessage>,
    /// Whether later messages were left out. The totals count them all.
    pub is_cut: bool,
    pub totals: DssTotals,
}

/// All paths from one place of the program to the next, without a loop.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct DssBlock {
    pub kind: DssBlockKind,
    pub function: String,
    /// Where it starts, in words, such as `start` or `loop at line 4`.
    pub entry: String,
    /// Where it ends, such as `loop at line 4` or `failure`.
    pub exit: String,
    /// The source lines of its statements, in ascending order.
    pub lines: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum DssBlockKind {
    /// Starts where the program does.
    Entry,
    /// Ends where it starts.
    Loop,
    Inner,
    /// Ends in a failure, wherever it starts.
    Failure,
}

/// `to` starts where `from` ends. They may be the same block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct DssEdge {
    pub from: usize,
    pub to: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum DssMessageKind {
    /// Goes along edges: the states in which the sender may end.
    Postcondition,
    /// Goes against edges: states at the sender's start that lead to a failure.
    Violation,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct DssMessage {
    pub from: usize,
    /// Empty for a violation that has reached the program's entry.
    pub to: Vec<usize>,
    pub kind: DssMessageKind,
    /// Since the engine started.
    pub microseconds: u64,
    /// The lengths of `before` and of what was sent.
    pub chars_before: usize,
    pub chars_after: usize,
    /// The summary as the block's analysis gave it: a complete SMT-LIB script.
    pub before: String,
    /// The script that was sent in its place. Absent if `before` itself was sent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
    /// The symbols that `before` is about, such as `x@2`. The others are intermediate values.
    pub live: Vec<String>,
    /// The same for `after`, whose indices start afresh.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub live_after: Vec<String>,
}

/// A message counts once, however many blocks get it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct DssTotals {
    /// Analyses of a block.
    pub tasks: u64,
    pub postconditions: u64,
    pub violations: u64,
    /// Of the summaries before they were trimmed.
    pub bytes_before: u64,
    pub bytes_sent: u64,
    /// Spent by the workers together on trimming.
    pub trimming_microseconds: u64,
}

impl DssTotals {
    pub fn messages(&self) -> u64 {
        self.postconditions + self.violations
    }
}

impl DssMessage {
    pub fn sent(&self) -> &str {
        self.after.as_deref().unwrap_or(&self.before)
    }

    /// The symbols that the sent script is about.
    pub fn sent_live(&self) -> &[String] {
        if self.after.is_some() { &self.live_after } else { &self.live }
    }
}
