//! From facts, which are sets of values, to a derivation with one value in each place.

use std::collections::BTreeMap;

use entail_logic::{Evaluator, Pool, Term, Value};
use entail_solver::{Answer, Budget, Solver};
use entail_systems::{Derivation, HornSystem, Inference};

use super::messages::Fact;
use crate::horn::Search;
use crate::{cube, wire};

struct Builder<'a> {
    pool: &'a mut Pool,
    solver: Solver,
    system: &'a HornSystem,
    facts: &'a [Fact],
    budget: &'a Budget,
    inferences: Vec<Inference>,
    /// The inference for each predicate and values, so that a premise is derived once.
    derived: BTreeMap<(usize, Vec<Value>), usize>,
}

/// The last fact must be that of a query.
pub(super) fn concretise(search: Search, facts: &[Fact]) -> Option<Derivation> {
    let Search { context, pool, system, budget, .. } = search;
    let (solver, inferences, derived) = (context.incremental_solver(), Vec::new(), BTreeMap::new());
    let mut builder = Builder { pool, solver, system, facts, budget, inferences, derived };
    builder.derive(facts.last()?, Vec::new())?;
    Some(Derivation(builder.inferences))
}

impl Builder<'_> {
    fn derive(&mut self, fact: &Fact, values: Vec<Value>) -> Option<usize> {
        let key = (fact.predicate, values);
        if let Some(&known) = self.derived.get(&key) {
            return Some(known);
        }
        let (pool, clause) = (&mut *self.pool, &self.system.clauses[fact.clause]);
        let mut parts = vec![clause.constraint];
        parts.extend(clause.head.iter().map(|head| cube::point(pool, &head.arguments, &key.1)));
        for (application, &premise) in clause.body.iter().zip(&fact.premises) {
            let literals: Vec<Term> = wire::decode(pool, &self.facts[premise].cube);
            let cube = pool.and(literals);
            parts.push(self.system.instance(pool, application, cube));
        }
        self.solver.push();
        parts.into_iter().for_each(|part| self.solver.assert(pool, part));
        let found = self.solver.check(self.budget) == Answer::Sat;
        let values = self.solver.model_of(pool, &clause.terms()).filter(|_| found)?;
        self.solver.pop();

        let mut premises = Vec::new();
        for (application, &premise) in clause.body.iter().zip(&fact.premises) {
            let arguments =
                cube::values(self.pool, &mut Evaluator::new(&values), &application.arguments)?;
            premises.push(self.derive(&self.facts[premise], arguments)?);
        }
        self.inferences.push(Inference { clause: fact.clause, premises, values });
        self.derived.insert(key, self.inferences.len() - 1);
        Some(self.inferences.len() - 1)
    }
}
