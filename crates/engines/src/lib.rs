//! Engines that prove or refute the properties of a transition system.
//!
//! The engines only search. What they find is shown once `system::proof` has checked it.

pub mod cube;
pub mod guess;
mod helpers;
pub mod horn;
pub mod recording;
mod settings;
mod system;
pub mod threads;
pub mod tuning;
mod wire;

pub use helpers::{Channel, Helper, Helpers};
pub use settings::{Settings, Strategy};
pub use system::{
    Core, Finding, Induction, certificate, check_system, ending_assumption, longest_run,
};
