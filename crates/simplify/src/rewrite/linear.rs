//! Rules for sums and quotients.

use entail_logic::{Linear, Op, Term, number_of};
use num_rational::BigRational;
use num_traits::Signed;

use super::Rewriter;

impl Rewriter<'_> {
    pub(super) fn arithmetic(&mut self, op: Op, args: &[Term]) -> Term {
        let mut args = args.to_vec();
        if matches!(op, Op::Mul | Op::BvMul) && args.len() > 2 {
            let (numbers, others): (Vec<Term>, Vec<Term>) =
                args.iter().partition(|&&arg| self.is_literal(arg));
            if !numbers.is_empty() {
                let mut product = |factors: &[Term]| {
                    if factors.len() == 1 { factors[0] } else { self.make(op, factors) }
                };
                args = vec![product(&numbers), product(&others)];
            }
        }
        if op.is_associative() {
            args.sort_by_key(|&arg| {
                (self.is_literal(arg) == matches!(op, Op::Add | Op::BvAdd), arg)
            });
        }
        let term = self.pool.app(op, &args);
        let sum = Linear::of(self.pool, term);
        let negates = |&arg: &Term| {
            matches!(self.pool.op(arg), Op::Neg | Op::BvNeg)
                || number_of(self.pool, arg).is_some_and(|n| n.is_negative())
        };
        if sum.shrank || args.iter().any(negates) { sum.build(self.pool) } else { term }
    }

    /// Integer `div` and `mod` by a positive number.
    pub(super) fn division(&mut self, op: Op, dividend: Term, divisor: Term) -> Term {
        let Some(by) = number_of(self.pool, divisor).filter(Signed::is_positive) else {
            return self.pool.app(op, &[dividend, divisor]);
        };
        let quotient = Linear::of(self.pool, dividend).scaled(&by.recip());
        let is_exact = quotient.constant.is_integer()
            && quotient.multiples.values().all(BigRational::is_integer);
        let is_reduced =
            self.pool.op(dividend) == Op::Mod && self.pool.args(dividend)[1] == divisor;
        match op {
            Op::Div if is_exact => quotient.build(self.pool),
            Op::Mod if is_reduced => dividend,
            _ if is_exact || is_reduced => self.pool.int(0),
            _ => self.pool.app(op, &[dividend, divisor]),
        }
    }
}
