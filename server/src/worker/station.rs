//! A place where tasks are worked on one after another, each by a fresh worker.

use std::cell::Cell;

use entail_api::{Failure, Origin, Request, Standing};
use serde::{Deserialize, Serialize};

use super::errand::Judgement;
use super::{Errand, Leave, MemoryCap, Progress, Worker};
use crate::packed::{PackedOutcome, Text};

#[derive(Clone, Serialize, Deserialize)]
pub struct Task {
    pub request: Request,
    /// If the run came from a file: what the file says of itself, and its result.
    pub import: Option<(Origin, Text)>,
}

#[derive(Serialize, Deserialize)]
#[allow(clippy::large_enum_variant, reason = "there is one for each worker")]
pub enum Attempt {
    /// An import also has the origin with its standing.
    Ended { outcome: PackedOutcome, origin: Option<Origin> },
    /// The outcome has the best answer so far, if there was one.
    WorkerDied { cause: Failure, outcome: PackedOutcome },
    /// It was asked to stop.
    Stopped,
}

/// It must stay on one thread that outlives it, because a worker dies with the thread that
/// started it.
pub struct Station {
    memory: MemoryCap,
    spare: Option<Worker>,
}

impl Attempt {
    pub fn failed(failure: Failure) -> Attempt {
        Attempt::Ended { outcome: failure.into(), origin: None }
    }

    pub fn without_worker(cause: Failure) -> Attempt {
        Attempt::WorkerDied { outcome: cause.clone().into(), cause }
    }
}

impl Station {
    pub fn new(memory: MemoryCap) -> Station {
        Station { memory, spare: None }
    }

    /// Starts the next task's worker ahead of need.
    pub fn get_ready(&mut self) -> Result<&Worker, Failure> {
        let worker = self.take_worker()?;
        Ok(self.spare.insert(worker))
    }

    /// As `get_ready`, for the first time. The log is told what the sandbox lacks.
    pub fn open(&mut self, leave: Leave) -> anyhow::Result<()> {
        static WARNED: std::sync::Once = std::sync::Once::new();
        let worker = self.get_ready().map_err(|failure| anyhow::anyhow!(failure.message))?;
        leave.check(&worker.missing_protections)?;
        WARNED.call_once(|| {
            for protection in &worker.missing_protections {
                tracing::warn!("workers run without {protection}");
            }
        });
        Ok(())
    }

    pub fn take_worker(&mut self) -> Result<Worker, Failure> {
        self.spare.take().filter(Worker::is_alive).map_or_else(|| Worker::spawn(self.memory), Ok)
    }
}

impl Worker {
    /// Uses the worker up, as `run` does.
    pub fn attempt(
        &mut self,
        task: &Task,
        should_stop: impl Fn() -> bool,
        report: impl Fn(Progress),
    ) -> Attempt {
        let stopped = Cell::new(false);
        let stop = || {
            stopped.set(should_stop());
            stopped.get()
        };
        let outcome = self.run_packed(&task.request, stop, &report);
        if let Some(cause) = self.death.take() {
            return Attempt::WorkerDied { cause, outcome };
        }
        let origin = task.import.as_ref().filter(|_| !stopped.get()).map(|(origin, recorded)| {
            report(Progress::Stage("Checking the file's result".into()));
            let (recorded, fresh) = (recorded.clone(), outcome.json.clone());

            let evidence =
                Worker::examine(self.memory, &task.request, recorded.clone(), stop).findings;
            let (standing, reason): Judgement = (Errand::Judge { recorded, fresh, evidence })
                .run(self.memory)
                .unwrap_or_else(|failure| (Standing::Unconfirmed, Some(failure.message)));
            Origin { standing: Some(standing), reason, ..origin.clone() }
        });
        if stopped.get() { Attempt::Stopped } else { Attempt::Ended { outcome, origin } }
    }
}
