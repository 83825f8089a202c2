//! The request and the result of `trim`.

mod histogram;

mod statistics;

pub use histogram::Histogram;

use serde::{Deserialize, Serialize};
pub use statistics::TrimStatistics;

use crate::validation::refuse;
use crate::{About, JobRequest, LANGUAGE_MODEL, Prompt, Request, SimplifyRequest};
use crate::{Attempt, Failure, Guarantee};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[serde(default, deny_unknown_fields)]
pub struct TrimRequest {
    /// How to look for a shorter formula [default: auto]
    #[cfg_attr(feature = "clap", arg(long, value_parser = crate::Job::Trim.strategy_parser()))]
    pub strategy: Option<String>,
    /// Keep every symbol, not only the live ones
    #[cfg_attr(feature = "clap", arg(long))]
    pub equivalent: bool,
    /// Drop parts of a postcondition until it is short enough; it may then allow more
    #[cfg_attr(feature = "clap", arg(long))]
    pub weaken: bool,
    /// The length to weaken to [default: half that of the exact result]
    #[cfg_attr(feature = "clap", arg(long, value_name = "CHARS"))]
    pub max_chars: Option<usize>,
    /// Weaken violation conditions too, which can cause false alarms
    #[cfg_attr(feature = "clap", arg(long))]
    pub weaken_violations: bool,
    /// What the strategy llm tells the model: short or detailed [default: detailed]
    #[cfg_attr(feature = "clap", arg(long, value_parser = crate::by_name::<Prompt>))]
    pub prompt: Option<Prompt>,
    /// How often the strategy llm asks again, with the reason for a rejection [default: 1]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub retries: Option<u8>,
}

impl TrimRequest {
    pub const ABOUT: About = About {
        strategies: SimplifyRequest::ABOUT.strategies,
        ..About::new("trim", "Shorten the formulas in a verifier's summary messages")
    };

    /// What is asked for a formula that may, or may not, be weakened.
    pub fn for_formula(&self, may_weaken: bool) -> SimplifyRequest {
        SimplifyRequest {
            strategy: self.strategy.clone(),
            weaken: self.weaken && may_weaken,
            max_chars: self.max_chars.filter(|_| may_weaken),
            prompt: self.prompt,
            retries: self.retries,
            ..SimplifyRequest::default()
        }
    }
}

impl JobRequest for TrimRequest {
    fn validate(&self, whole: &Request) -> Result<(), Failure> {
        self.for_formula(true).validate(whole)?;
        refuse(&[(self.weaken_violations && !self.weaken, "`weaken_violations` needs `weaken`")])
    }

    fn strategy(&self) -> Option<&str> {
        self.strategy.as_deref()
    }

    fn set_strategy(&mut self, name: Option<String>) {
        if name.as_deref() != Some(LANGUAGE_MODEL) {
            (self.prompt, self.retries) = (None, None);
        }
        self.weaken_violations &= self.weaken;
        self.strategy = name;
    }
}

/// Seconds that one formula gets when the user names no limit.
pub const TRIM_FORMULA_TIMEOUT_S: f64 = 0.5;
/// The same, where a language model is asked.
pub const TRIM_MODEL_TIMEOUT_S: f64 = 20.0;
/// Bytes of formulas, proofs and replies that the rows of one answer hold together.
pub const TRIM_EVIDENCE_BYTES: usize = 4 << 20;
/// Messages, and formulas, in one request. The command line takes any number.
pub const TRIM_MESSAGES: usize = 20_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct TrimAnswer {
    /// The messages, with only their formulas changed.
    pub output: String,
    pub messages: Vec<TrimmedMessage>,
    pub statistics: TrimStatistics,
}

/// What became of one message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct TrimmedMessage {
    /// Where it starts, counting from 1.
    pub line: usize,
    /// The sender.
    pub block: String,
    /// As the message spells it, such as `ERROR_CONDITION`.
    pub kind: String,
    pub formulas: Vec<TrimmedFormula>,
    /// Why it could not be read. It is passed on as it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Failure>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct TrimmedFormula {
    pub result: TrimResult,
    /// Characters in the script, layout included.
    pub before: usize,
    /// Equal to `before` unless it was replaced.
    pub after: usize,
    /// Present if it was replaced.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub guarantee: Option<Guarantee>,
    /// 0 if it never had its turn.
    pub time_ms: f64,
    /// Why it was not shortened, if `result` does not say it all. The place is in the messages.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Failure>,
    /// Under the strategy `llm`: each question to the model.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attempts: Vec<Attempt>,
    /// Absent once the answer's room for evidence is used up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<TrimEvidence>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct TrimEvidence {
    pub input: String,
    /// The formula in the trimmed message.
    pub output: String,
    /// The live symbols, without bars. Null if every symbol was kept.
    pub kept: Option<Vec<String>>,
    /// An SMT-LIB script in which every `check-sat` answers `unsat`. Empty if nothing changed.
    pub certificate: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum TrimResult {
    Shortened,
    /// It was replaced, but only its spelling got shorter.
    Reprinted,
    NotShorter,
    /// The shorter formula is not safe in this message.
    Withheld,
    /// A language model was asked, and none of its replies was accepted.
    ModelFailed,
    BadFormula,
    /// Time or memory ran out, or the run was cancelled.
    Limit,
    Internal,
}

impl TrimResult {
    pub const ALL: [TrimResult; 8] = {
        use TrimResult::*;
        [Shortened, Reprinted, NotShorter, Withheld, ModelFailed, BadFormula, Limit, Internal]
    };

    /// As in JSON and in metrics.
    pub fn name(self) -> &'static str {
        match self {
            TrimResult::Shortened => "shortened",
            TrimResult::Reprinted => "reprinted",
            TrimResult::NotShorter => "not_shorter",
            TrimResult::Withheld => "withheld",
            TrimResult::ModelFailed => "model_failed",
            TrimResult::BadFormula => "bad_formula",
            TrimResult::Limit => "limit",
            TrimResult::Internal => "internal",
        }
    }
}

impl TrimmedMessage {
    pub fn unreadable(line: usize, error: Failure) -> TrimmedMessage {
        let (block, kind) = Default::default();
        TrimmedMessage { line, block, kind, formulas: Vec::new(), error: Some(error) }
    }

    pub fn is_shortened(&self) -> bool {
        self.formulas.iter().any(|formula| formula.result == TrimResult::Shortened)
    }

    /// Whether a formula was replaced, if only by its reprint.
    pub fn is_changed(&self) -> bool {
        self.formulas.iter().any(|formula| formula.guarantee.is_some())
    }

    /// The refusal of a language model's that holds up other messages too.
    pub fn setback(&self) -> Option<&Attempt> {
        let last_attempts = self.formulas.iter().filter_map(|formula| formula.attempts.last());
        last_attempts.rev().find(|attempt| attempt.is_setback())
    }

    /// Its own, and those of its formulas.
    pub fn errors(&self) -> impl Iterator<Item = &Failure> {
        self.error.iter().chain(self.formulas.iter().filter_map(|formula| formula.error.as_ref()))
    }
}
