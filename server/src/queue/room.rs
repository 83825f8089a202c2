//! Bounds the runs that have not ended, so that nobody can take the last of the room.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::client::{Account, Client};
use crate::locked;

#[derive(Clone)]
pub struct Room(Arc<Mutex<Counts>>);

#[derive(Default)]
struct Counts {
    limit: usize,
    total: usize,
    held: HashMap<Account, usize>,
    is_closed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NoRoom {
    Closed,
    Full,
    AddressHasItsShare,
    ClientHasItsShare,
}

/// Room for one run, until this is dropped.
pub struct Permit {
    room: Room,
    pub(super) client: Client,
}

impl Room {
    pub fn new(limit: usize) -> Room {
        Room(Arc::new(Mutex::new(Counts { limit, ..Counts::default() })))
    }

    /// An address may hold as much as is still free, and a client half as much.
    pub fn reserve(&self, client: Client) -> Result<Permit, NoRoom> {
        let mut counts = locked(&self.0);
        let free = counts.limit.saturating_sub(counts.total);
        let [of_address, of_client] =
            client.accounts().map(|account| counts.held.get(&account).copied().unwrap_or(0));
        if counts.is_closed {
            Err(NoRoom::Closed)
        } else if free == 0 {
            Err(NoRoom::Full)
        } else if of_client > free.div_ceil(2) {
            Err(NoRoom::ClientHasItsShare)
        } else if of_address > free {
            Err(NoRoom::AddressHasItsShare)
        } else {
            Ok(self.grant(&mut counts, client))
        }
    }

    /// For a run that an earlier server accepted, under limits of its own.
    pub fn insist(&self, client: Client) -> Permit {
        self.grant(&mut locked(&self.0), client)
    }

    pub fn close(&self) {
        locked(&self.0).is_closed = true;
    }

    /// Whether a newcomer would get room.
    pub fn is_open(&self) -> Result<(), NoRoom> {
        match &*locked(&self.0) {
            counts if counts.is_closed => Err(NoRoom::Closed),
            counts if counts.total >= counts.limit => Err(NoRoom::Full),
            _ => Ok(()),
        }
    }

    pub fn is_empty(&self) -> bool {
        locked(&self.0).total == 0
    }

    fn grant(&self, counts: &mut Counts, client: Client) -> Permit {
        counts.total += 1;
        for account in client.accounts() {
            *counts.held.entry(account).or_default() += 1;
        }
        Permit { room: self.clone(), client }
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut counts = locked(&self.room.0);
        counts.total -= 1;
        for account in self.client.accounts() {
            if let Some(held @ 2..) = counts.held.remove(&account) {
                counts.held.insert(account, held - 1);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Reserves until it is refused.
    fn fill(room: &Room, host: u8, name: impl Fn(i64) -> i64) -> (Vec<Permit>, NoRoom) {
        let mut permits = Vec::new();
        loop {
            let name = name(permits.len() as i64);
            match room.reserve(Client { address: [10, 0, 0, host].into(), name }) {
                Ok(permit) => permits.push(permit),
                Err(why) => return (permits, why),
            }
        }
    }

    #[test]
    fn a_greedy_client_leaves_room_for_its_class_and_the_class_for_others() {
        let room = Room::new(2000);
        let (greedy, why) = fill(&room, 1, |_| -1);
        assert_eq!((greedy.len(), why), (668, NoRoom::ClientHasItsShare));
        let (class, why) = fill(&room, 1, |student| student);
        assert_eq!((class.len(), why), (333, NoRoom::AddressHasItsShare));
        let (others, _) = fill(&room, 2, |student| student);
        assert_eq!(others.len(), 500);
        drop((greedy, class, others));
        assert!(room.is_empty() && locked(&room.0).held.is_empty());
    }
}
