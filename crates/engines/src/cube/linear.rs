//! Linear inequalities in a normal form, so that equal ones are the same term.

use std::collections::BTreeMap;

use entail_logic::{Evaluator, Op, Pool, Sort, Term, TermMap, Value};
use entail_solver::SolverModel;
use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

/// The sum of the multiples is at most the limit, or below it. Stronger ones sort first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Inequality {
    /// Whole factors with no common divisor.
    pub multiples: BTreeMap<Term, BigInt>,
    pub limit: BigRational,
    /// Always so over the integers.
    allows_limit: bool,
    is_real: bool,
}

impl Inequality {
    /// One for a comparison of numbers, and two for an equation.
    pub fn all_of(pool: &Pool, literal: Term) -> Option<Vec<Inequality>> {
        let (op, &[a, b]) = (pool.op(literal), pool.args(literal)) else { return None };
        pool.sort(a).is_numeric().then_some(())?;
        let of = |a, b, allows_limit| {
            let (multiples, constant) = difference(pool, a, b);
            Inequality::new(multiples, -constant, allows_limit, *pool.sort(a) == Sort::Real)
        };
        let is_remainder = [a, b].iter().any(|&side| pool.op(side) == Op::Mod);
        Some(match op {
            Op::Le | Op::Lt => vec![of(a, b, op == Op::Le)],
            Op::Ge | Op::Gt => vec![of(b, a, op == Op::Ge)],
            Op::Eq if !is_remainder => vec![of(a, b, true), of(b, a, true)],
            _ => return None,
        })
    }

    pub fn of(pool: &Pool, literal: Term) -> Option<Inequality> {
        Inequality::all_of(pool, literal).filter(|all| all.len() == 1)?.pop()
    }

    fn new(
        mut multiples: BTreeMap<Term, BigRational>,
        limit: BigRational,
        allows_limit: bool,
        is_real: bool,
    ) -> Inequality {
        multiples.retain(|_, factor| !factor.is_zero());
        let scale =
            multiples.values().fold(BigInt::one(), |scale, factor| scale.lcm(factor.denom()));
        let whole = |factor: &BigRational| factor.numer() * (&scale / factor.denom());
        let divisor = multiples
            .values()
            .fold(BigInt::zero(), |divisor, f| divisor.gcd(&whole(f)))
            .max(One::one());
        let multiples =
            multiples.iter().map(|(&term, factor)| (term, whole(factor) / &divisor)).collect();
        let limit = limit * scale / divisor;
        let limit = match (is_real, allows_limit) {
            (true, _) => limit,
            (false, true) => limit.floor(),
            (false, false) => limit.ceil() - BigInt::one(),
        };
        Inequality { multiples, limit, allows_limit: allows_limit || !is_real, is_real }
    }

    pub fn is_parallel_to(&self, other: &Inequality) -> bool {
        self.multiples == other.multiples
    }

    /// This plus so many times the other, which the two together imply.
    pub fn plus(&self, other: &Inequality, times: &BigRational) -> Option<Inequality> {
        let mut sum: BTreeMap<Term, BigRational> =
            self.multiples.iter().map(|(&term, factor)| (term, factor.clone().into())).collect();
        other
            .multiples
            .iter()
            .for_each(|(&term, factor)| *sum.entry(term).or_default() += times * factor);
        let limit = &self.limit + times * &other.limit;
        let sum =
            Inequality::new(sum, limit, self.allows_limit && other.allows_limit, self.is_real);
        (self.is_real == other.is_real && !sum.multiples.is_empty()).then_some(sum)
    }

    /// The weakest one of this direction that rules out a point with this excess.
    pub fn up_to(&self, excess: &BigRational) -> Inequality {
        let multiples =
            self.multiples.iter().map(|(&term, factor)| (term, factor.clone().into())).collect();
        Inequality::new(multiples, &self.limit + excess, false, self.is_real)
    }

    /// By how much the sum is above the limit in a model.
    pub fn excess(&self, pool: &Pool, model: &mut Evaluator<SolverModel>) -> Option<BigRational> {
        let multiple = |(&term, factor)| {
            Some(model.value(pool, term)?.to_rational()? * BigRational::from(BigInt::clone(factor)))
        };
        Some(self.multiples.iter().map(multiple).sum::<Option<BigRational>>()? - &self.limit)
    }

    pub fn term(&self, pool: &mut Pool) -> Term {
        let sort = if self.is_real { Sort::Real } else { Sort::Int };
        // The first factor is made positive, so that opposite bounds share their sum.
        let is_turned = self.multiples.values().next().is_some_and(Signed::is_negative);
        let mut summands = Vec::new();
        for (&term, factor) in &self.multiples {
            let factor = if is_turned { -factor } else { factor.clone() };
            let times = pool.number(&sort, factor.clone());
            summands.push(if factor.is_one() { term } else { pool.app(Op::Mul, &[times, term]) });
        }
        let sum = match summands[..] {
            [] => pool.number(&sort, 0),
            [only] => only,
            _ => pool.app(Op::Add, &summands),
        };
        let limit = if is_turned { -&self.limit } else { self.limit.clone() };
        let limit = if self.is_real {
            pool.literal(Value::Real(limit))
        } else {
            pool.int(limit.to_integer())
        };
        let op = [[Op::Lt, Op::Le], [Op::Gt, Op::Ge]][usize::from(is_turned)]
            [usize::from(self.allows_limit)];
        pool.app(op, &[sum, limit])
    }
}

/// `a - b` as multiples of terms that are no sums, and a constant.
fn difference(pool: &Pool, a: Term, b: Term) -> (BTreeMap<Term, BigRational>, BigRational) {
    let mut pending: BTreeMap<Term, BigRational> = BTreeMap::from([(a, One::one())]);
    *pending.entry(b).or_default() -= BigRational::one();
    let (mut multiples, mut constant) = (TermMap::default(), BigRational::zero());
    let number = |term: Term| match (pool.op(term), pool.args(term)) {
        (Op::Neg, &[operand]) => pool.value(operand).and_then(Value::to_rational).map(|n| -n),
        _ => pool.value(term).and_then(Value::to_rational),
    };
    // Youngest first, so that a shared term is opened once.
    while let Some((term, factor)) = pending.pop_last() {
        let mut add =
            |operand: Term, factor: BigRational| *pending.entry(operand).or_default() += factor;
        match (pool.op(term), pool.args(term)) {
            _ if let Some(value) = number(term) => constant += value * factor,
            (Op::Add, operands) => {
                operands.iter().for_each(|&operand| add(operand, factor.clone()))
            }
            (Op::Neg, &[operand]) => add(operand, -factor),
            (Op::Sub, [first, rest @ ..]) => {
                rest.iter().for_each(|&operand| add(operand, -&factor));
                add(*first, factor);
            }
            (Op::Mul, &[times, operand]) if let Some(times) = number(times) => {
                add(operand, times * factor)
            }
            (Op::Mul, &[operand, times]) if let Some(times) = number(times) => {
                add(operand, times * factor)
            }
            _ => drop(multiples.insert(term, factor)),
        }
    }
    (multiples.into_iter().collect(), constant)
}
