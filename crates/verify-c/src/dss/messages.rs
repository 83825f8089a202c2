//! What passes between the coordinator and the workers. A task needs only the program besides.

use serde::{Deserialize, Serialize};

/// A set of states at one place: those for which some intermediate values satisfy the script.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Summary {
    /// A complete SMT-LIB script over symbols `name@index`.
    pub script: String,
    /// The symbols that stand for the variables at the place.
    pub live: Vec<String>,
}

/// A place that a failing run must get to, and from which the way back is still open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Goal {
    pub place: usize,
    /// It lies in a call that returns, so the way back ends at its function's start.
    pub returns: bool,
}

/// A conjunction of disjunctions.
pub type Condition = Vec<Vec<Summary>>;

/// Fixes how the program is split into blocks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Subject {
    /// The places at which a run may fail.
    pub sites: Vec<usize>,
    /// Bit-vectors, and else integers.
    pub uses_bits: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Task {
    /// No other task of the verification has it.
    pub id: u64,
    pub subject: Subject,
    pub block: usize,
    /// What holds at the block's start, and of the function that it calls, if any.
    pub preconditions: Vec<Condition>,
    pub direction: Direction,
    /// Of a violation condition: where the callers wait, from the outermost, and then the block's end.
    #[serde(default)]
    pub goals: Vec<Goal>,
    pub trims: bool,
    /// Whether the reply is to show its summary untrimmed too, for the record.
    pub shows_untrimmed: bool,
    pub seed: u32,
    pub milliseconds: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Direction {
    Forward(Forward),
    /// From a violation condition at the block's end, or from the block's own failure.
    Backward(Option<Summary>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Forward {
    pub precision: Precision,
    /// What earlier rounds have proved at the block's end.
    pub proved: Condition,
    /// The block's last postcondition in this round, and how many it has sent.
    pub previous: Option<Summary>,
    pub updates: usize,
    /// Those at the block's end, which the postcondition should exclude.
    pub violations: Vec<Summary>,
}

/// What a postcondition may speak of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Precision {
    /// The shapes of this stage of guessing, over the program's own conditions.
    Shapes(usize),
    /// The violation conditions and their comparisons.
    Violations,
    /// The same, apart for each combination of the first comparisons.
    ViolationCases,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reply {
    /// That of the task.
    pub id: u64,
    pub result: Analysed,
    pub microseconds: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Analysed {
    Message(Message),
    /// The last postcondition still holds, or the violation adds no state to the one it came from.
    NothingNew,
    /// No state of the preconditions gets to the failure or the violation.
    Excluded,
    Undecided,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    pub summary: Summary,
    pub bytes_before: usize,
    /// If the task asked for it, and trimming changed it.
    pub untrimmed: Option<Summary>,
    pub trimming_microseconds: u64,
}
