//! A term after n rounds of a cycle, as a polynomial in n by Newton's forward differences.
//!
//! Let t(i) be the term with the cycle's updates put in i times. Suppose that its differences of some
//! order vanish at i = 2 whatever the parameters are. They then vanish at each later i too, since
//! that is only other parameters. That they vanish at 0 and 1 becomes a condition, which allows for
//! variables that a round resets.

use entail_logic::{Linear, Op, Pool, Sort, Term, TermMap, number_of};
use num_traits::{Signed, Zero};

const HIGHEST_DEGREE: usize = 2;
/// The rounds after which a variable that is reset, or copied from such a one, has settled.
const SETTLING: usize = 2;

/// The term now, and its differences.
pub(super) struct Polynomial(pub Vec<Term>);

pub(super) struct Recurrences {
    updates: TermMap<Term>,
    /// Under which the polynomials so far are right.
    pub conditions: Vec<Term>,
    /// The sorts of those that are not constant.
    pub changing: Vec<Sort>,
}

impl Recurrences {
    pub fn new(pool: &mut Pool, parameters: &[Term], updates: &[Term]) -> Recurrences {
        let seen = &mut TermMap::default();
        let updates = updates.iter().map(|&it| pool.rebuild(it, seen, canonical));
        let updates = parameters.iter().copied().zip(updates).collect();
        Recurrences { updates, conditions: Vec::new(), changing: Vec::new() }
    }

    pub fn solve(&mut self, pool: &mut Pool, term: Term) -> Option<Polynomial> {
        let mut terms = vec![pool.rebuild(term, &mut TermMap::default(), canonical)];
        for round in 0..=SETTLING + HIGHEST_DEGREE {
            terms.push(pool.rebuild(terms[round], &mut self.updates, canonical));
        }
        if !is_number(pool.sort(term)) {
            self.conditions.extend((0..SETTLING).map(|it| pool.eq(terms[it], terms[it + 1])));
            return (terms[SETTLING] == terms[SETTLING + 1]).then(|| Polynomial(vec![term]));
        }
        let is_zero = |sum: &Linear| sum.multiples.is_empty() && sum.constant.is_zero();
        let mut row: Vec<Linear> = terms.iter().map(|&it| Linear::whole(pool, it)).collect();
        let mut differences = Vec::new();
        for degree in 0..=HIGHEST_DEGREE {
            differences.push(row[0].build(pool));
            row = row.windows(2).map(|pair| pair[1].clone().minus(&pair[0])).collect();
            if is_zero(&row[SETTLING]) {
                for early in row[..SETTLING].iter().filter(|it| !is_zero(it)) {
                    let (difference, zero) = (early.build(pool), pool.number(&early.sort, 0));
                    self.conditions.push(pool.eq(difference, zero));
                }
                self.changing.extend((degree > 0).then(|| pool.sort(term).clone()));
                return Some(Polynomial(differences));
            }
        }
        None
    }
}

impl Polynomial {
    pub fn degree(&self) -> usize {
        self.0.len() - 1
    }

    /// The count is an integer, or for a bit-vector an unsigned one.
    pub fn after(&self, pool: &mut Pool, rounds: Term) -> Term {
        let sort = pool.sort(self.0[0]).clone();
        let (add, multiply) =
            if sort.is_numeric() { (Op::Add, Op::Mul) } else { (Op::BvAdd, Op::BvMul) };
        let mut sum = self.0[0];
        for (order, &difference) in self.0.iter().enumerate().skip(1) {
            let times = if order == 1 { rounds } else { pairs(pool, rounds) };
            let times = cast(pool, times, &sort);
            let summand = pool.app(multiply, &[difference, times]);
            sum = pool.app(add, &[sum, summand]);
        }
        sum
    }
}

/// n * (n - 1) / 2
fn pairs(pool: &mut Pool, count: Term) -> Term {
    let Some(width) = pool.sort(count).width() else {
        let square = pool.app(Op::Mul, &[count, count]);
        let (twice, two) = (pool.app(Op::Sub, &[square, count]), pool.int(2));
        return pool.app(Op::Div, &[twice, two]);
    };
    let count = cast(pool, count, &Sort::BitVec(width + 1));
    let square = pool.app(Op::BvMul, &[count, count]);
    let twice = pool.app(Op::BvSub, &[square, count]);
    pool.app(Op::Extract(width, 1), &[twice])
}

/// An integer to a real, or an unsigned bit-vector to another width.
pub(super) fn cast(pool: &mut Pool, term: Term, sort: &Sort) -> Term {
    match (pool.sort(term), sort) {
        (Sort::Int, Sort::Real) => pool.app(Op::ToReal, &[term]),
        (&Sort::BitVec(from), &Sort::BitVec(to)) if from < to => {
            pool.app(Op::ZeroExtend(to - from), &[term])
        }
        (&Sort::BitVec(from), &Sort::BitVec(to)) if from > to => {
            pool.app(Op::Extract(to - 1, 0), &[term])
        }
        _ => term,
    }
}

fn is_number(sort: &Sort) -> bool {
    sort.is_numeric() || sort.width().is_some()
}

/// Builds equal sums as one term, and takes whole multiples out of a division by a constant.
fn canonical(pool: &mut Pool, op: Op, args: &[Term]) -> Term {
    let term = pool.app(op, args);
    if args.is_empty() || !is_number(pool.sort(term)) {
        return term;
    }
    if let (Op::Div | Op::Mod, &[dividend, by]) = (op, args)
        && let Some(divisor) = number_of(pool, by).filter(Signed::is_positive)
    {
        let (mut rest, mut whole) = (Linear::whole(pool, dividend), Linear::zero(Sort::Int));
        whole.constant = (&rest.constant / &divisor).floor();
        rest.constant -= &whole.constant * divisor;
        let rest = rest.build(pool);
        let part = pool.app(op, &[rest, by]);
        return if op == Op::Mod {
            part
        } else {
            whole.plus(&Linear::atom(Sort::Int, part)).build(pool)
        };
    }
    Linear::whole(pool, term).build(pool)
}
