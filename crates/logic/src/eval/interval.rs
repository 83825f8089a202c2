//! Ranges of integers, which let one evaluation cover infinitely many cases of a quantifier.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Signed;

/// Never empty. An absent end is infinite.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Interval {
    pub low: Option<BigInt>,
    pub high: Option<BigInt>,
}

impl Interval {
    pub fn point(value: &BigInt) -> Interval {
        Interval { low: Some(value.clone()), high: Some(value.clone()) }
    }

    /// Of the longer end.
    pub fn bits(&self) -> u64 {
        self.low.iter().chain(&self.high).map(BigInt::bits).max().unwrap_or(0)
    }

    pub fn negated(&self) -> Interval {
        Interval { low: self.high.as_ref().map(|n| -n), high: self.low.as_ref().map(|n| -n) }
    }

    pub fn plus(&self, other: &Interval) -> Interval {
        let sum = |a: &Option<BigInt>, b: &Option<BigInt>| Some(a.as_ref()? + b.as_ref()?);
        Interval { low: sum(&self.low, &other.low), high: sum(&self.high, &other.high) }
    }

    pub fn times(&self, factor: &BigInt) -> Interval {
        if *factor == BigInt::ZERO {
            return Interval::point(factor);
        }
        let scaled = |end: &Option<BigInt>| Some(end.as_ref()? * factor.abs());
        let product = Interval { low: scaled(&self.low), high: scaled(&self.high) };
        if factor.is_negative() { product.negated() } else { product }
    }

    /// The least interval that holds both.
    pub fn hull(self, other: Interval) -> Interval {
        Interval {
            low: self.low.zip(other.low).map(|(a, b)| a.min(b)),
            high: self.high.zip(other.high).map(|(a, b)| a.max(b)),
        }
    }

    /// Whether a member is less than one of `other`, if that is the same for all members.
    pub fn less(&self, other: &Interval) -> Option<bool> {
        match (&self.low, &self.high, &other.low, &other.high) {
            (_, Some(high), Some(low), _) if high < low => Some(true),
            (Some(low), _, _, Some(high)) if low >= high => Some(false),
            _ => None,
        }
    }

    /// Two parts of an interval with several members. An infinite end recedes by doubling.
    pub fn halves(&self) -> [Interval; 2] {
        let last_of_first: BigInt = match (&self.low, &self.high) {
            (Some(low), Some(high)) => (low + high).div_floor(&2.into()),
            (Some(low), None) => low + low.abs(),
            (None, Some(high)) => high - high.abs().max(1.into()),
            (None, None) => (-1).into(),
        };
        let second = Interval { low: Some(&last_of_first + 1), high: self.high.clone() };
        [Interval { low: self.low.clone(), high: Some(last_of_first) }, second]
    }
}
