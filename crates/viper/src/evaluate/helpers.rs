//! What Silicon means by the functions that guide its triggers and name its witnesses.

use num_bigint::BigInt;

use super::{Value, builtins};
use crate::operation::without_prefix;

pub(super) fn apply(name: &str, arguments: &[Value]) -> Option<Value> {
    let witness = |position: Option<usize>| Some(BigInt::from(position.unwrap_or(0)).into());
    match (without_prefix(name)?, arguments) {
        ("add", _) => builtins::apply("+", arguments),
        ("sub", _) => builtins::apply("-", arguments),
        _ if !arguments.iter().all(Value::is_concrete) => None,
        ("contains_trigger", [s, x]) => Some(s.elements()?.contains(x).into()),
        ("skolem", [s, x]) => witness(s.elements()?.iter().position(|element| element == x)),
        ("skolem_diff", [s, t]) => {
            witness(s.elements()?.iter().zip(t.elements()?).position(|(x, y)| x != y))
        }
        _ => None,
    }
}
