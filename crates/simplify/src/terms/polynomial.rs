//! Polynomials over integers, reals or bit-vectors. What is no sum or product counts as a variable.

use std::collections::{BTreeMap, BTreeSet};

use entail_logic::{Bits, Op, Pool, Sort, Term, TermMap, number_of};
use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

/// Beyond these, a product is not multiplied out.
const MOST_MONOMIALS: usize = 80;
const HIGHEST_DEGREE: usize = 8;

/// The degree, then the sorted variables. Multiplying keeps this order, as division needs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Monomial(usize, Vec<Term>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Polynomial {
    pub sort: Sort,
    /// None is zero. For bit-vectors they are in the signed range.
    pub coefficients: BTreeMap<Monomial, BigRational>,
}

impl Monomial {
    pub fn new(mut variables: Vec<Term>) -> Monomial {
        variables.sort_unstable();
        Monomial(variables.len(), variables)
    }

    pub fn variables(&self) -> &[Term] {
        &self.1
    }

    fn times(&self, other: &Monomial) -> Monomial {
        Monomial::new([&self.1[..], &other.1].concat())
    }

    fn over(&self, other: &Monomial) -> Option<Monomial> {
        let mut rest = self.1.clone();
        for variable in &other.1 {
            rest.remove(rest.iter().position(|it| it == variable)?);
        }
        Some(Monomial(rest.len(), rest))
    }
}

pub(super) fn is_ring_operation(pool: &Pool, term: Term) -> bool {
    use Op::*;
    match (pool.op(term), pool.args(term)) {
        (RealDiv, &[_, divisor]) => number_of(pool, divisor).is_some_and(|it| !it.is_zero()),
        (op, _) => matches!(op, Add | Sub | Neg | Mul | BvAdd | BvSub | BvNeg | BvMul),
    }
}

impl Polynomial {
    pub fn new(sort: &Sort, summands: impl IntoIterator<Item = (Monomial, BigRational)>) -> Self {
        let mut coefficients: BTreeMap<Monomial, BigRational> = BTreeMap::new();
        for (monomial, coefficient) in summands {
            *coefficients.entry(monomial).or_default() += coefficient;
        }
        coefficients.retain(|_, coefficient| {
            if let Some(width) = sort.width().filter(|_| coefficient.is_integer()) {
                *coefficient = Bits::wrapping(width, coefficient.numer()).signed().into();
            }
            !coefficient.is_zero()
        });
        Polynomial { sort: sort.clone(), coefficients }
    }

    pub fn number(sort: &Sort, number: BigRational) -> Polynomial {
        Polynomial::new(sort, [(Monomial::default(), number)])
    }

    pub fn variable(sort: &Sort, variable: Term) -> Polynomial {
        Polynomial::new(sort, [(Monomial::new(vec![variable]), BigRational::one())])
    }

    pub fn of(pool: &Pool, root: Term) -> Option<Polynomial> {
        let (sort, mut known) = (pool.sort(root), TermMap::<Polynomial>::default());
        let read = |known: &TermMap<Polynomial>, term: Term| match number_of(pool, term) {
            Some(number) => Polynomial::number(sort, number),
            None => known.get(&term).cloned().unwrap_or_else(|| Polynomial::variable(sort, term)),
        };
        for term in pool.postorder_where(&[root], |term| is_ring_operation(pool, term)) {
            let mut operands = pool.args(term).iter().map(|&arg| read(&known, arg));
            let first = operands.next()?;
            let first =
                if matches!(pool.op(term), Op::Neg | Op::BvNeg) { first.negated() } else { first };
            let value = operands.try_fold(first, |all, next| {
                let all = match pool.op(term) {
                    Op::Add | Op::BvAdd => all.plus(&next),
                    Op::Sub | Op::BvSub => all.minus(&next),
                    Op::RealDiv => all.scaled(&next.constant().recip()),
                    _ => all.times(&next),
                };
                (all.len() <= MOST_MONOMIALS && all.degree() <= HIGHEST_DEGREE).then_some(all)
            })?;
            known.insert(term, value);
        }
        Some(read(&known, root))
    }

    pub fn len(&self) -> usize {
        self.coefficients.len()
    }

    pub fn degree(&self) -> usize {
        self.coefficients.last_key_value().map_or(0, |(monomial, _)| monomial.0)
    }

    pub fn constant(&self) -> BigRational {
        self.coefficients.get(&Monomial::default()).cloned().unwrap_or_default()
    }

    pub fn variables(&self) -> BTreeSet<Term> {
        self.coefficients.keys().flat_map(Monomial::variables).copied().collect()
    }

    pub fn summands(&self) -> impl Iterator<Item = (Monomial, BigRational)> {
        self.coefficients.iter().map(|(monomial, it)| (monomial.clone(), it.clone()))
    }

    /// The summands that pass the test, and the others.
    pub fn parted(&self, test: impl Fn(&Monomial, &BigRational) -> bool) -> [Polynomial; 2] {
        [true, false].map(|wanted| {
            Polynomial::new(&self.sort, self.summands().filter(|(it, by)| test(it, by) == wanted))
        })
    }

    pub fn plus(&self, other: &Polynomial) -> Polynomial {
        Polynomial::new(&self.sort, self.summands().chain(other.summands()))
    }

    pub fn minus(&self, other: &Polynomial) -> Polynomial {
        self.plus(&other.negated())
    }

    pub fn negated(&self) -> Polynomial {
        self.scaled(&-BigRational::one())
    }

    pub fn scaled(&self, by: &BigRational) -> Polynomial {
        Polynomial::new(&self.sort, self.summands().map(|(monomial, it)| (monomial, it * by)))
    }

    pub fn times(&self, other: &Polynomial) -> Polynomial {
        let products = self.coefficients.iter().flat_map(|(a, left)| {
            other.coefficients.iter().map(move |(b, right)| (a.times(b), left * right))
        });
        Polynomial::new(&self.sort, products)
    }

    /// The positive number that divides the coefficients into coprime whole ones.
    pub fn content(&self) -> BigRational {
        let (mut numerator, mut denominator) = (BigInt::zero(), BigInt::one());
        for it in self.coefficients.values() {
            (numerator, denominator) = (numerator.gcd(it.numer()), denominator.lcm(it.denom()));
        }
        BigRational::new(numerator.max(BigInt::one()), denominator)
    }

    /// Without its content, and not all negative.
    pub fn primitive(&self) -> Polynomial {
        let is_negative = self.coefficients.values().all(Signed::is_negative);
        self.scaled(&if is_negative { -self.content() } else { self.content() }.recip())
    }

    /// A quotient and a rest. The quotient has only whole coefficients, but among reals.
    pub fn divided(&self, divisor: &Polynomial) -> [Polynomial; 2] {
        let (mut quotient, mut aside, mut rest) = (Vec::new(), Vec::new(), self.clone());
        while let Some((monomial, coefficient)) = rest.coefficients.last_key_value() {
            let factor = divisor.coefficients.last_key_value().and_then(|(leading, by)| {
                let times =
                    Some(coefficient / by).filter(|it| it.is_integer() || self.sort == Sort::Real);
                monomial.over(leading).zip(times)
            });
            match factor.filter(|_| quotient.len() < MOST_MONOMIALS) {
                Some(factor) => {
                    rest =
                        rest.minus(&Polynomial::new(&self.sort, [factor.clone()]).times(divisor));
                    quotient.push(factor);
                }
                None => aside.extend(rest.coefficients.pop_last()),
            }
        }
        [quotient, aside].map(|summands| Polynomial::new(&self.sort, summands))
    }
}
