//! Bounds how many requests do something costly at once. The others wait, and hold no memory.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::locked;
use crate::queue::{Account, Client};

pub struct Gates {
    /// Answers that are sent a piece at a time. Each holds up to 1 MB.
    pub sending: Gate,
    /// Reading a large request, or a small result.
    pub reading: Gate,
    /// Exports, each of which holds a whole run, compressed.
    pub exports: Gate,
    /// Errands that need a worker of their own.
    pub errands: Gate,
}

pub struct Gate {
    all: Arc<Semaphore>,
    /// Of an address, and of a client.
    shares: [usize; 2],
    accounts: Mutex<HashMap<Account, Weak<Semaphore>>>,
}

pub struct Pass {
    _permits: [OwnedSemaphorePermit; 3],
}

impl Default for Gates {
    fn default() -> Gates {
        Gates {
            sending: Gate::new(192, [64, 8]),
            reading: Gate::new(2, [1, 1]),
            exports: Gate::new(4, [2, 1]),
            errands: Gate::new(1, [1, 1]),
        }
    }
}

impl Gate {
    fn new(all: usize, shares: [usize; 2]) -> Gate {
        Gate { all: Arc::new(Semaphore::new(all)), shares, accounts: Mutex::default() }
    }

    /// Each client and each address has only its share of the line, so others get their turn.
    pub async fn enter(&self, client: Client) -> Pass {
        let [address, client] = client.accounts();
        let permits = [
            self.of(client, self.shares[1]).acquire_owned().await,
            self.of(address, self.shares[0]).acquire_owned().await,
            self.all.clone().acquire_owned().await,
        ];
        Pass { _permits: permits.map(|permit| permit.expect("a gate is never closed")) }
    }

    fn of(&self, account: Account, share: usize) -> Arc<Semaphore> {
        let mut accounts = locked(&self.accounts);
        accounts.get(&account).and_then(Weak::upgrade).unwrap_or_else(|| {
            accounts.retain(|_, share| share.strong_count() > 0);
            let share = Arc::new(Semaphore::new(share));
            accounts.insert(account, Arc::downgrade(&share));
            share
        })
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn no_client_and_no_address_can_take_the_whole_gate() {
        let gate = Gate::new(3, [2, 1]);
        let enter = |(host, name)| {
            gate.enter(Client { address: [10, 0, 0, host].into(), name }).now_or_never()
        };
        let passes = [(1, 0), (1, 0), (1, 1), (1, 2), (2, 0), (3, 0)].map(enter);
        let entered = passes.each_ref().map(Option::is_some);
        assert_eq!(entered, [true, false, true, false, true, false]);
        drop(passes);
        assert!(enter((4, 0)).is_some());
        assert_eq!(locked(&gate.accounts).len(), 2);
    }
}
