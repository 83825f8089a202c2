//! Ever deeper unrollings. All sites share one formula, and are decided as a batch.

use entail_c::automaton::SiteId;
use entail_c::horn::{Choices, Encoding, Region, Unrolling};
use entail_check::coarse_refutation;
use entail_engines::Stop;
use entail_engines::schedule::Lane;
use entail_logic::{Interpretation, Pool, Term};
use entail_solver::cores::{self, Weight};
use entail_solver::{Answer, Budget, Context, Solver};

use super::Counterexample;
use super::inductive::failure;
use super::plans::share;
use super::race::{Report, Task};
use super::searched::{no_run_fails, recurses};
use super::witness::Witness;

pub(super) const ENGINE: &str = "bmc";

pub(super) fn search(
    task: &Task,
    encoding: Encoding,
    lane: &Lane<Report<Witness>>,
) -> Result<Report<Witness>, Stop> {
    let (mut bound, deepest) = (1, task.settings.depth.unwrap_or(usize::MAX));
    while !lane.budget.is_spent() {
        let (context, pool) = (Context::new(), &mut Pool::new());
        let unrolling = Unrolling::new(pool, &task.graph, encoding, bound);
        let (region, cut) = (&unrolling.region, unrolling.cut);
        // Once loops are unrolled to their ends, either answer settles the sites.
        let decides = cut == Term::FALSE && !task.graph.is_straight();
        let _ahead = decides.then(|| cores::hold(Weight::Decision));
        let budget = if decides { lane.finishing } else { &lane.budget };
        let batch = Batch { task, context: &context, region, budget };
        let (failures, safe) = batch.decide(pool)?;
        // One that is cut off for its size lacks some of the runs within the bound.
        if !unrolling.is_cut_early && !task.graph.is_straight() {
            task.searched.clear(&safe, bound);
        }
        let goes_beyond = (!safe.is_empty()).then(|| batch.ask(pool, cut).0);
        let safe = (goes_beyond == Some(Answer::Unsat))
            .then_some((safe, Witness::Unrolling { encoding, bound }));
        if safe.is_some() || !failures.is_empty() {
            return Ok(Report { failures, safe });
        }
        if unrolling.is_largest {
            return Err(Stop::Bound("the unrolling reached its largest size".into()));
        }
        if bound >= deepest {
            return Err(match goes_beyond {
                Some(Answer::Unknown(reason)) => Stop::of_solver(reason),
                _ => Stop::Bound(
                    no_run_fails(bound, recurses(&task.graph.program)) + ", but longer runs exist",
                ),
            });
        }
        bound = deepest.min(bound + bound.div_ceil(2));
    }
    Err(Stop::OutOfTime)
}

struct Batch<'a> {
    task: &'a Task,
    context: &'a Context,
    region: &'a Region,
    budget: &'a Budget,
}

impl Batch<'_> {
    fn ask(&self, pool: &mut Pool, formula: Term) -> (Answer, Solver) {
        let mut solver = self.context.solver();
        solver.assert(pool, self.region.context);
        solver.assert(pool, formula);
        let whole = pool.and([self.region.context, formula]);
        let is_refuted = whole == Term::FALSE
            || coarse_refutation(self.context, pool, whole, self.budget).is_some();
        (if is_refuted { Answer::Unsat } else { solver.check(self.budget) }, solver)
    }

    /// The runs in the region that fail, and the sites at which none does.
    fn decide(&self, pool: &mut Pool) -> Result<(Vec<Counterexample>, Vec<SiteId>), Stop> {
        let (mut rest, any) =
            (self.task.sites.clone(), self.region.failure(pool, &self.task.sites));
        // A solver that is asked only once preprocesses more, and mostly this settles all sites.
        let (answer, mut solver) = self.ask(pool, any);
        let first = match answer {
            Answer::Unsat => return Ok((Vec::new(), rest)),
            Answer::Unknown(reason) => return Err(Stop::of_solver(reason)),
            Answer::Sat => {
                self.replay(pool, solver.model().ok_or(Stop::Solver("Z3 gave no model".into()))?)?
            }
        };
        rest.retain(|&site| site != first.site);
        let guards: Vec<Term> = rest.iter().map(|&it| self.region.failure(pool, &[it])).collect();
        let (part, mut failures) = (self.budget.share(share::OTHER_SITES), vec![first]);
        let replay =
            |pool: &Pool, model: &mut _, _: &[usize]| failures.extend(self.replay(pool, model));
        let mut answers =
            entail_mpa::decide(&mut solver, pool, &[], &guards, &part, replay).into_iter();
        rest.retain(|_| answers.next() == Some(Answer::Unsat));
        Ok((failures, rest))
    }

    fn replay(&self, pool: &Pool, model: impl Interpretation) -> Result<Counterexample, Stop> {
        let mut choices = Choices::default();
        choices.extend(pool, self.region, model);
        failure(self.task, &choices, ENGINE, self.budget)
    }
}
