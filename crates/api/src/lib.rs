//! Requests, events and results, shared by server, worker and browser.
//!
//! Runs are stored as the JSON of these types. A field is never renamed or removed, and a new one
//! takes `#[serde(default)]`, so that every stored run still opens.

mod abstraction;
mod as_read;
pub mod batch;
mod exercise;
mod explain;
mod failure;
mod implies;
mod job;
pub mod languages;
pub mod limits;
mod llm;
mod mpa;
mod outcome;
mod pasted;
mod record;
mod recording;
mod request;
mod run;
mod sequences;
mod shortening;
mod simplify;
mod solve;
mod suggestion;
pub mod table;
mod trim;
mod validation;
mod verify;
mod warning;

pub use abstraction::{AbstractAnswer, BoundSide, BoundStatus, Domain, TermBounds};
pub use as_read::{AsRead, ReadSymbol};
pub use exercise::*;
pub use explain::*;
pub use failure::{Failure, FailureKind, Source};
pub use implies::{Direction, ImpliesAnswer, ImpliesVerdict, Interpolant, ModelValues};
pub use job::{Job, LANGUAGE_MODEL, Strategy};
pub use llm::*;
pub use mpa::{Call, MpaAnswer, Predicate, PredicateClass, Question};
pub use outcome::{Answer, Figure, Headline, Outcome, Report, Tone};
pub use record::{Caption, Comparison, Origin, Standing};
pub use recording::*;
pub use request::{Language, Options, Request, Trim};
pub use run::{Event, Progress, Run, Status, Versions};
pub use sequences::*;
pub use shortening::Chars;
pub use simplify::{Guarantee, Length, Pass, Removal, SimplifyAnswer};
pub use solve::{Check, Evidence, Satisfiability, SolveAnswer};
pub use suggestion::Suggestion;
pub use trim::*;
pub use verify::*;
pub use warning::Warning;

/// `1 check`, `2 checks`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
