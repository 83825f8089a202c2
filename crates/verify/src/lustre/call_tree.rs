//! Which nodes a compositional or modular run checks, and which bodies it may leave out.

use std::collections::BTreeSet;

use entail_api::{NodeReport, Property, Safety, VerifyRequest};
use entail_logic::{Fault, Pool};
use entail_lustre::{Main, Modules, Opacity};
use entail_solver::Budget;

use crate::search;

pub struct CallTree {
    pub modules: Modules,
    is_compositional: bool,
    /// The nodes to check, callees first, each with as few bodies as may be.
    pub cuts: Vec<Cut>,
}

/// A node as a main node, with contracts in place of some bodies.
#[derive(Clone)]
pub struct Cut {
    pub node: usize,
    /// It rests on the nodes that it relies on.
    pub main: Main,
    pub relies_on: Vec<usize>,
    pub refined: Vec<usize>,
}

impl CallTree {
    pub fn new(modules: Modules, options: &VerifyRequest) -> Result<CallTree, Fault> {
        let mut tree =
            CallTree { modules, is_compositional: options.compositional, cuts: Vec::new() };
        let nodes = &tree.modules.nodes;
        let mut pending = match options.modular {
            true => (0..nodes.len()).collect(),
            false => tree.modules.roots.clone(),
        };
        let (mut seen, mut cuts) = (BTreeSet::new(), Vec::new());
        while let Some(node) = pending.pop() {
            if nodes[node].has_body && seen.insert(node) {
                let cut = tree.cut(node, &|_| true)?;
                let is_footing = |&other: &usize| cut.main.rests_on.contains(&nodes[other].name);
                pending.extend((0..nodes.len()).filter(is_footing));
                cuts.push(cut);
            }
        }
        cuts.sort_by_key(|cut| cut.node);
        tree.cuts = cuts;
        Ok(tree)
    }

    pub fn has_properties(&self) -> bool {
        self.cuts.iter().any(|cut| !cut.main.properties.is_empty())
    }

    /// Leaves out the bodies of those `wanted` nodes that allow it.
    pub fn cut(&self, node: usize, wanted: &dyn Fn(usize) -> bool) -> Result<Cut, Fault> {
        let nodes = &self.modules.nodes;
        // Only earlier nodes, so that no two proofs can rest on each other.
        let is_abstract = |callee: usize| {
            let it = &nodes[callee];
            self.is_compositional
                && callee < node
                && it.has_body
                && it.has_contract
                && it.opacity != Opacity::Transparent
                && wanted(callee)
        };
        let mut main = self.modules.main(node, &is_abstract)?;
        let left_out = main.instances.iter().filter(|it| it.is_abstract && is_abstract(it.module));
        let relies_on: BTreeSet<usize> = left_out.map(|instance| instance.module).collect();
        main.rests_on.extend(relies_on.iter().map(|&callee| nodes[callee].name.clone()));
        Ok(Cut { node, main, relies_on: Vec::from_iter(relies_on), refined: Vec::new() })
    }

    /// A stream may depend on itself through a body that no proof looks at. Such a program has no
    /// runs to speak of. One that is too large to unfold is given the benefit of the doubt.
    pub fn refuse_cycles(&self, budget: &Budget) -> Result<(), Fault> {
        let called: BTreeSet<&usize> = self.cuts.iter().flat_map(|cut| &cut.relies_on).collect();
        for cut in
            self.cuts.iter().filter(|it| !it.relies_on.is_empty() && !called.contains(&it.node))
        {
            if let Ok(whole) = self.cut(cut.node, &|_| false) {
                search::lower(&whole.main, &mut Pool::new(), budget)?;
            }
        }
        Ok(())
    }

    pub fn is_opaque(&self, node: usize) -> bool {
        self.modules.nodes[node].opacity == Opacity::Opaque
    }

    /// `properties` are those of the `cuts`, in order.
    pub fn reports(&self, cuts: &[Cut], mut properties: &[Property]) -> Vec<NodeReport> {
        let report = |node: &entail_lustre::Module| NodeReport {
            name: node.name.clone(),
            imported: !node.has_body,
            calls: node.calls.clone(),
            ..NodeReport::default()
        };
        let mut reports: Vec<NodeReport> = self.modules.nodes.iter().map(report).collect();
        for cut in cuts {
            let own = properties.split_off(..cut.main.properties.len()).unwrap_or_default();
            let has = |verdict: &Safety| own.iter().any(|it| it.verdict == *verdict);
            let report = &mut reports[cut.node];
            report.verdict = [Safety::Unsafe, Safety::Unknown, Safety::Safe].into_iter().find(has);
            (report.relies_on, report.refined) = (cut.relies_on.clone(), cut.refined.clone());
        }
        reports
    }
}
