//! Horn clauses in large blocks: one clause for all paths from one loop head or call to the next.

use std::collections::BTreeMap;

use entail_logic::{Pool, Term, TermSet};
use entail_systems::{Application, Clause, Derivation, HornSystem, Predicate};

use super::choices::Choices;
use super::encoder::{Encoding, Symbolic};
use super::graph::{Effect, Graph, Link};
use super::machine::{Agenda, Machine, Region, State};
use crate::automaton::{FunctionId, Node, SiteId, VariableId};

/// A derivation shares its premises, so the run that it stands for may be far longer.
const MOST_BLOCKS_IN_A_RUN: usize = 1_000_000;

pub struct Clauses {
    /// Without queries.
    pub(super) rules: HornSystem,
    /// For each predicate.
    pub meanings: Vec<Meaning>,
    /// The blocks. The first starts where the program does.
    pub regions: Vec<Region>,
    /// What each block assumes at its start.
    starts: Vec<Option<Application>>,
    /// For each rule, its block.
    sources: Vec<usize>,
    /// Whether every derivation stands for a run.
    pub is_exact: bool,
}

#[derive(Clone, Debug)]
pub struct Meaning {
    pub role: Role,
    pub function: FunctionId,
    /// For each parameter its variable, and whether it holds the value at the procedure's entry.
    pub variables: Vec<(VariableId, bool)>,
    /// Its procedure, and a node of that.
    pub(super) node: (usize, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// The states at a loop's head.
    Loop(Node),
    /// The states after a call.
    Return(Node),
    /// The inputs that a procedure is called with.
    Precondition,
    /// Its inputs with its outputs.
    Summary,
}

/// A procedure, one of its nodes, and what holds there.
type Point = (usize, usize, Role);

struct Builder<'a> {
    machine: Machine<'a>,
    clauses: Clauses,
    predicates: BTreeMap<Point, usize>,
    pending: Vec<Point>,
}

impl Clauses {
    pub fn new(pool: &mut Pool, graph: &Graph, encoding: Encoding) -> Clauses {
        let (rules, meanings, regions, starts, sources) = Default::default();
        let mut builder = Builder {
            machine: Machine::new(pool, graph, encoding),
            clauses: Clauses { rules, meanings, regions, starts, sources, is_exact: true },
            predicates: BTreeMap::new(),
            pending: Vec::new(),
        };
        builder.block(0, graph.procedures[0].entry, None);
        while let Some(point) = builder.pending.pop() {
            builder.block(point.0, point.1, Some(builder.predicates[&point]));
        }
        Clauses { is_exact: builder.machine.encoder.is_exact, ..builder.clauses }
    }

    /// The system that is safe if no run fails at these sites, and each clause's block.
    pub fn system(&self, pool: &mut Pool, sites: &[SiteId]) -> (HornSystem, Vec<usize>) {
        let (mut system, mut sources) = (self.rules.clone(), self.sources.clone());
        for (block, region) in self.regions.iter().enumerate() {
            let failure = region.failure(pool, sites);
            if failure != Term::FALSE {
                let body = Vec::from_iter(self.starts[block].clone());
                let constraint = pool.and([region.context, failure]);
                system.clauses.push(Clause { body, constraint, head: None });
                sources.push(block);
            }
        }
        (system, sources)
    }

    /// Those of the run that a checked derivation stands for.
    pub fn choices(&self, pool: &Pool, sources: &[usize], derivation: &Derivation) -> Choices {
        enum Task {
            /// An inference with its premises, and whether it lies in a call that returns.
            Expand(usize, bool),
            Emit(usize),
        }
        let mut choices = Choices::default();
        let last = derivation.0.len().checked_sub(1);
        let mut tasks = Vec::from_iter(last.map(|last| Task::Expand(last, false)));
        for _ in 0..MOST_BLOCKS_IN_A_RUN {
            match tasks.pop() {
                Some(Task::Expand(step, returns)) => {
                    let inference = &derivation.0[step];
                    let start = self.starts[sources[inference.clause]].as_ref();
                    let call = inference.premises.get(usize::from(start.is_some()));
                    tasks.extend(call.map(|&call| Task::Expand(call, true)));
                    tasks.push(Task::Emit(step));
                    // The caller's part of the run has been dealt with, if the call returns.
                    let role = start.map(|start| self.meanings[start.predicate].role);
                    if role.is_some_and(|role| !returns || role != Role::Precondition) {
                        tasks.push(Task::Expand(inference.premises[0], returns));
                    }
                }
                Some(Task::Emit(step)) => {
                    let inference = &derivation.0[step];
                    choices.extend(
                        pool,
                        &self.regions[sources[inference.clause]],
                        &inference.values,
                    );
                }
                None => break,
            }
        }
        choices
    }
}

