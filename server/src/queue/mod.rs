//! The runs that have not ended: how they come in, and how each one ends.
//!
//! The store has a run's end before its ticket does, so whoever hears of it can read it there.
//! Whatever does the work sees only an `Assignment`.

mod assignment;
mod client;
mod fairness;
mod forecast;
mod ledger;
mod line;
mod room;
mod sharing;
pub mod slots;
mod submission;
mod ticket;

use std::collections::HashMap;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use anyhow::Result;
use entail_api::Failure;
use tokio::time::{sleep, timeout};

pub use self::assignment::Assignment;
pub use self::client::{Account, Client};
pub use self::ledger::StoredLedger;
use self::line::{Entry, Line};
pub use self::line::{Outlook, Seat, WAITING, waiting_because};
use self::room::Room;
pub use self::room::{NoRoom, Permit};
use self::sharing::RecentResults;
pub use self::submission::Submission;
pub use self::ticket::{Delay, Snapshot, Ticket};
use crate::metrics::Metrics;
use crate::packed::PackedOutcome;
use crate::store::{Pending, RunFacts, Store, explain, status_name};
use crate::worker::Progress;
use crate::{locked, worker};

/// A run that was under way at this many of the server's deaths may be their cause.
const SERVER_DEATHS: u32 = 3;
const WRITE_AGAIN_AFTER: Duration = Duration::from_secs(1);
/// How long workers may take to stop.
const STOP_LIMIT: Duration = Duration::from_secs(2);

pub struct Queue {
    store: Arc<Store>,
    metrics: Arc<Metrics>,
    room: Room,
    state: Mutex<State>,
    change: Condvar,
}

struct State {
    unended: HashMap<String, (Arc<Ticket>, Permit)>,
    arrivals: u64,
    line: Line,
    recent: RecentResults,
    is_stopping: bool,
}

impl Queue {
    /// Starts with the runs that an earlier server left unended, and with no workers.
    pub async fn recover(
        store: Arc<Store>,
        metrics: Arc<Metrics>,
        limit: usize,
        first_try: Duration,
    ) -> Result<Arc<Queue>> {
        let (unended, recent, change) = Default::default();
        let line = Line::new(0, first_try, Instant::now());
        let state = Mutex::new(State { unended, arrivals: 0, line, recent, is_stopping: false });
        let queue = Arc::new(Queue { store, metrics, room: Room::new(limit), state, change });
        for (id, pending) in queue.store.requeue_unended().await? {
            if pending.server_deaths < SERVER_DEATHS {
                tracing::info!(run = abbreviated(&id), "queued again after a restart");
                queue.push(id, pending, queue.room.insist(pending.client));
            } else {
                let why = format!("the server went down {SERVER_DEATHS} times during this run");
                let (ticket, permit) =
                    (Arc::new(Ticket::new(id)), queue.room.insist(pending.client));
                queue.state().unended.insert(ticket.id.clone(), (ticket.clone(), permit));
                queue.end_soon(ticket, Failure::internal(why).into(), false);
            }
        }
        Ok(queue)
    }

    /// How many runs can be worked on at once, or why none can.
    pub fn set_workers(&self, workers: Result<usize, &str>) {
        self.metrics.slots.set(workers.unwrap_or(0) as i64);
        self.change(|state| state.line.set_workers(workers));
    }

    pub fn reserve(&self, client: Client) -> Result<Permit, NoRoom> {
        self.room.reserve(client)
    }

    pub fn has_room(&self) -> Result<(), NoRoom> {
        self.room.is_open()
    }

    pub async fn submit(
        self: &Arc<Self>,
        permit: Permit,
        submission: Submission,
    ) -> Result<(RunFacts, Arc<Ticket>)> {
        // In a task of its own, so that a client that hangs up leaves no run stored but not queued.
        let queue = self.clone();
        let task = tokio::spawn(async move {
            let pending = submission.pending(permit.client);
            let run = queue.store.create(submission.run, &pending).await?;
            let ticket = queue.push(run.id.clone(), pending, permit);
            Ok((run, ticket))
        });
        task.await?
    }

    /// `None` once the run has ended.
    pub fn ticket(&self, id: &str) -> Option<Arc<Ticket>> {
        self.state().unended.get(id).map(|(ticket, _)| ticket.clone())
    }

