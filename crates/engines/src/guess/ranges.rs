//! Bounds and remainders of numbers and of their differences, as all samples have them.
//!
//! The arithmetic is in floating point, for speed. A rounding error only makes a guess wrong.

use std::sync::Arc;

use entail_logic::{Op, Pool, Sort, Term};
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::ToPrimitive;

use super::{Vocabulary, literal};

const LARGEST_MODULUS: i64 = 64;
/// Of two, which may be a larger modulus.
const LARGEST_POWER: u32 = 30;
/// With more paired numbers than this, a difference's only thresholds are those next to zero.
const FEW_PAIRED: usize = 6;
const AROUND_ZERO: [f64; 3] = [-1.0, 0.0, 1.0];

#[derive(Clone)]
struct Range {
    number: usize,
    minus: Option<usize>,
    least: f64,
    greatest: f64,
    first: f64,
    /// Divides each value's distance from the first.
    modulus: i64,
    /// Sorted.
    thresholds: Arc<[f64]>,
}

#[derive(Clone)]
pub(super) struct Ranges {
    ranges: Vec<Range>,
    /// The thresholds before they were rounded.
    exact: Arc<[(f64, BigRational)]>,
}

fn rounded(numbers: &[BigRational]) -> Vec<f64> {
    numbers.iter().map(|number| number.to_f64().unwrap_or_default()).collect()
}

fn value(point: &[f64], number: usize, minus: Option<usize>) -> f64 {
    point[number] - minus.map_or(0.0, |other| point[other])
}

impl Range {
    fn below(&self, value: f64) -> f64 {
        self.thresholds.iter().copied().rfind(|&at| at <= value).unwrap_or(f64::NEG_INFINITY)
    }

    fn above(&self, value: f64) -> f64 {
        self.thresholds.iter().copied().find(|&at| at >= value).unwrap_or(f64::INFINITY)
    }
}

impl Ranges {
    pub fn at(pool: &Pool, vocabulary: &Vocabulary, point: &[BigRational]) -> Ranges {
        let (point, numbers) = (rounded(point), &vocabulary.numbers);
        let exact: Arc<[_]> = rounded(&vocabulary.thresholds)
            .into_iter()
            .zip(vocabulary.thresholds.clone())
            .collect();
        let mut all: Vec<f64> = exact.iter().map(|(near, _)| *near).chain(AROUND_ZERO).collect();
        all.sort_by(f64::total_cmp);
        let (all, few): (Arc<[f64]>, Arc<[f64]>) = (all.into(), AROUND_ZERO.into());
        let paired = vocabulary.paired.min(numbers.len());
        let are_comparable = |&(a, b): &(usize, usize)| {
            pool.sort(numbers[a]) == pool.sort(numbers[b]) && pool.sort(numbers[a]).is_numeric()
        };
        let pairs = (0..paired).flat_map(|b| (0..b).map(move |a| (a, b))).filter(are_comparable);
        let range = |(number, minus): (usize, Option<usize>)| {
            let first = value(&point, number, minus);
            let thresholds = if minus.is_none() || paired <= FEW_PAIRED { &all } else { &few };
            let thresholds = thresholds.clone();
            Range { number, minus, least: first, greatest: first, first, modulus: 0, thresholds }
        };
        let subjects = (0..point.len()).map(|n| (n, None)).chain(pairs.map(|(a, b)| (a, Some(b))));
        Ranges { ranges: subjects.map(range).collect(), exact }
    }

    /// With each bound at a threshold and no remainders, which takes fewer samples to settle.
    pub fn coarsen(&mut self) {
        for range in &mut self.ranges {
            (range.least, range.greatest) = (range.below(range.least), range.above(range.greatest));
            range.modulus = 1;
        }
    }

    pub fn admit(&mut self, point: &[BigRational], reachable: bool) {
        let point = rounded(point);
        for range in &mut self.ranges {
            let value = value(&point, range.number, range.minus);
            let is_exact = reachable && value.fract() == 0.0;
            if value < range.least {
                range.least = if is_exact { value } else { range.below(value) };
            } else if value > range.greatest {
                range.greatest = if is_exact { value } else { range.above(value) };
            }
            range.modulus = range.modulus.gcd(&((value - range.first).abs() as i64));
        }
    }

    pub fn facts(&self, pool: &mut Pool, numbers: &[Term]) -> Vec<Term> {
        let mut facts = Vec::new();
        // A single value is an equation, which is not this module's business.
        for range in self.ranges.iter().filter(|range| range.least < range.greatest) {
            let (subject, minus) = (numbers[range.number], range.minus.map(|other| numbers[other]));
            let sort = pool.sort(subject).clone();
            let (at_least, at_most) =
                if sort.is_numeric() { (Op::Ge, Op::Le) } else { (Op::BvSge, Op::BvSle) };
            let difference = minus.map_or(subject, |minus| pool.app(Op::Sub, &[subject, minus]));
            let (floor, ceiling) = self.implied(range);
            let bounds = [
                (range.least > floor).then_some((at_least, range.least)),
                (range.greatest < ceiling).then_some((at_most, range.greatest)),
            ];
            for (op, bound) in bounds.into_iter().flatten() {
                let known =
                    self.exact.iter().find(|(near, _)| *near == bound).map(|(_, e)| e.clone());
                let Some(exact) = known.or(BigRational::from_float(bound)) else { continue };
                let limit = literal(pool, &sort, &exact);
                let sides =
                    minus.filter(|_| bound == 0.0).map_or([difference, limit], |m| [subject, m]);
                facts.push(pool.app(op, &sides));
            }
            facts.extend(self.remainder(pool, range, difference, &sort));
        }
        facts
    }

    /// What the bounds of its two numbers already say of a difference.
    fn implied(&self, range: &Range) -> (f64, f64) {
        range.minus.map_or((f64::NEG_INFINITY, f64::INFINITY), |minus| {
            let (a, b) = (&self.ranges[range.number], &self.ranges[minus]);
            (a.least - b.greatest, a.greatest - b.least)
        })
    }

    fn remainder(
        &self,
        pool: &mut Pool,
        range: &Range,
        subject: Term,
        sort: &Sort,
    ) -> Option<Term> {
        let power_of_two = 1 << range.modulus.trailing_zeros().min(LARGEST_POWER);
        let (op, modulus) = match sort {
            Sort::Int if range.modulus <= LARGEST_MODULUS => (Op::Mod, range.modulus),
            Sort::Int => (Op::Mod, power_of_two),
            Sort::BitVec(_) => (Op::BvUrem, power_of_two),
            _ => return None,
        };
        let follows = |minus: usize| {
            [range.number, minus].iter().all(|&part| self.ranges[part].modulus % modulus == 0)
        };
        if modulus < 2 || range.minus.is_some_and(follows) {
            return None;
        }
        let divisor = pool.number(sort, modulus);
        let rest = pool.number(sort, (range.first as i64).rem_euclid(modulus));
        let remainder = pool.app(op, &[subject, divisor]);
        Some(pool.eq(remainder, rest))
    }
}
