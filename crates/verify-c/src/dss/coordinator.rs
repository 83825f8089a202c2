//! Hands out tasks and routes the messages. It holds all state of the search, and no solver.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use entail_engines::{Settings, Stop};
use entail_solver::Budget;

use super::blocks::Blocks;
use super::crew::Crew;
use super::log::Recorder;
use super::messages::{Analysed, Condition, Direction, Reply, Task};
use super::rounds::Rounds;
use super::violations::{Step, Violations};
use crate::plans::dss::{BACKWARD, FORWARD};

const MOST_TRIES: u32 = 3;
/// A task is sent again when its reply is so much later than its time allows.
const GRACE: Duration = Duration::from_secs(1);

pub(super) enum Ending {
    /// For each place.
    Proved(Vec<Condition>),
    /// The blocks from a failure back to the entry.
    Violated(Vec<usize>),
    GaveUp(Stop),
}

struct Pending {
    task: Task,
    /// `None` for a forward task.
    step: Option<Step>,
    due: Instant,
}

pub(super) struct Coordinator<'a> {
    blocks: &'a Blocks,
    settings: &'a Settings,
    recorder: Recorder<'a>,
    rounds: Rounds<'a>,
    violations: Violations<'a>,
    pending: BTreeMap<u64, Pending>,
    /// The workers' microseconds so far, forward and backward.
    spent: [u64; 2],
    /// When the last task that was sent again was due. Later tasks are due after it even if the
    /// crew gave up early, so that no lost task waits for ever.
    overdue: Instant,
}

impl<'a> Coordinator<'a> {
    pub fn new(blocks: &'a Blocks, settings: &'a Settings, recorder: Recorder<'a>) -> Self {
        let (rounds, violations) = (Rounds::new(blocks), Violations::new(blocks));
        let (pending, spent) = Default::default();
        Coordinator {
            blocks,
            settings,
            recorder,
            rounds,
            violations,
            pending,
            spent,
            overdue: Instant::now(),
        }
    }

    pub fn run(mut self, crew: &mut dyn Crew, budget: &Budget) -> Ending {
        let time = budget.remaining();
        while !budget.is_spent() {
            self.rounds.start(&self.violations);
            if self.rounds.open.is_empty() {
                return Ending::Proved(self.rounds.proved);
            }
            while self.pending.len() < crew.size()
                && let Some(pending) = self.next(time)
            {
                crew.send(pending.task.clone());
                self.pending.insert(pending.task.id, pending);
            }
            let Some(first) = self.pending.values_mut().min_by_key(|it| it.due) else {
                return Ending::GaveUp(Stop::Incomplete(
                    "no postcondition excludes the failure, and no violation reached the entry",
                ));
            };
            let patience = first.due.saturating_duration_since(Instant::now());
            let reply = Some(patience.min(budget.remaining())).filter(|it| !it.is_zero());
            match reply.and_then(|patience| crew.receive(patience)) {
                Some(reply) => {
                    if let Some(path) = self.accept(reply) {
                        return Ending::Violated(path);
                    }
                }
                None if budget.is_spent() => {}
                None => {
                    self.overdue = first.due;
                    first.due = due(&first.task, self.overdue);
                    crew.send(first.task.clone());
                }
            }
        }
        Ending::GaveUp(Stop::late())
    }

    /// Both directions get the same number of workers, and else the same time.
    fn next(&mut self, time: Duration) -> Option<Pending> {
        let backward = self.pending.values().filter(|it| it.step.is_some()).count();
        let forward = self.pending.len() - backward;
        let goes_forward =
            (forward, self.spent[0]) <= (backward, self.spent[1]) && self.rounds.ready().is_some();
        let step = if goes_forward { None } else { self.violations.take() };
        let ((block, preconditions, direction), share) = match step {
            None => (self.rounds.take(&self.violations)?, FORWARD),
            Some(step) => {
                let premises = self.blocks.clause(step.block).body.iter();
                let proved = premises.map(|it| self.rounds.proved[it.predicate].clone()).collect();
                let direction = Direction::Backward(self.violations.read_by(step).cloned());
                let share = if self.blocks.count() == 1 { 1.0 } else { BACKWARD };
                ((step.block, proved, direction), share * f64::from(3u32.pow(step.tries)))
            }
        };
        let task = Task {
            id: self.recorder.count_task(),
            subject: self.blocks.subject.clone(),
            block,
            preconditions,
            direction,
            goals: step.map_or(Vec::new(), |step| self.violations.goals_after(step).to_vec()),
            trims: self.settings.trims,
            shows_untrimmed: self.recorder.has_room(),
            seed: self.settings.seed,
            milliseconds: time.mul_f64(share).as_millis() as u64,
        };
        Some(Pending { due: due(&task, self.overdue), task, step })
    }

    /// Only the first reply to a task counts. Gives the path if a violation has reached the entry.
    fn accept(&mut self, reply: Reply) -> Option<Vec<usize>> {
        let Pending { task: Task { block, .. }, step, .. } = self.pending.remove(&reply.id)?;
        self.spent[usize::from(step.is_some())] += reply.microseconds;
        let Some(step) = step else {
            if let Analysed::Message(message) = &reply.result {
                self.recorder.record(block, &self.blocks.readers(block), false, message);
            }
            self.rounds.accept(block, reply.result);
            return None;
        };
        match reply.result {
            Analysed::Message(message) => {
                self.recorder.record(block, self.violations.readers(step), true, &message);
                if self.violations.goals_before(step).is_empty() {
                    return Some(self.violations.path(step));
                }
                self.violations.accept(step, Some(message.summary));
            }
            Analysed::Undecided if step.tries + 1 < MOST_TRIES => self.violations.retry(step),
            result => {
                if result == Analysed::Excluded {
                    self.rounds.open.remove(&block);
                }
                self.violations.accept(step, None);
            }
        }
        None
    }
}

fn due(task: &Task, overdue: Instant) -> Instant {
    Instant::now().max(overdue) + Duration::from_millis(task.milliseconds) + GRACE
}
