//! A truth table with the rows that the theory allows and a sample has met. Any other row may have
//! either value, which is how the search works modulo the theory.

use rustc_hash::FxHashMap;

use super::hitting::{Effort, hitting_sets};
use super::shape::{Atoms, Shape};
use crate::measure::TOKEN;

/// Of the rows that some atoms cannot tell apart, so many are looked at in one round.
const CLASHES_PER_ROUND: usize = 48;

/// The truths of the atoms wherever the formula must be true, and wherever it must be false.
#[derive(Clone, Debug, Default)]
pub(super) struct Table {
    pub on: Vec<Atoms>,
    pub off: Vec<Atoms>,
}

impl FromIterator<(Atoms, bool)> for Table {
    fn from_iter<Rows: IntoIterator<Item = (Atoms, bool)>>(rows: Rows) -> Table {
        let mut table = Table::default();
        for (row, truth) in rows {
            if truth { &mut table.on } else { &mut table.off }.push(row);
        }
        for rows in [&mut table.on, &mut table.off] {
            rows.sort_unstable();
            rows.dedup();
        }
        table
    }
}

impl Table {
    pub fn rows(&self) -> impl Iterator<Item = (Atoms, bool)> {
        self.on.iter().map(|&row| (row, true)).chain(self.off.iter().map(|&row| (row, false)))
    }

    /// Itself, or that of the negation.
    pub fn signed(&self, positive: bool) -> Table {
        let (on, off) = (self.on.clone(), self.off.clone());
        if positive { Table { on, off } } else { Table { on: off, off: on } }
    }

    pub fn restricted(&self, matters: impl Fn(Atoms, bool) -> bool) -> Table {
        self.rows().filter(|&(row, truth)| matters(row, truth)).collect()
    }

    pub fn projected(&self, atoms: Atoms) -> Table {
        self.rows().map(|(row, truth)| (row & atoms, truth)).collect()
    }

    /// What is left to say by `xor` with this.
    pub fn minus(&self, shape: &Shape) -> Table {
        self.rows().map(|(row, truth)| (row, truth != shape.holds(row))).collect()
    }

    /// Up to `most` light sets of atoms that each tell the true rows from the false ones.
    pub fn supports(&self, weights: &[usize], most: usize) -> Vec<Atoms> {
        let mut differences = self.clashes(0);
        loop {
            let effort =
                Effort { slack: if most > 1 { 3 * TOKEN } else { 0 }, branches: 100 * most };
            let mut supports = hitting_sets(&differences, weights, effort);
            supports.truncate(most);
            let known = differences.len();
            differences.extend(supports.iter().flat_map(|&support| self.clashes(support)));
            if differences.len() == known {
                return supports;
            }
        }
    }

    /// For some rows that agree on these atoms with one of the other truth, where the nearest differs.
    fn clashes(&self, atoms: Atoms) -> Vec<Atoms> {
        let mut differences = Vec::new();
        for (rows, others) in [(&self.on, &self.off), (&self.off, &self.on)] {
            let mut alike: FxHashMap<Atoms, Vec<Atoms>> = FxHashMap::default();
            others.iter().for_each(|&other| alike.entry(other & atoms).or_default().push(other));
            let clashing: Vec<(Atoms, &Vec<Atoms>)> =
                rows.iter().filter_map(|&row| Some((row, alike.get(&(row & atoms))?))).collect();
            let nearest = |&(row, others): &(Atoms, &Vec<Atoms>)| {
                others.iter().map(|other| other ^ row).min_by_key(|it| it.count_ones())
            };
            let stride = clashing.len().div_ceil(CLASHES_PER_ROUND).max(1);
            differences.extend(clashing.iter().step_by(stride).filter_map(nearest));
        }
        differences
    }
}
