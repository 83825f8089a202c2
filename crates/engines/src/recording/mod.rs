//! What PDR, k-induction and predicate abstraction did, step by step, for people to watch.
//!
//! Steps are the state of a search, and no evidence. Their formulas are SMT-LIB over the engine's
//! symbols until `spelling` puts them in the names of the source.

mod spelling;

use std::sync::{Arc, Mutex, MutexGuard};

use entail_logic::{Symbol, Term};
use entail_systems::Trace;
pub use spelling::{State, Vocabulary};

pub const MOST_STEPS: usize = 2_000;
/// Of formulas, and of values once they are spelled.
pub const MOST_BYTES: usize = 512 << 10;
/// Of a run, whose end is what tells.
const MOST_STATES: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Action {
    #[default]
    Begin,
    /// PDR asks for `false` at a new level.
    Round,
    /// The goal depends on a further obligation.
    Needs,
    Blocked,
    Reached,
    Pushed,
    /// The goal is a lemma that was not proved one level higher.
    Stays,
    Minimised,
    Fixpoint,
    Solved,
    BaseHolds,
    BaseFails,
    /// The induction step met the same state twice, and now keeps them apart.
    Repeats,
    StepHolds,
    StepFails,
    Guessed,
    /// A random run breaks the properties.
    Simulated,
    /// A proof by induction has passed its check.
    Checked,
    Abstraction(Abstraction),
}

/// A step of predicate abstraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Abstraction {
    /// The fact is a new abstract state.
    Abstracted,
    Covered,
    /// An abstract path ends in a failure.
    Path,
    Spurious,
    /// The lemmas are new predicates, and states are dropped.
    Refined,
    Real,
    Closed,
}

