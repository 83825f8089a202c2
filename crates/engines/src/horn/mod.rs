//! Verification of Horn clauses.

mod acceleration;
mod arrays;
mod bmc;
mod cegar;
mod features;
mod folds;
mod induction;
pub mod invariants;
pub mod needed;
pub mod passes;
mod pdkind;
pub mod pdr;
mod problem;
mod referee;
mod runs;
mod spacer;
mod steps;
mod tpa;
mod unfolding;

use entail_logic::{Pool, Term};
use entail_solver::{Budget, Context};
use entail_systems::{Derivation, HornSystem, LongDerivation, Solution};
pub use features::Features;
pub use problem::Problem;
pub use referee::{Outcome, Verdict, check_horn};

use crate::Settings;

/// What an engine for clauses works on, and with.
pub struct Search<'a> {
    pub context: &'a Context,
    pub pool: &'a mut Pool,
    pub system: &'a HornSystem,
    pub settings: &'a Settings,
    pub budget: &'a Budget,
}

/// The invariants that other engines have proved since the last call, each with its predicate.
type News<'a> = &'a mut dyn FnMut(&mut Pool) -> Vec<(usize, Term)>;

/// What an engine found. Nothing has checked it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Witness {
    Safe(Solution),
    Unsafe(Derivation),
    /// Unsafe too, with steps that stand for many rounds.
    Long(LongDerivation),
}
