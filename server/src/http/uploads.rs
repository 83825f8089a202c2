//! Bounds how long a request's body may take, and the memory of all bodies that are coming in.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::body::{Body, BodyDataStream, Bytes};
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use entail_api::Failure;
use futures_util::{StreamExt, stream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};
use tokio::time::{Instant, timeout_at};

use super::Refusal;
use crate::locked;

const SHARED_BYTES: usize = 128 << 20;
/// Of each body, so that large uploads keep no ordinary run out.
pub const OWN_BYTES: usize = 64 << 10;
const BUSY_WAIT: Duration = Duration::from_secs(9);

#[derive(Clone)]
pub struct Uploads {
    /// A permit for each byte.
    room: Arc<Semaphore>,
    time_limit: Duration,
}

impl Uploads {
    pub fn new(time_limit: Duration) -> Uploads {
        Uploads { room: Arc::new(Semaphore::new(SHARED_BYTES)), time_limit }
    }

    fn begin(&self, body: Body) -> Upload {
        let (chunks, deadline) = (body.into_data_stream(), Instant::now() + self.time_limit);
        Upload {
            chunks,
            deadline,
            uploads: self.clone(),
            own: OWN_BYTES,
            held: HeldRoom::default(),
        }
    }
}

/// Takes room for bytes as they arrive, since announcing a length costs a client nothing.
struct Upload {
    chunks: BodyDataStream,
    deadline: Instant,
    uploads: Uploads,
    own: usize,
    held: HeldRoom,
}

/// An extension of the request. A route that keeps a body after it has arrived keeps this too.
#[derive(Clone, Default)]
pub struct HeldRoom(Arc<Mutex<Option<OwnedSemaphorePermit>>>);

impl Upload {
    async fn next(&mut self) -> Result<Option<Bytes>, Refusal> {
        let chunk = timeout_at(self.deadline, self.chunks.next()).await.map_err(|_| {
            let seconds = self.uploads.time_limit.as_secs();
            let error = Failure::limit(format!("the request did not arrive within {seconds} s"));
            Refusal::new(StatusCode::REQUEST_TIMEOUT, error)
        })?;
        let broken = |_| Refusal::input(StatusCode::BAD_REQUEST, "the request's body broke off");
        let chunk = chunk.transpose().map_err(broken)?;
        self.take_room(chunk.as_ref().map_or(0, Bytes::len))?;
        Ok(chunk)
    }

    fn take_room(&mut self, bytes: usize) -> Result<(), Refusal> {
        let shared = u32::try_from(bytes.saturating_sub(self.own)).unwrap_or(u32::MAX);
        self.own = self.own.saturating_sub(bytes);
        let mut room = self.uploads.room.clone().try_acquire_many_owned(shared).map_err(|_| {
            let reason = "too many large requests are coming in";
            Refusal::for_now(StatusCode::SERVICE_UNAVAILABLE, reason, BUSY_WAIT)
        })?;
        let mut held = locked(&self.held.0);
        if let Some(earlier) = held.take() {
            room.merge(earlier);
        }
        *held = Some(room);
        Ok(())
    }
}

/// A route sees only that the body failed. The reason replaces its answer.
pub async fn watch(State(uploads): State<Uploads>, request: Request, next: Next) -> Response {
    let (refuse, mut refused) = oneshot::channel();
    let (mut head, body) = request.into_parts();
    let upload = uploads.begin(body);
    head.extensions.insert(upload.held.clone());
    let chunks = stream::try_unfold((upload, refuse), |(mut upload, refuse)| async move {
        match upload.next().await {
            Ok(chunk) => Ok(chunk.map(|chunk| (chunk, (upload, refuse)))),
            Err(refusal) => {
                let _ = refuse.send(refusal);
                Err("refused")
            }
        }
    });
    let response = next.run(Request::from_parts(head, Body::from_stream(chunks))).await;
    refused.try_recv().map_or(response, Refusal::into_response)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_bodies_share_their_room_and_small_ones_need_none() {
        let uploads = Uploads::new(Duration::ZERO);
        let [mut first, mut second, mut small] = [(); 3].map(|()| uploads.begin(Body::empty()));
        for upload in [&mut first, &mut second] {
            assert!(upload.take_room(SHARED_BYTES / 2).is_ok());
            assert!(upload.take_room(OWN_BYTES).is_ok());
        }
        assert!(small.take_room(OWN_BYTES).is_ok());
        assert_eq!(small.take_room(1).unwrap_err().status(), StatusCode::SERVICE_UNAVAILABLE);
        drop(first);
        assert!(small.take_room(SHARED_BYTES / 2).is_ok());
    }
}
