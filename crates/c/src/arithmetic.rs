//! The operators on machine values, and C's rules for the types of their operands.

use crate::automaton::{BinaryOp, Scalar, UnaryOp, Word};

pub fn promoted(scalar: Scalar) -> Scalar {
    if scalar.bits() < 32 { Scalar::INT } else { scalar }
}

/// The usual arithmetic conversions.
pub fn common(a: Scalar, b: Scalar) -> Scalar {
    let rank = |scalar: &Scalar| (scalar.is_float(), scalar.bits(), !scalar.is_signed());
    std::cmp::max_by_key(promoted(a), promoted(b), rank)
}

pub(crate) fn to_double(scalar: Scalar, word: Word) -> f64 {
    if scalar == Scalar::Float { f32::from_bits(word as u32).into() } else { f64::from_bits(word) }
}

/// Rounding twice is harmless for the four operations and the root: a double has more than twice
/// the digits of a float.
pub(crate) fn from_double(scalar: Scalar, value: f64) -> Word {
    if scalar == Scalar::Float { (value as f32).to_bits().into() } else { value.to_bits() }
}

pub(crate) fn unary(op: UnaryOp, scalar: Scalar, word: Word) -> Word {
    match op {
        UnaryOp::Not => word ^ 1,
        UnaryOp::Complement => scalar.wrap(!word),
        UnaryOp::Negate if !scalar.is_float() => scalar.wrap(word.wrapping_neg()),
        UnaryOp::Negate => from_double(scalar, -to_double(scalar, word)),
        UnaryOp::Absolute => from_double(scalar, to_double(scalar, word).abs()),
        UnaryOp::SquareRoot => from_double(scalar, to_double(scalar, word).sqrt()),
        UnaryOp::Floor => from_double(scalar, to_double(scalar, word).floor()),
        UnaryOp::Ceiling => from_double(scalar, to_double(scalar, word).ceil()),
        UnaryOp::Truncate => from_double(scalar, to_double(scalar, word).trunc()),
        UnaryOp::Round => from_double(scalar, to_double(scalar, word).round()),
        UnaryOp::RoundToEven => from_double(scalar, to_double(scalar, word).round_ties_even()),
        UnaryOp::Reinterpret => word,
    }
}

/// `scalar` is the type of the operands.
#[inline]
pub(crate) fn binary(op: BinaryOp, scalar: Scalar, a: Word, b: Word) -> Word {
    if scalar.is_float() {
        return float_binary(op, scalar, to_double(scalar, a), to_double(scalar, b));
    }
    let (signed, x, y) = (scalar.is_signed(), a as i64, b as i64);
    scalar.wrap(match op {
        BinaryOp::Add => a.wrapping_add(b),
        BinaryOp::Subtract => a.wrapping_sub(b),
        BinaryOp::Multiply => a.wrapping_mul(b),
        BinaryOp::Divide | BinaryOp::Remainder if b == 0 => 0,
        BinaryOp::Divide if signed => x.wrapping_div(y) as u64,
        BinaryOp::Divide => a / b,
        BinaryOp::Remainder if signed => x.wrapping_rem(y) as u64,
        BinaryOp::Remainder => a % b,
        BinaryOp::BitAnd | BinaryOp::And => a & b,
        BinaryOp::BitOr | BinaryOp::Or => a | b,
        BinaryOp::BitXor => a ^ b,
        BinaryOp::ShiftLeft => a.wrapping_shl(b as u32),
        BinaryOp::ShiftRight if signed => x.wrapping_shr(b as u32) as u64,
        BinaryOp::ShiftRight => a.wrapping_shr(b as u32),
        BinaryOp::Equal => (a == b).into(),
        BinaryOp::Less => if signed { x < y } else { a < b }.into(),
        BinaryOp::LessOrEqual => if signed { x <= y } else { a <= b }.into(),
    })
}

fn float_binary(op: BinaryOp, scalar: Scalar, a: f64, b: f64) -> Word {
    match op {
        BinaryOp::Add => from_double(scalar, a + b),
        BinaryOp::Subtract => from_double(scalar, a - b),
        BinaryOp::Multiply => from_double(scalar, a * b),
        BinaryOp::Divide => from_double(scalar, a / b),
        BinaryOp::Equal => (a == b).into(),
        BinaryOp::Less => (a < b).into(),
        BinaryOp::LessOrEqual => (a <= b).into(),
        _ => unreachable!("the reader refuses {op:?} on floats"),
    }
}

#[inline]
pub(crate) fn convert(from: Scalar, to: Scalar, word: Word) -> Word {
    match (from.is_float(), to) {
        (true, Scalar::Float | Scalar::Double) => from_double(to, to_double(from, word)),
        (true, _) if to.is_signed() => to.wrap(to_double(from, word) as i64 as u64),
        (true, _) => to.wrap(to_double(from, word) as u64),
        (false, Scalar::Float) if from.is_signed() => (word as i64 as f32).to_bits().into(),
        (false, Scalar::Float) => (word as f32).to_bits().into(),
        (false, Scalar::Double) if from.is_signed() => (word as i64 as f64).to_bits(),
        (false, Scalar::Double) => (word as f64).to_bits(),
        (false, _) => to.wrap(word),
    }
}

/// As `convert`, and to `Bool` too.
#[inline]
pub(crate) fn cast(from: Scalar, to: Scalar, word: Word) -> Word {
    match to {
        Scalar::Bool if from.is_float() => (to_double(from, word) != 0.0).into(),
        Scalar::Bool => (word != 0).into(),
        _ => convert(from, to, word),
    }
}

#[inline]
pub(crate) fn divides_by_zero(op: BinaryOp, scalar: Scalar, b: Word) -> bool {
    matches!(op, BinaryOp::Divide | BinaryOp::Remainder) && b == 0 && !scalar.is_float()
}

/// Whether a signed result does not fit. A remainder goes with its quotient.
#[inline]
pub(crate) fn overflows(op: BinaryOp, scalar: Scalar, a: Word, b: Word) -> bool {
    let (a, b) = (i128::from(a as i64), i128::from(b as i64));
    scalar.is_signed()
        && !scalar.holds(match op {
            BinaryOp::Add => a + b,
            BinaryOp::Subtract => a - b,
            BinaryOp::Multiply => a * b,
            BinaryOp::Divide | BinaryOp::Remainder if b == -1 => -a,
            _ => 0,
        })
}

/// Whether a signed `<<`, whose count is within the width, changes more than the sign allows.
pub(crate) fn shift_overflows(scalar: Scalar, a: Word, count: Word) -> bool {
    scalar.is_signed() && !scalar.holds(scalar.value(a) << count)
}

pub(crate) fn is_bad_shift(op: BinaryOp, scalar: Scalar, a: Word, count: Word) -> bool {
    let is_beyond = count >= scalar.bits().into();
    match op {
        BinaryOp::ShiftLeft => {
            is_beyond || scalar.value(a) < 0 || shift_overflows(scalar, a, count)
        }
        BinaryOp::ShiftRight => is_beyond,
        _ => false,
    }
}
