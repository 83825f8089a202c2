//! The program's Horn clauses, given to the engines for those.

use entail_c::horn::{Clauses, Encoding};
use entail_logic::Pool;
use entail_solver::{Budget, Context};

use super::invariants::invariants;
use super::race::{Report, Task};
use super::vocabulary::ProgramVocabulary;
use super::{Proof, replay, values};
use entail_engines::Settings;
use entail_engines::horn::evidence::check_solution;
use entail_engines::horn::{Outcome, check_horn};

pub(super) const UNCONFIRMED: &str =
    "the clauses have a failing path, but the interpreter did not confirm it";

pub(super) fn search(task: &Task, encoding: Encoding, budget: &Budget) -> Result<Report, String> {
    let (context, pool) = (Context::new(), &mut Pool::new());
    let clauses = Clauses::new(pool, &task.graph, encoding);
    let (system, sources) = clauses.system(pool, &task.sites);
    // The encodings race, so each has a tape of its own, and one that lost is not kept.
    let recorder = task.settings.recorder.fresh().about(&task.sites);
    let settings = Settings { recorder, ..task.settings.clone() };
    let verdict = check_horn(&context, pool, &system, &settings, &budget.share(0.97));
    if let Some(tape) = settings.recorder.take().filter(|_| !budget.is_spent()) {
        let mut tape = tape.spelled(pool, &ProgramVocabulary::new(&task.graph, &clauses, &system));
        let name = if encoding == Encoding::Bits { "bit-vectors" } else { "integers" };
        tape.steps.iter_mut().for_each(|step| step.encoding = Some(name));
        task.settings.recorder.append(tape);
    }
    let engine = verdict.engine.unwrap_or_default().name();
    match (verdict.outcome, verdict.certificate) {
        (Outcome::Safe(solution), Some(certificate)) => {
            let subject = (&*task.graph, &clauses, &system);
            let invariants =
                invariants(&context, pool, subject, &solution, &explaining(task, budget));
            Ok(proved(task, Proof { engine, certificate: certificate.script(pool), invariants }))
        }
        (Outcome::Unsafe(derivation), _) => {
            let choices = clauses.choices(pool, &sources, &derivation);
            let failure = replay(&task.graph, &choices, engine, &budget.share(0.1));
            let failure = failure.filter(|it| task.sites.contains(&it.site)).ok_or(UNCONFIRMED)?;
            Ok(Report::failed(vec![failure]))
        }
        (Outcome::Unknown(reason), _) => Err(reason),
        (Outcome::Safe(_), None) => Err("the solution came without a certificate".into()),
    }
}

pub(super) fn by_values(
    task: &Task,
    encoding: Encoding,
    budget: &Budget,
) -> Result<Report, String> {
    let (context, pool) = (Context::new(), &mut Pool::new());
    let clauses = Clauses::new(pool, &task.graph, encoding);
    let system = clauses.system(pool, &task.sites).0;
    let solution = values::solve(&context, pool, &system, &budget.share(0.8))
        .ok_or("the variables' constant values do not rule out a failure")?;
    let certificate = check_solution(&context, pool, &system, &solution, budget)
        .map_err(|why| why.to_string())?;
    let subject = (&*task.graph, &clauses, &system);
    let invariants = invariants(&context, pool, subject, &solution, &explaining(task, budget));
    Ok(proved(
        task,
        Proof { engine: values::ENGINE, certificate: certificate.script(pool), invariants },
    ))
}

pub(super) fn explaining(task: &Task, budget: &Budget) -> Budget {
    budget.within(task.limit / 100)
}

pub(super) fn proved(task: &Task, proof: Proof) -> Report {
    Report { failures: Vec::new(), proved: Some((task.sites.clone(), proof)) }
}
