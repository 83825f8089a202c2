//! k-induction for linear clauses, by way of a transition system.
//!
//! A proof with depth k says that each fact which leads to a query does so within k steps. So going
//! back from the queries comes to an end, and the facts that it has not met are a plain solution.

use std::collections::VecDeque;

use entail_logic::{Evaluator, Pool, Term};
use entail_solver::{Answer, Budget, Context};
use entail_systems::{HornSystem, Predicate, Solution, TransitionSystem};

use super::{OUT_OF_TIME, Outcome};
use crate::recording::Location;
use crate::{Finding, Settings, Strategy, check_system, cube};

pub(super) fn solve(
    context: &Context,
    pool: &mut Pool,
    system: &HornSystem,
    settings: &Settings,
    budget: &Budget,
) -> Outcome {
    let Some(machine) = system.as_machine(pool) else {
        return Outcome::Unknown("k-induction needs linear clauses".into());
    };
    settings.recorder.locate(|| locations(pool, system, &machine.system));
    let settings = Settings { engine: Strategy::KInduction, ..settings.clone() };
    match check_system(context, pool, &machine.system, &settings, budget, &mut |_, _| {}).remove(0)
    {
        Finding::Safe { .. } => harmless(context, pool, system, budget).map_or_else(
            || {
                let why = if budget.is_spent() { OUT_OF_TIME } else { "a projection failed" };
                Outcome::Unknown(format!("a proof by induction gave no definitions: {why}"))
            },
            Outcome::Safe,
        ),
        Finding::Unsafe { trace, .. } => machine.derivation(pool, system, &trace).map_or(
            Outcome::Unknown("a counterexample did not fit the clauses".into()),
            Outcome::Unsafe,
        ),
        Finding::Unknown { reason, .. } => Outcome::Unknown(reason),
    }
}

/// After the latch for the start, each predicate has a flag and then its parameters.
fn locations(pool: &Pool, system: &HornSystem, machine: &TransitionSystem) -> Vec<Location> {
    let mut latches = machine.latch_variables().skip(1);
    let location = |predicate: &Predicate| {
        let flag = pool.as_variable(latches.next()?)?;
        let parameters = latches.by_ref().take(predicate.parameters.len()).collect();
        Some(Location { predicate: predicate.name.clone(), flag, parameters })
    };
    system.predicates.iter().filter_map(location).collect()
}

/// The facts that lead to no query, found breadth first.
fn harmless(
    context: &Context,
    pool: &mut Pool,
    system: &HornSystem,
    budget: &Budget,
) -> Option<Solution> {
    let mut excluded: Vec<Vec<Term>> = vec![Vec::new(); system.predicates.len()];
    let mut solver = context.incremental_solver();
    let mut pending = VecDeque::from([(None, Term::TRUE)]);
    while let Some((predicate, harmful)) = pending.pop_front() {
        for clause in &system.clauses {
            let leads_there = clause.head.as_ref().map(|head| head.predicate) == predicate;
            let Some(premise) = clause.body.first().filter(|_| leads_there) else { continue };
            let parameters = &system.predicates[premise.predicate].parameters;
            let mut parts = vec![clause.constraint];
            parts.extend(clause.head.iter().map(|head| system.instance(pool, head, harmful)));
            parts.extend(parameters.iter().zip(&premise.arguments).map(|(&p, &a)| pool.eq(p, a)));
            let (step, excluded) = (pool.and(parts), &mut excluded[premise.predicate]);
            solver.push();
            excluded.iter().chain([&step]).for_each(|&formula| solver.assert(pool, formula));
            let mut cubes = Vec::new();
            loop {
                match solver.check(budget) {
                    Answer::Sat => {}
                    Answer::Unsat => break,
                    Answer::Unknown(_) => return None,
                }
                let mut model = Evaluator::new(solver.model()?);
                let literals = cube::project(pool, &mut model, step, parameters)?;
                let cube = pool.and(literals);
                let outside = pool.not(cube);
                solver.assert(pool, outside);
                excluded.push(outside);
                cubes.push(cube);
            }
            solver.pop();
            if !cubes.is_empty() {
                pending.push_back((Some(premise.predicate), pool.or(cubes)));
            }
        }
    }
    Some(Solution(excluded.into_iter().map(|parts| pool.and(parts)).collect()))
}
