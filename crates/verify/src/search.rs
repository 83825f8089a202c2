//! From a Lustre text to findings: how its arrays are read, whether its cycles are none, and the
//! search itself.

use entail_check::failing_streams;
use entail_engines::timeline::Timeline;
use entail_engines::{Finding, Settings, Stop, Strategy, check_system};
use entail_logic::{Fault, Pool, Term};
use entail_lustre::{Lowered, Main, Program, Smallness};
use entail_solver::{Budget, Context};
use entail_systems::TransitionSystem;

/// What each step gets of the time that is left.
mod share {
    pub const WHOLE_ARRAYS: f64 = 0.25;
    pub const CYCLES: f64 = 0.3;
    pub const SMALLEST_RUNS: f64 = 0.05;
    /// Where small runs may have to be looked for afterwards.
    pub const ALL_RUNS: f64 = 0.75;
}

/// The steps of the small runs that are looked for first.
const FIRST_STEPS: usize = 2;
const SMALLEST: Smallness = Smallness { entries: 2, has_any_default: false };
/// Those that are looked for last.
const SMALL: [Smallness; 4] = [
    SMALLEST,
    Smallness { entries: 2, has_any_default: true },
    Smallness { entries: 6, has_any_default: true },
    Smallness { entries: 32, has_any_default: true },
];

/// Keeps large arrays whole if all is proved that way, since such a proof does not grow with them.
/// Else the arrays are rows of scalars where they can be, with which the engines can do more.
pub fn read(text: &str, settings: &Settings, budget: &Budget) -> Result<Program, Fault> {
    let whole =
        entail_lustre::read_with_whole_arrays(text).filter(|_| settings.engine == Strategy::Auto);
    match whole {
        Some(whole)
            if !whole.needs_whole_arrays()
                && !is_proved(&whole, &budget.share(share::WHOLE_ARRAYS)) =>
        {
            entail_lustre::read(text)
        }
        Some(whole) => Ok(whole),
        None => entail_lustre::read(text),
    }
}

fn is_proved(program: &Program, budget: &Budget) -> bool {
    let is_safe = |finding: &Finding| matches!(finding, Finding::Safe { .. });
    program.mains.iter().all(|main| {
        let (pool, budget) = (&mut Pool::new(), budget.part());
        let Ok(lowered) = main.lower(pool) else { return false };
        let mut stop_at_a_failure = |_: &mut Pool, findings: &[Finding]| {
            if findings.iter().any(|it| matches!(it, Finding::Unsafe { .. })) {
                budget.cancel();
            }
        };
        let findings = check_system(
            &Context::new(),
            pool,
            &lowered.system,
            &Settings::default(),
            &budget,
            &mut stop_at_a_failure,
        );
        findings.iter().all(is_safe)
    })
}

/// Accepts a cycle if it is proved that no step takes it.
pub fn lower(main: &Main, pool: &mut Pool, budget: &Budget) -> Result<Lowered, Fault> {
    let mut lowered = main.lower_with_cycles(pool)?;
    let Some(cycle) = lowered.cycle.take() else { return Ok(lowered) };
    let (pool, budget) = (&mut pool.clone(), budget.share(share::CYCLES));
    match check_system(
        &Context::new(),
        pool,
        &cycle.system,
        &Settings::default(),
        &budget,
        &mut |_, _| {},
    )[..]
    {
        [Finding::Safe { .. }] => Ok(lowered),
        [Finding::Unsafe { .. }] => Err(cycle.error),
        _ => Err(Fault { unsupported: true, ..cycle.warning }),
    }
}

