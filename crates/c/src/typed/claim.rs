//! Checks the calls that assert, assume or fail, and warns of slips in their conditions.

use entail_logic::{Fault, Span};

use super::call::check_count;
use super::expression::sequence;
use super::tree::{Claim, Expression, Intrinsic, Kind};
use super::types::Type;
use super::{Checker, Typed};
use crate::Spec;
use crate::automaton::{BinaryOp, Scalar, SiteKind};
use crate::conventions::{ASSERTIONS, ASSUMPTIONS, ERRORS};
use crate::syntax::{self, Form, Prefix};
use crate::wrappers::{self, is_plainly_false};

type Written = syntax::Expression;

pub(super) fn procedure(
    intrinsic: Intrinsic,
    arguments: Vec<Expression>,
    span: Span,
) -> Expression {
    Expression::new(Kind::Intrinsic(intrinsic, arguments), Type::VOID, span)
}

impl Checker<'_> {
    /// `None` for a call that is made like any other.
    pub(super) fn claim(
        &mut self,
        name: &str,
        written: &[Written],
        span: Span,
    ) -> Typed<Option<Expression>> {
        let definition = self.file.definitions.get(name).copied();
        if ERRORS.contains(&name) {
            let fails = self.counts(name, span);
            if !fails && definition.is_some() {
                return Ok(None);
            }
            let mut parts = self.effects(written)?;
            parts.push(match name {
                _ if !fails => procedure(Intrinsic::End { counts_leaks: false }, Vec::new(), span),
                "__assert_fail" => self.error(SiteKind::Assertion, span),
                _ => self.error(SiteKind::ErrorCall, span),
            });
            return Ok(Some(sequence(parts, span)));
        }
        let is_assertion = match definition {
            Some(definition) => {
                let counts = matches!(self.options.spec, None | Some(Spec::UnreachCall));
                if !counts || !wrappers::is_usual_assertion(definition, self.labels_fail) {
                    return Ok(None);
                }
                true
            }
            None if ASSERTIONS.contains(&name) => self.counts(name, span),
            None if ASSUMPTIONS.contains(&name) => false,
            None => return Ok(None),
        };
        let has_message =
            written.len() == 2 && matches!(name, "__CPROVER_assert" | "__ESBMC_assert");
        check_count(name, 1 + usize::from(has_message), written.len(), span)?;
        let outer = std::mem::replace(&mut self.frame.in_claim, true);
        let (mut parts, mut value) = (self.effects(&written[1..])?, self.value(&written[0])?);
        if let Some(parameter) = self.declared(name).and_then(|it| it.parameters.first().cloned()) {
            value = self.convert(value, &parameter)?;
        }
        let holds = vec![self.truth(value)?];
        self.frame.in_claim = outer;
        if is_assertion {
            parts.push(self.asserting(&written[0], span));
            parts.push(procedure(Intrinsic::Require(SiteKind::Assertion), holds, span));
        } else {
            parts.push(procedure(Intrinsic::Assume, holds, span));
            parts.extend(self.assumed(&written[0], span));
        }
        Ok(Some(sequence(parts, span)))
    }

    /// Those of the arguments that do something.
    pub(super) fn effects(&mut self, written: &[Written]) -> Typed<Vec<Expression>> {
        written.iter().rev().filter(|it| it.has_effects).map(|it| self.effect(it)).collect()
    }

    /// Marks the call of a function with which the program states a claim in its own words.
    pub(super) fn noting_claims(
        &mut self,
        name: &str,
        written: &[Written],
        call: Expression,
    ) -> Expression {
        let (definition, span) = (self.file.definitions[name], call.span);
        let parts = match written.first() {
            _ if self.file.is_library => vec![call],
            Some(condition) if wrappers::asserts_its_argument(definition) => {
                vec![self.asserting(condition, span), call]
            }
            _ if wrappers::always_fails(definition) => vec![mark(Claim::Error, span), call],
            Some(condition) if ASSUMPTIONS.contains(&name) && call.ty.is_void() => {
                [call].into_iter().chain(self.assumed(condition, span)).collect()
            }
            _ => vec![call],
        };
        sequence(parts, span)
    }

    pub(super) fn error(&self, kind: SiteKind, span: Span) -> Expression {
        let never = Expression::new(Kind::Constant(0), Scalar::Bool.into(), span);
        sequence(
            vec![mark(Claim::Error, span), procedure(Intrinsic::Require(kind), vec![never], span)],
            span,
        )
    }

    /// Whether the named assertion or error function makes a run fail. Otherwise it is ordinary.
    fn counts(&mut self, name: &str, span: Span) -> bool {
        let is_standard = matches!(name, "assert" | "__assert_fail");
        if self.options.spec == Some(Spec::UnreachCall) && is_standard {
            let message = "`unreach-call` is about `reach_error`, so this is not checked";
            self.warnings.push(Fault::new(span, message));
            return false;
        }
        let has_both =
            ["reach_error", name].iter().all(|it| self.file.definitions.contains_key(*it));
        match self.options.spec {
            Some(Spec::UnreachCall) => name != "__VERIFIER_error" || !has_both,
            spec => spec.is_none(),
        }
    }

    fn asserting(&mut self, condition: &Written, span: Span) -> Expression {
        self.examine(condition);
        mark(if is_plainly_false(condition) { Claim::Error } else { Claim::Assertion }, span)
    }

    fn assumed(&mut self, condition: &Written, span: Span) -> Option<Expression> {
        self.examine(condition);
        (!is_plainly_false(condition)).then(|| mark(Claim::Assumption, span))
    }

    /// Warns of the slips that make a condition say something else than it seems to.
    fn examine(&mut self, condition: &Written) {
        if let Form::Text(_) = condition.form {
            let hint = "for a failure with a message, write `0 && \"text\"`";
            self.warnings
                .push(Fault::new(condition.span, "a string is always true").with_hint(hint));
        }
        self.examine_part(condition);
    }

    fn examine_part(&mut self, part: &Written) {
        let compares = |it: &Written| matches!(&it.form, Form::Binary(op, ..) if op.compares());
        let is_bare = |it: &Written| !it.is_bracketed;
        let is_equality = |it: &Written| matches!(&it.form, Form::Binary(operator, ..) if operator.op == BinaryOp::Equal);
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
        self.warnings.push(Fault::new(part.span, message).with_hint(hint));
    }
}

fn mark(claim: Claim, span: Span) -> Expression {
    procedure(Intrinsic::Claim(claim), Vec::new(), span)
}

fn is_true_literal(expression: &Written) -> bool {
    match &expression.form {
        Form::Constant(constant, _) => constant.as_constant().is_some_and(|word| word != 0),
        form => matches!(form, Form::Text(_)),
    }
}
