//! Houdini's questions about clauses.

use entail_logic::{Evaluator, Model, Pool, Sort, Term, TermMap, Value};
use entail_solver::{Answer, Budget, Solver};
use entail_systems::{Application, Clause, HornSystem, Predicate, Solution};

use crate::cube;
use crate::guess::houdini::{self, Candidates, Reply, Rule};

/// Then the solver is rid of the facts that have been refuted.
const QUESTIONS_PER_SCOPE: usize = 20;

/// The predicate's parameters with these values.
pub(in crate::horn) fn state(pool: &Pool, predicate: &Predicate, values: &[Value]) -> Model {
    let mut model = Model::default();
    let symbols = predicate.parameters.iter().filter_map(|&parameter| pool.as_variable(parameter));
    symbols.zip(values).for_each(|(symbol, value)| model.set(symbol, value.clone()));
    model
}

/// For each predicate, facts that are inductive given `known`. `None` if that takes too long.
pub(in crate::horn) fn inductive(
    solver: &mut Solver,
    pool: &mut Pool,
    system: &HornSystem,
    known: &Solution,
    guesses: Vec<impl Candidates>,
    budget: &Budget,
) -> Option<Vec<Vec<Term>>> {
    let with_rule = |clause: &'_ Clause| {
        let premises = clause.body.iter().map(|premise| premise.predicate).collect();
        Some(Rule { premises, head: clause.head.as_ref()?.predicate })
    };
    let (clauses, rules): (Vec<&Clause>, Vec<Rule>) =
        system.clauses.iter().filter_map(|clause| Some((clause, with_rule(clause)?))).unzip();
    let mut posed = None;
    houdini::weaken(pool, guesses, &rules, |pool, rule, facts| {
        let question =
            posed.get_or_insert_with(|| Question::pose(solver, pool, system, clauses[rule], known));
        let values = question.violation(solver, pool, facts, budget)?;
        if values.is_none() || question.asked == QUESTIONS_PER_SCOPE {
            solver.pop();
            posed = None;
        }
        let head = &system.predicates[rules[rule].head];
        Some(values.map_or(Reply::Holds, |values| Reply::Breaks(vec![state(pool, head, &values)])))
    })
}

/// One clause in the solver. Facts are assumptions, so that it reads each of them once.
struct Question<'a> {
    asked: usize,
    clause: &'a Clause,
    /// For each application, from terms over its predicate's parameters to their instances.
    images: Vec<TermMap<Term>>,
    switches: TermMap<Term>,
}

impl<'a> Question<'a> {
    fn pose(
        solver: &mut Solver,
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
        Question { asked: 0, clause, images, switches: TermMap::default() }
    }

    /// Values of the head that follow from the facts and break them. The outer `None` is no answer.
    fn violation(
        &mut self,
        solver: &mut Solver,
        pool: &mut Pool,
        facts: &[Vec<Term>],
        budget: &Budget,
    ) -> Option<Option<Vec<Value>>> {
        self.asked += 1;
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
                solver.assert(pool, meaning);
                switch
            });
        }
        match solver.check_assuming(pool, &wanted, budget) {
            Answer::Sat => {
                let mut model = Evaluator::new(solver.model()?);
                cube::values(pool, &mut model, &self.clause.head.as_ref()?.arguments).map(Some)
            }
            answer => (answer == Answer::Unsat).then_some(None),
        }
    }
}
