//! Transition systems and Horn clauses, and the passes on them. Nothing here knows of Z3.

mod as_clauses;
mod convert;
mod folds;
mod horn;
mod horn_reader;
mod leaps;
mod trace;
mod transition;

pub use convert::Machine;
pub use folds::{Fold, Folds, Measure, fields_of};
pub use horn::{Application, Clause, Derivation, HornSystem, Inference, Predicate, Solution};
pub use horn_reader::{CLAUSES_PER_ASSERTION, HornSource, read_horn};
pub use leaps::{Leap, LongDerivation, Move};
pub use trace::Trace;
pub use transition::{Latch, TransitionSystem};
