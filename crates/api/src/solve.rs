//! The request and the result of `solve`.

use serde::{Deserialize, Serialize};

use crate::ModelValues;
use crate::{About, JobRequest, Language};
use crate::{Solver, Strategy};

const SOLVERS: &[Strategy] = &[
    Strategy::new("z3", "Takes Z3's own commands too, such as tactics and optimisation."),
    Strategy::new("cvc5", "Takes standard SMT-LIB. It shares no code with Z3."),
];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
pub struct SolveRequest {
    /// z3 or cvc5 [default: z3]
    #[cfg_attr(feature = "clap", arg(long, value_parser = crate::by_name::<Solver>))]
    pub solver: Option<Solver>,
}

impl SolveRequest {
    pub const ABOUT: About = About {
        strategies: SOLVERS,
        strategy_nouns: ("solver", "solvers"),
        ..About::new("solve", "Run an SMT-LIB script")
    };
}

impl JobRequest for SolveRequest {
    fn language_of(&self, _: &str) -> Language {
        Language::Smtlib
    }

    fn strategy(&self) -> Option<&str> {
        self.solver.map(|solver| if solver == Solver::Z3 { "z3" } else { "cvc5" })
    }

    fn set_strategy(&mut self, name: Option<String>) {
        self.solver = name.and_then(|name| crate::by_name(&name).ok());
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct SolveAnswer {
    /// The one that ran the script.
    #[serde(default)]
    pub solver: Solver,
    /// One per check, in order.
    pub answers: Vec<Satisfiability>,
    /// All that the script printed.
    pub output: String,
    /// The place and evidence of each answer.
    pub checks: Vec<Check>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Satisfiability {
    Sat,
    Unsat,
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Check {
    pub line: usize,
    pub answer: Satisfiability,
    pub evidence: Evidence,
    /// On `solved_twice`: the solver that gave the same answer.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub checked_by: Vec<Solver>,
    /// On `sat`: the values that were checked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(value_type = Option<std::collections::BTreeMap<String, String>>))]
    pub model: Option<ModelValues>,
    /// Why the answer is `unknown`, or could not be checked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// How an answer was checked before it was shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Evidence {
    Evaluated,
    SolverEvaluated,
    SolvedTwice,
    Unchecked,
}

impl Satisfiability {
    pub fn name(self) -> &'static str {
        match self {
            Satisfiability::Sat => "sat",
            Satisfiability::Unsat => "unsat",
            Satisfiability::Unknown => "unknown",
        }
    }
}

impl SolveAnswer {
    /// For a partial answer, whose open checks expect the time limit to be what ends the run.
    pub fn cut_short(&mut self, reason: &str) {
        let reasons = self.checks.iter_mut().filter_map(|check| check.reason.as_mut());
        reasons.filter(|it| it.contains("time limit")).for_each(|it| *it = reason.into());
    }
}
