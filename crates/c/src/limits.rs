//! What the reader accepts, at most.

use entail_logic::{Fault, Span};

/// Tokens in the text, and again tokens that macros handle.
pub const TOKENS: usize = 1_000_000;
/// Bytes that `#` and `##` produce.
pub const PASTED_BYTES: usize = 4_000_000;
/// Macro calls within the arguments of macro calls.
pub const MACRO_NESTING: usize = 64;
pub const INCLUDE_NESTING: usize = 32;
/// Conversions and characters in a format of `scanf`.
pub const FORMAT_PARTS: usize = 200;
/// Statements within statements. A bracket counts as [`BRACKET_COST`] of them.
pub const NESTING: usize = 20_000;
pub const BRACKET_COST: usize = 5;
/// Operators above one operand.
pub const EXPRESSION_HEIGHT: usize = 5_000;
/// Pointers, arrays and structs within each other.
pub const TYPE_DEPTH: usize = 32;
/// Fields of a struct, and scalars in one that is copied or passed.
pub const STRUCT_SCALARS: usize = 4096;
/// Of a declared type.
pub const OBJECT_BYTES: u64 = (1 << 31) - 1;
/// Instructions of all functions, and again edges and variables of all automata.
pub const AUTOMATON_SIZE: usize = 2_000_000;

/// How deep the syntax tree may be. Every later stage recurses on it.
#[derive(Clone, Copy)]
pub(crate) struct Depth {
    pub nesting: usize,
    pub height: usize,
}

impl Depth {
    pub const FULL: Depth = Depth { nesting: NESTING, height: EXPRESSION_HEIGHT };
    /// What a browser's stack holds.
    pub const SHALLOW: Depth = Depth { nesting: 500, height: 200 };
}

pub(crate) const TOO_DEEP: &str = "this nests too deeply";
pub(crate) const TOO_TALL: &str = "this expression has too many operators in a row";

pub(crate) fn exceeded(span: Span, what: &str, limit: impl std::fmt::Display) -> Fault {
    Fault { unsupported: true, ..Fault::new(span, format!("{what}: the limit is {limit}")) }
}
