//! The linear equations that all samples satisfy, after Karr.

use std::collections::BTreeMap;

use entail_logic::{Op, Pool, Sort, Term};
use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

use super::literal;

/// An equation with a larger factor only reflects that the samples are few.
const LARGEST_FACTOR: u32 = 1 << 14;

/// The sum of the multiples equals the constant. Over bit-vectors it does so modulo their range.
#[derive(Clone)]
struct Equation {
    sort: Sort,
    factors: BTreeMap<usize, BigInt>,
    constant: BigRational,
}

#[derive(Clone)]
pub(super) struct Affine(Vec<Equation>);

impl Equation {
    fn excess(&self, point: &[BigRational]) -> BigRational {
        let sum = if self.sort == Sort::Real {
            self.factors.iter().map(|(&at, factor)| &point[at] * factor).sum::<BigRational>()
        } else {
            self.factors
                .iter()
                .map(|(&at, factor)| point[at].numer() * factor)
                .sum::<BigInt>()
                .into()
        };
        let excess = if sum == self.constant { Zero::zero() } else { sum - &self.constant };
        let wraps = |width| excess.numer().is_multiple_of(&(BigInt::one() << width));
        if self.sort.width().is_some_and(wraps) { Zero::zero() } else { excess }
    }

    /// Takes this many times `other` away, and brings the factors back to lowest whole terms.
    fn subtract(&mut self, other: &Equation, times: &BigRational) {
        self.factors.values_mut().for_each(|factor| *factor *= times.denom());
        for (&at, factor) in &other.factors {
            *self.factors.entry(at).or_default() -= factor * times.numer();
        }
        self.factors.retain(|_, factor| !factor.is_zero());
        self.constant = &self.constant * times.denom() - &other.constant * times.numer();
        let whole =
            if self.sort == Sort::Real { BigInt::zero() } else { self.constant.to_integer() };
        let divisor = self.factors.values().fold(whole, |divisor, factor| divisor.gcd(factor));
        if divisor > BigInt::one() {
            self.factors.values_mut().for_each(|factor| *factor /= &divisor);
            self.constant /= divisor;
        }
    }

    fn term(&self, pool: &mut Pool, numbers: &[Term]) -> Term {
        let (add, multiply) =
            if self.sort.is_numeric() { (Op::Add, Op::Mul) } else { (Op::BvAdd, Op::BvMul) };
        let leads = self.factors.values().next().is_some_and(Signed::is_positive);
        let mut sides = [Vec::new(), Vec::new()];
        for (&at, factor) in &self.factors {
            let times = pool.number(&self.sort, factor.abs());
            let multiple = if factor.abs().is_one() {
                numbers[at]
            } else {
                pool.app(multiply, &[times, numbers[at]])
            };
            sides[usize::from(factor.is_positive() != leads)].push(multiple);
        }
        let constant = if leads { self.constant.clone() } else { -&self.constant };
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
            factors: BTreeMap::from([(at, BigInt::one())]),
            constant: point[at].clone(),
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
                    !equation.factors.is_empty()
                }
                None => spent.insert(equation.sort.clone(), (equation.clone(), excess)).is_some(),
            }
        });
    }

    /// Each equation has a last term, which no other equation has.
    pub fn last_terms(&self) -> impl Iterator<Item = usize> {
        self.0.iter().filter_map(|equation| equation.factors.keys().next_back().copied())
    }

    /// The equations whose last terms are `wanted`.
    pub fn facts(
        &self,
        pool: &mut Pool,
        numbers: &[Term],
        wanted: impl Fn(usize) -> bool,
    ) -> Vec<Term> {
        let is_plausible = |equation: &&Equation| {
            equation.factors.keys().next_back().is_some_and(|&last| wanted(last))
                && equation
                    .factors
                    .values()
                    .all(|factor| *factor.magnitude() <= LARGEST_FACTOR.into())
        };
        self.0.iter().filter(is_plausible).map(|equation| equation.term(pool, numbers)).collect()
    }
}
