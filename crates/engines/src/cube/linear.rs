//! Linear inequalities in a normal form, so that equal ones are the same term.

use std::collections::BTreeMap;

use entail_logic::{Evaluator, Linear, Op, Pool, Sort, Term, Value};
use entail_solver::SolverModel;
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed};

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
            Inequality::new(Linear::whole(pool, a).minus(&Linear::whole(pool, b)), allows_limit)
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

    /// That the sum is at most zero, or below it.
    pub fn new(sum: Linear, allows_limit: bool) -> Inequality {
        let Linear { sort, multiples, constant, .. } = sum.scaled(&sum.content().abs().recip());
        let multiples = multiples.into_iter().map(|(term, it)| (term, it.to_integer())).collect();
        let (limit, is_real) = (-constant, sort == Sort::Real);
        let limit = match (is_real, allows_limit) {
            (true, _) => limit,
            (false, true) => limit.floor(),
            (false, false) => limit.ceil() - BigInt::one(),
        };
        Inequality { multiples, limit, allows_limit: allows_limit || !is_real, is_real }
    }

    /// The sum minus the limit.
    pub fn difference(&self) -> Linear {
        let sort = if self.is_real { Sort::Real } else { Sort::Int };
        let multiples =
            self.multiples.iter().map(|(&term, it)| (term, it.clone().into())).collect();
        Linear { multiples, constant: -&self.limit, ..Linear::zero(sort) }
    }

    pub fn is_strict(&self) -> bool {
        !self.allows_limit
    }

    pub fn is_parallel_to(&self, other: &Inequality) -> bool {
        self.multiples == other.multiples
    }

    /// This plus so many times the other, which the two together imply.
    pub fn plus(&self, other: &Inequality, times: &BigRational) -> Option<Inequality> {
        let sum = self.difference().plus_times(&other.difference(), times);
        let sum = Inequality::new(sum, self.allows_limit && other.allows_limit);
        (self.is_real == other.is_real && !sum.multiples.is_empty()).then_some(sum)
    }

    /// The weakest one of this direction that rules out a point with this excess.
    pub fn up_to(&self, excess: &BigRational) -> Inequality {
        Inequality::new(Linear { constant: -&self.limit - excess, ..self.difference() }, false)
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
