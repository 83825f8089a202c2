//! Derivations of a given shape, in a solver: a graph of facts whose values and clauses are open.

use entail_logic::{
    Evaluator, Interpretation, Op, Pool, Recorder, Sort, Term, TermMap, TermSet, Value,
};
use entail_solver::{Context, Solver, SolverModel};
use entail_systems::{Clause, Derivation, HornSystem, Inference};
use rustc_hash::FxHashMap;

struct Node {
    /// `None` is `false`.
    predicate: Option<usize>,
    arguments: Vec<Term>,
    derived: Term,
    uses: Vec<Use>,
}

/// One way to derive a node.
struct Use {
    clause: usize,
    holds: Term,
    /// Of the clause's constants.
    copies: TermMap<Term>,
    /// For each application in the body, the nodes that it may be, each with the condition for it.
    premises: Vec<Vec<(usize, Term)>>,
}

pub(super) struct Unfolding<'s> {
    pub solver: Solver,
    system: &'s HornSystem,
    nodes: Vec<Node>,
    clauses_for: FxHashMap<Option<usize>, Vec<usize>>,
}

impl<'s> Unfolding<'s> {
    pub fn new(context: &Context, system: &'s HornSystem) -> Unfolding<'s> {
        let mut clauses_for: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for (number, clause) in system.clauses.iter().enumerate() {
            clauses_for.entry(clause.derives()).or_default().push(number);
        }
        Unfolding { solver: context.incremental_solver(), system, nodes: Vec::new(), clauses_for }
    }

    /// Nodes are numbered in order. Until it is defined, a node may be any fact.
    pub fn add(&mut self, pool: &mut Pool, predicate: Option<usize>) -> usize {
        let parameters = predicate.iter().flat_map(|&p| &self.system.predicates[p].parameters);
        let arguments = parameters.map(|&parameter| copy(pool, parameter)).collect();
        let derived = pool.fresh_constant("derived", Sort::Bool);
        self.nodes.push(Node { predicate, arguments, derived, uses: Vec::new() });
        self.nodes.len() - 1
    }

    pub fn derived(&self, node: usize) -> Term {
        self.nodes[node].derived
    }

    pub fn arguments(&self, node: usize) -> Vec<Term> {
        self.nodes[node].arguments.clone()
    }

    /// Says that one of the allowed clauses derives the node. `sources` is given a position in a
    /// clause's body and the predicate there, and names the nodes that may stand in that place.
    pub fn define(
        &mut self,
        pool: &mut Pool,
        node: usize,
        is_allowed: impl Fn(&Clause) -> bool,
        mut sources: impl FnMut(&mut Self, &mut Pool, usize, usize) -> Vec<usize>,
    ) {
        let system = self.system;
        let clauses = self.clauses_for.get(&self.nodes[node].predicate).cloned();
        for clause in clauses.into_iter().flatten().filter(|&c| is_allowed(&system.clauses[c])) {
            let body = system.clauses[clause].body.iter().enumerate();
            let sources: Vec<Vec<usize>> =
                body.map(|(slot, premise)| sources(self, pool, slot, premise.predicate)).collect();
            if sources.iter().all(|nodes| !nodes.is_empty()) {
                let made = self.instantiate(pool, node, clause, &sources);
                self.nodes[node].uses.push(made);
            }
        }
        let some_use = pool.or(self.nodes[node].uses.iter().map(|made| made.holds));
        let definition = pool.implies(self.nodes[node].derived, some_use);
        self.solver.assert(pool, definition);
    }

    fn instantiate(
        &self,
        pool: &mut Pool,
        node: usize,
        number: usize,
        sources: &[Vec<usize>],
    ) -> Use {
        let clause = &self.system.clauses[number];
        let constants = pool.constants(&clause.terms());
        // A variable that is an argument needs no copy of its own.
        let (mut copies, variables) = (TermMap::default(), TermSet::from_iter(constants.clone()));
        let certain = clause.body.iter().zip(sources).filter(|(_, nodes)| nodes.len() == 1);
        let certain = certain.map(|(premise, nodes)| (premise, nodes[0]));
        for (application, node) in certain.chain(clause.head.iter().map(|head| (head, node))) {
            for (argument, &value) in application.arguments.iter().zip(&self.nodes[node].arguments)
            {
                if variables.contains(argument) {
                    copies.entry(*argument).or_insert(value);
                }
            }
        }
        for constant in constants {
            copies.entry(constant).or_insert_with(|| copy(pool, constant));
        }
        let mut images = copies.clone();
        let mut parts = vec![pool.substitute(clause.constraint, &mut images)];
        let mut is = |pool: &mut Pool, arguments: &[Term], node: usize, condition: Term| {
            let mut parts = vec![condition];
            for (&argument, &value) in arguments.iter().zip(&self.nodes[node].arguments) {
                let argument = pool.substitute(argument, &mut images);
                parts.push(pool.eq(value, argument));
            }
            pool.and(parts)
        };
        parts.extend(clause.head.iter().map(|head| is(pool, &head.arguments, node, Term::TRUE)));
        let mut premises = Vec::new();
        for (premise, nodes) in clause.body.iter().zip(sources) {
            let link =
                |&node: &usize| (node, is(pool, &premise.arguments, node, self.derived(node)));
            let links: Vec<(usize, Term)> = nodes.iter().map(link).collect();
            parts.push(pool.or(links.iter().map(|&(_, link)| link)));
            premises.push(links);
        }
        Use { clause: number, holds: pool.and(parts), copies, premises }
    }

    /// After `sat` with the root derived, and no node that is not defined.
    pub fn derivation(&self, pool: &Pool, root: usize) -> Option<Derivation> {
        let mut model = Evaluator::new(self.solver.model()?);
        let (mut inferences, mut pending) = (Vec::new(), vec![root]);
        let mut positions: FxHashMap<usize, usize> = FxHashMap::default();
        while let Some(node) = pending.pop() {
            if positions.contains_key(&node) {
                continue;
            }
            let mut holds = |formula: Term| model.truth(pool, formula) == Some(true);
            let chosen = self.nodes[node].uses.iter().find(|made| holds(made.holds))?;
            let source = |links: &Vec<(usize, Term)>| Some(links.iter().find(|l| holds(l.1))?.0);
            let sources: Vec<usize> = chosen.premises.iter().map(source).collect::<Option<_>>()?;
            let Some(premises) = sources.iter().map(|s| positions.get(s).copied()).collect() else {
                pending.push(node);
                pending.extend(sources);
                continue;
            };
            let copied = Copied { copies: &chosen.copies, model: &mut model };
            let mut values = Evaluator::new(Recorder::new(copied));
            for term in self.system.clauses[chosen.clause].terms() {
                values.value(pool, term);
            }
            positions.insert(node, inferences.len());
            let values = values.into_interpretation().model;
            inferences.push(Inference { clause: chosen.clause, premises, values });
        }
        Some(Derivation(inferences))
    }
}

fn copy(pool: &mut Pool, constant: Term) -> Term {
    pool.fresh_constant("copy", pool.sort(constant).clone())
}

/// A clause's constants as their copies are, and the rest as the solver chose it.
pub(super) struct Copied<'a> {
    pub copies: &'a TermMap<Term>,
    pub model: &'a mut Evaluator<SolverModel>,
}

impl Interpretation for Copied<'_> {
    fn value(&mut self, pool: &Pool, op: Op, operands: &[&Value], sort: &Sort) -> Option<Value> {
        if operands.is_empty() {
            return self.model.value(pool, *self.copies.get(&pool.find(op, &[])?)?).cloned();
        }
        self.model.interpretation_mut().value(pool, op, operands, sort)
    }
}
