//! Which of two formulas a reader would rather have.

use entail_logic::{Op, Pool, Reading, Term, infix, smtlib};

/// In a formula of a few lines, an operator or an operand weighs as much as this many characters.
pub(crate) const TOKEN: usize = 32;
/// Beyond so many tokens, printers name what is repeated, and characters tell the length better.
const FEW_LINES: usize = 60;
/// A node weighs as much as this many characters: of two texts of about one length, people find
/// the one with fewer operators simpler.
const NODE: usize = 3;

/// Characters in the formula's compact script.
pub fn printed_length(pool: &Pool, formula: Term) -> usize {
    smtlib::stated_length(&smtlib::script(pool, formula))
}

/// For a formula of any length, whose shared parts are written once.
pub(crate) fn bulk(pool: &Pool, formula: Term) -> usize {
    printed_length(pool, formula) + NODE * pool.size(formula)
}

/// Characters in the notation that is read. Infix stands in for code.
pub(crate) fn length(pool: &Pool, reading: Reading, formula: Term) -> usize {
    match reading {
        Reading::SmtLib => printed_length(pool, formula),
        Reading::Infix | Reading::Code => infix::line(pool, formula).chars().count(),
    }
}

pub(crate) fn cost(pool: &Pool, reading: Reading, formula: Term) -> usize {
    let bulk = length(pool, reading, formula) + NODE * pool.size(formula);
    bulk + weight(pool, reading, formula).min(TOKEN * FEW_LINES)
}

/// The tokens, and the reluctance to read some of them.
pub(crate) fn weight(pool: &Pool, reading: Reading, term: Term) -> usize {
    let terms = pool.postorder(&[term]).into_iter();
    let reluctance: usize = terms.map(|term| reluctance(pool, reading, term)).sum();
    reading.tokens(pool, term).saturating_mul(TOKEN).saturating_add(reluctance)
}

/// Less than a token only settles ties.
pub(crate) fn reluctance(pool: &Pool, reading: Reading, term: Term) -> usize {
    if !pool.is_connective(term) {
        return if pool.op(term) == Op::Ite { TOKEN / 4 } else { 0 };
    }
    let is_code = reading == Reading::Code;
    match pool.op(term) {
        Op::Ite => 5 * TOKEN,
        Op::Xor | Op::Eq | Op::Distinct if is_code => 2 * TOKEN,
        Op::Xor | Op::Eq | Op::Distinct => TOKEN / 4,
        Op::Implies if is_code => 2 * TOKEN,
        Op::Implies => 3,
        Op::Not if pool.is_connective(pool.args(term)[0]) => 3 + if is_code { TOKEN } else { 0 },
        _ => 0,
    }
}

/// The first of the lightest.
pub(crate) fn lightest(
    pool: &Pool,
    reading: Reading,
    first: Term,
    others: impl IntoIterator<Item = Term>,
) -> Term {
    let all = std::iter::once(first).chain(others);
    all.min_by_key(|&term| weight(pool, reading, term)).unwrap_or(first)
}
