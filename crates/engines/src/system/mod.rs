//! Verification of transition systems.
//!
//! | idea | where |
//! | --- | --- |
//! | shortest counterexamples, and the base case | `bmc` |
//! | the induction step over distinct states (Franzén, BMC 2005) | `induction` |
//! | guarded constraints for `if` (the same) | `unroll` |
//! | invariants guessed from runs | `invariants` |
//! | the Horn clause engines | `reachability` |
//! | the engines side by side | `portfolio`, `board` |

mod bmc;
mod board;
mod dead_ends;
mod induction;
mod invariants;
mod portfolio;
mod proof;
mod reachability;
mod unroll;

pub use dead_ends::{ending_assumption, longest_run};
use entail_systems::Trace;
pub use portfolio::check_system;
pub use proof::{Core, Induction, certificate};

use crate::Strategy;

/// What is known of one property.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    /// The proof's certificate has been checked against the whole system.
    Safe { engine: Strategy, proof: Induction },
    /// Replayed on the whole system. The property is false at the last step.
    Unsafe { engine: Strategy, trace: Trace },
    /// No run of up to `depth` steps breaks it.
    Unknown { reason: String, depth: usize, counterexample_to_induction: Option<Trace> },
}
