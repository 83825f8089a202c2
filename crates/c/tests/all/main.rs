//! The tests of the C crate.

mod meaning;
mod reader;
mod running;
