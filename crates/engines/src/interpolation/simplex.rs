//! Farkas coefficients: the weights with which linear constraints add up to a contradiction.
//!
//! This is the simplex method of Dutertre and de Moura (CAV 2006), in exact arithmetic. Each
//! constraint has a slack variable, which stands for its sum and is at most zero. Every variable
//! outside the basis is zero, so the value of a row is its constant.

use std::collections::BTreeMap;

use entail_logic::{Linear, Sort, Term};
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

/// Bland's rule always ends, but a caller would rather have no answer than a late one.
const MOST_PIVOTS: usize = 2000;

/// How a sum compares with zero.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Relation {
    Equal,
    AtMost,
    Below,
}

pub(super) struct Constraint {
    pub sum: Linear,
    pub relation: Relation,
}

/// In the order in which they enter the basis.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Column {
    Free(Term),
    Slack(usize),
    /// A positive number as small as need be, which makes a strict bound a weak one.
    Margin,
}

type Row = Linear<Column>;

/// The weights that are not zero, by position. Only an equation's can be negative. `None` if the
/// constraints have a rational solution.
pub(super) fn refutation(constraints: &[Constraint]) -> Option<BTreeMap<usize, BigRational>> {
    let is_equation = |at: usize| constraints[at].relation == Relation::Equal;
    let mut rows: BTreeMap<usize, Row> = constraints.iter().map(row).enumerate().collect();
    for _ in 0..MOST_PIVOTS {
        let (leaving, sign) = rows.iter().find_map(|(&at, row)| {
            let sign = sign_of(row);
            (sign.is_positive() || sign.is_negative() && is_equation(at)).then_some((at, sign))
        })?;
        let row = rows.remove(&leaving)?;
        let can_mend = |(column, factor): &(&Column, &BigRational)| match **column {
            Column::Free(_) => true,
            Column::Slack(at) => !is_equation(at) && factor.is_positive() == sign.is_positive(),
            Column::Margin => false,
        };
        let Some((&entering, factor)) = row.multiples.iter().find(can_mend) else {
            let weight = |(column, factor): (&Column, &BigRational)| match *column {
                Column::Slack(at) => Some((at, -factor * &sign)),
                _ => None,
            };
            let others = row.multiples.iter().filter_map(weight);
            return Some(others.chain([(leaving, sign.clone())]).collect());
        };
        let scale = -factor.recip();
        let mut solved = row.minus(&Row::atom(Sort::Real, Column::Slack(leaving))).scaled(&scale);
        solved.multiples.remove(&entering);
        for other in rows.values_mut().filter(|other| other.multiples.contains_key(&entering)) {
            *other = std::mem::replace(other, Row::zero(Sort::Real)).substitute(entering, &solved);
        }
        // A free variable has no bound to break, so its row is of no more use.
        if let Column::Slack(at) = entering {
            rows.insert(at, solved);
        }
    }
    None
}

fn row(Constraint { sum, relation }: &Constraint) -> Row {
    let free = sum.multiples.iter().map(|(&term, factor)| (Column::Free(term), factor.clone()));
    let margin = (*relation == Relation::Below).then(|| (Column::Margin, BigRational::one()));
    let (multiples, constant) = (free.chain(margin).collect(), sum.constant.clone());
    Row { multiples, constant, ..Row::zero(Sort::Real) }
}

fn sign_of(row: &Row) -> BigRational {
    match row.multiples.get(&Column::Margin) {
        Some(margin) if row.constant.is_zero() => margin.signum(),
        _ => row.constant.signum(),
    }
}
