//! SMT-LIB's own functions, applied to values.

use std::rc::Rc;

use entail_logic::{Evaluator, Interpretation, Op, Pool, Sort, Value as Scalar, limits, smtlib};

use super::interval::Interval;
use super::value::{Value, all, any, not};
use crate::list;

/// `None` where the result is not known.
pub(super) fn apply(name: &str, arguments: &[Value]) -> Option<Value> {
    let neighbours = || arguments.iter().zip(arguments.iter().skip(1));
    let truths = || arguments.iter().map(Value::truth);
    let truth = match (name, arguments) {
        ("true", []) => Some(true),
        ("false", []) => Some(false),
        ("not", [operand]) => not(operand.truth()),
        ("and", _) => all(truths()),
        ("or", _) => any(truths()),
        ("=>", [premises @ .., last]) => {
            any(premises.iter().map(|premise| not(premise.truth())).chain([last.truth()]))
        }
        ("=", _) => all(neighbours().map(|(a, b)| a.equals(b))),
        ("distinct", _) => {
            let later = |i: usize| arguments[i + 1..].iter().map(move |b| arguments[i].equals(b));
            not(any((0..arguments.len()).flat_map(later)))
        }
        ("seq.unit", [element]) => return element.is_concrete().then(|| arguments.to_vec().into()),
        ("seq.len", [sequence]) => return Some(list::length(sequence.elements()?).into()),
        ("seq.++", _) => {
            let parts: Vec<_> = arguments.iter().map(Value::elements).collect::<Option<_>>()?;
            return Some(parts.concat().into());
        }
        ("select" | "store", _) => return array(arguments),
        _ => return integers(name, arguments).or_else(|| scalars(name, arguments)),
    };
    truth.map(Value::from)
}

fn array(arguments: &[Value]) -> Option<Value> {
    if !arguments.iter().all(Value::is_concrete) {
        return None;
    }
    match arguments {
        [Value::Array(array), index] => Some(array.1.get(index).unwrap_or(&array.0).clone()),
        [Value::Array(array), index, element] => {
            let (usual, mut entries) = (**array).clone();
            if *element == usual {
                entries.remove(index);
            } else {
                entries.insert(index.clone(), element.clone());
            }
            Some(Value::Array(Rc::new((usual, entries))))
        }
        _ => None,
    }
}

/// Linear arithmetic, which works on intervals too.
fn integers(name: &str, arguments: &[Value]) -> Option<Value> {
    let operands: Vec<Interval> = arguments.iter().map(Value::interval).collect::<Option<_>>()?;
    let chain = |holds: fn(&Interval, &Interval) -> Option<bool>| {
        all(operands.windows(2).map(|pair| holds(&pair[0], &pair[1]))).map(Value::from)
    };
    let (first, rest) = operands.split_first()?;
    let result = match (name, arguments) {
        ("<", _) => return chain(|a, b| a.less(b)),
        (">", _) => return chain(|a, b| b.less(a)),
        ("<=", _) => return chain(|a, b| not(b.less(a))),
        (">=", _) => return chain(|a, b| not(a.less(b))),
        ("-", [_]) => first.negated(),
        ("-", _) => rest.iter().fold(first.clone(), |sum, next| sum.plus(&next.negated())),
        ("+", _) => rest.iter().fold(first.clone(), |sum, next| sum.plus(next)),
        ("*", [Value::Between(interval), factor] | [factor, Value::Between(interval)]) => {
            let ends = interval.low.iter().chain(&interval.high);
            let is_small = ends.map(|end| end.bits()).all(|bits| bits < limits::EVALUATED_BITS);
            interval.times(factor.integer().filter(|_| is_small)?)
        }
        _ => return None,
    };
    Some(result.into())
}

/// Leaves open what SMT-LIB leaves open.
struct NoChoices;

impl Interpretation for NoChoices {
    fn value(&mut self, _: &Pool, _: Op, _: &[&Scalar], _: &Sort) -> Option<Scalar> {
        None
    }
}

pub(super) fn literal(text: &str) -> Option<Value> {
    text.parse().ok().map(Scalar::Int).or_else(|| smtlib::read_value(text)).map(Value::Scalar)
}

/// All else that the evaluator in `logic` knows.
fn scalars(head: &str, arguments: &[Value]) -> Option<Value> {
    let scalars: Vec<_> = arguments.iter().map(Value::scalar).collect::<Option<_>>()?;
    let (name, indices) = match head.strip_prefix("(_ ") {
        Some(indexed) => {
            let mut words = indexed.trim_end_matches(')').split(' ');
            (words.next()?, words.map(|index| index.parse().ok()).collect::<Option<_>>()?)
        }
        None => (head, Vec::new()),
    };
    if arguments.is_empty() {
        return literal(head);
    }
    let mut pool = Pool::new();
    let operands: Vec<_> = scalars.into_iter().map(|value| pool.literal(value.clone())).collect();
    let term = smtlib::apply_named(&mut pool, name, &indices, &operands)?.ok()?;
    Evaluator::new(NoChoices).value(&pool, term).cloned().map(Value::Scalar)
}
