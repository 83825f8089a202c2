//! Runs a script over Viper's sequences under its encodings, measures them, and checks what they
//! answer. docs/sequences.md describes the method.

mod counterexample;
mod doubts;
mod lane;
mod race;
mod record;
mod study;

pub use doubts::doubts;
use entail_api::{Language, SequenceEncoding};
pub use study::study;

pub struct Settings {
    pub language: Language,
    /// One, or both with the axioms first.
    pub encodings: Vec<SequenceEncoding>,
    /// The encodings run in turn, and neither is stopped for the other.
    pub measure: bool,
    pub repeats: u32,
}
