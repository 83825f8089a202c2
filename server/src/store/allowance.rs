//! How much each address has stored today. Only memory knows, so no file ties runs to addresses.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use super::Shortage;
use super::settings::DAY;
use crate::locked;

const DAY_MS: i64 = DAY.as_millis() as i64;

pub struct Allowances {
    bytes: Option<u64>,
    today: Mutex<Day>,
}

#[derive(Default)]
struct Day {
    /// Since 1970, in UTC.
    number: i64,
    stored: HashMap<IpAddr, u64>,
}

impl Allowances {
    pub fn new(bytes: Option<u64>) -> Allowances {
        Allowances { bytes, today: Mutex::default() }
    }

    pub fn admit(&self, address: IpAddr, bytes: u64, now_ms: i64) -> Result<(), Shortage> {
        let stored = self.day(now_ms).stored.get(&address).copied().unwrap_or(0);
        if self.bytes.is_some_and(|allowed| stored + bytes > allowed) {
            let renewed_in = Duration::from_millis((DAY_MS - now_ms % DAY_MS).unsigned_abs());
            return Err(Shortage::Allowance { renewed_in });
        }
        Ok(())
    }

    pub fn charge(&self, address: IpAddr, bytes: u64, now_ms: i64) {
        if self.bytes.is_some() {
            *self.day(now_ms).stored.entry(address).or_default() += bytes;
        }
    }

    fn day(&self, now_ms: i64) -> MutexGuard<'_, Day> {
        let (mut day, number) = (locked(&self.today), now_ms / DAY_MS);
        if day.number != number {
            *day = Day { number, stored: HashMap::new() };
        }
        day
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_address_has_its_own_allowance_until_midnight() {
        let (allowances, late) = (Allowances::new(Some(100)), 5 * DAY_MS - 2000);
        let [one, other] = [1, 2].map(|host| IpAddr::from([10, 0, 0, host]));
        allowances.charge(one, 70, late);
        assert_eq!(allowances.admit(one, 30, late), Ok(()));
        let renewed_in = Duration::from_secs(2);
        assert_eq!(allowances.admit(one, 31, late), Err(Shortage::Allowance { renewed_in }));
        assert_eq!(allowances.admit(other, 100, late), Ok(()));
        assert_eq!(allowances.admit(one, 100, late + 2000), Ok(()));
    }
}
