//! Bit operators on unbounded integers. With a literal on one side, they are arithmetic.

use entail_logic::{Op, Term};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};
use ruff_python_ast::{Expr, Operator};

use super::Lowering;

/// In a mask, and in the count of a shift.
const BITS: u64 = 256;

impl Lowering<'_, '_> {
    pub(super) fn bitwise(
        &mut self,
        op: Operator,
        [x, y]: [Term; 2],
        whole: &Expr,
    ) -> Option<Term> {
        if matches!(op, Operator::LShift | Operator::RShift) {
            let count = self.whole(y)?.to_u64().filter(|&it| it <= BITS)?;
            let factor = self.out.pool.int(BigInt::from(1) << count);
            return Some(
                self.out.app(if op == Operator::LShift { Op::Mul } else { Op::Div }, &[x, factor]),
            );
        }
        let (number, mask) =
            self.whole(y).map(|it| (x, it)).or_else(|| Some((y, self.whole(x)?)))?;
        let shared_times = match op {
            _ if mask.bits() > BITS => return None,
            Operator::BitAnd => return Some(self.masked(number, &mask, Some(whole))),
            Operator::BitOr => 1,
            Operator::BitXor => 2,
            _ => return None,
        };
        let (shared, sum) = (self.masked(number, &mask, None), self.out.app(Op::Add, &[x, y]));
        let excess = self.scaled(shared, shared_times.into());
        Some(self.out.app(Op::Sub, &[sum, excess]))
    }

    fn scaled(&mut self, term: Term, factor: BigInt) -> Term {
        let is_one = factor == 1.into();
        let factor = self.out.pool.int(factor);
        if is_one { term } else { self.out.app(Op::Mul, &[factor, term]) }
    }

    /// A sum over the mask's runs of ones.
    fn masked(&mut self, number: Term, mask: &BigInt, written: Option<&Expr>) -> Term {
        if mask.is_negative() {
            let cleared = self.masked(number, &!mask, None);
            return self.out.app(Op::Sub, &[number, cleared]);
        }
        let (mut parts, zero) = (Vec::new(), self.out.pool.int(0));
        for low in (0..mask.bits()).filter(|&it| mask.bit(it) && (it == 0 || !mask.bit(it - 1))) {
            let length = (low..).take_while(|&it| mask.bit(it)).count();
            let (unit, size) = (BigInt::from(1) << low, BigInt::from(1) << length);
            let is_only_run = (&size - 1) * &unit == *mask;
            let (divisor, size) = (self.out.pool.int(unit.clone()), self.out.pool.int(size));
            let shifted = if low == 0 { number } else { self.out.app(Op::Div, &[number, divisor]) };
            let field = self.out.app(Op::Mod, &[shifted, size]);
            // The simplifier drops the factor, and the test should still read `flags & 4`.
            if let Some(written) = written.filter(|_| is_only_run && low > 0) {
                let is_clear = self.out.equal(field, zero);
                let is_set = self.out.pool.not(is_clear);
                self.spell_truthy(is_set, self.code(written));
            }
            parts.push(self.scaled(field, unit));
        }
        match parts[..] {
            [] => zero,
            [only] => only,
            _ => self.out.app(Op::Add, &parts),
        }
    }
}
