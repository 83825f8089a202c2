//! Engines that prove or refute transition systems and Horn clauses, in whatever language these
//! were written.
//!
//! The engines only search. `schedule` runs them by one of the `plans`, and what they find is an
//! answer once it has been checked.

pub mod cube;
pub mod guess;
mod helpers;
pub mod horn;
pub mod interpolation;
pub mod plans;
pub mod realizability;
pub mod recording;
pub mod schedule;
mod settings;
mod stop;
mod system;
pub mod timeline;
pub mod tuning;
mod wire;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use helpers::{Channel, Helper, Helpers};
pub use settings::{Settings, Strategy};
pub use stop::Stop;
pub use system::{
    Core, Finding, certificate, check_system, ending_assumption, longest_run, validity_core,
};

/// The others go on when an engine has panicked.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
