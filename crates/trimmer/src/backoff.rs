//! Pauses that grow with each failure in a row.

use std::time::Duration;

pub struct Backoff {
    first: Duration,
    factor: u32,
    longest: Duration,
}

/// For the whole service, when the database or the language model is away.
pub const OUTAGE: Backoff =
    Backoff { first: Duration::from_millis(250), factor: 2, longest: Duration::from_secs(60) };
/// For a message that failed through no fault of its own.
pub const UNLUCKY: Backoff = Backoff { first: Duration::from_secs(1), ..HOPELESS };
/// For a message that will most likely fail again.
pub const HOPELESS: Backoff =
    Backoff { first: Duration::from_secs(600), factor: 4, longest: Duration::from_secs(86_400) };

/// A pass over files or tables gives up rather than pause for longer at a service's request.
pub const LONGEST_WAIT: Duration = Duration::from_secs(15 * 60);

impl Backoff {
    pub fn pause(&self, earlier_failures: u32) -> Duration {
        self.first.saturating_mul(self.factor.saturating_pow(earlier_failures)).min(self.longest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pauses_grow_up_to_a_limit() {
        let pauses = [0, 1, 2, 8, u32::MAX].map(|failures| OUTAGE.pause(failures).as_millis());
        assert_eq!(pauses, [250, 500, 1000, 60_000, 60_000]);
    }
}
