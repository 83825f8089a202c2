//! The Horn clause engines, put to work on a transition system.

use std::time::Duration;

use entail_logic::{Model, Pool, Term};
use entail_solver::{Answer, Budget, Context};
use entail_systems::{Trace, TransitionSystem};

use super::board::{Claim, Seat};
use super::unroll::{Start, Unrolling};
use crate::horn::needed::needed;
use crate::horn::{Problem, Witness};
use crate::plans::share;
use crate::schedule::Lane;
use crate::{Settings, Stop, Strategy};

/// A trace has each step, so a leap over more is of no use.
const LONGEST_RUN: u64 = 20_000;

/// Beside other engines, the first attempt ends early so that the next can assume what they proved.
const FIRST_ATTEMPT: Duration = Duration::from_millis(800);

/// Tries the open properties together, and then one by one.
pub(super) fn run(
    engine: Strategy,
    seat: &mut Seat,
    system: &TransitionSystem,
    lane: &Lane<Claim>,
) -> Result<(), Stop> {
    if !system.axioms.is_empty() {
        return Err(Stop::Incomplete(
            "the quantifiers are beyond the engines that could find an invariant",
        ));
    }
    let (board, whole, mut stop) = (seat.board, seat.budget, Stop::OutOfTime);
    let is_beside_others = seat.settings.engine == Strategy::Auto;
    let mut attempt = |properties: &[usize], budget: Budget| {
        let lane = Lane { budget, ..*lane };
        match settle(engine, seat, system, properties, &lane) {
            Err(why) if !lane.budget.is_spent() => stop = why,
            _ => {}
        }
    };
    if is_beside_others {
        attempt(&board.open(), whole.within(FIRST_ATTEMPT));
    }
    if board.open().len() > 1 {
        attempt(&board.open(), whole.share(share::TOGETHER));
    }
    let open = board.open();
    for (position, &property) in open.iter().enumerate() {
        attempt(&[property], whole.share(1.0 / (open.len() - position) as f64));
    }
    Err(stop)
}

fn settle(
    engine: Strategy,
    seat: &mut Seat,
    system: &TransitionSystem,
    properties: &[usize],
    lane: &Lane<Claim>,
) -> Result<(), Stop> {
    loop {
        seat.catch_up();
        let mut open = seat.board.open();
        open.retain(|property| properties.contains(property));
        if open.is_empty() || lane.budget.is_spent() {
            return Ok(());
        }
        let (pool, mut facts) =
            (&mut *seat.pool, Vec::from_iter(open.iter().map(|&p| system.properties[p])));
        let slice = system.slice(pool, &[&facts[..], &seat.facts].concat());
        let all: Term = pool.and(facts.iter().copied());
        let clauses = slice.as_clauses(pool, &seat.facts, all);
        let recorder = seat.settings.recorder.about(&open);
        let parameters = clauses.predicates[0].parameters.iter().zip(slice.latch_variables());
        recorder.alias(parameters.filter_map(|(&parameter, latch)| {
            Some((pool.name(pool.as_variable(parameter)?).to_string(), latch))
        }));
        let settings = Settings { recorder, ..seat.settings.clone() };
        let trace = match Problem::new(pool, &clauses).solve(engine, pool, &settings, lane)? {
            Witness::Safe(mut solution) => {
                // Spacer's models can be wrong, and others must not build on one.
                if engine == Strategy::Spacer {
                    solution = needed(seat.context, pool, &clauses, &solution, seat.budget)
                        .ok_or(Stop::unconfirmed("Spacer's model is not inductive"))?;
                }
                facts.extend(slice.invariants_in(pool, &clauses, &solution));
                seat.prove(system, &facts, 1, false);
                return Ok(());
            }
            Witness::Unsafe(derivation) => match slice.trace_in(pool, &derivation) {
                // Each step was solved alone, so two may disagree on a division by zero.
                Some(Trace { steps }) if steps.iter().any(Model::has_unspecified_point) => {
                    failing_run(seat.context, pool, &slice, all, steps.len(), &lane.budget)
                }
                trace => trace,
            },
            Witness::Long(long) => {
                let whole = long.spelled_out(pool, LONGEST_RUN).filter(|it| it.leaps.is_empty());
                let whole = whole.ok_or(Stop::Incomplete("a failing run is too long to replay"))?;
                slice.trace_in(pool, &whole.derivation)
            }
        };
        let refuted = |&property: &usize| {
            Some((
                property,
                system.refute(seat.pool, trace.as_ref()?, system.properties[property])?,
            ))
        };
        let refuted: Vec<_> = open.iter().filter_map(refuted).collect();
        if refuted.is_empty() {
            return Err(Stop::unconfirmed("a counterexample was found, but did not replay"));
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
    let mut path = Unrolling::of_length(context, pool, system, Start::Initial, length);
    let fails = pool.not(property);
    path.assume(pool, length.checked_sub(1)?, fails);
    matches!(path.solver.check(budget), Answer::Sat).then_some(())?;
    path.trace(pool, &mut path.solver.model()?, length)
}
