//! Arithmetic and comparisons, with what makes them undefined.

use entail_c::automaton::{BinaryOp, Scalar};
use entail_c::promoted;
use entail_c::syntax::{Expression, Operator, Prefix};
use entail_logic::{Bits, Fault, FloatOp, Op, RoundingMode, Term};

use super::expression::level_of;
use super::types::{INT, Type};
use super::{Lowering, Read, Value};
use crate::Danger;
use crate::spelling::{Code, Level, Role};

impl Lowering<'_, '_> {
    pub(super) fn promote(&mut self, value: &Value, whole: &Expression) -> Read<(Term, Scalar)> {
        let from = self.scalar_of(value, whole)?;
        Ok((self.convert(value.term, from, promoted(from)), promoted(from)))
    }

    /// `+`, `-` and `~`.
    pub(super) fn signed(
        &mut self,
        operator: Prefix,
        operand: &Expression,
        whole: &Expression,
    ) -> Read<Value> {
        let value = self.value(operand)?;
        let (term, scalar) = self.promote(&value, whole)?;
        let term = match operator {
            Prefix::Plus => term,
            Prefix::Minus => self.negate(term, scalar, whole),
            _ if scalar.is_float() => return Err(needs_integers(whole)),
            _ => self.out.app(Op::BvNot, &[term]),
        };
        Ok(Value::number(term, scalar))
    }

    pub(super) fn negate(&mut self, term: Term, scalar: Scalar, whole: &Expression) -> Term {
        if scalar.is_signed() {
            let least = self.constant(scalar, 1 << (scalar.bits() - 1)).term;
            let is_least = self.out.equal(term, least);
            self.forbid(Danger::Overflow, is_least, whole);
        }
        self.out.app(if scalar.is_float() { Op::Float(FloatOp::Neg) } else { Op::BvNeg }, &[term])
    }

    pub(super) fn forbid(&mut self, danger: Danger, bad: Term, whole: &Expression) {
        let harmless = self.out.pool.not(bad);
        self.out.require(danger, harmless, &self.site(whole));
    }

    pub(super) fn binary(
        &mut self,
        operator: Operator,
        sides: [&Expression; 2],
        whole: &Expression,
    ) -> Read<Value> {
        let values = [self.value(sides[0])?, self.value(sides[1])?];
        self.doubt(operator, sides, &values, whole);
        self.note_numbers(sides, &values);
        let terms = values.iter().map(|it| it.term);
        match level_of(operator) {
            Level::BitAnd | Level::BitOr | Level::BitXor => self.out.spellings.masked.extend(terms),
            Level::Order => self.out.spellings.ordered.extend(terms),
            _ => {}
        }
        if operator.compares() {
            let truth = self.compare(operator, values.clone(), whole)?;
            self.note_opposite(operator, sides, &values, truth);
            return Ok(Value::truth(truth));
        }
        if values.iter().any(|it| it.ty.target().is_some()) {
            return self.pointer_arithmetic(operator.op, values, whole);
        }
        if operator.is_shift() {
            return self.shift(operator.op, &values, whole);
        }
        let ([a, b], scalar) = self.balanced(values, whole)?;
        let term = match (operator.op, scalar) {
            (BinaryOp::BitAnd, Scalar::Bool) => self.out.pool.and([a, b]),
            (BinaryOp::BitOr, Scalar::Bool) => self.out.pool.or([a, b]),
            (BinaryOp::BitXor, Scalar::Bool) => self.out.app(Op::Xor, &[a, b]),
            (op, Scalar::Bool) => {
                let numbers = [a, b].map(|it| self.convert(it, scalar, INT));
                return Ok(Value::number(self.integer(op, numbers, INT, whole), INT));
            }
            (op, Scalar::Int { .. }) => self.integer(op, [a, b], scalar, whole),
            (op, _) => {
                let op = match op {
                    BinaryOp::Add => FloatOp::Add,
                    BinaryOp::Subtract => FloatOp::Sub,
                    BinaryOp::Multiply => FloatOp::Mul,
                    BinaryOp::Divide => FloatOp::Div,
                    _ => return Err(needs_integers(whole)),
                };
                let mode = self.rounding(RoundingMode::NearestEven);
                self.out.app(Op::Float(op), &[mode, a, b])
            }
        };
        Ok(Value::number(term, scalar))
    }

    pub(super) fn compare(
        &mut self,
        operator: Operator,
        values: [Value; 2],
        whole: &Expression,
    ) -> Read<Term> {
        let (mut sides, mut scalar) = self.balanced(values, whole)?;
        if scalar == Scalar::Bool && operator.op != BinaryOp::Equal {
            (sides, scalar) = (sides.map(|it| self.convert(it, Scalar::Bool, INT)), INT);
        }
        let orders = match (operator.op, operator.swapped) {
            (BinaryOp::Equal, _) => (FloatOp::Eq, Op::Eq, Op::Eq),
            (BinaryOp::Less, false) => (FloatOp::Lt, Op::BvSlt, Op::BvUlt),
            (BinaryOp::Less, true) => (FloatOp::Gt, Op::BvSgt, Op::BvUgt),
            (_, false) => (FloatOp::Leq, Op::BvSle, Op::BvUle),
            (_, true) => (FloatOp::Geq, Op::BvSge, Op::BvUge),
        };
        let truth = match orders {
            (order, ..) if scalar.is_float() => self.out.app(Op::Float(order), &sides),
            (_, Op::Eq, _) => self.out.equal(sides[0], sides[1]),
            (_, signed, unsigned) => {
                self.out.app(if scalar.is_signed() { signed } else { unsigned }, &sides)
            }
        };
        Ok(if operator.negated { self.out.pool.not(truth) } else { truth })
    }

