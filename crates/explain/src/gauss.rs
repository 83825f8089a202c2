//! The cheap search for a conflict: substitute equations away, and compare the bounds that are left.
//!
//! It reasons as if all unknowns were real, and never combines inequalities. So it misses conflicts,
//! but each that it finds is one.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::collections::BTreeSet;

use entail_api::{Literal, LoopStep};
use entail_logic::{Linear, Op, Pool, Sort, Term};
use entail_solver::Budget;
use num_traits::{One, Signed};

use crate::linear::{comparison_text, constraint_text, sum_of, sum_text};
use crate::recording::Recording;

#[derive(Clone)]
pub(crate) struct Row {
    literal: Literal,
    /// The constraint, until a substitution changes it.
    original: Option<Term>,
    /// As it is shown.
    written: Comparison,
    /// Unknowns on the left, the first with coefficient 1, and a number on the right.
    normal: Comparison,
    /// The picked constraints that it follows from.
    origins: BTreeSet<Literal>,
}

#[derive(Clone)]
struct Comparison {
    left: Linear,
    op: Op,
    right: Linear,
}

/// The origins of a conflict. Equations are used in the order of the rows.
pub(crate) fn find_conflict(
    pool: &Pool,
    mut rows: Vec<Row>,
    budget: &Budget,
    recording: &mut Recording,
) -> Option<Vec<Literal>> {
    for changed in (0..rows.len()).take_while(|_| !budget.is_spent()) {
        if let Some(origins) = clash(pool, &rows[..=changed], changed, recording) {
            return Some(origins);
        }
    }
    while let Some(position) = rows.iter().position(|row| row.normal.op == Op::Eq) {
        if budget.is_spent() {
            return None;
        }
        let equation = rows.remove(position);
        let Some((pivot, value)) = equation.solve(&rows) else { continue };
        for changed in 0..rows.len() {
            if rows[changed].mentions(pivot) {
                rows[changed].substitute(pool, &equation, pivot, &value, recording);
                if let Some(origins) = clash(pool, &rows, changed, recording) {
                    return Some(origins);
                }
            }
        }
    }
    recording.add(|| LoopStep::NoClash);
    None
}

/// Whether the changed row is false, or contradicts another.
fn clash(
    pool: &Pool,
    rows: &[Row],
    changed: usize,
    recording: &mut Recording,
) -> Option<Vec<Literal>> {
    let row = &rows[changed];
    let clashing = match row.normal.truth() {
        Some(true) => return None,
        Some(false) => vec![row],
        None => vec![rows.iter().find(|other| row.normal.excludes(&other.normal))?, row],
    };
    let mut origins: Vec<Literal> = clashing.iter().flat_map(|row| row.origins.clone()).collect();
    origins.sort_by_key(|literal| literal.abs());
    origins.dedup();
    recording.add(|| LoopStep::Clash {
        rows: clashing.iter().map(|row| row.literal).collect(),
        texts: clashing.iter().map(|row| row.text(pool)).collect(),
        origins: origins.clone(),
    });
    Some(origins)
}

impl Row {
    pub fn new(pool: &Pool, literal: Literal, constraint: Term) -> Row {
        let side = |position: usize| sum_of(pool, pool.args(constraint)[position]);
        let written = Comparison { left: side(0), op: pool.op(constraint), right: side(1) };
        let (normal, original) = (written.normalised(), Some(constraint));
        Row { literal, original, written, normal, origins: [literal].into() }
    }

    fn mentions(&self, unknown: Term) -> bool {
        self.normal.left.multiples.contains_key(&unknown)
    }

    /// An unknown and its value. None if the equation has an unknown that no other row has, since
    /// that can always be chosen to make it true.
    fn solve(&self, others: &[Row]) -> Option<(Term, Linear)> {
        let mut difference = self.written.difference();
        let is_shared = |&unknown: &Term| others.iter().any(|row| row.mentions(unknown));
        difference.multiples.keys().all(is_shared).then_some(())?;
        // As a person would: without fractions, and for the left side.
        let (&pivot, _) = difference.multiples.iter().min_by_key(|&(unknown, factor)| {
            (!factor.abs().is_one(), !self.written.left.multiples.contains_key(unknown))
        })?;
        let factor = difference.multiples.remove(&pivot)?;
        Some((pivot, difference.scaled(&-factor.recip())))
    }

    fn substitute(
        &mut self,
        pool: &Pool,
        equation: &Row,
        pivot: Term,
        value: &Linear,
        recording: &mut Recording,
    ) {
        let Comparison { left, op, right } = self.written.clone();
        let [left, right] = [left, right].map(|side| side.substitute(pivot, value));
        let substituted = Comparison { left, op, right };
        self.normal = substituted.normalised();
        let is_decided = self.normal.truth().is_some();
        let is_plain = is_decided && substituted.left.multiples.is_empty();
        self.written = if is_plain { substituted.clone() } else { self.normal.clone() };
        self.original = None;
        self.origins.extend(&equation.origins);
        recording.add(|| {
            let left = Linear::atom(Sort::Real, pivot);
            LoopStep::Substitute {
                by: equation.literal,
                solved: Comparison { left, op: Op::Eq, right: value.clone() }.text(pool),
                into: self.literal,
                substituted: substituted.text(pool),
                result: self.text(pool),
                origins: self.origins.iter().copied().collect(),
            }
        });
    }

    fn text(&self, pool: &Pool) -> String {
        self.original.map_or_else(|| self.written.text(pool), |term| constraint_text(pool, term))
    }
}

impl Comparison {
    fn difference(&self) -> Linear {
        self.left.clone().minus(&self.right)
    }

    fn normalised(&self) -> Comparison {
        let difference = self.difference();
        let leading = difference.multiples.values().next().cloned().unwrap_or_else(One::one);
        let mut left = difference.scaled(&leading.recip());
        let right =
            Linear { constant: -std::mem::take(&mut left.constant), ..Linear::zero(Sort::Real) };
        let op = self.op.mirrored().filter(|_| leading.is_negative()).unwrap_or(self.op);
        Comparison { left, op, right }
    }

    /// Whether it holds when the left side stands so to the right.
    fn allows(&self, ordering: Ordering) -> bool {
        match self.op {
            Op::Le => ordering.is_le(),
            Op::Lt => ordering.is_lt(),
            Op::Ge => ordering.is_ge(),
            Op::Gt => ordering.is_gt(),
            Op::Eq => ordering.is_eq(),
            _ => ordering.is_ne(),
        }
    }

    /// Of a normal form, if it has no unknown.
    fn truth(&self) -> Option<bool> {
        let is_constant = self.left.multiples.is_empty();
        is_constant.then(|| self.allows(self.left.constant.cmp(&self.right.constant)))
    }

    /// Of two normal forms: they bound the same sum, and no place on the line suits both.
    fn excludes(&self, other: &Comparison) -> bool {
        if self.left.multiples != other.left.multiples {
            return false;
        }
        let places: &[(Ordering, Ordering)] = match self.right.constant.cmp(&other.right.constant) {
            Equal => &[(Less, Less), (Equal, Equal), (Greater, Greater)],
            Less => &[
                (Less, Less),
                (Equal, Less),
                (Greater, Less),
                (Greater, Equal),
                (Greater, Greater),
            ],
            Greater => return other.excludes(self),
        };
        !places.iter().any(|&(mine, theirs)| self.allows(mine) && other.allows(theirs))
    }

    fn text(&self, pool: &Pool) -> String {
        comparison_text(&sum_text(pool, &self.left), self.op, &sum_text(pool, &self.right))
    }
}
