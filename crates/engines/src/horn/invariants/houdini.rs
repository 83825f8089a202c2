//! Weakens a guess for each predicate until all clauses but the queries hold.

use std::collections::BTreeSet;

use entail_logic::{Evaluator, Model, Pool, Sort, Term, TermMap, Value};
use entail_solver::{Answer, Budget, Solver};
use entail_systems::{Application, Clause, HornSystem, Predicate, Solution};

use crate::guess::Guess;

/// Then the solver is rid of the facts that have been refuted.
const QUESTIONS_PER_SCOPE: usize = 20;

/// The predicate's parameters with these values.
pub(super) fn state(pool: &Pool, predicate: &Predicate, values: &[Value]) -> Evaluator<Model> {
    let mut model = Model::default();
    let symbols = predicate.parameters.iter().filter_map(|&parameter| pool.as_variable(parameter));
    symbols.zip(values).for_each(|(symbol, value)| model.set(symbol, value.clone()));
    Evaluator::new(model)
}

/// For each predicate, facts that are inductive given `known`. `None` if that takes too long.
pub(super) fn weaken(
    solver: &mut Solver,
    pool: &mut Pool,
    system: &HornSystem,
    known: &Solution,
    mut guesses: Vec<Guess>,
    budget: &Budget,
) -> Option<Vec<Vec<Term>>> {
    let mut facts: Vec<Vec<Term>> = guesses.iter_mut().map(|guess| guess.facts(pool)).collect();
    let mut users = vec![Vec::new(); facts.len()];
    for (number, clause) in system.clauses.iter().enumerate() {
        clause.body.iter().for_each(|premise| users[premise.predicate].push(number));
    }
    let mut pending: BTreeSet<usize> = (0..system.clauses.len()).collect();
    while let Some(number) = pending.pop_first() {
        let clause = &system.clauses[number];
        let Some(head) = clause.head.as_ref().map(|head| head.predicate) else { continue };
        let mut question = Question::pose(solver, pool, system, clause, known);
        let mut asked = 0;
        while let Some(values) = question.violation(pool, &facts, budget)? {
            let mut state = state(pool, &system.predicates[head], &values);
            guesses[head].refute(pool, &mut state, &facts[head]).then_some(())?;
            facts[head] = guesses[head].facts(pool);
            pending.extend(&users[head]);
            asked += 1;
            if asked % QUESTIONS_PER_SCOPE == 0 {
                solver.pop();
                question = Question::pose(solver, pool, system, clause, known);
            }
        }
        pending.remove(&number);
        solver.pop();
    }
    Some(facts)
}

/// One clause in the solver. Facts are assumptions, so that it reads each of them once.
struct Question<'a> {
    solver: &'a mut Solver,
    clause: &'a Clause,
    /// For each application, from terms over its predicate's parameters to their instances.
    images: Vec<TermMap<Term>>,
    switches: TermMap<Term>,
}

impl<'a> Question<'a> {
    fn pose(
        solver: &'a mut Solver,
        pool: &mut Pool,
        system: &HornSystem,
        clause: &'a Clause,
        known: &Solution,
    ) -> Question<'a> {
        solver.push();
        solver.assert(pool, clause.constraint);
        for premise in &clause.body {
            let assumed = system.instance(pool, premise, known.0[premise.predicate]);
            solver.assert(pool, assumed);
        }
        let images = |application: &Application| {
            let parameters = system.predicates[application.predicate].parameters.iter();
            parameters.copied().zip(application.arguments.iter().copied()).collect()
        };
        let images = clause.applications().map(images).collect();
        Question { solver, clause, images, switches: TermMap::default() }
    }

    /// Values of the head that follow from the facts and break them. The outer `None` is no answer.
    fn violation(
        &mut self,
        pool: &mut Pool,
        facts: &[Vec<Term>],
        budget: &Budget,
    ) -> Option<Option<Vec<Value>>> {
        let mut wanted = Vec::new();
        for (position, application) in self.clause.applications().enumerate() {
            let instance = |&fact: &Term| pool.substitute(fact, &mut self.images[position]);
            let instances: Vec<Term> = facts[application.predicate].iter().map(instance).collect();
            if position < self.clause.body.len() {
                wanted.extend(instances);
            } else {
                let all = pool.and(instances);
                wanted.push(pool.not(all));
            }
        }
        for formula in &mut wanted {
            *formula = *self.switches.entry(*formula).or_insert_with(|| {
                let switch = pool.fresh_constant("assumed", Sort::Bool);
                let meaning = pool.implies(switch, *formula);
                self.solver.assert(pool, meaning);
                switch
            });
        }
        match self.solver.check_assuming(pool, &wanted, budget) {
            Answer::Sat => {
                let mut model = Evaluator::new(self.solver.model()?);
                let arguments = self.clause.head.iter().flat_map(|head| &head.arguments);
                arguments.map(|&a| model.value(pool, a).cloned()).collect::<Option<_>>().map(Some)
            }
            answer => (answer == Answer::Unsat).then_some(None),
        }
    }
}
