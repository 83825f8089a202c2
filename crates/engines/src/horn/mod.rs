//! Verification of Horn clauses.

mod bmc;
pub mod evidence;
mod induction;
pub mod invariants;
mod lane;
pub mod needed;
pub mod passes;
pub mod pdr;
mod portfolio;
mod runs;
pub mod spacer;
mod unfolding;

use entail_solver::OUT_OF_TIME;
use entail_systems::{Derivation, Solution};
pub use portfolio::{Verdict, check_horn};

/// What an engine found. It has been checked only where it is part of a [`Verdict`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Safe(Solution),
    Unsafe(Derivation),
    Unknown(String),
}
