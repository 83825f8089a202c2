//! Bi-decomposition, after Mishchenko, Steinbach and Perkowski (DAC 2001): two sets of atoms, such
//! that the table is `g op h`, where `g` lacks the second set and `h` the first.

use rustc_hash::{FxHashMap, FxHashSet};

use super::shape::{Atoms, members};
use super::table::Table;

/// Pairs of atoms from which a split is grown, where the atoms do not fall apart by themselves.
const SEEDS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Split {
    pub first: Atoms,
    pub second: Atoms,
}

/// Whether it is a row of `g` and not of `h`, and the row.
type End = (bool, Atoms);

impl Split {
    pub fn atoms(self) -> Atoms {
        self.first | self.second
    }
}

pub(super) fn by_or(table: &Table, support: Atoms) -> Option<Split> {
    let needs: FxHashMap<Atoms, Vec<bool>> =
        members(support).map(|atom| (1 << atom, needs_any(table, 1 << atom))).collect();
    widest(support, |Split { first, second }| {
        let need = |atoms| needs.get(&atoms).cloned().unwrap_or_else(|| needs_any(table, atoms));
        !need(first).into_iter().zip(need(second)).any(|(a, b)| a && b)
    })
}

/// For each true row, whether it takes one of these atoms to tell it from the false ones.
pub(super) fn needs_any(table: &Table, atoms: Atoms) -> Vec<bool> {
    let off: FxHashSet<Atoms> = table.off.iter().map(|row| row & !atoms).collect();
    table.on.iter().map(|row| off.contains(&(row & !atoms))).collect()
}

pub(super) fn by_xor(table: &Table, support: Atoms) -> Option<Split> {
    widest(support, |split| first_summand(table, split).is_some())
}

/// The table of `g`, if there are `g` and `h` with `g xor h`. Each row ties a value of `g` to one of
/// `h`, so we choose one and follow the ties.
pub(super) fn first_summand(table: &Table, split: Split) -> Option<Table> {
    let ends = |row: Atoms| [(false, row & !split.first), (true, row & !split.second)];
    let mut ties: FxHashMap<End, Vec<(End, bool)>> = FxHashMap::default();
    for (row, truth) in table.rows() {
        let [h, g] = ends(row);
        ties.entry(h).or_default().push((g, truth));
        ties.entry(g).or_default().push((h, truth));
    }
    let mut values = FxHashMap::default();
    for (row, _) in table.rows() {
        let start = ends(row)[0];
        let mut pending = Vec::from_iter((!values.contains_key(&start)).then_some((start, false)));
        while let Some((end, value)) = pending.pop() {
            match values.insert(end, value) {
                None => pending.extend(ties[&end].iter().map(|&(to, odd)| (to, value != odd))),
                Some(earlier) if earlier != value => return None,
                Some(_) => {}
            }
        }
    }
    Some(
        values.into_iter().filter(|((is_g, _), _)| *is_g).map(|((_, row), it)| (row, it)).collect(),
    )
}

/// The split that leaves the fewest atoms to both sides.
fn widest(support: Atoms, is_split: impl Fn(Split) -> bool) -> Option<Split> {
    let singles = || members(support).map(|atom| 1 << atom);
    let pairs = singles().flat_map(|first| singles().map(move |second| Split { first, second }));
    let seeds: Vec<Split> = pairs.filter(|it| it.first < it.second && is_split(*it)).collect();
    let parts = |a: Atoms, b: Atoms| seeds.contains(&Split { first: a.min(b), second: a.max(b) });

    let mut first: Atoms = singles().next()?;
    while let Some(tied) =
        singles().find(|&atom| atom & first == 0 && members(first).any(|it| !parts(1 << it, atom)))
    {
        first |= tied;
    }
    let apart = Split { first, second: support & !first };
    if apart.second != 0 && is_split(apart) {
        return Some(apart);
    }
    let grown = |&seed: &Split| {
        singles().filter(|atom| atom & seed.atoms() == 0).fold(seed, |split, atom| {
            let Split { first, second } = split;
            let ways =
                [Split { first: first | atom, second }, Split { first, second: second | atom }];
            ways.into_iter().find(|&way| is_split(way)).unwrap_or(split)
        })
    };
    let seeds = seeds.iter().step_by(seeds.len().div_ceil(SEEDS).max(1));
    seeds.map(grown).max_by_key(|split| split.atoms().count_ones())
}
