//! The command line's part: runs requests on the workers, and waits for each.

use std::num::NonZeroUsize;

use anyhow::{Result, anyhow};
use entail_api::{Failure, Outcome, Request};
use tokio::runtime::Runtime;

use super::broker::Broker;
use super::placing::Placer;
use super::roster::Roster;
use super::settings::{IfDown, Settings};
use crate::queue::Seat;
use crate::worker::{Attempt, Host, Progress, Task};

pub struct Remote {
    placer: Placer,
    runtime: Runtime,
    /// How many runs the workers could have at once when they were counted.
    pub slots: NonZeroUsize,
}

impl Remote {
    /// Fails unless there is a worker, since nobody would know why the command waits.
    pub fn connect(settings: &Settings, host: &Host) -> Result<Remote, Failure> {
        let connect = || {
            let runtime = Runtime::new()?;
            let broker = runtime.block_on(Broker::connect(settings, IfDown::Fail))?;
            let roster = Roster::new(broker.clone());
            runtime.block_on(roster.count_once())?;
            let slots = roster.slots().map_err(|why| anyhow!("there is no worker: {why}"))?;
            let placer = Placer { broker, host: host.clone() };
            anyhow::Ok(Remote { placer, runtime, slots: slots.try_into()? })
        };
        connect().map_err(|error| Failure::input(format!("{error:#}")))
    }

    pub fn run(&self, request: &Request, on_progress: impl Fn(Progress)) -> Outcome {
        let task = Task { request: request.clone(), import: None };
        loop {
            let attempt = self.placer.attempt(&task, Seat::Regular, || false, &on_progress);
            match self.runtime.block_on(attempt) {
                Attempt::Ended { outcome, .. } | Attempt::WorkerDied { outcome, .. } => {
                    return outcome.unpack();
                }
                // Its worker is shutting down.
                Attempt::Stopped => {}
            }
        }
    }
}
