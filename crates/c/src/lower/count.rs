//! Guesses which integer, if any, says how many elements a pointer points to.

use crate::typed::tree::Variable;
use crate::typed::{Field, Length, Shape, Type};

const WORDS: [&str; 14] = [
    "n", "m", "len", "length", "size", "sz", "count", "cnt", "num", "number", "cap", "capacity",
    "rows", "nmemb",
];

/// As in `n`, `src_len` or `numItems`.
fn is_count(name: &str, ty: &Type) -> bool {
    let mut spaced = String::new();
    for (before, letter) in " ".chars().chain(name.chars()).zip(name.chars()) {
        spaced.extend((letter.is_uppercase() && before.is_lowercase()).then_some(' '));
        spaced.push(if letter.is_alphabetic() { letter.to_ascii_lowercase() } else { ' ' });
    }
    is_plain_integer(ty) && spaced.split(' ').any(|word| WORDS.contains(&word))
}

fn is_plain_integer(ty: &Type) -> bool {
    ty.is_integer() && ty.scalar().is_some_and(|scalar| scalar.bits() > 1)
}

/// The position of the count, among the parameters, for the pointer at a position.
pub(super) fn of_parameter(parameters: &[&Variable], position: usize) -> Option<usize> {
    let (pointer, pointee) = (parameters[position], parameters[position].ty.pointee()?);
    let is_walked = pointer.uses.in_arithmetic || pointer.written_as.is_some();
    let is_named = |at: &usize| is_count(&parameters[*at].name, &parameters[*at].ty);
    let next = (position + 1..parameters.len()).find(|&at| !parameters[at].ty.is_pointer());
    if pointee.is_character() || pointee.is_void() {
        return next.filter(is_named);
    }
    if !is_walked {
        return next.filter(|at| is_named(at) && pointer.uses.whole && !pointee.is_record());
    }
    let mut others = (position + 1..parameters.len()).chain((0..position).rev());
    others.find(is_named).or(next.filter(|&at| is_plain_integer(&parameters[at].ty)))
}

/// The same among the members of a struct. A capacity goes before a length.
pub(super) fn of_member(fields: &[Field], position: usize) -> Option<&Field> {
    let pointee = fields[position].ty.pointee()?;
    let is_named = |it: &&Field| it.bits.is_none() && is_count(&it.name, &it.ty);
    let next = fields.get(position + 1).filter(is_named);
    if pointee.is_record() || pointee.is_character() && next.is_none() {
        return None;
    }
    let named = || fields.iter().filter(is_named);
    named().find(|it| it.name.to_ascii_lowercase().contains("cap")).or(next).or(named().next())
}

/// The length in a parameter that is written as `int a[n]` or `int a[3]`.
pub(super) fn as_written(parameter: &Variable) -> Length {
    match parameter.written_as.as_ref().map(|ty| &ty.shape) {
        Some(Shape::Array(_, length)) => *length,
        _ => Length::Unknown,
    }
}
