//! The Horn clause engines, put to work on a transition system.

use std::time::Duration;

use entail_logic::{Model, Pool, Term};
use entail_solver::{Answer, Budget, Context};
use entail_systems::{Trace, TransitionSystem};

use super::board::{Claim, Seat};
use super::unroll::{Start, Unrolling};
use crate::horn::{Outcome, pdr, spacer};
use crate::{Settings, Strategy};

/// Beside other engines, the first attempt ends early so that the next can assume what they proved.
const FIRST_ATTEMPT: Duration = Duration::from_millis(800);

/// Tries the open properties together, and then one by one.
pub(super) fn run(seat: &mut Seat, system: &TransitionSystem) {
    if seat.settings.engine == Strategy::Auto {
        settle(seat, system, &seat.board.open(), &seat.budget.within(FIRST_ATTEMPT));
    }
    let open = seat.board.open();
    if open.len() > 1 {
        settle(seat, system, &open, &seat.budget.share(0.4));
    }
    let open = seat.board.open();
    for (position, &property) in open.iter().enumerate() {
        let budget = seat.budget.share(1.0 / (open.len() - position) as f64);
        settle(seat, system, &[property], &budget);
    }
}

fn settle(seat: &mut Seat, system: &TransitionSystem, properties: &[usize], budget: &Budget) {
    loop {
        seat.catch_up();
        let mut open = seat.board.open();
        open.retain(|property| properties.contains(property));
        if open.is_empty() || budget.is_spent() {
            return;
        }
        let (pool, mut facts) =
            (&mut seat.pool, Vec::from_iter(open.iter().map(|&p| system.properties[p])));
        let slice = system.slice(pool, &[&facts[..], &seat.facts].concat());
        let all: Term = pool.and(facts.iter().copied());
        let clauses = slice.as_clauses(pool, &seat.facts, all);
        let threads =
            if seat.settings.engine == Strategy::Auto { 1 } else { seat.settings.threads };
        let recorder = seat.settings.recorder.about(&open);
        let parameters = clauses.predicates[0].parameters.iter().zip(slice.latch_variables());
        recorder.alias(parameters.filter_map(|(&parameter, latch)| {
            Some((pool.name(pool.as_variable(parameter)?).to_string(), latch))
        }));
        let settings = Settings { threads, recorder, ..seat.settings.clone() };
        let outcome = if seat.engine == Strategy::Spacer {
            spacer::solve(&seat.context, pool, &clauses, settings.seed, budget)
        } else {
            pdr::solve(&seat.context, pool, &clauses, &settings, budget, &mut |_| Vec::new()).0
        };
        let trace = match outcome {
            // Spacer's models can be wrong, and others must not build on one.
            Outcome::Safe(solution) => {
                let certificate = crate::horn::evidence::certificate(pool, &clauses, &solution);
                if seat.engine == Strategy::Spacer
                    && let Err(why) = certificate.check(&seat.context, pool, budget)
                {
                    return seat.claim(Claim::GaveUp(format!(
                        "Spacer's model did not pass its check: {why}"
                    )));
                }
                facts.extend(slice.invariants_in(pool, &clauses, &solution));
                return seat.prove(system, &facts, 1, false);
            }
            Outcome::Unsafe(derivation) => match slice.trace_in(pool, &derivation) {
                // Each step was solved alone, so two may disagree on a division by zero.
                Some(Trace { steps }) if steps.iter().any(Model::has_unspecified_point) => {
                    failing_run(&seat.context, pool, &slice, all, steps.len(), budget)
                }
                trace => trace,
            },
            Outcome::Unknown(_) if budget.is_spent() => return,
            Outcome::Unknown(reason) => return seat.claim(Claim::GaveUp(reason)),
        };
        let refuted = |&property: &usize| {
            Some((
                property,
                system.refute(&seat.pool, trace.as_ref()?, system.properties[property])?,
            ))
        };
        let refuted: Vec<_> = open.iter().filter_map(refuted).collect();
        if refuted.is_empty() {
            return seat
                .claim(Claim::GaveUp("a counterexample was found, but did not replay".into()));
        }
        refuted.into_iter().for_each(|(property, trace)| seat.refute(property, trace));
    }
}

/// A run of this length at whose end the property is false, from one model.
fn failing_run(
    context: &Context,
    pool: &mut Pool,
    system: &TransitionSystem,
    property: Term,
    length: usize,
    budget: &Budget,
) -> Option<Trace> {
    let mut path = Unrolling::new(context, system, Start::Initial, false);
    (0..length).for_each(|_| path.extend(pool));
    let fails = pool.not(property);
    path.assume(pool, length.checked_sub(1)?, fails);
    matches!(path.solver.check(budget), Answer::Sat).then_some(())?;
    path.trace(pool, &mut path.solver.model()?, length)
}
