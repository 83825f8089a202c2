//! How much is explained, and how much of that is recorded.

use entail_logic::{Fault, Span};

/// Distinct subterms of the formula.
pub const TERMS: usize = 50_000;
/// Literals in all clauses together.
pub const LITERALS: usize = 20_000;
/// Steps in a recording.
pub const STEPS: usize = 2_000;
/// Literals and characters in all the steps of a recording.
pub const RECORDED_SIZE: usize = 300_000;
/// Characters of a constraint that are shown.
pub const SHOWN_CHARS: usize = 200;

pub(crate) fn too_large(span: Span, most: usize, what: &str) -> Fault {
    Fault::new(span, format!("this is too large to explain: it takes more than {most} {what}"))
        .with_hint("`solve` and `verify` take larger input")
}
