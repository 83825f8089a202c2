//! Keeps searches that run side by side well within the run's memory.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crate::context::MEMORY_LIMIT_MB;
use crate::{Budget, heap, memory_in_use, watchdog};

/// Of Z3's own limit, at which every search would fail at once, or Z3 abort.
const SHARE: f64 = 0.36;
/// Freeing a large context takes about this long.
const RECOVERY: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Crowding {
    relieved: Option<Instant>,
}

impl Crowding {
    /// If Z3 holds too much, this ends the budget of the call that has run longest. Z3 does not say
    /// who holds what, but that one has had the most time to grow.
    pub fn relieve(&mut self) -> bool {
        if self.relieved.is_some_and(|it| it.elapsed() < RECOVERY) {
            return false;
        }
        if self.relieved.take().is_some() {
            heap::give_back();
        }
        let megabytes = memory_in_use() >> 20;
        let limit = MEMORY_LIMIT_MB.load(Relaxed);
        let is_crowded = limit > 0 && megabytes as f64 > SHARE * f64::from(limit);
        let longest = is_crowded.then(watchdog::longest_running).flatten();
        self.relieved = longest.inspect(Budget::cancel).map(|_| Instant::now());
        self.relieved.is_some()
    }
}
