//! Where workers run. The coordinator knows them only through [`Crew`].

use std::sync::mpsc::{self, Receiver, Sender};

use entail_logic::Pool;
use entail_solver::{Budget, cores};
use entail_systems::HornSystem;

use super::helper::Briefing;
use super::messages::{Reply, Task};
use super::worker::Worker;
use crate::Settings;
use crate::helpers::Helper;

/// Each task gets one reply, and a worker gets its next task only after that.
pub(super) trait Crew {
    fn size(&self) -> usize;
    fn send(&mut self, worker: usize, task: Task);
    /// Asks for the reply at once, even if it says nothing.
    fn interrupt(&mut self, worker: usize);
    /// `None` when the time is up.
    fn receive(&mut self) -> Option<(usize, Reply)>;
}

/// One worker on the coordinator's thread, which makes the search repeatable.
pub(super) struct Inline {
    worker: Worker,
    task: Option<Task>,
    budget: Budget,
}

impl Inline {
    pub fn new(worker: Worker, budget: &Budget) -> Inline {
        Inline { worker, task: None, budget: budget.clone() }
    }
}

impl Crew for Inline {
    fn size(&self) -> usize {
        1
    }

    fn send(&mut self, _: usize, task: Task) {
        self.task = Some(task);
    }

    /// Its task runs within `receive`, so there is never one under way.
    fn interrupt(&mut self, _: usize) {}

    fn receive(&mut self) -> Option<(usize, Reply)> {
        let reply = self.worker.perform(self.task.take()?, &self.budget);
        (!self.budget.is_spent()).then_some((0, reply))
    }
}

/// Workers on threads of this process, or on the helpers that those threads get.
pub(super) struct Threads {
    /// With the budget of each one's latest task.
    workers: Vec<(Sender<(Task, Budget)>, Budget)>,
    replies: Receiver<(usize, Reply)>,
    budget: Budget,
}

impl Threads {
    pub fn start(
        pool: &Pool,
        system: &HornSystem,
        settings: &Settings,
        budget: &Budget,
    ) -> Threads {
        let (reply, replies) = mpsc::channel();
        let start = |number: usize| {
            let (sender, tasks) = mpsc::channel::<(Task, Budget)>();
            let (pool, system, reply) = (pool.clone(), system.clone(), reply.clone());
            let seed = settings.seed.wrapping_add(1000 * number as u32);
            let helper = settings.helpers.hire_for(number);
            cores::spawn(move || {
                let tasks = std::iter::from_fn(|| cores::idle(|| tasks.recv().ok()));
                // Either end hangs up only when the search is over.
                let send = |answer| _ = reply.send((number, answer));
                if let Some(helper) = helper {
                    return delegate(helper, &pool, &system, seed, tasks, send);
                }
                let mut worker = Worker::new(pool, system, seed);
                for (task, budget) in tasks {
                    send(worker.perform(task, &budget));
                }
            });
            (sender, budget.part())
        };
        Threads {
            workers: (0..settings.threads).map(start).collect(),
            replies,
            budget: budget.clone(),
        }
    }
}

/// Gives each task to the helper if there is one, and else does it. Whichever worker gets a task
/// also gets the updates that it has missed.
fn delegate(
    mut helper: Helper,
    pool: &Pool,
    system: &HornSystem,
    seed: u32,
    tasks: impl Iterator<Item = (Task, Budget)>,
    send: impl Fn(Reply),
) {
    let (mut log, mut helper_has_had, mut own_has_had) = (Vec::new(), 0, 0);
    let mut own = None;
    for (Task { updates, work }, budget) in tasks {
        log.extend(updates);
        let task_after = |had: usize| Task { updates: log[had..].to_vec(), work: work.clone() };
        let is_there = helper.is_there(|| Briefing::new(pool, system, seed));
        if is_there && let Some(reply) = helper.perform(&task_after(helper_has_had), &budget) {
            helper_has_had = log.len();
            send(reply);
        } else {
            let own = own.get_or_insert_with(|| Worker::new(pool.clone(), system.clone(), seed));
            send(own.perform(task_after(own_has_had), &budget));
            (helper_has_had, own_has_had) = (0, log.len());
        }
    }
}

impl Crew for Threads {
    fn size(&self) -> usize {
        self.workers.len()
    }

    fn send(&mut self, worker: usize, task: Task) {
        let (tasks, budget) = &mut self.workers[worker];
        *budget = self.budget.part();
        // A worker that is gone never replies, and the search ends with its time.
        let _ = tasks.send((task, budget.clone()));
    }

    fn interrupt(&mut self, worker: usize) {
        self.workers[worker].1.cancel();
    }

    fn receive(&mut self) -> Option<(usize, Reply)> {
        let reply = cores::idle(|| self.replies.recv_timeout(self.budget.remaining()));
        reply.ok().filter(|_| !self.budget.is_spent())
    }
}