/// One finding for each property, as from [`check_system`]. Where runs can have large data, those
/// with little are looked for before and after.
pub fn search(
    context: &Context,
    pool: &mut Pool,
    (main, lowered): (&Main, &Lowered),
    settings: &Settings,
    budget: &Budget,
    progress: &mut dyn FnMut(&mut Pool, &[Finding]),
) -> Vec<Finding> {
    if !lowered.has_large_runs(pool) || settings.recorder.is_on() {
        return check_system(context, pool, &lowered.system, settings, budget, progress);
    }
    let open = (0..main.properties.len()).collect();
    let unknown =
        Finding::Unknown { reason: Stop::OutOfTime, depth: 0, counterexample_to_induction: None };
    let mut search = Search {
        context,
        main,
        lowered,
        timeline: &settings.timeline,
        findings: vec![unknown; main.properties.len()],
        open,
    };
    let depth = Some(settings.depth.map_or(FIRST_STEPS, |depth| depth.min(FIRST_STEPS)));
    search.small_runs(pool, SMALLEST, depth, &budget.share(share::SMALLEST_RUNS));
    let system =
        TransitionSystem { properties: search.open_properties(), ..lowered.system.clone() };
    if !search.open.is_empty() {
        let found = check_system(
            context,
            pool,
            &system,
            settings,
            &budget.share(share::ALL_RUNS),
            &mut |_, _| {},
        );
        search.keep(pool, found, true);
        search.shrink(pool, &budget.share(share::SMALLEST_RUNS));
    }
    for (round, smallness) in SMALL.into_iter().enumerate() {
        if !search.open.is_empty() {
            progress(pool, &search.findings);
            search.small_runs(
                pool,
                smallness,
                settings.depth,
                &budget.share(1.0 / (SMALL.len() - round) as f64),
            );
        }
    }
    search.findings
}

struct Search<'a> {
    context: &'a Context,
    main: &'a Main,
    lowered: &'a Lowered,
    timeline: &'a Timeline,
    findings: Vec<Finding>,
    /// The properties with neither a proof nor a run that the interpreter confirms.
    open: Vec<usize>,
}

impl Search<'_> {
    fn open_properties(&self) -> Vec<Term> {
        self.open.iter().map(|&it| self.lowered.system.properties[it]).collect()
    }

    fn small_runs(
        &mut self,
        pool: &mut Pool,
        smallness: Smallness,
        depth: Option<usize>,
        budget: &Budget,
    ) {
        let system = self.lowered.small_runs(pool, &self.open_properties(), smallness);
        let timeline = self.timeline.clone();
        let settings = Settings { engine: Strategy::Bmc, depth, timeline, ..Settings::default() };
        let found = check_system(self.context, pool, &system, &settings, budget, &mut |_, _| {});
        self.keep(pool, found, false);
    }

    /// Puts small runs in place of those that were found, where there are some.
    fn shrink(&mut self, pool: &mut Pool, budget: &Budget) {
        let length = |at: usize| match &self.findings[at] {
            Finding::Unsafe { trace, .. }
                if trace.steps.len() > FIRST_STEPS && !self.open.contains(&at) =>
            {
                Some((at, trace.steps.len()))
            }
            _ => None,
        };
        let (failed, lengths): (Vec<usize>, Vec<usize>) =
            (0..self.findings.len()).filter_map(length).unzip();
        let open = std::mem::replace(&mut self.open, failed);
        if let Some(longest) = lengths.into_iter().max() {
            self.small_runs(pool, SMALLEST, Some(longest), budget);
        }
        self.open = open;
    }

    /// `found` is about the open properties. Of small runs, only a confirmed failure says anything.
    fn keep(&mut self, pool: &Pool, found: Vec<Finding>, is_of_all_runs: bool) {
        for (property, finding) in std::mem::take(&mut self.open).into_iter().zip(found) {
            let is_settled = match &finding {
                Finding::Safe { .. } => is_of_all_runs,
                Finding::Unsafe { trace, .. } => {
                    failing_streams(pool, (self.main, self.lowered), trace, property).is_ok()
                }
                Finding::Unknown { .. } => false,
            };
            if is_settled || is_of_all_runs {
                self.findings[property] = finding;
            }
            self.open.extend((!is_settled).then_some(property));
        }
    }
}
