//! Guesses at where a variable gives a term a wanted value, by undoing the operators above it.

use entail_logic::{Op, Pool, Term, TermSet};

use crate::rewrite::compares;

/// Operators that are undone for one comparison.
const MOST_UNDONE: usize = 24;

/// Values for the variable at which the sides of a comparison may meet. `contains` has the terms
/// that hold the variable, and no guess is one of them.
pub(super) fn preimages(
    pool: &mut Pool,
    variable: Term,
    atom: Term,
    contains: &TermSet,
) -> Vec<Term> {
    let (true, &[a, b]) = (compares(pool.op(atom)), pool.args(atom)) else { return Vec::new() };
    let mut pending =
        Vec::from_iter([(a, b), (b, a)].into_iter().filter(|(_, other)| !contains.contains(other)));
    let mut found = Vec::new();
    for _ in 0..MOST_UNDONE {
        let Some((term, wanted)) = pending.pop() else { break };
        found.extend((term == variable).then_some(wanted));
        for (position, operand) in pool.args(term).to_vec().into_iter().enumerate() {
            if contains.contains(&operand) {
                let values = undone(pool, term, position, wanted, contains).into_iter();
                pending.extend(values.map(|value| (operand, value)));
            }
        }
    }
    found
}

/// What an operand may be, for the term to be `wanted`.
fn undone(
    pool: &mut Pool,
    term: Term,
    position: usize,
    wanted: Term,
    contains: &TermSet,
) -> Vec<Term> {
    use Op::*;
    let (op, mut others) = (pool.op(term), pool.args(term).to_vec());
    let width = pool.sort(others.remove(position)).width().unwrap_or(0);
    let own_width = pool.sort(term).width().unwrap_or(0);
    let is_alone = !others.iter().any(|it| contains.contains(it));
    let mut by_others =
        |inverse| vec![others.iter().fold(wanted, |value, &it| pool.app(inverse, &[value, it]))];
    match (op, position) {
        (Ite, 1 | 2) | (BvAnd | BvOr, _) | (BvUrem | BvSrem, 0) => vec![wanted],
        (Abs, _) => vec![wanted, pool.app(Neg, &[wanted])],
        (Neg | BvNeg | BvNot, _) => vec![pool.app(op, &[wanted])],
        (ZeroExtend(_) | SignExtend(_), _) => vec![pool.app(Extract(width - 1, 0), &[wanted])],
        (Concat, 0) => vec![pool.app(Extract(own_width - 1, own_width - width), &[wanted])],
        (Concat, _) => vec![pool.app(Extract(width - 1, 0), &[wanted])],
        (Extract(_, low), _) => {
            let widened =
                [pool.app(ZeroExtend(width - own_width), &[wanted]), pool.bits(width, low)];
            vec![pool.app(BvShl, &widened)]
        }
        (Construct(_, at), _) => vec![pool.app(Field(at, position as u32), &[wanted])],
        _ if !is_alone => Vec::new(),
        (Add, _) => by_others(Sub),
        (Sub, 0) => by_others(Add),
        (BvAdd, _) => by_others(BvSub),
        (BvSub, 0) => by_others(BvAdd),
        (Sub | BvSub, _) => vec![pool.app(op, &[others[0], wanted])],
        (BvXor, _) => by_others(BvXor),
        (BvMul, _) => by_others(BvUdiv),
        (BvUdiv | BvSdiv, 0) => by_others(BvMul),
        (BvShl, 0) => by_others(BvLshr),
        (BvLshr | BvAshr, 0) => by_others(BvShl),
        _ => Vec::new(),
    }
}
