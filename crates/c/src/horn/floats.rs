//! Floating-point operators, which both encodings share.

use entail_logic::{FloatOp, FloatSort, Op, RoundingMode, Term, Value};

use super::choices::word;
use super::encoder::{Encoder, Symbolic};
use crate::arithmetic::to_double;
use crate::automaton::{BinaryOp, Scalar, UnaryOp};

pub(super) fn float_sort(scalar: Scalar) -> FloatSort {
    let (exponent, significand) = if scalar == Scalar::Float { (8, 24) } else { (11, 53) };
    FloatSort { exponent, significand }
}

impl Encoder<'_> {
    fn rounded(&mut self, op: FloatOp, mode: RoundingMode, operands: &[Term]) -> Term {
        let mode = self.pool.literal(Value::RoundingMode(mode));
        self.app(Op::Float(op), &[&[mode], operands].concat())
    }

    fn whole(&mut self, mode: RoundingMode, operand: Term) -> Term {
        self.rounded(FloatOp::RoundToIntegral, mode, &[operand])
    }

    /// SMT-LIB has only the way from bits to a float, so the other way is a new constant.
    pub fn reinterpret(&mut self, term: Term, from: Scalar, to: Scalar) -> Symbolic {
        let is_nan = |word| to_double(from, word).is_nan();
        if let Some(word) =
            self.pool.value(term).map(word).filter(|&it| to.is_float() || !is_nan(it))
        {
            return self.constant(to, word);
        }
        if self.is_integer(from) || self.is_integer(to) {
            return self.approximate(to, None);
        }
        if to.is_float() {
            return Symbolic::of(
                self.app(Op::Float(FloatOp::Convert(float_sort(to))), &[term]),
                to,
            );
        }
        let bits = self.pool.fresh_constant("bits", self.sort(to));
        let float = self.app(Op::Float(FloatOp::Convert(float_sort(from))), &[bits]);
        self.facts.push(self.pool.eq(float, term));
        Symbolic::of(bits, to)
    }

    pub fn float_unary(&mut self, op: UnaryOp, operand: Term) -> Term {
        match op {
            UnaryOp::SquareRoot => {
                self.rounded(FloatOp::Sqrt, RoundingMode::NearestEven, &[operand])
            }
            UnaryOp::Floor => self.whole(RoundingMode::Down, operand),
            UnaryOp::Ceiling => self.whole(RoundingMode::Up, operand),
            UnaryOp::Truncate => self.whole(RoundingMode::TowardZero, operand),
            UnaryOp::Round => self.whole(RoundingMode::NearestAway, operand),
            UnaryOp::RoundToEven => self.whole(RoundingMode::NearestEven, operand),
            UnaryOp::Absolute => self.app(Op::Float(FloatOp::Abs), &[operand]),
            _ => self.app(Op::Float(FloatOp::Neg), &[operand]),
        }
    }

    pub fn float_binary(&mut self, op: BinaryOp, a: Term, b: Term) -> Term {
        let op = match op {
            BinaryOp::Equal => return self.app(Op::Float(FloatOp::Eq), &[a, b]),
            BinaryOp::Less => return self.app(Op::Float(FloatOp::Lt), &[a, b]),
            BinaryOp::LessOrEqual => return self.app(Op::Float(FloatOp::Leq), &[a, b]),
            BinaryOp::Add => FloatOp::Add,
            BinaryOp::Subtract => FloatOp::Sub,
            BinaryOp::Multiply => FloatOp::Mul,
            _ => FloatOp::Div,
        };
        self.rounded(op, RoundingMode::NearestEven, &[a, b])
    }

    pub fn float_convert(&mut self, term: Term, from: Scalar, to: Scalar) -> Symbolic {
        if self.is_integer(from) || self.is_integer(to) {
            return self.approximate(to, None);
        }
        let (op, mode) = match to {
            Scalar::Int { bits, signed: true } => {
                (FloatOp::ToSigned(bits), RoundingMode::TowardZero)
            }
            Scalar::Int { bits, .. } => (FloatOp::ToUnsigned(bits), RoundingMode::TowardZero),
            _ if from.is_float() || from.is_signed() => {
                (FloatOp::Convert(float_sort(to)), RoundingMode::NearestEven)
            }
            _ => (FloatOp::FromUnsigned(float_sort(to)), RoundingMode::NearestEven),
        };
        Symbolic::of(self.rounded(op, mode, &[term]), to)
    }
}
