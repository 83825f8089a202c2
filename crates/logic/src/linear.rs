//! Linear forms over integers, reals and bit-vectors.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

use crate::{Bits, Op, Pool, Sort, Term, Value};

/// Nested sums opened at once. Deeper ones count as atoms, so a long chain stays linear in cost.
const OPENED: usize = 10;

/// A constant plus multiples of atoms: what is no sum, such as `x mod 2`. For bit-vectors, numbers
/// are kept in the signed range.
#[derive(Clone, Debug)]
pub struct Linear<Atom = Term> {
    pub sort: Sort,
    /// None is zero.
    pub multiples: BTreeMap<Atom, BigRational>,
    pub constant: BigRational,
    /// Whether summands were combined or dropped, which is when rebuilding pays.
    pub shrank: bool,
}

/// A bit-vector counts as signed.
pub fn number_of(pool: &Pool, term: Term) -> Option<BigRational> {
    match pool.value(term)? {
        Value::Bits(bits) => Some(bits.signed().into()),
        value => value.to_rational(),
    }
}

/// `BigRational` reduces even whole results, which on numbers of 256 bits takes most of the time.
fn sum_of(a: &BigRational, b: &BigRational) -> BigRational {
    if a.is_integer() && b.is_integer() { (a.numer() + b.numer()).into() } else { a + b }
}

fn product_of(a: &BigRational, b: &BigRational) -> BigRational {
    if a.is_integer() && b.is_integer() { (a.numer() * b.numer()).into() } else { a * b }
}

/// The operands of a sum or of a multiple, each with its factor.
fn summands(pool: &Pool, term: Term) -> Option<Vec<(Term, BigRational)>> {
    let number = |term: Term| match pool.args(term) {
        &[operand] if pool.op(term) == Op::Neg => number_of(pool, operand).map(|it| -it),
        _ => number_of(pool, term),
    };
    let one = BigRational::one;
    Some(match (pool.op(term), pool.args(term)) {
        (Op::Add | Op::BvAdd, args) => args.iter().map(|&arg| (arg, one())).collect(),
        (Op::Sub | Op::BvSub, &[a, b]) => vec![(a, one()), (b, -one())],
        (Op::Neg | Op::BvNeg, &[a]) => vec![(a, -one())],
        (Op::Mul | Op::BvMul, args) => {
            let at = args.iter().position(|&arg| number(arg).is_none()).unwrap_or(args.len() - 1);
            let others = args[..at].iter().chain(&args[at + 1..]);
            vec![(args[at], others.map(|&arg| number(arg)).product::<Option<_>>()?)]
        }
        (Op::RealDiv, &[a, b]) => vec![(a, number(b).filter(|it| !it.is_zero())?.recip())],
        _ => return None,
    })
}

impl Linear {
    pub fn of(pool: &Pool, root: Term) -> Linear {
        Linear::opening(pool, root, OPENED)
    }

    /// With every sum opened.
    pub fn whole(pool: &Pool, root: Term) -> Linear {
        Linear::opening(pool, root, usize::MAX)
    }

    /// Opens up to `most` nested sums.
    pub fn opening(pool: &Pool, root: Term, mut most: usize) -> Linear {
        let mut sum = Linear::zero(pool.sort(root).clone());
        let mut pending = BTreeMap::from([(root, BigRational::one())]);
        // Youngest first, so that a shared term is opened once.
        while let Some((term, factor)) = pending.pop_last() {
            match ((most > 0).then(|| summands(pool, term)).flatten(), number_of(pool, term)) {
                (Some(summands), _) => {
                    most -= 1;
                    if let [(_, times)] = &summands[..] {
                        sum.shrank |= !factor.abs().is_one() || (times * &factor).is_one();
                    }
                    for (summand, times) in summands {
                        sum.shrank |= pending.contains_key(&summand);
                        let total = pending.entry(summand).or_default();
                        *total = sum_of(total, &product_of(&times, &factor));
                    }
                }
                (None, Some(number)) => {
                    sum.shrank |= number.is_zero() && term != root;
                    sum.add_constant(product_of(&number, &factor));
                }
                (None, None) => sum.add(term, factor),
            }
        }
        sum
    }

    /// `a - b`
    pub fn difference(pool: &Pool, a: Term, b: Term) -> Linear {
        Linear { shrank: false, ..Linear::of(pool, a) }.minus(&Linear::of(pool, b))
    }

    pub fn number(&self, pool: &mut Pool, number: &BigRational) -> Term {
        match self.sort {
            Sort::Real => pool.literal(Value::Real(number.clone())),
            ref sort => pool.number(sort, number.to_integer()),
        }
    }

