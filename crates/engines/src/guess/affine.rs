//! The linear equations that all samples satisfy, after Karr.

use std::collections::BTreeMap;

use entail_logic::{Linear, Op, Pool, Sort, Term};
use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

use super::literal;

/// An equation with a larger factor only reflects that the samples are few.
const LARGEST_FACTOR: u32 = 1 << 14;

/// The sum is zero. Over bit-vectors it is so modulo their range.
#[derive(Clone)]
struct Equation {
    sort: Sort,
    /// Of the numbers at these positions, with whole factors.
    sum: Linear<usize>,
}

#[derive(Clone)]
pub(super) struct Affine(Vec<Equation>);

impl Equation {
    fn excess(&self, point: &[BigRational]) -> BigRational {
        let multiples = self.sum.multiples.iter();
        let sum = match self.sort {
            Sort::Real => multiples.map(|(&at, factor)| &point[at] * factor).sum(),
            _ => BigRational::from(
                multiples.map(|(&at, it)| point[at].numer() * it.numer()).sum::<BigInt>(),
            ),
        };
        let excess =
            if sum == -&self.sum.constant { Zero::zero() } else { sum + &self.sum.constant };
        let wraps = |width| excess.numer().is_multiple_of(&(BigInt::one() << width));
        if self.sort.width().is_some_and(wraps) { Zero::zero() } else { excess }
    }

    /// Takes this many times `other` away, and brings the factors back to lowest whole terms.
    fn subtract(&mut self, other: &Equation, times: &BigRational) {
        let sum = self.sum.clone().plus_times(&other.sum, &-times);
        let mut scale = sum.content().abs().recip();
        if self.sort != Sort::Real {
            scale *= (&sum.constant * &scale).denom().clone();
        }
        self.sum = sum.scaled(&scale);
    }

    fn term(&self, pool: &mut Pool, numbers: &[Term]) -> Term {
        let (add, multiply) =
            if self.sort.is_numeric() { (Op::Add, Op::Mul) } else { (Op::BvAdd, Op::BvMul) };
        let leads = self.sum.multiples.values().next().is_some_and(Signed::is_positive);
        let mut sides = [Vec::new(), Vec::new()];
        for (&at, factor) in &self.sum.multiples {
            let times = pool.number(&self.sort, factor.numer().abs());
            let multiple = if factor.abs().is_one() {
                numbers[at]
            } else {
                pool.app(multiply, &[times, numbers[at]])
            };
            sides[usize::from(factor.is_positive() != leads)].push(multiple);
        }
        let constant = if leads { -&self.sum.constant } else { self.sum.constant.clone() };
        if constant.is_negative() && !sides[1].is_empty() {
            sides[0].push(literal(pool, &self.sort, &-constant));
        } else if !constant.is_zero() || sides[1].is_empty() {
            sides[1].push(literal(pool, &self.sort, &constant));
        }
        let [left, right] =
            sides.map(|side| if let [only] = side[..] { only } else { pool.app(add, &side) });
        pool.eq(left, right)
    }
}

impl Affine {
    pub fn at(sorts: impl Iterator<Item = Sort>, point: &[BigRational]) -> Affine {
        let fixed = |(at, sort)| Equation {
            sort,
            sum: Linear { constant: -&point[at], ..Linear::atom(Sort::Real, at) },
        };
        Affine(sorts.enumerate().map(fixed).collect())
    }

    /// Of the equations that the point breaks, one is spent on mending the others of its sort.
    pub fn admit(&mut self, point: &[BigRational]) {
        let mut spent: BTreeMap<Sort, (Equation, BigRational)> = BTreeMap::new();
        self.0.retain_mut(|equation| {
            let excess = equation.excess(point);
            match spent.get(&equation.sort) {
                _ if excess.is_zero() => true,
                Some((pivot, pivot_excess)) => {
                    equation.subtract(pivot, &(excess / pivot_excess));
                    !equation.sum.multiples.is_empty()
                }
                None => spent.insert(equation.sort.clone(), (equation.clone(), excess)).is_some(),
            }
        });
    }

    /// Each equation has a last term, which no other equation has.
    pub fn last_terms(&self) -> impl Iterator<Item = usize> {
        self.0.iter().filter_map(|equation| equation.sum.multiples.keys().next_back().copied())
    }

    /// The equations whose last terms are `wanted`.
    pub fn facts(
        &self,
        pool: &mut Pool,
        numbers: &[Term],
        wanted: impl Fn(usize) -> bool,
    ) -> Vec<Term> {
        let is_plausible = |equation: &&Equation| {
            equation.sum.multiples.keys().next_back().is_some_and(|&last| wanted(last))
                && equation
                    .sum
                    .multiples
                    .values()
                    .all(|factor| *factor.numer().magnitude() <= LARGEST_FACTOR.into())
        };
        self.0.iter().filter(is_plausible).map(|equation| equation.term(pool, numbers)).collect()
    }
}
