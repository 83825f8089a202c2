//! Translates numbers, with the conditions under which their operators are defined.

use entail_logic::Span;

use super::Translator;
use crate::Spec;
use crate::automaton::{BinaryOp, Expr, Scalar, SiteKind, UnaryOp};
use crate::code::{Form, Sort, Value};

impl Translator<'_> {
    pub fn number(&mut self, value: &Value) -> Expr {
        let scalar = value.scalar();
        let expr = match &value.form {
            Form::Constant(word) => Expr::constant(scalar, *word),
            Form::Register(register) => {
                Expr::variable(self.variables.register(*register)[0], scalar)
            }
            Form::Load(pointer) => self.load(pointer, value).remove(0),
            Form::Unary(UnaryOp::Reinterpret, operand) => self.number(operand).reinterpret(scalar),
            Form::Unary(op, operand) => {
                let operand = self.number(operand);
                if *op == UnaryOp::Negate {
                    self.check_overflow(BinaryOp::Subtract, &operand.like(0), &operand, value.span);
                }
                operand.unary(*op)
            }
            Form::Binary(op, both) if both[0].sort == Sort::Pointer => {
                self.relate(*op, both, value.span)
            }
            Form::Binary(op, both) => self.binary(*op, both, value.span),
            Form::Convert(operand) if operand.sort == Sort::Pointer => {
                let pointer = self.pointer(operand);
                self.address(&pointer).convert(scalar)
            }
            Form::Convert(operand) => self.number(operand).convert(scalar),
            Form::Select(parts) => {
                let condition = self.number(&parts[0]);
                let yes = self.guarded(condition.clone(), |this| this.number(&parts[1]));
                let no = self.guarded(condition.clone().negated(), |this| this.number(&parts[2]));
                condition.select(yes, no)
            }
            Form::Size(pointer) => self.size(pointer),
            Form::ToZero(pointer) => self.distance_to_zero(pointer),
            Form::SameObject(both) => {
                self.pointer(&both[0]).object.equals(&self.pointer(&both[1]).object)
            }
            Form::Object(_) | Form::Moved(..) | Form::Narrowed(..) | Form::Widened(..) => {
                unreachable!("these are pointers")
            }
        };
        self.small(expr)
    }

    fn binary(&mut self, op: BinaryOp, [left, right]: &[Value; 2], span: Option<Span>) -> Expr {
        let left = self.number(left);
        let right = match op {
            BinaryOp::And => self.guarded(left.clone(), |this| this.number(right)),
            BinaryOp::Or => self.guarded(left.clone().negated(), |this| this.number(right)),
            _ => self.number(right),
        };
        match (op, span) {
            (BinaryOp::ShiftLeft | BinaryOp::ShiftRight, _) => {
                return self.shift(op, left, right, span);
            }
            (BinaryOp::Divide | BinaryOp::Remainder, Some(span)) if !left.scalar.is_float() => {
                let is_defined = right.clone().convert(Scalar::Bool);
                if self.code.checks.division && self.defined.is_none() {
                    self.require(is_defined, SiteKind::DivisionByZero, span);
                } else {
                    self.assume(is_defined);
                }
            }
            _ => {}
        }
        self.check_overflow(op, &left, &right, span);
        left.binary(op, right)
    }

    fn shift(&mut self, op: BinaryOp, left: Expr, count: Expr, span: Option<Span>) -> Expr {
        let bits = u64::from(left.scalar.bits());
        let is_in_range = count.like(0).at_most(&count).and(count.below(&count.like(bits)));
        // As x86 does with a count that C leaves undefined.
        let count = count.convert(left.scalar).binary(BinaryOp::BitAnd, left.like(bits - 1));
        let limit = |word| left.like(word).binary(BinaryOp::ShiftRight, count.clone());
        let may_overflow = op == BinaryOp::ShiftLeft && left.scalar.is_signed();
        let (least, most) = (limit(1 << (bits - 1)), limit((1 << (bits - 1)) - 1));
        match span {
            Some(span) if self.code.checks.shift => {
                let fits = left.like(0).at_most(&left).and(left.at_most(&most));
                self.require(
                    if may_overflow { is_in_range.and(fits) } else { is_in_range },
                    SiteKind::Shift,
                    span,
                );
            }
            Some(span) if may_overflow && self.code.spec == Some(Spec::NoOverflow) => {
                self.require(
                    least.at_most(&left).and(left.at_most(&most)),
                    SiteKind::Overflow,
                    span,
                );
            }
            _ => {}
        }
        left.binary(op, count)
    }

    fn check_overflow(&mut self, op: BinaryOp, a: &Expr, b: &Expr, span: Option<Span>) {
        let Some(span) = span.filter(|_| self.code.checks.overflow && a.scalar.is_signed()) else {
            return;
        };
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
            BinaryOp::Multiply if a.scalar != Scalar::WIDE => {
                let product =
                    a.clone().convert(Scalar::WIDE).binary(op, b.clone().convert(Scalar::WIDE));
                product
                    .below(&least.convert(Scalar::WIDE))
                    .or(most.convert(Scalar::WIDE).below(&product))
            }
            BinaryOp::Multiply => {
                let undone = apply(&apply(a, op, b), BinaryOp::Divide, a).equals(b);
                let lost = a.equals(&zero).or(undone).negated();
                lost.or(a.equals(&minus_one).and(b.equals(&least)))
            }
            BinaryOp::Divide | BinaryOp::Remainder => a.equals(&least).and(b.equals(&minus_one)),
            _ => return,
        };
        self.require(overflows.negated(), SiteKind::Overflow, span);
    }
}
