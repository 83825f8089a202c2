//! The result object, and what every job's result can say about itself.

use serde::{Deserialize, Serialize};

use crate::{Answer, AsRead, Failure, FailureKind, VerifyAnswer, Warning};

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

    pub fn headline(&self) -> Headline {
        let error = match self {
            Outcome::Answered(report) => return report.headline(),
            Outcome::Failed { error } => error,
        };
        let (tone, verdict) = match error.kind {
            FailureKind::Input => (Tone::BadInput, "Bad input"),
            FailureKind::Limit => (Tone::Unknown, "Limit reached"),
            FailureKind::Cancelled => (Tone::Unknown, "Cancelled"),
            FailureKind::Internal => (Tone::Unknown, "Failed"),
        };
        Headline::new(tone, verdict, &error.message)
    }
}

impl Report {
    /// What the verdict takes for granted, in sentences that go right under it.
    pub fn assumptions(&self) -> &[String] {
        match &self.answer {
            Answer::Verify(VerifyAnswer { c: Some(details), .. }) => &details.assumptions,
            _ => &[],
        }
    }

    /// One without warnings or notes.
    pub fn new(answer: Answer, time_ms: f64, solver_calls: u64) -> Report {
        Report {
            answer,
            time_ms,
            solver_calls,
            checked_by: Vec::new(),
            warnings: Vec::new(),
            read: Vec::new(),
            notes: Vec::new(),
        }
    }

    pub fn headline(&self) -> Headline {
        let headline = match &self.answer {
            Answer::Simplify(answer) => answer.headline(),
            Answer::Implies(answer) => answer.headline(),
            Answer::Solve(answer) => answer.headline(),
            Answer::Mpa(answer) => answer.headline(),
            Answer::Abstract(answer) => answer.headline(),
            Answer::Verify(answer) => answer.headline(),
            Answer::Sequences(answer) => answer.headline(),
            Answer::Explain(answer) => answer.headline(),
            Answer::Exercise(answer) => answer.headline(),
            Answer::Trim(answer) => answer.headline(),
        };
        match headline.tone {
            Tone::Holds if !self.warnings.is_empty() => Headline { tone: Tone::Warned, ..headline },
            _ => headline,
        }
    }

    pub fn figures(&self) -> Vec<Figure> {
        let mut figures = match &self.answer {
            Answer::Simplify(answer) => answer.figures(),
            Answer::Mpa(answer) => answer.figures(),
            Answer::Verify(answer) => answer.figures(),
            Answer::Sequences(answer) => answer.figures(),
            Answer::Explain(answer) => answer.figures(),
            Answer::Trim(answer) => answer.figures(),
            Answer::Implies(_) | Answer::Solve(_) | Answer::Abstract(_) | Answer::Exercise(_) => {
                Vec::new()
            }
        };
        figures.push(Figure { label: "Time", unit: "ms", value: self.time_ms });
        figures.push(Figure { label: "Solver calls", unit: "", value: self.solver_calls as f64 });
        figures
    }

    /// The answer as plain text: what the terminal prints and a comparison diffs.
    pub fn text(&self) -> String {
        match &self.answer {
            Answer::Simplify(answer) => answer.output.clone(),
            Answer::Implies(answer) => answer.text(),
            Answer::Mpa(answer) => answer.text(),
            Answer::Abstract(answer) => answer.text(),
            Answer::Verify(answer) => answer.text(),
            Answer::Sequences(answer) => answer.text(),
            Answer::Explain(answer) => answer.text(),
            Answer::Exercise(answer) => answer.text(),
            Answer::Trim(answer) => answer.text(),
            Answer::Solve(answer) => answer.output.clone(),
        }
    }
}
