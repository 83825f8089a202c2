//! Guesses which integer, if any, says how many elements a pointer points to.

use crate::typed::tree::Variable;
use crate::typed::{Field, Layouts, Length, Shape, Type};

const CAPACITIES: &[&str] = &["cap", "capacity", "max", "alloc", "allocated"];
const LENGTHS: &[&str] = &["len", "length", "size", "sz"];
const COUNTS: &[&str] = &["n", "m", "count", "cnt", "rows", "nmemb", "cap", "capacity"];
/// These may as well be a number to look for.
const NUMBERS: &[&str] = &["num", "number"];
const COLUMNS: &[&str] = &["cols", "columns"];
const NO_COUNTS: &[&str] = &[
    "i", "j", "lo", "hi", "low", "high", "l", "r", "left", "right", "start", "end", "first",
    "last", "idx", "index", "pos", "x", "v", "key", "target", "val", "value",
];
const ARRAYS: &[&str] = &["data", "arr", "array", "buf", "buffer", "table", "list"];

/// Whether one of the words is in a name such as `n`, `src_len` or `numItems`.
fn has_word(name: &str, words: &[&str]) -> bool {
    let mut spaced = String::new();
    for (before, letter) in " ".chars().chain(name.chars()).zip(name.chars()) {
        spaced.extend((letter.is_uppercase() && before.is_lowercase()).then_some(' '));
        spaced.push(if letter.is_alphabetic() { letter.to_ascii_lowercase() } else { ' ' });
    }
    spaced.split(' ').any(|word| words.contains(&word))
}

fn is_integer(ty: &Type) -> bool {
    ty.is_integer() && ty.scalar().is_some_and(|scalar| scalar.bits() > 1)
}

fn is_called(parameter: &Variable, kinds: &[&[&str]]) -> bool {
    is_integer(&parameter.ty) && kinds.iter().any(|words| has_word(&parameter.name, words))
}

/// The position of the count, among the parameters, for the pointer at a position.
pub(super) fn of_parameter(parameters: &[&Variable], position: usize) -> Option<usize> {
    let (pointer, pointee) = (parameters[position], parameters[position].ty.pointee()?);
    let is_walked = pointer.uses.in_arithmetic || pointer.written_as.is_some();
    let is_count = |at: &usize| is_called(parameters[*at], &[LENGTHS, COUNTS]);
    let is_number = |at: &usize| is_called(parameters[*at], &[LENGTHS, COUNTS, NUMBERS]);
    let next = (position + 1..parameters.len()).find(|&at| !parameters[at].ty.is_pointer());
    if pointee.is_character() || pointee.is_void() {
        return next.filter(is_number);
    }
    if !is_walked {
        return next.filter(|at| is_number(at) && pointer.uses.whole && !pointee.is_record());
    }
    // As in `f(int n, int *a, int m, int *b)`.
    let comes_first = is_count(&0) && parameters[parameters.len() - 1].ty.is_pointer();
    let before = position
        .checked_sub(1)
        .filter(|at| comes_first && is_count(at) && of_columns(parameters, position).is_none());
    let others = || (position + 1..parameters.len()).chain((0..position).rev());
    let is_likely =
        |&at: &usize| is_integer(&parameters[at].ty) && !has_word(&parameters[at].name, NO_COUNTS);
    before.or(others().find(is_count)).or(others().find(is_number)).or(next.filter(is_likely))
}

/// The same for the length of each row, if the pointer is to a matrix.
pub(super) fn of_columns(parameters: &[&Variable], position: usize) -> Option<usize> {
    let pointer = parameters[position];
    let rows = parameters.iter().position(|it| is_called(it, &[&["rows"]]));
    let is_matrix =
        pointer.uses.in_arithmetic && (rows.is_some() || pointer.ty.pointee()?.is_pointer());
    parameters.iter().position(|it| is_matrix && is_called(it, &[COLUMNS]))
}

/// The same among the members of a struct. A capacity goes before a length.
pub(super) fn of_member<'f>(
    layouts: &Layouts,
    fields: &'f [Field],
    position: usize,
) -> Option<&'f Field> {
    let (name, pointee) = (&fields[position].name, fields[position].ty.pointee()?);
    let is_many = name.ends_with('s') || has_word(name, ARRAYS);
    let called = |words: &[&str]| {
        let mut nearest = fields[position..].iter().chain(fields[..position].iter().rev());
        nearest.find(|it| it.bits.is_none() && is_integer(&it.ty) && has_word(&it.name, words))
    };
    let length = called(LENGTHS).or(called(COUNTS)).or(called(NUMBERS));
    match pointee.shape {
        _ if pointee.is_character() && !is_many => {
            called(LENGTHS).filter(|it| it.offset > fields[position].offset)
        }
        Shape::Record(_) if layouts.is_node(pointee) || !is_many => None,
        _ => called(CAPACITIES).or(length),
    }
}

/// The length in a parameter that is written as `int a[n]` or `int a[3]`.
pub(super) fn as_written(parameter: &Variable) -> Length {
    match parameter.written_as.as_ref().map(|ty| &ty.shape) {
        Some(Shape::Array(_, length)) => *length,
        _ => Length::Unknown,
    }
}
