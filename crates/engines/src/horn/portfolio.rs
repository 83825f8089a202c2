//! Runs engines side by side on the preprocessed clauses, and checks what they find.

use std::sync::{Arc, mpsc};
use std::time::Duration;

use entail_logic::Pool;
use entail_solver::{Budget, Certificate, Context};
use entail_systems::{HornSystem, Solution};

use super::evidence::check_solution;
use super::lane::{Lane, Plan};
use super::passes::{Reduced, preprocess};
use super::pdr::Statistics;
use super::{OUT_OF_TIME, Outcome};
use crate::{Settings, Strategy, threads, wire};

/// The share of the time that the search gets. The rest is for checking a late witness.
const SEARCHING: f64 = 0.94;
/// How long engines whose time is up get to say how far they came.
const GRACE: Duration = Duration::from_millis(100);
/// In `auto`, PDR gets the cores that the other engines leave, up to this many.
const MOST_WORKERS: usize = 4;

#[derive(Clone, Debug)]
pub struct Verdict {
    /// Checked against the system as it was given.
    pub outcome: Outcome,
    /// The one that found it.
    pub engine: Option<Strategy>,
    /// If PDR ran to its end.
    pub statistics: Option<Statistics>,
    /// Of a solution.
    pub certificate: Option<Certificate>,
}

/// Most derivations are shallow, so `bmc` comes early and briefly. Spacer's second turn starts from
/// the invariants that have been proved by then.
fn plans(engine: Strategy) -> Vec<Plan> {
    use Strategy::{Bmc, Invariants, Pdr, Spacer};
    let after = Duration::from_millis;
    match engine {
        Strategy::Auto => vec![
            (after(0), vec![(Spacer, 0.5), (Spacer, 1.0)]),
            (after(0), vec![(Bmc, 0.003), (Invariants, 0.7), (Bmc, 1.0)]),
            (after(150), vec![(Bmc, 0.03)]),
            (after(1200), vec![(Pdr, 1.0)]),
        ],
        _ => vec![(after(0), vec![(engine, 1.0)])],
    }
}

pub fn check_horn(
    context: &Context,
    pool: &mut Pool,
    system: &HornSystem,
    settings: &Settings,
    budget: &Budget,
) -> Verdict {
    let mut settings = settings.clone();
    if settings.engine == Strategy::Auto {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        settings.threads = cores.max(settings.threads).saturating_sub(2).clamp(1, MOST_WORKERS);
    }
    let reduced = preprocess(pool, system);
    let mut referee = Referee { context, reduced: Some(&reduced), budget };
    let (mut plans, mut statistics) = (plans(settings.engine), None);
    let why = loop {
        let searched = referee.reduced.map_or(system, |reduced| &reduced.system);
        let (engine, found) = race(pool, searched, &plans, &settings, budget, &mut statistics);
        if let Outcome::Unknown(why) = found {
            break why;
        }
        let carried = referee.carry_back(pool, &found);
        let fault = match carried.and_then(|carried| referee.check(pool, system, carried)) {
            Ok((outcome, certificate)) => {
                return Verdict { outcome, engine, statistics, certificate };
            }
            Err(fault) => fault,
        };
        // The search starts again without what was to blame: the preprocessing, or the engine.
        if referee.reduced.is_some() && referee.check(pool, searched, found).is_ok() {
            referee.reduced = None;
        } else {
            plans.iter_mut().for_each(|(_, turns)| turns.retain(|turn| Some(turn.0) != engine));
            plans.retain(|(_, turns)| !turns.is_empty());
        }
        if plans.is_empty() || budget.is_spent() {
            break format!("a witness was found, but did not pass its check: {fault}");
        }
    };
    Verdict { outcome: Outcome::Unknown(why), engine: None, statistics, certificate: None }
}

/// The first witness that an engine finds. All then stop, which leaves the cores to its check.
fn race(
    pool: &mut Pool,
    system: &HornSystem,
    plans: &[Plan],
    settings: &Settings,
    budget: &Budget,
    statistics: &mut Option<Statistics>,
) -> (Option<Strategy>, Outcome) {
    let (system, proved) = (Arc::new(system.clone()), Arc::default());
    let (searching, (reports, inbox)) = (budget.share(SEARCHING), mpsc::channel());
    for plan in plans.iter().cloned() {
        let lane = Lane {
            pool: pool.clone(),
            system: system.clone(),
            settings: settings.clone(),
            proved: Arc::clone(&proved),
            budget: searching.clone(),
            reports: reports.clone(),
        };
        threads::detach(move || lane.run(plan));
    }
    drop(reports);

    let mut why = None;
    while let Ok(report) = inbox.recv_timeout(searching.remaining() + GRACE) {
        *statistics = report.statistics.or(*statistics);
        let found = match report.outcome {
            Outcome::Safe(_) => Outcome::Safe(Solution(wire::decode(pool, &report.texts))),
            Outcome::Unknown(reason) => {
                why = Some(reason);
                continue;
            }
            derivation => derivation,
        };
        searching.cancel();
        return (Some(report.engine), found);
    }
    let why = why.filter(|_| !searching.is_spent()).unwrap_or(OUT_OF_TIME.into());
    (None, Outcome::Unknown(why))
}

struct Referee<'a> {
    context: &'a Context,
    /// What the engines work on, unless that is the system itself.
    reduced: Option<&'a Reduced>,
    budget: &'a Budget,
}

impl Referee<'_> {
    fn carry_back(&self, pool: &mut Pool, found: &Outcome) -> Result<Outcome, String> {
        let (context, budget) = (self.context, self.budget);
        let carried = match (self.reduced, found) {
            (Some(reduced), Outcome::Safe(solution)) => {
                let is_whole = solution.0.len() == reduced.system.predicates.len();
                let carried = is_whole.then(|| reduced.solution(context, pool, solution, budget));
                carried.flatten().map(Outcome::Safe)
            }
            (Some(reduced), Outcome::Unsafe(derivation)) => {
                derivation.check(pool, &reduced.system)?;
                reduced.derivation(context, pool, derivation, budget).map(Outcome::Unsafe)
            }
            _ => Some(found.clone()),
        };
        carried.ok_or("it did not fit the clauses as they were given".into())
    }

    fn check(
        &self,
        pool: &mut Pool,
        system: &HornSystem,
        found: Outcome,
    ) -> Result<(Outcome, Option<Certificate>), String> {
        let certificate = match &found {
            Outcome::Safe(solution) => Some(
                check_solution(self.context, pool, system, solution, self.budget)
                    .map_err(|why| why.to_string())?,
            ),
            Outcome::Unsafe(derivation) => derivation.check(pool, system).map(|_| None)?,
            Outcome::Unknown(reason) => return Err(reason.clone()),
        };
        Ok((found, certificate))
    }
}
