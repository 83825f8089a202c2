//! Keeps what merely accompanies a verdict from making a quick run slow.

use std::time::{Duration, Instant};

use entail_solver::Budget;

/// Reporting may always take this long, and beyond it a tenth of the run.
const FREE_REPORTING: Duration = Duration::from_millis(10);

pub struct Pacing {
    started: Instant,
    limit: Duration,
    reporting: Duration,
}

impl Pacing {
    pub fn new(budget: &Budget) -> Pacing {
        Pacing { started: Instant::now(), limit: budget.remaining(), reporting: Duration::ZERO }
    }

    /// A partial result holds all before it, so sending every one would take quadratic time.
    pub fn report(&mut self, send: impl FnOnce()) {
        if self.reporting <= FREE_REPORTING + self.started.elapsed() / 10 {
            let started = Instant::now();
            send();
            self.reporting += started.elapsed();
        }
    }

    /// For one search for what qualifies a verdict. It may have to prove the properties again.
    pub fn for_doubting(&self, budget: &Budget) -> Budget {
        budget.within((self.limit / 40).max(self.started.elapsed().min(self.limit / 8)))
    }

    /// For explaining verdicts: a 250th of the time limit, or a quarter of the run so far.
    pub fn for_explaining(&self, budget: &Budget) -> Budget {
        budget.within((self.limit / 250).max(self.started.elapsed() / 4))
    }
}
