//! The runs that have not ended: who is next, and how each one ends.
//!
//! The store is written before a ticket changes, so whoever hears of a status can read it there.

mod ledger;
pub mod slots;
mod ticket;

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use entail_api::{Failure, FailureKind, Outcome, Request, Status};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

pub use self::ledger::StoredLedger;
pub use self::ticket::{Snapshot, Ticket};
use crate::metrics::Metrics;
use crate::store::{Import, Store, StoredRun, status_name};
use crate::worker;

pub struct Queue {
    store: Arc<Store>,
    metrics: Arc<Metrics>,
    places: Arc<Semaphore>,
    tickets: Mutex<Tickets>,
    arrival: Condvar,
}

/// Requests stay in the store until their turn, so a long queue takes little memory.
#[derive(Default)]
struct Tickets {
    /// A run that was recovered into a full queue has no place of its own.
    unended: HashMap<String, (Arc<Ticket>, Option<Place>)>,
    waiting: VecDeque<Arc<Ticket>>,
}

/// Room for one run, until it ends.
pub type Place = OwnedSemaphorePermit;

impl Queue {
    /// Starts with the runs that an earlier server left unended.
    pub async fn recover(
        store: Arc<Store>,
        metrics: Arc<Metrics>,
        limit: usize,
    ) -> Result<Arc<Queue>> {
        let places = Arc::new(Semaphore::new(limit.min(Semaphore::MAX_PERMITS)));
        let (tickets, arrival) = Default::default();
        let queue = Queue { store, metrics, places, tickets, arrival };
        for id in queue.store.requeue_unended().await? {
            tracing::info!(run = abbreviated(&id), "queued again after a restart");
            queue.push(id, queue.reserve());
        }
        Ok(Arc::new(queue))
    }

    /// `None` when the queue is full.
    pub fn reserve(&self) -> Option<Place> {
        self.places.clone().try_acquire_owned().ok()
    }

    pub async fn submit(
        self: &Arc<Self>,
        place: Place,
        request: Request,
        import: Option<Import>,
    ) -> Result<(StoredRun, Arc<Ticket>)> {
        // In a task of its own, so that a client that hangs up leaves no run stored but not queued.
        let queue = self.clone();
        let task = tokio::spawn(async move {
            let run = queue.store.create(request, import).await?;
            let ticket = queue.push(run.id.clone(), Some(place));
            Ok((run, ticket))
        });
        task.await?
    }

    /// `None` once the run has ended.
    pub fn ticket(&self, id: &str) -> Option<Arc<Ticket>> {
        self.tickets().unended.get(id).map(|(ticket, _)| ticket.clone())
    }

    /// Returns when the run has ended, by this or by itself.
    pub async fn cancel(self: &Arc<Self>, id: &str) {
        let Some(ticket) = self.ticket(id) else { return };
        ticket.cancel();
        if self.withdraw(id) {
            let (queue, ticket) = (self.clone(), ticket.clone());
            tokio::spawn(async move { queue.end(&ticket, worker::cancelled().into()).await });
        }
        ticket.ended().await;
    }

    fn push(&self, id: String, place: Option<Place>) -> Arc<Ticket> {
        let ticket = Arc::new(Ticket::new(id.clone()));
        let mut tickets = self.tickets();
        tickets.unended.insert(id, (ticket.clone(), place));
        tickets.waiting.push_back(ticket.clone());
        self.metrics.waiting.inc();
        self.arrival.notify_one();
        ticket
    }

    /// Blocks until a run is waiting. The caller must end it.
    fn take(&self) -> Arc<Ticket> {
        let mut tickets = self.tickets();
        loop {
            if let Some(ticket) = tickets.waiting.pop_front() {
                self.metrics.waiting.dec();
                return ticket;
            }
            tickets = self.arrival.wait(tickets).unwrap_or_else(PoisonError::into_inner);
        }
    }

    /// Takes a run out of the line. If it was still there, the caller must end it.
    fn withdraw(&self, id: &str) -> bool {
        let waiting = &mut self.tickets().waiting;
        let Some(index) = waiting.iter().position(|ticket| ticket.id == id) else { return false };
        waiting.remove(index);
        self.metrics.waiting.dec();
        true
    }

    async fn end(&self, ticket: &Ticket, outcome: Outcome) {
        let run = abbreviated(&ticket.id);
        let mut status = match &outcome {
            Outcome::Answered(_) => Status::Done,
            Outcome::Failed { error } if error.kind == FailureKind::Cancelled => Status::Cancelled,
            Outcome::Failed { .. } => Status::Failed,
        };
        if let Err(error) = self.store.end(&ticket.id, status, &outcome).await {
            tracing::error!(run, "cannot store the result: {error:#}");
            status = Status::Failed;
            // A short result may still fit. If not, the next start queues the run again.
            let failure = Failure::internal("the server could not store the result");
            let _ = self.store.end(&ticket.id, status, &failure.into()).await;
        }
        self.metrics.ended.get_or_create(&[("status", status_name(status))]).inc();
        self.tickets().unended.remove(&ticket.id);
        ticket.set_status(status);
        tracing::info!(run, status = status_name(status), "ended");
    }

    fn tickets(&self) -> MutexGuard<'_, Tickets> {
        self.tickets.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Enough of an id for the log. The whole would open the run to whoever reads that.
fn abbreviated(id: &str) -> &str {
    id.get(..8).unwrap_or(id)
}
