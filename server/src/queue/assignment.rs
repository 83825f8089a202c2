//! One computation, as whatever does the work sees it: a request, progress, and how it went.

use std::sync::{Arc, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use entail_api::{Failure, Status};
use futures_util::future::join_all;

use super::line::{Entry, Seat};
use super::{Queue, abbreviated, sharing};
use crate::packed::PackedOutcome;
use crate::store::{Part, explain};
use crate::worker::{Attempt, Progress, Task};

/// How often an idle worker looks at a line that has nothing for it yet.
const LOOK_AGAIN_AFTER: Duration = Duration::from_millis(50);

/// It must be given to `finish`.
pub struct Assignment {
    queue: Arc<Queue>,
    computation: u64,
    started: Instant,
    /// With the id of the run that it was read from.
    task: Option<(String, Arc<Task>)>,
}

impl Queue {
    /// Blocks until there is work for this seat.
    pub fn take(self: &Arc<Self>, seat: Seat) -> Assignment {
        let mut state = self.state();
        loop {
            let started = Instant::now();
            if !state.is_stopping
                && let Some(computation) = state.line.take(seat, started)
            {
                self.announce(&state);
                return Assignment { queue: self.clone(), computation, started, task: None };
            }
            state = if state.line.waiting() == 0 {
                self.change.wait(state).unwrap_or_else(PoisonError::into_inner)
            } else {
                let woken = self.change.wait_timeout(state, LOOK_AGAIN_AFTER);
                woken.unwrap_or_else(PoisonError::into_inner).0
            };
        }
    }
}

impl Assignment {
    pub async fn start(&mut self) -> Result<Arc<Task>, Failure> {
        self.note(Status::Running).await;
        match self.load().await {
            Ok(Some((id, task))) => Ok(self.task.insert((id, Arc::new(task))).1.clone()),
            Ok(None) => Err(Failure::internal("the run has been deleted")),
            Err(error) => {
                tracing::error!("cannot load a run: {error:#}");
                Err(Failure::internal(explain(&error)))
            }
        }
    }

    pub fn report(&self, progress: Progress) {
        self.queue.state().line.report(self.computation, &Arc::new(progress));
    }

    /// Nobody wants it any more, or others need the worker, or the server is stopping.
    /// `worked` is its processor time. On another machine, half the time on the clock stands for that.
    pub fn should_stop(&self, worked: Option<Duration>) -> bool {
        let (state, now) = (self.queue.state(), Instant::now());
        let worked = worked.unwrap_or((now - self.started) / 2);
        state.is_stopping
            || state.line.entries(self.computation).is_empty()
            || state.line.must_make_way(self.computation, now, worked)
    }

    pub async fn finish(self, attempt: Attempt) {
        let took = self.started.elapsed();
        self.queue.metrics.run_seconds.observe(took.as_secs_f64());
        match attempt {
            Attempt::Ended { outcome, origin } => {
                let Some((id, task)) = &self.task else { return self.end(&outcome, false).await };
                if let Some(origin) = origin
                    && let Err(error) = self.queue.store.settle_import(id, &origin).await
                {
                    let run = abbreviated(id);
                    tracing::error!(run, "cannot store the import's standing: {error:#}");
                }
                self.end(&outcome, sharing::is_settled(&task.request, &outcome, took)).await;
            }
            Attempt::WorkerDied { cause, outcome } => {
                tracing::warn!("{}", cause.message);
                self.queue.metrics.worker_deaths.inc();
                if self.deserves_another_worker() {
                    self.requeue(|entry| Entry { has_lost_a_worker: true, ..entry }).await;
                } else if outcome.headline.tone.is_decided() {
                    self.end(&outcome, false).await;
                } else {
                    let why = format!("{}; this run has lost its worker twice", cause.message);
                    self.end(&Failure::internal(why).into(), false).await;
                }
            }
            Attempt::Stopped => {
                self.requeue(|entry| Entry { stops: entry.stops.saturating_add(1), ..entry }).await;
            }
        }
    }

    fn ids(&self) -> Vec<String> {
        let state = self.queue.state();
        state.line.entries(self.computation).iter().map(|it| it.ticket.id.clone()).collect()
    }

    /// Reads the request from any of the runs. They may be deleted, and others join, meanwhile.
    async fn load(&self) -> Result<Option<(String, Task)>> {
        let (store, mut gone) = (&self.queue.store, Vec::new());
        while let Some(id) = self.ids().into_iter().find(|id| !gone.contains(id)) {
            if let Some(request) = store.text(&id, Part::Request).await? {
                let request = request.parse().map_err(|failure| anyhow!(failure.message))?;
                let import = store.unchecked_import(&id).await?;
                return Ok(Some((id, Task { request, import })));
            }
            gone.push(id);
        }
        Ok(None)
    }

    /// Only the next server needs this, to tell which runs were under way. So work goes on without.
    async fn note(&self, status: Status) {
        if let Err(error) = self.queue.store.set_status(&self.ids(), status).await {
            tracing::error!("cannot store a run's status: {error:#}");
        }
    }

    fn deserves_another_worker(&self) -> bool {
        let state = self.queue.state();
        state.is_stopping
            || !state.line.entries(self.computation).iter().any(|it| it.has_lost_a_worker)
    }

    async fn requeue(&self, changed: impl Fn(Entry) -> Entry) {
        self.note(Status::Queued).await;
        self.queue.change(|state| {
            for entry in state.line.finish(self.computation, Instant::now(), false) {
                state.line.push(changed(entry));
            }
        });
    }

    async fn end(&self, outcome: &PackedOutcome, is_settled: bool) {
        let entries = self.queue.change(|state| {
            let entries = state.line.finish(self.computation, Instant::now(), true);
            let fingerprint = entries.first().and_then(|it| it.terms.fingerprint);
            if is_settled && let Some(fingerprint) = fingerprint {
                state.recent.keep(fingerprint, outcome.clone(), Instant::now());
            }
            entries
        });
        let runs = entries.iter().enumerate();
        join_all(runs.map(|(index, it)| self.queue.end(&it.ticket, outcome, index > 0))).await;
    }
}
