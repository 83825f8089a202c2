//! How long a method may work, and how many solver calls it has made.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Clones and parts share the count of calls, and end when the whole does.
#[derive(Clone, Debug)]
pub struct Budget {
    deadline: Instant,
    /// This budget's own flag comes last, after those of the budgets that it is part of.
    cancelled: Vec<Arc<AtomicBool>>,
    calls: Arc<AtomicU64>,
}

impl Budget {
    pub fn new(time: Duration) -> Budget {
        Budget {
            deadline: Instant::now() + time,
            cancelled: vec![Arc::default()],
            calls: Arc::default(),
        }
    }

    /// A part that ends after `time` at the latest, and can be cancelled alone.
    pub fn within(&self, time: Duration) -> Budget {
        let mut part = self.clone();
        part.deadline = self.deadline.min(Instant::now() + time);
        part.cancelled.push(Arc::default());
        part
    }

    /// All of it, as a part that can be cancelled alone.
    pub fn part(&self) -> Budget {
        self.share(1.0)
    }

    /// A part with this fraction of the remaining time.
    pub fn share(&self, fraction: f64) -> Budget {
        self.within(self.remaining().mul_f64(fraction))
    }

    pub fn remaining(&self) -> Duration {
        if self.is_cancelled() {
            Duration::ZERO
        } else {
            self.deadline.saturating_duration_since(Instant::now())
        }
    }

    pub fn is_spent(&self) -> bool {
        self.remaining().is_zero()
    }

    /// Also interrupts the solver calls that run on this budget, from any thread.
    pub fn cancel(&self) {
        self.cancelled.last().inspect(|flag| flag.store(true, Relaxed));
        crate::watchdog::wake();
    }

    fn is_cancelled(&self) -> bool {
        self.cancelled.iter().any(|flag| flag.load(Relaxed))
    }

    pub fn calls(&self) -> u64 {
        self.calls.load(Relaxed)
    }

    pub fn count_calls(&self, calls: u64) {
        self.calls.fetch_add(calls, Relaxed);
    }
}
