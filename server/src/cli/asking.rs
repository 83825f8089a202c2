//! Gets the outcome of a request: from a worker of this process, or through a broker.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use entail_api::{Failure, Outcome, Request};
use indicatif::{ProgressBar, ProgressStyle};

use super::files::{self, Files};
use super::print;
use crate::cluster::Remote;
use crate::locked;
use crate::queue::WAITING;
use crate::worker::{Host, MemoryCap, Progress, Worker};

#[derive(Clone)]
pub struct Asker {
    pub place: Place,
    pub shows_progress: bool,
}

#[derive(Clone)]
pub enum Place {
    Spawned(MemoryCap, Host),
    /// Quicker, but only for the one request of a process that has one thread and holds no key.
    Forked(MemoryCap),
    Remote(Arc<Remote>),
}

impl Asker {
    /// How many requests are worth asking at once.
    pub fn lanes(&self) -> NonZeroUsize {
        if let Place::Remote(remote) = &self.place { remote.slots } else { NonZeroUsize::MIN }
    }

    /// Reads the files into the request, and runs it.
    pub fn ask(&self, request: &mut Request, files: &Files) -> Outcome {
        let read = files::read_into(request, files).and_then(|()| request.validate());
        read.and_then(|()| self.run(request)).unwrap_or_else(Outcome::from)
    }

    #[expect(unsafe_code)]
    fn run(&self, request: &Request) -> Result<Outcome, Failure> {
        let mut worker = match &self.place {
            Place::Remote(remote) => return Ok(self.watch(|show| remote.run(request, show))),
            Place::Spawned(memory, host) => Worker::spawn(*memory)?.with_host(host),
            // SAFETY: the command line starts no thread before the progress line's.
            Place::Forked(memory) => unsafe { Worker::fork(*memory) }?,
        };
        Ok(self.watch(|show| worker.run(request, || false, show)))
    }

    fn watch(&self, run: impl FnOnce(&dyn Fn(Progress)) -> Outcome) -> Outcome {
        if !self.shows_progress {
            return run(&mention_waiting);
        }
        let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}");
        let line = ProgressBar::new_spinner().with_style(style.expect("the template is valid"));
        line.enable_steady_tick(Duration::from_millis(100));
        let outcome = run(&|progress| {
            if let Progress::Stage(stage) = progress {
                line.set_message(stage);
            }
        });
        line.finish_and_clear();
        outcome
    }
}

/// Says each reason once. The time limit does not count while a run waits.
fn mention_waiting(progress: Progress) {
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if let Progress::Stage(stage) = progress
        && stage.starts_with(WAITING)
        && locked(&SAID).insert(stage.clone())
    {
        print::to_standard_error(&format!("note: {stage}\n"));
    }
}
