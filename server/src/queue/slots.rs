//! The threads that give the queue's assignments to worker processes on this machine.
//!
//! They are plain threads that never end, because a worker dies with the thread that started it.

use std::cell::Cell;
use std::sync::Arc;
use std::thread;

use anyhow::{Result, anyhow};
use entail_api::{Origin, Progress};
use tokio::runtime::Handle;
use tokio::sync::oneshot;

use super::Queue;
use super::assignment::{Assignment, Attempt, Task};
use super::line::Seat;
use crate::worker::{Host, MemoryCap, Worker};

#[derive(Clone)]
struct Slot {
    queue: Arc<Queue>,
    memory: MemoryCap,
    host: Host,
    runtime: Handle,
}

/// Returns when every regular slot has its first worker.
pub async fn start(queue: &Arc<Queue>, count: usize, memory: MemoryCap, host: &Host) -> Result<()> {
    let slot =
        Slot { queue: queue.clone(), memory, host: host.clone(), runtime: Handle::current() };
    let new_thread = || thread::Builder::new().name("slot".into());
    let mut missing_protections = Vec::new();
    for _ in 0..count {
        let (slot, (tell, ready)) = (slot.clone(), oneshot::channel());
        new_thread().spawn(move || match Worker::spawn(memory) {
            Ok(first) => {
                let _ = tell.send(Ok(first.missing_protections.clone()));
                slot.serve(Seat::Regular, Some(first));
            }
            Err(failure) => drop(tell.send(Err(anyhow!(failure.message)))),
        })?;
        missing_protections = ready.await??;
    }
    new_thread().spawn(move || slot.serve(Seat::Extra, None))?;
    for protection in missing_protections {
        tracing::warn!("workers run without {protection}");
    }
    Ok(())
}

impl Slot {
    /// A regular slot keeps a fresh worker at the ready. The extra one is seldom needed.
    fn serve(&self, seat: Seat, mut spare: Option<Worker>) {
        loop {
            let assignment = self.queue.take(seat);
            let alive = spare.take().filter(Worker::is_alive);
            let worker = alive.map_or_else(|| Worker::spawn(self.memory), Ok);
            let mut worker = worker.map(|worker| worker.with_host(&self.host));
            let attempt = match &mut worker {
                Ok(worker) => match self.runtime.block_on(assignment.start()) {
                    Ok(task) => self.attempt(worker, task, &assignment),
                    Err(failure) => Attempt::NotStarted(failure),
                },
                Err(it) => Attempt::WorkerDied { cause: it.clone(), outcome: it.clone().into() },
            };
            self.runtime.block_on(assignment.finish(attempt));
            drop(worker);
            if seat == Seat::Regular {
                spare = Worker::spawn(self.memory).ok();
            }
        }
    }

    fn attempt(&self, worker: &mut Worker, mut task: Task, assignment: &Assignment) -> Attempt {
        let stopped = Cell::new(false);
        let stop = || {
            stopped.set(assignment.should_stop());
            stopped.get()
        };
        let outcome = worker.run(&task.request, stop, |progress| assignment.report(progress));
        if let Some(cause) = worker.death.take() {
            return Attempt::WorkerDied { cause, outcome };
        }
        let origin = task.import.take().filter(|_| !stopped.get()).map(|(origin, recorded)| {
            assignment.report(Progress::Stage("Checking the file's result".into()));
            let replay = Worker::replay(self.memory, &task.request, &recorded, &outcome, stop);
            Origin { standing: Some(replay.standing), reason: replay.reason(), ..origin }
        });
        if stopped.get() { Attempt::Stopped } else { Attempt::Ended { task, outcome, origin } }
    }
}
