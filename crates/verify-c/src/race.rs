//! Runs the searches side by side, until one of them settles a site.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use entail_c::automaton::SiteId;
use entail_c::horn::{Clauses, Encoding, Graph};
use entail_logic::{Pool, Term};
use entail_solver::Budget;
use entail_systems::Clause;

use super::{Counterexample, OUT_OF_TIME, Proof, Searched, bounded, inductive, runs};
use entail_engines::{Settings, Strategy, threads, tuning};

/// Runs come first, alone, for this long.
const FIRST_RUNS: Duration = Duration::from_millis(4);
/// The share of the time limit for which a second-best answer waits for a better one.
const PATIENCE: f64 = 0.02;
/// A program with so few edges is likely a lesson, whose point is the invariant.
const SMALL_EDGES: usize = 30;
const PATIENCE_IF_SMALL: f64 = 0.1;

#[derive(Clone)]
pub(super) struct Task {
    pub graph: Arc<Graph>,
    pub sites: Vec<SiteId>,
    pub settings: Settings,
    pub searched: Searched,
    /// Of the whole verification.
    pub started: Instant,
    pub limit: Duration,
}

#[derive(Default)]
pub(super) struct Report {
    pub failures: Vec<Counterexample>,
    pub proved: Option<(Vec<SiteId>, Proof)>,
}

#[derive(Clone, Copy)]
enum Search {
    Runs,
    Values(Encoding),
    Unrolling(Encoding),
    Clauses(Encoding, Strategy),
}

impl Report {
    pub fn failed(failures: Vec<Counterexample>) -> Report {
        Report { failures, proved: None }
    }

    /// Invariants explain more than an unrolling, and a failure under gcc convinces more.
    fn is_second_best(&self, graph: &Graph) -> bool {
        let is_unrolled = self.proved.as_ref().is_some_and(|it| it.1.engine == bounded::ENGINE);
        is_unrolled && !graph.is_straight() || self.failures.iter().any(|it| !it.is_portable)
    }
}

impl Search {
    /// A report that settles some of the task's sites, or why there is none.
    fn run(self, mut task: Task, budget: &Budget) -> Result<Report, String> {
        match self {
            Search::Values(encoding) => inductive::by_values(&task, encoding, budget),
            Search::Runs => runs::search(&task, budget),
            Search::Unrolling(encoding) => bounded::search(&task, encoding, budget),
            Search::Clauses(encoding, engine) => {
                task.settings.engine = engine;
                inductive::search(&task, encoding, budget)
            }
        }
    }
}

/// Whether linear arithmetic says all that the program does.
pub(super) fn suits_integers(task: &Task) -> bool {
    let pool = &mut Pool::new();
    let clauses = Clauses::new(pool, &task.graph, Encoding::Integers);
    let system = clauses.system(pool, &task.sites).0;
    let terms: Vec<Term> = system.clauses.iter().flat_map(Clause::terms).collect();
    clauses.is_exact && tuning::is_linear(pool, &terms)
}

/// Each with the shares of the time after which it starts, and which it then has.
fn searches(task: &Task) -> Vec<(Search, f64, f64)> {
    use Encoding::{Bits, Integers};
    use Search::{Clauses, Runs, Unrolling, Values};
    use Strategy::{Auto, Bmc, Invariants};
    let has_floats = task.graph.has_floats();
    let (first, second) =
        if !has_floats && suits_integers(task) { (Integers, Bits) } else { (Bits, Integers) };
    let mut searches = vec![(Runs, 0.002, 1.0), (Unrolling(first), 0.0, 1.0)];
    searches.extend((!task.graph.is_straight()).then_some((Values(first), 0.025, 1.0)));
    match task.settings.engine {
        Bmc => return vec![(Unrolling(first), 0.0, 1.0)],
        Auto if task.graph.is_straight() => {
            searches.extend((!has_floats).then_some((Unrolling(second), 0.01, 1.0)));
        }
        Auto if has_floats => searches.push((Clauses(Bits, Invariants), 0.03, 0.5)),
        // Equations that hold only modulo a power of two are found sooner over bit-vectors.
        Auto if first == Integers => {
            searches[1].2 = 0.4;
            searches.push((Clauses(Integers, Auto), 0.0, 1.0));
            searches.push((Clauses(Bits, Invariants), 0.02, 0.2));
        }
        Auto => {
            searches.extend([(Clauses(Integers, Auto), 0.0, 1.0), (Clauses(Bits, Auto), 0.02, 1.0)])
        }
        engine => {
            return vec![(Clauses(first, engine), 0.0, 1.0), (Clauses(second, engine), 0.02, 1.0)];
        }
    }
    searches
}

pub(super) fn race(task: &Task, budget: &Budget) -> Result<Report, String> {
    let mut best = None;
    if task.settings.engine == Strategy::Auto {
        best = match runs::search(task, &budget.within(FIRST_RUNS)) {
            Err(why) if why == runs::UNFORESEEN => return Err(why),
            other => other.ok(),
        };
    }
    let mut best = match best {
        Some(report) if !report.is_second_best(&task.graph) => return Ok(report),
        other => other,
    };
    let (racing, (reports, inbox)) = (budget.share(1.0), mpsc::channel());
    for (search, delay, share) in searches(task) {
        let (task, budget, reports) = (task.clone(), racing.clone(), reports.clone());
        threads::detach(move || {
            std::thread::sleep(budget.remaining().min(Duration::from_secs(10)).mul_f64(delay));
            if !budget.is_spent() {
                let _ = reports.send(search.run(task, &budget.share(share)));
            }
        });
    }
    drop(reports);
    let edges: usize = task.graph.program.functions.iter().map(|it| it.edges.len()).sum();
    let patience = if edges <= SMALL_EDGES { PATIENCE_IF_SMALL } else { PATIENCE };
    let patient_until = task.started + task.limit.mul_f64(patience);
    let mut why = None;
    loop {
        let patience = patient_until.saturating_duration_since(Instant::now());
        match inbox.recv_timeout(if best.is_some() { patience } else { racing.remaining() }) {
            Ok(Ok(report)) if report.is_second_best(&task.graph) => best = best.or(Some(report)),
            Ok(Ok(report)) => break best = Some(report),
            Ok(Err(reason)) => why = Some(reason),
            Err(_) => break,
        }
    }
    let why = why.filter(|_| !racing.is_spent()).unwrap_or(OUT_OF_TIME.into());
    racing.cancel();
    best.ok_or(why)
}
