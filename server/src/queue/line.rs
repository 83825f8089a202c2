//! Which runs wait, and which share each computation that is under way. It does no input or output.
//!
//! When long runs hold every worker, an extra one serves the clients that have none of them. A run
//! that proves long there too makes way, and waits for a regular worker.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use entail_api::{Progress, Status};

use super::client::Client;
use super::fairness::Usage;
use super::sharing::Fingerprint;
use super::ticket::Ticket;

/// How a stage begins that says why a run waits.
pub const WAITING: &str = "Waiting for a free worker";
/// How long all regular workers must have been at their runs before the extra one steps in.
const PATIENCE: Duration = Duration::from_millis(250);
/// How long a run is safe on the extra worker.
const TRIAL: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq)]
pub enum Seat {
    Regular,
    Extra,
}

impl Seat {
    pub fn name(self) -> &'static str {
        match self {
            Seat::Regular => "regular",
            Seat::Extra => "extra",
        }
    }
}

/// One run. Its request stays in the store until its turn, so a long line takes little memory.
pub struct Entry {
    pub ticket: Arc<Ticket>,
    pub client: Client,
    pub fingerprint: Option<Fingerprint>,
    /// Whether the extra worker may take it.
    pub may_try: bool,
    pub has_lost_a_worker: bool,
    /// Counts up as runs come.
    pub arrival: u64,
}

struct Computation {
    seat: Seat,
    /// Whose turn it was.
    client: Client,
    started: Instant,
    /// Empty once all are cancelled.
    entries: Vec<Entry>,
}

pub struct Line {
    workers: usize,
    /// Why there are none, as the waiting runs are told.
    standstill: Option<Arc<Progress>>,
    /// Oldest first.
    waiting: Vec<Entry>,
    running: BTreeMap<u64, Computation>,
    computations: u64,
    usage: Usage,
    /// By id. It is worked out when someone asks, and forgotten at each change.
    places: Option<HashMap<String, usize>>,
}

impl Line {
    pub fn new(workers: usize, now: Instant) -> Line {
        let (waiting, running, usage) = (Vec::new(), BTreeMap::new(), Usage::new(now));
        Line { workers, standstill: None, waiting, running, computations: 0, usage, places: None }
    }

    pub fn set_workers(&mut self, workers: Result<usize, &str>) {
        self.workers = workers.unwrap_or(0);
        let standstill = workers.err().map(|why| Arc::new(waiting_because(why)));
        if self.standstill != standstill {
            self.standstill = standstill;
            self.waiting.iter().for_each(|entry| self.mark_waiting(entry));
        }
    }

    pub fn waiting(&self) -> usize {
        self.waiting.len()
    }

    pub fn running(&self) -> usize {
        self.running.len()
    }

    /// Joins an identical computation that is under way, or else waits.
    pub fn push(&mut self, entry: Entry) {
        let is_joinable = |it: &&mut Computation| it.entries.iter().any(|it| it.is_like(&entry));
        if let Some(computation) = self.running.values_mut().find(is_joinable) {
            entry.ticket.catch_up_with(&computation.entries[0].ticket);
            computation.entries.push(entry);
        } else {
            self.mark_waiting(&entry);
            let index = self.waiting.partition_point(|other| other.arrival < entry.arrival);
            self.waiting.insert(index, entry);
            self.places = None;
        }
    }

    /// Starts the run whose turn it is, with all that are identical. Returns the computation.
    pub fn take(&mut self, seat: Seat, now: Instant) -> Option<u64> {
        let taken = self.running.values().filter(|it| it.seat == seat).count();
        let is_free = match seat {
            Seat::Regular => taken < self.workers,
            Seat::Extra => taken == 0 && self.is_blocked(now),
        };
        if !is_free {
            return None;
        }
        self.usage.fade(now);
        let next = *self.order(|entry| seat == Seat::Regular || self.may_try(entry)).first()?;
        let first = self.waiting.remove(next);
        let mut entries: Vec<_> = self.waiting.extract_if(.., |it| it.is_like(&first)).collect();
        let client = first.client;
        entries.insert(0, first);
        entries.iter().for_each(|entry| entry.ticket.set_status(Status::Running));
        self.computations += 1;
        self.running.insert(self.computations, Computation { seat, client, started: now, entries });
        self.places = None;
        Some(self.computations)
    }

    /// Those who still want the computation.
    pub fn entries(&self, computation: u64) -> &[Entry] {
        self.running.get(&computation).map_or(&[], |it| &it.entries)
    }

    pub fn report(&self, computation: u64, progress: &Arc<Progress>) {
        self.entries(computation).iter().for_each(|entry| entry.ticket.report(progress));
    }

    pub fn must_make_way(&self, computation: u64, now: Instant) -> bool {
        let is_over = |it: &Computation| it.seat == Seat::Extra && now - it.started >= TRIAL;
        self.running.get(&computation).is_some_and(is_over)
            && self.is_blocked(now)
            && self.waiting.iter().any(|entry| self.may_try(entry))
    }

    /// The caller must end the runs, or push them again.
    pub fn finish(&mut self, computation: u64, now: Instant) -> Vec<Entry> {
        let Some(finished) = self.running.remove(&computation) else { return Vec::new() };
        self.usage.fade(now);
        self.usage.charge(finished.client, now - finished.started);
        self.places = None;
        finished.entries
    }

    /// Takes a run out. If it was there, the caller must end it.
    pub fn withdraw(&mut self, id: &str) -> Option<Entry> {
        self.places = None;
        let running = self.running.values_mut().map(|computation| &mut computation.entries);
        running.chain([&mut self.waiting]).find_map(|entries| {
            let index = entries.iter().position(|entry| entry.ticket.id == id)?;
            Some(entries.remove(index))
        })
    }

    /// 1 is next, if nobody else comes. `None` unless the run is waiting.
    pub fn place(&mut self, id: &str) -> Option<usize> {
        let places = self.places.take().unwrap_or_else(|| {
            let in_turn = self.order(|_| true).into_iter();
            in_turn.map(|index| self.waiting[index].ticket.id.clone()).zip(1..).collect()
        });
        self.places.insert(places).get(id).copied()
    }

    fn mark_waiting(&self, entry: &Entry) {
        entry.ticket.set_status(Status::Queued);
        self.standstill.iter().for_each(|why| entry.ticket.report(why));
    }

    fn order(&self, is_eligible: impl Fn(&Entry) -> bool) -> Vec<usize> {
        let eligible = self.waiting.iter().enumerate().filter(|(_, entry)| is_eligible(entry));
        let running = self.running.values().map(|computation| computation.client);
        self.usage.order(eligible.map(|(index, entry)| (index, entry.client)), running)
    }

    fn is_blocked(&self, now: Instant) -> bool {
        let is_long = |it: &&Computation| it.seat == Seat::Regular && now - it.started >= PATIENCE;
        self.workers > 0 && self.running.values().filter(is_long).count() >= self.workers
    }

    fn may_try(&self, entry: &Entry) -> bool {
        entry.may_try && self.running.values().all(|it| it.client != entry.client)
    }
}

pub fn waiting_because(why: &str) -> Progress {
    Progress::Stage(format!("{WAITING}: {why}"))
}

impl Entry {
    fn is_like(&self, other: &Entry) -> bool {
        self.fingerprint.is_some() && self.fingerprint == other.fingerprint
    }
}

#[cfg(test)]
mod tests;
