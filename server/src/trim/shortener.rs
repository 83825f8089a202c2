//! Trims one message, each of its formulas in a worker of its own.

use std::iter::repeat_with;
use std::time::{Duration, Instant};

use entail_api::{
    Failure, FailureKind, LANGUAGE_MODEL, Outcome, Request, TRIM_FORMULA_TIMEOUT_S,
    TRIM_MODEL_TIMEOUT_S, TrimRequest,
};
use entail_summaries::{Message, Trimmed, setback};

use crate::worker::{Host, MemoryCap, Worker};

#[derive(Clone)]
pub struct Shortener {
    pub options: TrimRequest,
    /// In seconds, for each message.
    pub timeout: Option<f64>,
    pub memory: MemoryCap,
    pub host: Host,
}

pub struct Shortened {
    pub message: Trimmed,
    pub solver_calls: u64,
}

impl Shortener {
    /// Each formula may take an equal share of what is left of the message's time.
    pub fn trim(&self, message: &Message, is_stopped: &dyn Fn() -> bool) -> Shortened {
        let (started, limit) = (Instant::now(), self.time_limit());
        let requests = message.requests(&self.options);
        let (count, mut solver_calls) = (requests.len(), 0);
        let mut is_refused = false;
        let outcomes = requests.into_iter().enumerate().map(|(done, mut request)| {
            if is_refused {
                return not_asked();
            }
            let begun = Instant::now();
            let share = limit.saturating_sub(started.elapsed()).div_f64((count - done) as f64);
            let first_try = self.first_try().min(share);
            let mut outcome = self.ask(&mut request, first_try, is_stopped);
            if is_out_of_budget(&outcome) && first_try < share {
                outcome = self.ask(&mut request, share.saturating_sub(begun.elapsed()), is_stopped);
            }
            is_refused = setback(&outcome).is_some();
            solver_calls += outcome.report().map_or(0, |report| report.solver_calls);
            (outcome, begun.elapsed().as_micros() as f64 / 1000.0)
        });
        Shortened { message: message.finish(&self.options, outcomes), solver_calls }
    }

    /// Counts the message's formulas as not reached, without a warning for each.
    pub fn pass_on(&self, message: &Message) -> Shortened {
        let mut message = message.finish(&self.options, repeat_with(not_asked));
        message.row.formulas.iter_mut().for_each(|formula| formula.error = None);
        Shortened { message, solver_calls: 0 }
    }

    /// The same, except that nothing is weakened unless the user insists.
    pub fn for_violations(&self) -> Shortener {
        let mut guarded = self.clone();
        guarded.options.weaken &= self.options.weaken_violations;
        guarded
    }

    fn asks_model(&self) -> bool {
        self.options.strategy.as_deref() == Some(LANGUAGE_MODEL)
    }

    fn time_limit(&self) -> Duration {
        match self.timeout {
            None if self.asks_model() => Duration::from_secs_f64(TRIM_MODEL_TIMEOUT_S),
            given => {
                Duration::from_secs_f64(given.unwrap_or(entail_api::limits::DEFAULT_TIMEOUT_S))
            }
        }
    }

    /// Most of the gain comes early, so the rest of the time is spent only if the user asks for it.
    fn first_try(&self) -> Duration {
        match self.timeout {
            None if !self.asks_model() => Duration::from_secs_f64(TRIM_FORMULA_TIMEOUT_S),
            _ => Duration::MAX,
        }
    }

    fn ask(&self, request: &mut Request, time: Duration, is_stopped: &dyn Fn() -> bool) -> Outcome {
        if time.is_zero() {
            return Failure::limit("the message's time ran out").into();
        }
        request.timeout = Some(time.as_secs_f64());
        match request.validate().and_then(|()| Worker::spawn(self.memory)) {
            Ok(worker) => worker.with_host(&self.host).run(request, is_stopped, drop),
            Err(failure) => failure.into(),
        }
    }
}

fn not_asked() -> (Outcome, f64) {
    (Failure::limit("the language model was refusing work").into(), 0.0)
}

fn is_out_of_budget(outcome: &Outcome) -> bool {
    matches!(outcome, Outcome::Failed { error } if error.kind == FailureKind::Limit)
}
