//! Integer operators in arithmetic. Ranges show where nothing can wrap, which keeps terms simple.

use entail_logic::{Op, Term};

use super::encoder::{Encoder, Symbolic, Values};
use crate::automaton::{BinaryOp, Expr, ExprKind, Scalar, UnaryOp};

/// A mask with more runs of ones is not worth its divisions.
const MOST_RUNS: u32 = 4;

impl Encoder<'_> {
    pub fn number(&mut self, value: i128) -> Symbolic {
        let term = *self.numbers.entry(value).or_insert_with(|| self.pool.int(value));
        Symbolic { term, low: value, high: value }
    }

    fn known(&self, value: Symbolic) -> Option<i128> {
        self.pool.value(value.term)?.as_int()?.try_into().ok()
    }

    pub fn tightened(&self, value: Symbolic) -> Symbolic {
        self.known(value).map_or(value, |known| Symbolic { low: known, high: known, ..value })
    }

    fn ranged(&mut self, op: Op, operands: [Symbolic; 2], low: i128, high: i128) -> Symbolic {
        let term = self.app(op, &operands.map(|operand| operand.term));
        self.tightened(Symbolic { term, low, high })
    }

    /// The value of the type that is congruent to this one.
    pub fn wrap(&mut self, value: Symbolic, scalar: Scalar) -> Symbolic {
        let Symbolic { term, low, high } = Symbolic::of(value.term, scalar);
        if low <= value.low && value.high <= high {
            return value;
        }
        self.wrapped.push(term);
        let [least, greatest, size] = [low, high, high - low + 1].map(|it| self.pool.int(it));
        let is_near = 2 * low - high - 1 <= value.low && value.high <= 2 * high - low + 1;
        let mut result = term;
        if is_near {
            let sides = [
                (value.low < low, Op::Lt, least, Op::Add),
                (value.high > high, Op::Gt, greatest, Op::Sub),
            ];
            for (_, passes, limit, back) in sides.into_iter().filter(|side| side.0) {
                let (is_out, moved) =
                    (self.app(passes, &[term, limit]), self.app(back, &[term, size]));
                result = self.ite(is_out, moved, result);
            }
        } else if low == 0 {
            result = self.app(Op::Mod, &[term, size]);
        } else {
            let shifted = self.app(Op::Sub, &[term, least]);
            let rest = self.app(Op::Mod, &[shifted, size]);
            result = self.app(Op::Add, &[rest, least]);
        }
        self.tightened(Symbolic::of(result, scalar))
    }

    /// Adds, subtracts or multiplies, modulo the size of the type.
    fn ring(&mut self, op: Op, a: Symbolic, b: Symbolic, scalar: Scalar) -> Symbolic {
        match (op, self.known(a), self.known(b)) {
            (Op::Add | Op::Sub, _, Some(0)) | (Op::Mul, _, Some(1)) | (Op::Mul, Some(0), _) => {
                return a;
            }
            (Op::Add, Some(0), _) | (Op::Mul, Some(1), _) | (Op::Mul, _, Some(0)) => return b,
            _ => {}
        }
        let apply = match op {
            Op::Add => i128::checked_add,
            Op::Sub => i128::checked_sub,
            _ => i128::checked_mul,
        };
        let corners = [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)];
        if let [Some(w), Some(x), Some(y), Some(z)] = corners.map(|(a, b)| apply(a, b)) {
            return self.ranged(op, [a, b], w.min(x).min(y).min(z), w.max(x).max(y).max(z));
        }
        let term = self.app(op, &[a.term, b.term]);
        self.wrap(Symbolic { term, low: i128::MIN, high: i128::MAX }, scalar)
    }

    pub fn integer_unary(&mut self, op: UnaryOp, operand: Symbolic, scalar: Scalar) -> Symbolic {
        let minuend = self.number(if op == UnaryOp::Negate { 0 } else { -1 });
        self.ring(Op::Sub, minuend, operand, scalar)
    }

    pub fn integer_binary(&mut self, values: &Values, op: BinaryOp, parts: &[Expr; 2]) -> Symbolic {
        use BinaryOp::*;
        let scalar = parts[0].scalar;
        let [a, b] = parts.each_ref().map(|part| match op {
            Add | Subtract | Multiply => self.congruent(values, part),
            _ => self.value(values, part),
        });
        match (op, self.known(b)) {
            (Add, _) => self.ring(Op::Add, a, b, scalar),
            (Subtract, _) => self.ring(Op::Sub, a, b, scalar),
            (Multiply, _) => self.ring(Op::Mul, a, b, scalar),
            (Divide | Remainder, _) => self.divide(op == Divide, a, b),
            (ShiftLeft, Some(count @ 0..64)) => {
                let factor = self.number(1 << count);
                self.ring(Op::Mul, factor, a, scalar)
            }
            (ShiftRight, Some(count @ 0..64)) => self.shift_right(a, count as u32),
            (ShiftLeft | ShiftRight, _) => self.approximate(scalar, None),
            (BitAnd | And, _) => self.bit_and(a, b, scalar),
            (BitOr | Or | BitXor, _) => {
                let (sum, both) = (self.ring(Op::Add, a, b, scalar), self.bit_and(a, b, scalar));
                let either = self.ring(Op::Sub, sum, both, scalar);
                if op == BitXor { self.ring(Op::Sub, either, both, scalar) } else { either }
            }
            (Equal | Less | LessOrEqual, _) => Symbolic::of(self.compare(op, a, b), Scalar::Bool),
        }
    }

    fn compare(&mut self, op: BinaryOp, a: Symbolic, b: Symbolic) -> Term {
        let (op, always, never) = match op {
            BinaryOp::Less => (Op::Lt, a.high < b.low, a.low >= b.high),
            BinaryOp::LessOrEqual => (Op::Le, a.high <= b.low, a.low > b.high),
            _ => (Op::Eq, a.high == b.low && a.low == b.high, a.high < b.low || b.high < a.low),
        };
        if always || never { Term::from_bool(always) } else { self.app(op, &[a.term, b.term]) }
    }

    /// SMT-LIB's division is C's where the dividend is not negative.
    fn divide(&mut self, is_quotient: bool, a: Symbolic, b: Symbolic) -> Symbolic {
        let [zero, one] = [0, 1].map(|value| self.number(value));
        // The value is not used then, but it must have one.
        let is_zero = self.compare(BinaryOp::Equal, b, zero);
        let divisor = self.ite(is_zero, one.term, b.term);
        let op = if is_quotient { Op::Div } else { Op::Mod };
        let mut term = self.app(op, &[a.term, divisor]);
        if a.low < 0 {
            let magnitude = self.app(Op::Neg, &[a.term]);
            let result = self.app(op, &[magnitude, divisor]);
            let negated = self.app(Op::Neg, &[result]);
            let is_negative = self.compare(BinaryOp::Less, a, zero);
            term = self.ite(is_negative, negated, term);
        }
        let (low, high) = (a.low.min(0), a.high.max(0));
        let (low, high) = if !is_quotient {
            let largest = (b.high.max(-b.low) - 1).max(0);
            (low.max(-largest), high.min(largest))
        } else if b.low >= 0 {
            (low / b.low.max(1), high / b.low.max(1))
        } else {
            (low.min(-high), high.max(-low))
        };
        self.tightened(Symbolic { term, low, high })
    }

    fn shift_right(&mut self, value: Symbolic, count: u32) -> Symbolic {
        if count == 0 {
            return value;
        }
        let divisor = self.number(1 << count);
        self.ranged(Op::Div, [value, divisor], value.low >> count, value.high >> count)
    }

    /// In two's complement without an end, which agrees with every type that holds both operands.
    fn bit_and(&mut self, a: Symbolic, b: Symbolic, scalar: Scalar) -> Symbolic {
        let (value, mask) = match (self.known(a), self.known(b)) {
            (Some(a), Some(b)) => return self.number(a & b),
            (Some(mask), _) => (b, Some(mask)),
            (_, mask) => (a, mask),
        };
        if let Some(mask) = mask.filter(|mask| (mask & !(mask << 1)).count_ones() <= MOST_RUNS) {
            let masked = self.masked(value, if mask < 0 { !mask } else { mask }, scalar);
            return if mask < 0 { self.ring(Op::Sub, value, masked, scalar) } else { masked };
        }
        if a.low.min(b.low) >= 0 && a.high.max(b.high) <= 1 {
            let zero = self.number(0);
            let is_zero = self.compare(BinaryOp::Equal, a, zero);
            return zero.hull(b, self.ite(is_zero, zero.term, b.term));
        }
        let bound = [a, b].into_iter().filter(|it| it.low >= 0).map(|it| it.high).min();
        self.approximate(scalar, bound.map(|bound| (0, bound)))
    }

    fn masked(&mut self, value: Symbolic, mut mask: i128, scalar: Scalar) -> Symbolic {
        let mut sum = self.number(0);
        while mask != 0 {
            let start = mask.trailing_zeros();
            let size = 1i128 << (mask >> start).trailing_ones();
            mask -= (size - 1) << start;
            let (shifted, modulus) = (self.shift_right(value, start), self.number(size));
            let (field, weight) =
                (self.ranged(Op::Mod, [shifted, modulus], 0, size - 1), self.number(1 << start));
            let part = self.ring(Op::Mul, weight, field, scalar);
            sum = self.ring(Op::Add, sum, part, scalar);
        }
        sum
    }

    /// Narrows the ranges of variables to where the condition has this truth value.
    pub fn narrow(&mut self, values: &mut Values, condition: &Expr, truth: bool) {
        let (op, parts) = match &condition.kind {
            ExprKind::Unary(UnaryOp::Not, operand) => return self.narrow(values, operand, !truth),
            ExprKind::Binary(op, parts) => (*op, parts),
            _ => return,
        };
        if op == if truth { BinaryOp::And } else { BinaryOp::Or } {
            return parts.iter().for_each(|part| self.narrow(values, part, truth));
        }
        if !self.is_integer(parts[0].scalar) {
            return;
        }
        let (smaller, larger) = if truth { (&parts[0], &parts[1]) } else { (&parts[1], &parts[0]) };
        let (a, b) = (self.value(values, smaller), self.value(values, larger));
        let apart = |it: Symbolic, other: Symbolic| {
            let is = |end: i128| i128::from(other.low == end && other.high == end);
            (it.low + is(it.low), it.high - is(it.high))
        };
        let gap = i128::from((op == BinaryOp::Less) == truth);
        let ranges = match op {
            BinaryOp::Equal if truth => [(b.low, b.high), (a.low, a.high)],
            BinaryOp::Equal => [apart(a, b), apart(b, a)],
            _ => [(a.low, b.high - gap), (a.low + gap, b.high)],
        };
        for ((mut side, term), (low, high)) in
            [(smaller, a.term), (larger, b.term)].into_iter().zip(ranges)
        {
            while let ExprKind::Convert(operand) = &side.kind {
                side = operand;
            }
            // The same term shows that the conversions changed nothing.
            if let ExprKind::Variable(variable) = side.kind
                && let Some(value) = values.get_mut(&variable).filter(|value| value.term == term)
                && low.max(value.low) <= high.min(value.high)
            {
                (value.low, value.high) = (low.max(value.low), high.min(value.high));
            }
        }
    }
}
