//! The tests of the engines, in one binary.

mod c_memory;
mod c_programs;
mod dss;
mod horn_engines;
mod horn_passes;
mod horn_random;
mod systems;
