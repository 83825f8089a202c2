//! The abstract states that have been reached, and the work that is left on them.

use std::collections::BTreeSet;

use entail_logic::{Op, Pool, Term};
use entail_systems::HornSystem;
use fixedbitset::FixedBitSet;
use indexmap::IndexSet;

use super::path::Path;

/// One use of a clause, on abstract states.
#[derive(Clone)]
pub(super) struct Edge {
    pub clause: usize,
    pub path: Path,
    pub premises: Vec<usize>,
}

pub(super) struct State {
    pub relation: usize,
    /// Predicate `n` holds if bit `2n` is set, and is false if bit `2n + 1` is.
    pub bits: FixedBitSet,
    /// The same, over the relation's parameters.
    pub formula: Term,
    pub edge: Edge,
    depth: usize,
    successors: Vec<usize>,
    /// The tasks that are to be done again without it.
    reliant: Vec<usize>,
}

/// To find states for all that a clause derives from one state, and from earlier ones beside it.
pub(super) struct Task {
    pub clause: usize,
    /// A position in the body, and the state there.
    pub from: Option<(usize, usize)>,
    /// The states that it has made or met so far.
    pub covers: Vec<usize>,
    /// Queries come first, and then what is nearest to the start.
    rank: usize,
}

pub(super) struct Graph<'a> {
    system: &'a HornSystem,
    /// For each relation, formulas over its parameters.
    pub predicates: Vec<IndexSet<Term>>,
    pub states: Vec<State>,
    /// For each relation, those of its states that no refinement has removed.
    pub live: Vec<BTreeSet<usize>>,
    pub tasks: Vec<Task>,
    queue: BTreeSet<(usize, usize)>,
    /// For each relation, the clauses and the positions in their bodies where it stands.
    uses: Vec<Vec<(usize, usize)>>,
}

impl<'a> Graph<'a> {
    pub fn new(system: &'a HornSystem) -> Graph<'a> {
        let count = system.predicates.len();
        let mut graph = Graph {
            system,
            predicates: vec![IndexSet::new(); count],
            states: Vec::new(),
            live: vec![BTreeSet::new(); count],
            tasks: Vec::new(),
            queue: BTreeSet::new(),
            uses: vec![Vec::new(); count],
        };
        for (number, clause) in system.clauses.iter().enumerate() {
            for (position, premise) in clause.body.iter().enumerate() {
                graph.uses[premise.predicate].push((number, position));
            }
            if clause.body.is_empty() {
                graph.add_task(number, None, 0);
            }
        }
        graph
    }

    /// The state of a task need not be followed if a more general one will be.
    pub fn next_task(&mut self) -> Option<usize> {
        loop {
            let (_, task) = self.queue.pop_first()?;
            match self.tasks[task].from.map(|(_, state)| state) {
                Some(state) if !self.is_live(state) => {}
                Some(state) if let Some(general) = self.more_general_than(state) => {
                    self.states[general].reliant.push(task);
                }
                _ => return Some(task),
            }
        }
    }

    pub fn reopen(&mut self, task: usize) {
        self.queue.insert((self.tasks[task].rank, task));
    }

    pub fn is_live(&self, state: usize) -> bool {
        self.live[self.states[state].relation].contains(&state)
    }

    /// The most general state that asks for no more than these bits.
    pub fn covering(&self, relation: usize, bits: &FixedBitSet) -> Option<usize> {
        let all = self.live[relation].iter().copied();
        all.filter(|&it| self.states[it].bits.is_subset(bits))
            .min_by_key(|&it| self.states[it].bits.count_ones(..))
    }

    /// A state is made only for values outside all others, so just a later one can contain it.
    pub fn more_general_than(&self, state: usize) -> Option<usize> {
        let State { relation, bits, .. } = &self.states[state];
        let mut later = self.live[*relation].range(state + 1..).copied();
        later.find(|&it| self.states[it].bits.is_subset(bits))
    }

    pub fn cover(&mut self, task: usize, state: usize) {
        self.tasks[task].covers.push(state);
        self.states[state].reliant.push(task);
    }

    pub fn add(
        &mut self,
        pool: &mut Pool,
        relation: usize,
        bits: FixedBitSet,
        edge: Edge,
    ) -> usize {
        let number = self.states.len();
        let literals: Vec<Term> = bits.ones().map(|it| self.literal(pool, relation, it)).collect();
        let depth = edge.premises.iter().map(|&it| self.states[it].depth).max().unwrap_or(0) + 1;
        edge.premises.iter().for_each(|&it| self.states[it].successors.push(number));
        let (formula, successors, reliant) = (pool.and(literals), Vec::new(), Vec::new());
        self.states.push(State { relation, bits, formula, edge, depth, successors, reliant });
        self.live[relation].insert(number);
        for (clause, position) in self.uses[relation].clone() {
            self.add_task(clause, Some((position, number)), depth);
        }
        number
    }

    /// Removes these states and all that came from them, which it returns.
    pub fn remove(&mut self, mut pending: Vec<usize>) -> Vec<usize> {
        let mut removed = Vec::new();
        while let Some(number) = pending.pop() {
            let state = &mut self.states[number];
            if self.live[state.relation].remove(&number) {
                removed.push(number);
                state.edge.path = Path::default();
                pending.append(&mut state.successors);
                std::mem::take(&mut state.reliant).into_iter().for_each(|task| self.reopen(task));
            }
        }
        removed.sort_unstable();
        removed
    }

    /// The predicate that this formula affirms or denies, if it is a new one.
    pub fn learn(&mut self, pool: &Pool, relation: usize, formula: Term) -> Option<Term> {
        let predicate = if pool.op(formula) == Op::Not { pool.args(formula)[0] } else { formula };
        let is_new = predicate.as_bool().is_none() && self.predicates[relation].insert(predicate);
        is_new.then_some(predicate)
    }

    pub fn literal(&self, pool: &mut Pool, relation: usize, bit: usize) -> Term {
        let predicate = self.predicates[relation][bit / 2];
        if bit.is_multiple_of(2) { predicate } else { pool.not(predicate) }
    }

    /// What is in any state of the relation.
    pub fn reached(&self, pool: &mut Pool, relation: usize) -> Term {
        let needed = self.live[relation].iter().filter(|&&it| self.more_general_than(it).is_none());
        pool.or(needed.map(|&it| self.states[it].formula))
    }

    fn add_task(&mut self, clause: usize, from: Option<(usize, usize)>, depth: usize) {
        let rank = self.system.clauses[clause].head.as_ref().map_or(0, |_| depth + 1);
        self.tasks.push(Task { clause, from, covers: Vec::new(), rank });
        self.reopen(self.tasks.len() - 1);
    }
}
