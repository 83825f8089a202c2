//! Puts the steps of predicate abstraction on the tape.

use std::collections::BTreeSet;

use entail_logic::smtlib::term_text;
use entail_logic::{Pool, Term};
use entail_systems::HornSystem;

use super::graph::{Edge, Graph};
use super::refine::Refinement;
use crate::recording::{Abstraction, Action, Recorder, Statement, Step};

pub(super) struct Scribe<'a> {
    recorder: &'a Recorder,
    system: &'a HornSystem,
    refinements: usize,
    predicates: usize,
}

impl<'a> Scribe<'a> {
    pub fn new(recorder: &'a Recorder, system: &'a HornSystem) -> Scribe<'a> {
        recorder.record(Step::default);
        Scribe { recorder, system, refinements: 0, predicates: 0 }
    }

    pub fn abstracted(&self, pool: &Pool, graph: &Graph, number: usize) {
        self.write(Abstraction::Abstracted, || {
            let state = &graph.states[number];
            let fact = Some(self.statement(pool, number + 1, state.relation, state.formula));
            Step { fact, from: numbered(&state.edge.premises), ..Step::default() }
        });
    }

    /// A step from the task's state leads into one that is there already.
    pub fn covered(&self, graph: &Graph, task: usize, state: usize) {
        self.write(Abstraction::Covered, || {
            let from = graph.tasks[task].from.map(|(_, state)| state);
            Step { from: numbered(from.as_slice()), focus: Some(state + 1), ..Step::default() }
        });
    }

    /// `focus` is the state that the spurious step leads into.
    pub fn path(&self, action: Abstraction, graph: &Graph, failure: &Edge, focus: Option<usize>) {
        self.write(action, || {
            let (mut states, mut pending) = (BTreeSet::new(), failure.premises.clone());
            while let Some(state) = pending.pop() {
                if states.insert(state) {
                    pending.extend(&graph.states[state].edge.premises);
                }
            }
            let (path, from) = (numbered(&Vec::from_iter(states)), numbered(&failure.premises));
            Step { path, from, focus: focus.map(|state| state + 1), ..Step::default() }
        });
    }

    pub fn refined(&mut self, pool: &Pool, Refinement { predicates, removed }: &Refinement) {
        self.refinements += 1;
        self.write(Abstraction::Refined, || {
            let new = predicates.iter().zip(self.predicates + 1..);
            let lemmas = new.map(|(&(at, it), number)| self.statement(pool, number, at, it));
            Step { lemmas: lemmas.collect(), dropped: numbered(removed), ..Step::default() }
        });
        self.predicates += predicates.len();
    }

    pub fn closed(&self) {
        self.write(Abstraction::Closed, Step::default);
    }

    fn write(&self, action: Abstraction, step: impl FnOnce() -> Step) {
        self.recorder.record(|| Step {
            action: Action::Abstraction(action),
            depth: self.refinements,
            ..step()
        });
    }

    fn statement(&self, pool: &Pool, number: usize, relation: usize, formula: Term) -> Statement {
        let predicate = Some(self.system.predicates[relation].name.clone());
        Statement { number, predicate, formula: term_text(pool, formula), level: None }
    }
}

/// People count from one.
fn numbered(states: &[usize]) -> Vec<usize> {
    states.iter().map(|state| state + 1).collect()
}
