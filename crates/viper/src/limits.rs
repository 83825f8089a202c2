//! What the readers refuse, so that later passes need not defend themselves.

/// Terms inside one another.
pub const DEPTH: usize = 256;
/// Names in one sort, once aliases are expanded: `(Seq (Seq Int))` has three.
pub const SORT_SIZE: usize = 32;
/// Levels that are pushed at once.
pub const LEVELS: usize = 10_000;
/// Warnings of one text that are kept.
pub const WARNINGS: usize = 20;
