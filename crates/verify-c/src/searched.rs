//! How deep the unrolling has come at each site, to say so where the verdict stays unknown.

use std::cell::LazyCell;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use entail_c::automaton::{Action, Function, Program, SiteId};
use entail_c::horn::Graph;
use rustc_hash::FxHashMap;

use super::Finding;

const NO_RUN_FAILS: &str = "no run fails within";

/// Clones share their bounds, since a race ends at its deadline without hearing from its threads.
#[derive(Clone, Debug, Default)]
pub struct Searched(Arc<Mutex<FxHashMap<SiteId, usize>>>);

impl Searched {
    /// No run within the bound fails at these sites.
    pub(super) fn clear(&self, sites: &[SiteId], bound: usize) {
        let mut bounds = self.bounds();
        for &site in sites {
            let known = bounds.entry(site).or_default();
            *known = bound.max(*known);
        }
    }

    pub(super) fn has_cleared(&self, sites: &[SiteId], bound: usize) -> bool {
        let bounds = self.bounds();
        sites.iter().all(|site| bounds.get(site).is_some_and(|&known| known >= bound))
    }

    /// The findings, with its bound added to the reason of each unknown one.
    pub(super) fn explain(&self, graph: &Graph, findings: &[Finding]) -> Vec<Finding> {
        let (bounds, recurses) = (self.bounds(), LazyCell::new(|| recurses(&graph.program)));
        let explained = |(site, finding): (SiteId, &Finding)| match (finding, bounds.get(&site)) {
            (Finding::Unknown(why), Some(&bound)) if !why.starts_with(NO_RUN_FAILS) => {
                Finding::Unknown(format!("{why}; {}", no_run_fails(bound, *recurses)))
            }
            _ => finding.clone(),
        };
        findings.iter().enumerate().map(explained).collect()
    }

    fn bounds(&self) -> MutexGuard<'_, FxHashMap<SiteId, usize>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) fn no_run_fails(bound: usize, recurses: bool) -> String {
    let s = if bound == 1 { "" } else { "s" };
    let calls = if recurses { format!(" and {bound} nested call{s}") } else { String::new() };
    format!("{NO_RUN_FAILS} {bound} round{s} of each loop{calls}")
}

/// Whether some function remains once all that call only finished ones are finished.
pub(super) fn recurses(program: &Program) -> bool {
    let mut finished = vec![false; program.functions.len()];
    loop {
        let mut has_grown = false;
        for (id, function) in program.functions.iter().enumerate() {
            if !finished[id] && calls_only(function, &finished) {
                (finished[id], has_grown) = (true, true);
            }
        }
        if !has_grown {
            return finished.contains(&false);
        }
    }
}

fn calls_only(caller: &Function, allowed: &[bool]) -> bool {
    let is_allowed = |action: &Action| match action {
        Action::Call { function, .. } => allowed[*function],
        _ => true,
    };
    caller.edges.iter().all(|edge| is_allowed(&edge.action))
}
