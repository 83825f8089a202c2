//! Rules for equalities and orders.

use entail_logic::{Linear, Op, Sort, Term, number_of};
use num_traits::{Signed, Zero};

use super::{Rewriter, atom_of};

/// Comparisons pushed into `ite`s by one rewriter. Each tree can be copied once for each constant.
const SPLIT_COMPARISONS: usize = 200_000;

impl Rewriter<'_> {
    pub(crate) fn equal(&mut self, a: Term, b: Term) -> Term {
        let (a, b) =
            if (self.is_literal(a), a) <= (self.is_literal(b), b) { (a, b) } else { (b, a) };
        if a == b || self.is_literal(a) {
            return Term::from_bool(a == b);
        }
        let simpler = match self.pool.sort(a) {
            Sort::Bool => Some(self.equivalence(a, b)),
            Sort::Int | Sort::Real => {
                self.compare_ite(Op::Eq, a, b).or_else(|| self.compare_sums(Op::Eq, a, b))
            }
            Sort::BitVec(_) => (self.compare_ite(Op::Eq, a, b))
                .or_else(|| self.equal_bits(a, b))
                .or_else(|| self.compare_sums(Op::Eq, a, b)),
            _ => None,
        };
        simpler.unwrap_or_else(|| self.pool.app(Op::Eq, &[a, b]))
    }

    fn equivalence(&mut self, a: Term, b: Term) -> Term {
        let ((a, a_positive), (b, b_positive)) = (atom_of(self.pool, a), atom_of(self.pool, b));
        let same = match (b.as_bool(), self.as_bit_test(a).zip(self.as_bit_test(b))) {
            (Some(true), _) => a,
            (Some(false), _) => self.pool.not(a),
            (None, Some((x, y))) => self.pool.eq(x.min(y), x.max(y)),
            (None, None) => self.pool.eq(a.min(b), a.max(b)),
        };
        if a_positive == b_positive { same } else { self.pool.not(same) }
    }

    pub(super) fn order(&mut self, op: Op, a: Term, b: Term) -> Term {
        use Op::*;
        let is_at_most = |op: Option<Op>| op.filter(|op| matches!(op, Le | BvUle | BvSle));
        if let Some(mirrored) = is_at_most(op.mirrored()) {
            return self.order(mirrored, b, a);
        }
        if let (None, Some(negated)) = (is_at_most(Some(op)), op.negated()) {
            let opposite = self.order(negated, a, b);
            return self.pool.not(opposite);
        }
        if let Some(simpler) = self.fold(op, &[a, b]).or((a == b).then_some(Term::TRUE)) {
            return simpler;
        }
        let moved = |this: &mut Self| if op == Le { this.compare_sums(op, a, b) } else { None };
        if let Some(simpler) = self.compare_ite(op, a, b).or_else(|| moved(self)) {
            return simpler;
        }
        let atom = self.pool.app(op, &[a, b]);
        if let Some(simpler) = self.narrow_bound(atom) {
            return simpler;
        }
        // On whole numbers `3 <= x` is `!(x <= 2)`, which shares its atom with `x < 3`.
        match number_of(self.pool, a).filter(|_| *self.pool.sort(a) != Sort::Real) {
            Some(least) => {
                let sort = self.pool.sort(a).clone();
                let below = self.pool.number(&sort, least.to_integer() - 1);
                let opposite = self.pool.app(op, &[b, below]);
                self.pool.not(opposite)
            }
            None => atom,
        }
    }

    /// Compares a constant with the branches of an `ite`, where that decides at least one.
    fn compare_ite(&mut self, op: Op, a: Term, b: Term) -> Option<Term> {
        let constant_first = self.is_literal(a);
        let (choice, constant) = if constant_first { (b, a) } else { (a, b) };
        let [condition, then, otherwise] =
            self.as_ite(choice).filter(|_| self.is_literal(constant))?;
        let may_split = self.style.split_ites && self.split_comparisons.len() < SPLIT_COMPARISONS;
        let is_open = |branch: Term| !self.is_literal(branch);
        let is_table = |branch: Term| self.is_literal(branch) || self.pool.op(branch) == Op::Ite;
        let splits = may_split
            && (!is_open(then) || !is_open(otherwise) || is_table(then) && is_table(otherwise));
        if !splits && (is_open(then) || is_open(otherwise)) {
            return None;
        }
        if let Some(&known) = self.split_comparisons.get(&(op, a, b)) {
            return Some(known);
        }
        let [then, otherwise] = [then, otherwise].map(|branch| {
            self.make(op, &if constant_first { [constant, branch] } else { [branch, constant] })
        });
        let split = self.ite(condition, then, otherwise);
        self.split_comparisons.insert((op, a, b), split);
        Some(split)
    }

    /// Cancels what both sides have, and divides by what all summands have.
    fn compare_sums(&mut self, op: Op, a: Term, b: Term) -> Option<Term> {
        let is_sum = |term| {
            use Op::*;
            matches!(
                self.pool.op(term),
                Add | Sub | Neg | Mul | RealDiv | BvAdd | BvSub | BvNeg | BvMul
            )
        };
        if !is_sum(a) && !is_sum(b) {
            return None;
        }
        let difference = Linear::difference(self.pool, a, b);
        if difference.multiples.is_empty() {
            let constant = &difference.constant;
            return Some(Term::from_bool(
                constant.is_zero() || op == Op::Le && constant.is_negative(),
            ));
        }
        let divisor = difference.content().abs();
        let mut reduced = difference.scaled(&divisor.recip());
        let has_bare_constant = self.is_literal(a) || self.is_literal(b);
        let isolates =
            has_bare_constant && (reduced.multiples.len() == 1 || reduced.constant.is_zero());
        let divides =
            divisor.is_integer() && divisor.to_integer() > 1.into() && difference.sort == Sort::Int;
        if !(difference.shrank || isolates || divides) {
            return None;
        }
        if reduced.sort == Sort::Int && !reduced.constant.is_integer() {
            if op == Op::Eq {
                return Some(Term::FALSE);
            }
            reduced.constant = reduced.constant.ceil();
        }
        let [mut left, mut right] = reduced.sides();
        if left.multiples.is_empty() {
            (left.constant, right.constant) = (reduced.constant.clone(), Zero::zero());
        } else if right.multiples.is_empty() {
            (left.constant, right.constant) = (Zero::zero(), -&reduced.constant);
        }
        let (left, right) = (left.build(self.pool), right.build(self.pool));
        let is_same = (left, right) == (a, b) || op == Op::Eq && (right, left) == (a, b);
        let is_plain = [left, right]
            .iter()
            .all(|&side| Linear::of(self.pool, side).multiples.keys().all(|&atom| atom == side));
        match () {
            () if is_same => None,
            // Going round again is safe once no sum is left to move.
            () if is_plain => Some(self.make(op, &[left, right])),
            () => Some(self.pool.app(op, &[left, right])),
        }
    }
}
