//! Bounded model checking: all properties on one unrolling, a step deeper each round.

use entail_logic::Term;
use entail_solver::Answer;
use entail_systems::TransitionSystem;

use super::board::{Claim, Seat};
use super::unroll::{Start, Unrolling};
use crate::Strategy;
use crate::recording::Action;

const DEEPEST: usize = 5_000;
/// For this share of the time, a recorded base case takes turns with the induction step.
const IN_TURNS: f64 = 0.3;

pub(super) fn run(seat: &mut Seat, system: &TransitionSystem) {
    if let Err(reason) = search(seat, system) {
        seat.claim(Claim::GaveUp(reason));
    }
    seat.board.stall();
}

fn search(seat: &mut Seat, system: &TransitionSystem) -> Result<(), String> {
    let mut path = Unrolling::new(&seat.context, system, Start::Initial, seat.settings.guarded);
    let takes_turns = seat.settings.recorder.is_on() && seat.settings.engine != Strategy::Bmc;
    let patience = takes_turns.then(|| seat.budget.share(IN_TURNS));
    // As the base case of an induction, it must go as deep as the step does.
    let depth = seat.settings.depth.filter(|_| seat.settings.engine == Strategy::Bmc);
    let deepest = depth.unwrap_or(DEEPEST);
    for step in 0..deepest {
        if let Some(patience) = &patience {
            seat.board.await_stepped(step, patience);
        }
        if seat.is_done() {
            return Ok(());
        }
        seat.catch_up();
        let (open, pool) = (seat.board.open(), &mut seat.pool);
        path.extend(pool);
        // Properties that were proved meanwhile spare the solver proving them again at each step.
        for &proved in system.properties.iter().filter(|property| seat.facts.contains(property)) {
            path.assume(pool, step, proved);
        }
        let holds: Vec<Term> =
            open.iter().map(|&p| path.at(pool, step, system.properties[p])).collect();
        let fails: Vec<Term> = holds.iter().map(|&holds| pool.not(holds)).collect();
        let mut models = Vec::new();
        let answers = entail_mpa::decide(
            &mut path.solver,
            pool,
            &[],
            &fails,
            &seat.budget,
            |_, model, settled| models.push((model.clone(), settled.to_vec())),
        );
        for (mut model, settled) in models {
            let trace = path.trace(&seat.pool, &mut model, step + 1);
            let trace =
                trace.ok_or("Z3 found a counterexample, but evaluation did not confirm it")?;
            let broken: Vec<usize> = settled.into_iter().map(|position| open[position]).collect();
            seat.record(Action::BaseFails, step + 1, &broken, Some(&trace));
            broken.into_iter().for_each(|property| seat.refute(property, trace.clone()));
        }
        let mut cleared = Vec::new();
        for ((answer, holds), property) in answers.into_iter().zip(holds).zip(open) {
            match answer {
                Answer::Unsat => {
                    path.solver.assert(&seat.pool, holds);
                    cleared.push(property);
                }
                Answer::Sat => {}
                Answer::Unknown(reason) => return Err(reason),
            }
        }
        if !cleared.is_empty() {
            seat.record(Action::BaseHolds, step + 1, &cleared, None);
        }
        seat.board.clear(step + 1);
    }
    Err(format!("the search stops at {deepest} step{}", if deepest == 1 { "" } else { "s" }))
}
