//! The threads that give the queue's assignments to worker processes on this machine.

use std::sync::Arc;
use std::thread;

use anyhow::Result;
use tokio::runtime::Handle;
use tokio::sync::oneshot;

use super::{Queue, Seat};
use crate::worker::{Attempt, Host, Leave, MemoryCap, ProcessorTime, Station};

#[derive(Clone)]
struct Slot {
    queue: Arc<Queue>,
    host: Host,
    runtime: Handle,
}

/// Returns when every regular slot has its first worker.
pub async fn start(
    queue: &Arc<Queue>,
    count: usize,
    memory: MemoryCap,
    leave: Leave,
    host: &Host,
) -> Result<()> {
    let slot = Slot { queue: queue.clone(), host: host.clone(), runtime: Handle::current() };
    let new_thread = || thread::Builder::new().name("slot".into());
    queue.set_workers(Ok(count));
    for _ in 0..count {
        let (slot, (tell, ready)) = (slot.clone(), oneshot::channel());
        new_thread().spawn(move || {
            let mut station = Station::new(memory);
            match station.open(leave) {
                Ok(()) => drop(tell.send(Ok(()))),
                failed => return drop(tell.send(failed)),
            }
            slot.serve(Seat::Regular, station);
        })?;
        ready.await??;
    }
    new_thread().spawn(move || slot.serve(Seat::Extra, Station::new(memory)))?;
    Ok(())
}

impl Slot {
    /// A regular slot keeps a fresh worker at the ready. The extra one is seldom needed.
    fn serve(&self, seat: Seat, mut station: Station) {
        loop {
            let mut assignment = self.queue.take(seat);
            let mut worker = station.take_worker().map(|worker| worker.with_host(&self.host));
            let attempt = match &mut worker {
                Ok(worker) => match self.runtime.block_on(assignment.start()) {
                    Ok(task) => {
                        let time = ProcessorTime::of(worker);
                        let should_stop = || assignment.should_stop(time.used());
                        worker.attempt(&task, should_stop, |it| assignment.report(it))
                    }
                    Err(failure) => Attempt::failed(failure),
                },
                Err(failure) => Attempt::without_worker(failure.clone()),
            };
            self.runtime.block_on(assignment.finish(attempt));
            drop(worker);
            if seat == Seat::Regular {
                // The next task tries again, and tells of the failure.
                let _ = station.get_ready();
            }
        }
    }
}
