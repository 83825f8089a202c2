//! Finds assumptions that cut every run short.

use entail_logic::Pool;
use entail_solver::{Answer, Budget, Context};
use entail_systems::{Latch, TransitionSystem};

use super::unroll::{Start, Unrolling};
use crate::plans::share;

/// The steps that get all of the budget. Most assumptions are harmless, so the rest get a share.
const NEAR: usize = 16;
const FAR: usize = 300;

/// The most steps that the assumptions allow, if that is few. Beyond it every property holds.
pub fn longest_run(
    context: &Context,
    pool: &mut Pool,
    system: &TransitionSystem,
    budget: &Budget,
) -> Option<usize> {
    let slice = Some(system.slice(pool, &[])).filter(|slice| !slice.assumptions.is_empty())?;
    // If the state cannot change after the second step, that step can be repeated for ever.
    let settles = |latch: &Latch| latch.next == latch.variable || pool.value(latch.next).is_some();
    let lookahead = if slice.latches.iter().all(settles) { 2 } else { FAR };
    let mut path = Unrolling::new(context, &slice, Start::Initial, false);
    let mut budget = budget.clone();
    for steps in 0..lookahead {
        if steps == NEAR {
            budget = budget.share(share::FAR_DEAD_ENDS);
        }
        path.extend(pool);
        match path.solver.check(&budget) {
            Answer::Sat => {}
            answer => return (answer == Answer::Unsat).then_some(steps),
        }
    }
    None
}

/// Of assumptions that allow no more than `steps`: the first with which those before it do so.
pub fn ending_assumption(
    context: &Context,
    pool: &mut Pool,
    system: &TransitionSystem,
    steps: usize,
    budget: &Budget,
) -> usize {
    let counts: Vec<usize> = (1..system.assumptions.len()).collect();
    counts.partition_point(|&count| {
        let assumptions = system.assumptions[..count].to_vec();
        let slice = TransitionSystem { assumptions, ..system.clone() }.slice(pool, &[]);
        let mut path = Unrolling::of_length(context, pool, &slice, Start::Initial, steps + 1);
        path.solver.check(budget) != Answer::Unsat
    })
}
