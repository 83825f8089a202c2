//! What the readers refuse, so that later passes need not defend themselves.

/// Levels that are pushed at once.
pub const LEVELS: usize = 10_000;
/// Warnings of one text that are kept.
pub const WARNINGS: usize = 20;
