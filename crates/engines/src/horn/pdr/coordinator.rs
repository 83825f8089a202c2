//! Hands out tasks and takes in replies: blocks `false` at each level in turn, then pushes lemmas.

use std::collections::{BTreeSet, VecDeque};

use super::Statistics;
use super::crew::Crew;
use super::frames::Frames;
use super::messages::{ANY_HEIGHT, Cube, Fact, Lemma, Level, Reply, Task, Update, Work};
use super::obligations::Obligations;
use super::scribe::{Event, Scribe};
use crate::Stop;
use crate::recording::Action;

pub(super) enum Ending {
    /// The lemmas that hold at any height rule out `false`.
    Inductive,
    /// The last fact is `false`.
    Derived,
    GaveUp(Stop),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Assignment {
    Idle,
    Obligation(usize),
    /// Its obligation was closed meanwhile.
    Interrupted,
    Push,
    Minimise(usize),
}

pub(super) struct Coordinator {
    pub frames: Frames,
    pub facts: Vec<Fact>,
    obligations: Obligations,
    /// The predicate that stands for `false`.
    query: usize,
    /// The level at which `false` is being blocked.
    frontier: Level,
    /// Level, predicate and number of each lemma to push.
    to_push: BTreeSet<(Level, usize, usize)>,
    /// Blocked goals, one level higher: what the next round is likely to ask, for idle workers.
    ahead: VecDeque<Lemma>,
    log: Vec<Update>,
    /// What each worker does, and how much of the log it has had.
    workers: Vec<(Assignment, usize)>,
    scribe: Option<Scribe>,
}

impl Coordinator {
    pub fn new(predicates: usize, workers: usize, scribe: Option<Scribe>) -> Coordinator {
        let (facts, obligations, to_push, ahead, log) = Default::default();
        let (frames, workers) = (Frames::new(predicates + 1), vec![(Assignment::Idle, 0); workers]);
        Coordinator {
            frames,
            facts,
            obligations,
            query: predicates,
            frontier: 0,
            to_push,
            ahead,
            log,
            workers,
            scribe,
        }
    }

    pub fn statistics(&self) -> Statistics {
        Statistics {
            obligations_made: self.obligations.made,
            obligations_shared: self.obligations.shared,
            obligations_cancelled: self.obligations.cancelled,
            lemmas_learned: self.frames.learned,
            lemmas_dropped: self.frames.dropped,
            depth: self.frontier.saturating_sub(1),
        }
    }

    /// `unreachable` gives cubes that were proved elsewhere to have no derivation.
    pub fn run(
        &mut self,
        crew: &mut dyn Crew,
        unreachable: &mut dyn FnMut() -> Vec<(usize, Cube)>,
    ) -> Ending {
        loop {
            for (predicate, mut cube) in unreachable() {
                cube.sort_unstable();
                self.learn(Lemma { predicate, cube, level: ANY_HEIGHT });
            }
            if self.to_push.is_empty() && self.is_blocked(self.frontier) {
                self.frames.promote_inductive(&mut self.log);
                self.record((Action::Fixpoint, None));
            }
            if self.is_blocked(ANY_HEIGHT) {
                self.record((Action::Solved, None));
                return Ending::Inductive;
            }
            for worker in 0..self.workers.len() {
                self.occupy(crew, worker);
            }
            let Some((worker, reply)) = crew.receive() else {
                return Ending::GaveUp(Stop::OutOfTime);
            };
            let assignment = std::mem::replace(&mut self.workers[worker].0, Assignment::Idle);
            let event = self.scribe.as_mut().and_then(|scribe| scribe.hear(worker, &reply));
            let ending = self.hear(assignment, reply);
            if let Some(event) = event {
                self.record(event);
            }
            if let Some(ending) = ending {
                return ending;
            }
        }
    }

    fn record(&mut self, event: Event) {
        if let Some(scribe) = &mut self.scribe {
            scribe.write(event, self.frontier, &self.log, &self.obligations);
        }
    }

    fn query_at(&self, level: Level) -> Lemma {
        Lemma { predicate: self.query, cube: Cube::new(), level }
    }

    fn is_blocked(&self, level: Level) -> bool {
        level == 0 || self.frames.cover(&self.query_at(level))
    }

    fn occupy(&mut self, crew: &mut dyn Crew, worker: usize) {
        let (assignment, _) = self.workers[worker];
        match assignment {
            Assignment::Obligation(number) if self.obligations.get(number).is_none() => {
                self.workers[worker].0 = Assignment::Interrupted;
                crew.interrupt(worker);
            }
            Assignment::Idle if let Some((assignment, work)) = self.next_work() => {
                let (_, heard) =
                    std::mem::replace(&mut self.workers[worker], (assignment, self.log.len()));
                if let Some(scribe) = &mut self.scribe {
                    scribe.assign(worker, &work);
                }
                crew.send(worker, Task { updates: self.log[heard..].to_vec(), work });
            }
            _ => {}
        }
    }

