//! Which comparisons are printed as a chain, such as `0 < x <= 5`.

use crate::{Op, Pool, Term};

/// A chain must fit on one line, so it is short, and its terms are short sums.
pub(super) const MOST_LINKS: usize = 6;
const DEEPEST: usize = 3;
const MOST_NODES: usize = 7;

pub(super) fn are_links(pool: &Pool, first: Term, second: Term) -> bool {
    use Op::*;
    let (&[low, middle], &[again, high]) = (pool.args(first), pool.args(second)) else {
        return false;
    };
    let is_kind = |kind: &[Op; 2]| [first, second].iter().all(|&it| kind.contains(&pool.op(it)));
    let is_plain =
        |&term: &Term| pool.args(term).is_empty() || matches!(pool.op(term), Add | Sub | Neg | Mul);
    let is_short = |&term: &Term| {
        pool.depth(term) <= DEEPEST
            && pool.size(term) <= MOST_NODES
            && pool.postorder(&[term]).iter().all(is_plain)
    };
    middle == again
        && pool.value(middle).is_none()
        && [[Lt, Le], [BvSlt, BvSle], [BvUlt, BvUle]].iter().any(is_kind)
        && [low, middle, high].iter().all(is_short)
}
