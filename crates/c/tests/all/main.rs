//! The tests of the C crate.

mod differential;
mod meaning;
mod reader;
mod running;
