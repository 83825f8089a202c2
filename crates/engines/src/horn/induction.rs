//! k-induction for linear clauses, by way of a transition system.
//!
//! A proof with depth k says that each fact which leads to a query does so within k steps. So the
//! facts that do not are a plain solution: the proof itself, said of one state.

use entail_logic::{Op, Pool, Term};
use entail_systems::{HornSystem, Predicate, Solution, TransitionSystem};

use super::{Search, Witness};
use crate::plans::share;
use crate::recording::Location;
use crate::system::{Inducted, induct};
use crate::{Stop, cube};

/// A projection that needs more may never end.
const MOST_CUBES: usize = 300;

pub(super) fn solve(search: Search) -> Result<Witness, Stop> {
    let Search { context, pool, system, settings, budget } = search;
    let machine = system.as_machine(pool);
    let machine = machine.ok_or(Stop::Incomplete("k-induction needs linear clauses"))?;
    settings.recorder.locate(|| locations(pool, system, &machine.system));
    match induct(context, pool, &machine.system, settings, budget)? {
        Inducted::Holds { k } => Ok(Witness::Safe(harmless(Search { pool, ..search }, k))),
        Inducted::Fails(trace) => (machine.derivation(pool, system, &trace).map(Witness::Unsafe))
            .ok_or(Stop::unconfirmed("a counterexample did not fit the clauses")),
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

/// The facts that lead to no query within `k` steps. A step that cannot be projected keeps its
/// quantifier.
fn harmless(Search { context, pool, system, budget, .. }: Search, k: usize) -> Solution {
    let mut harmless = vec![Term::TRUE; system.predicates.len()];
    let (mut solver, projecting) = (context.incremental_solver(), budget.share(share::DEFINING));
    // The facts whose shortest way to a query has as many steps as there have been rounds.
    let mut layer = vec![Term::FALSE; harmless.len()];
    for round in 0..k {
        let mut before = vec![Term::FALSE; harmless.len()];
        for clause in &system.clauses {
            let Some(premise) = clause.body.first() else { continue };
            let (predicate, mut parts) = (premise.predicate, vec![clause.constraint]);
            let parameters = &system.predicates[predicate].parameters;
            parts.push(match &clause.head {
                Some(head) => system.instance(pool, head, layer[head.predicate]),
                None if round == 0 => Term::TRUE,
                None => continue,
            });
            parts.extend(parameters.iter().zip(&premise.arguments).map(|(&p, &a)| pool.eq(p, a)));
            let step = pool.and(parts);
            solver.push();
            solver.assert(pool, harmless[predicate]);
            let harmful =
                match cube::enumerate(&mut solver, pool, step, parameters, MOST_CUBES, &projecting)
                {
                    Some(cubes) => pool.or(cubes),
                    None => pool.quantify(Op::Exists, &pool.constants(&clause.terms()), step),
                };
            solver.pop();
            let outside = pool.not(harmful);
            harmless[predicate] = pool.and([harmless[predicate], outside]);
            before[predicate] = pool.or([before[predicate], harmful]);
        }
        layer = before;
    }
    Solution(harmless)
}
