//! What every job has at hand: a solver context, a budget, a host, and a way to report.

use std::time::{Duration, Instant};

use entail_api::{Answer, AsRead, Progress, Report, Source, Warning, limits};
use entail_engines::Helpers;
use entail_logic::Diagnostic;
use entail_solver::{Budget, Context};

use crate::Host;

pub(crate) struct Work<'a> {
    pub context: Context,
    pub budget: Budget,
    pub time_limit: Duration,
    pub host: &'a Host,
    pub helpers: Helpers,
    /// What the job's formulas were read as.
    pub read: Vec<AsRead>,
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
            started: Instant::now(),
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

    /// Offers a checked answer, which stands if the job never finishes.
    pub fn offer(&self, answer: Answer) {
        self.offerer()(answer);
    }

    /// As [`Work::offer`], for other threads.
    pub fn offerer(&self) -> impl Fn(Answer) + Sync {
        let Work { budget, started, warnings, read, notes, progress, .. } = self;
        move |answer| {
            let report = report(answer, *started, budget, warnings, read, notes);
            progress(Progress::Partial(Box::new(report)))
        }
    }

    pub fn finish(&self, answer: Answer) -> Report {
        report(answer, self.started, &self.budget, &self.warnings, &self.read, &self.notes)
    }
}

fn report(
    answer: Answer,
    started: Instant,
    budget: &Budget,
    warnings: &[Warning],
    read: &[AsRead],
    notes: &[String],
) -> Report {
    let time_ms = started.elapsed().as_micros() as f64 / 1000.0;
    let (warnings, notes) = (warnings.to_vec(), notes.to_vec());
    Report { warnings, read: read.to_vec(), notes, ..Report::new(answer, time_ms, budget.calls()) }
}
