//! The order in which waiting runs get a worker.
//!
//! Addresses take turns, and within an address its clients do. Whoever has fewer runs on workers
//! goes first, then whoever has had less of their time lately. Among equals, new runs come before
//! those that have had their first try.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use super::client::{Account, Client};

const HALF_LIFE: Duration = Duration::from_secs(10);
const NEGLIGIBLE: Duration = Duration::from_millis(1);

/// The workers' time that each account has had lately.
pub struct Usage {
    used: HashMap<Account, Duration>,
    halved: Instant,
}

/// A waiting run, as the order sees it.
#[derive(Clone, Copy)]
pub struct Candidate {
    /// Counts up as runs come.
    pub index: usize,
    pub client: Client,
    pub is_new: bool,
    pub request_bytes: u32,
}

impl Usage {
    pub fn new(now: Instant) -> Usage {
        Usage { used: HashMap::new(), halved: now }
    }

    pub fn charge(&mut self, client: Client, time: Duration) {
        for account in client.accounts() {
            *self.used.entry(account).or_default() += time;
        }
    }

    pub fn fade(&mut self, now: Instant) {
        let halvings = now.duration_since(self.halved).as_secs() / HALF_LIFE.as_secs();
        if halvings > 0 {
            self.halved = now;
            self.used.retain(|_, used| {
                *used /= 1 << halvings.min(31);
                *used > NEGLIGIBLE
            });
        }
    }

    /// `waiting` is oldest first. `first_tries` counts those that have been handed out so far.
    pub fn order(
        &self,
        waiting: impl Iterator<Item = Candidate>,
        running: impl Iterator<Item = Client>,
        first_tries: usize,
    ) -> Vec<Candidate> {
        let mut turns = HashMap::<Account, usize>::new();
        running.flat_map(Client::accounts).for_each(|it| *turns.entry(it).or_default() += 1);
        let (new, tried): (Vec<_>, Vec<_>) = waiting.partition(|run| run.is_new);
        let mut runs = [in_rotation(new, first_tries), tried].concat();
        for level in [1, 0] {
            let ranked = runs.into_iter().map(|run| {
                let account = run.client.accounts()[level];
                let turn = turns.entry(account).or_default();
                *turn += 1;
                // Whole seconds, so that a first try costs nobody their place.
                let used = self.used.get(&account).map_or(0, Duration::as_secs);
                ((*turn, used, !run.is_new), run)
            });
            let mut ranked: Vec<_> = ranked.collect();
            ranked.sort_by_key(|(rank, _)| *rank);
            runs = ranked.into_iter().map(|(_, run)| run).collect();
        }
        runs
    }
}

/// The oldest, the newest and the shortest in turn. So nobody waits for ever, whoever comes just
/// after a flood need not wait it out, and those that are likeliest to end at once come early.
fn in_rotation(oldest_first: Vec<Candidate>, start: usize) -> Vec<Candidate> {
    let (mut newest, mut shortest) = (oldest_first.clone(), oldest_first.clone());
    newest.sort_by_key(|run| Reverse(run.index));
    shortest.sort_by_key(|run| run.request_bytes);
    let mut lists = [oldest_first, newest, shortest].map(Vec::into_iter);
    let mut taken = HashSet::new();
    (start..).map_while(|turn| lists[turn % 3].find(|run| taken.insert(run.index))).collect()
}
