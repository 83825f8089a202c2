//! Rules for `select` and `store`.

use entail_logic::{Linear, Op, Term};

use super::Rewriter;

/// Stores that one rule looks through.
const LOOKED_THROUGH: usize = 64;

impl Rewriter<'_> {
    fn as_store(&self, term: Term) -> Option<[Term; 3]> {
        self.pool.args(term).try_into().ok().filter(|_| self.pool.op(term) == Op::Store)
    }

    fn surely_differ(&self, a: Term, b: Term) -> bool {
        let sort = self.pool.sort(a);
        let differ_by_a_constant = || {
            let difference = Linear::difference(self.pool, a, b);
            difference.multiples.is_empty() && difference.constant != num_traits::zero()
        };
        a != b && self.is_literal(a) && self.is_literal(b)
            || (sort.is_numeric() || sort.width().is_some()) && differ_by_a_constant()
    }

    /// The array without its outer stores to other indices, and those stores.
    fn past_other_indices(&self, mut array: Term, index: Term) -> (Term, Vec<[Term; 3]>) {
        let mut passed = Vec::new();
        while passed.len() < LOOKED_THROUGH
            && let Some(store) =
                self.as_store(array).filter(|store| self.surely_differ(store[1], index))
        {
            array = store[0];
            passed.push(store);
        }
        (array, passed)
    }

    pub(super) fn select(&mut self, array: Term, index: Term) -> Term {
        let (array, _) = self.past_other_indices(array, index);
        match (self.pool.op(array), self.pool.args(array)) {
            (Op::Store, &[_, at, element]) if at == index => element,
            (Op::ConstArray(_), &[element]) => element,
            _ => self.pool.app(Op::Select, &[array, index]),
        }
    }

    pub(super) fn store(&mut self, array: Term, index: Term, element: Term) -> Term {
        if self.select(array, index) == element {
            return array;
        }
        let (inner, passed) = self.past_other_indices(array, index);
        let array = match self.as_store(inner) {
            Some([base, overwritten, _]) if overwritten == index => {
                passed.iter().rev().fold(base, |array, &[_, at, stored]| {
                    self.pool.app(Op::Store, &[array, at, stored])
                })
            }
            _ => array,
        };
        self.pool.app(Op::Store, &[array, index, element])
    }
}
