//! Bounds how many requests do something costly at once. The others wait, and hold no memory.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, Weak};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::locked;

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
    per_address: usize,
    addresses: Mutex<HashMap<IpAddr, Weak<Semaphore>>>,
}

pub struct Pass {
    _permits: [OwnedSemaphorePermit; 2],
}

impl Default for Gates {
    fn default() -> Gates {
        Gates {
            sending: Gate::new(192, 32),
            reading: Gate::new(2, 1),
            exports: Gate::new(4, 2),
            errands: Gate::new(1, 1),
        }
    }
}

impl Gate {
    fn new(all: usize, per_address: usize) -> Gate {
        Gate { all: Arc::new(Semaphore::new(all)), per_address, addresses: Mutex::default() }
    }

    /// An address has only its share of the line, so others get their turn in between.
    pub async fn enter(&self, address: IpAddr) -> Pass {
        let own = self.of(address).acquire_owned().await;
        let shared = self.all.clone().acquire_owned().await;
        Pass { _permits: [own, shared].map(|permit| permit.expect("a gate is never closed")) }
    }

    fn of(&self, address: IpAddr) -> Arc<Semaphore> {
        let mut addresses = locked(&self.addresses);
        addresses.get(&address).and_then(Weak::upgrade).unwrap_or_else(|| {
            addresses.retain(|_, share| share.strong_count() > 0);
            let share = Arc::new(Semaphore::new(self.per_address));
            addresses.insert(address, Arc::downgrade(&share));
            share
        })
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[test]
    fn one_address_cannot_take_the_whole_gate() {
        let gate = Gate::new(3, 2);
        let enter = |host| gate.enter([10, 0, 0, host].into()).now_or_never();
        let passes = [1, 1, 1, 2, 3].map(enter);
        assert_eq!(passes.each_ref().map(Option::is_some), [true, true, false, true, false]);
        drop(passes);
        assert!(enter(4).is_some());
        assert_eq!(locked(&gate.addresses).len(), 1);
    }
}
