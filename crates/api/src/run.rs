//! A stored run, and the events on the way to its end.

use serde::{Deserialize, Serialize};

use crate::{Origin, Outcome, Report, Request};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Run {
    pub id: String,
    #[serde(flatten)]
    pub request: Request,
    pub status: Status,
    /// While it is queued: 1 if it is next. Runs of other clients may yet come before it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<usize>,
    /// While it is queued: in about how many seconds it gets a worker, if that can be told.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wait_s: Option<u32>,
    /// `null` until the run has ended.
    pub result: Option<Outcome>,
    /// Whether the result, with its timings, was computed for another, identical run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shared: bool,
    /// Milliseconds since 1970, UTC.
    pub created_ms: i64,
    /// When it will be deleted, if the server's operator has set a lifetime.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expires_ms: Option<i64>,
    pub versions: Versions,
    /// Plain text, as are the notes. The creator can change both at any time.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub title: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub notes: String,
    /// If it was imported. Its result is this server's own all the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
    /// Only in the answer that created the run. Cancelling, retitling and deleting need it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Queued,
    Running,
    Done,
    Failed,
    Cancelled,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Versions {
    pub entail: String,
    pub z3: String,
}

impl std::fmt::Display for Versions {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Entail {} with Z3 {}", self.entail, self.z3)
    }
}

/// What a job says while it works.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Progress {
    /// What it is doing now, in a few words.
    Stage(String),
    /// The best checked answer so far. It becomes the result if the worker has to be stopped.
    Partial(Box<Report>),
}

/// The data of one server-sent event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// Sent first, and on each change. The stream closes after a status that has ended.
    Status(Status),
    /// Where a queued run stands: 1 if it is next.
    Place(usize),
    /// In about how many seconds a queued run gets a worker.
    WaitS(u32),
    Progress(Progress),
}

impl Status {
    pub fn has_ended(self) -> bool {
        !matches!(self, Status::Queued | Status::Running)
    }
}
