//! Sums, and how they and constraints are written on a slide.

use entail_logic::{Linear, Op, Pool, Term, infix};
use num_traits::{One, Signed, Zero};

use crate::limits;

/// An integer is the same unknown among reals.
pub(crate) fn sum_of(pool: &Pool, root: Term) -> Linear {
    let sum = Linear::whole(pool, root);
    let lifted = sum.multiples.keys().filter(|&&atom| pool.op(atom) == Op::ToReal);
    lifted.fold(sum.clone(), |sum, &atom| {
        sum.substitute(atom, &Linear::whole(pool, pool.args(atom)[0]))
    })
}

/// `2*x - y + 1`.
pub(crate) fn sum_text(pool: &Pool, sum: &Linear) -> String {
    let multiples = sum.multiples.iter().map(|(&unknown, factor)| {
        let name = infix::line(pool, unknown);
        let name = if pool.args(unknown).is_empty() { name } else { format!("({name})") };
        let size = factor.abs();
        (factor, if size.is_one() { name } else { format!("{size} * {name}") })
    });
    let has_constant = !sum.constant.is_zero() || sum.multiples.is_empty();
    let constant = has_constant.then(|| (&sum.constant, sum.constant.abs().to_string()));
    let mut text = String::new();
    for (factor, summand) in multiples.chain(constant) {
        text += match (text.is_empty(), factor.is_negative()) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        text += &summand;
    }
    text
}

pub(crate) fn comparison_text(left: &str, op: Op, right: &str) -> String {
    let sign = match op {
        Op::Le => "≤",
        Op::Ge => "≥",
        Op::Distinct => "≠",
        _ => op.name().0,
    };
    let text = format!("{left} {sign} {right}");
    match text.char_indices().nth(limits::SHOWN_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

pub(crate) fn constraint_text(pool: &Pool, constraint: Term) -> String {
    let side = |position: usize| infix::line(pool, pool.args(constraint)[position]);
    comparison_text(&side(0), pool.op(constraint), &side(1))
}
