//! Whether any run gets to a place. If none gets to an assertion, its proof is empty.

use std::sync::Arc;
use std::time::{Duration, Instant};

use entail_c::automaton::{Scalar, SiteId, SiteKind, Word};
use entail_c::horn::Graph;
use entail_c::{Environment, Interpreter, Label, Source};
use entail_engines::Settings;
use entail_logic::Span;
use entail_solver::Budget;
use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::race::{Task, race};
use super::runs::Random;

/// The steps of a run, and how many such runs are tried before any solver is.
const TRIES: [(u64, usize); 3] = [(300, 40), (5_000, 40), (300_000, 3)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Reached,
    /// With a proof that has been checked.
    Never,
    Unknown,
}

/// Notes the probes that a run passes, and lets it go on.
struct Watching<'a> {
    random: Random<'a>,
    passed: &'a mut FxHashMap<usize, bool>,
}

impl Environment for Watching<'_> {
    fn input(&mut self, label: Label, source: Source, scalar: Scalar) -> Word {
        match source {
            Source::Register(register) if let Some(passed) = self.passed.get_mut(&register) => {
                *passed = true;
                0
            }
            _ => self.random.input(label, source, scalar),
        }
    }

    fn indeterminate(&mut self, source: Source, scalar: Scalar) -> Word {
        self.random.indeterminate(source, scalar)
    }
}

/// For each place. `probed` gives the program with a probe at each of some places.
pub fn reach(
    places: &[Span],
    probed: &dyn Fn(&[Span]) -> Option<Graph>,
    budget: &Budget,
) -> Vec<Reach> {
    let mut found = vec![Reach::Unknown; places.len()];
    let open = |found: &[Reach]| -> Vec<Span> {
        places.iter().zip(found).filter(|it| *it.1 == Reach::Unknown).map(|it| *it.0).collect()
    };
    for search in [by_runs, by_all_searches] {
        let open = open(&found);
        let Some(graph) = (!open.is_empty()).then(|| probed(&open)).flatten() else { break };
        let graph = Arc::new(graph);
        // A macro can put several probes at one place.
        let mut at_place: FxHashMap<(usize, usize), Reach> = FxHashMap::default();
        for (site, reach) in search(&graph, budget) {
            let span = graph.program.sites[site].span;
            let known = at_place.entry((span.start, span.end)).or_insert(reach);
            if *known != Reach::Reached && reach != Reach::Never {
                *known = reach;
            }
        }
        for (place, found) in places.iter().zip(&mut found) {
            *found = at_place.get(&(place.start, place.end)).copied().unwrap_or(*found);
        }
    }
    found
}

fn probes(graph: &Graph) -> impl Iterator<Item = (SiteId, usize)> {
    graph.program.sites.iter().enumerate().filter_map(|(id, site)| match site.kind {
        SiteKind::Probe(input) => Some((id, input)),
        _ => None,
    })
}

fn by_runs(graph: &Arc<Graph>, budget: &Budget) -> Vec<(SiteId, Reach)> {
    let (interpreter, constants) = (Interpreter::new(&graph.program), graph.constants());
    let mut passed: FxHashMap<_, _> = probes(graph).map(|(_, input)| (input, false)).collect();
    let mut rng = Rng::with_seed(0);
    for steps in TRIES.into_iter().flat_map(|(steps, count)| std::iter::repeat_n(steps, count)) {
        if passed.values().all(|&passed| passed) {
            break;
        }
        let random = Random::new(&mut rng, &constants, steps, budget);
        let watching = &mut Watching { random, passed: &mut passed };
        interpreter.run(watching, steps);
    }
    let reach = |input| if passed[&input] { Reach::Reached } else { Reach::Unknown };
    probes(graph).map(|(site, input)| (site, reach(input))).collect()
}

fn by_all_searches(graph: &Arc<Graph>, budget: &Budget) -> Vec<(SiteId, Reach)> {
    let mut found: FxHashMap<_, _> =
        probes(graph).map(|(site, _)| (site, Reach::Unknown)).collect();
    loop {
        let sites = probes(graph).map(|it| it.0).filter(|site| found[site] == Reach::Unknown);
        // A limit of zero has the first answer taken, and no invariant worded.
        let (settings, started, limit) = (Settings::default(), Instant::now(), Duration::ZERO);
        let task = Task {
            graph: graph.clone(),
            sites: sites.collect(),
            settings,
            searched: Default::default(),
            started,
            limit,
        };
        let Some(Ok(report)) = (!task.sites.is_empty()).then(|| race(&task, budget, budget)) else {
            return found.into_iter().collect();
        };
        found.extend(report.safe.into_iter().flat_map(|it| it.0).map(|it| (it, Reach::Never)));
        found.extend(report.failures.iter().map(|failure| (failure.site, Reach::Reached)));
    }
}
