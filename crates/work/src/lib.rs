//! What every job has at hand: a solver context, a budget, a host, and a way to report.

mod as_read;
pub mod conditions;
pub mod display;
pub mod host;
pub mod input;
pub mod pacing;
mod turns;

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use entail_api::{Answer, AsRead, EngineTurn, Progress, Report, Solver, Source, Warning, limits};
use entail_check::{Confirmers, Script};
use entail_engines::Helpers;
use entail_engines::timeline::Timeline;
use entail_logic::Diagnostic;
use entail_solver::{Budget, Context};

use crate::host::Host;

pub struct Work<'a> {
    pub context: Context,
    pub budget: Budget,
    pub time_limit: Duration,
    pub host: &'a Host,
    pub helpers: Helpers,
    /// The turns of the engines, which each report tells.
    pub timeline: Timeline,
    /// What the job's formulas were read as.
    pub read: Vec<AsRead>,
    confirmers: Mutex<Confirmers>,
    started: Instant,
    warnings: Vec<Warning>,
    notes: Vec<String>,
    progress: &'a (dyn Fn(Progress) + Sync),
}

impl<'a> Work<'a> {
    pub fn new(
        context: Context,
        time: Duration,
        progress: &'a (dyn Fn(Progress) + Sync),
        host: &'a Host,
    ) -> Work<'a> {
        Work {
            context,
            budget: Budget::new(time),
            time_limit: time,
            host,
            helpers: Helpers::default(),
            read: Vec::new(),
            confirmers: Mutex::default(),
            started: Instant::now(),
            timeline: Timeline::default(),
            warnings: Vec::new(),
            notes: Vec::new(),
            progress,
        }
    }

    /// For a job within this one, with a term pool of its own. It reports nothing and keeps its
    /// warnings and notes to itself.
    pub fn part(&self, budget: Budget) -> Work<'a> {
        let time = budget.remaining();
        Work { budget, ..Work::new(Context::new(), time, &drop, self.host) }
    }

    pub fn stage(&self, stage: impl Into<String>) {
        (self.progress)(Progress::Stage(stage.into()));
    }

    pub fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Qualifies the verdict, and that of every answer that is offered from now on.
    pub fn warn(&mut self, source: Source, diagnostic: Diagnostic) {
        let Diagnostic { message, hint, line, column, length } = diagnostic;
        let warning = Warning { message, line, column, length, source, hint };
        if self.warnings.len() == limits::WARNINGS {
            self.note(format!("Only the first {} warnings are listed.", limits::WARNINGS));
        } else if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Who has confirmed the proofs of the answer that is offered or given next.
    pub fn confirmed_by(&self, confirmers: Confirmers) {
        *self.confirmers.lock().unwrap_or_else(PoisonError::into_inner) = confirmers;
    }

    /// The text of one more proof of an answer that only grows.
    pub fn adding(&self, script: &Script) -> String {
        let mut confirmers = self.confirmers.lock().unwrap_or_else(PoisonError::into_inner);
        *confirmers = confirmers.and(script.confirmers());
        script.text().into()
    }

    /// The text of the only proof of the answer that is offered or given next.
    pub fn showing(&self, script: &Script) -> String {
        self.confirmed_by(script.confirmers());
        script.text().into()
    }

    /// Offers a checked answer, which stands if the job never finishes.
    pub fn offer(&self, answer: Answer) {
        (self.progress)(Progress::Partial(Box::new(self.finish(answer))));
    }

    /// As [`Work::offer`], for other threads.
    pub fn offerer(&self) -> impl Fn(Confirmers, Answer) + Sync {
        let (report, progress) = (self.reporter(), self.progress);
        move |by, answer| progress(Progress::Partial(Box::new(report(by, answer))))
    }

    /// Those of the engines so far.
    pub fn turns(&self) -> Vec<EngineTurn> {
        turns::turns(&self.timeline)
    }

    pub fn into_warnings(self) -> Vec<Warning> {
        self.warnings
    }

    pub fn finish(&self, answer: Answer) -> Report {
        let by = *self.confirmers.lock().unwrap_or_else(PoisonError::into_inner);
        self.reporter()(by, answer)
    }

    fn reporter(&self) -> impl Fn(Confirmers, Answer) -> Report + Sync {
        let Work { budget, started, warnings, read, notes, timeline, .. } = self;
        move |by, answer| {
            let engines = turns::turns(timeline);
            let time_ms = started.elapsed().as_micros() as f64 / 1000.0;
            let checked_by = match by {
                Confirmers::Nobody => Vec::new(),
                Confirmers::Z3 => vec![Solver::Z3],
                Confirmers::Cvc5 => vec![Solver::Cvc5],
                Confirmers::Both | Confirmers::Between => vec![Solver::Cvc5, Solver::Z3],
            };
            let (warnings, read, notes) = (warnings.clone(), read.clone(), notes.clone());
            Report {
                warnings,
                read,
                notes,
                checked_by,
                engines,
                ..Report::new(answer, time_ms, budget.calls())
            }
        }
    }
}
