//! Bounded model checking: all properties on one unrolling, a step deeper each round.

use entail_logic::Term;
use entail_solver::Answer;
use entail_systems::TransitionSystem;

use super::board::Seat;
use super::unroll::{Start, Unrolling};
use crate::recording::Action;
use crate::{Stop, Strategy};

const DEEPEST: usize = 5_000;
const UNCONFIRMED: &str = "Z3 found a counterexample, but evaluation did not confirm it";

pub(super) fn run(seat: &mut Seat, system: &TransitionSystem) -> Result<(), Stop> {
    let ended = Base::new(seat, system).exhaust(seat);
    seat.board.stall();
    ended
}

pub(super) struct Base<'s> {
    system: &'s TransitionSystem,
    path: Unrolling<'s>,
}

impl<'s> Base<'s> {
    pub fn new(seat: &Seat, system: &'s TransitionSystem) -> Base<'s> {
        Base {
            system,
            path: Unrolling::new(seat.context, system, Start::Initial, seat.settings.guarded),
        }
    }

    pub fn exhaust(&mut self, seat: &mut Seat) -> Result<(), Stop> {
        // As the base case of an induction, it must go as deep as the step does.
        let depth = seat.settings.depth.filter(|_| seat.settings.engine == Strategy::Bmc);
        let deepest = depth.unwrap_or(DEEPEST);
        self.reach(seat, deepest)?;
        let plural = if deepest == 1 { "" } else { "s" };
        Err(Stop::Bound(format!("the search stops at {deepest} step{plural}")))
    }

    /// Looks at all runs of up to so many steps, while a property is open.
    pub fn reach(&mut self, seat: &mut Seat, steps: usize) -> Result<(), Stop> {
        while self.path.len() < steps && !seat.board.open().is_empty() {
            self.deepen(seat)?;
        }
        Ok(())
    }

    fn deepen(&mut self, seat: &mut Seat) -> Result<(), Stop> {
        let (step, system, path) = (self.path.len(), self.system, &mut self.path);
        seat.catch_up();
        let (open, pool) = (seat.board.open(), &mut *seat.pool);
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
            seat.budget,
            |_, model, settled| models.push((model.clone(), settled.to_vec())),
        );
        for (mut model, settled) in models {
            let trace = path.trace(seat.pool, &mut model, step + 1);
            let trace = trace.ok_or(Stop::unconfirmed(UNCONFIRMED))?;
            let broken: Vec<usize> = settled.into_iter().map(|position| open[position]).collect();
            seat.record(Action::BaseFails, step + 1, &broken, Some(&trace));
            broken.into_iter().for_each(|property| seat.refute(property, trace.clone()));
        }
        let mut cleared = Vec::new();
        for ((answer, holds), property) in answers.into_iter().zip(holds).zip(open) {
            match answer {
                Answer::Unsat => {
                    path.solver.assert(seat.pool, holds);
                    cleared.push(property);
                }
                Answer::Sat => {}
                Answer::Unknown(reason) => return Err(Stop::of_solver(reason)),
            }
        }
        if !cleared.is_empty() {
            seat.record(Action::BaseHolds, step + 1, &cleared, None);
        }
        seat.board.clear(step + 1);
        Ok(())
    }
}
