//! The live state of one unended run, shared by the queue and those who watch the run.

use std::sync::Arc;

use entail_api::Status;
use tokio::sync::watch;

use crate::worker::Progress;

pub struct Ticket {
    pub id: String,
    snapshot: watch::Sender<Snapshot>,
}

/// Only the latest of each kind is kept, so a slow watcher skips ahead and holds nobody up.
#[derive(Clone)]
pub struct Snapshot {
    pub status: Status,
    pub stage: Option<Arc<Progress>>,
    pub partial: Option<Arc<Progress>>,
    pub delay: Option<Delay>,
}

/// Why it is no use waiting for a run's end.
#[derive(Clone, Copy, PartialEq)]
pub enum Delay {
    /// Its result is kept in memory until the store takes it.
    Unwritable,
    /// It is left to the next server.
    Stopping,
}

impl Snapshot {
    pub fn new(status: Status) -> Snapshot {
        Snapshot { status, stage: None, partial: None, delay: None }
    }
}

impl Ticket {
    pub(super) fn new(id: String) -> Ticket {
        Ticket { id, snapshot: watch::Sender::new(Snapshot::new(Status::Queued)) }
    }

    pub fn watch(&self) -> watch::Receiver<Snapshot> {
        self.snapshot.subscribe()
    }

    pub fn status(&self) -> Status {
        self.snapshot.borrow().status
    }

    pub async fn ended(&self) -> Result<(), Delay> {
        let mut snapshots = self.watch();
        let last = snapshots.wait_for(|now| now.status.has_ended() || now.delay.is_some()).await;
        // It fails only when the sender is gone, and `self` holds that.
        last.ok().and_then(|last| last.delay).map_or(Ok(()), Err)
    }

    pub(super) fn set_status(&self, status: Status) {
        self.snapshot.send_replace(Snapshot::new(status));
    }

    pub(super) fn catch_up_with(&self, other: &Ticket) {
        self.snapshot.send_replace(other.snapshot.borrow().clone());
    }

    pub(super) fn delay(&self, why: Delay) {
        self.snapshot.send_modify(|snapshot| snapshot.delay = Some(why));
    }

    pub(super) fn report(&self, progress: &Arc<Progress>) {
        self.snapshot.send_modify(|snapshot| match **progress {
            Progress::Stage(_) => snapshot.stage = Some(progress.clone()),
            Progress::Partial(_) => snapshot.partial = Some(progress.clone()),
        });
    }
}
