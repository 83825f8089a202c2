//! The error object: why a run or a request has no answer.

use entail_logic::Diagnostic;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Failure {
    pub kind: FailureKind,
    pub message: String,
    /// Counts from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// Counts Unicode characters from 1. A byte-order mark does not count.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<usize>,
    /// How many characters are to blame.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub length: Option<usize>,
    /// Which text of the request the place is in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    /// What to do about it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum FailureKind {
    /// The input or the request is at fault.
    Input,
    /// Time, memory or the server's capacity ran out.
    Limit,
    Cancelled,
    /// Entail or Z3 is at fault.
    Internal,
}

/// One of a request's texts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Input,
    Other,
    Predicates,
}

impl Source {
    pub const ALL: &[Source] = &[Source::Input, Source::Other, Source::Predicates];
}

impl Failure {
    pub fn new(kind: FailureKind, message: impl Into<String>) -> Failure {
        let message = message.into();
        Failure { kind, message, line: None, column: None, length: None, source: None, hint: None }
    }

    pub fn input(message: impl Into<String>) -> Failure {
        Failure::new(FailureKind::Input, message)
    }

    /// Bad input, with its place in one of the request's texts.
    pub fn at(source: Source, diagnostic: Diagnostic) -> Failure {
        let Diagnostic { message, hint, line, column, length } = diagnostic;
        let (line, column, length, source) = (Some(line), Some(column), Some(length), Some(source));
        Failure { line, column, length, source, hint, ..Failure::input(message) }
    }

    pub fn limit(message: impl Into<String>) -> Failure {
        Failure::new(FailureKind::Limit, message)
    }

    pub fn internal(message: impl Into<String>) -> Failure {
        Failure::new(FailureKind::Internal, message)
    }
}
