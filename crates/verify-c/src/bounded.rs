//! Ever deeper unrollings. All sites share one formula, and are decided as a batch.

use entail_c::automaton::SiteId;
use entail_c::horn::{Choices, Encoding, Region, Unrolling};
use entail_logic::{Interpretation, Pool, Term};
use entail_solver::{Answer, Budget, Certificate, Context, Solver};

use super::race::{Report, Task};
use super::searched::{no_run_fails, recurses};
use super::{Counterexample, OUT_OF_TIME, Proof, replay};

pub(super) const ENGINE: &str = "bmc";
const UNCONFIRMED: &str = "Z3 found a failing path, but the interpreter did not confirm it";

pub(super) fn search(task: &Task, encoding: Encoding, budget: &Budget) -> Result<Report, String> {
    let (mut bound, deepest) = (1, task.settings.depth.unwrap_or(usize::MAX));
    while !budget.is_spent() {
        let (context, pool) = (Context::new(), &mut Pool::new());
        let unrolling = Unrolling::new(pool, &task.graph, encoding, bound);
        let (region, cut) = (&unrolling.region, unrolling.cut);
        let failure = region.failure(pool, &task.sites);
        let mut batch = Batch { task, context: &context, region, budget, failures: Vec::new() };
        let safe = batch.decide(pool, failure)?;
        // One that is cut off for its size lacks some of the runs within the bound.
        if !unrolling.is_cut_early && !task.graph.is_straight() {
            task.searched.clear(&safe, bound);
        }
        let goes_beyond = (!safe.is_empty()).then(|| batch.ask(pool, cut).0);
        let mut report = Report::failed(batch.failures);
        if goes_beyond == Some(Answer::Unsat) {
            let mut certificate = Certificate::default();
            let failure = region.failure(pool, &safe);
            claim_never(pool, &mut certificate, "No run within the bound fails.", region, failure);
            if !task.graph.is_straight() {
                claim_never(pool, &mut certificate, "No run goes beyond the bound.", region, cut);
            }
            match certificate.check(&context, pool, budget) {
                Ok(()) => {
                    let certificate = certificate.script(pool);
                    let proof = Proof { engine: ENGINE, certificate, invariants: Vec::new() };
                    report.proved = Some((safe, proof));
                }
                Err(why) if report.failures.is_empty() => return Err(why.to_string()),
                Err(_) => {}
            }
        }
        if report.proved.is_some() || !report.failures.is_empty() {
            return Ok(report);
        }
        if unrolling.is_largest {
            return Err("the unrolling reached its largest size".into());
        }
        if bound >= deepest {
            return Err(match goes_beyond {
                Some(Answer::Unknown(reason)) => reason,
                _ => no_run_fails(bound, recurses(&task.graph.program)) + ", but longer runs exist",
            });
        }
        bound = deepest.min(bound + bound.div_ceil(2));
    }
    Err(OUT_OF_TIME.into())
}

pub(super) fn claim_never(
    pool: &mut Pool,
    certificate: &mut Certificate,
    comment: &str,
    region: &Region,
    formula: Term,
) {
    let reached = pool.and([region.context, formula]);
    certificate.claim(comment, pool.not(reached));
}

struct Batch<'a> {
    task: &'a Task,
    context: &'a Context,
    region: &'a Region,
    budget: &'a Budget,
    failures: Vec<Counterexample>,
}

impl Batch<'_> {
    fn ask(&self, pool: &Pool, formula: Term) -> (Answer, Solver) {
        let mut solver = self.context.solver();
        solver.assert(pool, self.region.context);
        solver.assert(pool, formula);
        (if formula == Term::FALSE { Answer::Unsat } else { solver.check(self.budget) }, solver)
    }

    /// The sites at which no run in the region fails.
    fn decide(&mut self, pool: &mut Pool, any: Term) -> Result<Vec<SiteId>, String> {
        // A solver that is asked only once preprocesses more, and mostly this settles all sites.
        let (answer, mut solver) = self.ask(pool, any);
        match answer {
            Answer::Unsat => return Ok(self.task.sites.clone()),
            Answer::Unknown(reason) => return Err(reason),
            Answer::Sat => solver.model().into_iter().for_each(|model| self.confirm(pool, model)),
        }
        let failed = self.failures.first().ok_or(UNCONFIRMED)?.site;
        let rest: Vec<SiteId> =
            self.task.sites.iter().copied().filter(|&it| it != failed).collect();
        let guards: Vec<Term> = rest.iter().map(|&it| self.region.failure(pool, &[it])).collect();
        let part = self.budget.share(0.05);
        let confirm = |pool: &Pool, model: &mut _, _: &[usize]| self.confirm(pool, model);
        let answers = entail_mpa::decide(&mut solver, pool, &[], &guards, &part, confirm);
        Ok(rest
            .into_iter()
            .zip(answers)
            .filter(|it| it.1 == Answer::Unsat)
            .map(|it| it.0)
            .collect())
    }

    fn confirm(&mut self, pool: &Pool, model: impl Interpretation) {
        let mut choices = Choices::default();
        choices.extend(pool, self.region, model);
        let failure = replay(&self.task.graph, &choices, ENGINE, &self.budget.share(0.5));
        self.failures.extend(failure.filter(|it| self.task.sites.contains(&it.site)));
    }
}
