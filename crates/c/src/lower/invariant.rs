//! Lowers an expression that someone proposes as a loop's invariant, in the scope of that loop.

use entail_logic::{Fault, Span};

use super::{Lowered, Lowering};
use crate::automaton::{Action, Node};

impl Lowering<'_> {
    /// Where the expression has no value, as after a division by zero, the invariant is false.
    pub(super) fn state_invariant(&mut self, head: Node, keyword: Span) -> Lowered<()> {
        let proposed = self.invariants;
        let Some((_, expression)) = proposed.iter().find(|(at, _)| *at == keyword) else {
            return Ok(());
        };
        if expression.has_effects {
            let message = "an invariant cannot change a variable or call a function";
            return Err(Fault::new(expression.span, message).with_hint("to compare, write `==`"));
        }
        let first = self.body.edges.len();
        let checks = std::mem::take(&mut self.options.checks);
        let lowered = self.unevaluated(|this| this.condition(expression));
        self.options.checks = checks;
        let mut invariant = lowered?;
        for edge in self.body.edges.split_off(first).into_iter().rev() {
            let Action::Assume(defined) = edge.action else {
                return Err(Fault::unsupported(expression.span, "such an expression"));
            };
            invariant = defined.and(invariant);
        }
        self.body.invariants.insert(head, invariant);
        Ok(())
    }
}
