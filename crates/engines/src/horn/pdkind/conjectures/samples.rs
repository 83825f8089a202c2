//! States that are taken to be reachable, and the cubes that tell another state from all of them.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::features::{Feature, Features};
use crate::horn::steps::State;

const MOST_PAIRS: usize = 400;
/// A common case has at least one in so many samples.
const RAREST_CASE: usize = 8;
const MOST_CUBES: usize = 100;

/// Features, each with its truth value.
pub(super) type Cube = Vec<(usize, bool)>;

/// Guards and a fact.
type Pair<'c> = (&'c [usize], usize);

pub(super) struct Samples {
    /// For each feature, a bit for each sample.
    columns: Vec<Vec<u64>>,
    /// For each slot, whether it has only had values that the clauses name, as a counter of phases.
    is_discrete: Vec<bool>,
    pub count: usize,
}

/// A conjunction of features, and the samples that agree on them with the state in question.
struct Case {
    features: Vec<usize>,
    samples: Vec<u64>,
    count: usize,
}

impl Case {
    fn new(features: Vec<usize>, samples: Vec<u64>) -> Case {
        let count = samples.iter().map(|word| word.count_ones() as usize).sum();
        Case { features, samples, count }
    }

    fn and(&self, other: &Case) -> Case {
        let samples = self.samples.iter().zip(&other.samples).map(|(a, b)| a & b).collect();
        Case::new([&self.features[..], &other.features].concat(), samples)
    }

    fn excludes(&self, other: &Case) -> bool {
        self.samples.iter().zip(&other.samples).all(|(a, b)| a & b == 0)
    }
}

impl Samples {
    pub fn new(features: &Features) -> Samples {
        let is_discrete = vec![true; features.named_values.len()];
        Samples { columns: vec![Vec::new(); features.all.len()], is_discrete, count: 0 }
    }

    pub fn add(&mut self, features: &Features, state: &State, row: &FixedBitSet) {
        let (word, bit) = (self.count / 64, self.count % 64);
        for (feature, column) in self.columns.iter_mut().enumerate() {
            column.resize(word + 1, 0);
            column[word] |= u64::from(row[feature]) << bit;
        }
        for (slot, value) in state.iter().enumerate() {
            self.is_discrete[slot] &= features.named_values[slot].contains(value);
        }
        self.count += 1;
    }

    pub fn unseen_flags(&self, features: &Features) -> impl Iterator<Item = (usize, bool)> {
        let flags =
            (0..features.all.len()).filter(|&at| matches!(features.all[at], Feature::Flag(_)));
        let literals = flags.flat_map(|at| [(at, false), (at, true)]);
        literals.filter(|&(at, truth)| self.agreeing(at, truth).count == 0)
    }

    /// Cubes that have the state and no sample. Each is some guards and a fact, and those come
    /// first that chance would have given the most samples.
    pub fn separate(&self, features: &Features, row: &FixedBitSet) -> Vec<Cube> {
        let is_fact = |&at: &usize| !row[at] || !matches!(features.all[at], Feature::Equal(..));
        let facts = (0..features.all.len()).filter(is_fact).map(|at| self.agreeing(at, row[at]));
        let facts: Vec<Case> = facts.filter(|fact| fact.count < self.count).collect();
        let unseen = facts.iter().filter(|fact| fact.count == 0);
        let mut found: Vec<Pair> = unseen.map(|fact| (&[][..], fact.features[0])).collect();
        let cases = if found.is_empty() { self.cases(features, row) } else { Vec::new() };
        found.extend(most_surprising(&cases, &facts));
        cubes(features, row, found).take(MOST_CUBES).collect()
    }

    /// Cubes against all equations that the samples satisfy in the common cases that the state is
    /// in. With only those that it breaks, the next question would be far harder for the solver.
    pub fn equations(&self, features: &Features, row: &FixedBitSet) -> Vec<Cube> {
        let (mut cases, mut row) = (self.cases(features, row), row.clone());
        cases.retain(|case| case.count * RAREST_CASE >= self.count);
        let mut found = Vec::new();
        for at in
            (0..features.all.len()).filter(|&at| matches!(features.all[at], Feature::Equal(..)))
        {
            row.remove(at);
            let differ = self.agreeing(at, false);
            let case = cases.iter().find(|case| case.excludes(&differ));
            found.extend(
                case.map(|case| (if differ.count == 0 { &[][..] } else { &case.features[..] }, at)),
            );
        }
        cubes(features, &row, found).collect()
    }

    /// Conjunctions of the state's flags and phases, those with the most samples first.
    fn cases(&self, features: &Features, row: &FixedBitSet) -> Vec<Case> {
        let is_guard = |&at: &usize| match features.all[at] {
            Feature::Flag(_) => true,
            Feature::Is(slot, _) => self.is_discrete[slot] && row[at],
            _ => false,
        };
        let guards = (0..features.all.len()).filter(is_guard).map(|at| self.agreeing(at, row[at]));
        let mut seen = FxHashSet::default();
        let mut is_new = |case: &Case| case.count > 0 && seen.insert(case.samples.clone());
        let mut cases: Vec<Case> = guards.filter(&mut is_new).collect();
        let pairs =
            cases.iter().enumerate().flat_map(|(at, a)| cases[..at].iter().map(|b| a.and(b)));
        let mut pairs: Vec<Case> = pairs.filter(&mut is_new).collect();
        pairs.sort_by_key(|case| Reverse(case.count));
        cases.extend(pairs.into_iter().take(MOST_PAIRS));
        cases.sort_by_key(|case| Reverse(case.count));
        cases
    }

    fn agreeing(&self, feature: usize, truth: bool) -> Case {
        let flip = if truth { 0 } else { u64::MAX };
        let mut samples: Vec<u64> = self.columns[feature].iter().map(|word| word ^ flip).collect();
        if let Some(last) = samples.get_mut(self.count / 64) {
            *last &= (1 << (self.count % 64)) - 1;
        }
        Case::new(vec![feature], samples)
    }
}

/// Equations that follow from the others of their case by transitivity are left out.
fn cubes(features: &Features, row: &FixedBitSet, found: Vec<Pair>) -> impl Iterator<Item = Cube> {
    let mut linked = FxHashSet::default();
    let is_new = move |&(guards, fact): &Pair<'_>| match features.all[fact] {
        Feature::Equal(_, later) => linked.insert((guards.to_vec(), later)),
        _ => true,
    };
    found.into_iter().filter(is_new).map(|(guards, fact)| {
        guards.iter().chain([&fact]).map(|&feature| (feature, row[feature])).collect()
    })
}

/// Each fact with the widest case that it never meets, if that is half as surprising as the best.
fn most_surprising<'c>(cases: &'c [Case], facts: &[Case]) -> Vec<Pair<'c>> {
    let (mut found, mut best) = (Vec::new(), 0);
    for fact in facts {
        let mut wide = cases.iter().take_while(|case| 2 * case.count * fact.count >= best);
        if let Some(case) = wide.find(|case| case.excludes(fact)) {
            best = best.max(case.count * fact.count);
            found.push((case.count * fact.count, &case.features[..], fact.features[0]));
        }
    }
    found.retain(|&(surprise, ..)| 2 * surprise >= best);
    found.sort_by_key(|&(surprise, ..)| Reverse(surprise));
    found.into_iter().map(|(_, guards, fact)| (guards, fact)).collect()
}
