//! The program run on ranges of values, for state machines. A way to a failure goes to a solver.

use entail_c::horn::{Case, Cases, Choices, Encoding, Exploration, Explored, Precision};
use entail_engines::Stop;
use entail_logic::Pool;
use entail_solver::cores::{self, Weight};
use entail_solver::{Answer, Budget, Context};

use super::Counterexample;
use super::inductive::failure;
use super::plans::share;
use super::race::{Report, Task};
use super::witness::Witness;

pub(super) const ENGINE: &str = "ranges";
/// After so many ways to a failure that no run takes, a precision is too low.
const MOST_FALSE_ALARMS: usize = 3;
/// A proof with more could not be checked in time.
const MOST_CASES: usize = 6_000;

/// The fewer variables keep states apart, the shorter is the search and the proof.
pub(super) fn search(task: &Task, budget: &Budget) -> Result<Report<Witness>, Stop> {
    let unfit = Stop::Incomplete("the variables' ranges do not rule out a failure");
    let mut precision = Precision::Comparisons(2);
    while !budget.is_spent() {
        // Comparisons leave few states or soon too many, so the turns cost the others little.
        let _ahead = (precision != Precision::Values).then(|| cores::hold(Weight::Decision));
        let mut exploration =
            Exploration::new(&task.graph, &task.sites, precision).ok_or(unfit.clone())?;
        let mut finer = exploration.finer();
        let (share, alarms) = match finer {
            Some(Precision::Comparisons(_)) => (share::SOME_COMPARISONS, 1),
            Some(_) => (share::ALL_COMPARISONS, MOST_FALSE_ALARMS),
            None => (1.0, MOST_FALSE_ALARMS),
        };
        let budget = &budget.share(share);
        for _ in 0..alarms {
            match exploration.advance(&|| budget.is_spent()) {
                Explored::Closed(cases) if cases.len() <= MOST_CASES => {
                    return Ok(Report::safe(&task.sites, Witness::Cases(cases)));
                }
                Explored::Closed(_) => return Err(unfit),
                Explored::MayFail(path) => {
                    if let Some(failure) = run_through(task, &path, &budget.share(share::PATH)) {
                        return Ok(Report::failed(failure));
                    }
                }
                // More variables only make more states, unless they leave few paths open.
                Explored::TooLarge if matches!(finer, Some(Precision::Comparisons(_))) => {
                    finer = Some(Precision::Comparisons(usize::MAX));
                    break;
                }
                Explored::TooLarge | Explored::Failing => break,
            }
        }
        precision = finer.ok_or(unfit.clone())?;
    }
    Err(unfit)
}

fn run_through(task: &Task, path: &[Case], budget: &Budget) -> Option<Counterexample> {
    let (context, pool) = (Context::new(), &mut Pool::new());
    let region = Cases::new(pool, &task.graph, Encoding::Integers, path)?.through(path);
    let (mut solver, fails) = (context.solver(), region.failure(pool, &task.sites));
    [region.context, fails].into_iter().for_each(|formula| solver.assert(pool, formula));
    (solver.check(budget) == Answer::Sat).then_some(())?;
    let mut choices = Choices::default();
    choices.extend(pool, &region, solver.model()?);
    failure(task, &choices, ENGINE, budget).ok()
}
