//! What has been heard of one order, and what those who watch its run are told.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use async_nats::Subject;

use super::broker::{DOWN, STALLED};
use super::messages::{BEAT, SILENCE};
use crate::queue::waiting_because;
use crate::worker::Progress;

pub struct Hearing<Watcher> {
    watcher: Watcher,
    /// On this connection alone, since a restart of the broker is no fault of the task's.
    takers: BTreeSet<Subject>,
    connection: Option<u64>,
    /// The number of each taker's latest question.
    questions: BTreeMap<Subject, u32>,
    last: Instant,
    stage: Progress,
    /// What the watcher has been told in place of the stage.
    excuse: Option<&'static str>,
    pub has_queue: bool,
}

impl<Watcher: Fn(Progress)> Hearing<Watcher> {
    pub fn new(watcher: Watcher) -> Self {
        let (takers, connection, questions, excuse) = Default::default();
        let (last, stage) = (Instant::now(), Progress::Stage("Starting".into()));
        Hearing { watcher, takers, connection, questions, last, stage, excuse, has_queue: true }
    }

    /// Returns how many workers have taken the order.
    pub fn note(&mut self, taker: &Subject, connection: Option<u64>) -> usize {
        if std::mem::replace(&mut self.connection, connection) != connection {
            self.takers.clear();
        }
        if self.excuse.take().is_some() {
            (self.watcher)(self.stage.clone());
        }
        self.last = Instant::now();
        self.takers.insert(taker.clone());
        self.takers.len()
    }

    pub fn takers(&self) -> Vec<Subject> {
        self.takers.iter().cloned().collect()
    }

    pub fn is_new_question(&mut self, taker: &Subject, number: u32) -> bool {
        let latest = self.questions.entry(taker.clone()).or_default();
        number > std::mem::replace(latest, number.max(*latest))
    }

    pub fn pass_on(&mut self, progress: Progress) {
        if matches!(progress, Progress::Stage(_)) {
            self.stage = progress.clone();
        }
        (self.watcher)(progress);
    }

    pub fn is_silent(&self) -> bool {
        self.last.elapsed() >= SILENCE
    }

    pub fn explain_silence(&mut self, broker_fault: Option<&'static str>) {
        let excuse = match broker_fault {
            Some(DOWN) => DOWN,
            _ if self.last.elapsed() < 2 * BEAT => return,
            Some(fault) => fault,
            _ if !self.has_queue => STALLED,
            _ if self.takers.is_empty() => "none has taken the run yet",
            _ if self.is_silent() => "the one that had this run has gone silent",
            _ => return,
        };
        if self.excuse.replace(excuse) != Some(excuse) {
            (self.watcher)(waiting_because(excuse));
        }
    }
}
