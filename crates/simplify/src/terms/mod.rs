//! Shorter terms and comparisons.
//!
//! | idea | where |
//! | --- | --- |
//! | polynomials, multiplied out or factored | `polynomial`, `factoring`, `roots` |
//! | the sides of a comparison | `comparison` |
//! | mixed bit and arithmetic terms, `min`, `max` and `abs` | `by_values`, `bank` |

mod bank;
mod by_values;
mod comparison;
mod factoring;
mod polynomial;
mod roots;

pub(crate) use comparison::shortest_comparison;
use entail_logic::{Op, Pool, Reading, Term, TermMap, TermSet};
use entail_solver::{Budget, Context};
use factoring::Writer;
use polynomial::{Polynomial, is_ring_operation};

use crate::measure::lightest;
use crate::rewrite::{compares, count_uses};
use crate::stand_ins::{StandIns, reveal};

/// A longer term is shortened only in its parts.
const MOST_NODES: usize = 120;

pub(crate) struct Terms<'a> {
    pub context: &'a Context,
    pub reading: Reading,
    /// A long formula writes what is shared once, so that is not opened. Nor is anything proposed
    /// that is only likely, since one such term could cost the proof of all others.
    pub is_long: bool,
    pub budget: &'a Budget,
}

/// Whether the term computes a number from numbers of its own sort, or chooses between two.
fn is_arithmetic(pool: &Pool, term: Term) -> bool {
    use Op::*;
    let is_number = pool.sort(term).is_numeric() || pool.sort(term).width().is_some();
    let is_bitwise =
        matches!(pool.op(term), BvNot | BvAnd | BvOr | BvXor | BvShl | BvLshr | BvAshr);
    let is_other =
        matches!(pool.op(term), Ite | Abs | Div | Mod | BvUdiv | BvUrem | BvSdiv | BvSrem);
    is_number && (is_ring_operation(pool, term) || is_bitwise || is_other)
}

fn is_comparison(pool: &Pool, term: Term) -> bool {
    let is_number =
        |&side: &Term| pool.sort(side).is_numeric() || pool.sort(side).width().is_some();
    compares(pool.op(term)) && pool.args(term).iter().all(is_number)
}

impl Terms<'_> {
    /// The formula with each comparison and each whole term as short as we find it, and for each
    /// round what became of each subterm.
    pub fn shortened(&self, pool: &mut Pool, formula: Term) -> (Term, Vec<TermMap<Term>>) {
        let by_values = self.round(pool, formula, is_arithmetic, |pool, outline| {
            self.by_values(pool, outline).unwrap_or_default()
        });
        let formula = by_values[&formula];
        let by_algebra = self.round(pool, formula, is_ring_operation, |pool, outline| {
            let written =
                Polynomial::of(pool, outline).map(|it| Writer::new(pool, self.reading).term(&it));
            TermMap::from_iter([(outline, lightest(pool, self.reading, outline, written))])
        });
        let formula = by_algebra[&formula];
        let by_sides = self.round(pool, formula, is_comparison, |pool, outline| {
            TermMap::from_iter([(outline, self.comparison(pool, outline))])
        });
        (by_sides[&formula], vec![by_values, by_algebra, by_sides])
    }

    /// Gives `shorten` each outermost term of a kind, over stand-ins for what is no arithmetic.
    fn round(
        &self,
        pool: &mut Pool,
        formula: Term,
        is_kind: fn(&Pool, Term) -> bool,
        shorten: impl Fn(&mut Pool, Term) -> TermMap<Term>,
    ) -> TermMap<Term> {
        let terms = pool.postorder(&[formula]);
        let uses = count_uses(pool, &terms);
        let is_sealed = |term: Term| self.is_long && uses.get(&term) > Some(&1);
        let users = terms.iter().filter(|&&it| !is_kind(pool, it));
        let outermost: TermSet =
            users.flat_map(|&it| pool.args(it)).copied().chain([formula]).collect();
        let (mut images, mut stand_ins) = (TermMap::default(), StandIns::default());
        let mut known: TermMap<TermMap<Term>> = TermMap::default();
        for term in terms {
            let operands: Vec<Term> = pool.args(term).iter().map(|it| images[it]).collect();
            let rebuilt = pool.app(pool.op(term), &operands);
            images.insert(term, rebuilt);
            if !is_kind(pool, term)
                || !(outermost.contains(&term) || is_sealed(term))
                || self.budget.is_spent()
            {
                continue;
            }
            let (outline, meanings) = stand_ins.hide(pool, term, |pool, it| {
                let is_shown =
                    is_arithmetic(pool, it) || is_comparison(pool, it) || pool.is_connective(it);
                let is_done =
                    outermost.contains(&it) && is_kind(pool, it) && images.get(&it) != Some(&it);
                it != term && pool.value(it).is_none() && (!is_shown || is_sealed(it) || is_done)
            });
            if pool.size(outline) > MOST_NODES || self.reading.tokens(pool, outline) <= 2 {
                continue;
            }
            let parts = known.entry(outline).or_insert_with(|| shorten(pool, outline));
            let renewed = meanings.iter().map(|&(stand_in, it)| (stand_in, images[&it])).collect();
            let shorter = parts.get(&outline).map(|&it| reveal(pool, it, &renewed));
            if shorter.is_some_and(|it| lightest(pool, self.reading, it, [rebuilt]) != rebuilt) {
                for (&old, &new) in parts.iter() {
                    images.insert(reveal(pool, old, &meanings), reveal(pool, new, &renewed));
                }
            }
        }
        images
    }

    fn comparison(&self, pool: &mut Pool, atom: Term) -> Term {
        let mut ways = vec![atom];
        // What is mixed may cancel only across the sides.
        if let (op @ (Op::Eq | Op::Distinct), &[a, b]) = (pool.op(atom), pool.args(atom))
            && let Some(width) = pool.sort(a).width()
            && [a, b].iter().all(|&side| is_arithmetic(pool, side))
        {
            let (difference, zero) = (pool.app(Op::BvSub, &[a, b]), pool.bits(width, 0));
            let shorter = self.by_values(pool, difference).map(|parts| parts[&difference]);
            ways.extend(shorter.map(|it| pool.app(op, &[it, zero])));
        }
        let written = |way| shortest_comparison(pool, self.reading, way, usize::MAX);
        let ways: Vec<Term> = ways.into_iter().map(written).collect();
        lightest(pool, self.reading, ways[0], ways)
    }

    fn by_values(&self, pool: &mut Pool, term: Term) -> Option<TermMap<Term>> {
        let is_plain = |&part: &Term| pool.args(part).is_empty() || is_ring_operation(pool, part);
        let is_mixed = !pool.postorder(&[term]).iter().all(is_plain);
        (is_mixed && self.reading.tokens(pool, term) > 3).then_some(())?;
        by_values::shortened(self.context, !self.is_long, pool, self.reading, term, self.budget)
    }
}
