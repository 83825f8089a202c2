//! Which runs wait, and which share each computation that is under way. It does no input or output.

mod first_tries;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use entail_api::Status;

use super::client::Client;
use super::fairness::{Candidate, Usage};
use super::forecast::{Experience, Load, in_round_seconds};
use super::ticket::Ticket;
use crate::store::Pending;
use crate::worker::Progress;

/// How a stage begins that says why a run waits.
pub const WAITING: &str = "Waiting for a free worker";
const FORECAST_LASTS: Duration = Duration::from_secs(1);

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
    pub terms: Pending,
    /// How often it has made way.
    pub stops: u8,
    pub has_lost_a_worker: bool,
    /// Counts up as runs come.
    pub arrival: u64,
}

/// Where a waiting run stands, if nobody else comes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outlook {
    /// 1 is next.
    pub place: usize,
    /// `None` while there is no worker.
    pub wait_s: Option<u32>,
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
    /// Of processor time. Zero if there are none.
    first_try: Duration,
    first_tries: usize,
    /// Since when first tries have kept all long runs from the workers.
    neglected: Option<Instant>,
    experience: Experience,
    /// By id. They are worked out when someone asks, and forgotten at each change.
    outlooks: Option<(Instant, HashMap<String, Outlook>)>,
}

impl Line {
    pub fn new(workers: usize, first_try: Duration, now: Instant) -> Line {
        Line {
            workers,
            standstill: None,
            waiting: Vec::new(),
            running: BTreeMap::new(),
            computations: 0,
            usage: Usage::new(now),
            first_try,
            first_tries: 0,
            neglected: None,
            experience: Experience::new(first_try),
            outlooks: None,
        }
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
    pub fn push(&mut self, mut entry: Entry) {
        let is_joinable = |it: &&mut Computation| it.entries.iter().any(|it| it.is_like(&entry));
        if let Some(computation) = self.running.values_mut().find(is_joinable) {
            entry.ticket.catch_up_with(&computation.entries[0].ticket);
            computation.entries.push(entry);
        } else {
            // A try that an identical run has had would end no better.
            let tried = self.waiting.iter().find(|other| other.is_like(&entry));
            entry.stops = entry.stops.max(tried.map_or(0, |other| other.stops));
            self.mark_waiting(&entry);
            let index = self.waiting.partition_point(|other| other.arrival < entry.arrival);
            self.waiting.insert(index, entry);
            self.outlooks = None;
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
        let order = self.order(|run| seat == Seat::Regular || run.is_new);
        let next = self.overdue(seat, &order, now).or(order.first().copied())?;
        self.first_tries += usize::from(next.is_new);
        let first = self.waiting.remove(next.index);
        let mut entries: Vec<_> = self.waiting.extract_if(.., |it| it.is_like(&first)).collect();
        let client = first.terms.client;
        entries.insert(0, first);
        entries.iter().for_each(|entry| entry.ticket.set_status(Status::Running));
        self.computations += 1;
        self.running.insert(self.computations, Computation { seat, client, started: now, entries });
        self.outlooks = None;
        Some(self.computations)
    }

    /// Those who still want the computation.
    pub fn entries(&self, computation: u64) -> &[Entry] {
        self.running.get(&computation).map_or(&[], |it| &it.entries)
    }

    pub fn report(&self, computation: u64, progress: &Arc<Progress>) {
        self.entries(computation).iter().for_each(|entry| entry.ticket.report(progress));
    }

    /// The caller must end the runs, or push them again.
    pub fn finish(&mut self, computation: u64, now: Instant, is_answered: bool) -> Vec<Entry> {
        let Some(finished) = self.running.remove(&computation) else { return Vec::new() };
        let took = now - finished.started;
        self.usage.fade(now);
        self.usage.charge(finished.client, took);
        match finished.entries.first() {
            Some(it) if self.is_new(it) && took <= 4 * self.first_try => {
                self.experience.note_first_try(took);
            }
            Some(it) if is_answered => self.experience.note_long_run(took, it.terms.time_limit),
            _ => {}
        }
        self.outlooks = None;
        finished.entries
    }

    /// Takes a run out. If it was there, the caller must end it.
    pub fn withdraw(&mut self, id: &str) -> Option<Entry> {
        self.outlooks = None;
        let running = self.running.values_mut().map(|computation| &mut computation.entries);
        running.chain([&mut self.waiting]).find_map(|entries| {
            let index = entries.iter().position(|entry| entry.ticket.id == id)?;
            Some(entries.remove(index))
        })
    }

    /// `None` unless the run is waiting.
    pub fn outlook(&mut self, id: &str, now: Instant) -> Option<Outlook> {
        let known = self.outlooks.take().filter(|(made, _)| now - *made < FORECAST_LASTS);
        let outlooks = known.unwrap_or_else(|| (now, self.forecast(now)));
        self.outlooks.insert(outlooks).1.get(id).copied()
    }

    fn forecast(&self, now: Instant) -> HashMap<String, Outlook> {
        let load = |entry: &Entry, elapsed| Load {
            is_new: self.is_new(entry),
            time_limit: entry.terms.time_limit,
            elapsed,
            arrival: entry.arrival,
        };
        let regular = self.running.values().filter(|it| it.seat == Seat::Regular);
        let running = regular.filter_map(|it| Some(load(it.entries.first()?, now - it.started)));
        let in_turn: Vec<_> =
            self.order(|_| true).iter().map(|it| &self.waiting[it.index]).collect();
        // Identical runs start together, so only the first of them is a load.
        let (mut loads, mut twins) = (Vec::new(), HashMap::new());
        let mut number_of_load = |entry: &Entry| {
            let next = loads.len();
            let number =
                entry.terms.fingerprint.map_or(next, |it| *twins.entry(it).or_insert(next));
            loads.extend((number == next).then(|| load(entry, Duration::ZERO)));
            number
        };
        let numbers: Vec<_> = in_turn.iter().map(|entry| number_of_load(entry)).collect();
        let waits = (self.workers > 0)
            .then(|| self.experience.waits(self.workers, &running.collect::<Vec<_>>(), &loads));
        let outlook = |((entry, number), place): ((&Entry, usize), usize)| {
            let wait_s = waits.as_ref().map(|waits| in_round_seconds(waits[number]));
            (entry.ticket.id.clone(), Outlook { place, wait_s })
        };
        in_turn.into_iter().zip(numbers).zip(1..).map(outlook).collect()
    }

    fn mark_waiting(&self, entry: &Entry) {
        entry.ticket.set_status(Status::Queued);
        self.standstill.iter().for_each(|why| entry.ticket.report(why));
    }

    fn candidates(&self) -> impl Iterator<Item = Candidate> {
        let numbered = self.waiting.iter().enumerate();
        numbered.map(|(index, entry)| entry.candidate(index, self.is_new(entry)))
    }

    fn order(&self, is_eligible: impl Fn(&Candidate) -> bool) -> Vec<Candidate> {
        let running = self.running.values().map(|computation| computation.client);
        self.usage.order(self.candidates().filter(is_eligible), running, self.first_tries)
    }
}

pub fn waiting_because(why: &str) -> Progress {
    Progress::Stage(format!("{WAITING}: {why}"))
}

impl Entry {
    fn is_like(&self, other: &Entry) -> bool {
        self.terms.fingerprint.is_some() && self.terms.fingerprint == other.terms.fingerprint
    }

    fn candidate(&self, index: usize, is_new: bool) -> Candidate {
        let Pending { client, request_bytes, .. } = self.terms;
        Candidate { index, client, is_new, request_bytes }
    }
}

#[cfg(test)]
mod tests;
