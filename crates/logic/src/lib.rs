//! Sorts, hash-consed terms and their evaluation, with readers and printers for SMT-LIB and infix.
//!
//! Nothing here knows of Z3 or I/O, and nothing recurses on the depth of a term, so all of it runs
//! in the browser too.

mod diagnostic;
mod editor;
mod eval;
mod formula;
pub mod infix;
pub mod limits;
mod notation;
pub mod pasted;
mod prose;
mod query;
#[cfg(feature = "random")]
pub mod random;
mod sharing;
pub mod smtlib;
mod term;
mod value;

pub use diagnostic::{Diagnostic, Fault, Span, is_space, stray_character};
pub use editor::{check_script, infix_value, smtlib_text};
pub use eval::{Evaluator, Interpretation, Model, Recorder, apply_to_values};
pub use formula::{Formula, read_formula, read_formulas};
pub use notation::Notation;
pub use prose::reads_as_code;
pub use query::{Query, read_query};
pub use term::{
    FloatOp, FloatSort, Op, Pool, Signature, Sort, SortError, Symbol, Term, TermMap, TermSet,
};
pub use value::{ArrayValue, Bits, Float, RoundingMode, Value};