/// A lemma, an obligation or a fact.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    pub number: usize,
    /// `None` is `false`, the head of the queries.
    pub predicate: Option<String>,
    /// What a lemma says holds, or the values that an obligation or a fact is about.
    pub formula: String,
    /// `None` is any height.
    pub level: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Run {
    Found(Trace),
    Spelled(Vec<State>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Step {
    pub action: Action,
    /// PDR's frontier, k, or the refinements so far.
    pub depth: usize,
    pub properties: Vec<usize>,
    /// How the program's numbers were encoded, where there is a choice.
    pub encoding: Option<&'static str>,
    /// What a worker was asked about.
    pub goal: Option<Statement>,
    /// New, or at a higher level.
    pub lemmas: Vec<Statement>,
    pub dropped: Vec<usize>,
    pub opened: Vec<Statement>,
    pub closed: Vec<usize>,
    pub fact: Option<Statement>,
    pub invariants: Vec<String>,
    pub run: Option<Run>,
    /// Abstract states by number: those that a step starts from, those of an abstract path, and
    /// the one that covers or that a spurious step leads into.
    pub from: Vec<usize>,
    pub path: Vec<usize>,
    pub focus: Option<usize>,
}

/// A predicate of clauses that were made a transition system.
#[derive(Clone, Debug)]
pub(crate) struct Location {
    pub predicate: String,
    /// True where the parameters hold a fact.
    pub flag: Symbol,
    pub parameters: Vec<Term>,
}

#[derive(Debug, Default)]
pub struct Tape {
    pub steps: Vec<Step>,
    /// How many steps came after the last that was kept.
    pub left_out: usize,
    bytes: usize,
    /// Names that an engine made up, with the variables that they stand for.
    aliases: Vec<(String, Term)>,
    locations: Vec<Location>,
}

/// Off by default. Its clones write to the same tape.
#[derive(Clone, Debug, Default)]
pub struct Recorder {
    tape: Option<Arc<Mutex<Tape>>>,
    /// If any, what all its steps are about.
    properties: Vec<usize>,
}

impl Run {
    pub(crate) fn end_of(trace: &Trace) -> Run {
        let first = trace.steps.len().saturating_sub(MOST_STATES);
        Run::Found(Trace { steps: trace.steps[first..].to_vec() })
    }
}

impl Step {
    pub(crate) fn new(action: Action, depth: usize, properties: Vec<usize>) -> Step {
        Step { action, depth, properties, ..Step::default() }
    }

    fn bytes(&self) -> usize {
        let statements = self.goal.iter().chain(&self.lemmas).chain(&self.opened).chain(&self.fact);
        let formulas = statements.map(|statement| &statement.formula).chain(&self.invariants);
        let values = match &self.run {
            Some(Run::Spelled(states)) => &states[..],
            _ => &[],
        };
        let values = values.iter().flatten().flat_map(|(name, value)| [name, value]);
        formulas.chain(values).map(String::len).sum::<usize>() + size_of_val(&self.path[..])
    }
}

impl Tape {
    /// Nothing follows a step that was left out, since each builds on those before it.
    fn add(&mut self, step: impl FnOnce() -> Step) {
        if self.left_out == 0 && self.steps.len() < MOST_STEPS {
            let step = step();
            self.bytes += step.bytes();
            if self.bytes <= MOST_BYTES {
                return self.steps.push(step);
            }
        }
        self.left_out += 1;
    }
}

impl Recorder {
    pub fn on() -> Recorder {
        Recorder { tape: Some(Arc::default()), properties: Vec::new() }
    }

    pub fn is_on(&self) -> bool {
        self.tape.is_some()
    }

    /// With a tape of its own, if this one is on.
    pub fn fresh(&self) -> Recorder {
        if self.is_on() { Recorder::on() } else { Recorder::default() }
    }

    /// What was recorded so far. `None` if it is off.
    pub fn take(&self) -> Option<Tape> {
        self.tape().map(|mut tape| std::mem::take(&mut *tape))
    }

    /// Adds another search's steps in one piece.
    pub fn append(&self, other: Tape) {
        if let Some(mut tape) = self.tape() {
            other.steps.into_iter().for_each(|step| tape.add(|| step));
            tape.left_out += other.left_out;
        }
    }

    pub fn about(&self, properties: &[usize]) -> Recorder {
        Recorder { tape: self.tape.clone(), properties: properties.to_vec() }
    }

    /// The step is not even made unless there is room for it.
    pub(crate) fn record(&self, step: impl FnOnce() -> Step) {
        if let Some(mut tape) = self.tape() {
            tape.add(|| match step() {
                step if self.properties.is_empty() => step,
                step => Step { properties: self.properties.clone(), ..step },
            });
        }
    }

    pub(crate) fn alias(&self, aliases: impl Iterator<Item = (String, Term)>) {
        if let Some(mut tape) = self.tape() {
            tape.aliases.extend(aliases);
        }
    }

    pub(crate) fn locate(&self, locations: impl FnOnce() -> Vec<Location>) {
        if let Some(mut tape) = self.tape() {
            tape.locations = locations();
        }
    }

    fn tape(&self) -> Option<MutexGuard<'_, Tape>> {
        self.tape.as_deref().map(crate::locked)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept_and_left_out(sizes: impl IntoIterator<Item = usize>) -> Option<(usize, usize)> {
        let recorder = Recorder::on();
        for size in sizes {
            recorder.record(|| Step { invariants: vec!["x".repeat(size)], ..Step::default() });
        }
        recorder.take().map(|tape| (tape.steps.len(), tape.left_out))
    }

    #[test]
    fn a_tape_ends_at_either_cap_and_counts_the_rest() {
        assert_eq!(kept_and_left_out(vec![1; MOST_STEPS + 7]), Some((MOST_STEPS, 7)));
        assert_eq!(kept_and_left_out([MOST_BYTES - 1, 1, 1, 0]), Some((2, 2)));
    }

    #[test]
    fn no_step_is_made_while_it_is_off() {
        let recorder = Recorder::default().about(&[0]).fresh();
        recorder.record(|| unreachable!());
        assert!(recorder.take().is_none());
    }
}
