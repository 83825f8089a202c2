//! Streams a run's status and progress as server-sent events.

use std::sync::Arc;

use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::response::IntoResponse;
use axum::response::sse::{self, KeepAlive, Sse};
use entail_api::{Event, Progress};
use futures_util::{Stream, StreamExt, stream};
use tokio::sync::watch;

use super::access::missing;
use super::{AppState, Refusal};
use crate::queue::Snapshot;
use crate::store::Kind;

/// Follow a run's progress
#[utoipa::path(
    get,
    path = "/api/v1/runs/{id}/events",
    params(("id" = String, Path)),
    responses(
        (
            status = 200,
            body = Event,
            content_type = "text/event-stream",
            description = "One event for each change, until the run has ended",
        ),
        (status = 404, body = Refusal, description = "There is no such run"),
    ),
)]
pub async fn follow(
    State(app): AppState,
    id: Result<Path<String>, PathRejection>,
) -> Result<impl IntoResponse, Refusal> {
    let Path(id) = id?;
    let snapshots = match app.queue.ticket(&id) {
        Some(ticket) => ticket.watch(),
        None => match app.store.status(&id).await? {
            Some(status) => watch::channel(Snapshot::new(status)).1,
            None => return Err(missing(&app, Kind::Run, &id).await),
        },
    };
    let events = events(snapshots).map(|event| sse::Event::default().json_data(event));
    // Without the header, nginx holds events back until its buffer is full.
    Ok(([("x-accel-buffering", "no")], Sse::new(events).keep_alive(KeepAlive::default())))
}

fn events(snapshots: watch::Receiver<Snapshot>) -> impl Stream<Item = Event> {
    let batches = stream::unfold((snapshots, None::<Snapshot>), |(mut snapshots, seen)| async {
        if let Some(seen) = &seen
            && (seen.status.has_ended() || snapshots.changed().await.is_err())
        {
            return None;
        }
        let now = snapshots.borrow_and_update().clone();
        Some((stream::iter(changes(seen, &now)), (snapshots, Some(now))))
    });
    batches.flatten()
}

fn changes(seen: Option<Snapshot>, now: &Snapshot) -> Vec<Event> {
    let is_new_status = seen.as_ref().is_none_or(|seen| seen.status != now.status);
    let (stage, partial) = seen.map(|seen| (seen.stage, seen.partial)).unwrap_or_default();
    let if_new = |old: Option<Arc<Progress>>, new: &Option<Arc<Progress>>| {
        let new = new.as_ref().filter(|new| old.is_none_or(|old| !Arc::ptr_eq(&old, new)))?;
        Some(Event::Progress(Progress::clone(new)))
    };
    let status = is_new_status.then_some(Event::Status(now.status));
    [status, if_new(stage, &now.stage), if_new(partial, &now.partial)]
        .into_iter()
        .flatten()
        .collect()
}
