//! The steps that led to a result, as the option `record` gives them.

use serde::{Deserialize, Serialize};

use crate::{Failure, LANGUAGE_MODEL, Language, NamedValues, Removal, Request, Task};

/// The passes of `simplify` that are part of its proof.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct PassRecording {
    pub steps: Vec<PassStep>,
    /// How many steps came after these, if the recording was cut.
    pub left_out: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct PassStep {
    pub pass: String,
    /// Formulas and names stand in backticks.
    pub sentence: String,
    /// The formula after it, as a script. The one before is that of the step before, or the input.
    pub output: String,
    pub chars: usize,
    /// The smallest parts in which the two formulas differ.
    pub changes: Vec<Change>,
    /// Parts that are gone, as far as a reason was found for each.
    pub removed: Vec<Removal>,
}

/// In infix. Without `before` it is new, and without `after` it is gone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Change {
    pub before: Option<String>,
    pub after: Option<String>,
}

/// The search of `verify`. Its steps are no evidence.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct SearchRecording {
    pub method: SearchMethod,
    pub steps: Vec<SearchStep>,
    /// How many steps came after these, if the recording was cut.
    pub left_out: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum SearchMethod {
    Pdr,
    Induction,
    /// Predicate abstraction.
    Cegar,
    /// The turns of `auto`'s engines.
    Portfolio,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum SearchAction {
    /// A search starts with nothing. One run can have several.
    #[default]
    Begin,
    Round,
    Needs,
    Blocked,
    Reached,
    Pushed,
    Stays,
    Minimised,
    Fixpoint,
    Solved,
    BaseHolds,
    BaseFails,
    Repeats,
    StepHolds,
    StepFails,
    Guessed,
    Simulated,
    Checked,
    Abstracted,
    Covered,
    AbstractPath,
    Spurious,
    Refined,
    Real,
    Closed,
    Started,
    Ended,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct SearchStep {
    pub action: SearchAction,
    /// Formulas and names stand in backticks.
    pub sentence: String,
    /// PDR's round, k, or the refinements so far.
    pub depth: usize,
    /// A lemma that could not be pushed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stays: Option<Statement>,
    /// Those that are new or have moved up. For `cegar`, new predicates.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lemmas: Vec<Statement>,
    /// The numbers of lemmas that others made needless. For `cegar`, of states that are taken back.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dropped: Vec<usize>,
    /// New obligations.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub opened: Vec<Statement>,
    /// The numbers of obligations that were answered, or are no longer needed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub closed: Vec<usize>,
    /// Values that were found to be reachable. For `cegar`, a new abstract state.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fact: Option<Statement>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub invariants: Vec<String>,
    /// The last states of a failing run, or of a counterexample to induction.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<BTreeMap<String, String>>))]
    pub states: Vec<NamedValues>,
    /// The numbers of the abstract states that a step starts from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub from: Vec<usize>,
    /// The numbers of the abstract states on the way to a failure.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub path: Vec<usize>,
    /// The abstract state that covers, or that the spurious step leads into. For `auto`, a position in
    /// the result's `engines`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub focus: Option<usize>,
}

/// A lemma, an obligation or a fact of PDR; a predicate or an abstract state.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Statement {
    pub number: usize,
    /// Its predicate, or the part of a C program; empty for Lustre. Null if it is about a failure.
    pub place: Option<String>,
    /// In the input's names.
    pub formula: String,
    /// The highest frame of a lemma, or the frame of an obligation. Null is every frame.
    pub level: Option<usize>,
}

impl Request {
    /// Why the option `record` does not fit the rest of the request.
    pub fn why_unrecordable(&self) -> Option<&'static str> {
        match (&self.task, self.strategy_name()) {
            (Task::Simplify(_), LANGUAGE_MODEL) => {
                Some("the strategy `llm` has no steps to `record`")
            }
            (Task::Simplify(task), _) => {
                task.goal.as_ref().map(|_| "a goal has no steps to `record`")
            }
            (Task::Verify(task), _) if task.realizability => {
                Some("`realizability` has no steps to `record`")
            }
            (Task::Verify(_), "auto" | "pdr" | "k-induction" | "cegar") => None,
            (Task::Verify(_), "invariants") if self.input_language() == Language::Lustre => None,
            (Task::Verify(_), _) => Some(
                "`record` needs the engine `auto`, `pdr`, `k-induction` or `cegar`, or for Lustre `invariants`",
            ),
            _ => Some("only simplify and verify take `record`"),
        }
    }

    pub fn records(&self) -> bool {
        matches!(&self.task, Task::Simplify(it) if it.record)
            || matches!(&self.task, Task::Verify(it) if it.record)
    }

    /// It stays off where it does not fit.
    pub fn set_recording(&mut self, is_wanted: bool) {
        let is_on = is_wanted && self.why_unrecordable().is_none();
        match &mut self.task {
            Task::Simplify(task) => task.record = is_on,
            Task::Verify(task) => task.record = is_on,
            _ => {}
        }
    }

    pub(crate) fn validate_recording(&self) -> Result<(), Failure> {
        let why = self.records().then(|| self.why_unrecordable()).flatten();
        why.map_or(Ok(()), |why| Err(Failure::input(why)))
    }
}
