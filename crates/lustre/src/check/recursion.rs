//! Which nodes call which, and the functions that may call themselves.
//!
//! A recursive function is proved by induction on its measure: a call that makes the measure smaller
//! may rely on the contract. Its body is unrolled a few calls deep, so that small values are computed.

use entail_logic::{Fault, Span};

use super::{Checker, declared_twice};
use crate::claims::{ClaimKind, Stance};
use crate::graph::{components, cycle_text, dependency_order};
use crate::syntax::{Binary, Clause, NodeKind};
use crate::tree::{Body, ClockId, Id};
use crate::types::Scalar;

/// Calls are unrolled until there are about this many, or they are this deep.
const UNROLLED: (usize, usize) = (40, 6);

impl Checker<'_> {
    /// Refuses other recursion, and tells of each declaration whether another uses it.
    pub fn call_graph(&mut self) -> Result<Vec<bool>, Fault> {
        let nodes = &self.file.nodes;
        for (index, node) in nodes.iter().enumerate() {
            let key = (node.kind == NodeKind::Contract, node.name.text);
            if self.globals.declarations.insert(key, index).is_some() {
                return Err(declared_twice(node.name));
            }
        }
        let mut edges: Vec<Vec<(usize, Span)>> = Vec::new();
        for node in nodes {
            let imports = node.contract.iter().filter_map(|clause| match clause {
                Clause::Import { contract, .. } => Some((true, &contract.name)),
                _ => None,
            });
            let used = node.calls.iter().map(|name| (false, name)).chain(imports);
            edges.push(
                used.filter_map(|(kind, name)| {
                    Some((*self.globals.declarations.get(&(kind, name.text))?, name.span))
                })
                .collect(),
            );
        }
        let targets = |edges: &[Vec<(usize, Span)>]| -> Vec<Vec<usize>> {
            edges.iter().map(|it| it.iter().map(|edge| edge.0).collect()).collect()
        };
        let component = components(&targets(&edges));
        let mut may_recur = vec![true; nodes.len()];
        nodes.iter().zip(&component).for_each(|(node, &at)| may_recur[at] &= node.is_recursive);
        for (edges, &own) in edges.iter_mut().zip(&component).filter(|it| may_recur[*it.1]) {
            edges.retain(|edge| component[edge.0] != own);
        }
        if let Err(cycle) = dependency_order(&targets(&edges)) {
            let names: Vec<&str> = cycle.iter().map(|&index| nodes[index].name.text).collect();
            let edge = edges[cycle[0]].iter().find(|edge| edge.0 == cycle[1 % cycle.len()]);
            let message = format!("recursion is not allowed: {}", cycle_text(&names));
            return Err(Fault::new(edge.map(|it| it.1).unwrap_or_default(), message).with_hint(
                "only a `function rec` with `decreases` in its contract may call itself",
            ));
        }
        let mut used = vec![false; nodes.len()];
        edges.iter().flatten().for_each(|edge| used[edge.0] = true);
        self.globals.components = component;
        Ok(used)
    }

    /// Whether a call of this declaration can lead back to the node that is being checked.
    pub fn is_recursion(&self, callee: usize) -> bool {
        let components = &self.globals.components;
        self.file.nodes[callee].is_recursive
            && self
                .local
                .specialization
                .as_ref()
                .is_some_and(|it| components[it.index] == components[callee])
    }

    /// In a scope that has the function's inputs.
    pub fn measure(&mut self, index: usize) -> Result<Vec<Id>, Fault> {
        let function = &self.file.nodes[index];
        let clause = function
            .contract
            .iter()
            .find_map(|it| if let Clause::Decreases(it) = it { Some(it) } else { None });
        let in_constant = std::mem::replace(&mut self.local.in_constant, true);
        let measure =
            clause.into_iter().flatten().map(|it| self.typed(it, &Scalar::Int.into())).collect();
        self.local.in_constant = in_constant;
        measure
    }

    /// Demands that the call makes the measure smaller. Gives the callee's body, and the clock of
    /// the steps at which it does. `scope` has the callee's inputs.
    pub fn recursive_call(
        &mut self,
        callee: usize,
        scope: usize,
        span: Span,
    ) -> Result<(Body, ClockId), Fault> {
        let (own, next) =
            (self.local.measure.clone(), self.in_scope(scope, |this| this.measure(callee))?);
        if !self.local.in_function {
            return Err(Fault::unsupported(span, "a recursive call in a contract or a type"));
        } else if own.is_empty() || next.is_empty() {
            return Err(Fault::new(span, "a recursive call needs a measure")
                .with_hint("add `decreases n;` to the contract"));
        }
        let (zero, mut smaller) = (self.integer(0, span)?, self.truth(false, span)?);
        for (&own, &next) in own.iter().zip(&next).rev() {
            let (less, same) = (
                self.operation(Binary::Less, next, own, span)?,
                self.operation(Binary::Equal, next, own, span)?,
            );
            let later = self.operation(Binary::And, same, smaller, span)?;
            smaller = self.operation(Binary::Or, less, later, span)?;
        }
        let mut conditions = own
            .iter()
            .map(|&it| self.operation(Binary::AtLeast, it, zero, span))
            .collect::<Result<Vec<Id>, Fault>>()?;
        conditions.push(smaller);
        let decreases = self.junction(Binary::And, &conditions, span)?;
        self.demand(
            format!("{} decreases", self.quote(span)),
            ClaimKind::Termination,
            Stance::Proved,
            decreases,
            span,
        )?;
        let depth = if let Body::Unrolled(depth) = self.node.body { depth + 1 } else { 1 };
        let caller = self.local.specialization.as_ref().map_or(callee, |it| it.index);
        let branches = self.file.nodes[caller].calls.len().max(1);
        let is_last = self.file.nodes[callee].outputs.is_empty()
            || depth > UNROLLED.1
            || branches.saturating_pow(depth as u32) > UNROLLED.0;
        Ok((
            if is_last && depth > 1 { Body::Cut } else { Body::Unrolled(depth) },
            self.clock_when(decreases),
        ))
    }
}
