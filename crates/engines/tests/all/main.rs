//! The tests of the engines, in one binary.

mod cegar;
mod horn_acceleration;
mod horn_engines;
mod horn_passes;
mod horn_random;
mod horn_steps;
mod horn_structures;
mod interpolation;
mod schedule;
mod systems;
