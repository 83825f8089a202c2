//! Where workers run. The coordinator knows them only through [`Crew`].

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use entail_c::horn::Graph;
use entail_engines::{Channel, Settings};
use entail_solver::{Budget, cores};

use super::messages::{Reply, Task};
use super::worker::Worker;

/// Any worker may take any task. Tasks and replies may be lost, late or repeated.
pub trait Crew {
    /// How many tasks should be under way at once.
    fn size(&self) -> usize;
    fn send(&mut self, task: Task);
    /// `None` if no reply came in this time. The task that is due first is then sent again.
    fn receive(&mut self, patience: Duration) -> Option<Reply>;
    /// No reply to the tasks so far is wanted any more.
    fn abandon(&mut self);
}

/// Workers with one queue: on threads of this process, or on the helpers that those threads get.
pub struct Threads {
    size: usize,
    tasks: Sender<(Task, Budget)>,
    replies: Receiver<Reply>,
    whole: Budget,
    /// Of the tasks that are still wanted.
    part: Budget,
}

impl Threads {
    pub fn start(graph: &Arc<Graph>, settings: &Settings, budget: &Budget) -> Threads {
        let ((tasks, queue), (reply, replies)) =
            (mpsc::channel::<(Task, Budget)>(), mpsc::channel());
        let (queue, size) = (Arc::new(Mutex::new(queue)), settings.threads);
        for number in 0..size {
            let mut helper = settings.helpers.hire_for(number);
            let (graph, queue, reply) = (graph.clone(), queue.clone(), reply.clone());
            cores::spawn(move || {
                let mut worker = Worker::new(graph);
                let next = || cores::idle(|| queue.lock().ok()?.recv().ok());
                let mut perform = |task: &Task, budget: &Budget| {
                    // A helper reads the program itself, so its briefing is empty.
                    let reply = helper
                        .as_mut()
                        .and_then(|it| it.is_there(|| ()).then(|| it.perform(task, budget))?);
                    reply.unwrap_or_else(|| worker.perform(task, budget))
                };
                // Either end hangs up only when the search is over.
                while let Some((task, budget)) = next() {
                    if !budget.is_spent() && reply.send(perform(&task, &budget)).is_err() {
                        break;
                    }
                }
            });
        }
        Threads { size, tasks, replies, whole: budget.clone(), part: budget.part() }
    }
}

/// Works for a search of this program elsewhere, until that hangs up.
pub fn help(graph: Arc<Graph>, channel: Channel) {
    let mut worker = Worker::new(graph);
    let Some(()) = channel.briefing() else { return };
    channel.serve(|task, budget| worker.perform(&task, budget));
}

impl Crew for Threads {
    fn size(&self) -> usize {
        self.size
    }

    fn send(&mut self, task: Task) {
        // If the workers are gone no reply comes, and the search ends with its time.
        let _ = self.tasks.send((task, self.part.clone()));
    }

    fn receive(&mut self, patience: Duration) -> Option<Reply> {
        match cores::idle(|| self.replies.recv_timeout(patience)) {
            Err(mpsc::RecvTimeoutError::Disconnected) => std::thread::sleep(patience),
            reply => return reply.ok(),
        }
        None
    }

    fn abandon(&mut self) {
        std::mem::replace(&mut self.part, self.whole.part()).cancel();
    }
}
