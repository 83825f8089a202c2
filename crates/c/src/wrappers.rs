//! Recognises the functions with which a program states its claims in its own words.

use crate::automaton::BinaryOp;
use crate::conventions::{ASSERTIONS, ERRORS};
use crate::syntax::{Definition, Expression, Form, Label, Prefix, Statement, StatementKind};

/// Whether this is `void __VERIFIER_assert(int c) { if (!c) { fail } }`, give or take.
pub(crate) fn is_usual_assertion(definition: &Definition, labels_fail: bool) -> bool {
    ASSERTIONS.contains(&&*definition.name)
        && definition.parameters().len() == 1
        && only_tests(definition)
        && if_false(definition).is_some_and(|then| fails_at_once(then, labels_fail))
}

/// Whether a call claims that its first argument is true.
pub(crate) fn asserts_its_argument(definition: &Definition) -> bool {
    let passes_it_on = |statement| {
        call_in(statement).is_some_and(|(name, arguments)| {
            ASSERTIONS.contains(&name)
                && matches!(arguments, [only] if is_parameter(definition, only))
        })
    };
    if_false(definition).is_some_and(comes_to_fail) || definition.body.iter().any(passes_it_on)
}

/// Whether a call is a failure, as that of `reach_error` is.
pub(crate) fn always_fails(definition: &Definition) -> bool {
    definition.body.iter().take_while(|it| call_in(it).is_some()).any(comes_to_fail)
}

/// The `S` of a function that begins as `f(int c, ...) { if (!c) S`.
pub(crate) fn if_false(definition: &Definition) -> Option<&Statement> {
    let is_zero = |it: &Expression| matches!(&it.form, Form::Constant(zero, _) if zero.as_constant() == Some(0));
    let StatementKind::If(arms, otherwise) = &definition.body.first()?.kind else { return None };
    let [(condition, then)] = &arms[..] else { return None };
    match &condition.form {
        Form::Prefix(Prefix::Not, operand) => is_parameter(definition, operand).then_some(then),
        Form::Binary(operator, left, right) if operator.op == BinaryOp::Equal => {
            (!operator.negated && is_parameter(definition, left) && is_zero(right)).then_some(then)
        }
        _ => otherwise.as_deref().filter(|_| is_parameter(definition, condition)),
    }
}

/// Whether the body is one `if` without an `else`.
pub(crate) fn only_tests(definition: &Definition) -> bool {
    let mut kinds = definition.body.iter().map(|statement| &statement.kind);
    matches!(kinds.next(), Some(StatementKind::If(_, None)))
        && kinds.all(|kind| matches!(kind, StatementKind::Return(None)))
}

/// `0`, `!"text"` or `0 && "text"`: the ways to say that no run gets here.
pub(crate) fn is_plainly_false(condition: &Expression) -> bool {
    match &condition.form {
        Form::Constant(constant, _) => constant.as_constant() == Some(0),
        Form::Prefix(Prefix::Not, operand) => matches!(operand.form, Form::Text(_)),
        Form::Logical { is_and: true, left, right } => {
            is_plainly_false(left) || is_plainly_false(right)
        }
        _ => false,
    }
}

/// The first, unless that is a pointer.
fn is_parameter(definition: &Definition, expression: &Expression) -> bool {
    let first = definition.parameters().first().map(|it| &it.declarator);
    let name = first.filter(|it| it.derived.is_empty()).and_then(|it| it.name.as_ref());
    matches!(&expression.form, Form::Name(used) if Some(used) == name)
}

fn call_in(statement: &Statement) -> Option<(&str, &[Expression])> {
    let StatementKind::Expression(expression) = &statement.kind else { return None };
    let Form::Call(callee, arguments) = &expression.form else { return None };
    if let Form::Name(name) = &callee.form { Some((name, arguments)) } else { None }
}

fn is_error_label(label: &Label) -> bool {
    matches!(label, Label::Named(name) if &**name == "ERROR")
}

fn fails_at_once(statement: &Statement, labels_fail: bool) -> bool {
    match &statement.kind {
        StatementKind::Block(statements) => {
            statements.first().is_some_and(|first| fails_at_once(first, labels_fail))
        }
        StatementKind::Labelled(labels, inner) => {
            labels_fail && labels.iter().any(|label| is_error_label(&label.0))
                || fails_at_once(inner, labels_fail)
        }
        _ => matches!(call_in(statement), Some((name, [])) if ERRORS.contains(&name)),
    }
}

/// Perhaps after printing a message.
fn comes_to_fail(statement: &Statement) -> bool {
    match &statement.kind {
        StatementKind::Block(statements) => statements.iter().any(comes_to_fail),
        StatementKind::Labelled(labels, inner) => {
            labels.iter().any(|label| is_error_label(&label.0)) || comes_to_fail(inner)
        }
        _ => call_in(statement).is_some_and(|(name, arguments)| {
            ERRORS.contains(&name)
                || ASSERTIONS.contains(&name) && arguments.first().is_some_and(is_plainly_false)
        }),
    }
}
