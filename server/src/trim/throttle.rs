//! Holds back the messages of files while the language model answers "too many requests".

use std::sync::{Mutex, MutexGuard};
use std::thread;
use std::time::Instant;

use entail_api::{AttemptKind, TrimmedMessage, milliseconds};
use entail_trimmer::OUTAGE;

use super::result::warn;
use super::shortener::Shortened;

/// Pauses in a row after which a message no longer gets another try. They outlast a minute's quota.
const PATIENCE: u32 = 8;

/// All threads share one.
#[derive(Default)]
pub struct Throttle(Mutex<Pauses>);

#[derive(Clone, Copy, Default)]
struct Pauses {
    in_a_row: u32,
    last_end: Option<Instant>,
}

impl Throttle {
    /// The last try stands, with the attempts of all, so that each refusal is counted.
    pub fn trim(&self, try_once: impl Fn() -> Shortened) -> Shortened {
        let mut earlier: Option<Shortened> = None;
        loop {
            let end = self.pauses().last_end;
            if let Some(end) = end {
                thread::sleep(end.saturating_duration_since(Instant::now()));
            }
            let mut tried = try_once();
            if let Some(earlier) = earlier {
                tried.solver_calls += earlier.solver_calls;
                let formulas = tried.message.row.formulas.iter_mut();
                for (formula, earlier) in formulas.zip(earlier.message.row.formulas) {
                    formula.attempts.splice(..0, earlier.attempts);
                }
            }
            let row = &tried.message.row;
            if !is_rate_limited(row) {
                if row.formulas.iter().any(|formula| !formula.attempts.is_empty()) {
                    self.pauses().in_a_row = 0;
                }
                return tried;
            }
            if self.pause_after(end) > PATIENCE || row.is_changed() {
                return tried;
            }
            earlier = Some(tried);
        }
    }

    /// Threads that were refused after the same pause share the next one. Gives its number.
    fn pause_after(&self, end: Option<Instant>) -> u32 {
        let mut pauses = self.pauses();
        if pauses.last_end == end {
            let pause = OUTAGE.pause(pauses.in_a_row);
            let shown = milliseconds(pause.as_secs_f64() * 1000.0);
            warn(&format!("the language model has too many requests; going on in {shown}"));
            *pauses =
                Pauses { in_a_row: pauses.in_a_row + 1, last_end: Some(Instant::now() + pause) };
        }
        pauses.in_a_row
    }

    fn pauses(&self) -> MutexGuard<'_, Pauses> {
        crate::locked(&self.0)
    }
}

fn is_rate_limited(row: &TrimmedMessage) -> bool {
    let mut last_attempts = row.formulas.iter().filter_map(|formula| formula.attempts.last());
    last_attempts.any(|attempt| attempt.kind == AttemptKind::RateLimited)
}
