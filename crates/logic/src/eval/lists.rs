//! The operators on strings and sequences. A regular expression has no value here.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::Meaning;
use crate::value::text::LAST_CODE_POINT;
use crate::{ListOp, Op, Sort, TextOp, Value, limits};

enum Outcome<T> {
    List(Vec<T>),
    Other(Value),
}

pub(super) fn meaning(op: Op, operands: &[&Value], sort: &Sort) -> Option<Meaning> {
    let numbers: Vec<&BigInt> = operands.iter().filter_map(|value| value.as_int()).collect();
    let texts: Vec<&[u32]> = operands.iter().filter_map(|value| codes(value)).collect();
    let lists: Vec<&[Value]> = operands.iter().filter_map(|value| value.as_elements()).collect();
    Some(Meaning::Value(match op {
        Op::String(op) => match on_lists(op, &texts, &numbers)? {
            Outcome::List(codes) => Value::String(codes.into()),
            Outcome::Other(value) => value,
        },
        Op::Sequence(op) => match on_lists(op, &lists, &numbers)? {
            Outcome::List(elements) => Value::sequence(sort.element()?, elements)?,
            Outcome::Other(value) => value,
        },
        Op::Text(op) => on_strings(op, &texts, &numbers)?,
        Op::Unit => Value::sequence(sort.element()?, vec![operands[0].clone()])?,
        _ => match numbers[0].to_usize().and_then(|at| lists[0].get(at)) {
            Some(element) => element.clone(),
            None => return Some(Meaning::Unspecified),
        },
    }))
}

pub(super) fn codes(value: &Value) -> Option<&[u32]> {
    if let Value::String(codes) = value { Some(codes) } else { None }
}

fn on_lists<T: Clone + Eq>(op: ListOp, lists: &[&[T]], numbers: &[&BigInt]) -> Option<Outcome<T>> {
    let truth = |holds| Outcome::Other(Value::Bool(holds));
    let fits = |length: usize| (length <= limits::VALUE_SIZE).then_some(());
    Some(match (op, lists, numbers) {
        (ListOp::Concat, ..) => {
            fits(lists.iter().map(|list| list.len()).sum())?;
            Outcome::List(lists.concat())
        }
        (ListOp::Length, [list], _) => Outcome::Other(Value::Int(list.len().into())),
        (ListOp::At, [list], [at]) => Outcome::List(extract(list, at, &1.into())),
        (ListOp::Extract, [list], [at, count]) => Outcome::List(extract(list, at, count)),
        (ListOp::Contains, [list, part], _) => truth(find(list, part, 0).is_some()),
        (ListOp::PrefixOf, [part, list], _) => truth(list.starts_with(part)),
        (ListOp::SuffixOf, [part, list], _) => truth(list.ends_with(part)),
        (ListOp::IndexOf, [list, part], [from]) => {
            let found = from.to_usize().and_then(|from| find(list, part, from));
            Outcome::Other(Value::Int(found.map_or((-1).into(), BigInt::from)))
        }
        (ListOp::Replace, &[list, old, new], _) => Outcome::List(match find(list, old, 0) {
            Some(at) => [&list[..at], new, &list[at + old.len()..]].concat(),
            None => list.to_vec(),
        }),
        (ListOp::ReplaceAll, &[list, old, new], _) => {
            let (mut replaced, mut from) = (Vec::new(), 0);
            while let Some(at) = find(list, old, from).filter(|_| !old.is_empty()) {
                replaced.extend([&list[from..at], new].concat());
                fits(replaced.len())?;
                from = at + old.len();
            }
            Outcome::List([&replaced, &list[from..]].concat())
        }
        _ => return None,
    })
}

/// Empty if the start is out of range, and cut off at the end.
fn extract<T: Clone>(list: &[T], start: &BigInt, count: &BigInt) -> Vec<T> {
    let rest = start.to_usize().and_then(|start| list.get(start..)).unwrap_or_default();
    let count = if count.is_negative() { 0 } else { count.to_usize().unwrap_or(usize::MAX) };
    rest.iter().take(count).cloned().collect()
}

fn find<T: Eq>(list: &[T], part: &[T], from: usize) -> Option<usize> {
    (from..=list.len()).find(|&at| list[at..].starts_with(part))
}

fn on_strings(op: TextOp, texts: &[&[u32]], numbers: &[&BigInt]) -> Option<Value> {
    let or_minus_one = |number: Option<BigInt>| Value::Int(number.unwrap_or((-1).into()));
    Some(match (op, texts, numbers) {
        (TextOp::Less, [a, b], _) => Value::Bool(a < b),
        (TextOp::AtMost, [a, b], _) => Value::Bool(a <= b),
        (TextOp::ToInt, [text], _) => {
            let digit = |&code| char::from_u32(code).filter(char::is_ascii_digit);
            let digits: Option<String> = text.iter().map(digit).collect();
            or_minus_one(digits.and_then(|digits| digits.parse().ok()))
        }
        (TextOp::FromInt, _, [number]) => {
            let digits = if number.is_negative() { String::new() } else { number.to_string() };
            Value::String(digits.chars().map(u32::from).collect())
        }
        (TextOp::ToCode, [text], _) => or_minus_one((text.len() == 1).then(|| text[0].into())),
        (TextOp::FromCode, _, [number]) => Value::String(
            number.to_u32().filter(|&code| code <= LAST_CODE_POINT).into_iter().collect(),
        ),
        _ => return None,
    })
}
