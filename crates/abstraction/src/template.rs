//! The terms that a domain bounds, and comparisons of them with numbers.

use std::collections::BTreeMap;

use entail_logic::{Bits, Op, Pool, Sort, Term, Value, smtlib};
use num_rational::BigRational;

use crate::Limit;

/// A term, by the positions of its variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Variable(usize),
    Difference(usize, usize),
    Sum(usize, usize),
}

#[derive(Clone, Debug)]
pub struct Template {
    pub shape: Shape,
    pub term: Term,
    pub sort: Sort,
    /// Whether a bit-vector term is read in two's complement.
    pub signed: bool,
    /// Each variable's name, and whether it is subtracted.
    summands: Vec<(String, bool)>,
    signed_variables: bool,
}

/// A term to maximise. A lower bound is an upper bound of the negation.
#[derive(Clone, Copy, Debug)]
pub struct Objective<'t> {
    pub template: &'t Template,
    pub negated: bool,
}

pub fn is_bounded_sort(sort: &Sort) -> bool {
    sort.is_numeric() || sort.width().is_some()
}

/// Nothing for a number paired with a bit-vector.
pub fn template(
    pool: &mut Pool,
    variables: &[Term],
    shape: Shape,
    signed: bool,
) -> Option<Template> {
    let (term, summands) = match shape {
        Shape::Variable(x) => (variables[x], vec![(x, false)]),
        Shape::Difference(x, y) | Shape::Sum(x, y) => {
            let subtracts = matches!(shape, Shape::Difference(..));
            let term = combine(pool, [variables[x], variables[y]], subtracts, signed)?;
            (term, vec![(x, false), (y, subtracts)])
        }
    };
    let name = |x: usize| Some(pool.name(pool.as_variable(variables[x])?).to_string());
    Some(Template {
        shape,
        term,
        sort: pool.sort(term).clone(),
        signed: signed || summands.len() > 1,
        summands: summands
            .iter()
            .map(|&(x, sign)| Some((name(x)?, sign)))
            .collect::<Option<_>>()?,
        signed_variables: signed,
    })
}

fn combine(pool: &mut Pool, pair: [Term; 2], subtracts: bool, signed: bool) -> Option<Term> {
    let sorts = pair.map(|variable| pool.sort(variable).clone());
    match sorts.each_ref().map(Sort::width) {
        [Some(first), Some(second)] => {
            // One more bit for the carry and one for the sign, so that nothing wraps.
            let width = first.max(second) + 2;
            let extend = if signed { Op::SignExtend } else { Op::ZeroExtend };
            let wide = [(pair[0], first), (pair[1], second)]
                .map(|(variable, own)| pool.try_app(extend(width - own), &[variable]).ok());
            Some(pool.app(if subtracts { Op::BvSub } else { Op::BvAdd }, &[wide[0]?, wide[1]?]))
        }
        [None, None] => {
            let lift = |variable| match sorts[0] != sorts[1] && *pool.sort(variable) == Sort::Int {
                true => pool.app(Op::ToReal, &[variable]),
                false => variable,
            };
            let pair = pair.map(lift);
            Some(pool.app(if subtracts { Op::Sub } else { Op::Add }, &pair))
        }
        _ => None,
    }
}

impl Template {
    /// The number as a value of the term's sort.
    pub fn literal(&self, number: &BigRational) -> Value {
        match self.sort {
            Sort::Real => Value::Real(number.clone()),
            Sort::BitVec(width) => Value::Bits(Bits::wrapping(width, &number.to_integer())),
            _ => Value::Int(number.to_integer()),
        }
    }

    /// The lower bound's objective, then the upper's.
    pub fn objectives(&self) -> [Objective<'_>; 2] {
        [true, false].map(|negated| Objective { template: self, negated })
    }
}

impl Objective<'_> {
    pub fn is_real(self) -> bool {
        self.template.sort == Sort::Real
    }

    /// From a value of the objective to that of the term, and back.
    pub fn oriented(self, number: &BigRational) -> BigRational {
        if self.negated { -number } else { number.clone() }
    }

    /// The greatest value that the sort allows.
    pub(crate) fn ceiling(self) -> Option<BigRational> {
        let (least, greatest) = Bits::range(self.template.sort.width()?, self.template.signed);
        Some(if self.negated { -least } else { greatest }.into())
    }

    /// In a model's values. Nothing if one of them is irrational.
    pub(crate) fn value(self, values: &BTreeMap<String, String>) -> Option<BigRational> {
        let summand = |(name, subtracted): &(String, bool)| {
            let number: BigRational = match smtlib::read_value(values.get(name)?)? {
                Value::Bits(bits) => bits.to_integer(self.template.signed_variables).into(),
                value => value.to_rational()?,
            };
            Some(if *subtracted { -number } else { number })
        };
        Some(self.oriented(&self.template.summands.iter().map(summand).sum::<Option<_>>()?))
    }

    /// The formula that says that the objective keeps the limit.
    pub fn within(self, pool: &mut Pool, limit: &Limit) -> Term {
        let bound = pool.literal(self.template.literal(&self.oriented(&limit.value)));
        let Template { term, sort, signed, .. } = self.template;
        let [at_most, less] = match (sort, signed) {
            (Sort::BitVec(_), true) => [Op::BvSle, Op::BvSlt],
            (Sort::BitVec(_), false) => [Op::BvUle, Op::BvUlt],
            _ => [Op::Le, Op::Lt],
        };
        let operands = if self.negated { [bound, *term] } else { [*term, bound] };
        pool.app(if limit.strict { less } else { at_most }, &operands)
    }
}
