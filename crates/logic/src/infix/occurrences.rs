//! Finds subformulas that are given as SMT-LIB terms in a printed formula.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::Printed;
use crate::smtlib::{Reader, Syntax};
use crate::{Pool, Term, TermMap};

impl Printed {
    /// For each of its subformulas that is, as a whole, one of `parts`: which one.
    pub fn occurrences<'p>(
        &self,
        pool: &mut Pool,
        parts: impl IntoIterator<Item = &'p str>,
    ) -> TermMap<usize> {
        let read = |(index, text)| {
            let syntax = Syntax::parse(text).ok()?;
            Some((Reader::new(pool).term(syntax.top_level().next()?).ok()?, index))
        };
        let parts: Vec<(Term, usize)> = parts.into_iter().enumerate().filter_map(read).collect();
        let shown = || self.subformulas.iter().map(|&(_, term)| term);
        let roots: Vec<Term> = parts.iter().map(|&(part, _)| part).chain(shown()).collect();
        let prints = fingerprints(pool, &roots);
        let wanted: HashMap<u64, usize> =
            parts.iter().map(|(part, index)| (prints[part], *index)).collect();
        shown().filter_map(|term| Some((term, *wanted.get(&prints[&term])?))).collect()
    }
}

/// Alike for terms that differ only in how associative operators nest, which printing changes.
fn fingerprints(pool: &Pool, roots: &[Term]) -> TermMap<u64> {
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    let (mut prints, mut sums) = (TermMap::<u64>::default(), TermMap::<u64>::default());
    for term in pool.postorder(roots) {
        let (op, operands) = (pool.op(term), pool.args(term));
        let print = if operands.is_empty() {
            hasher.hash_one(term)
        } else if op.is_associative() {
            let share = |&it: &Term| if pool.op(it) == op { sums[&it] } else { prints[&it] };
            let sum = operands.iter().map(share).fold(0, u64::wrapping_add);
            sums.insert(term, sum);
            hasher.hash_one((op, sum))
        } else {
            hasher.hash_one((op, operands.iter().map(|it| prints[it]).collect::<Vec<_>>()))
        };
        prints.insert(term, print);
    }
    prints
}
