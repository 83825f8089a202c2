//! From a table to a short formula that fits it.

use entail_logic::Form;
use entail_solver::Budget;

use super::cover::{Care, Cube, commonest, cover, has};
use super::shape::{Atoms, Shape, members};
use super::spelling::Speller;
use super::split::{self, Split};
use super::table::Table;
use crate::measure::TOKEN;

/// Sets of atoms from which a whole formula is tried.
const SUPPORTS: usize = 4;
/// Among more operands than this, pairs are not tried together.
const MOST_PAIRED: usize = 6;
/// With more atoms, looking for an `xor` takes too long.
const MOST_SUMMANDS: u32 = 12;

pub(super) struct Synthesis<'a> {
    pub speller: Speller<'a>,
    /// Of each atom.
    pub weights: Vec<usize>,
    pub budget: &'a Budget,
}

impl Synthesis<'_> {
    /// Formulas that fit the table, found in different ways.
    pub fn drafts(&mut self, table: &Table) -> Vec<Shape> {
        let two_levels = |this: &Self, positive| {
            let cubes = this.cover(&table.signed(positive), positive, Care::Thorough);
            vec![Shape::any(cubes.into_iter().map(Cube::shape)).signed(positive)]
        };
        match self.speller.form {
            Some(Form::Disjunctive) => two_levels(self, true),
            Some(Form::Conjunctive) => two_levels(self, false),
            _ => {
                let mut drafts = self.decomposed(table, SUPPORTS);
                drafts.extend(
                    [true, false].map(|sign| self.factored(&table.signed(sign)).signed(sign)),
                );
                drafts.sort_by_cached_key(|draft| self.speller.price(draft));
                drafts.dedup();
                drafts
            }
        }
    }

    /// Finds each part anew, for the rows in which the other parts leave the decision to it.
    pub fn improved(&mut self, shape: Shape, table: &Table) -> Shape {
        if self.budget.is_spent() || matches!(self.speller.form, Some(it) if it != Form::Negation) {
            return shape;
        }
        let shape = self.bettered(shape, table);
        let (mut parts, is_sum) = match shape {
            Shape::Atom(_) => return shape,
            Shape::Not(inner) => return self.improved(*inner, &table.signed(false)).signed(false),
            Shape::All(parts) => (parts, false),
            Shape::Odd(parts) => (parts, true),
        };
        let join = |parts: Vec<Shape>| if is_sum { Shape::odd(parts) } else { Shape::all(parts) };
        let left_by = |others: &[Shape]| match join(others.to_vec()) {
            others if is_sum => table.minus(&others),
            others => table.restricted(|row, _| others.holds(row)),
        };
        for _ in 0..parts.len() {
            let part = parts.remove(0);
            let part = self.improved(part, &left_by(&parts));
            parts.push(part);
        }
        let count = if (3..=MOST_PAIRED).contains(&parts.len()) { parts.len() } else { 0 };
        for (a, b) in (0..count).flat_map(|b| (0..b).map(move |a| (a, b))) {
            let mut others = parts.clone();
            let pair = join(vec![others.remove(b), others.remove(a)]);
            let better = self.bettered(pair.clone(), &left_by(&others));
            if better != pair {
                (parts[a], parts[b]) = (better, Shape::constant(!is_sum));
            }
        }
        join(parts)
    }

    fn bettered(&mut self, shape: Shape, table: &Table) -> Shape {
        let rivals = if self.budget.is_spent() { Vec::new() } else { self.decomposed(table, 2) };
        self.cheapest(shape, rivals)
    }

    fn cheapest(&mut self, first: Shape, others: Vec<Shape>) -> Shape {
        let all = std::iter::once(first.clone()).chain(others);
        all.min_by_key(|shape| self.speller.price(shape)).unwrap_or(first)
    }

    /// One formula for each of up to `most` sets of atoms.
    fn decomposed(&mut self, table: &Table, most: usize) -> Vec<Shape> {
        let supports = table.supports(&self.weights, most).into_iter();
        supports.map(|support| self.over(&table.projected(support), support)).collect()
    }

    fn fitting(&mut self, table: &Table) -> Shape {
        self.decomposed(table, 1).pop().expect("the atoms tell true rows from false ones")
    }

    /// The table needs each of these atoms, and has no other.
    fn over(&mut self, table: &Table, support: Atoms) -> Shape {
        match (&table.on[..], &table.off[..]) {
            ([], _) => return Shape::constant(false),
            (&[row], _) => return Shape::cube(support, row),
            (_, &[row]) => return Shape::cube(support, row).signed(false),
            _ if self.budget.is_spent() => return self.factored(table),
            _ => {}
        }
        let mut splits = Vec::new();
        for kind in [Some(true), Some(false), None] {
            let split = match kind {
                Some(positive) => split::by_or(&table.signed(positive), support),
                None if self.speller.form.is_some() || support.count_ones() > MOST_SUMMANDS => None,
                None => split::by_xor(table, support),
            };
            match split {
                Some(split) if split.atoms() == support => return self.joined(table, kind, split),
                split => splits.extend(split.map(|split| (kind, split))),
            }
        }
        let shared = |&(_, split): &(_, Split)| (support & !split.atoms()).count_ones();
        let by_split = splits.into_iter().min_by_key(shared);
        let by_split = by_split.map(|(kind, split)| self.joined(table, kind, split));
        let positive = table.on.len() <= table.off.len();
        let factored = self.factored(&table.signed(positive)).signed(positive);
        self.cheapest(factored, Vec::from_iter(by_split))
    }

    /// By `or` for the table or its negation, or without a sign by `xor`.
    fn joined(&mut self, table: &Table, sign: Option<bool>, split: Split) -> Shape {
        let Some(positive) = sign else {
            let summand = split::first_summand(table, split).expect("the split was tested");
            let first = self.fitting(&summand);
            let second = self.fitting(&table.minus(&first).projected(!split.first));
            return Shape::odd([first, second]);
        };
        let table = table.signed(positive);
        let needs = table.on.iter().zip(split::needs_any(&table, split.first));
        let on = needs.filter(|(_, is_needed)| *is_needed).map(|(&row, _)| row).collect();
        let first = self.fitting(&Table { on, off: table.off.clone() }.projected(!split.second));
        let rest = table.restricted(|row, _| !first.holds(row)).projected(!split.first);
        Shape::any([first, self.fitting(&rest)]).signed(positive)
    }

    /// Takes the commonest literal out of a cover, and finds what is on either side anew.
    fn factored(&mut self, table: &Table) -> Shape {
        let cubes = self.cover(table, true, Care::Quick);
        let common = commonest(&cubes, &self.weights).filter(|_| !self.budget.is_spent());
        let Some(literal) = common else { return Shape::any(cubes.into_iter().map(Cube::shape)) };
        let others: Vec<Cube> = cubes.into_iter().filter(|&cube| !has(cube, literal)).collect();
        let inside = table.restricted(|row, truth| {
            literal.holds(row) && !(truth && others.iter().any(|cube| cube.holds(row)))
        });
        let first = Shape::all([literal.shape(), self.fitting(&inside)]);
        let rest = table.restricted(|row, truth| !(truth && first.holds(row)));
        Shape::any([first, self.fitting(&rest)])
    }

    /// Without `positive`, the cubes will be read negated, as clauses.
    fn cover(&self, table: &Table, positive: bool, care: Care) -> Vec<Cube> {
        let writes_once = self.speller.reading.writes_once(entail_logic::Op::And);
        cover(table, &self.weights, care, |cube| {
            let literals = members(cube.atoms).map(|atom| {
                self.speller.literals[atom]
                    .spelled((cube.truths >> atom & 1 == 1) == positive)
                    .price
            });
            let count = cube.atoms.count_ones() as usize;
            literals.sum::<usize>()
                + TOKEN * if writes_once { usize::from(count > 1) } else { count }
        })
    }
}
