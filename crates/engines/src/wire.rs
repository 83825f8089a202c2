//! Formulas as text, in which form they pass between workers that each have their own pool.

use entail_logic::smtlib::{Reader, Syntax, term_text};
use entail_logic::{Pool, Term};

pub(crate) fn encode(pool: &Pool, formulas: &[Term]) -> Vec<String> {
    formulas.iter().map(|&formula| term_text(pool, formula)).collect()
}

/// Leaves out a formula over symbols that this pool lacks.
pub(crate) fn decode(pool: &mut Pool, texts: &[String]) -> Vec<Term> {
    texts.iter().filter_map(|text| term(pool, text)).collect()
}

pub(crate) fn term(pool: &mut Pool, text: &str) -> Option<Term> {
    Reader::new(pool).formula(Syntax::parse(text).ok()?.top_level().next()?).ok()
}
