//! How deep the unrolling has come at each site, to say so where the verdict stays unknown.

use std::cell::LazyCell;
use std::fmt;
use std::sync::{Arc, Mutex};

use entail_c::automaton::{Action, Function, Program, SiteId};
use entail_c::horn::Graph;
use entail_engines::{Stop, locked};
use rustc_hash::FxHashMap;

use super::Finding;

/// Why a site is not settled.
#[derive(Clone, Debug)]
pub struct Open {
    pub stop: Stop,
    /// In words.
    searched: Option<String>,
}

impl From<Stop> for Open {
    fn from(stop: Stop) -> Open {
        Open { stop, searched: None }
    }
}

impl fmt::Display for Open {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let stop = self.stop.to_string();
        match &self.searched {
            Some(searched) if !stop.starts_with(searched) => write!(out, "{stop}; {searched}"),
            _ => out.write_str(&stop),
        }
    }
}

/// Clones share their bounds, since a race ends at its deadline without hearing from its threads.
#[derive(Clone, Debug, Default)]
pub struct Searched(Arc<Mutex<FxHashMap<SiteId, usize>>>);

impl Searched {
    /// No run within the bound fails at these sites.
    pub(super) fn clear(&self, sites: &[SiteId], bound: usize) {
        let mut bounds = locked(&self.0);
        for &site in sites {
            let known = bounds.entry(site).or_default();
            *known = bound.max(*known);
        }
    }

    pub(super) fn has_cleared(&self, sites: &[SiteId], bound: usize) -> bool {
        let bounds = locked(&self.0);
        sites.iter().all(|site| bounds.get(site).is_some_and(|&known| known >= bound))
    }

    /// The findings, with its bound added to the reason of each unknown one.
    pub(super) fn explain(&self, graph: &Graph, findings: &[Finding]) -> Vec<Finding> {
        let (bounds, recurses) = (locked(&self.0), LazyCell::new(|| recurses(&graph.program)));
        let explained = |(site, finding): (SiteId, &Finding)| match (finding, bounds.get(&site)) {
            (Finding::Unknown(Open { stop, .. }), Some(&bound)) => Finding::Unknown(Open {
                stop: stop.clone(),
                searched: Some(no_run_fails(bound, *recurses)),
            }),
            _ => finding.clone(),
        };
        findings.iter().enumerate().map(explained).collect()
    }
}

pub(super) fn no_run_fails(bound: usize, recurses: bool) -> String {
    let s = if bound == 1 { "" } else { "s" };
    let calls = if recurses { format!(" and {bound} nested call{s}") } else { String::new() };
    format!("no run fails within {bound} round{s} of each loop{calls}")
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
