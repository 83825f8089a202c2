//! Streams a run's status and progress as server-sent events.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use axum::body::Body;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::response::IntoResponse;
use entail_api::{Event, Status};
use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use tokio::sync::watch;
use tokio::time::sleep;

use super::access::missing;
use super::sending::Passage;
use super::{AppState, Refusal};
use crate::queue::{Client, Delay, Outlook, Snapshot};
use crate::store::Kind;
use crate::worker::Progress;

/// Every place changes with each run that starts, so watchers ask and are not told.
const PLACE_INTERVAL: Duration = Duration::from_millis(300);
/// A proxy closes a connection that is silent for long.
const KEEP_ALIVE: Duration = Duration::from_secs(15);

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
    client: Client,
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
    let queue = app.queue.clone();
    let chunks = events(snapshots, move || queue.outlook(&id)).and_then(move |event| {
        let app = app.clone();
        async move { Ok(event.into_chunks(&app, client).await) }
    });
    // Without the second header, nginx holds events back until its buffer is full.
    let headers = [("content-type", "text/event-stream"), ("x-accel-buffering", "no")];
    Ok((headers, Body::from_stream(chunks.try_flatten())))
}

/// What a watcher has been told.
struct Seen {
    snapshot: Snapshot,
    outlook: Option<Outlook>,
}

fn events(
    snapshots: watch::Receiver<Snapshot>,
    outlook: impl Fn() -> Option<Outlook>,
) -> impl Stream<Item = Result<Passage>> {
    let start = (snapshots, outlook, None::<Seen>, Instant::now());
    let batches = stream::unfold(start, |(mut snapshots, outlook, seen, mut spoke)| async move {
        if let Some(Seen { snapshot, .. }) = &seen {
            if snapshot.status.has_ended() || snapshot.delay == Some(Delay::Stopping) {
                return None;
            }
            let is_queued = snapshot.status == Status::Queued;
            tokio::select! {
                changed = snapshots.changed() => changed.ok()?,
                () = sleep(if is_queued { PLACE_INTERVAL } else { KEEP_ALIVE }) => {}
            }
        }
        let snapshot = snapshots.borrow_and_update().clone();
        let outlook_now = outlook().filter(|_| snapshot.status == Status::Queued);
        let now = Seen { outlook: outlook_now, snapshot };
        let mut batch = changes(seen.as_ref(), &now);
        if !batch.is_empty() || spoke.elapsed() >= KEEP_ALIVE {
            spoke = Instant::now();
            batch.extend(batch.is_empty().then(|| Ok(":\n\n".into())));
        }
        Some((stream::iter(batch), (snapshots, outlook, Some(now), spoke)))
    });
    batches.flatten()
}

fn changes(seen: Option<&Seen>, now: &Seen) -> Vec<Result<Passage>> {
    let seen = seen.filter(|seen| seen.snapshot.status == now.snapshot.status);
    let status = seen.is_none().then_some(Event::Status(now.snapshot.status));
    let told = seen.and_then(|seen| seen.outlook);
    let place =
        now.outlook.map(|it| it.place).filter(|&it| told.is_none_or(|told| told.place != it));
    let wait = now.outlook.and_then(|it| it.wait_s);
    let wait = wait.filter(|_| told.is_none_or(|told| told.wait_s != wait));
    let if_new = |kind: fn(&Snapshot) -> Option<&Arc<Progress>>| {
        let old = seen.and_then(|seen| kind(&seen.snapshot));
        kind(&now.snapshot).filter(|new| old.is_none_or(|old| !Arc::ptr_eq(old, new)))
    };
    let (stage, partial) = (if_new(|it| it.stage.as_ref()), if_new(|it| it.partial.as_ref()));
    // Why nobody is served outweighs a new place, so it is said again after one.
    let stage = stage.or(place.and(now.snapshot.stage.as_ref()));
    let standing = [status, place.map(Event::Place), wait.map(Event::WaitS)].into_iter().flatten();
    let progress = stage.into_iter().chain(partial).map(|progress| match &**progress {
        Progress::Stage(stage) => line(Event::Progress(entail_api::Progress::Stage(stage.clone()))),
        Progress::Partial(report) => Ok(Passage::from(r#"data: {"progress":{"partial":"#)
            .then(report.clone())
            .then("}}\n\n")),
    });
    standing.map(line).chain(progress).collect()
}

fn line(event: Event) -> Result<Passage> {
    Ok(Passage::literal(format!("data: {}\n\n", serde_json::to_string(&event)?)))
}
