//! Random runs, whose states have as few accidental equalities as can be had cheaply.

use std::time::Duration;

use entail_logic::{Sort, Term, TermSet, Value};
use entail_solver::Solver;
use fastrand::Rng;
use num_bigint::BigInt;

use crate::horn::steps::{BEYOND_EVALUATION, Job, State};
use crate::{Stop, cube};

/// The value of Z3's `phase_selection` that tosses a coin at each decision.
const RANDOM_PHASE: u32 = 5;
/// Samples that take longer are too dear to conjecture from.
const PATIENCE: Duration = Duration::from_millis(700);

pub(super) struct Runs {
    start: Solver,
    step: Solver,
    random: Rng,
}

impl Runs {
    pub fn new(job: &Job) -> Runs {
        let [start, step] = [job.solver_of(job.steps.initial), job.solver()].map(|mut solver| {
            solver.set_number("phase_selection", RANDOM_PHASE);
            solver
        });
        Runs { start, step, random: Rng::with_seed(job.seed.into()) }
    }

    /// An initial state that satisfies the formula.
    pub fn start(&mut self, job: &mut Job, wanted: Term) -> Result<Option<State>, Stop> {
        let steps = job.steps;
        sample(job, &mut self.start, &mut self.random, [steps.initial, wanted], &steps.state)
    }

    pub fn after(&mut self, job: &mut Job, state: &State) -> Result<Option<State>, Stop> {
        let (steps, here) = (job.steps, cube::point(job.pool, &job.steps.state, state));
        // Given both at once, Z3 folds most of the step away.
        let step = job.pool.and([here, steps.step]);
        sample(job, &mut self.step, &mut self.random, [Term::TRUE, step], &steps.next)
    }
}

/// The solver has the first formula already. Slots that the model need not fix get random values.
fn sample(
    job: &mut Job,
    solver: &mut Solver,
    random: &mut Rng,
    formulas: [Term; 2],
    frame: &[Term],
) -> Result<Option<State>, Stop> {
    let model = job.within(job.budget.within(PATIENCE), |job| job.model_with(solver, formulas[1]));
    let Some(mut model) = model? else { return Ok(None) };
    let (mut state, both) = (job.values(&mut model, frame)?, job.pool.and(formulas));
    let reasons = cube::implicant(job.pool, &mut model, both).ok_or(BEYOND_EVALUATION)?;
    let fixed = TermSet::from_iter(job.pool.constants(&reasons));
    for (value, &slot) in state.iter_mut().zip(frame).filter(|(_, slot)| !fixed.contains(*slot)) {
        let number = BigInt::from(random.i16(..));
        match job.pool.sort(slot) {
            Sort::Bool => *value = Value::Bool(random.bool()),
            Sort::Int => *value = Value::Int(number),
            Sort::Real => *value = Value::Real(number.into()),
            _ => {}
        }
    }
    Ok(Some(state))
}