    pub fn build(&self, pool: &mut Pool) -> Term {
        if self.multiples.is_empty() {
            return self.number(pool, &self.constant);
        }
        let [add, subtract, negate, multiply] = match self.sort {
            Sort::BitVec(_) => [Op::BvAdd, Op::BvSub, Op::BvNeg, Op::BvMul],
            _ => [Op::Add, Op::Sub, Op::Neg, Op::Mul],
        };
        let [added, subtracted] = self.sides().map(|side| {
            let mut summands = Vec::new();
            for (&atom, factor) in &side.multiples {
                let coefficient = (!factor.is_one()).then(|| self.number(pool, factor));
                summands.push(
                    coefficient
                        .map_or(atom, |coefficient| pool.app(multiply, &[coefficient, atom])),
                );
            }
            summands.extend((!side.constant.is_zero()).then(|| self.number(pool, &side.constant)));
            if summands.len() > 1 { Some(pool.app(add, &summands)) } else { summands.pop() }
        });
        match (added, subtracted) {
            (Some(added), Some(subtracted)) => pool.app(subtract, &[added, subtracted]),
            (None, Some(subtracted)) => pool.app(negate, &[subtracted]),
            (added, _) => added.expect("there is a multiple"),
        }
    }
}

impl<Atom: Copy + Ord> Linear<Atom> {
    pub fn zero(sort: Sort) -> Self {
        Linear { sort, multiples: BTreeMap::new(), constant: BigRational::zero(), shrank: false }
    }

    pub fn atom(sort: Sort, atom: Atom) -> Self {
        Linear { multiples: [(atom, BigRational::one())].into(), ..Linear::zero(sort) }
    }

    fn wrapped(&self, number: BigRational) -> BigRational {
        match self.sort {
            Sort::BitVec(width) if number.numer().bits() >= width.into() => {
                Bits::wrapping(width, number.numer()).signed().into()
            }
            _ => number,
        }
    }

    fn add_constant(&mut self, number: BigRational) {
        self.shrank |= !self.constant.is_zero() && !number.is_zero();
        self.constant = self.wrapped(sum_of(&self.constant, &number));
    }

    fn add(&mut self, atom: Atom, factor: BigRational) {
        let earlier = self.multiples.remove(&atom);
        self.shrank |= earlier.is_some();
        match self.wrapped(earlier.map_or(factor.clone(), |earlier| sum_of(&earlier, &factor))) {
            factor if factor.is_zero() => self.shrank = true,
            factor => drop(self.multiples.insert(atom, factor)),
        }
    }

    pub fn plus_times(mut self, other: &Self, times: &BigRational) -> Self {
        other
            .multiples
            .iter()
            .for_each(|(&atom, factor)| self.add(atom, product_of(factor, times)));
        self.add_constant(product_of(&other.constant, times));
        self
    }

    pub fn plus(self, other: &Self) -> Self {
        self.plus_times(other, &BigRational::one())
    }

    pub fn minus(self, other: &Self) -> Self {
        self.plus_times(other, &-BigRational::one())
    }

    pub fn scaled(&self, by: &BigRational) -> Self {
        Linear::zero(self.sort.clone()).plus_times(self, by)
    }

    pub fn substitute(mut self, atom: Atom, value: &Self) -> Self {
        match self.multiples.remove(&atom) {
            Some(factor) => self.plus_times(value, &factor),
            None => self,
        }
    }

    /// Moves the multiples that both have into a sum of their own.
    pub fn take_common(&mut self, other: &mut Self) -> Option<Self> {
        let mut common = Linear::zero(self.sort.clone());
        common.multiples = self
            .multiples
            .extract_if(.., |atom, factor| other.multiples.get(atom) == Some(factor))
            .collect();
        other.multiples.retain(|atom, _| !common.multiples.contains_key(atom));
        (!common.multiples.is_empty()).then_some(common)
    }

    /// The positive summands, and the negative ones with their sign turned.
    pub fn sides(&self) -> [Self; 2] {
        let mut sides = [Linear::zero(self.sort.clone()), Linear::zero(self.sort.clone())];
        for (&atom, factor) in &self.multiples {
            sides[usize::from(factor.is_negative())].multiples.insert(atom, factor.abs());
        }
        sides[usize::from(self.constant.is_negative())].constant = self.constant.abs();
        sides
    }

    /// The number that divides all multiples into coprime whole ones, the first of them positive.
    /// For bit-vectors only the sign.
    pub fn content(&self) -> BigRational {
        let (mut numerator, mut denominator) = (BigInt::zero(), BigInt::one());
        for factor in self.multiples.values() {
            (numerator, denominator) =
                (numerator.gcd(factor.numer()), denominator.lcm(factor.denom()));
        }
        let sign = self.multiples.values().next().map_or(BigRational::one(), Signed::signum);
        if self.sort.width().is_some() || numerator.is_zero() {
            sign
        } else {
            sign * BigRational::new(numerator, denominator)
        }
    }
}
