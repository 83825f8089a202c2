//! What a search has found, and how.

use std::collections::BTreeMap;
use std::time::Duration;

use entail_check::Script;
use entail_solver::Answer;

/// Symbols' names with their values in SMT-LIB.
pub(crate) type Values = BTreeMap<String, String>;

#[derive(Clone, Debug, Default)]
pub struct Findings {
    /// One per predicate.
    pub verdicts: Vec<Verdict>,
    /// Whether the context alone is satisfiable.
    pub context: Option<bool>,
    /// All but the first list only the values that differ from the first's.
    pub witnesses: Vec<Values>,
    /// Some witness was beyond our evaluator, so Z3's confirmed it.
    pub relies_on_z3_evaluator: bool,
    /// The search's calls. Checks of evidence do not count.
    pub calls: usize,
    /// Until the search's last call or good guess.
    pub search_time: Duration,
    /// The first calls, up to a cap on its size.
    pub timeline: Vec<Call>,
    /// It proves every `Unsat`.
    pub certificate: Option<Script>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Confirmed by this witness, which is left out once the witnesses have reached their cap.
    Sat(Option<usize>),
    /// Proved by the certificate.
    Unsat,
    Unknown(String),
    /// Only while the search goes on.
    Pending,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub question: Question,
    pub asked: Vec<usize>,
    pub answer: Answer,
    pub witness: Option<usize>,
    pub core: Vec<usize>,
    pub settled: Vec<usize>,
    /// Since the search began.
    pub start: Duration,
    pub time: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// The context and the disjunction of the predicates.
    Any,
    /// The context and their conjunction.
    All,
    /// Their conjunction alone.
    Consistent,
}
