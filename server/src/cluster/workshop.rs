//! A `Station` on a thread of its own, for asynchronous callers.

use std::sync::{Arc, mpsc};
use std::thread;

use anyhow::Result;
use entail_api::{Failure, Request};
use entail_jobs::Question;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::sync::oneshot;

use crate::queue::Seat;
use crate::worker::{
    Attempt, Inlet, Leave, Letter, MemoryCap, Progress, Relay, Station, Task, Worker,
};

type Work = Box<dyn FnOnce(Result<Worker, Failure>) + Send>;

pub struct Workshop {
    work: mpsc::Sender<Work>,
}

/// What a sandboxed worker has to say.
#[allow(clippy::large_enum_variant, reason = "each is passed on at once")]
pub enum Output {
    /// It comes before any question or letter.
    Inlet(Inlet),
    Progress(Progress),
    Question(Question),
    Letter(Letter),
    Done(Attempt),
}

/// A sandboxed worker at its work. Dropping this stops it.
pub type Shift = UnboundedReceiver<Output>;

#[derive(Clone)]
struct Outlet(UnboundedSender<Output>);

impl Workshop {
    /// A regular seat keeps a fresh worker at the ready. The extra one is seldom needed.
    pub async fn open(seat: Seat, memory: MemoryCap, leave: Leave) -> Result<Workshop> {
        let ((work, queue), (tell, opened)) = (mpsc::channel::<Work>(), oneshot::channel());
        thread::Builder::new().name("slot".into()).spawn(move || {
            let mut station = Station::new(memory);
            let _ = tell.send(if seat == Seat::Regular { station.open(leave) } else { Ok(()) });
            for work in queue {
                work(station.take_worker());
                if seat == Seat::Regular {
                    // The next task tries again, and tells of the failure.
                    let _ = station.get_ready();
                }
            }
        })?;
        opened.await??;
        Ok(Workshop { work })
    }

    pub fn lead(&self, task: Arc<Task>) -> Shift {
        self.start(move |worker, inlet, outlet| {
            outlet.say(Output::Inlet(inlet));
            let report = |progress| outlet.say(Output::Progress(progress));
            outlet.say(Output::Done(worker.attempt(&task, || outlet.is_over(), report)));
        })
    }

    pub fn help(&self, request: Request) -> Shift {
        self.start(move |worker, inlet, outlet| {
            worker.help(&request, || outlet.say(Output::Inlet(inlet)), || outlet.is_over());
        })
    }

    fn start(&self, work: impl FnOnce(&mut Worker, Inlet, &Outlet) + Send + 'static) -> Shift {
        let (sender, shift) = unbounded_channel();
        let outlet = Outlet(sender);
        // If the thread is gone, the output ends.
        let _ = self.work.send(Box::new(move |worker| {
            match worker.map(|worker| (worker.inlet.clone(), worker)) {
                Ok((inlet, worker)) => work(&mut worker.with_relay(outlet.clone()), inlet, &outlet),
                Err(failure) => outlet.say(Output::Done(Attempt::without_worker(failure))),
            }
        }));
        shift
    }
}

impl Outlet {
    fn say(&self, output: Output) {
        let _ = self.0.send(output);
    }

    fn is_over(&self) -> bool {
        self.0.is_closed()
    }
}

impl Relay for Outlet {
    fn ask(&self, question: Question) {
        self.say(Output::Question(question));
    }

    fn post(&self, letter: Letter) {
        self.say(Output::Letter(letter));
    }
}
