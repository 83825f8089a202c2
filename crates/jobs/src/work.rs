//! What every job has at hand: a solver context, a budget, a host, and a way to report.

use std::time::{Duration, Instant};

use entail_api::{Answer, Progress, Report};
use entail_solver::{Budget, Context};
use entail_verify::Helpers;

use crate::Host;

pub(crate) struct Work<'a> {
    pub context: Context,
    pub budget: Budget,
    pub host: &'a Host,
    pub helpers: Helpers,
    started: Instant,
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
            host,
            helpers: Helpers::default(),
            started: Instant::now(),
            notes: Vec::new(),
            progress,
        }
    }

    /// For a job within this one, with a term pool of its own. It reports nothing and keeps its
    /// notes to itself.
    pub fn part(&self, budget: Budget) -> Work<'a> {
        Work { budget, ..Work::new(Context::new(), Duration::ZERO, &drop, self.host) }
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

    /// Offers a checked answer, which stands if the job never finishes.
    pub fn offer(&self, answer: Answer) {
        self.offerer()(answer);
    }

    /// As [`Work::offer`], for other threads.
    pub fn offerer(&self) -> impl Fn(Answer) + Sync {
        let Work { budget, started, notes, progress, .. } = self;
        move |answer| progress(Progress::Partial(Box::new(report(answer, *started, budget, notes))))
    }

    pub fn finish(&self, answer: Answer) -> Report {
        report(answer, self.started, &self.budget, &self.notes)
    }
}

fn report(answer: Answer, started: Instant, budget: &Budget, notes: &[String]) -> Report {
    let time_ms = started.elapsed().as_micros() as f64 / 1000.0;
    Report { answer, time_ms, solver_calls: budget.calls(), notes: notes.to_vec() }
}
