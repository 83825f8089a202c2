//! The tests of systems, in one binary.

mod horn_reader;
