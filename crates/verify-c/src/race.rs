//! Races the searches, until one of them settles a site.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use entail_c::automaton::SiteId;
use entail_c::horn::{Clauses, Encoding, Graph};
use entail_engines::horn::Features;
use entail_engines::schedule::{Engine, Heard, Lane, Race};
use entail_engines::timeline::{Ending, Label};
use entail_engines::{Settings, Stop, Strategy, tuning};
use entail_logic::Pool;
use entail_solver::Budget;

use super::inductive::{self, Encodings};
use super::plans::{Fit, Search, Shape, of_limit, plan, share};
use super::witness::Witness;
use super::{Counterexample, Proof, Searched, bounded, domains, ranges, runs, values, windows};

/// Runs come first, alone, for this long.
const FIRST_RUNS: Duration = Duration::from_millis(4);
/// A program with so few edges is small.
const SMALL_EDGES: usize = 30;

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

/// What settles some of a task's sites. A search's report has a witness in place of the proof.
pub(super) struct Report<P = Proof> {
    pub failures: Vec<Counterexample>,
    pub safe: Option<(Vec<SiteId>, P)>,
}

/// What the searches of one race share.
pub(super) struct Arena {
    task: Task,
    shape: Shape,
    encodings: Encodings,
}

impl<P> Report<P> {
    pub fn failed(failure: Counterexample) -> Report<P> {
        Report { failures: vec![failure], safe: None }
    }

    pub fn safe(sites: &[SiteId], why: P) -> Report<P> {
        Report { failures: Vec::new(), safe: Some((sites.to_vec(), why)) }
    }
}

impl Report<Witness> {
    /// Invariants explain more than an unrolling or cases, and a failure under gcc convinces more.
    /// Other inputs may fail in fewer rounds, which a harness can get through.
    fn is_second_best(&self, graph: &Graph) -> bool {
        let is_listed =
            matches!(self.safe, Some((_, Witness::Unrolling { .. } | Witness::Cases(_))));
        let is_weak = |it: &Counterexample| {
            !it.is_portable || it.story.leaps.iter().any(|leap| leap.rounds > u32::MAX.into())
        };
        is_listed && !graph.is_straight() || self.failures.iter().any(is_weak)
    }

    pub fn checked(self, task: &Task, budget: &Budget) -> Result<Report, Stop> {
        let Report { failures, safe } = self;
        let proved = safe.map(|(sites, witness)| {
            witness.proof(task, &sites, budget).map(|proof| (sites, proof))
        });
        match proved.transpose() {
            Err(stop) if failures.is_empty() => Err(stop),
            proved => Ok(Report { failures, safe: proved.ok().flatten() }),
        }
    }
}

impl Arena {
    fn encoding(&self, fit: Fit) -> Encoding {
        match (fit, self.shape.suits_integers) {
            (Fit::Better, true) | (Fit::Other, false) => Encoding::Integers,
            _ => Encoding::Bits,
        }
    }
}

impl Engine<Arena> for Search {
    type Found = Report<Witness>;

    fn label(self, arena: &Arena) -> Label {
        let (engine, fit) = match self {
            Search::Runs => (runs::ENGINE, None),
            Search::Values => (values::ENGINE, None),
            Search::Ranges => (ranges::ENGINE, None),
            Search::Windows => (windows::ENGINE, Some(Fit::Better)),
            Search::Domains => (domains::ENGINE, None),
            Search::Unrolling(fit) => (bounded::ENGINE, Some(fit)),
            Search::Clauses(fit, engine) => (engine.name(), Some(fit)),
        };
        Label { engine, encoding: fit.map(|fit| inductive::encoding_name(arena.encoding(fit))) }
    }

    fn search(self, arena: &Arena, lane: &Lane<Self::Found>) -> Result<(), Stop> {
        let Arena { task, encodings, .. } = arena;
        let encoding = |fit| arena.encoding(fit);
        let encoded = |fit| encodings.get(task, encoding(fit));
        (lane.tell)(match self {
            Search::Runs => runs::search(task, &lane.budget),
            Search::Values => inductive::by_values(task, encoded(Fit::Better), lane),
            Search::Ranges => ranges::search(task, &lane.budget),
            Search::Windows => windows::search(task, encoded(Fit::Better), lane),
            Search::Domains => domains::search(task, &lane.budget),
            Search::Unrolling(fit) => bounded::search(task, encoding(fit), lane),
            Search::Clauses(fit, engine) => inductive::search(task, encoded(fit), engine, lane),
        }?);
        Ok(())
    }
}

/// Whether linear arithmetic says all that the program does, and what its clauses are then like.
pub(super) fn in_integers(task: &Task) -> (bool, Features) {
    let pool = &mut Pool::new();
    let clauses = Clauses::new(pool, &task.graph, Encoding::Integers);
    let system = clauses.system(pool, &task.sites).0;
    (clauses.is_exact && tuning::is_linear(pool, &system.terms()), Features::of(pool, &system))
}

pub(super) fn race(task: &Task, budget: &Budget, whole: &Budget) -> Result<Report, Stop> {
    let (graph, mut second_best) = (&task.graph, VecDeque::new());
    if task.settings.engine == Strategy::Auto {
        let turn = task.settings.timeline.begin(runs::ENGINE);
        let found = runs::search(task, &budget.within(FIRST_RUNS));
        turn.end(if found.is_ok() { Ending::Stopped } else { Ending::OutOfTime });
        match found {
            Ok(report) if report.is_second_best(graph) => second_best.push_back((report, turn)),
            Ok(report) => return report.checked(task, budget).inspect(|_| turn.judge(Ok(()))),
            Err(unforeseen @ Stop::Unconfirmed(_)) => return Err(unforeseen),
            Err(_) => {}
        }
    }
    let (is_straight, has_floats) = (graph.is_straight(), graph.has_floats());
    let edges: usize = graph.program.functions.iter().map(|it| it.edges.len()).sum();
    let (suits_integers, features) =
        if has_floats { Default::default() } else { in_integers(task) };
    let shape =
        Shape { is_straight, has_floats, loops: graph.loops(), edges, suits_integers, features };
    let arena = Arc::new(Arena { task: task.clone(), shape, encodings: Encodings::default() });
    let mut race =
        Race::start(&plan(task.settings.engine, shape), arena, &task.settings.timeline, budget);

    let patience =
        if edges <= SMALL_EDGES { of_limit::PATIENCE_IF_SMALL } else { of_limit::PATIENCE };
    let patience = task.started + task.limit.mul_f64(patience);
    loop {
        let (report, turn) = match race.hear(second_best.front().map(|_| patience)) {
            Some(Heard { found, turn, .. }) if found.is_second_best(graph) => {
                second_best.push_back((found, turn));
                continue;
            }
            Some(Heard { found, turn, .. }) => (found, turn),
            None => second_best.pop_front().ok_or_else(|| race.why_no_answer())?,
        };
        let checking = budget.remaining().max(whole.remaining().mul_f64(share::CHECK));
        let checked = report.checked(task, &whole.within(checking));
        turn.judge(checked.as_ref().map(drop));
        match checked {
            Ok(report) => return Ok(report),
            Err(stop) => race.note(stop),
        }
    }
}
