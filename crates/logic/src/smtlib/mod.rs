//! SMT-LIB 2.6, with the dialects that MathSAT and Z3 print.

mod calls;
mod checked;
mod commands;
mod datatypes;
mod derived;
mod dialect;
mod exit;
mod layout;
mod let_plan;
mod literals;
mod logic_name;
pub mod policy;
mod printer;
mod sexp;
mod shape;
mod sorts;
mod terms;
mod undeclared;

pub use calls::{Meaning, fitted};
pub(crate) use checked::{after_the_last_check, read_assertions};
pub use commands::{Command, Reader};
pub use derived::{apply_leniently, apply_named, is_operator};
pub(crate) use derived::{is_builtin, is_core};
pub use dialect::{Binder, Call, Dialect};
pub use exit::after_exit;
pub use layout::{commands, lay_out, stated_length, stating_commands};
pub(crate) use literals::{decimal, numeral};
pub use literals::{read_value, read_value_in};
pub use printer::{
    Printer, declaration, operator_text, quoted, script, sort_declarations, term_text,
};
pub use sexp::{Kind, Sexp, Syntax};
