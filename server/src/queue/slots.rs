//! The threads that take runs from the queue, each with a fresh worker process at the ready.
//!
//! They are plain threads that never end, because a worker dies with the thread that started it.

use std::sync::Arc;
use std::thread;
use std::time::Instant;

use anyhow::{Result, anyhow};
use entail_api::{Failure, Origin, Outcome, Progress, Request, Status};
use tokio::runtime::Handle;
use tokio::sync::oneshot;

use super::{Queue, Ticket, abbreviated};
use crate::worker::{Host, MemoryCap, Worker};

struct Slot {
    queue: Arc<Queue>,
    memory: MemoryCap,
    host: Host,
    runtime: Handle,
}

/// Returns when every slot has its first worker.
pub async fn start(queue: &Arc<Queue>, count: usize, memory: MemoryCap, host: &Host) -> Result<()> {
    let mut missing_protections = Vec::new();
    for _ in 0..count {
        let (queue, host) = (queue.clone(), host.clone());
        let slot = Slot { queue, memory, host, runtime: Handle::current() };
        let (tell, ready) = oneshot::channel();
        thread::Builder::new().name("slot".into()).spawn(move || match Worker::spawn(memory) {
            Ok(first) => {
                let _ = tell.send(Ok(first.missing_protections.clone()));
                slot.serve(first);
            }
            Err(failure) => drop(tell.send(Err(anyhow!(failure.message)))),
        })?;
        missing_protections = ready.await??;
    }
    for protection in missing_protections {
        tracing::warn!("workers run without {protection}");
    }
    Ok(())
}

impl Slot {
    fn serve(&self, first: Worker) {
        let mut spare = Some(first);
        loop {
            let ticket = self.queue.take();
            let alive = spare.filter(Worker::is_alive);
            let worker = alive.map_or_else(|| Worker::spawn(self.memory), Ok);
            let mut worker = worker.map(|worker| worker.with_host(&self.host));
            let outcome = match &mut worker {
                Ok(worker) => self.run(worker, &ticket),
                Err(failure) => {
                    tracing::error!("{}", failure.message);
                    failure.clone().into()
                }
            };
            self.runtime.block_on(self.queue.end(&ticket, outcome));
            drop(worker);
            spare = Worker::spawn(self.memory).ok();
        }
    }

    fn run(&self, worker: &mut Worker, ticket: &Ticket) -> Outcome {
        let request = match self.runtime.block_on(self.queue.store.start(&ticket.id)) {
            Ok(request) => request,
            Err(error) => {
                tracing::error!(run = abbreviated(&ticket.id), "cannot start the run: {error:#}");
                return Failure::internal("the server could not load the run").into();
            }
        };
        let (metrics, started) = (&self.queue.metrics, Instant::now());
        metrics.running.inc();
        ticket.set_status(Status::Running);
        let outcome = worker.run(&request, || ticket.is_cancelled(), |news| ticket.report(news));
        if let Err(error) = self.check_import(ticket, &request, &outcome) {
            tracing::error!(run = abbreviated(&ticket.id), "cannot check the import: {error:#}");
        }
        metrics.running.dec();
        metrics.run_seconds.observe(started.elapsed().as_secs_f64());
        outcome
    }

    /// If the run came from a file, notes how the file's result stands up.
    fn check_import(&self, ticket: &Ticket, request: &Request, fresh: &Outcome) -> Result<()> {
        let store = &self.queue.store;
        let import = self.runtime.block_on(store.unchecked_import(&ticket.id))?;
        let Some((origin, recorded)) = import else { return Ok(()) };
        ticket.report(Progress::Stage("Checking the file's result".into()));
        let replay =
            Worker::replay(self.memory, request, &recorded, fresh, || ticket.is_cancelled());
        let origin = Origin { standing: Some(replay.standing), reason: replay.reason(), ..origin };
        self.runtime.block_on(store.settle_import(&ticket.id, &origin))
    }
}
