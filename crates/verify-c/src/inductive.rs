//! The program's Horn clauses, given to the engines for those.

use std::sync::{Arc, Mutex};

use entail_c::horn::{Choices, Clauses, Encoding};
use entail_check::failing_choices;
use entail_engines::horn::{self, Problem};
use entail_engines::schedule::Lane;
use entail_engines::{Settings, Stop, Strategy, locked};
use entail_logic::Pool;
use entail_solver::{Budget, cores};
use entail_systems::Derivation;

use super::plans::share;
use super::race::{Report, Task};
use super::vocabulary::ProgramVocabulary;
use super::witness::Witness;
use super::{Counterexample, values};

/// The rounds of a leap that are spelled out for their inputs.
const MOST_ROUNDS: u64 = 120_000;

pub(super) struct Encoded {
    pub encoding: Encoding,
    pub clauses: Clauses,
    pub problem: Problem,
    /// For each clause, its block.
    sources: Vec<usize>,
    pub pool: Pool,
}

/// Each is made by the first search that needs it.
#[derive(Default)]
pub(super) struct Encodings([Mutex<Option<Arc<Encoded>>>; 2]);

impl Encodings {
    pub fn get(&self, task: &Task, encoding: Encoding) -> Arc<Encoded> {
        let encode = || {
            let mut pool = Pool::new();
            let clauses = Clauses::new(&mut pool, &task.graph, encoding);
            let (system, sources) = clauses.system(&mut pool, &task.sites);
            let problem = Problem::new(&mut pool, &system);
            Arc::new(Encoded { encoding, clauses, problem, sources, pool })
        };
        let slot = &self.0[usize::from(encoding == Encoding::Bits)];
        cores::idle(|| locked(slot)).get_or_insert_with(encode).clone()
    }
}

pub(super) fn encoding_name(encoding: Encoding) -> &'static str {
    if encoding == Encoding::Bits { "bit-vectors" } else { "integers" }
}

pub(super) fn search(
    task: &Task,
    encoded: Arc<Encoded>,
    engine: Strategy,
    lane: &Lane<Report<Witness>>,
) -> Result<Report<Witness>, Stop> {
    let (Encoded { encoding, clauses, problem, sources, .. }, mut pool) =
        (&*encoded, encoded.pool.clone());
    // The encodings race, so each has a tape of its own, and one that lost is not kept.
    let recorder = task.settings.recorder.fresh().about(&task.sites);
    let settings = Settings { recorder, ..task.settings.clone() };
    let found = problem.solve(engine, &mut pool, &settings, lane);
    if let Some(tape) = settings.recorder.take().filter(|_| !lane.finishing.is_spent()) {
        let mut tape =
            tape.spelled(&pool, &ProgramVocabulary::new(&task.graph, clauses, problem.given()));
        tape.steps.iter_mut().for_each(|step| step.encoding = Some(encoding_name(*encoding)));
        task.settings.recorder.append(tape);
    }
    let replay = |pool: &Pool, derivation: &Derivation| {
        let choices = clauses.choices(pool, sources, derivation);
        failure(task, &choices, engine.name(), lane.finishing).map(Report::failed)
    };
    match found? {
        horn::Witness::Safe(solution) => {
            let (engine, pool) = (engine.name(), Box::new(pool));
            Ok(Report::safe(&task.sites, Witness::Solution { engine, encoded, pool, solution }))
        }
        horn::Witness::Unsafe(derivation) => replay(&pool, &derivation),
        // The interpreter makes its own leaps, so single rounds matter only if they take inputs.
        horn::Witness::Long(long) => replay(&pool, &long.derivation).or_else(|why| {
            replay(&pool, &long.spelled_out(&pool, MOST_ROUNDS).ok_or(why)?.derivation)
        }),
    }
}

pub(super) fn by_values(
    task: &Task,
    encoded: Arc<Encoded>,
    lane: &Lane<Report<Witness>>,
) -> Result<Report<Witness>, Stop> {
    let mut pool = Box::new(encoded.pool.clone());
    let solution = values::solve(lane.context, &mut pool, encoded.problem.given(), &lane.budget)
        .ok_or(Stop::Incomplete("the variables' constant values do not rule out a failure"))?;
    Ok(Report::safe(
        &task.sites,
        Witness::Solution { engine: values::ENGINE, encoded, pool, solution },
    ))
}

/// The run on these choices, if it fails at one of the task's sites.
pub(super) fn failure(
    task: &Task,
    choices: &Choices,
    engine: &'static str,
    budget: &Budget,
) -> Result<Counterexample, Stop> {
    let run = failing_choices(&task.graph, choices, &budget.share(share::REPLAY));
    (run.filter(|run| task.sites.contains(&run.site)).map(|run| Counterexample { engine, run }))
        .ok_or(Stop::unconfirmed(
            "a failing path was found, but the interpreter did not confirm it",
        ))
}
