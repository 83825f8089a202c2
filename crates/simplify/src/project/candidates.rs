//! Terms worth trying in place of a variable: the places where its comparisons change their truth.

use entail_logic::{Bits, Linear, Op, Sort, Term, TermSet};
use indexmap::IndexSet;
use num_rational::BigRational;
use num_traits::{One, Signed};

use crate::definitions::definitions_in;
use crate::rewrite::Rewriter;

const MOST_BOUNDARIES: usize = 6;

/// `dependents` are the formula's subterms that contain the variable. No candidate contains it.
pub(super) fn candidates(
    rewriter: &mut Rewriter,
    variable: Term,
    dependents: &[Term],
) -> IndexSet<Term> {
    let sort = rewriter.pool.sort(variable).clone();
    let contains: TermSet = dependents.iter().copied().collect();
    let mut boundaries = IndexSet::new();
    for &atom in dependents {
        if boundaries.len() < MOST_BOUNDARIES {
            boundaries.extend(boundary(rewriter, variable, atom, &contains));
        }
    }
    let mut candidates = boundaries.clone();
    if sort == Sort::Bool {
        candidates.extend([Term::TRUE, Term::FALSE]);
    } else if sort.is_numeric() || sort.width().is_some() {
        let one = rewriter.pool.number(&sort, 1);
        for (&boundary, sign) in
            boundaries.iter().flat_map(|boundary| [(boundary, 1), (boundary, -1)])
        {
            let beside = Linear::of(rewriter.pool, boundary).plus_times(
                &Linear::of(rewriter.pool, one),
                &num_bigint::BigInt::from(sign).into(),
            );
            candidates.insert(beside.build(rewriter.pool));
        }
    }
    if let Some(width) = sort.width() {
        let extremes = [true, false].map(|signed| <[_; 2]>::from(Bits::range(width, signed)));
        candidates.extend(
            extremes.into_iter().flatten().map(|extreme| rewriter.pool.bits(width, extreme)),
        );
    }
    if sort == Sort::Real {
        let half = BigRational::new(1.into(), 2.into());
        for (position, &a) in boundaries.iter().enumerate() {
            for &b in &boundaries[..position] {
                let sum = Linear::of(rewriter.pool, a).plus(&Linear::of(rewriter.pool, b));
                candidates.insert(sum.scaled(&half).build(rewriter.pool));
            }
        }
    }
    candidates
}

/// The value of the variable at which the two sides of a comparison meet.
fn boundary(
    rewriter: &mut Rewriter,
    variable: Term,
    atom: Term,
    contains: &TermSet,
) -> Option<Term> {
    let (Op::Eq | Op::Le | Op::BvUle | Op::BvSle, &[a, b]) =
        (rewriter.pool.op(atom), rewriter.pool.args(atom))
    else {
        return None;
    };
    let sort = rewriter.pool.sort(variable).clone();
    if !sort.is_numeric() && sort.width().is_none() || *rewriter.pool.sort(a) != sort {
        let mut definitions = definitions_in(rewriter, atom).into_iter();
        let is_usable = |&(defined, value): &(Term, Term)| {
            defined == variable
                && super::dependents(rewriter.pool, &[value], &[variable]).is_empty()
        };
        return definitions.find(is_usable).map(|(_, value)| value);
    }
    let mut others = Linear::difference(rewriter.pool, a, b);
    let factor = others.multiples.remove(&variable)?;
    if others.multiples.keys().any(|other| contains.contains(other)) {
        return None;
    }
    if factor.abs().is_one() || sort == Sort::Real {
        return Some(others.scaled(&-factor.recip()).build(rewriter.pool));
    }
    let dividend = others.scaled(&-factor.signum()).build(rewriter.pool);
    let divisor = rewriter.constant_like(variable, &factor.abs());
    Some(rewriter.make(if sort == Sort::Int { Op::Div } else { Op::BvUdiv }, &[dividend, divisor]))
}