    fn next_work(&mut self) -> Option<(Assignment, Work)> {
        while let Some((level, predicate, number)) = self.to_push.pop_first() {
            if let Some(lemma) =
                self.frames.get(predicate, number).filter(|lemma| lemma.level == level)
            {
                return Some((Assignment::Push, Work::Push(number, lemma.clone())));
            }
        }
        if self.is_blocked(self.frontier) {
            // One at a time, or two lemmas could each be dropped for the other.
            let is_minimising =
                self.workers.iter().any(|(work, _)| matches!(work, Assignment::Minimise(_)));
            if !is_minimising && let Some(predicate) = self.frames.crowded() {
                return Some((Assignment::Minimise(predicate), Work::Minimise(predicate)));
            }
            while self.is_blocked(self.frontier) && !self.is_blocked(ANY_HEIGHT) {
                self.frontier += 1;
            }
            self.obligations.add(self.query_at(self.frontier), None);
            self.record((Action::Round, None));
        }
        while !self.obligations.has_ready()
            && let Some(goal) = self.ahead.pop_front()
        {
            if !self.frames.cover(&goal) {
                self.obligations.add(goal, None);
            }
        }
        let ready = self
            .obligations
            .take()
            .map(|(number, has_new_facts)| (number, has_new_facts, Vec::new()));
        let (number, has_new_facts, known) = ready.or_else(|| {
            self.obligations.take_waiting().map(|(number, known)| (number, false, known))
        })?;
        let goal = self.obligations.get(number)?.goal.clone();
        Some((
            Assignment::Obligation(number),
            Work::Block { goal, known, has_new_facts, frontier: self.frontier },
        ))
    }

    fn hear(&mut self, assignment: Assignment, reply: Reply) -> Option<Ending> {
        let obligation =
            if let Assignment::Obligation(number) = assignment { Some(number) } else { None };
        match reply {
            Reply::Proved(lemmas) => {
                let was_blocked = self.is_blocked(self.frontier);
                let goal = obligation
                    .and_then(|number| self.obligations.get(number))
                    .map(|open| &open.goal);
                let goal = goal.filter(|goal| {
                    self.workers.len() > 1
                        && goal.level <= self.frontier
                        && goal.predicate != self.query
                });
                self.ahead.extend(goal.map(|goal| Lemma { level: goal.level + 1, ..goal.clone() }));
                for lemma in lemmas {
                    let (level, predicate) = (lemma.level, lemma.predicate);
                    let number = self
                        .learn(lemma)
                        .filter(|_| assignment == Assignment::Push && level <= self.frontier);
                    self.to_push.extend(number.map(|number| (level, predicate, number)));
                }
                obligation.inspect(|&number| self.obligations.close(number, false));
                if !was_blocked && self.is_blocked(self.frontier) {
                    let low = self.frames.all().filter(|(_, lemma)| lemma.level <= self.frontier);
                    self.to_push =
                        low.map(|(number, lemma)| (lemma.level, lemma.predicate, number)).collect();
                }
            }
            Reply::Reached(fact) => {
                let is_query = fact.predicate == self.query;
                if !self
                    .facts
                    .iter()
                    .any(|known| (known.predicate, &known.cube) == (fact.predicate, &fact.cube))
                {
                    self.facts.push(fact.clone());
                    self.log.push(Update::Fact(fact));
                }
                obligation.inspect(|&number| self.obligations.close(number, true));
                return is_query.then_some(Ending::Derived);
            }
            Reply::Needs(goal) if obligation.is_some() && !self.frames.cover(&goal) => {
                self.obligations.add(goal, obligation)
            }
            Reply::Redundant(lemmas) if let Assignment::Minimise(predicate) = assignment => {
                for (number, level) in lemmas {
                    self.frames.drop(predicate, number, level, &mut self.log);
                }
            }
            Reply::GaveUp(reason) if obligation.is_some() => {
                return Some(Ending::GaveUp(Stop::of_solver(reason)));
            }
            _ => obligation.into_iter().for_each(|number| self.obligations.retry(number)),
        }
        None
    }

    /// Adds a lemma, and closes the obligations that it answers.
    fn learn(&mut self, lemma: Lemma) -> Option<usize> {
        let answers = |goal: &Lemma| {
            goal.predicate == lemma.predicate && super::frames::subsumes(&lemma, goal)
        };
        let answered: Vec<usize> =
            self.obligations.all().filter(|(_, goal)| answers(goal)).map(|(n, _)| n).collect();
        answered.into_iter().for_each(|number| self.obligations.close(number, false));
        self.frames.add(lemma, &mut self.log)
    }
}
