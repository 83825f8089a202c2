//! From a spurious path to the predicates that rule it out: a tree interpolant.

use entail_logic::{Pool, Term, TermMap, TermSet};
use entail_solver::Budget;
use entail_systems::HornSystem;
use indexmap::IndexSet;

use super::candidates;
use super::graph::Graph;
use super::rule::Rule;
use super::separate::{Cut, Separator};
use super::tree::{Node, Trees};
use crate::Stop;

pub(super) struct Refinement {
    /// Each with its relation.
    pub predicates: Vec<(usize, Term)>,
    /// The states that were too coarse, and those that came from them.
    pub removed: Vec<usize>,
}

pub(super) struct Refiner<'a> {
    system: &'a HornSystem,
    separator: Separator,
    guards: Vec<IndexSet<Term>>,
    /// The values that the clauses mention.
    constants: TermSet,
}

impl<'a> Refiner<'a> {
    pub fn new(
        pool: &mut Pool,
        system: &'a HornSystem,
        rules: &[Rule],
        separator: Separator,
    ) -> Refiner<'a> {
        let terms = pool.postorder(&system.terms()).into_iter();
        let constants = terms.filter(|&it| pool.value(it).is_some()).collect();
        let guards = candidates::guards(pool, rules, &system.predicates);
        Refiner { system, separator, guards, constants }
    }

    /// Children come first. Each node's interpolant then stands for all below it.
    pub fn refine(
        &mut self,
        pool: &mut Pool,
        (graph, trees): (&mut Graph, &mut Trees),
        mut nodes: Vec<Node>,
        budget: &Budget,
    ) -> Result<Refinement, Stop> {
        let (mut predicates, mut coarse) = (Vec::new(), Vec::new());
        while let Some(Node { state: Some(state), parent, literals, .. }) = nodes.pop() {
            if literals.is_empty() {
                continue;
            }
            let relation = graph.states[state].relation;
            let parameters = &self.system.predicates[relation].parameters;
            let copies = trees.copied(pool, nodes.len(), parameters);
            let before = pool.and(literals);
            let after = pool.and(nodes.iter().flat_map(|node| node.literals.iter().copied()));
            let sides = [before, after].map(|it| TermSet::from_iter(pool.constants(&[it])));
            let is_shared = |(_, copy): &(Term, Term)| sides.iter().all(|it| it.contains(copy));
            let (own, shared): (Vec<Term>, Vec<Term>) =
                parameters.iter().copied().zip(copies).filter(is_shared).unzip();
            let [known, guards] =
                [&graph.predicates[relation], &self.guards[relation]].map(|all| {
                    let fits = |it: &Term| pool.constants(&[*it]).iter().all(|it| own.contains(it));
                    let fitting: Vec<Term> = all.iter().copied().filter(fits).collect();
                    trees.copied(pool, nodes.len(), &fitting)
                });
            let mut back: TermMap<Term> = shared.iter().copied().zip(own).collect();
            let cut = Cut { before, after, shared, known, guards };
            let facts = self.separator.separate(pool, &cut, &self.constants, budget)?;
            for &fact in &facts {
                let formula = pool.substitute(fact, &mut back);
                let Some(new) = graph.learn(pool, relation, formula) else { continue };
                let others = candidates::other_cases(
                    pool,
                    new,
                    &graph.predicates[relation],
                    &self.guards[relation],
                );
                let others = others.into_iter().filter_map(|it| graph.learn(pool, relation, it));
                predicates.extend([new].into_iter().chain(others).map(|it| (relation, it)));
            }
            coarse.extend((!facts.is_empty()).then_some(state));
            nodes[parent].literals.extend(facts);
        }
        // A state that was made with all of today's predicates would be made again as it is.
        let is_stale = |&state: &usize| {
            let state = &graph.states[state];
            state.bits.len() < 2 * graph.predicates[state.relation].len()
        };
        if !coarse.iter().any(is_stale) {
            return Err(Stop::Incomplete("a spurious path gave no new predicate"));
        }
        Ok(Refinement { predicates, removed: graph.remove(coarse) })
    }
}
