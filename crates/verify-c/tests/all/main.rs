//! The tests of verifying C, in one binary.

mod c_memory;
mod c_programs;
mod dss;
mod long_loops;
