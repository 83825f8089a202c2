//! Warns where a result can depend on the order in which operands are evaluated, which C leaves open.

use std::collections::BTreeSet;

use entail_logic::{Fault, Span};

use super::Lowering;
use crate::automaton::{Action, Expr, Function, FunctionId, Variable, VariableId};
use crate::horn::{action_reads, action_target, expr_reads};

/// What the evaluation of one operand does, apart from what the functions that it calls do.
#[derive(Clone, Default)]
pub(super) struct Footprint {
    reads: BTreeSet<VariableId>,
    writes: BTreeSet<VariableId>,
    calls: BTreeSet<FunctionId>,
}

impl Footprint {
    fn add(&mut self, action: &Action) {
        action_reads(action, &mut |variable| _ = self.reads.insert(variable));
        self.writes.extend(action_target(action));
        if let Action::Call { function, .. } = action {
            self.calls.insert(*function);
        }
    }

    /// With what its calls do to the globals. `own` has the footprint of each function's body.
    fn with_callees(mut self, own: &[Footprint]) -> Footprint {
        let mut pending = Vec::from_iter(self.calls.iter().copied());
        while let Some(function) = pending.pop() {
            self.reads.extend(&own[function].reads);
            self.writes.extend(&own[function].writes);
            pending.extend(own[function].calls.iter().filter(|&&it| self.calls.insert(it)));
        }
        self
    }
}

impl Lowering<'_> {
    /// Of the edges from position `first` on, and of the expressions that they leave to be read.
    pub(super) fn footprint<'e>(
        &self,
        first: usize,
        left: impl IntoIterator<Item = &'e Expr>,
    ) -> Footprint {
        let mut footprint = Footprint::default();
        self.body.edges[first..].iter().for_each(|edge| footprint.add(&edge.action));
        // An array is one variable, whichever elements are meant.
        footprint.writes.retain(|&id| self.variables[id].index.is_none());
        for expr in left {
            expr_reads(expr, &mut |variable| _ = footprint.reads.insert(variable));
        }
        footprint
    }

    pub(super) fn note_unordered(&mut self, operands: Vec<Footprint>, span: Span) {
        if operands.len() > 1 && !self.body.unevaluated {
            self.unordered.push((span, operands));
        }
    }

    /// Memory is one variable for many objects, so only named variables are told apart.
    pub(super) fn warn_of_order(&mut self, functions: &[Function]) {
        let is_named = |variables: &[Variable], id: VariableId| !variables[id].hidden;
        let own = functions.iter().map(|function| {
            let mut own = Footprint::default();
            function.edges.iter().for_each(|edge| own.add(&edge.action));
            let is_shared = |&id: &VariableId| {
                is_named(&self.variables, id) && self.variables[id].owner.is_none()
            };
            own.reads.retain(is_shared);
            own.writes.retain(is_shared);
            own
        });
        let own: Vec<Footprint> = own.collect();
        for (span, operands) in std::mem::take(&mut self.unordered) {
            let operands: Vec<_> = operands.into_iter().map(|it| it.with_callees(&own)).collect();
            let shared = operands.iter().enumerate().find_map(|(at, writer)| {
                let others = || operands.iter().enumerate().filter(|it| it.0 != at).map(|it| it.1);
                let is_used =
                    |id| others().any(|it| it.reads.contains(id) || it.writes.contains(id));
                writer.writes.iter().find(|id| is_named(&self.variables, **id) && is_used(id))
            });
            if let Some(&id) = shared {
                let message = format!(
                    "one part of this changes `{}` and another uses it, and C leaves their order open",
                    self.variables[id].name
                );
                self.warn(
                    Fault::new(span, message)
                        .with_hint("only one order was checked; split the statement"),
                );
            }
        }
    }
}
