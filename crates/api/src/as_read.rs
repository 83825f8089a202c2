//! What was read from a text: a verdict is about this, whatever the text was meant to say.

use serde::{Deserialize, Serialize};

use crate::Source;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct AsRead {
    pub source: Source,
    /// In infix, or in the language of a condition; for predicates, one to a line. A long one is cut off, and ends in `…`.
    pub formula: String,
    /// Those that no earlier text has, the guessed ones first.
    pub symbols: Vec<ReadSymbol>,
    /// How many further symbols are not listed.
    pub more_symbols: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ReadSymbol {
    /// As infix writes it.
    pub name: String,
    /// Such as `int`, or `(int) -> bool`.
    pub sort: String,
    /// It had no declaration.
    pub guessed: bool,
}
