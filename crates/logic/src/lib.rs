//! Sorts, hash-consed terms and their evaluation, with readers and printers for SMT-LIB and infix.
//!
//! Nothing here knows of Z3 or I/O, and nothing recurses on the depth of a term, so all of it runs
//! in the browser too.

mod diagnostic;
mod editor;
mod eval;
mod formula;
pub mod infix;
mod length;
pub mod limits;
mod linear;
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
pub use eval::{
    Cases, Estimate, Evaluator, Interpretation, Interval, Model, Recorder, Scope, Workspace,
    apply_to_values, point_text,
};
pub use formula::{Formula, check_limits, read_formula, read_formulas};
pub use length::{Form, Reading};
pub use linear::{Linear, number_of};
pub use notation::Notation;
pub use prose::reads_as_code;
pub use query::{Query, read_query};
pub use term::{
    Constructor, Datatype, Definition, Family, FloatOp, FloatSort, ListOp, Member, Op, Pool,
    Signature, Sort, SortError, Symbol, Term, TermMap, TermSet, TextOp, Triggered,
};
pub use value::{ArrayValue, Bits, DataValue, Float, RoundingMode, SequenceValue, Value};
