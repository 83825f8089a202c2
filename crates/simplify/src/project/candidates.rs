//! Terms worth trying in place of a variable: the places where its comparisons change their truth.

use entail_logic::{Bits, Evaluator, Linear, Op, Pool, Sort, Term, TermMap, TermSet, number_of};
use entail_solver::SolverModel;
use indexmap::IndexSet;
use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed};

use super::preimages::preimages;
use crate::definitions::definitions_in;
use crate::rewrite::Rewriter;

/// `dependents` are the formula's subterms that contain the variable. No candidate contains it.
/// `guesses` adds terms from comparisons that are not linear in it.
pub(super) fn candidates(
    rewriter: &mut Rewriter,
    model: &mut Evaluator<SolverModel>,
    variable: Term,
    dependents: &[Term],
    most_boundaries: usize,
    guesses: bool,
) -> IndexSet<Term> {
    let sort = rewriter.pool.sort(variable).clone();
    let contains: TermSet = dependents.iter().copied().collect();
    let mut boundaries = IndexSet::new();
    for &atom in dependents {
        if boundaries.len() < most_boundaries {
            let exact = boundary(rewriter, variable, atom, &contains);
            let guess = || preimages(rewriter.pool, variable, atom, &contains);
            let guesses = (exact.is_none() && guesses).then(guess).unwrap_or_default();
            boundaries.extend(
                exact.into_iter().chain(guesses.into_iter().map(|it| rewriter.rewrite(it))),
            );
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
            let beside = Linear::of(rewriter.pool, boundary)
                .plus_times(&Linear::of(rewriter.pool, one), &BigInt::from(sign).into());
            candidates.insert(beside.build(rewriter.pool));
        }
    }
    if sort == Sort::Int {
        candidates.extend(congruent(rewriter.pool, model, variable, dependents, &boundaries));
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

/// Near each boundary, and near zero, the terms that leave the same remainders as the variable does
/// in the model. With divisions, these are the points of Cooper's method.
fn congruent(
    pool: &mut Pool,
    model: &mut Evaluator<SolverModel>,
    variable: Term,
    dependents: &[Term],
    boundaries: &IndexSet<Term>,
) -> Vec<Term> {
    let mut periods = TermMap::from_iter([(variable, BigInt::one())]);
    for &term in dependents {
        let inner = pool.args(term).iter().filter_map(|it| periods.get(it));
        let inner = inner.fold(BigInt::one(), |all, it| all.lcm(it));
        periods
            .insert(term, division(pool, term).map_or(inner.clone(), |(_, by)| inner * by.numer()));
    }
    let period = periods.into_values().fold(BigInt::one(), |all, it| all.lcm(&it));
    let (zero, mut found) = (pool.int(0), Vec::new());
    for &boundary in boundaries.iter().chain([&zero]).filter(|_| !period.is_one()) {
        let [from, to] = [boundary, variable].map(|it| model.value(pool, it)?.as_int().cloned());
        let Some(offset) = from.zip(to).map(|(from, to)| (to - from).mod_floor(&period)) else {
            continue;
        };
        for periods in [0, -1, 1, -2] {
            let mut point = Linear::of(pool, boundary);
            point.constant += &offset + &period * periods;
            found.push(point.build(pool));
        }
    }
    found
}

/// The dividend and the divisor, of `div` or `mod` by a positive number.
fn division(pool: &Pool, term: Term) -> Option<(Term, BigRational)> {
    let (Op::Div | Op::Mod, &[dividend, divisor]) = (pool.op(term), pool.args(term)) else {
        return None;
    };
    Some((dividend, number_of(pool, divisor).filter(Signed::is_positive)?))
}

/// The sum as if the divisions that hold the variable left no remainder, times a whole number.
fn without_remainders(pool: &Pool, mut sum: Linear, contains: &TermSet) -> Linear {
    let inner = |sum: &Linear| {
        let mut holders = sum.multiples.keys().filter(|it| contains.contains(it));
        holders.find_map(|&it| Some((it, division(pool, it)?)))
    };
    while let Some((term, (dividend, by))) = inner(&sum) {
        let share = if pool.op(term) == Op::Div { by.recip() } else { BigRational::default() };
        sum = sum.substitute(term, &Linear::of(pool, dividend).scaled(&share)).scaled(&by);
    }
    let divisor = sum.content().abs();
    if sum.sort == Sort::Int && (&sum.constant / &divisor).is_integer() {
        sum.scaled(&divisor.recip())
    } else {
        sum
    }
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
    let difference = Linear::difference(rewriter.pool, a, b);
    let mut others = without_remainders(rewriter.pool, difference, contains);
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
