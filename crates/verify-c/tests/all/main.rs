//! The tests of verifying C, in one binary.

mod c_memory;
mod c_programs;
mod dss;
mod large_programs;
mod long_loops;
