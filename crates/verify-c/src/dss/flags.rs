//! Inputs that a block only tests for one value are truth values, and need no range.

use entail_logic::{Op, Pool, Sort, Term, TermMap};
use num_bigint::BigInt;

/// How a formula uses one integer.
#[derive(Default)]
struct Uses {
    /// Conjuncts that bound it by a number.
    bounds: Vec<Term>,
    low: Option<BigInt>,
    high: Option<BigInt>,
    /// Comparisons for equality with a number.
    tests: Vec<(Term, BigInt)>,
    has_others: bool,
}

impl Uses {
    /// Whether the test, if any, can go either way within the bounds.
    fn is_free(&self) -> bool {
        let has_room =
            self.low.as_ref().zip(self.high.as_ref()).is_none_or(|(low, high)| low < high);
        let is_inside = |(_, value): &(Term, BigInt)| {
            self.low.iter().all(|low| low <= value) && self.high.iter().all(|high| value <= high)
        };
        !self.has_others && has_room && self.tests.len() <= 1 && self.tests.iter().all(is_inside)
    }
}

/// A formula with the same projection onto the live constants.
pub(super) fn with_flags(pool: &mut Pool, formula: Term, live: &[Term]) -> Term {
    let (conjuncts, mut uses) = (pool.conjuncts(formula), TermMap::<Uses>::default());
    for term in pool.postorder(&[formula]) {
        let args = pool.args(term);
        for (position, &arg) in args.iter().enumerate() {
            if pool.as_variable(arg).is_none()
                || *pool.sort(arg) != Sort::Int
                || live.contains(&arg)
            {
                continue;
            }
            let other = (args.len() == 2).then(|| args[1 - position]);
            let number = other.and_then(|it| pool.value(it)?.as_int().cloned());
            let uses = uses.entry(arg).or_default();
            let bound = if position == 0 { &mut uses.high } else { &mut uses.low };
            match (pool.op(term), number) {
                (Op::Eq, Some(number)) => uses.tests.push((term, number)),
                (Op::Le, Some(number)) if bound.is_none() && conjuncts.contains(&term) => {
                    *bound = Some(number);
                    uses.bounds.push(term);
                }
                _ => uses.has_others = true,
            }
        }
    }
    let mut images = TermMap::default();
    for uses in uses.into_values().filter(Uses::is_free) {
        images.extend(uses.bounds.into_iter().map(|bound| (bound, Term::TRUE)));
        images.extend(uses.tests.iter().map(|it| (it.0, pool.fresh_constant("is", Sort::Bool))));
    }
    pool.substitute(formula, &mut images)
}

#[cfg(test)]
mod tests {
    use entail_logic::read_formula;

    use super::*;

    fn keeps_the_input(conjuncts: &str) -> bool {
        let pool = &mut Pool::new();
        let text =
            format!("(declare-const n Int) (declare-const p Bool) (assert (and {conjuncts}))");
        let formula = read_formula(pool, &text).unwrap().term;
        let result = with_flags(pool, formula, &[]);
        pool.constants(&[result]).iter().any(|&it| *pool.sort(it) == Sort::Int)
    }

    #[test]
    fn only_a_test_that_can_go_either_way_becomes_a_flag() {
        assert!(!keeps_the_input("(<= 0 n) (<= n 9) p"));
        assert!(!keeps_the_input("(<= 0 n) (<= n 9) (or p (= n 0))"));
        assert!(keeps_the_input("(<= 1 n) (<= n 9) (or p (= n 0))"));
        assert!(keeps_the_input("(<= 0 n) (<= n 0) (or p (= n 0))"));
        assert!(keeps_the_input("(<= 9 n) (<= n 0) p"));
        assert!(keeps_the_input("(or p (<= n 9)) (= n 0)"));
        assert!(keeps_the_input("(or p (= n 1)) (or p (= n 0))"));
    }
}
