//! Terms in disjoint groups: a union-find.

use std::iter::successors;

use entail_logic::{Term, TermMap};

#[derive(Default)]
pub(crate) struct Partition {
    /// A term without an entry leads its group.
    parents: TermMap<Term>,
}

impl Partition {
    /// The oldest term of this one's group.
    pub fn leader(&mut self, mut term: Term) -> Term {
        let leader = successors(Some(term), |term| self.parents.get(term).copied()).last();
        let leader = leader.unwrap_or(term);
        while let Some(parent) = self.parents.get_mut(&term) {
            term = std::mem::replace(parent, leader);
        }
        leader
    }

    /// Merges their groups, and gives the leader.
    pub fn join(&mut self, a: Term, b: Term) -> Term {
        let (a, b) = (self.leader(a), self.leader(b));
        if a != b {
            self.parents.insert(a.max(b), a.min(b));
        }
        a.min(b)
    }
}
