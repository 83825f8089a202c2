//! Messages are split, read and rewritten here without a solver: the tests play `simplify`.

mod cpachecker;
mod fixtures;
mod reading;
mod rewriting;
mod splitting;
mod statistics;
