//! Invariant generation: facts guessed from random runs, weakened until they are inductive.

mod simulation;
mod vocabulary;

use std::time::Duration;

use entail_logic::{Evaluator, Model, Pool, Term};
use entail_solver::{Answer, Budget};
use entail_systems::TransitionSystem;
use simulation::Simulator;
use vocabulary::{Size, vocabulary};

use super::board::Seat;
use super::induction::UNAIDED_K;
use super::unroll::{Start, Unrolling};
use crate::guess::Guess;
use crate::recording::{Action, Step};
use crate::wire;

/// Each round has a larger vocabulary or a deeper induction, and assumes what the others proved.
const ROUNDS: [(Size, usize); 7] = [
    (Size { booleans: 24, numbers: 24, paired: 8, cases: 0 }, 1),
    (Size { booleans: 120, numbers: 60, paired: 16, cases: 0 }, 1),
    (Size { booleans: 24, numbers: 8, paired: 5, cases: 8 }, 1),
    (Size { booleans: 60, numbers: 24, paired: 10, cases: 0 }, 2),
    (Size { booleans: 400, numbers: 100, paired: 24, cases: 0 }, 1),
    (Size { booleans: 60, numbers: 14, paired: 8, cases: 20 }, 2),
    (Size { booleans: 120, numbers: 60, paired: 16, cases: 0 }, 4),
];
const SHORT_RUNS: (usize, usize) = (12, 25);
const LONG_RUNS: (usize, usize) = (6, 2_000);
const SIMULATION: Duration = Duration::from_millis(60);
/// How long `bmc` gets to find a shortest counterexample, once a random run has found one.
const FOR_A_SHORTER_RUN: Duration = Duration::from_millis(100);
/// Steps simulated from each counterexample. An inductive guess has to admit them too.
const FOLLOWED: usize = 3;

pub(super) fn run(seat: &mut Seat, system: &TransitionSystem) {
    if seat.settings.recorder.is_on() {
        seat.board.await_stepped(UNAIDED_K, &seat.budget.share(0.1));
    }
    let mut simulator = Simulator::new(&seat.pool, system, seat.settings.seed);
    let mut reachable = Vec::new();
    for (number, (size, k)) in ROUNDS.into_iter().enumerate() {
        if seat.is_done() {
            return;
        }
        if number < 2 {
            let (runs, length) = if number == 0 { SHORT_RUNS } else { LONG_RUNS };
            let budget = seat.budget.within(SIMULATION * (1 + number as u32));
            let (states, failures) = simulator.sample(seat, runs, length, &budget);
            reachable.extend(states);
            let longest = failures.values().map(|trace| trace.steps.len()).max().unwrap_or(0);
            seat.board.await_cleared(longest, &seat.budget.within(FOR_A_SHORTER_RUN));
            for (property, trace) in failures {
                if seat.board.open().contains(&property) {
                    seat.record(Action::Simulated, trace.steps.len(), &[property], Some(&trace));
                    seat.refute(property, trace);
                }
            }
        }
        seat.catch_up();
        let open: Vec<Term> = seat.board.open().iter().map(|&p| system.properties[p]).collect();
        let mut guess = Guess::new(vocabulary(&mut seat.pool, system, &open, size));
        reachable
            .iter()
            .for_each(|state| guess.admit(&seat.pool, &mut Evaluator::new(state), true));
        if let Some(mut facts) = weaken(seat, system, &mut simulator, guess, k) {
            facts.retain(|fact| !seat.facts.contains(fact) || open.contains(fact));
            if !facts.is_empty() {
                seat.settings.recorder.record(|| {
                    let mut settled = seat.board.open();
                    settled.retain(|&property| facts.contains(&system.properties[property]));
                    let invariants = wire::encode(&seat.pool, &facts);
                    Step { invariants, ..Step::new(Action::Guessed, k, settled) }
                });
                seat.prove(system, &facts, k, false);
            }
        }
    }
}

/// Weakens the guess until it is `k`-inductive. `None` if that takes too long.
fn weaken(
    seat: &mut Seat,
    system: &TransitionSystem,
    simulator: &mut Simulator,
    mut guess: Guess,
    k: usize,
) -> Option<Vec<Term>> {
    let (pool, budget) = (&mut seat.pool, seat.budget.share(0.3));
    let known = pool.and(seat.facts.iter().copied());
    let [mut base, mut step] = [Start::Initial, Start::Anywhere]
        .map(|start| Unrolling::new(&seat.context, system, start, false));
    for position in 0..=k {
        step.extend(pool);
        step.assume(pool, position, known);
    }
    let mut is_inductive = false;
    loop {
        let facts = guess.facts(pool);
        let all = pool.and(facts.iter().copied());
        // The base case is checked at each depth as the unrolling grows, and again at the end.
        let found = if base.len() < k || is_inductive {
            let mut found = None;
            if is_inductive {
                base = Unrolling::new(&seat.context, system, Start::Initial, false);
            }
            while found.is_none() && base.len() < k {
                base.extend(pool);
                let last = base.len() - 1;
                found = violation(pool, &mut base, last..last, all, &budget)?;
            }
            if found.is_none() && is_inductive {
                return Some(facts);
            }
            is_inductive = false;
            found
        } else {
            let found = violation(pool, &mut step, 0..k, all, &budget)?;
            is_inductive = found.is_none();
            found
        };
        let Some(mut state) = found else { continue };
        guess.refute(pool, &mut Evaluator::new(&state), &facts).then_some(())?;
        for _ in (0..FOLLOWED).filter(|_| k == 1) {
            let Some(next) = simulator.step(pool, Some(&state)) else { break };
            guess.admit(pool, &mut Evaluator::new(&next), false);
            state = next;
        }
    }
}

/// A state without the facts that follows some steps with them. The outer `None` is no answer.
fn violation(
    pool: &mut Pool,
    path: &mut Unrolling,
    with_facts: std::ops::Range<usize>,
    facts: Term,
    budget: &Budget,
) -> Option<Option<Model>> {
    let (broken, last) = (pool.not(facts), with_facts.end);
    path.solver.push();
    with_facts.for_each(|step| path.assume(pool, step, facts));
    path.assume(pool, last, broken);
    let found = match path.solver.check(budget) {
        Answer::Sat => {
            path.solver.model().and_then(|mut model| path.state(pool, &mut model, last)).map(Some)
        }
        answer => (answer == Answer::Unsat).then_some(None),
    };
    path.solver.pop();
    found
}
