//! The tests of the C crate.

mod differential;
mod leaps;
mod meaning;
mod reader;
mod running;