impl Builder<'_> {
    fn predicate(&mut self, point @ (index, node, role): Point) -> usize {
        if let Some(&known) = self.predicates.get(&point) {
            return known;
        }
        let graph = self.machine.graph;
        let procedure = &graph.procedures[index];
        let (current, kind) = match role {
            Role::Precondition => (Vec::new(), "called"),
            Role::Summary => (graph.outputs(procedure), "summary"),
            Role::Loop(_) => (procedure.live[node].iter().collect(), "loop"),
            Role::Return(_) => (procedure.live[node].iter().collect(), "return"),
        };
        let old = if index == 0 { Vec::new() } else { graph.inputs(procedure) };
        let variables: Vec<_> = old
            .into_iter()
            .map(|it| (it, true))
            .chain(current.into_iter().map(|it| (it, false)))
            .collect();
        let parameters =
            variables.iter().map(|&(it, _)| self.machine.encoder.fresh(it).term).collect();
        let (function, number) = (procedure.origins[node].0, self.predicates.len());
        let stem = graph.program.functions[function]
            .name
            .replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        self.clauses
            .rules
            .predicates
            .push(Predicate { name: format!("{kind}{number}_{stem}"), parameters });
        self.clauses.meanings.push(Meaning { role, function, variables, node: (index, node) });
        self.predicates.insert(point, number);
        self.pending.extend((role != Role::Summary).then_some(point));
        number
    }

    fn application(&mut self, point: Point, old: &[Term], state: &State) -> Application {
        let predicate = self.predicate(point);
        let current = self.clauses.meanings[predicate].variables[old.len()..].iter();
        let current = current.map(|&(it, _)| self.machine.encoder.read(&state.values, it).term);
        Application { predicate, arguments: old.iter().copied().chain(current).collect() }
    }

    fn block(&mut self, index: usize, first: usize, predicate: Option<usize>) {
        let procedure = &self.machine.graph.procedures[index];
        let (mut state, mut old, mut unknowns) = (State::default(), Vec::new(), Vec::new());
        let meaning = predicate.map(|predicate| self.clauses.meanings[predicate].clone());
        for &(variable, is_old) in meaning.iter().flat_map(|meaning| &meaning.variables) {
            let value = self.machine.encoder.fresh(variable);
            old.extend(is_old.then_some(value.term));
            if !is_old || meaning.as_ref().is_some_and(|it| it.role == Role::Precondition) {
                state.values.insert(variable, value);
            }
            unknowns.push(value);
        }
        let arguments = unknowns.iter().map(|value| value.term).collect();
        let start = predicate.map(|predicate| Application { predicate, arguments });

        // Each with its guard, and the summary that it rests on.
        let mut heads: Vec<(Term, Option<Application>, Application)> = Vec::new();
        let (mut agenda, mut stopped) = (Agenda::new(), Agenda::new());
        let is_past_head = meaning.is_some_and(|meaning| matches!(meaning.role, Role::Loop(_)));
        let waiting =
            if procedure.is_head[first] && !is_past_head { &mut stopped } else { &mut agenda };
        self.machine.arrive(procedure, waiting, first, state);
        while let Some((_, (node, state))) = agenda.pop_first() {
            match &procedure.links[node][..] {
                [] if node == procedure.exit && index > 0 => {
                    let head = self.application((index, node, Role::Summary), &old, &state);
                    heads.push((self.machine.guards.term(state.guard), None, head));
                }
                [link @ Link { effect: Effect::Call { .. }, .. }] => {
                    heads.extend(self.call(index, link, &old, state, &mut unknowns));
                }
                links => {
                    for (link, state) in self.machine.step(procedure, links, state) {
                        let waiting =
                            if procedure.is_head[link.to] { &mut stopped } else { &mut agenda };
                        self.machine.arrive(procedure, waiting, link.to, state);
                    }
                }
            }
        }
        for (node, state) in stopped.into_values() {
            let point = (index, node, Role::Loop(procedure.origins[node].1));
            heads.push((
                self.machine.guards.term(state.guard),
                None,
                self.application(point, &old, &state),
            ));
        }

        self.state_ranges(&unknowns);
        let region = self.machine.take_region();
        for (guard, summary, head) in heads {
            let constraint = self.machine.encoder.pool.and([region.context, guard]);
            let body = start.iter().cloned().chain(summary).collect();
            self.clauses.rules.clauses.push(Clause { body, constraint, head: Some(head) });
            self.clauses.sources.push(self.clauses.regions.len());
        }
        self.clauses.regions.push(region);
        self.clauses.starts.push(start);
    }

    fn call(
        &mut self,
        caller: usize,
        link: &Link,
        old: &[Term],
        mut state: State,
        unknowns: &mut Vec<Symbolic>,
    ) -> Vec<(Term, Option<Application>, Application)> {
        let Effect::Call { procedure: index, arguments, results } = &link.effect else {
            return Vec::new();
        };
        let procedures = &self.machine.graph.procedures;
        let callee = &procedures[*index];
        let inputs = self.machine.arguments(&mut state, callee, arguments);
        let mut arguments: Vec<Term> = inputs.iter().map(|value| value.term).collect();
        let called =
            self.application((*index, callee.entry, Role::Precondition), &arguments, &state);
        for &variable in results.iter().chain(&callee.written) {
            let value = self.machine.encoder.fresh(variable);
            state.values.insert(variable, value);
            arguments.push(value.term);
            unknowns.push(value);
        }
        let predicate = self.predicate((*index, callee.exit, Role::Summary));
        let point = (caller, link.to, Role::Return(procedures[caller].origins[link.to].1));
        let (guard, after) =
            (self.machine.guards.term(state.guard), self.application(point, old, &state));
        vec![(guard, None, called), (guard, Some(Application { predicate, arguments }), after)]
    }

    /// Every variable lies in its type's range. Saying so helps only where something may wrap.
    fn state_ranges(&mut self, unknowns: &[Symbolic]) {
        let encoder = &mut self.machine.encoder;
        let wrapped = std::mem::take(&mut encoder.wrapped);
        let used: TermSet = encoder.pool.constants(&wrapped).into_iter().collect();
        for &value in unknowns.iter().filter(|value| used.contains(&value.term)) {
            let range = encoder.range(value);
            encoder.facts.push(range);
        }
    }
}
