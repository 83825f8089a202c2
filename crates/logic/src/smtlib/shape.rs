//! The operator and operands with which a term is written, where SMT-LIB has a shorter form.

use std::borrow::Cow;

use crate::sharing::printed_operands;
use crate::{Op, Pool, Term};

/// `(and (= a b) (= b c))` is written `(= a b c)`, and so is a row of `<` or of `<=`.
pub(super) fn written(pool: &Pool, term: Term) -> (Op, Cow<'_, [Term]>) {
    let links = pool.args(term);
    if !is_chain(pool, term) {
        return (pool.op(term), printed_operands(pool, term).into());
    }
    let rest = links.iter().map(|&link| pool.args(link)[1]);
    (pool.op(links[0]), std::iter::once(pool.args(links[0])[0]).chain(rest).collect())
}

/// Whether the term's operands can stand among those of its parent.
pub(super) fn splices_into(pool: &Pool, term: Term, parent: Op) -> bool {
    parent.is_associative() && pool.op(term) == parent && !is_chain(pool, term)
}

fn is_chain(pool: &Pool, term: Term) -> bool {
    let links = pool.args(term);
    let continues = |pair: &[Term]| match (pool.args(pair[0]), pool.args(pair[1])) {
        ([_, end], [start, _]) => {
            end == start && (pool.op(pair[0]) == Op::Eq || pool.value(*end).is_none())
        }
        _ => false,
    };
    pool.op(term) == Op::And
        && links.len() > 1
        && matches!(pool.op(links[0]), Op::Eq | Op::Le | Op::Lt)
        && links.iter().all(|&link| pool.op(link) == pool.op(links[0]))
        && links.windows(2).all(continues)
}
