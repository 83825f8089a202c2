//! The one error type of the routes: a status, with the error object as its body.

use std::time::Duration;

use axum::Json;
use axum::extract::rejection::{JsonRejection, PathRejection, QueryRejection};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use entail_api::{Failure, FailureKind, limits};
use serde::Serialize;

use crate::queue::{Delay, NoRoom};
use crate::store::{Shortage, explain};

const MESSAGE_CHARS: usize = 2000;
const QUEUE_WAIT: Duration = Duration::from_secs(4);
/// An operator may have to step in.
const STORE_WAIT_S: u64 = 60;

/// Why the server did not take a request.
#[derive(Serialize, utoipa::ToSchema)]
pub struct Refusal {
    error: Box<Failure>,
    #[serde(skip)]
    status: StatusCode,
    #[serde(skip)]
    retry_after_s: Option<u64>,
}

impl Refusal {
    pub fn new(status: StatusCode, mut error: Failure) -> Refusal {
        // It may quote the request, at any length.
        for text in error.hint.iter_mut().chain([&mut error.message]) {
            *text = format!("{text:.MESSAGE_CHARS$}");
        }
        Refusal { error: Box::new(error), status, retry_after_s: None }
    }

    pub fn input(status: StatusCode, message: impl Into<String>) -> Refusal {
        Refusal::new(status, Failure::input(message))
    }

    pub fn bad_request(error: Failure) -> Refusal {
        Refusal::new(StatusCode::BAD_REQUEST, error)
    }

    /// Of an errand, whose input is at fault or not.
    pub fn of_errand(error: Failure) -> Refusal {
        match error.kind {
            FailureKind::Input => Refusal::bad_request(error),
            _ => Refusal::new(StatusCode::SERVICE_UNAVAILABLE, error),
        }
    }

    pub fn status(&self) -> StatusCode {
        self.status
    }

    pub fn message(&self) -> &str {
        &self.error.message
    }

    pub fn too_large() -> Refusal {
        let message = format!("the input is larger than {} MiB", limits::INPUT_BYTES >> 20);
        Refusal::input(StatusCode::PAYLOAD_TOO_LARGE, message)
    }

    pub fn not_ended() -> Refusal {
        Refusal::input(StatusCode::CONFLICT, "the run has not ended")
    }

    fn of_store(reason: &str) -> Refusal {
        let error = Failure::internal(format!("{reason}; try again in {STORE_WAIT_S} s"));
        let refusal = Refusal::new(StatusCode::SERVICE_UNAVAILABLE, error);
        Refusal { retry_after_s: Some(STORE_WAIT_S), ..refusal }
    }

    pub fn for_now(status: StatusCode, reason: &str, wait: Duration) -> Refusal {
        let seconds = wait.as_secs() + 1;
        let pause = match seconds {
            ..=3600 => format!("{seconds} s"),
            _ => format!("{} hours", seconds.div_ceil(3600)),
        };
        let error = Failure::limit(format!("{reason}; try again in {pause}"));
        Refusal { retry_after_s: Some(seconds), ..Refusal::new(status, error) }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let mut response = (self.status, Json(&self)).into_response();
        let headers = response.headers_mut();
        if let Some(seconds) = self.retry_after_s {
            headers.insert(header::RETRY_AFTER, seconds.into());
        }
        if self.status == StatusCode::UNAUTHORIZED {
            headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        response
    }
}

/// The store's errors. Their details are for the operator.
impl From<anyhow::Error> for Refusal {
    fn from(error: anyhow::Error) -> Refusal {
        match error.downcast_ref() {
            Some(&shortage @ Shortage::Allowance { renewed_in }) => {
                return Refusal::for_now(
                    StatusCode::TOO_MANY_REQUESTS,
                    shortage.reason(),
                    renewed_in,
                );
            }
            Some(shortage) => tracing::warn!("{shortage}"),
            None => tracing::error!("cannot use the database: {error:#}"),
        }
        Refusal::of_store(explain(&error))
    }
}

impl From<NoRoom> for Refusal {
    fn from(why: NoRoom) -> Refusal {
        let (busy, greedy) = (StatusCode::SERVICE_UNAVAILABLE, StatusCode::TOO_MANY_REQUESTS);
        let (status, reason) = match why {
            NoRoom::Closed => (busy, "the server is shutting down"),
            NoRoom::Full => (busy, "the queue is full"),
            NoRoom::AddressHasItsShare => (greedy, "too many runs from your address are waiting"),
            NoRoom::ClientHasItsShare => (greedy, "too many of your runs are waiting"),
        };
        Refusal::for_now(status, reason, QUEUE_WAIT)
    }
}

impl From<Delay> for Refusal {
    fn from(why: Delay) -> Refusal {
        match why {
            Delay::Unwritable => Refusal::of_store(Shortage::Disk.reason()),
            Delay::Stopping => NoRoom::Closed.into(),
        }
    }
}

impl From<JsonRejection> for Refusal {
    fn from(rejection: JsonRejection) -> Refusal {
        match rejection.status() {
            status @ StatusCode::PAYLOAD_TOO_LARGE => {
                Refusal::input(status, "the request is too large")
            }
            _ => Refusal::input(StatusCode::BAD_REQUEST, rejection.body_text()),
        }
    }
}

impl From<QueryRejection> for Refusal {
    fn from(rejection: QueryRejection) -> Refusal {
        Refusal::input(StatusCode::BAD_REQUEST, rejection.body_text())
    }
}

impl From<PathRejection> for Refusal {
    fn from(rejection: PathRejection) -> Refusal {
        Refusal::input(StatusCode::BAD_REQUEST, rejection.body_text())
    }
}
