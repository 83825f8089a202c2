//! A witness's formulas as text, so that a result can carry them to a later check.

use entail_logic::{Notation, Pool, Term, read_formulas, smtlib};

use crate::Unproved;

pub fn stored_text(pool: &Pool, formula: Term) -> String {
    smtlib::script(pool, formula)
}

/// Its symbols are those of the same names in the pool, which must hold the input's encoding.
/// The text is not trusted: whatever it yields still has to pass a check.
pub fn read_stored(pool: &mut Pool, text: &str) -> Result<Term, Unproved> {
    match read_formulas(pool, &[text], Some(Notation::SmtLib)) {
        Ok(read) => Ok(read[0].term),
        Err((_, why)) => {
            Err(Unproved::Unknown(format!("the witness cannot be read: {}", why.message)))
        }
    }
}
