//! Evaluates the condition of an `#if`, in 64 bits.

use entail_logic::{Fault, Span};

use super::macros::Macros;
use crate::arithmetic;
use crate::automaton::{BinaryOp, Expr, Scalar, UnaryOp};
use crate::parse::parse_expression;
use crate::syntax::{Expression, Form, Prefix};
use crate::token::{Kind, Token};

pub(super) fn holds(macros: &mut Macros, mut rest: &[Token], span: Span) -> Result<bool, Fault> {
    let number = |truth: bool, span| Token::new(Kind::Number, if truth { "1" } else { "0" }, span);
    let mut tokens = Vec::new();
    while let [first, after @ ..] = rest {
        rest = after;
        tokens.push(match after {
            [open, name, close, ..] if first.is("defined") && open.is("(") && close.is(")") => {
                rest = &after[3..];
                number(macros.is_defined(name)?, first.span)
            }
            [name, ..] if first.is("defined") => {
                rest = &after[1..];
                number(macros.is_defined(name)?, first.span)
            }
            _ => first.clone(),
        });
    }
    let mut tokens = macros.expand(&tokens, 0)?;
    for word in tokens.iter_mut().filter(|token| token.kind == Kind::Word) {
        macros.is_defined(word)?;
        *word = number(false, word.span);
    }
    for number in tokens.iter_mut().filter(|token| token.kind == Kind::Number) {
        if !number.text.contains(['l', 'L']) {
            number.text = format!("{}L", number.text).into();
        }
    }
    let value = evaluate(&parse_expression(tokens, span)?, true)?;
    Ok(value.as_constant() != Some(0))
}

/// An operand that is not `used` matters only for its type.
fn evaluate(expression: &Expression, used: bool) -> Result<Expr, Fault> {
    let is_true = |value: &Expr| value.as_constant() != Some(0);
    let value = match &expression.form {
        Form::Constant(value, _) if !value.scalar.is_float() => value
            .clone()
            .convert(if value.scalar.is_signed() { Scalar::WIDE } else { Scalar::unsigned(8) }),
        Form::Prefix(Prefix::Plus, operand) => evaluate(operand, used)?,
        Form::Prefix(Prefix::Minus, operand) => evaluate(operand, used)?.unary(UnaryOp::Negate),
        Form::Prefix(Prefix::Complement, operand) => {
            evaluate(operand, used)?.unary(UnaryOp::Complement)
        }
        Form::Prefix(Prefix::Not, operand) => Expr::truth(!is_true(&evaluate(operand, used)?)),
        Form::Logical { is_and, left, right } => {
            let left = is_true(&evaluate(left, used)?);
            let right = is_true(&evaluate(right, used && left == *is_and)?);
            Expr::truth(if left == *is_and { right } else { left })
        }
        Form::Binary(operator, left, right) => {
            let (left, right) = (evaluate(left, used)?, evaluate(right, used)?);
            if used
                && matches!(operator.op, BinaryOp::Divide | BinaryOp::Remainder)
                && !is_true(&right)
            {
                return Err(Fault::new(expression.span, "division by zero in `#if`"));
            }
            let common = arithmetic::common(left.scalar, right.scalar);
            let scalar = if operator.is_shift() { left.scalar } else { common };
            operator.apply(left.convert(scalar), right.convert(scalar))
        }
        Form::Conditional(condition, yes, no) => {
            let condition = is_true(&evaluate(condition, used)?);
            let (yes, no) = (evaluate(yes, used && condition)?, evaluate(no, used && !condition)?);
            let scalar = arithmetic::common(yes.scalar, no.scalar);
            if condition { yes } else { no }.convert(scalar)
        }
        _ => return Err(Fault::new(expression.span, "`#if` needs a constant integer")),
    };
    Ok(if value.scalar == Scalar::Bool { value.convert(Scalar::WIDE) } else { value })
}
