//! Streams a run's status and progress as server-sent events.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::response::IntoResponse;
use axum::response::sse::{self, KeepAlive, Sse};
use entail_api::{Event, Progress, Status};
use futures_util::{Stream, StreamExt, stream};
use tokio::sync::watch;
use tokio::time::sleep;

use super::access::missing;
use super::{AppState, Refusal};
use crate::queue::{Delay, Snapshot};
use crate::store::Kind;

/// Every place changes with each run that starts, so watchers ask and are not told.
const PLACE_INTERVAL: Duration = Duration::from_millis(300);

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
    let events = events(snapshots, move || app.queue.place(&id));
    let events = events.map(|event| sse::Event::default().json_data(event));
    // Without the header, nginx holds events back until its buffer is full.
    Ok(([("x-accel-buffering", "no")], Sse::new(events).keep_alive(KeepAlive::default())))
}

/// What a watcher has been told.
struct Seen {
    snapshot: Snapshot,
    place: Option<usize>,
}

fn events(
    snapshots: watch::Receiver<Snapshot>,
    place: impl Fn() -> Option<usize>,
) -> impl Stream<Item = Event> {
    let start = (snapshots, place, None::<Seen>);
    let batches = stream::unfold(start, |(mut snapshots, place, seen)| async move {
        if let Some(Seen { snapshot, .. }) = &seen {
            if snapshot.status.has_ended() || snapshot.delay == Some(Delay::Stopping) {
                return None;
            }
            tokio::select! {
                changed = snapshots.changed() => changed.ok()?,
                () = sleep(PLACE_INTERVAL), if snapshot.status == Status::Queued => {}
            }
        }
        let snapshot = snapshots.borrow_and_update().clone();
        let now = Seen { place: place().filter(|_| snapshot.status == Status::Queued), snapshot };
        Some((stream::iter(changes(seen.as_ref(), &now)), (snapshots, place, Some(now))))
    });
    batches.flatten()
}

fn changes(seen: Option<&Seen>, now: &Seen) -> Vec<Event> {
    let seen = seen.filter(|seen| seen.snapshot.status == now.snapshot.status);
    let status = seen.is_none().then_some(Event::Status(now.snapshot.status));
    let place = now.place.filter(|_| seen.is_none_or(|seen| seen.place != now.place));
    let if_new = |kind: fn(&Snapshot) -> Option<&Arc<Progress>>| {
        let old = seen.and_then(|seen| kind(&seen.snapshot));
        let new = kind(&now.snapshot).filter(|new| old.is_none_or(|old| !Arc::ptr_eq(old, new)))?;
        Some(Event::Progress(Progress::clone(new)))
    };
    let (stage, partial) = (if_new(|it| it.stage.as_ref()), if_new(|it| it.partial.as_ref()));
    // Why nobody is served outweighs a new place, so it is said again after one.
    let stage =
        stage.or_else(|| place.and(now.snapshot.stage.as_deref()).cloned().map(Event::Progress));
    [status, place.map(Event::Place), stage, partial].into_iter().flatten().collect()
}
