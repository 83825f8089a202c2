//! What the reader refuses, so that later passes need not defend themselves.

use entail_logic::{Fault, Span};

/// Levels of operators in an expression. A run of one of `and`, `or`, `+`, `*` counts for little.
pub const DEPTH: usize = 400;
/// A block around equations counts as so many of those levels.
pub(crate) const BLOCK_COST: usize = 2;
/// Levels in an expression that the parser has to copy.
pub(crate) const COPIED_DEPTH: usize = 6;
/// Quantified variables and array indices inside one another.
pub const BINDERS: usize = 60;
/// Scalars in the key of a set or map, with those of the sets and maps around it.
pub const KEY_WIDTH: usize = 32;
/// Bits in a machine integer.
pub const MACHINE_BITS: usize = 4_096;
/// Streams on one cycle.
pub const CYCLE: usize = 200;
/// Levels of arrays and records in a type, and of contracts that import one another.
pub const TYPE_DEPTH: usize = 32;
/// Scalars in one value. A larger array is kept whole, and counts as one of its elements.
pub const WIDTH: usize = 10_000;
/// Node instances, once all calls are unfolded.
pub const INSTANCES: usize = 20_000;
/// Calls inside one another.
pub const CALL_DEPTH: usize = 100;
/// Scalar streams and operations, once calls and arrays are unfolded.
pub const SIZE: usize = 1_000_000;
/// Digits in a numeral, and the size of its exponent.
pub const DIGITS: usize = 1_000;
/// Bits in a computed number.
pub const NUMBER_BITS: u64 = 1 << 16;
/// Streams times steps in one run of the interpreter.
pub const RUN_CELLS: usize = 10_000_000;
/// Warnings that are reported.
pub const WARNINGS: usize = 50;

/// An error if there are more than `most` of `what`.
pub(crate) fn within(count: usize, most: usize, what: &str, span: Span) -> Result<(), Fault> {
    if count <= most {
        return Ok(());
    }
    Err(Fault::unsupported(span, format!("a program with more than {most} {what}")))
}

/// Whether keeping arrays whole could help.
pub(crate) fn is_about_size(fault: &Fault) -> bool {
    fault.unsupported
        && [WIDTH, SIZE, INSTANCES]
            .iter()
            .any(|most| fault.message.contains(&format!("more than {most} ")))
}

pub(crate) fn depth(depth: usize, span: Span) -> Result<(), Fault> {
    within(depth, DEPTH, "levels of nesting in an expression", span)
}

pub(crate) fn size(size: usize, span: Span) -> Result<(), Fault> {
    within(size, SIZE, "streams and operations, with calls and arrays unfolded,", span)
}

pub(crate) fn bits(width: u32, span: Span) -> Result<(), Fault> {
    within(width as usize, MACHINE_BITS, "bits in a machine integer", span)
}
