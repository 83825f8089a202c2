//! How long a formula is for its reader, in operators and operands.

use num_traits::Signed;

use crate::{Op, Pool, Term, TermMap, Value};

/// The notation in which a formula is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reading {
    #[default]
    SmtLib,
    Infix,
    /// A condition in a programming language.
    Code,
}

/// A normal form. In each, only atoms are negated, and only `and` and `or` join them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Conjunctive,
    Disjunctive,
    Negation,
}

impl Reading {
    /// Whether a run of this operator is written with one sign, as in `(and a b c)`.
    pub fn writes_once(self, op: Op) -> bool {
        self == Reading::SmtLib && matches!(op, Op::And | Op::Or | Op::Add | Op::Mul)
    }

    /// The operators and operands of the term, written out as a tree. A chain such as `0 < x < 5`
    /// counts as the two comparisons and the `and` that it stands for.
    pub fn tokens(self, pool: &Pool, root: Term) -> usize {
        let mut counts: TermMap<usize> = TermMap::default();
        for term in pool.postorder(&[root]) {
            counts.insert(term, self.count(pool, term, |operand| counts[&operand]));
        }
        counts[&root]
    }

    fn count(self, pool: &Pool, term: Term, of: impl Fn(Term) -> usize) -> usize {
        let (op, args) = (pool.op(term), pool.args(term));
        let sum = |terms: &[Term]| terms.iter().map(|&it| of(it)).fold(0, usize::saturating_add);
        let is_negative = |value: &Value| value.to_rational().is_some_and(|it| it.is_negative());
        match (self, op, args) {
            (Reading::SmtLib, _, []) if pool.value(term).is_some_and(is_negative) => 2,
            (Reading::Infix, ..) if let Some((_, pair)) = extremum(pool, term) => {
                sum(&pair).saturating_add(1)
            }
            (Reading::Infix, ..) if let Some((base, _)) = power(pool, term) => {
                of(base).saturating_add(2)
            }
            (Reading::Infix | Reading::Code, Op::Not, &[inner]) if pool.op(inner) == Op::Eq => {
                of(inner)
            }
            _ if self.writes_once(op) => {
                sum(args).saturating_add(1) - args.iter().filter(|&&it| pool.op(it) == op).count()
            }
            _ if op.is_associative() => sum(args).saturating_add(args.len() - 1),
            _ => sum(args).saturating_add(1),
        }
    }
}

impl Pool {
    /// Whether the term is a formula that is made of formulas, and no quantifier.
    pub fn is_connective(&self, term: Term) -> bool {
        match (self.op(term), self.args(term)) {
            (Op::Not | Op::And | Op::Or | Op::Xor | Op::Implies, _) => true,
            (Op::Eq | Op::Distinct | Op::Ite, [.., last]) => self.is_bool(*last),
            _ => false,
        }
    }

    /// What the connectives of the formulas join, from left to right and each once.
    pub fn atoms(&self, formulas: &[Term]) -> Vec<Term> {
        let (mut atoms, mut seen) = (Vec::new(), crate::TermSet::default());
        let mut pending: Vec<Term> = formulas.iter().rev().copied().collect();
        while let Some(term) = pending.pop() {
            if !seen.insert(term) || term.as_bool().is_some() {
            } else if self.is_connective(term) {
                pending.extend(self.args(term).iter().rev());
            } else {
                atoms.push(term);
            }
        }
        atoms
    }

    /// The negation, without a `not` where another comparison says it.
    pub fn opposite(&mut self, formula: Term) -> Term {
        match (self.op(formula), self.args(formula)) {
            (Op::Eq, &[a, b]) if !self.is_bool(a) => self.app(Op::Distinct, &[a, b]),
            (Op::Distinct, &[a, b]) => self.app(Op::Eq, &[a, b]),
            (op, &[a, b]) if let Some(negated) = op.negated() => self.app(negated, &[a, b]),
            _ => self.not(formula),
        }
    }
}

/// `min` or `max` with its operands, if the term chooses the lesser or the greater of two.
pub(crate) fn extremum(pool: &Pool, term: Term) -> Option<(&'static str, [Term; 2])> {
    let (Op::Ite, &[condition, a, b]) = (pool.op(term), pool.args(term)) else { return None };
    let takes_lesser = match pool.op(condition) {
        Op::Le | Op::Lt | Op::BvSle | Op::BvSlt => true,
        Op::Ge | Op::Gt | Op::BvSge | Op::BvSgt => false,
        _ => return None,
    };
    let is_turned = [[a, b], [b, a]].iter().position(|pair| pool.args(condition) == pair)? == 1;
    let name = if takes_lesser == is_turned { "max" } else { "min" };
    // A symbol of that name would take its place when the text is read again.
    let is_free = pool.lookup(name).is_none() && pool.members_named(name).is_empty();
    is_free.then_some((name, if is_turned { [b, a] } else { [a, b] }))
}

/// The base and the exponent, if the term multiplies a sum by itself, or anything more than once.
pub(crate) fn power(pool: &Pool, term: Term) -> Option<(Term, usize)> {
    const LARGEST_EXPONENT: usize = 9;
    let (Op::Mul, factors @ [base, ..]) = (pool.op(term), pool.args(term)) else { return None };
    let is_power = factors.iter().all(|factor| factor == base) && factors.len() <= LARGEST_EXPONENT;
    (is_power && (factors.len() > 2 || matches!(pool.op(*base), Op::Add | Op::Sub)))
        .then_some((*base, factors.len()))
}
