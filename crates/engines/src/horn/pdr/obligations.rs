//! The graph of open proof obligations. An edge leads to a lower level, so there is no cycle.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::messages::{Lemma, Level};

/// Subgoals that idle workers may open side by side under one obligation.
const MOST_CHILDREN: usize = 2;

pub(super) struct Obligation {
    pub goal: Lemma,
    /// With being a root, these are its references.
    parents: BTreeSet<usize>,
    is_root: bool,
    children: BTreeSet<usize>,
    /// A child was reached since it was last given out.
    has_new_facts: bool,
    /// It was given out for a further child, and has had none since.
    is_exhausted: bool,
}

#[derive(Default)]
pub(super) struct Obligations {
    open: BTreeMap<usize, Obligation>,
    numbers: FxHashMap<Lemma, usize>,
    /// The lowest level first, and there the newest.
    ready: BTreeSet<(Level, Reverse<usize>)>,
    pub made: u64,
    pub shared: u64,
    pub cancelled: u64,
}

impl Obligations {
    pub fn get(&self, number: usize) -> Option<&Obligation> {
        self.open.get(&number)
    }

    pub fn all(&self) -> impl Iterator<Item = (usize, &Lemma)> {
        self.open.iter().map(|(&number, obligation)| (number, &obligation.goal))
    }

    /// Opens the goal unless it is open. With no parent it is a root, which only an answer closes.
    pub fn add(&mut self, goal: Lemma, parent: Option<usize>) {
        if parent.is_some_and(|parent| !self.open.contains_key(&parent)) {
            return;
        }
        let known = self.numbers.get(&goal).copied();
        let number = known.unwrap_or(self.made as usize);
        if known.is_none() {
            self.made += 1;
            self.numbers.insert(goal.clone(), number);
            self.ready.insert((goal.level, Reverse(number)));
        }
        let (parents, children) = Default::default();
        let new = Obligation {
            goal,
            parents,
            children,
            is_root: false,
            has_new_facts: false,
            is_exhausted: false,
        };
        let obligation = self.open.entry(number).or_insert(new);
        obligation.is_root |= parent.is_none();
        if let Some(parent) = parent
            && obligation.parents.insert(parent)
        {
            self.shared += u64::from(known.is_some());
            self.open.entry(parent).and_modify(|parent| {
                parent.children.insert(number);
                parent.is_exhausted = false;
            });
        }
    }

    pub fn has_ready(&self) -> bool {
        !self.ready.is_empty()
    }

    /// The next obligation to work on, and whether it has new facts to try.
    pub fn take(&mut self) -> Option<(usize, bool)> {
        let (_, Reverse(number)) = self.ready.pop_first()?;
        Some((number, std::mem::take(&mut self.open.get_mut(&number)?.has_new_facts)))
    }

    /// An obligation that waits and may have a further child, with those that it has.
    pub fn take_waiting(&mut self) -> Option<(usize, Vec<Lemma>)> {
        let may_grow =
            |o: &Obligation| !o.is_exhausted && (1..MOST_CHILDREN).contains(&o.children.len());
        let waiting = self.open.iter_mut().filter(|(_, obligation)| may_grow(obligation));
        let (&number, obligation) = waiting.min_by_key(|(_, obligation)| obligation.goal.level)?;
        obligation.is_exhausted = true;
        let children = obligation.children.clone();
        Some((number, children.iter().map(|child| self.open[child].goal.clone()).collect()))
    }

    /// Makes an obligation ready again, unless it has a child to wait for.
    pub fn retry(&mut self, number: usize) {
        if let Some(open) =
            self.open.get(&number).filter(|o| o.children.is_empty() || o.has_new_facts)
        {
            self.ready.insert((open.goal.level, Reverse(number)));
        }
    }

    /// Closes an answered obligation, and all that only it needed.
    pub fn close(&mut self, number: usize, is_reached: bool) {
        let parents = self.open.get(&number).map(|open| open.parents.clone()).unwrap_or_default();
        let mut unneeded = vec![number];
        while let Some(closed) = unneeded.pop() {
            let Some(obligation) = self.open.remove(&closed) else { continue };
            self.cancelled += u64::from(closed != number);
            self.numbers.remove(&obligation.goal);
            self.ready.remove(&(obligation.goal.level, Reverse(closed)));
            for child in obligation.children {
                let Some(open) = self.open.get_mut(&child) else { continue };
                open.parents.remove(&closed);
                unneeded.extend((open.parents.is_empty() && !open.is_root).then_some(child));
            }
        }
        for parent in parents {
            self.open.entry(parent).and_modify(|parent| {
                parent.children.remove(&number);
                parent.has_new_facts |= is_reached;
                parent.is_exhausted = false;
            });
            self.retry(parent);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn goal(level: Level, name: usize) -> Lemma {
        Lemma { predicate: 0, cube: vec![name.to_string()], level }
    }

    /// What a search from the roots finds, which is what reference counts should keep.
    fn needed(graph: &Obligations) -> BTreeSet<usize> {
        let mut pending: Vec<usize> =
            graph.open.iter().filter(|(_, o)| o.is_root).map(|(&n, _)| n).collect();
        let mut found = BTreeSet::new();
        while let Some(number) = pending.pop() {
            if found.insert(number) {
                pending.extend(&graph.open[&number].children);
            }
        }
        found
    }

    #[test]
    fn under_any_interleaving_just_the_needed_obligations_are_open_and_none_is_forgotten() {
        let (mut shared, mut cancelled) = (0, 0);
        for seed in 0..200 {
            let (mut random, mut graph) = (fastrand::Rng::with_seed(seed), Obligations::default());
            let mut running: Vec<usize> = Vec::new();
            for _ in 0..300 {
                if graph.open.is_empty() {
                    graph.add(goal(5, 0), None);
                }
                if running.is_empty() || running.len() < 4 && random.bool() {
                    let taken = graph.take().map(|(number, _)| number);
                    running
                        .extend(taken.or_else(|| graph.take_waiting().map(|(number, _)| number)));
                } else {
                    let number = running.swap_remove(random.usize(..running.len()));
                    match (graph.get(number).map_or(0, |open| open.goal.level), random.u8(..10)) {
                        (_, 0) => graph.retry(number),
                        (level @ 2.., 3..) => {
                            graph.add(goal(level - 1, random.usize(..3)), Some(number))
                        }
                        _ => graph.close(number, random.bool()),
                    }
                }
                assert_eq!(needed(&graph), graph.open.keys().copied().collect(), "seed {seed}");
                assert_eq!(graph.numbers.len(), graph.open.len(), "a goal is open twice");
                for (number, open) in &graph.open {
                    assert!(
                        open.children
                            .iter()
                            .all(|child| graph.open[child].parents.contains(number))
                    );
                    assert!(
                        open.parents
                            .iter()
                            .all(|parent| graph.open[parent].children.contains(number))
                    );
                    let is_ready = graph.ready.contains(&(open.goal.level, Reverse(*number)));
                    assert!(
                        is_ready || running.contains(number) || !open.children.is_empty(),
                        "seed {seed}"
                    );
                }
            }
            (shared, cancelled) = (shared + graph.shared, cancelled + graph.cancelled);
        }
        assert!(shared > 0 && cancelled > 0);
    }
}
