//! Many properties are checked in groups, each on the part of the system that it depends on.
//!
//! A property may need one of another group as a lemma. So a group gets only a short time, and
//! what is then open is checked together with all that has been proved.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use entail_check::failing_trace;
use entail_logic::{Evaluator, Pool, Term, TermMap, TermSet};
use entail_solver::{Budget, Context};
use entail_systems::{Trace, TransitionSystem};

use super::Finding;
use super::referee::{race, unknown};
use crate::plans::share;
use crate::{Settings, Stop, Strategy};

/// Fewer properties are quicker together, since each group starts its own solvers.
const FEWEST_PROPERTIES: usize = 24;
const SMALLEST_GROUP: usize = 4;
const MOST_GROUPS: usize = 32;
/// Terms visited in all the properties' cones. Beyond that, telling them apart would not pay.
const MOST_VISITS: usize = 2_000_000;
/// A group's time, unless the groups before it have shown that more pays.
const GROUP_TIME: Duration = Duration::from_millis(400);

/// One finding for each property. `progress` gets them all whenever some are settled.
pub fn check_system(
    context: &Context,
    pool: &mut Pool,
    system: &TransitionSystem,
    settings: &Settings,
    budget: &Budget,
    progress: &mut dyn FnMut(&mut Pool, &[Finding]),
) -> Vec<Finding> {
    // A recording tells of one search, and `bmc` alone finishes no group that has a true property.
    let is_whole = settings.recorder.is_on() || settings.engine == Strategy::Bmc;
    let groups = if is_whole { Vec::new() } else { groups(pool, system) };
    if groups.len() < 2 {
        return race(context, pool, system, settings, budget, progress);
    }
    let mut findings =
        vec![unknown(Stop::Incomplete("the search goes on")); system.properties.len()];
    let part = |positions: &[usize]| TransitionSystem {
        properties: positions.iter().map(|&at| system.properties[at]).collect(),
        ..system.clone()
    };
    let apart = budget.share(share::GROUPS);
    let (mut gained, mut wasted, mut slowest) = (Duration::ZERO, Duration::ZERO, Duration::ZERO);
    for mut group in groups {
        group.retain(|&at| is_open(&findings[at]));
        if group.is_empty() {
            continue;
        }
        if apart.is_spent() || wasted > gained + GROUP_TIME {
            break;
        }
        let (started, time) = (Instant::now(), apart.within(GROUP_TIME.max(4 * slowest)));
        let found = race(context, pool, &part(&group), settings, &time, &mut |_, _| {});
        if found.iter().any(is_open) {
            wasted += started.elapsed();
        } else {
            (gained, slowest) = (gained + started.elapsed(), slowest.max(started.elapsed()));
        }
        update(&mut findings, &group, &found);
        // The other engines promise a shortest counterexample, or one of their own.
        if settings.engine == Strategy::Auto {
            found.iter().for_each(|it| try_on_others(pool, system, it, &mut findings, &apart));
        }
        progress(pool, &findings);
    }
    if findings.iter().any(is_open) {
        let may_hold = |&at: &usize| !matches!(findings[at], Finding::Unsafe { .. });
        let rest: Vec<usize> = (0..findings.len()).filter(may_hold).collect();
        let found = race(context, pool, &part(&rest), settings, budget, &mut |pool, found| {
            update(&mut findings, &rest, found);
            progress(pool, &findings);
        });
        update(&mut findings, &rest, &found);
    }
    findings
}

fn is_open(finding: &Finding) -> bool {
    matches!(finding, Finding::Unknown { .. })
}

fn update(findings: &mut [Finding], positions: &[usize], found: &[Finding]) {
    for (&at, finding) in positions.iter().zip(found) {
        if is_open(&findings[at]) {
            findings[at] = finding.clone();
        }
    }
}

/// A run that breaks one property often breaks more, and evaluating costs less than searching.
fn try_on_others(
    pool: &Pool,
    system: &TransitionSystem,
    finding: &Finding,
    findings: &mut [Finding],
    budget: &Budget,
) {
    let Finding::Unsafe { engine, trace } = finding else { return };
    for (last, step) in trace.steps.iter().enumerate().take_while(|_| !budget.is_spent()) {
        let mut step = Evaluator::new(step);
        for (other, &property) in findings.iter_mut().zip(&system.properties) {
            if is_open(other) && step.truth(pool, property) == Some(false) && !budget.is_spent() {
                let start = Trace { steps: trace.steps[..=last].to_vec() };
                if let Some(trace) = failing_trace(pool, system, &start, property) {
                    *other = Finding::Unsafe { engine: *engine, trace };
                }
            }
        }
    }
}

/// The positions of the properties, with those together that depend on the same latches. Those
/// that depend on least come first.
fn groups(pool: &Pool, system: &TransitionSystem) -> Vec<Vec<usize>> {
    let count = system.properties.len();
    let Some(cones) = (count >= FEWEST_PROPERTIES).then(|| latch_cones(pool, system)).flatten()
    else {
        return Vec::new();
    };
    let mut alike: BTreeMap<Vec<Term>, Vec<usize>> = BTreeMap::new();
    cones.into_iter().enumerate().for_each(|(at, cone)| alike.entry(cone).or_default().push(at));
    let mut alike = Vec::from_iter(alike);
    alike.sort_by_key(|(cone, positions)| (cone.len(), positions[0]));
    let (least, mut groups) = (SMALLEST_GROUP.max(count / MOST_GROUPS), Vec::<Vec<usize>>::new());
    for (_, positions) in alike {
        match groups.last_mut().filter(|last| last.len() < least) {
            Some(last) => last.extend(positions),
            None => groups.push(positions),
        }
    }
    groups
}

/// For each property, the latches behind the variables that it reads. Those of the assumptions are
/// left out, since every slice has them, and so is a `pre` in the property itself.
fn latch_cones(pool: &Pool, system: &TransitionSystem) -> Option<Vec<Vec<Term>>> {
    let nexts: TermMap<Term> = system.latches.iter().map(|it| (it.variable, it.next)).collect();
    let definitions: TermMap<Term> = system.definitions.iter().copied().collect();
    let source = |term: &Term| definitions.get(term).or(nexts.get(term)).copied();
    let common: TermSet = system.cone(pool, &system.assumptions).into_iter().collect();
    let mut visits = 0;
    let cone = |&property: &Term| {
        let mut pending: Vec<Term> =
            pool.constants(&[property]).iter().filter_map(source).collect();
        let mut seen = TermSet::default();
        while let Some(term) = pending.pop() {
            if !common.contains(&term) && seen.insert(term) {
                pending.extend(pool.args(term).iter().copied().chain(source(&term)));
            }
        }
        visits += seen.len();
        let mut latches: Vec<Term> = seen.into_iter().filter(|it| nexts.contains_key(it)).collect();
        latches.sort_unstable();
        (visits <= MOST_VISITS).then_some(latches)
    };
    system.properties.iter().map(cone).collect()
}
