//! The clauses of at most two literals that all samples satisfy.

use entail_logic::{Pool, Term};
use fixedbitset::FixedBitSet;

/// Literal `2n` says that Boolean `n` is false, and `2n + 1` that it is true.
#[derive(Clone)]
pub(super) struct Clauses {
    /// For each literal, those that were true whenever it was.
    implied: Vec<FixedBitSet>,
}

impl Clauses {
    pub fn new(booleans: usize) -> Clauses {
        let mut all = FixedBitSet::with_capacity(2 * booleans);
        all.insert_range(..);
        Clauses { implied: vec![all; 2 * booleans] }
    }

    pub fn admit(&mut self, truths: &[bool]) {
        let mut literals = FixedBitSet::with_capacity(self.implied.len());
        literals.extend(truths.iter().enumerate().map(|(n, &truth)| 2 * n + usize::from(truth)));
        literals.ones().for_each(|literal| self.implied[literal].intersect_with(&literals));
    }

    /// Constants, equivalences, and the implications that do not follow by transitivity.
    pub fn facts(&self, pool: &mut Pool, booleans: &[Term]) -> Vec<Term> {
        let term = |pool: &mut Pool, literal: usize| {
            if literal % 2 == 1 { booleans[literal / 2] } else { pool.not(booleans[literal / 2]) }
        };
        let mut facts = Vec::new();
        let mut leaders = FixedBitSet::with_capacity(self.implied.len());
        for literal in (1..self.implied.len()).step_by(2) {
            let never = [literal, literal ^ 1].into_iter().find(|&l| self.implied[l][l ^ 1]);
            let mut earlier = self.implied[literal].ones().take_while(|&other| other < literal);
            if let Some(never) = never {
                facts.push(term(pool, never ^ 1));
            } else if let Some(same) = earlier.find(|&other| self.implied[other][literal]) {
                let (a, b) = (term(pool, literal), term(pool, same));
                facts.push(pool.eq(a, b));
            } else {
                leaders.extend([literal, literal ^ 1]);
            }
        }
        let above = |literal: usize| {
            let mut above = &self.implied[literal] & &leaders;
            above.remove(literal);
            above
        };
        let above: Vec<FixedBitSet> = (0..self.implied.len()).map(above).collect();
        for premise in leaders.ones() {
            let mut direct = above[premise].clone();
            above[premise].ones().for_each(|between| direct.difference_with(&above[between]));
            // Of an implication and its contrapositive, the one that starts with the earlier term.
            for conclusion in direct.ones().filter(|conclusion| conclusion / 2 > premise / 2) {
                let (a, b) = if premise % 2 + conclusion % 2 == 0 {
                    (conclusion ^ 1, premise ^ 1)
                } else {
                    (premise, conclusion)
                };
                let (a, b) = (term(pool, a), term(pool, b));
                facts.push(pool.implies(a, b));
            }
        }
        facts
    }
}
