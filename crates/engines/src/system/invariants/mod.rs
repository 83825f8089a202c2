//! Invariant generation: facts guessed from random runs, weakened until they are inductive.

mod simulation;
mod vocabulary;

use std::time::Duration;

use entail_logic::Term;
use entail_solver::Answer;
use entail_systems::TransitionSystem;
use simulation::Simulator;
use vocabulary::{Size, vocabulary};

use super::board::Seat;
use super::unroll::{Start, Unrolling};
use crate::guess::Guess;
use crate::guess::houdini::{self, Reply, Rule};
use crate::plans::share;
use crate::recording::{Action, Step};
use crate::{Stop, wire};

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

pub(super) fn run(seat: &mut Seat, system: &TransitionSystem) -> Result<(), Stop> {
    let mut simulator = Simulator::new(seat.pool, system, seat.settings.seed);
    let mut reachable = Vec::new();
    for (number, (size, k)) in ROUNDS.into_iter().enumerate() {
        if seat.is_done() {
            return Ok(());
        }
        if number < 2 {
            let (runs, length) = if number == 0 { SHORT_RUNS } else { LONG_RUNS };
            let budget = seat.budget.within(SIMULATION * (1 + number as u32));
            let (states, mut failures) = simulator.sample(seat, runs, length, &budget);
            // Random values need not keep to the axioms.
            failures.retain(|_, _| system.axioms.is_empty());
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
        let mut guess = Guess::new(vocabulary(seat.pool, system, &open, size));
        reachable.iter().for_each(|state| guess.admit(seat.pool, state, true));
        if let Some(mut facts) = inductive(seat, system, &mut simulator, guess, k) {
            facts.retain(|fact| !seat.facts.contains(fact) || open.contains(fact));
            if !facts.is_empty() {
                seat.settings.recorder.record(|| {
                    let mut settled = seat.board.open();
                    settled.retain(|&property| facts.contains(&system.properties[property]));
                    let invariants = wire::encode(seat.pool, &facts);
                    Step { invariants, ..Step::new(Action::Guessed, k, settled) }
                });
                seat.prove(system, &facts, k, false);
            }
        }
    }
    Err(Stop::Incomplete("the guessed invariants do not prove the properties"))
}

/// What is `k`-inductive of the guess. `None` if that takes too long.
fn inductive(
    seat: &mut Seat,
    system: &TransitionSystem,
    simulator: &mut Simulator,
    guess: Guess,
    k: usize,
) -> Option<Vec<Term>> {
    let (pool, budget) = (&mut *seat.pool, seat.budget.share(share::GUESS));
    let known = pool.and(seat.facts.iter().copied());
    let mut step = Unrolling::of_length(seat.context, pool, system, Start::Anywhere, k + 1);
    (0..=k).for_each(|position| step.assume(pool, position, known));
    // A run may end early, so each depth of the base case has a path of its own.
    let base = |length| Unrolling::of_length(seat.context, pool, system, Start::Initial, length);
    let mut paths: Vec<Unrolling> = (1..=k).map(base).chain([step]).collect();
    // The base case, the step, and the base case again for what has been guessed anew.
    let mut rules = vec![Rule { premises: Vec::new(), head: 0 }; k];
    rules.resize(2 * k + 1, Rule { premises: vec![0], head: 0 });
    let facts = houdini::weaken(pool, vec![guess], &rules, |pool, rule, facts| {
        let (last, all) = (rule % (k + 1), pool.and(facts[0].iter().copied()));
        let (path, broken) = (&mut paths[last], pool.not(all));
        path.solver.push();
        (0..k).filter(|_| last == k).for_each(|step| path.assume(pool, step, all));
        path.assume(pool, last, broken);
        let reply = match path.solver.check(&budget) {
            Answer::Sat => {
                let first = path.state(pool, &mut path.solver.model()?, last)?;
                let states =
                    std::iter::successors(Some(first), |it| simulator.step(pool, Some(it)));
                Reply::Breaks(states.take(if k == 1 { 1 + FOLLOWED } else { 1 }).collect())
            }
            Answer::Unsat => Reply::Holds,
            Answer::Unknown(_) => return None,
        };
        path.solver.pop();
        Some(reply)
    });
    facts?.pop()
}
