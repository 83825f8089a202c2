//! The order in which waiting runs get a worker.
//!
//! Addresses take turns, and within an address its clients do. Whoever has fewer runs on workers
//! goes first, then whoever has had less of their time lately, then whoever came first.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use super::client::{Account, Client};

const HALF_LIFE: Duration = Duration::from_secs(10);
const NEGLIGIBLE: Duration = Duration::from_millis(1);

/// The workers' time that each account has had lately.
pub struct Usage {
    used: HashMap<Account, Duration>,
    halved: Instant,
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

    /// `waiting` has each run's index and client, oldest first. Returns the indices in turn.
    pub fn order(
        &self,
        waiting: impl Iterator<Item = (usize, Client)>,
        running: impl Iterator<Item = Client>,
    ) -> Vec<usize> {
        let mut turns = HashMap::<Account, usize>::new();
        running.flat_map(Client::accounts).for_each(|it| *turns.entry(it).or_default() += 1);
        let mut next_turn = |account| {
            let turn = turns.entry(account).or_default();
            *turn += 1;
            (*turn, self.used.get(&account).copied().unwrap_or_default())
        };
        let mut among_clients: Vec<_> = waiting
            .map(|(index, client)| (next_turn(Account::Client(client)), index, client.address))
            .collect();
        among_clients.sort_unstable();
        let mut among_addresses: Vec<_> = among_clients
            .into_iter()
            .map(|(_, index, address)| (next_turn(Account::Address(address)), index))
            .collect();
        among_addresses.sort_unstable();
        among_addresses.into_iter().map(|(_, index)| index).collect()
    }
}
