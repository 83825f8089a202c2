//! What Lustre's operators do to values, for constants and for the interpreter.

use entail_logic::Bits;
use entail_logic::Value::{self, Bool, Int, Real};
use num_bigint::BigInt;
use num_traits::{Euclid, Signed, Zero};

use crate::limits;
use crate::syntax::{Binary, Unary};

pub(crate) enum NoValue {
    DivisionByZero,
    TooLarge,
}

/// `signed` tells how to read a machine integer.
pub(crate) fn unary(op: Unary, value: Value, signed: bool) -> Value {
    let wrapped = |width, number: BigInt| Value::Bits(Bits::wrapping(width, &number));
    match (op, value) {
        (Unary::Minus, Value::Bits(a)) => wrapped(a.width(), -a.unsigned()),
        (Unary::BitNot, Value::Bits(a)) => wrapped(a.width(), !a.unsigned()),
        (Unary::ToInt, Value::Bits(a)) => Int(a.to_integer(signed)),
        (Unary::ToMachine(to), Value::Bits(a)) => wrapped(to.width, a.to_integer(signed)),
        (Unary::ToMachine(to), Int(a)) => wrapped(to.width, a),
        (Unary::Extract(high, low), Value::Bits(a)) => Value::Bits(a.extract(high, low)),
        (Unary::Not, Bool(a)) => Bool(!a),
        (Unary::Minus, Int(a)) => Int(-a),
        (Unary::Minus, Real(a)) => Real(-a),
        (Unary::ToReal, Int(a)) => Real(a.into()),
        (Unary::ToInt, Real(a)) => Int(a.floor().to_integer()),
        (_, same) => same,
    }
}

/// The operands have the types that the operator needs.
pub(crate) fn binary(
    op: Binary,
    left: &Value,
    right: &Value,
    signed: bool,
) -> Result<Value, NoValue> {
    use Binary::*;
    Ok(match (op, left, right) {
        (Equal, a, b) => Bool(a == b),
        (Unequal | Xor, a, b) => Bool(a != b),
        (_, Value::Bits(a), Value::Bits(b)) => return on_machine_integers(op, a, b, signed),
        (Less, a, b) => Bool(a < b),
        (AtMost, a, b) => Bool(a <= b),
        (Greater, a, b) => Bool(a > b),
        (AtLeast, a, b) => Bool(a >= b),
        (And, Bool(a), Bool(b)) => Bool(*a && *b),
        (Or, Bool(a), Bool(b)) => Bool(*a || *b),
        (Implies, Bool(a), Bool(b)) => Bool(!*a || *b),
        (_, a, b) if bits(a) + bits(b) > limits::NUMBER_BITS => return Err(NoValue::TooLarge),
        (Div | Mod, _, Int(b)) if b.is_zero() => return Err(NoValue::DivisionByZero),
        (Divide, _, Real(b)) if b.is_zero() => return Err(NoValue::DivisionByZero),
        (Plus, Int(a), Int(b)) => Int(a + b),
        (Minus, Int(a), Int(b)) => Int(a - b),
        (Times, Int(a), Int(b)) => Int(a * b),
        (Div, Int(a), Int(b)) => Int(a.div_euclid(b)),
        (Mod, Int(a), Int(b)) => Int(a.rem_euclid(b)),
        (Plus, Real(a), Real(b)) => Real(a + b),
        (Minus, Real(a), Real(b)) => Real(a - b),
        (Times, Real(a), Real(b)) => Real(a * b),
        (Divide, Real(a), Real(b)) => Real(a / b),
        _ => unreachable!("types are checked"),
    })
}

/// They wrap around. Division truncates, and by zero it gives what SMT-LIB says.
fn on_machine_integers(
    op: Binary,
    left: &Bits,
    right: &Bits,
    signed: bool,
) -> Result<Value, NoValue> {
    use Binary::*;
    let (a, b, width) = (left.to_integer(signed), right.to_integer(signed), left.width());
    let shift = u32::try_from(right.unsigned()).unwrap_or(width).min(width);
    let number = match op {
        Less | AtMost | Greater | AtLeast => return binary(op, &Int(a), &Int(b), signed),
        BitConcat => return Ok(Value::Bits(left.concat(right))),
        Plus => a + b,
        Minus => a - b,
        Times => a * b,
        Div if b.is_zero() => BigInt::from(if a.is_negative() { 1 } else { -1 }),
        Div => a / b,
        Mod if b.is_zero() => a,
        Mod => a % b,
        BitAnd => a & b,
        BitOr => a | b,
        ShiftLeft => a << shift,
        ShiftRight => a >> shift,
        _ => unreachable!("types are checked"),
    };
    Ok(Value::Bits(Bits::wrapping(width, &number)))
}

fn bits(value: &Value) -> u64 {
    match value {
        Int(a) => a.bits(),
        Real(a) => a.numer().bits() + a.denom().bits(),
        _ => 0,
    }
}
