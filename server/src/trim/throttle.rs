//! Holds back the messages of files while the language model is busy, and stops asking one that
//! will not answer.

use std::sync::{Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

use entail_api::{Attempt, AttemptKind};
use entail_present::trim::milliseconds;
use entail_trimmer::{LONGEST_WAIT, OUTAGE};

use super::result::warn;
use super::shortener::Shortened;

/// Pauses in a row after which a message no longer gets another try. They outlast a minute's quota.
const PATIENCE: u32 = 8;

/// All threads share one.
#[derive(Default)]
pub struct Throttle(Mutex<Pauses>);

#[derive(Default)]
struct Pauses {
    in_a_row: u32,
    last_end: Option<Instant>,
    /// The refusal after which nothing more is sent.
    last_word: Option<Attempt>,
}

impl Throttle {
    /// The last try stands, with the attempts of all, so that each refusal is counted. `None` if the
    /// model is no longer asked.
    pub fn trim(&self, try_once: impl Fn() -> Shortened) -> Option<Shortened> {
        let mut earlier: Option<Shortened> = None;
        loop {
            let end = self.wait();
            if self.pauses().last_word.is_some() {
                return earlier;
            }
            let mut tried = try_once();
            let setback = tried.message.row.setback().cloned();
            if let Some(earlier) = earlier {
                tried.solver_calls += earlier.solver_calls;
                let formulas = tried.message.row.formulas.iter_mut();
                for (formula, earlier) in formulas.zip(earlier.message.row.formulas) {
                    formula.attempts.splice(..0, earlier.attempts);
                }
            }
            let row = &tried.message.row;
            let Some(setback) = setback else {
                if row.formulas.iter().any(|formula| !formula.attempts.is_empty()) {
                    self.pauses().in_a_row = 0;
                }
                return Some(tried);
            };
            let asked = setback.retry_after();
            if setback.misconfigured
                || setback.kind == AttemptKind::QuotaGone
                || asked > LONGEST_WAIT
            {
                self.pauses().last_word = Some(setback);
                return Some(tried);
            }
            if self.pause_after(end, asked) > PATIENCE || row.is_changed() {
                return Some(tried);
            }
            earlier = Some(tried);
        }
    }

    pub fn last_word(&self) -> Option<Attempt> {
        self.pauses().last_word.clone()
    }

    /// Gives the end of the last pause, which another thread may have put off meanwhile.
    fn wait(&self) -> Option<Instant> {
        loop {
            let end = self.pauses().last_end;
            match end.and_then(|end| end.checked_duration_since(Instant::now())) {
                Some(left) => thread::sleep(left),
                None => return end,
            }
        }
    }

    /// Threads that were refused after the same pause share the next one. Gives its number.
    fn pause_after(&self, end: Option<Instant>, asked: Duration) -> u32 {
        let mut pauses = self.pauses();
        let mut pause = asked;
        if pauses.last_end == end {
            pause = pause.max(OUTAGE.pause(pauses.in_a_row));
            pauses.in_a_row += 1;
            let shown = milliseconds(pause.as_secs_f64() * 1000.0);
            warn(&format!("the language model is busy; going on in {shown}"));
        }
        pauses.last_end = pauses.last_end.max(Some(Instant::now() + pause));
        pauses.in_a_row
    }

    fn pauses(&self) -> MutexGuard<'_, Pauses> {
        crate::locked(&self.0)
    }
}
