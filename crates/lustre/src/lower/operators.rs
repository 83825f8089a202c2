//! Lustre's operators as those of SMT-LIB.

use entail_logic::{Op, Pool, Sort, Term, Value, apply_to_values};

use crate::syntax::{Binary, Unary};

/// Computes what is made of values, and no more, so that no dependency is lost.
pub(super) fn fold(pool: &mut Pool, op: Op, operands: &[Term]) -> Term {
    if let (Op::Ite, &[condition, then, otherwise]) = (op, operands)
        && let Some(truth) = condition.as_bool()
    {
        return if truth { then } else { otherwise };
    }
    let term = pool.app(op, operands);
    let values: Option<Vec<&Value>> = operands.iter().map(|&operand| pool.value(operand)).collect();
    let value = values
        .filter(|_| !matches!(op, Op::ConstArray(_)))
        .and_then(|values| apply_to_values(op, &values, pool.sort(term)));
    value.map_or(term, |value| pool.literal(value))
}

/// Also drops the operands that do not matter.
pub(super) fn simplified(pool: &mut Pool, op: Op, operands: &[Term]) -> Term {
    match (op, operands) {
        (_, []) => pool.app(op, operands),
        (Op::And | Op::Or, _) => pool.junction(op, operands.iter().copied()),
        (Op::Not, &[operand]) => pool.not(operand),
        (Op::Implies, &[premise, conclusion]) => pool.implies(premise, conclusion),
        (Op::Ite, &[condition, then, otherwise]) => pool.ite(condition, then, otherwise),
        (Op::Forall, [.., body]) if body.as_bool().is_some() => *body,
        _ => fold(pool, op, operands),
    }
}

/// The same, and what a substitution has made trivial.
pub(super) fn reduced(pool: &mut Pool, op: Op, operands: &[Term]) -> Term {
    match (op, operands) {
        (Op::Eq, [left, right]) if left == right => Term::TRUE,
        (Op::Implies, [_, Term::TRUE]) => Term::TRUE,
        _ => simplified(pool, op, operands),
    }
}

/// `signed` tells how to read a machine integer.
pub(super) fn unary(pool: &mut Pool, op: Unary, operand: Term, signed: bool) -> Term {
    let op = match (op, pool.sort(operand).width()) {
        (Unary::Not, _) => Op::Not,
        (Unary::Minus, None) => Op::Neg,
        (Unary::Minus, Some(_)) => Op::BvNeg,
        (Unary::BitNot, _) => Op::BvNot,
        (Unary::Extract(high, low), _) => Op::Extract(high, low),
        (Unary::ToReal, _) => Op::ToReal,
        (Unary::ToInt, None) => Op::ToInt,
        (Unary::ToInt, Some(width)) if signed => return signed_number(pool, operand, width),
        (Unary::ToInt, Some(_)) => Op::BvToInt,
        (Unary::ToMachine(to), None) => Op::IntToBv(to.width),
        (Unary::ToMachine(to), Some(width)) if to.width <= width => Op::Extract(to.width - 1, 0),
        (Unary::ToMachine(to), Some(width)) if signed => Op::SignExtend(to.width - width),
        (Unary::ToMachine(to), Some(width)) => Op::ZeroExtend(to.width - width),
    };
    fold(pool, op, &[operand])
}

fn signed_number(pool: &mut Pool, bits: Term, width: u32) -> Term {
    let (zero, modulus) = (pool.bits(width, 0), pool.int(num_bigint::BigInt::from(1) << width));
    let (is_negative, unsigned) =
        (fold(pool, Op::BvSlt, &[bits, zero]), fold(pool, Op::BvToInt, &[bits]));
    let negative = fold(pool, Op::Sub, &[unsigned, modulus]);
    fold(pool, Op::Ite, &[is_negative, negative, unsigned])
}

/// Each operator on numbers or Booleans, on unsigned machine integers, and on signed ones.
#[rustfmt::skip]
pub(super) const MEANINGS: [(Binary, [Op; 3]); 21] = {
    use {Binary as B, Op::*};
    [
        (B::Implies, [Implies; 3]), (B::Or, [Or; 3]), (B::Xor, [Xor; 3]), (B::And, [And; 3]),
        (B::Equal, [Eq; 3]), (B::Unequal, [Eq; 3]),
        (B::Less, [Lt, BvUlt, BvSlt]), (B::AtMost, [Le, BvUle, BvSle]),
        (B::Greater, [Gt, BvUgt, BvSgt]), (B::AtLeast, [Ge, BvUge, BvSge]),
        (B::Plus, [Add, BvAdd, BvAdd]), (B::Minus, [Sub, BvSub, BvSub]), (B::Times, [Mul, BvMul, BvMul]),
        (B::Divide, [RealDiv; 3]), (B::Div, [Div, BvUdiv, BvSdiv]), (B::Mod, [Mod, BvUrem, BvSrem]),
        (B::BitConcat, [Concat; 3]), (B::BitOr, [BvOr; 3]), (B::BitAnd, [BvAnd; 3]),
        (B::ShiftLeft, [BvShl; 3]), (B::ShiftRight, [BvLshr, BvLshr, BvAshr]),
    ]
};

/// Only `=` and `<>` take more than one scalar.
pub(super) fn binary(
    pool: &mut Pool,
    op: Binary,
    left: &[Term],
    right: &[Term],
    signed: bool,
) -> Term {
    let is_machine = left.first().is_some_and(|&it| matches!(pool.sort(it), Sort::BitVec(_)));
    let smtlib = MEANINGS[op as usize].1[usize::from(is_machine) + usize::from(signed)];
    let each: Vec<Term> =
        left.iter().zip(right).map(|(&a, &b)| fold(pool, smtlib, &[a, b])).collect();
    let all = match each[..] {
        [] => Term::TRUE,
        [only] => only,
        _ => fold(pool, Op::And, &each),
    };
    if op == Binary::Unequal { fold(pool, Op::Not, &[all]) } else { all }
}
