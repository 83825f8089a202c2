//! The result object.

use serde::{Deserialize, Serialize};

use crate::{Answer, AsRead, EngineTurn, Failure, Warning};

/// What `--json` prints and a run stores.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(untagged)]
pub enum Outcome {
    Failed { error: Failure },
    Answered(Box<Report>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Report {
    #[serde(flatten)]
    pub answer: Answer,
    pub time_ms: f64,
    pub solver_calls: u64,
    /// For `verify`: the turns of its engines, in the order of their starts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub engines: Vec<EngineTurn>,
    /// With a proof: the solvers that confirmed it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub checked_by: Vec<Solver>,
    /// What qualifies the verdict. Ordinary input has none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
    /// For a job on formulas, what was read from each text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub read: Vec<AsRead>,
    /// What the user should know besides the answer, a sentence each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Solver {
    Cvc5,
    #[default]
    Z3,
}

impl From<Failure> for Outcome {
    fn from(error: Failure) -> Outcome {
        Outcome::Failed { error }
    }
}

impl From<Report> for Outcome {
    fn from(report: Report) -> Outcome {
        Outcome::Answered(Box::new(report))
    }
}

impl Outcome {
    pub fn report(&self) -> Option<&Report> {
        match self {
            Outcome::Answered(report) => Some(report),
            Outcome::Failed { .. } => None,
        }
    }
}

impl Report {
    /// One without warnings or notes.
    pub fn new(answer: Answer, time_ms: f64, solver_calls: u64) -> Report {
        Report {
            answer,
            time_ms,
            solver_calls,
            engines: Vec::new(),
            checked_by: Vec::new(),
            warnings: Vec::new(),
            read: Vec::new(),
            notes: Vec::new(),
        }
    }
}
