//! The shortest way that we find to write a polynomial: multiplied out, factored, or in between.

use std::cmp::Reverse;

use entail_logic::{Linear, Op, Pool, Reading, Term};
use num_rational::BigRational;
use num_traits::{One, Signed as _};
use rustc_hash::FxHashMap;

use super::polynomial::{Monomial, Polynomial};
use super::roots::linear_factor;

/// Parts of one polynomial for which other ways than the plain sum are tried.
const MOST_TRIED: usize = 40;
const FEW_SUMMANDS: usize = 4;
const VARIABLES_TAKEN_OUT: usize = 3;

/// A term, or its negation. A sum takes the sign for nothing.
#[derive(Clone, Copy)]
struct Signed {
    term: Term,
    is_negated: bool,
}

pub(super) struct Writer<'a> {
    pub pool: &'a mut Pool,
    reading: Reading,
    /// Each as its summands.
    known: FxHashMap<Polynomial, Vec<Signed>>,
    tried: usize,
}

impl<'a> Writer<'a> {
    pub fn new(pool: &'a mut Pool, reading: Reading) -> Writer<'a> {
        Writer { pool, reading, known: FxHashMap::default(), tried: 0 }
    }

    pub fn term(&mut self, polynomial: &Polynomial) -> Term {
        if polynomial.degree() == 0 {
            return self.number(polynomial, &polynomial.constant());
        }
        self.tried = 0;
        let summands = self.summands(polynomial);
        self.sum(&summands)
    }

    fn number(&mut self, like: &Polynomial, number: &BigRational) -> Term {
        Linear::<Term>::zero(like.sort.clone()).number(self.pool, number)
    }

    fn summands(&mut self, polynomial: &Polynomial) -> Vec<Signed> {
        if let Some(known) = self.known.get(polynomial) {
            return known.clone();
        }
        let mut ways = vec![self.plain(polynomial)];
        if polynomial.len() > 1 && self.tried < MOST_TRIED {
            self.tried += 1;
            for (factors, rest) in groupings(polynomial) {
                ways.push([vec![self.product(&factors)], self.summands(&rest)].concat());
            }
        }
        let tokens = |way: &Vec<Signed>| {
            let sum = (!way.is_empty()).then(|| self.sum(way));
            sum.map_or(0, |sum| self.reading.tokens(self.pool, sum))
        };
        let best = ways.into_iter().min_by_key(tokens).unwrap_or_default();
        self.known.insert(polynomial.clone(), best.clone());
        best
    }

    fn plain(&mut self, polynomial: &Polynomial) -> Vec<Signed> {
        let mut summands: Vec<(Monomial, BigRational)> = polynomial.summands().collect();
        summands.sort_by_key(|(monomial, _)| Reverse(monomial.variables().len()));
        let written = |(monomial, coefficient): (Monomial, BigRational)| {
            let is_written = !coefficient.abs().is_one() || monomial.variables().is_empty();
            let number = is_written.then(|| self.number(polynomial, &coefficient.abs()));
            let powers =
                monomial.variables().chunk_by(|a, b| a == b).map(|run| self.joined(Op::Mul, run));
            let factors: Vec<Term> = number.into_iter().chain(powers).collect();
            Signed { term: self.joined(Op::Mul, &factors), is_negated: coefficient.is_negative() }
        };
        summands.into_iter().map(written).collect()
    }

    fn product(&mut self, factors: &[Polynomial]) -> Signed {
        let mut parts: Vec<Vec<Signed>> = factors.iter().map(|it| self.summands(it)).collect();
        let turn = |part: &mut Vec<Signed>| part.iter_mut().for_each(|it| it.is_negated ^= true);
        let mut is_negated = false;
        for part in parts.iter_mut().filter(|part| part.iter().all(|it| it.is_negated)) {
            turn(part);
            is_negated ^= true;
        }
        let mut mixed = parts.iter_mut().filter(|part| part.iter().any(|it| it.is_negated));
        if let Some(part) = mixed.next_back().filter(|_| is_negated) {
            turn(part);
            is_negated = false;
        }
        let sums: Vec<Term> = parts.iter().map(|part| self.sum(part)).collect();
        let [multiply] = self.operators(sums[0], [Op::Mul]);
        let one = self.number(&factors[0], &BigRational::one());
        let mut terms = Vec::new();
        for sum in sums.into_iter().filter(|&sum| sum != one) {
            operands(self.pool, multiply, sum, &mut terms);
        }
        terms
            .sort_by_key(|&it| (self.pool.value(it).is_none(), !self.pool.args(it).is_empty(), it));
        // A run of one sum is a product of its own, which infix writes as a power.
        let powers: Vec<Term> =
            terms.chunk_by(|a, b| a == b).map(|run| self.joined(Op::Mul, run)).collect();
        Signed {
            term: if powers.is_empty() { one } else { self.joined(Op::Mul, &powers) },
            is_negated,
        }
    }

    fn sum(&mut self, summands: &[Signed]) -> Term {
        let [mut added, mut subtracted] = [false, true].map(|is_negated| -> Vec<Term> {
            summands.iter().filter(|it| it.is_negated == is_negated).map(|it| it.term).collect()
        });
        let [subtract, negate] = self.operators(summands[0].term, [Op::Sub, Op::Neg]);
        if self.reading == Reading::SmtLib && !subtracted.is_empty() {
            subtracted = vec![self.joined(Op::Add, &subtracted)];
        }
        if added.is_empty() {
            added.push(self.pool.app(negate, &[subtracted.remove(0)]));
        }
        let added = self.joined(Op::Add, &added);
        subtracted.into_iter().fold(added, |all, next| self.pool.app(subtract, &[all, next]))
    }

    fn joined(&mut self, op: Op, terms: &[Term]) -> Term {
        let [op] = self.operators(terms[0], [op]);
        if let [only] = terms { *only } else { self.pool.app(op, terms) }
    }

    fn operators<const N: usize>(&self, like: Term, ops: [Op; N]) -> [Op; N] {
        ops.map(|op| match (op, self.pool.sort(like).width()) {
            (_, None) => op,
            (Op::Add, _) => Op::BvAdd,
            (Op::Sub, _) => Op::BvSub,
            (Op::Neg, _) => Op::BvNeg,
            _ => Op::BvMul,
        })
    }
}

/// With repeats, which `Pool::flatten` drops.
fn operands(pool: &Pool, op: Op, term: Term, found: &mut Vec<Term>) {
    match pool.op(term) == op {
        true => pool.args(term).iter().for_each(|&arg| operands(pool, op, arg, found)),
        false => found.push(term),
    }
}

/// Ways to see the polynomial as a product plus a rest, in which all are simpler than it.
fn groupings(polynomial: &Polynomial) -> Vec<(Vec<Polynomial>, Polynomial)> {
    let sort = &polynomial.sort;
    let mut ways = Vec::new();
    let [_, variable_part] = polynomial.parted(|monomial, _| monomial.variables().is_empty());
    let [nonlinear, _] = polynomial.parted(|monomial, _| monomial.variables().len() > 1);
    let entangled = nonlinear.variables();
    let [core, _] =
        polynomial.parted(|it, _| it.variables().iter().all(|it| entangled.contains(it)));
    let [bare_core, _] = core.parted(|monomial, _| !monomial.variables().is_empty());
    let mut parts = vec![polynomial.clone(), variable_part, core, bare_core, nonlinear];
    parts.dedup();
    for part in parts.iter().filter(|part| part.len() > 1) {
        ways.extend(linear_factor(part).map(|factors| (factors.to_vec(), polynomial.minus(part))));
        // A long polynomial that has factors is seldom shorter in any other way.
        if !ways.is_empty() && part.len() > FEW_SUMMANDS {
            return ways;
        }
    }

    let mut variables = Vec::from_iter(polynomial.variables());
    let holders =
        |variable: &Term| polynomial.parted(|it, _| it.variables().contains(variable))[0].len();
    variables.sort_by_key(|variable| Reverse(holders(variable)));
    for &variable in variables.iter().take(VARIABLES_TAKEN_OUT).filter(|it| holders(it) > 1) {
        let variable = Polynomial::variable(sort, variable);
        let [kernel, rest] = polynomial.divided(&variable);
        let [quotient, left] = polynomial.divided(&kernel.primitive());
        if quotient.len() > 1 && left.len() < rest.len() {
            ways.push((vec![kernel.primitive(), quotient], left));
        }
        ways.push((vec![variable, kernel], rest));
    }

    let mut numbers: Vec<BigRational> =
        polynomial.coefficients.values().map(|it| it.abs()).collect();
    numbers.push(polynomial.content());
    numbers.sort();
    numbers.dedup();
    for number in numbers.into_iter().filter(|it| !it.is_one()) {
        let is_common = number == polynomial.content();
        let [alike, rest] =
            polynomial.parted(|_, coefficient| is_common || coefficient.abs() == number);
        if alike.len() > 1 {
            let inner = alike.scaled(&number.recip());
            ways.push((vec![Polynomial::number(sort, number), inner], rest));
        }
    }
    ways
}
