//! The request and the result of `solve`.

use serde::{Deserialize, Serialize};

use crate::{About, JobRequest, Language};
use crate::{Headline, ModelValues, Tone, counted};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
pub struct SolveRequest {}

impl SolveRequest {
    pub const ABOUT: About = About::new("solve", "Run an SMT-LIB script");
}

impl JobRequest for SolveRequest {
    fn language_of(&self, _: &str) -> Language {
        Language::Smtlib
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct SolveAnswer {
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

impl Evidence {
    pub fn sentence(self) -> &'static str {
        match self {
            Evidence::Evaluated => "Entail evaluated every assertion under the model.",
            Evidence::SolverEvaluated => "Z3 evaluated every assertion under the model.",
            Evidence::SolvedTwice => "A second, fresh solver gave the same answer.",
            Evidence::Unchecked => "Not checked: this rests on Z3's word.",
        }
    }
}

impl SolveAnswer {
    /// For a partial answer, whose open checks expect the time limit to be what ends the run.
    pub fn cut_short(&mut self, reason: &str) {
        let reasons = self.checks.iter_mut().filter_map(|check| check.reason.as_mut());
        reasons.filter(|it| it.contains("time limit")).for_each(|it| *it = reason.into());
    }

    fn ran_out_of_memory(&self) -> bool {
        self.checks.iter().filter_map(|check| check.reason.as_ref()).any(|it| it.contains("memory"))
    }

    pub(crate) fn headline(&self) -> Headline {
        use Satisfiability::{Sat, Unknown, Unsat};
        let tone = if self.answers.contains(&Unknown) { Tone::Unknown } else { Tone::Holds };
        let (verdict, sentence) = match self.answers[..] {
            [] => ("Done", "The script ran. It has no check-sat."),
            [Sat] => ("Satisfiable", "Some values make every assertion true."),
            [Unsat] => ("Unsatisfiable", "No values make every assertion true."),
            [Unknown] if self.ran_out_of_memory() => ("Unknown", "The solver ran out of memory."),
            [Unknown] => ("Unknown", "The solver could not decide the assertions."),
            _ => {
                let tally = [(Sat, "satisfiable"), (Unsat, "unsatisfiable"), (Unknown, "unknown")]
                    .map(|(kind, word)| (self.answers.iter().filter(|&&a| a == kind).count(), word))
                    .into_iter()
                    .filter(|&(count, _)| count > 0)
                    .map(|(count, word)| format!("{count} {word}"))
                    .collect::<Vec<_>>();
                let checks = counted(self.answers.len(), "check");
                let why =
                    if self.ran_out_of_memory() { " The solver ran out of memory." } else { "" };
                return Headline::new(
                    tone,
                    &checks,
                    format!("Of {checks}: {}.{why}", tally.join(", ")),
                );
            }
        };
        Headline::new(tone, verdict, sentence)
    }
}
