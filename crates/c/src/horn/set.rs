//! Sets of variables, whose size goes with their members and not with the program.

use crate::automaton::VariableId;

/// Words of 64 bits that are not 0, sorted by their positions.
#[derive(Clone, Default)]
pub(super) struct VariableSet(Vec<(usize, u64)>);

impl VariableSet {
    fn find(&self, word: usize) -> Result<usize, usize> {
        self.0.binary_search_by_key(&word, |&(position, _)| position)
    }

    fn bits(&self, word: usize) -> u64 {
        self.find(word).map_or(0, |at| self.0[at].1)
    }

    fn add(&mut self, word: usize, bits: u64) {
        match self.find(word) {
            Ok(at) => self.0[at].1 |= bits,
            Err(at) => self.0.insert(at, (word, bits)),
        }
    }

    pub fn contains(&self, variable: VariableId) -> bool {
        self.bits(variable / 64) >> (variable % 64) & 1 == 1
    }

    pub fn insert(&mut self, variable: VariableId) {
        self.add(variable / 64, 1 << (variable % 64));
    }

    pub fn remove(&mut self, variable: VariableId) {
        if let Ok(at) = self.find(variable / 64) {
            self.0[at].1 &= !(1 << (variable % 64));
            if self.0[at].1 == 0 {
                self.0.remove(at);
            }
        }
    }

    /// Says whether it has grown.
    pub fn absorb(&mut self, other: &VariableSet) -> bool {
        let grows = other.0.iter().any(|&(word, bits)| bits & !self.bits(word) != 0);
        other.0.iter().filter(|_| grows).for_each(|&(word, bits)| self.add(word, bits));
        grows
    }

    pub fn iter(&self) -> impl Iterator<Item = VariableId> {
        self.0.iter().flat_map(|&(word, bits)| {
            (0..64).filter(move |bit| bits >> bit & 1 == 1).map(move |bit| word * 64 + bit)
        })
    }
}

impl Extend<VariableId> for VariableSet {
    fn extend<I: IntoIterator<Item = VariableId>>(&mut self, variables: I) {
        variables.into_iter().for_each(|variable| self.insert(variable));
    }
}
