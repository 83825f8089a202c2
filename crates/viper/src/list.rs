//! What the thirteen operations mean, on plain lists. Both encodings are tested against this.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

pub fn length<T>(list: &[T]) -> BigInt {
    list.len().into()
}

pub fn empty<T>() -> Vec<T> {
    Vec::new()
}

pub fn singleton<T>(element: T) -> Vec<T> {
    vec![element]
}

pub fn append<T: Clone>(front: &[T], back: &[T]) -> Vec<T> {
    [front, back].concat()
}

/// Adds at the end.
pub fn build<T: Clone>(list: &[T], element: T) -> Vec<T> {
    append(list, &[element])
}

/// `None` out of range, where Viper leaves the value open.
pub fn index<'l, T>(list: &'l [T], position: &BigInt) -> Option<&'l T> {
    list.get(position.to_usize()?)
}

/// Nothing for a count below 0, and all for one beyond the length.
pub fn take<T: Clone>(list: &[T], count: &BigInt) -> Vec<T> {
    list[..clamped(count, list.len())].to_vec()
}

/// What [`take`] leaves.
pub fn drop<T: Clone>(list: &[T], count: &BigInt) -> Vec<T> {
    list[clamped(count, list.len())..].to_vec()
}

/// Changes nothing out of range.
pub fn update<T: Clone>(list: &[T], position: &BigInt, element: T) -> Vec<T> {
    let mut updated = list.to_vec();
    if let Some(place) = position.to_usize().and_then(|position| updated.get_mut(position)) {
        *place = element;
    }
    updated
}

pub fn contains<T: PartialEq>(list: &[T], element: &T) -> bool {
    list.contains(element)
}

pub fn equal<T: PartialEq>(left: &[T], right: &[T]) -> bool {
    left == right
}

/// From `low` up to, and without, `high`.
pub fn range(low: &BigInt, high: &BigInt) -> Vec<BigInt> {
    std::iter::successors(Some(low.clone()), |n| Some(n + 1)).take_while(|n| n < high).collect()
}

/// Whether taking `count` from each gives the same.
pub fn same_until<T: Clone + PartialEq>(left: &[T], right: &[T], count: &BigInt) -> bool {
    take(left, count) == take(right, count)
}

fn clamped(count: &BigInt, length: usize) -> usize {
    if count.is_negative() { 0 } else { count.to_usize().map_or(length, |count| count.min(length)) }
}
