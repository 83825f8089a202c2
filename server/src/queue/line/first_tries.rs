//! Every new run gets a short first try ahead of the long ones, since most need no more.
//!
//! It gets that on a regular worker, or on the extra one when long runs hold all of those. A run
//! that needs longer goes on unless new ones are waiting. Otherwise it makes way, and later starts
//! again with its whole time limit.

use std::time::{Duration, Instant};

use super::{Candidate, Computation, Entry, Line, Seat};

/// How long all regular workers must have been at their runs before the extra one steps in.
const PATIENCE: Duration = Duration::from_millis(250);
/// A try lasts this many times as long when only one new run waits.
const GENEROSITY: u32 = 4;
/// A try is measured in processor time, but is over after this many times its length on the clock.
const CLOCK_TIME: u32 = 8;
/// A run that has made way this often keeps its worker, so that it cannot be put off for ever.
const STOPS: u8 = 2;
/// How long first tries may take all the workers. Those of a class that comes at once take less.
const NEGLECT: Duration = Duration::from_secs(20);

impl Line {
    /// `worked` is the processor time that it has had.
    pub fn must_make_way(&self, computation: u64, now: Instant, worked: Duration) -> bool {
        let Some(it) = self.running.get(&computation) else { return false };
        let is_movable = |entry: &Entry| entry.terms.may_try && entry.stops < STOPS;
        let new = self.waiting.iter().filter(|entry| self.is_new(entry)).count() as u32;
        if new == 0 || !it.entries.iter().all(is_movable) {
            return false;
        }
        let has_had_its_try = worked >= self.first_try * GENEROSITY / new.min(GENEROSITY)
            || now - it.started >= self.first_try * CLOCK_TIME;
        // What it has done is lost, so that must be less than the tries that wait.
        let is_worth_it = worked <= self.first_try * new;
        has_had_its_try
            && match it.seat {
                Seat::Extra => is_worth_it || self.is_blocked(now),
                Seat::Regular => is_worth_it && self.would_go_to_a_new_run(computation),
            }
    }

    /// A long run that goes before the new ones, and keeps its worker, since these never let up.
    pub(super) fn overdue(
        &mut self,
        seat: Seat,
        order: &[Candidate],
        now: Instant,
    ) -> Option<Candidate> {
        if seat == Seat::Extra {
            return None;
        }
        let is_served = !order.first()?.is_new
            || self.running.values().flat_map(|it| &it.entries).any(|entry| !self.is_new(entry));
        let Some(&long) = order.iter().find(|run| !run.is_new).filter(|_| !is_served) else {
            self.neglected = None;
            return None;
        };
        if now - *self.neglected.get_or_insert(now) < NEGLECT {
            return None;
        }
        (self.neglected, self.waiting[long.index].stops) = (None, STOPS);
        Some(long)
    }

    pub(super) fn is_new(&self, entry: &Entry) -> bool {
        entry.terms.may_try && entry.stops == 0 && !self.first_try.is_zero()
    }

    pub(super) fn is_blocked(&self, now: Instant) -> bool {
        let is_long = |it: &&Computation| it.seat == Seat::Regular && now - it.started >= PATIENCE;
        self.workers > 0 && self.running.values().filter(is_long).count() >= self.workers
    }

    /// If its own client's turn came next, it would be stopped for nothing.
    fn would_go_to_a_new_run(&self, computation: u64) -> bool {
        let others = self.running.iter().filter(|(number, _)| **number != computation);
        let own = self.running[&computation].entries.first();
        let own = own.map(|entry| entry.candidate(self.waiting.len(), false));
        let waiting = self.candidates().chain(own);
        let order = self.usage.order(waiting, others.map(|(_, it)| it.client), self.first_tries);
        order.first().is_some_and(|next| next.is_new)
    }
}
