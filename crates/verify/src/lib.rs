//! Engines that prove or refute the properties of a transition system.
//!
//! The engines only search. What they find is shown once `system::proof` has checked it.

pub mod c;
mod cube;
mod guess;
mod helpers;
pub mod horn;
pub mod recording;
mod settings;
mod system;
mod threads;
mod tuning;
mod wire;

pub use helpers::{Channel, Helpers};
pub use settings::{Engine, Settings};
pub use system::{
    Core, Finding, Induction, certificate, check_system, ending_assumption, longest_run,
};
