//! Symbolic execution of single links, on states that merge where paths join.

use std::collections::BTreeMap;

use entail_logic::{Op, Pool, Term};

use super::choices::Choice;
use super::encoder::{Encoder, Encoding, Symbolic, Values};
use super::graph::{Effect, Graph, Link, Procedure};
use super::guards::{Guard, Guards};
use super::liveness::target;
use crate::automaton::{Action, Expr, FunctionId, SiteId, VariableId};

/// What a run may come to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Goal {
    Failure(SiteId),
    /// A function, and the position of an edge that is an outcome of a condition.
    Branch(FunctionId, usize),
}

/// The paths that start at one point, as formulas.
#[derive(Clone, Debug)]
pub struct Region {
    /// The ranges of its constants.
    pub context: Term,
    /// When each goal is reached. One that is missing is not reached here.
    pub goals: BTreeMap<Goal, Term>,
    /// In the order in which any path makes them.
    pub(super) choices: Vec<Choice>,
    /// The values that statements assign, and that variables have where paths join.
    pub assignments: Vec<(VariableId, Term)>,
}

#[derive(Clone, Default)]
pub(super) struct State {
    pub guard: Guard,
    pub values: Values,
}

/// The states that wait at nodes, by the nodes' ranks.
pub(super) type Agenda = BTreeMap<usize, (usize, State)>;

pub(super) struct Machine<'a> {
    pub graph: &'a Graph,
    pub encoder: Encoder<'a>,
    pub guards: Guards,
    pub choices: Vec<Choice>,
    /// Whether the outcomes of conditions are goals.
    pub notes_branches: bool,
    goals: BTreeMap<Goal, Vec<Term>>,
    assignments: Vec<(VariableId, Term)>,
}

impl Region {
    /// When a run fails at one of the sites.
    pub fn failure(&self, pool: &mut Pool, sites: &[SiteId]) -> Term {
        pool.or(sites.iter().filter_map(|&site| self.goals.get(&Goal::Failure(site)).copied()))
    }
}

