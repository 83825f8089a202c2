//! What each operation of a round needs of its operands, if all later rounds are to go alike.
//!
//! Suppose that each operand is a polynomial in the number of the round, modulo the size of its type.
//! A [`Condition`] then gives the rounds for which the result is one too, and no check fails. Sums,
//! differences and narrowing casts need none, unless they are checked for overflow.

use super::polynomial::Polynomial;
use crate::automaton::{BinaryOp, Scalar, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Need {
    /// Neither operand changes.
    Constant,
    /// The first operand does not wrap.
    Exact,
    /// With whether it fails where a signed result does not fit.
    Operator(BinaryOp, bool),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Condition {
    pub need: Need,
    /// Of the first operand.
    pub scalar: Scalar,
    pub operands: [Word; 2],
}

pub(super) enum Obstacle {
    /// So many rounds as one might do.
    Period(u64),
    Other,
}

/// How many of the first `most` rounds meet a condition, which three rounds in a row have had.
pub(super) fn rounds_meeting(seen: [Condition; 3], most: u64) -> Result<u64, Obstacle> {
    let Condition { need, scalar, operands } = seen[0];
    if seen.iter().any(|it| (it.need, it.scalar) != (need, scalar)) {
        return Err(Obstacle::Other);
    }
    if seen.iter().all(|it| it.operands == operands) {
        return Ok(most);
    }
    let values = [0, 1].map(|side| seen.map(|it| scalar.value(it.operands[side])));
    let ([left, right], whole) = (values.map(Polynomial::through), range(scalar));
    let exact = || right.rounds_within(whole, left.rounds_within(whole, most));
    let combined = |op: fn(i128, i128) -> i128| {
        Polynomial::through([0, 1, 2].map(|round| op(values[0][round], values[1][round])))
    };
    let (op, is_checked) = match need {
        Need::Exact => return Ok(left.rounds_within(whole, most)),
        Need::Operator(op, is_checked) if matches!(scalar, Scalar::Int { .. }) => (op, is_checked),
        _ => return Err(Obstacle::Other),
    };
    // The run has not failed, so the results that were seen are within their type.
    let fitting = |op| if is_checked { combined(op).rounds_within(whole, exact()) } else { most };
    let constant = (right.degree() == 0).then_some(right.0[0]);
    let count = constant.map(|it| it as u32 & (scalar.bits() - 1));
    let dividing = |divisor: i128| {
        divides(divisor, left)?;
        let side = if left.0[0] < 0 { (whole.0, 0) } else { (0, whole.1) };
        Ok(left.rounds_within(side, most))
    };
    match (op, constant, count) {
        (BinaryOp::Add, ..) => Ok(fitting(|a, b| a + b)),
        (BinaryOp::Subtract, ..) => Ok(fitting(|a, b| a - b)),
        (BinaryOp::Multiply, ..) if left.degree() + right.degree() <= 2 => {
            Ok(fitting(|a, b| a * b))
        }
        (BinaryOp::Equal | BinaryOp::Less | BinaryOp::LessOrEqual, ..) => {
            let difference = combined(|a, b| a - b);
            let side = match (op, difference.0[0].signum()) {
                (BinaryOp::Less, 0 | 1) => (0, i128::MAX),
                (BinaryOp::LessOrEqual, -1 | 0) => (i128::MIN, 0),
                (_, -1) => (i128::MIN, -1),
                (_, 0) => (0, 0),
                _ => (1, i128::MAX),
            };
            Ok(difference.rounds_within(side, exact()))
        }
        (BinaryOp::Divide | BinaryOp::Remainder, Some(divisor @ 1..), _) => dividing(divisor),
        (BinaryOp::ShiftRight, _, Some(count)) => dividing(1 << count),
        (BinaryOp::ShiftLeft, _, Some(count)) if is_checked => {
            Ok(left.rounds_within((0, whole.1 >> count), most))
        }
        (BinaryOp::ShiftLeft, _, Some(_)) => Ok(most),
        (BinaryOp::BitAnd, Some(mask @ 0..), _) => {
            divides(1 << (i128::BITS - mask.leading_zeros()), left).map(|()| most)
        }
        _ => Err(Obstacle::Other),
    }
}

fn range(scalar: Scalar) -> (i128, i128) {
    let size = 1i128 << scalar.bits();
    if scalar.is_signed() { (-size / 2, size / 2 - 1) } else { (0, size - 1) }
}

/// Whether the remainder is the same in all rounds.
fn divides(divisor: i128, Polynomial([_, step, bend]): Polynomial) -> Result<(), Obstacle> {
    if step % divisor == 0 && bend % divisor == 0 {
        return Ok(());
    }
    let (mut common, mut rest) = (divisor, step.abs());
    while rest != 0 {
        (common, rest) = (rest, common % rest);
    }
    Err(u64::try_from(divisor / common).map_or(Obstacle::Other, |it| Obstacle::Period(it.max(2))))
}
