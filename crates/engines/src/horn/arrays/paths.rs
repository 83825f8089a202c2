//! Clauses as simple paths, to read guesses off. A path ignores that machine integers wrap, so
//! nothing is proved of it.

use std::collections::VecDeque;

use entail_logic::{Linear, Op, Pool, Sort, Term, TermMap, number_of};
use entail_solver::Budget;
use entail_systems::{Clause, HornSystem};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::Signed;

use super::is_array;
use crate::cube::Inequality;
use crate::horn::passes::{map_terms, tidy};

/// Of one clause.
const MOST_PATHS: usize = 24;
/// A larger clause is not split.
const MOST_TERMS: usize = 1_500;
/// A number with more bits is taken for the end of a machine integer's range.
const HUGE_BITS: u64 = 30;

/// The reads and writes in the terms.
pub(super) fn accesses(pool: &Pool, terms: &[Term]) -> Vec<Term> {
    let mut all = pool.postorder(terms);
    all.retain(|&it| {
        matches!(pool.op(it), Op::Select | Op::Store)
            && is_array(pool, pool.args(it)[0])
            && pool.loose_variables(it).is_empty()
    });
    all
}

/// The conjuncts, with those of a negated disjunction.
pub(super) fn literals(pool: &mut Pool, formula: Term) -> Vec<Term> {
    let (mut pending, mut found) = (vec![formula], Vec::new());
    while let Some(part) = pending.pop() {
        let opposite = pool.not(part);
        match (pool.op(part), pool.op(opposite)) {
            (Op::And, _) => pending.extend(pool.args(part).iter().rev()),
            (_, Op::Or) => pending
                .extend(pool.args(opposite).to_vec().into_iter().rev().map(|it| pool.not(it))),
            _ => found.extend((part != Term::TRUE).then_some(part)),
        }
    }
    found
}

pub(super) fn of_system(pool: &mut Pool, system: &HornSystem, budget: &Budget) -> Vec<Clause> {
    let (mut paths, mut unwrapped) = (Vec::new(), TermMap::default());
    for mut clause in system.clauses.iter().cloned() {
        map_terms(&mut clause, |term| pool.rebuild(term, &mut unwrapped, without_wrapping));
        let is_small = pool.postorder(&clause.terms()).len() <= MOST_TERMS;
        let (mut pending, first) = (VecDeque::from_iter(tidy(pool, clause)), paths.len());
        while let Some(path) = pending.pop_front() {
            let has_room = paths.len() - first + pending.len() < MOST_PATHS;
            match (is_small && has_room && !budget.is_spent()).then(|| split(pool, &path)).flatten()
            {
                Some(cases) => pending.extend(cases.into_iter().filter_map(|it| tidy(pool, it))),
                None => paths.push(path),
            }
        }
    }
    paths
}

fn is_huge(number: &BigRational) -> bool {
    number.numer().bits() > HUGE_BITS
}

fn without_wrapping(pool: &mut Pool, op: Op, args: &[Term]) -> Term {
    let term = pool.app(op, args);
    let is_wrapped = |it: Term| pool.value(it).is_none() && is_huge(&Linear::of(pool, it).constant);
    match (op, args) {
        (Op::Le | Op::Lt | Op::Ge | Op::Gt, _) => match Inequality::of(pool, term) {
            Some(it) if is_huge(&it.limit) => Term::from_bool(it.limit.is_positive()),
            _ => term,
        },
        _ if *pool.sort(term) != Sort::Int => term,
        (Op::Mod, &[value, size]) if number_of(pool, size).is_some_and(|it| is_huge(&it)) => value,
        (Op::Ite, &[_, then, otherwise]) if is_wrapped(then) => otherwise,
        (Op::Ite, &[_, then, otherwise]) if is_wrapped(otherwise) => then,
        (Op::Ite, &[condition, then, otherwise]) => {
            // The wrapped case has become the plain one.
            let gap = Linear::difference(pool, then, otherwise);
            let is_same = gap.multiples.is_empty() && gap.constant == BigRational::default();
            if is_same { then } else { pool.ite(condition, then, otherwise) }
        }
        (Op::Add | Op::Sub, _) => {
            let (mut sum, size) =
                (Linear::of(pool, term), BigRational::from(BigInt::from(1u64 << 32)));
            let rest = &sum.constant - (&sum.constant / &size).round() * size;
            if !is_huge(&sum.constant) || is_huge(&rest) {
                return term;
            }
            sum.constant = rest;
            sum.build(pool)
        }
        _ => term,
    }
}

/// The cases of a disjunction in the constraint, or else of a choice between values.
fn split(pool: &mut Pool, path: &Clause) -> Option<Vec<Clause>> {
    let mut parts = literals(pool, path.constraint);
    parts.sort_by_cached_key(|&part| accesses(pool, &[part]).is_empty());
    for position in 0..parts.len() {
        let Some(cases) = cases(pool, parts[position]) else { continue };
        let with = |case: Term| {
            parts[position] = case;
            Clause { constraint: pool.and(parts.iter().copied()), ..path.clone() }
        };
        return Some(cases.into_iter().map(with).collect());
    }
    let mut choices = pool.postorder(&path.terms());
    choices.retain(|&it| pool.op(it) == Op::Ite && pool.loose_variables(it).is_empty());
    let choice = choices.iter().rfind(|&&it| is_array(pool, it)).or(choices.last())?;
    let condition = pool.args(*choice)[0];
    let opposite = pool.not(condition);
    let with = |(truth, assumed): (Term, Term)| {
        let (mut case, mut images) = (path.clone(), TermMap::from_iter([(condition, truth)]));
        map_terms(&mut case, |term| pool.substitute(term, &mut images));
        Clause { constraint: pool.and([case.constraint, assumed]), ..case }
    };
    Some([(Term::TRUE, condition), (Term::FALSE, opposite)].into_iter().map(with).collect())
}

fn cases(pool: &mut Pool, literal: Term) -> Option<Vec<Term>> {
    let (opposite, args) = (pool.not(literal), pool.args(literal).to_vec());
    match (pool.op(literal), &args[..]) {
        (Op::Or, _) => Some(args),
        (Op::Implies, &[premise, conclusion]) => Some(vec![pool.not(premise), conclusion]),
        _ if pool.op(opposite) == Op::And => {
            Some(pool.args(opposite).to_vec().into_iter().map(|it| pool.not(it)).collect())
        }
        _ => None,
    }
}
