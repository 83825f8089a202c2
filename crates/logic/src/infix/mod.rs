//! Formulas as people write them: `x >= 3 || x >= 5`. Sorts are declared or inferred.

mod ast;
mod build;
mod expressions;
mod floats;
mod inference;
mod lexer;
mod occurrences;
mod operators;
mod parser;
mod printed;
mod printer;
mod unification;
mod values;

pub(crate) use build::{read, read_with_list};
pub(crate) use lexer::is_binary_operator;
pub(crate) use parser::parses;
pub use printed::Printed;
pub use printer::{line, print};
pub use values::{declarations, read_value, sort_text, value_text};
