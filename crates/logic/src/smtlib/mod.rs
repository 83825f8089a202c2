//! SMT-LIB 2.6, with the dialects that MathSAT and Z3 print.

mod checked;
mod commands;
mod derived;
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

pub(crate) use checked::{after_the_last_check, read_assertions};
pub use commands::{Command, Reader};
pub use derived::{apply_leniently, apply_named, is_operator};
pub(crate) use derived::{is_builtin, is_core};
pub use exit::after_exit;
pub use layout::{commands, lay_out, stated_length, stating_commands};
pub use literals::read_value;
pub(crate) use literals::{decimal, numeral};
pub use printer::{Printer, operator_text, quoted, script, term_text};
pub use sexp::{Kind, Sexp, Syntax};
