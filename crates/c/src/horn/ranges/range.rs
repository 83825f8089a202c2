//! The machine's operators on ranges of integers.

use crate::arithmetic;
use crate::automaton::{BinaryOp, Scalar, UnaryOp, Word};
use crate::horn::Range;

impl Range {
    /// All values of a type. For a float, all its patterns of bits.
    pub fn of(scalar: Scalar) -> Range {
        let size = 1i128 << scalar.bits();
        let low = if scalar.is_signed() { -size / 2 } else { 0 };
        Range { low, high: low + size - 1 }
    }

    pub fn just(value: i128) -> Range {
        Range { low: value, high: value }
    }

    pub fn as_value(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn contains(self, value: i128) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn hull(self, other: Range) -> Range {
        Range { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn meet(self, other: Range) -> Option<Range> {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        (low <= high).then_some(Range { low, high })
    }

    pub(super) fn wrapped(self, scalar: Scalar) -> Range {
        let [low, high] = [self.low, self.high].map(|it| scalar.value(scalar.wrap(it as Word)));
        let is_in_one_piece = self.high.checked_sub(self.low) == Some(high - low);
        if is_in_one_piece { Range { low, high } } else { Range::of(scalar) }
    }

    pub(super) fn unary(self, op: UnaryOp, scalar: Scalar) -> Range {
        let from = match op {
            UnaryOp::Not => 1,
            UnaryOp::Negate => 0,
            UnaryOp::Complement => -1,
            _ => return Range::of(scalar),
        };
        Range { low: from - self.high, high: from - self.low }.wrapped(scalar)
    }

    /// `None` if it can go either way.
    pub(super) fn compare(self, op: BinaryOp, other: Range) -> Option<bool> {
        let (always, never) = match op {
            BinaryOp::Less => (self.high < other.low, self.low >= other.high),
            BinaryOp::LessOrEqual => (self.high <= other.low, self.low > other.high),
            _ => (
                self.high == other.low && self.low == other.high,
                self.high < other.low || other.high < self.low,
            ),
        };
        (always || never).then_some(always)
    }

    /// Of an operator whose result has the type of its operands.
    pub(super) fn binary(self, op: BinaryOp, other: Range, scalar: Scalar) -> Range {
        use BinaryOp::*;
        let corners = |apply: fn(i128, i128) -> Option<i128>| {
            let ends = |a| {
                Some(Range::just(apply(a, other.low)?).hull(Range::just(apply(a, other.high)?)))
            };
            Some(ends(self.low)?.hull(ends(self.high)?))
        };
        let exact = match (op, self.as_value(), other.as_value()) {
            (Divide | Remainder, ..) if other.contains(0) => None,
            (_, Some(a), Some(b)) => {
                let word = arithmetic::binary(op, scalar, a as Word, b as Word);
                return Range::just(scalar.value(word));
            }
            (Add, ..) => corners(i128::checked_add),
            (Subtract, ..) => corners(i128::checked_sub),
            (Multiply, ..) => corners(i128::checked_mul),
            (Divide, ..) => corners(i128::checked_div),
            (Remainder, _, Some(b)) if self.low / b == self.high / b => {
                Some(Range { low: self.low % b, high: self.high % b })
            }
            (Remainder, ..) => {
                let largest = other.high.max(-other.low) - 1;
                Some(Range { low: self.low.clamp(-largest, 0), high: self.high.clamp(0, largest) })
            }
            (ShiftLeft, _, Some(0..64)) => corners(|a, count| a.checked_mul(1 << count)),
            (ShiftRight, _, Some(0..64)) => corners(|a, count| Some(a >> count)),
            (BitAnd, Some(mask @ 0..), _) | (BitAnd, _, Some(mask @ 0..)) => {
                Some(Range { low: 0, high: mask })
            }
            _ => None,
        };
        exact.map_or(Range::of(scalar), |range| range.wrapped(scalar))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_result_of_the_machine_is_in_the_range() {
        use BinaryOp::*;
        let rng = &mut fastrand::Rng::with_seed(1);
        for round in 0..2_000 {
            let scalar = [Scalar::CHAR, Scalar::BYTE][round % 2];
            let op =
                [Add, Subtract, Multiply, Divide, Remainder, BitAnd, BitXor, ShiftLeft, ShiftRight]
                    [round % 9];
            let whole = Range::of(scalar);
            let mut within = |whole: Range| {
                let low = rng.i128(whole.low..=whole.high);
                Range { low, high: whole.high.min(low + rng.i128(0..2) * rng.i128(0..20)) }
            };
            let is_shift = matches!(op, ShiftLeft | ShiftRight);
            let (a, b) =
                (within(whole), within(if is_shift { Range { low: 0, high: 7 } } else { whole }));
            let result = a.binary(op, b, scalar);
            for (x, y) in (a.low..=a.high).flat_map(|x| (b.low..=b.high).map(move |y| (x, y))) {
                let value = scalar.value(arithmetic::binary(op, scalar, x as Word, y as Word));
                assert!(result.contains(value), "{x} {op:?} {y} is not in {result:?}");
            }
        }
    }
}
