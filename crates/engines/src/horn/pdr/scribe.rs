//! Records the coordinator's work: each step is what changed since the one before.

use std::collections::BTreeSet;

use entail_systems::HornSystem;

use super::messages::{ANY_HEIGHT, Cube, Lemma, Level, Reply, Update, Work};
use super::obligations::Obligations;
use crate::recording::{Action, Recorder, Statement, Step};

pub(super) struct Scribe {
    recorder: Recorder,
    predicates: Vec<String>,
    /// Each worker's last.
    work: Vec<Option<Work>>,
    /// How much of the log is on the tape.
    written: usize,
    open: BTreeSet<usize>,
}

/// What happened, and to which obligation or lemma.
pub(super) type Event = (Action, Option<Statement>);

impl Scribe {
    pub fn new(recorder: &Recorder, system: &HornSystem, workers: usize) -> Option<Scribe> {
        recorder.record(Step::default);
        recorder.is_on().then(|| Scribe {
            recorder: recorder.clone(),
            predicates: system.predicates.iter().map(|it| it.name.clone()).collect(),
            work: vec![None; workers],
            written: 0,
            open: BTreeSet::new(),
        })
    }

    pub fn assign(&mut self, worker: usize, work: &Work) {
        self.work[worker] = Some(work.clone());
    }

    pub fn hear(&mut self, worker: usize, reply: &Reply) -> Option<Event> {
        Some(match (self.work[worker].take()?, reply) {
            (_, Reply::GaveUp(_)) => return None,
            (Work::Block { goal, .. }, reply) => {
                let action = match reply {
                    Reply::Proved(_) => Action::Blocked,
                    Reply::Reached(_) => Action::Reached,
                    Reply::Needs(_) => Action::Needs,
                    _ => return None,
                };
                (action, Some(self.obligation(0, &goal)))
            }
            (Work::Push(number, lemma), reply) => {
                let is_proved = matches!(reply, Reply::Proved(_));
                let action = if is_proved { Action::Pushed } else { Action::Stays };
                (action, Some(self.lemma(number, &lemma)))
            }
            (Work::Minimise(_), _) => (Action::Minimised, None),
        })
    }

    pub fn write(&mut self, event: Event, frontier: Level, log: &[Update], open: &Obligations) {
        let (action, goal) = event;
        let is_idle = match action {
            Action::Minimised | Action::Fixpoint => log.len() == self.written,
            // With several workers, an answer can come when nobody needs it any more.
            Action::Needs => open.all().all(|(number, _)| self.open.contains(&number)),
            _ => false,
        };
        if is_idle {
            return;
        }
        let now: BTreeSet<usize> = open.all().map(|(number, _)| number).collect();
        self.recorder.record(|| {
            let mut step = Step { action, depth: frontier, goal, ..Step::default() };
            for update in &log[self.written..] {
                match update {
                    Update::Lemma(number, lemma) => {
                        step.lemmas.retain(|earlier| earlier.number != *number);
                        step.lemmas.push(self.lemma(*number, lemma));
                    }
                    Update::Dropped { lemma, .. } => step.dropped.push(*lemma),
                    Update::Fact(fact) => {
                        let formula = conjunction(&fact.cube);
                        step.fact = Some(self.statement(0, fact.predicate, formula, ANY_HEIGHT));
                    }
                }
            }
            let new = open.all().filter(|(number, _)| !self.open.contains(number));
            step.opened = new.map(|(number, goal)| self.obligation(number, goal)).collect();
            step.closed = self.open.difference(&now).copied().collect();
            step
        });
        (self.written, self.open) = (log.len(), now);
    }

    fn lemma(&self, number: usize, lemma: &Lemma) -> Statement {
        let formula = format!("(not {})", conjunction(&lemma.cube));
        self.statement(number, lemma.predicate, formula, lemma.level)
    }

    fn obligation(&self, number: usize, goal: &Lemma) -> Statement {
        self.statement(number, goal.predicate, conjunction(&goal.cube), goal.level)
    }

    fn statement(
        &self,
        number: usize,
        predicate: usize,
        formula: String,
        level: Level,
    ) -> Statement {
        let (predicate, level) =
            (self.predicates.get(predicate).cloned(), (level != ANY_HEIGHT).then_some(level));
        Statement { number, predicate, formula, level }
    }
}

fn conjunction(cube: &Cube) -> String {
    match &cube[..] {
        [] => "true".into(),
        [literal] => literal.clone(),
        literals => format!("(and {})", literals.join(" ")),
    }
}
