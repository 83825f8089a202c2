//! The simplifier against brute force, and its proofs against wrong steps.

mod blackboard;
mod common;
mod interpolation;
mod lemmas;
mod projection;
mod proof;
mod rules;
mod shortest;
mod strategies;
mod weakening;
