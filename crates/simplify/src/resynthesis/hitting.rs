//! Light sets of atoms that meet each of some given sets. The atoms that tell true rows from false
//! ones are such a set, and so is a prime implicant.

use super::shape::{Atoms, members};

pub(super) struct Effort {
    /// How much heavier than the lightest a set may be.
    pub slack: usize,
    pub branches: usize,
}

struct Search<'a> {
    sets: Vec<Atoms>,
    weights: &'a [usize],
    effort: Effort,
    lightest: usize,
    found: Vec<(usize, Atoms)>,
}

/// Minimal ones, the lightest first. There is at least one, unless a given set is empty.
pub(super) fn hitting_sets(sets: &[Atoms], weights: &[usize], effort: Effort) -> Vec<Atoms> {
    let mut sorted = sets.to_vec();
    sorted.sort_unstable_by_key(|set| (set.count_ones(), *set));
    let mut sets: Vec<Atoms> = Vec::new();
    for set in sorted {
        if sets.iter().all(|&smaller| smaller & !set != 0) {
            sets.push(set);
        }
    }
    let mut search = Search { sets, weights, effort, lightest: usize::MAX, found: Vec::new() };
    search.extend(0, 0, &search.sets.clone());
    let most = search.lightest.saturating_add(search.effort.slack);
    search.found.sort_unstable();
    search.found.dedup();
    search.found.into_iter().filter(|&(weight, _)| weight <= most).map(|(_, set)| set).collect()
}

impl Search<'_> {
    fn weight(&self, atoms: Atoms) -> usize {
        members(atoms).map(|atom| self.weights[atom]).sum()
    }

    fn extend(&mut self, chosen: Atoms, mut barred: Atoms, unmet: &[Atoms]) {
        let open = unmet.iter().map(|set| set & !barred);
        let Some(narrowest) = open.min_by_key(|set| set.count_ones()) else {
            return self.record(chosen);
        };
        let mut choices: Vec<usize> = members(narrowest).collect();
        choices.sort_by_cached_key(|&atom| {
            let met = unmet.iter().filter(|&&set| set >> atom & 1 == 1).count();
            self.weights[atom] * unmet.len() * 16 / met
        });
        for atom in choices {
            let more = chosen | 1 << atom;
            let is_hopeful = self.weight(more) <= self.lightest.saturating_add(self.effort.slack);
            if is_hopeful && (self.effort.branches > 0 || self.found.is_empty()) {
                self.effort.branches = self.effort.branches.saturating_sub(1);
                let rest: Vec<Atoms> =
                    unmet.iter().copied().filter(|set| set & more == 0).collect();
                self.extend(more, barred, &rest);
            }
            barred |= 1 << atom;
        }
    }

    fn record(&mut self, mut chosen: Atoms) {
        let mut heaviest_first: Vec<usize> = members(chosen).collect();
        heaviest_first.sort_by_key(|&atom| std::cmp::Reverse(self.weights[atom]));
        for atom in heaviest_first {
            let fewer = chosen & !(1 << atom);
            if self.sets.iter().all(|set| set & fewer != 0) {
                chosen = fewer;
            }
        }
        self.lightest = self.lightest.min(self.weight(chosen));
        self.found.push((self.weight(chosen), chosen));
    }
}