    /// `None` unless the run is waiting.
    pub fn outlook(&self, id: &str) -> Option<Outlook> {
        self.state().line.outlook(id, Instant::now())
    }

    /// Returns when the run has ended, by this or by itself. Its computation goes on for as long
    /// as another run shares it.
    pub async fn cancel(self: &Arc<Self>, id: &str) -> Result<(), Delay> {
        let Some(ticket) = self.ticket(id) else { return Ok(()) };
        if self.change(|state| state.line.withdraw(id)).is_some() {
            self.end_soon(ticket.clone(), worker::cancelled().into(), false);
        }
        ticket.ended().await
    }

    /// Takes no more runs, and works on those it has until they have ended or `patience` has.
    /// The rest stay queued in the store.
    pub async fn drain(&self, patience: impl Future<Output = ()>) {
        self.room.close();
        tokio::select! {
            () = until(|| self.room.is_empty()) => return,
            () = patience => {}
        }
        self.change(|state| state.is_stopping = true);
        let _ = timeout(STOP_LIMIT, until(|| self.state().line.running() == 0)).await;
        let state = self.state();
        tracing::info!(runs = state.unended.len(), "left for the next start");
        state.unended.values().for_each(|(ticket, _)| ticket.delay(Delay::Stopping));
    }

    fn push(self: &Arc<Self>, id: String, terms: Pending, permit: Permit) -> Arc<Ticket> {
        let ticket = Arc::new(Ticket::new(id.clone()));
        self.change(|state| {
            state.unended.insert(id, (ticket.clone(), permit));
            state.arrivals += 1;
            let (ticket, arrival, has_lost_a_worker) = (ticket.clone(), state.arrivals, false);
            match terms.fingerprint.and_then(|it| state.recent.find(it, Instant::now())) {
                Some(outcome) => self.end_soon(ticket, outcome, true),
                None => {
                    state.line.push(Entry { ticket, terms, stops: 0, has_lost_a_worker, arrival })
                }
            }
        });
        ticket
    }

    fn end_soon(self: &Arc<Self>, ticket: Arc<Ticket>, outcome: PackedOutcome, shared: bool) {
        let queue = self.clone();
        tokio::spawn(async move { queue.end(&ticket, &outcome, shared).await });
    }

    /// `shared` if the computation was another run's. Returns when the end is stored.
    async fn end(&self, ticket: &Ticket, outcome: &PackedOutcome, shared: bool) {
        let (id, run) = (&ticket.id, abbreviated(&ticket.id));
        let payer = self.state().unended.get(id).map(|(_, permit)| permit.client.address);
        let status = loop {
            let Err(error) = self.store.end(id, payer, outcome, shared).await else {
                break outcome.status;
            };
            if ticket.watch().borrow().delay.is_none() {
                tracing::error!(run, "cannot store the result: {error:#}");
            }
            let why = format!("the result could not be stored, because {}", explain(&error));
            let short = PackedOutcome::from(Failure::limit(why));
            if outcome.is_large() && self.store.end(id, payer, &short, false).await.is_ok() {
                break short.status;
            }
            ticket.report(&Arc::new(Progress::Stage(format!("Waiting: {}", explain(&error)))));
            ticket.delay(Delay::Unwritable);
            sleep(WRITE_AGAIN_AFTER).await;
        };
        self.metrics.ended.get_or_create(&[("status", status_name(status))]).inc();
        self.metrics.shared.inc_by(shared.into());
        self.state().unended.remove(id);
        ticket.set_status(status);
        tracing::info!(run, status = status_name(status), "ended");
    }

    /// Tells the workers and the metrics of what `change` does.
    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.state();
        let answer = change(&mut state);
        self.announce(&state);
        answer
    }

    fn announce(&self, state: &State) {
        self.metrics.waiting.set(state.line.waiting() as i64);
        self.metrics.running.set(state.line.running() as i64);
        self.change.notify_all();
    }

    fn state(&self) -> MutexGuard<'_, State> {
        locked(&self.state)
    }
}

pub async fn until(holds: impl Fn() -> bool) {
    while !holds() {
        sleep(Duration::from_millis(10)).await;
    }
}

/// Enough of an id for the log. The whole would open the run to whoever reads that.
fn abbreviated(id: &str) -> &str {
    id.get(..8).unwrap_or(id)
}
