//! Verification of Horn clauses.

mod bmc;
mod induction;
pub mod invariants;
pub mod needed;
pub mod passes;
pub mod pdr;
mod problem;
mod referee;
mod runs;
mod spacer;
mod unfolding;

use entail_systems::{Derivation, Solution};
pub use problem::Problem;
pub use referee::{Outcome, Verdict, check_horn};

/// What an engine found. Nothing has checked it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Witness {
    Safe(Solution),
    Unsafe(Derivation),
}
