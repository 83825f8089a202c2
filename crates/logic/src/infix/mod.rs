//! Formulas as people write them: `x >= 3 || x >= 5`. Sorts are declared or inferred.

mod ast;
mod build;
mod chains;
mod doubts;
mod expressions;
mod floats;
mod inference;
mod known;
mod lexer;
mod members;
mod occurrences;
mod operators;
mod parser;
mod printed;
mod printer;
mod reader;
mod single_marks;
mod strings;
mod unification;
mod values;

pub(crate) use lexer::is_binary_operator;
pub use printed::Printed;
pub use printer::{line, print, print_grouped};
pub(crate) use reader::{parses, read, read_with_list};
pub use values::{declarations, read_value, signature_text, sort_text, value_text};
