//! Verification of C programs, site by site.
//!
//! | search | finds | where |
//! | --- | --- | --- |
//! | runs on random and boundary inputs | shallow and very deep failures | `runs` |
//! | unrolling, with all sites as one batch | failures, and proofs for bounded loops | `bounded` |
//! | Horn clauses over integers and over bit-vectors | invariants, and failures | `inductive` |
//! | combinations of constants | the invariants of state machines | `values` |
//! | the program run on ranges | the same for large ones, and their deep failures | `ranges` |
//! | a few loops at a time | invariants for many loops in a row | `windows` |
//! | striking off values | failures of puzzles | `domains` |
//! | each block alone | unreachable branches, and sites that are safe locally | `local` |
//!
//! `race` runs them by one of the `plans`, and `dss` is an engine apart. `reach` puts them to another
//! question: whether a proof is empty.

mod bounded;
mod domains;
pub mod dss;
mod inductive;
mod invariants;
mod local;
mod plans;
mod race;
mod ranges;
mod reach;
mod runs;
mod searched;
mod values;
mod vocabulary;
mod windows;
mod witness;

use std::ops::Deref;
use std::sync::Arc;
use std::time::Instant;

use entail_c::automaton::{FunctionId, SiteId};
use entail_c::horn::Graph;
use entail_check::{Checked, FailingRun, Unreached};
use entail_logic::Span;
use entail_solver::Budget;
pub use local::unreachable_branches;
use plans::{of_limit, share};
use race::{Report, Task};
pub use reach::{Reach, reach};
pub use searched::Open;
use searched::Searched;

use entail_engines::{Settings, Stop, Strategy};

#[derive(Clone)]
pub enum Finding {
    Safe(Arc<Proof>),
    Unsafe(Arc<Counterexample>),
    Unknown(Open),
}

/// Of one or more sites.
pub struct Proof {
    pub engine: &'static str,
    pub checked: Checked<Unreached>,
    pub invariants: Vec<Invariant>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invariant {
    /// `invariant`, `precondition` or `summary`.
    pub kind: &'static str,
    pub function: FunctionId,
    pub span: Span,
    pub text: String,
}

pub struct Counterexample {
    pub engine: &'static str,
    pub run: Checked<FailingRun>,
}

impl Deref for Counterexample {
    type Target = FailingRun;

    fn deref(&self) -> &FailingRun {
        &self.run
    }
}

/// A finding for each site. `progress` sees them whenever some are settled and others are not.
pub fn check_program(
    graph: &Arc<Graph>,
    settings: &Settings,
    budget: &Budget,
    progress: &mut dyn FnMut(&[Finding]),
) -> Vec<Finding> {
    if settings.engine == Strategy::Dss {
        let crew = &mut dss::Threads::start(graph, settings, budget);
        return dss::check_program(graph, settings, crew, budget, progress).0;
    }
    settle(graph, settings, budget, progress, &mut |task, part| race::race(task, part, budget))
}

/// Gives the open sites to `search` until all are settled.
fn settle(
    graph: &Arc<Graph>,
    settings: &Settings,
    budget: &Budget,
    progress: &mut dyn FnMut(&[Finding]),
    search: &mut dyn FnMut(&Task, &Budget) -> Result<Report, Stop>,
) -> Vec<Finding> {
    let mut findings = vec![Finding::Unknown(Stop::OutOfTime.into()); graph.program.sites.len()];
    let (started, limit, mut budget) = (Instant::now(), budget.remaining(), budget.clone());
    let is_open =
        |findings: &[Finding], site: SiteId| matches!(findings[site], Finding::Unknown(_));
    // The sites that are still to be tried alone, once they have failed to be settled together.
    let mut alone: Option<Vec<SiteId>> = None;
    let mut has_failed = false;
    let is_claim = |site: &SiteId| graph.program.sites[*site].kind.is_claim();
    let (mut are_apart, searched) = (false, Searched::default());
    loop {
        let open: Vec<SiteId> = (0..findings.len()).filter(|&it| is_open(&findings, it)).collect();
        if open.is_empty() || budget.is_spent() {
            return searched.explain(graph, &findings);
        }
        if open.len() < findings.len() {
            progress(&searched.explain(graph, &findings));
        }
        let is_mixed = open.iter().any(is_claim) && !open.iter().all(is_claim);
        let (sites, share) = match &mut alone {
            None if is_mixed && are_apart => {
                (open.iter().copied().filter(is_claim).collect(), share::WITH_CHECKS)
            }
            None if is_mixed => (open.clone(), share::WITH_CHECKS),
            None if open.len() == 1 => (open.clone(), 1.0),
            None => (open.clone(), share::TOGETHER),
            Some(rest) => {
                rest.retain(|&site| is_open(&findings, site));
                let Some(site) = rest.pop() else { return searched.explain(graph, &findings) };
                (vec![site], 1.0 / (rest.len() + 1) as f64)
            }
        };
        let task = Task {
            graph: graph.clone(),
            sites,
            settings: settings.clone(),
            searched: searched.clone(),
            started,
            limit,
        };
        let report = match search(&task, &budget.share(share)) {
            Ok(report) => report,
            Err(why) => {
                task.sites
                    .iter()
                    .for_each(|&site| findings[site] = Finding::Unknown(why.clone().into()));
                if alone.is_none() && open.len() > 1 {
                    let has_reached = |depth| searched.has_cleared(&open, depth);
                    if settings.engine == Strategy::Bmc && settings.depth.is_some_and(has_reached) {
                        // Alone, no site would get any further.
                        alone = Some(Vec::new());
                    } else if !is_mixed || std::mem::replace(&mut are_apart, true) {
                        alone = Some(open.into_iter().rev().collect());
                    }
                    let Some(report) = local::safe_sites(&task, &budget.share(share::LOCAL)) else {
                        continue;
                    };
                    report
                } else if alone.is_none() {
                    return searched.explain(graph, &findings);
                } else {
                    continue;
                }
            }
        };
        if !report.failures.is_empty() && !std::mem::replace(&mut has_failed, true) {
            budget = budget.within(limit.mul_f64(of_limit::AFTER_A_FAILURE));
        }
        record(report, &mut findings);
    }
}

fn record(report: Report, findings: &mut [Finding]) {
    if let Some((sites, proof)) = report.safe {
        let proof = Arc::new(proof);
        sites.into_iter().for_each(|site| findings[site] = Finding::Safe(proof.clone()));
    }
    for failure in report.failures {
        let site = failure.site;
        findings[site] = Finding::Unsafe(Arc::new(failure));
    }
}