    fn integer(
        &mut self,
        op: BinaryOp,
        [a, b]: [Term; 2],
        scalar: Scalar,
        whole: &Expression,
    ) -> Term {
        let (signed, bits) = (scalar.is_signed(), scalar.bits());
        let op = match op {
            BinaryOp::Add => Op::BvAdd,
            BinaryOp::Subtract => Op::BvSub,
            BinaryOp::Multiply => Op::BvMul,
            BinaryOp::Divide => {
                if signed {
                    Op::BvSdiv
                } else {
                    Op::BvUdiv
                }
            }
            BinaryOp::Remainder => {
                if signed {
                    Op::BvSrem
                } else {
                    Op::BvUrem
                }
            }
            BinaryOp::BitAnd => Op::BvAnd,
            BinaryOp::BitOr => Op::BvOr,
            _ => Op::BvXor,
        };
        let result = self.out.app(op, &[a, b]);
        let mut is = |term, word| {
            let constant = self.constant(scalar, word).term;
            self.out.equal(term, constant)
        };
        match op {
            Op::BvSdiv | Op::BvSrem | Op::BvUdiv | Op::BvUrem => {
                let (is_zero, too_large) = (is(b, 0), [is(a, 1 << (bits - 1)), is(b, u64::MAX)]);
                self.forbid(Danger::DivisionByZero, is_zero, whole);
                let overflows =
                    self.out.pool.and(too_large.into_iter().chain([Term::from_bool(signed)]));
                self.forbid(Danger::Overflow, overflows, whole);
            }
            Op::BvAdd | Op::BvSub | Op::BvMul if signed => {
                let widen = Op::SignExtend(if op == Op::BvMul { bits } else { 1 });
                let [x, y, wrapped] = [a, b, result].map(|it| self.out.app(widen, &[it]));
                let exact = self.out.app(op, &[x, y]);
                let fits = self.out.equal(exact, wrapped);
                self.out.require(Danger::Overflow, fits, &self.site(whole));
            }
            _ => {}
        }
        result
    }

    /// As in gcc, a signed `<<` may reach the sign bit: `1 << 31` is a common mask.
    pub(super) fn shift(
        &mut self,
        op: BinaryOp,
        [value, count]: &[Value; 2],
        whole: &Expression,
    ) -> Read<Value> {
        let ((value, scalar), (count, counter)) =
            (self.promote(value, whole)?, self.promote(count, whole)?);
        if scalar.is_float() || counter.is_float() {
            return Err(needs_integers(whole));
        }
        let width = self.constant(counter, scalar.bits().into()).term;
        let is_within = self.out.app(Op::BvUlt, &[count, width]);
        self.out.require(Danger::Shift, is_within, &self.site(whole));
        let op = match op {
            BinaryOp::ShiftLeft => Op::BvShl,
            _ if scalar.is_signed() => Op::BvAshr,
            _ => Op::BvLshr,
        };
        let count = self.convert(count, counter, scalar);
        Ok(Value::number(self.out.app(op, &[value, count]), scalar))
    }

    /// Keeps `'a'`, `0x80` and `NULL` for the terms that they stand beside.
    fn note_numbers(&mut self, sides: [&Expression; 2], values: &[Value; 2]) {
        for (side, value, partner) in
            [(sides[0], &values[0], &values[1]), (sides[1], &values[1], &values[0])]
        {
            let bits = self.out.pool.value(value.term).and_then(|it| it.as_bits());
            let number = bits.map(|it: &Bits| it.to_integer(value.role() == Role::Value));
            if let (Some(number), Some(code)) = (number, self.code(side)) {
                self.out.spellings.record_number(self.out.pool, partner.term, number, code);
            }
        }
    }

    /// Spells the comparison's negation, which for floats only `==` and `!=` have.
    fn note_opposite(
        &mut self,
        operator: Operator,
        sides: [&Expression; 2],
        values: &[Value; 2],
        truth: Term,
    ) {
        let has_float = values.iter().any(|it| matches!(it.ty, Type::Number(it) if it.is_float()));
        let sign = match (operator.op, operator.swapped) {
            (BinaryOp::Equal, _) => {
                if operator.negated {
                    "=="
                } else {
                    "!="
                }
            }
            _ if has_float => return,
            (BinaryOp::Less, swapped) => {
                if swapped {
                    "<="
                } else {
                    ">="
                }
            }
            (_, swapped) => {
                if swapped {
                    "<"
                } else {
                    ">"
                }
            }
        };
        if let [Some(left), Some(right)] = sides.map(|it| self.code(it)) {
            let text = format!("{} {sign} {}", left.at(Level::Shift), right.at(Level::Shift));
            let falsity = self.out.pool.not(truth);
            self.out.spell(falsity, Code::new(text, level_of(operator)), Role::Value);
        }
    }
}

fn needs_integers(whole: &Expression) -> Fault {
    Fault::new(whole.span, "this operator takes integers, and not floats")
}
