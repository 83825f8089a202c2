//! An abstract path to a failure, which for non-linear clauses is a tree: whether it is real, and
//! else what rules it out.

use entail_logic::{Evaluator, Pool, Recorder, Term, TermMap, TermSet};
use entail_solver::{Budget, Solver};
use entail_systems::{Derivation, HornSystem, Inference};

use super::graph::{Edge, Graph};
use super::rule::{Rule, Slot};
use super::{BEYOND_EVALUATION, is_satisfiable};
use crate::Stop;
use crate::horn::needed::core;
use crate::horn::unfolding::Copied;
use crate::plans::share;

const MOST_NODES: usize = 3_000;
/// A core of up to so many literals is made minimal.
const SMALL_CORE: usize = 60;

/// One use of a clause. Its children come after it.
pub(super) struct Node {
    /// `None` at the root, which is the failure.
    pub state: Option<usize>,
    pub parent: usize,
    children: Vec<usize>,
    /// Its path, its links to the nodes around it, and the states of its children.
    pub literals: Vec<Term>,
}

pub(super) enum Finding {
    Real(Derivation),
    /// The nodes from the failure back to the step that no values take, each with the literals
    /// that are to blame.
    Spurious(Vec<Node>),
}

pub(super) struct Trees<'a> {
    system: &'a HornSystem,
    solver: Solver,
    /// For each node's number, its own variables. All trees use the same.
    copies: Vec<TermMap<Term>>,
}

impl<'a> Trees<'a> {
    pub fn new(system: &'a HornSystem, solver: Solver) -> Trees<'a> {
        Trees { system, solver, copies: Vec::new() }
    }

    /// Goes back from the failure, and puts the real step in place of one abstract state at a time.
    pub fn examine(
        &mut self,
        pool: &mut Pool,
        (graph, rules): (&Graph, &[Rule]),
        failure: &Edge,
        budget: &Budget,
    ) -> Result<Finding, Stop> {
        let leaf = |state, parent| Node { state, parent, children: vec![], literals: vec![] };
        let edge_of = |node: &Node| node.state.map_or(failure, |it| &graph.states[it].edge);
        let (mut nodes, mut at) = (vec![leaf(None, 0)], 0);
        self.solver.push();
        while at < nodes.len() {
            if nodes.len() > MOST_NODES {
                return Err(Stop::Bound("an abstract path reached its greatest length".into()));
            }
            let edge = edge_of(&nodes[at]);
            let (rule, path) = (&rules[edge.clause], edge.path.straight(pool));
            let mut literals = self.copied(pool, at, &path);
            literals.extend(rule.head.iter().flat_map(|head| self.links(pool, head, [at, at])));
            for (slot, &state) in rule.body.iter().zip(&edge.premises) {
                let (child, facts) = (nodes.len(), pool.conjuncts(graph.states[state].formula));
                literals.extend(self.links(pool, slot, [at, child]));
                literals.extend(self.copied(pool, child, &facts));
                nodes.push(leaf(Some(state), at));
                nodes[at].children.push(child);
            }
            literals.iter().for_each(|&literal| self.solver.assert(pool, literal));
            nodes[at].literals = literals;
            at += 1;
            if !is_satisfiable(&mut self.solver, pool, &[], budget)? {
                self.solver.pop();
                nodes.truncate(at);
                return self.blame(pool, nodes, budget).map(Finding::Spurious);
            }
        }
        let clauses: Vec<usize> = nodes.iter().map(|node| edge_of(node).clause).collect();
        self.derivation(pool, &nodes, &clauses).map(Finding::Real).ok_or(BEYOND_EVALUATION)
    }

    /// The node's variables for these parameters.
    pub fn copied(&mut self, pool: &mut Pool, node: usize, terms: &[Term]) -> Vec<Term> {
        if self.copies.len() <= node {
            self.copies.resize_with(node + 1, TermMap::default);
        }
        let copies = &mut self.copies[node];
        for constant in pool.constants(terms) {
            let copy = || pool.fresh_constant("copy", pool.sort(constant).clone());
            copies.entry(constant).or_insert_with(copy);
        }
        terms.iter().map(|&term| pool.substitute(term, copies)).collect()
    }

    /// That the slot's arguments in one node are the parameters of the other.
    fn links(&mut self, pool: &mut Pool, slot: &Slot, [user, owner]: [usize; 2]) -> Vec<Term> {
        let arguments = self.copied(pool, user, &slot.arguments);
        let parameters =
            self.copied(pool, owner, &self.system.predicates[slot.relation].parameters);
        parameters.into_iter().zip(arguments).map(|(it, argument)| pool.eq(it, argument)).collect()
    }

    /// Keeps the literals of an unsatisfiable core.
    fn blame(
        &mut self,
        pool: &mut Pool,
        mut nodes: Vec<Node>,
        budget: &Budget,
    ) -> Result<Vec<Node>, Stop> {
        let all: Vec<Term> = nodes.iter().flat_map(|node| node.literals.clone()).collect();
        let trying = &budget.share(share::SMALLER_CORE);
        let core = core(&mut self.solver, pool, &all, SMALL_CORE, [budget, trying]);
        let core: TermSet = core.ok_or(Stop::OutOfTime)?.into_iter().collect();
        nodes.iter_mut().for_each(|node| node.literals.retain(|literal| core.contains(literal)));
        Ok(nodes)
    }

    fn derivation(
        &mut self,
        pool: &mut Pool,
        nodes: &[Node],
        clauses: &[usize],
    ) -> Option<Derivation> {
        let (model, last) = (&mut Evaluator::new(self.solver.model()?), nodes.len() - 1);
        let inference = |at: usize| {
            let terms = self.system.clauses[clauses[at]].terms();
            let constants = pool.constants(&terms);
            self.copied(pool, at, &constants);
            let copied = Copied { copies: &self.copies[at], model };
            let mut values = Evaluator::new(Recorder::new(copied));
            terms.into_iter().for_each(|term| _ = values.value(pool, term));
            let premises = nodes[at].children.iter().map(|child| last - child).collect();
            Inference { clause: clauses[at], premises, values: values.into_interpretation().model }
        };
        Some(Derivation((0..=last).rev().map(inference).collect()))
    }
}
