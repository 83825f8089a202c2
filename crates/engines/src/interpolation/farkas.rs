//! The interpolant of two cubes: the first one's part of a sum that refutes both (McMillan, TCS 2005).

use entail_logic::{Linear, Op, Pool, Term, TermSet};
use num_traits::{Signed, Zero};

use super::simplex::{Constraint, Relation, refutation};
use crate::cube::Inequality;

/// A literal that `first` implies and `second` contradicts, over what both mention. `None` unless
/// they have opposite literals or clash in rational linear arithmetic.
pub fn of_cubes(pool: &mut Pool, first: &[Term], second: &[Term]) -> Option<Term> {
    let denied: TermSet = second.iter().map(|&literal| pool.not(literal)).collect();
    if let Some(&literal) = first.iter().find(|literal| denied.contains(literal)) {
        return Some(literal);
    }
    let read = |cube: &[Term]| cube.iter().filter_map(|&it| constraint(pool, it)).collect();
    let (mut constraints, others): (Vec<_>, Vec<_>) = (read(first), read(second));
    let own = constraints.len();
    constraints.extend(others);
    let (mut total, mut is_strict) = (None::<Linear>, false);
    for (&at, weight) in refutation(&constraints)?.range(..own) {
        let Constraint { sum, relation } = &constraints[at];
        total = Some(total.unwrap_or(Linear::zero(sum.sort.clone())).plus_times(sum, weight));
        is_strict |= *relation == Relation::Below;
    }
    Some(match total {
        None => Term::TRUE,
        Some(Linear { multiples, constant, .. }) if multiples.is_empty() => {
            Term::from_bool(constant.is_negative() || constant.is_zero() && !is_strict)
        }
        Some(total) => Inequality::new(total, !is_strict).term(pool),
    })
}

fn constraint(pool: &Pool, literal: Term) -> Option<Constraint> {
    if let (Op::Eq, &[a, b]) = (pool.op(literal), pool.args(literal)) {
        pool.sort(a).is_numeric().then_some(())?;
        let sum = Linear::whole(pool, a).minus(&Linear::whole(pool, b));
        return Some(Constraint { sum, relation: Relation::Equal });
    }
    let bound = Inequality::of(pool, literal)?;
    let relation = if bound.is_strict() { Relation::Below } else { Relation::AtMost };
    Some(Constraint { sum: bound.difference(), relation })
}