impl<'a> Machine<'a> {
    pub fn new(pool: &'a mut Pool, graph: &'a Graph, encoding: Encoding) -> Machine<'a> {
        let encoder = Encoder::new(pool, &graph.program, encoding);
        Machine {
            graph,
            encoder,
            guards: Guards::new(),
            choices: Vec::new(),
            notes_branches: true,
            goals: BTreeMap::new(),
            assignments: Vec::new(),
        }
    }

    /// All that was executed since the last region.
    pub fn take_region(&mut self) -> Region {
        let pool = &mut *self.encoder.pool;
        let goals = std::mem::take(&mut self.goals).into_iter();
        Region {
            context: pool.and(self.encoder.facts.drain(..)),
            goals: goals.map(|(goal, ways)| (goal, pool.or(ways))).collect(),
            choices: std::mem::take(&mut self.choices),
            assignments: std::mem::take(&mut self.assignments),
        }
    }

    fn reach(&mut self, goal: Goal, state: &State) {
        self.goals.entry(goal).or_default().push(self.guards.term(state.guard));
    }

    fn assume_ranges(&mut self, state: &mut State) {
        let ranges = self.encoder.pool.and(self.encoder.assumed.drain(..));
        state.guard = self.guards.extend(self.encoder.pool, state.guard, ranges);
    }

    /// The values of a callee's inputs.
    pub fn arguments(
        &mut self,
        state: &mut State,
        callee: &Procedure,
        given: &[Expr],
    ) -> Vec<Symbolic> {
        let mut all: Vec<_> =
            given.iter().map(|it| self.encoder.value(&state.values, it)).collect();
        all.extend(callee.touched.iter().map(|&global| self.encoder.read(&state.values, global)));
        self.assume_ranges(state);
        all
    }

    /// The states after a node's links, which are no calls. A link that none can take is left out.
    pub fn step<'l>(
        &mut self,
        procedure: &Procedure,
        links: &'l [Link],
        mut state: State,
    ) -> Vec<(&'l Link, State)> {
        let Some(first) = links.first() else { return Vec::new() };
        let Action::Assume(condition) = self.graph.action(first) else {
            let goes_on = self.execute(procedure, first, &mut state);
            self.assume_ranges(&mut state);
            return Vec::from_iter(goes_on.then_some((first, state)));
        };
        let holds = self.encoder.value(&state.values, condition).term;
        self.assume_ranges(&mut state);
        let mut outcomes = vec![(first, holds, true)];
        outcomes.extend(links.get(1).map(|link| (link, self.encoder.pool.not(holds), false)));
        outcomes.retain(|&(_, taken, _)| taken != Term::FALSE);
        let mut after = Vec::new();
        let states = std::iter::repeat_n(state, outcomes.len());
        for ((link, taken, truth), mut state) in outcomes.into_iter().zip(states) {
            if taken != Term::TRUE {
                state.guard = self.guards.extend(self.encoder.pool, state.guard, taken);
                self.encoder.narrow(&mut state.values, condition, truth);
                self.encoder.assumed.clear();
                state.values.retain(|&variable, _| procedure.live[link.to].contains(variable));
            }
            let (function, edge) = link.edge;
            if self.notes_branches
                && self.graph.program.functions[function].edges[edge].branch.is_some()
            {
                self.reach(Goal::Branch(function, edge), &state);
            }
            after.push((link, state));
        }
        after
    }

    /// Whether the run goes on.
    fn execute(&mut self, procedure: &Procedure, link: &Link, state: &mut State) -> bool {
        let (live, action) = (&procedure.live[link.to], self.graph.action(link));
        if let Effect::Copy(pairs) = &link.effect {
            let used = pairs.iter().filter(|(variable, _)| live.contains(*variable));
            let values: Vec<_> =
                used.map(|(to, value)| (*to, self.encoder.value(&state.values, value))).collect();
            self.assignments.extend(values.iter().map(|&(variable, it)| (variable, it.term)));
            state.values.extend(values);
            return true;
        }
        let Some(variable) = target(action) else {
            if let Action::Fail(site) = *action {
                self.reach(Goal::Failure(site), state);
            }
            return false;
        };
        let (encoder, scalar) = (&mut self.encoder, self.graph.program.variables[variable].scalar);
        let value = live.contains(variable).then(|| match action {
            Action::Assign(_, value) => encoder.value(&state.values, value),
            Action::Store { index, value, .. } => {
                let [index, value] = [index, value].map(|it| encoder.value(&state.values, it).term);
                let array = encoder.read(&state.values, variable).term;
                Symbolic::of(encoder.pool.app(Op::Store, &[array, index, value]), scalar)
            }
            Action::Fill(_, word) => {
                let (sort, element) = (encoder.sort_of(variable), encoder.constant(scalar, *word));
                Symbolic::of(encoder.pool.const_array(sort, element.term), scalar)
            }
            _ => encoder.arbitrary(variable),
        });
        if let Action::Input(_) | Action::Uninitialised(_) = action {
            let (guard, is_input) =
                (self.guards.term(state.guard), matches!(action, Action::Input(_)));
            self.choices.push(Choice { guard, variable, is_input, value: value.map(|it| it.term) });
        }
        self.assignments.extend(value.map(|value| (variable, value.term)));
        state.values.extend(value.map(|value| (variable, value)));
        true
    }

    /// Lets the state wait at a node, as one with any that waits there.
    pub fn arrive(
        &mut self,
        procedure: &Procedure,
        agenda: &mut Agenda,
        node: usize,
        mut state: State,
    ) {
        if let Some((_, other)) = agenda.remove(&procedure.ranks[node]) {
            let (guard, is_other) = self.guards.join(self.encoder.pool, other.guard, state.guard);
            state.guard = guard;
            state.values.retain(|&variable, _| procedure.live[node].contains(variable));
            for (variable, old) in
                other.values.into_iter().filter(|it| procedure.live[node].contains(it.0))
            {
                let new = state.values.entry(variable).or_insert(old);
                *new = old.hull(*new, self.encoder.ite(is_other, old.term, new.term));
                self.assignments.extend((new.term != old.term).then_some((variable, new.term)));
            }
        }
        agenda.insert(procedure.ranks[node], (node, state));
    }
}
