//! Sums with rational coefficients, and how they and constraints are written on a slide.

use std::collections::BTreeMap;

use entail_logic::{Op, Pool, Term, TermMap, Value, infix};
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

use crate::limits;

/// What is not a sum, such as `x mod 2`, counts as an unknown of its own.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Sum {
    /// None is zero.
    pub multiples: BTreeMap<Term, BigRational>,
    pub constant: BigRational,
}

impl Sum {
    /// Hands weights down from the top, so that a shared subterm is opened once.
    pub fn of(pool: &Pool, root: Term) -> Sum {
        let number = |term| pool.value(term).and_then(Value::to_rational);
        let mut sum = Sum::default();
        let mut weights = TermMap::from_iter([(root, BigRational::one())]);
        for term in pool.postorder(&[root]).into_iter().rev() {
            let Some(weight) = weights.remove(&term) else { continue };
            let mut pass = |operand, weight| *weights.entry(operand).or_default() += weight;
            match (pool.op(term), pool.args(term)) {
                _ if let Some(number) = number(term) => sum.constant += weight * number,
                (Op::Add | Op::ToReal, args) => args.iter().for_each(|&a| pass(a, weight.clone())),
                (Op::Neg, &[operand]) => pass(operand, -weight),
                (Op::Sub, &[left, right]) => {
                    pass(right, -&weight);
                    pass(left, weight);
                }
                (Op::Mul, args)
                    if let Some(&rest) = args.iter().find(|&&a| number(a).is_none()) =>
                {
                    pass(rest, args.iter().filter_map(|&a| number(a)).fold(weight, |a, b| a * b));
                }
                (Op::RealDiv, &[above, below]) if let Some(divisor) = number(below) => {
                    pass(above, weight / divisor);
                }
                _ => sum.add_multiple(term, weight),
            }
        }
        sum
    }

    fn add_multiple(&mut self, unknown: Term, factor: BigRational) {
        let total = self.multiples.remove(&unknown).unwrap_or_default() + factor;
        self.multiples.extend((!total.is_zero()).then_some((unknown, total)));
    }

    pub fn plus(mut self, factor: &BigRational, other: &Sum) -> Sum {
        other.multiples.iter().for_each(|(&unknown, by)| self.add_multiple(unknown, by * factor));
        self.constant += &other.constant * factor;
        self
    }

    pub fn times(&self, factor: &BigRational) -> Sum {
        Sum::default().plus(factor, self)
    }

    pub fn substitute(mut self, unknown: Term, value: &Sum) -> Sum {
        match self.multiples.remove(&unknown) {
            Some(factor) => self.plus(&factor, value),
            None => self,
        }
    }

    /// `2*x - y + 1`.
    pub fn text(&self, pool: &Pool) -> String {
        let multiples = self.multiples.iter().map(|(&unknown, factor)| {
            let name = infix::line(pool, unknown);
            let name = if pool.args(unknown).is_empty() { name } else { format!("({name})") };
            let size = factor.abs();
            (factor, if size.is_one() { name } else { format!("{size} * {name}") })
        });
        let has_constant = !self.constant.is_zero() || self.multiples.is_empty();
        let constant = has_constant.then(|| (&self.constant, self.constant.abs().to_string()));
        let mut text = String::new();
        for (factor, summand) in multiples.chain(constant) {
            text += match (text.is_empty(), factor.is_negative()) {
                (true, false) => "",
                (true, true) => "-",
                (false, false) => " + ",
                (false, true) => " - ",
            };
            text += &summand;
        }
        text
    }
}

pub(crate) fn comparison_text(left: &str, op: Op, right: &str) -> String {
    let sign = match op {
        Op::Le => "≤",
        Op::Ge => "≥",
        Op::Distinct => "≠",
        _ => op.name().0,
    };
    let text = format!("{left} {sign} {right}");
    match text.char_indices().nth(limits::SHOWN_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

pub(crate) fn constraint_text(pool: &Pool, constraint: Term) -> String {
    let side = |position: usize| infix::line(pool, pool.args(constraint)[position]);
    comparison_text(&side(0), pool.op(constraint), &side(1))
}
