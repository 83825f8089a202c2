//! The arithmetic operators and comparisons, with the conditions under which they are defined.

use entail_logic::{Fault, Span};

use super::types::Type;
use super::{Lowered, Lowering, Value};
use crate::Spec;
use crate::arithmetic::{common, promoted};
use crate::automaton::{BinaryOp, Expr, Scalar, SiteKind, UnaryOp};
use crate::syntax::Operator;

const WIDE: Scalar = Scalar::Int { bits: 64, signed: true };

impl Lowering<'_> {
    pub(super) fn negate(&mut self, operand: Expr, span: Span) -> Expr {
        let scalar = promoted(operand.scalar);
        let operand = operand.convert(scalar);
        self.check_overflow(BinaryOp::Subtract, &operand.like(0), &operand, span);
        operand.unary(UnaryOp::Negate)
    }

    pub(super) fn operate(
        &mut self,
        operator: Operator,
        left: Value,
        right: Value,
        span: Span,
    ) -> Lowered<Value> {
        use BinaryOp::{Add, Divide, Multiply, Remainder, Subtract};
        if left.ty.is_pointer() || right.ty.is_pointer() {
            return self.operate_on_pointers(operator, left, right, span);
        }
        let (left, right) =
            if operator.compares() || matches!(operator.op, Add | Subtract | Multiply | Divide) {
                (self.number(left, span)?, self.number(right, span)?)
            } else {
                (self.integer(left, span)?, self.integer(right, span)?)
            };
        if operator.is_shift() {
            return Ok(Value::number(self.shift(operator.op, left, right, span)));
        }
        let scalar = common(left.scalar, right.scalar);
        let (left, right) = (left.convert(scalar), right.convert(scalar));
        if matches!(operator.op, Divide | Remainder) && !scalar.is_float() {
            let defined = right.clone().convert(Scalar::Bool);
            self.require(defined, self.options.checks.division, SiteKind::DivisionByZero, span);
        }
        self.check_overflow(operator.op, &left, &right, span);
        let result = operator.apply(left, right);
        Ok(if operator.compares() { Value::of_truth(result) } else { Value::number(result) })
    }

    fn shift(&mut self, op: BinaryOp, left: Expr, count: Expr, span: Span) -> Expr {
        let (bits, is_checked) = (u64::from(left.scalar.bits()), self.options.checks.shift);
        let is_in_range = count.like(0).at_most(&count).and(count.below(&count.like(bits)));
        // As x86 does with a count that C leaves undefined.
        let count = count.convert(left.scalar).binary(BinaryOp::BitAnd, left.like(bits - 1));
        let limit = |word| left.like(word).binary(BinaryOp::ShiftRight, count.clone());
        let may_overflow = op == BinaryOp::ShiftLeft && left.scalar.is_signed();
        let (least, most) = (limit(1 << (bits - 1)), limit((1 << (bits - 1)) - 1));
        if is_checked {
            let fits = left.like(0).at_most(&left).and(left.at_most(&most));
            let is_defined = if may_overflow { is_in_range.and(fits) } else { is_in_range };
            self.require(is_defined, true, SiteKind::Shift, span);
        } else if may_overflow && self.options.spec == Some(Spec::NoOverflow) {
            let fits = least.at_most(&left).and(left.at_most(&most));
            self.require(fits, true, SiteKind::Overflow, span);
        }
        left.binary(op, count)
    }

    fn check_overflow(&mut self, op: BinaryOp, a: &Expr, b: &Expr, span: Span) {
        if !self.options.checks.overflow || !a.scalar.is_signed() {
            return;
        }
        let sign = 1 << (a.scalar.bits() - 1);
        let (least, most, zero, minus_one) =
            (a.like(sign), a.like(sign - 1), a.like(0), a.like(u64::MAX));
        let apply = |x: &Expr, op, y: &Expr| x.clone().binary(op, y.clone());
        let overflows = match op {
            BinaryOp::Add => {
                let high = zero.below(b).and(apply(&most, BinaryOp::Subtract, b).below(a));
                high.or(b.below(&zero).and(a.below(&apply(&least, BinaryOp::Subtract, b))))
            }
            BinaryOp::Subtract => {
                let high = b.below(&zero).and(apply(&most, BinaryOp::Add, b).below(a));
                high.or(zero.below(b).and(a.below(&apply(&least, BinaryOp::Add, b))))
            }
            BinaryOp::Multiply if a.scalar != WIDE => {
                let product = a.clone().convert(WIDE).binary(op, b.clone().convert(WIDE));
                product.below(&least.convert(WIDE)).or(most.convert(WIDE).below(&product))
            }
            BinaryOp::Multiply => {
                let undone = apply(&apply(a, op, b), BinaryOp::Divide, a).equals(b);
                let lost = a.equals(&zero).or(undone).negated();
                lost.or(a.equals(&minus_one).and(b.equals(&least)))
            }
            BinaryOp::Divide | BinaryOp::Remainder => a.equals(&least).and(b.equals(&minus_one)),
            _ => return,
        };
        self.require(overflows.negated(), true, SiteKind::Overflow, span);
    }

    fn operate_on_pointers(
        &mut self,
        operator: Operator,
        left: Value,
        right: Value,
        span: Span,
    ) -> Lowered<Value> {
        let as_address = |value: &Value| {
            let comparable = value.ty.is_pointer() || value.is_null_constant();
            comparable.then(|| value.cells[0].clone().convert(Scalar::ADDRESS))
        };
        match (&left.ty, operator.op, &right.ty) {
            _ if operator.compares() => match (as_address(&left), as_address(&right)) {
                (Some(left), Some(right)) if operator.op == BinaryOp::Equal => {
                    let same = self.same_address(left, right);
                    Ok(Value::of_truth(if operator.negated { same.negated() } else { same }))
                }
                (Some(left), Some(right)) => {
                    self.check_related(&left, &right, span);
                    Ok(Value::of_truth(operator.apply(left, right)))
                }
                _ => Err(Fault::unsupported(span, "comparing a pointer with a number")),
            },
            (Type::Pointer(element), BinaryOp::Subtract, Type::Pointer(_)) => {
                self.check_related(&left.cells[0], &right.cells[0], span);
                let size = Expr::constant(WIDE, self.extent(element, span)?.size);
                let bytes = operator.apply(left.cells[0].clone(), right.cells[0].clone());
                let count = bytes.convert(WIDE).binary(BinaryOp::Divide, size);
                Ok(Value::number(count.convert(self.options.data_model.long(true))))
            }
            (Type::Pointer(element), op @ (BinaryOp::Add | BinaryOp::Subtract), _) => {
                let count = self.integer(right, span)?;
                let moved = self.advance(left.cells[0].clone(), op, count, element, span)?;
                Ok(Value::new(left.ty, moved))
            }
            (_, BinaryOp::Add, _) => self.operate_on_pointers(operator, right, left, span),
            _ => Err(Fault::new(span, "this operator does not apply to pointers")),
        }
    }
}
