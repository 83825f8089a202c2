//! What a language model is asked, and what came of each of its replies.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::ModelValues;

pub const DEFAULT_RETRIES: u8 = 1;

/// For a user who chose that strategy where no model is set.
pub const HOW_TO_SET_A_MODEL: &str = "whoever starts Entail sets one with ENTAIL_LLM_PROVIDER \
    (gemini or openai), ENTAIL_LLM_MODEL, and ENTAIL_LLM_ENDPOINT or ENTAIL_LLM_KEY";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Prompt {
    Short,
    #[default]
    Detailed,
}

/// All that a server tells of its language model.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct LanguageModel {
    /// Null if the operator has set none.
    pub model: Option<String>,
}

/// One question to the model, and what came of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Attempt {
    pub kind: AttemptKind,
    /// In a sentence. Formulas and names stand in backticks.
    pub reason: String,
    /// As the model wrote it. It is not checked unless `kind` is `accepted`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reply: Option<String>,
    /// Whether the formula stood in a code fence.
    #[serde(default)]
    pub fenced: bool,
    /// Under `not_implied`, values that make the input true and the proposal false. Under
    /// `too_weak`, values that the proposal allows and the input does not.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(value_type = Option<std::collections::BTreeMap<String, String>>))]
    pub countermodel: Option<ModelValues>,
    pub latency_ms: f64,
    /// As the service counted them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tokens: Option<Tokens>,
    /// How long the service asked us to wait.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retry_after_ms: Option<u64>,
    /// The operator's key, model or endpoint is wrong, so no other question would fare better.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub misconfigured: bool,
}

impl Attempt {
    /// Whether the service would refuse the next question too, if that were sent at once.
    pub fn is_setback(&self) -> bool {
        self.misconfigured
            || self.retry_after_ms.is_some()
            || matches!(self.kind, AttemptKind::RateLimited | AttemptKind::QuotaGone)
    }

    /// Zero if the service named no delay.
    pub fn retry_after(&self) -> Duration {
        Duration::from_millis(self.retry_after_ms.unwrap_or(0))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Tokens {
    pub input: u64,
    pub output: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum AttemptKind {
    Accepted,
    /// The model said that there is none.
    NoSmallerFormula,
    NotShorter,
    Syntax,
    /// The proposal has a symbol that the input lacks.
    UnknownSymbol,
    NotImplied,
    /// It follows from the input, but a stronger guarantee was asked for.
    TooWeak,
    /// The solver could neither prove nor refute it.
    Undecided,
    Empty,
    /// The service ended the reply before the model did, so it is no proposal.
    CutOff,
    Timeout,
    RateLimited,
    /// The service's own quota.
    QuotaGone,
    /// A 5xx status, or no connection.
    Unavailable,
    /// Any other refusal, or an answer that is not of the service's format.
    ServiceError,
    /// The operator's daily budget. No request was sent.
    BudgetSpent,
}

impl AttemptKind {
    pub const ALL: [AttemptKind; 16] = {
        use AttemptKind::*;
        [
            Accepted,
            NoSmallerFormula,
            NotShorter,
            Syntax,
            UnknownSymbol,
            NotImplied,
            TooWeak,
            Undecided,
            Empty,
            CutOff,
            Timeout,
            RateLimited,
            QuotaGone,
            Unavailable,
            ServiceError,
            BudgetSpent,
        ]
    };

    /// As in JSON and in metrics.
    pub fn name(self) -> &'static str {
        match self {
            AttemptKind::Accepted => "accepted",
            AttemptKind::NoSmallerFormula => "no_smaller_formula",
            AttemptKind::NotShorter => "not_shorter",
            AttemptKind::Syntax => "syntax",
            AttemptKind::UnknownSymbol => "unknown_symbol",
            AttemptKind::NotImplied => "not_implied",
            AttemptKind::TooWeak => "too_weak",
            AttemptKind::Undecided => "undecided",
            AttemptKind::Empty => "empty",
            AttemptKind::CutOff => "cut_off",
            AttemptKind::Timeout => "timeout",
            AttemptKind::RateLimited => "rate_limited",
            AttemptKind::QuotaGone => "quota_gone",
            AttemptKind::Unavailable => "unavailable",
            AttemptKind::ServiceError => "service_error",
            AttemptKind::BudgetSpent => "budget_spent",
        }
    }

    /// Whether the service gave no whole reply, so that the formula may fare better later.
    pub fn is_service_failure(self) -> bool {
        self >= AttemptKind::Empty
    }
}

/// What a job wants a model to continue. It has no say in endpoint, model or headers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Chat {
    /// The user's and the model's in turn, starting and ending with the user's.
    pub turns: Vec<String>,
    /// How long the job can wait.
    pub patience_ms: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Completion {
    pub text: Result<String, NoText>,
    pub latency_ms: f64,
    pub tokens: Option<Tokens>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NoText {
    pub kind: AttemptKind,
    pub reason: String,
    /// How long the service asked us to wait.
    pub retry_after_ms: Option<u64>,
    /// As in [`Attempt`].
    #[serde(default)]
    pub misconfigured: bool,
}

impl NoText {
    pub fn new(kind: AttemptKind, reason: impl Into<String>) -> NoText {
        NoText { kind, reason: reason.into(), retry_after_ms: None, misconfigured: false }
    }
}

impl From<NoText> for Completion {
    fn from(why: NoText) -> Completion {
        Completion { text: Err(why), latency_ms: 0.0, tokens: None }
    }
}
