//! What the readers refuse, so that later passes need not defend themselves.

/// Levels of parentheses in SMT-LIB, and of operators in a term once definitions are expanded.
pub const DEPTH: usize = 100_000;
/// Quantifiers inside one another, and sorts inside one another.
pub const BINDER_DEPTH: usize = 100;
/// Levels of brackets and prefix operators in infix.
pub const INFIX_DEPTH: usize = 128;
/// Distinct terms in one input, once definitions are expanded.
pub const TERMS: usize = 4_000_000;
/// Characters in a sort, once aliases are expanded.
pub const SORT_CHARS: usize = 10_000;
pub const BIT_WIDTH: u32 = 65_536;
pub const FLOAT_EXPONENT_BITS: u32 = 16;
pub const NUMERAL_DIGITS: usize = 70_000;
/// Bits in a number that evaluation computes. Beyond it, a term has no known value.
pub const EVALUATED_BITS: u64 = 1 << 20;
/// Warnings about one text. It is more than a result lists, so that the result can tell of the rest.
pub const WARNINGS: usize = 64;
/// Parts in a value of a datatype, a sequence or a string that evaluation computes, and how deep
/// they nest. Beyond that, a term has no known value.
pub const VALUE_SIZE: usize = 1 << 17;
pub const VALUE_DEPTH: usize = 1000;
/// Different sorts that a datatype is made of, through all its fields.
pub const DATATYPE_SORTS: usize = 1000;
/// Names in a sort that a term builds, as `(seq.unit 1)` builds `(Seq Int)`.
pub const BUILT_SORT_NAMES: usize = 100;
