//! Lowers assertions, assumptions and errors, and notes what could make their proofs empty.

use entail_logic::{Fault, Span};
use rustc_hash::FxHashMap;

use super::place::Place;
use super::{Lowered, Lowering};
use crate::Spec;
use crate::automaton::{Action, BinaryOp, Expr, ExprKind, Node, Scalar, SiteKind};
use crate::caveats::{Landmark, StateUse};
use crate::syntax::{Expression, Form, Prefix};
use crate::wrappers::is_plainly_false;

impl Lowering<'_> {
    /// Whether the named assertion or error function makes a run fail. Otherwise it is ordinary.
    pub(super) fn counts(&mut self, name: &str, span: Span) -> bool {
        let is_standard = matches!(name, "assert" | "__assert_fail");
        if self.options.spec == Some(Spec::UnreachCall) && is_standard {
            self.warn(Fault::new(
                span,
                "`unreach-call` is about `reach_error`, so this is not checked",
            ));
            return false;
        }
        let has_both = ["reach_error", name].iter().all(|it| self.definitions.contains_key(*it));
        match self.options.spec {
            Some(Spec::UnreachCall) => name != "__VERIFIER_error" || !has_both,
            spec => spec.is_none(),
        }
    }

    pub(super) fn assertion(&mut self, holds: Expr, condition: &Expression, span: Span) {
        self.note_assertion(condition, span);
        self.require(holds, true, SiteKind::Assertion, span);
    }

    pub(super) fn note_assertion(&mut self, condition: &Expression, span: Span) {
        self.examine(condition);
        if is_plainly_false(condition) {
            self.note_error(span);
        } else {
            self.landmark(span, span, false);
            self.probe(span);
        }
    }

    /// The run has just passed the assumption.
    pub(super) fn assumed(&mut self, condition: &Expression, span: Span) {
        self.examine(condition);
        // In a branch, it may be meant to rule that branch out.
        if !is_plainly_false(condition) && self.body.choice.is_none_or(|it| it.is_loop) {
            self.landmark(span, span, true);
            self.probe(span);
        }
    }

    pub(super) fn error(&mut self, kind: SiteKind, span: Span) {
        self.note_error(span);
        self.fail(kind, span);
    }

    /// That no run gets to `reach_error()` is the claim itself. Its proof is empty only if no run
    /// gets to the statement that decides whether to call it.
    pub(super) fn note_error(&mut self, span: Span) {
        let is_statement = self.body.span.start == span.start;
        match self.body.choice {
            Some(choice) => self.landmark(choice.span, span, false),
            None if is_statement && self.body.is_unavoidable => {
                self.landmark(span, span, false);
                self.probe(span);
            }
            None => {}
        }
    }

    fn landmark(&mut self, probe: Span, claim: Span, is_assumption: bool) {
        if !self.body.unevaluated {
            self.caveats.landmarks.push(Landmark { probe, claim, is_assumption });
        }
    }

    /// Lets a run that gets here fail or go on, as an input says.
    pub(super) fn probe(&mut self, span: Span) {
        if self.probes.contains(&(span.start, span.end)) {
            let stops = self.arbitrary(Scalar::Bool, Action::Input);
            if let ExprKind::Variable(input) = stops.kind {
                self.require(stops.negated(), true, SiteKind::Probe(input), span);
            }
        }
    }

    /// Notes the use of an object that keeps its value from one call of a function to the next.
    pub(super) fn note_state(&mut self, name: &str, place: &Place, span: Span) -> Lowered<()> {
        let is_used = self.entry.is_some() && !self.body.unevaluated;
        if is_used && self.settled_state.as_mut().is_some_and(|it| it.insert(name.into())) {
            let variables = self.leaves(place, span)?;
            self.caveats.state.push(StateUse { name: name.into(), span, variables });
        }
        Ok(())
    }

    pub(super) fn warn(&mut self, warning: Fault) {
        self.caveats.warnings.push(warning);
    }

    /// Warns of the slips that make a condition say something else than it seems to.
    fn examine(&mut self, condition: &Expression) {
        if let Form::Text(_) = condition.form {
            let hint = "for a failure with a message, write `0 && \"text\"`";
            self.warn(Fault::new(condition.span, "a string is always true").with_hint(hint));
        }
        self.examine_part(condition);
    }

    fn examine_part(&mut self, part: &Expression) {
        let compares = |it: &Expression| matches!(&it.form, Form::Binary(op, ..) if op.compares());
        let is_bare = |it: &Expression| !it.is_bracketed;
        let is_equality = |it: &Expression| matches!(&it.form, Form::Binary(operator, ..) if operator.op == BinaryOp::Equal);
        let (message, hint) = match &part.form {
            Form::Logical { is_and: false, right, .. }
                if is_true_literal(right) && right.span != part.span =>
            {
                ("the last alternative is always true", "compare it, or attach a message with `&&`")
            }
            Form::Logical { left, right, .. } => {
                return [left, right].into_iter().for_each(|it| self.examine_part(it));
            }
            Form::Prefix(Prefix::Not, operand) => return self.examine_part(operand),
            Form::Assign(None, ..) if is_bare(part) => {
                ("this assigns, and does not compare", "to compare, write `==`")
            }
            Form::Binary(operator, left, right) if operator.compares() => {
                let is_chain = compares(left) && is_bare(left) && !compares(right);
                if !is_chain || is_equality(left) != is_equality(part) {
                    return;
                }
                (
                    "C compares the result of the first comparison, which is 0 or 1",
                    "join two comparisons with `&&`",
                )
            }
            Form::Binary(_, left, right)
                if compares(right) && is_bare(right) && !compares(left) =>
            {
                ("C compares first, and then applies the bit operator", "add brackets")
            }
            _ => return,
        };
        self.warn(Fault::new(part.span, message).with_hint(hint));
    }

    /// Warns of the function's `ERROR:` labels that do not lead straight to a failure.
    pub(super) fn check_idle_labels(&mut self) {
        let labels = std::mem::take(&mut self.body.idle_labels);
        let mut only_edge: FxHashMap<Node, Option<usize>> = FxHashMap::default();
        for (position, edge) in self.body.edges.iter().enumerate().filter(|_| !labels.is_empty()) {
            only_edge.entry(edge.from).and_modify(|it| *it = None).or_insert(Some(position));
        }
        for (mut node, span) in labels {
            // Each edge is taken once at most, so a loop ends the walk.
            let mut fails = false;
            while let Some(Some(position)) = only_edge.remove(&node) {
                let edge = &self.body.edges[position];
                (fails, node) = (matches!(edge.action, Action::Fail(_)), edge.to);
            }
            if !fails {
                let message = "this label is no failure, since the program has other assertions";
                self.warn(Fault::new(span, message).with_hint("write `assert(0);` after it"));
            }
        }
    }
}

fn is_true_literal(expression: &Expression) -> bool {
    match &expression.form {
        Form::Constant(constant) => constant.as_constant().is_some_and(|word| word != 0),
        form => matches!(form, Form::Text(_)),
    }
}
