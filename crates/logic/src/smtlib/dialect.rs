//! What lets the reader take the scripts that verifiers write for Z3.

use super::{Reader, Sexp};
use crate::{Fault, Sort, Span, Term};

/// Under a dialect, functions may share a name, and a declared sort may have parameters. Terms
/// that were read so must be renamed before they are printed.
#[derive(Clone, Copy)]
pub struct Dialect {
    /// The `T` of a sort such as `Seq<T>`.
    pub element_name: fn(&str) -> Option<&str>,
    /// Constants whose sort follows from their place.
    pub open_constants: &'static [&'static str],
    /// `None` leaves the name to SMT-LIB.
    pub apply: fn(&mut Reader, &Call) -> Option<Result<Term, Fault>>,
}

/// An application whose arguments have been read. A constant has none.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub whole: Sexp<'a>,
    pub head: Sexp<'a>,
    pub name: &'a str,
    /// The sort of `(as NAME SORT)`.
    pub result: Option<&'a Sort>,
    pub args: &'a [Term],
}

/// What a quantifier's term does not hold.
#[derive(Clone, Debug)]
pub struct Binder {
    pub span: Span,
    /// The `:qid`.
    pub name: Option<String>,
    pub weight: Option<u32>,
}

impl Dialect {
    /// Adds no names.
    pub const Z3: Dialect =
        Dialect { element_name: |_| None, open_constants: &[], apply: |_, _| None };
}

impl Call<'_> {
    /// The error at the operand that it blames, or else at the whole.
    pub fn blame(&self, error: crate::SortError) -> Fault {
        let blamed = error.operand.and_then(|operand| self.whole.children().nth(operand + 1));
        blamed.unwrap_or(self.whole).fault(error.message)
    }
}
