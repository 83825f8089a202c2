//! Offsets as sums, so that `a[i]` is within bounds just if `0 <= i && i < n`.

use crate::automaton::{BinaryOp, Expr, ExprKind, Scalar};
use crate::regions::gcd;

/// A constant, plus integers of any type times their factors.
#[derive(Clone, Default)]
pub(super) struct Linear {
    constant: i64,
    terms: Vec<(Expr, i64)>,
}

impl From<i64> for Linear {
    fn from(constant: i64) -> Linear {
        Linear { constant, terms: Vec::new() }
    }
}

impl From<Expr> for Linear {
    fn from(term: Expr) -> Linear {
        Linear::default().plus(term, 1)
    }
}

impl Linear {
    pub fn plus(mut self, mut term: Expr, factor: i64) -> Linear {
        while let ExprKind::Convert(narrow) = &term.kind
            && matches!(narrow.scalar, Scalar::Int { bits, signed } if bits < term.scalar.bits() && (!signed || term.scalar.is_signed()))
        {
            term = Expr::clone(narrow);
        }
        match (term.as_constant(), self.terms.iter().position(|(known, _)| *known == term)) {
            (Some(word), _) => {
                self.constant = self.constant.saturating_add((word as i64).saturating_mul(factor))
            }
            (_, Some(position)) => self.terms[position].1 += factor,
            (_, None) => self.terms.push((term, factor)),
        }
        self.terms.retain(|&(_, factor)| factor != 0);
        self
    }

    pub fn offset(self, bytes: i64) -> Linear {
        Linear { constant: self.constant.saturating_add(bytes), ..self }
    }

    pub fn minus(&self, other: &Linear) -> Linear {
        let start = self.clone().offset(other.constant.saturating_neg());
        other.terms.iter().fold(start, |sum, (term, factor)| sum.plus(term.clone(), -factor))
    }

    /// The factors must be multiples of the divisor. The constant is rounded down.
    pub fn divided(&self, divisor: i64) -> Linear {
        let terms = self.terms.iter().map(|(term, factor)| (term.clone(), factor / divisor));
        Linear { constant: self.constant.div_euclid(divisor), terms: terms.collect() }
    }

    pub fn expr(&self) -> Expr {
        let wide = |value: i64| Expr::constant(Scalar::WIDE, value as u64);
        let (mut sum, mut terms) = (wide(0), Vec::from_iter(&self.terms));
        terms.sort_by_key(|(_, factor)| *factor < 0);
        for (term, factor) in terms {
            let product =
                wide(factor.abs()).binary(BinaryOp::Multiply, term.clone().convert(Scalar::WIDE));
            sum = sum.binary(if *factor < 0 { BinaryOp::Subtract } else { BinaryOp::Add }, product);
        }
        sum.binary(BinaryOp::Add, wide(self.constant))
    }

    pub fn scaled_terms(&self) -> Linear {
        Linear {
            constant: 0,
            terms: self.terms.iter().filter(|(_, factor)| factor.abs() > 1).cloned().collect(),
        }
    }

    pub fn is_constant(&self) -> bool {
        self.terms.is_empty()
    }

    /// Then it is compared with a constant without any arithmetic.
    pub fn has_one_term(&self) -> bool {
        self.terms.len() == 1
    }

    /// Whether the sum is far from wrapping, which comparisons take for granted.
    pub fn is_moderate(&self) -> Expr {
        let within = |(term, factor): &(Expr, i64)| {
            let (term, most) = (Linear::from(term.clone()), (1 << 60) / factor.abs());
            Linear::from(-most).at_most(&term).and(term.at_most(&most.into()))
        };
        self.terms.iter().map(within).fold(Expr::truth(true), Expr::and)
    }

    pub fn at_most(&self, other: &Linear) -> Expr {
        let slack = other.minus(self);
        let slack = slack.divided(slack.terms.iter().fold(0, |all, it| gcd(all, it.1)).max(1));
        let constant = i128::from(slack.constant);
        let compare = |term: &Expr, bound: i128, is_lower: bool| match term.scalar.holds(bound) {
            true if is_lower => term.like(bound as u64).at_most(term),
            true => term.at_most(&term.like(bound as u64)),
            false => Expr::truth((bound < 0) == is_lower),
        };
        match (&slack.terms[..], constant) {
            ([], _) => Expr::truth(constant >= 0),
            ([(term, 1)], _) => compare(term, -constant, true),
            ([(term, _)], _) => compare(term, constant, false),
            ([(high, 1), (low, -1)] | [(low, -1), (high, 1)], -1) if low.scalar == high.scalar => {
                low.below(high)
            }
            _ => {
                let (high, low): (Vec<_>, Vec<_>) =
                    slack.terms.iter().cloned().partition(|it| it.1 > 0);
                let low = Linear::default().minus(&Linear { constant: slack.constant, terms: low });
                low.expr().at_most(&Linear { constant: 0, terms: high }.expr())
            }
        }
    }

    pub fn equals(&self, other: &Linear) -> Expr {
        match other.minus(self) {
            Linear { constant, terms } if terms.is_empty() => Expr::truth(constant == 0),
            _ => self.expr().equals(&other.expr()),
        }
    }
}
