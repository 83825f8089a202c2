//! Trims one message, each of its formulas in a worker of its own.

use std::time::{Duration, Instant};

use entail_api::{Failure, Options, Outcome, Request};
use entail_summaries::{Message, Trimmed};

use crate::worker::{Host, MemoryCap, Worker};

#[derive(Clone)]
pub struct Shortener {
    pub options: Options,
    pub memory: MemoryCap,
    pub host: Host,
}

pub struct Shortened {
    pub message: Trimmed,
    pub solver_calls: u64,
}

impl Shortener {
    /// Each formula gets an equal share of what is left of the message's time.
    pub fn trim(&self, message: &Message, is_stopped: &dyn Fn() -> bool) -> Shortened {
        let started = Instant::now();
        let requests = message.requests(&self.options);
        let (count, mut solver_calls) = (requests.len(), 0);
        let outcomes = requests.into_iter().enumerate().map(|(done, request)| {
            let begun = Instant::now();
            let left = self.options.time_limit().saturating_sub(started.elapsed());
            let outcome = self.ask(request, left.div_f64((count - done) as f64), is_stopped);
            solver_calls += outcome.report().map_or(0, |report| report.solver_calls);
            (outcome, begun.elapsed().as_micros() as f64 / 1000.0)
        });
        Shortened { message: message.finish(&self.options, outcomes), solver_calls }
    }

    /// The same, except that nothing is weakened unless the user insists.
    pub fn for_violations(&self) -> Shortener {
        let mut guarded = self.clone();
        guarded.options.weaken &= self.options.weaken_violations;
        guarded
    }

    fn ask(&self, mut request: Request, time: Duration, is_stopped: &dyn Fn() -> bool) -> Outcome {
        if time.is_zero() {
            return Failure::limit("the message's time ran out before this formula").into();
        }
        request.options.timeout = Some(time.as_secs_f64());
        match request.validate().and_then(|()| Worker::spawn(self.memory)) {
            Ok(worker) => worker.with_host(&self.host).run(&request, is_stopped, drop),
            Err(failure) => failure.into(),
        }
    }
}
