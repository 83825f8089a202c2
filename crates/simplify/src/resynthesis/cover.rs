//! Two-level minimisation: prime implicants of a table, and a light cover by them.

use indexmap::IndexSet;

use super::hitting::{Effort, hitting_sets};
use super::shape::{Atoms, Shape, members};
use super::table::Table;

/// A conjunction of literals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Cube {
    pub atoms: Atoms,
    pub truths: Atoms,
}

impl Cube {
    pub fn holds(self, row: Atoms) -> bool {
        row & self.atoms == self.truths
    }

    pub fn shape(self) -> Shape {
        Shape::cube(self.atoms, self.truths)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Care {
    /// A few primes for each row that has none yet.
    Quick,
    /// All primes and the lightest cover, where the table is small enough to find them.
    Thorough,
}

/// Primes whose disjunction fits the table. `price` is that of one as a part of the disjunction.
pub(super) fn cover(
    table: &Table,
    weights: &[usize],
    care: Care,
    price: impl Fn(Cube) -> usize,
) -> Vec<Cube> {
    let (branches, choices) = if care == Care::Quick { (12, 200) } else { (200, 30_000) };
    let mut primes: IndexSet<Cube> = IndexSet::new();
    for &row in &table.on {
        let is_ample = care == Care::Quick || primes.len() > 2_000;
        if is_ample && primes.iter().any(|prime| prime.holds(row)) {
            continue;
        }
        let differences: Vec<Atoms> = table.off.iter().map(|other| other ^ row).collect();
        let found = hitting_sets(&differences, weights, Effort { slack: usize::MAX, branches });
        primes.extend(found.into_iter().map(|atoms| Cube { atoms, truths: row & atoms }));
    }
    let primes: Vec<(Cube, usize)> = primes.into_iter().map(|it| (it, price(it))).collect();
    let holders = |&row: &Atoms| Row {
        truths: row,
        primes: primes.iter().copied().filter(|(prime, _)| prime.holds(row)).collect(),
    };
    let mut rows: Vec<Row> = table.on.iter().map(holders).collect();
    rows.sort_by_key(|row| row.primes.len());
    let mut covering = Covering { best: None, choices };
    covering.extend(&mut Vec::new(), 0, &rows.iter().collect::<Vec<_>>());
    let mut cubes = covering.best.map(|(_, cubes)| cubes).unwrap_or_default();
    for position in (0..cubes.len()).rev() {
        let cube = cubes.remove(position);
        if table.on.iter().any(|&row| !cubes.iter().any(|other| other.holds(row))) {
            cubes.insert(position, cube);
        }
    }
    cubes
}

struct Row {
    truths: Atoms,
    /// Those that hold in it, with their prices.
    primes: Vec<(Cube, usize)>,
}

/// Branch and bound, on the row that leaves the least choice.
struct Covering {
    best: Option<(usize, Vec<Cube>)>,
    choices: usize,
}

impl Covering {
    fn extend(&mut self, chosen: &mut Vec<Cube>, price: usize, uncovered: &[&Row]) {
        let Some(hardest) = uncovered.first() else {
            self.best = Some((price, chosen.clone()));
            return;
        };
        let mut primes = hardest.primes.clone();
        primes.sort_by_cached_key(|&(prime, price)| {
            let covered = uncovered.iter().filter(|row| prime.holds(row.truths)).count();
            price * uncovered.len() / covered
        });
        for (prime, more) in primes {
            if self
                .best
                .as_ref()
                .is_some_and(|(best, _)| price + more >= *best || self.choices == 0)
            {
                continue;
            }
            self.choices = self.choices.saturating_sub(1);
            let rest: Vec<&Row> =
                uncovered.iter().copied().filter(|row| !prime.holds(row.truths)).collect();
            chosen.push(prime);
            self.extend(chosen, price + more, &rest);
            chosen.pop();
        }
    }
}

/// The literal that most of the cubes have, if two have one.
pub(super) fn commonest(cubes: &[Cube], weights: &[usize]) -> Option<Cube> {
    let literals = cubes.iter().flat_map(|cube| {
        members(cube.atoms)
            .map(|atom| (atom, Cube { atoms: 1 << atom, truths: cube.truths & 1 << atom }))
    });
    let saving = |(atom, literal): (usize, Cube)| {
        let holders = cubes.iter().filter(|cube| has(**cube, literal)).count();
        ((holders - 1) * weights[atom], literal)
    };
    let (saving, literal) = literals.map(saving).max_by_key(|(saving, _)| *saving)?;
    (saving > 0).then_some(literal)
}

pub(super) fn has(cube: Cube, literal: Cube) -> bool {
    cube.atoms & literal.atoms != 0 && literal.holds(cube.truths)
}
