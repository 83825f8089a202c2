//! Requests, events and results, shared by server, worker and browser.
//!
//! Runs are stored as the JSON of these types. A field is never renamed or removed, and a new one
//! takes `#[serde(default)]`, so that every stored run still opens.

/// Calls a macro with the table of jobs, from which every dispatch is made. Each row has the name
/// of the job's module in each crate, its variant, its request and its answer.
#[macro_export]
macro_rules! with_jobs {
    ($then:ident) => {
        $then! {
            simplify: Simplify(SimplifyRequest) -> SimplifyAnswer,
            implies: Implies(ImpliesRequest) -> ImpliesAnswer,
            solve: Solve(SolveRequest) -> SolveAnswer,
            mpa: Mpa(MpaRequest) -> MpaAnswer,
            abstraction: Abstract(AbstractRequest) -> AbstractAnswer,
            verify: Verify(VerifyRequest) -> VerifyAnswer,
            sequences: Sequences(SequencesRequest) -> SequencesAnswer,
            explain: Explain(ExplainRequest) -> ExplainAnswer,
            exercise: Exercise(ExerciseRequest) -> ExerciseAnswer,
            trim: Trim(TrimRequest) -> TrimAnswer,
        }
    };
}

mod abstraction;
mod as_read;
mod conditions;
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
mod simplify;
mod solve;
mod trim;
mod validation;
mod verify;
mod warning;
mod wire;

pub use abstraction::*;
pub use as_read::{AsRead, ReadSymbol};
pub use conditions::{Binding, CONDITION_LANGUAGES, Code};
pub use exercise::*;
pub use explain::*;
pub use failure::{Failure, FailureKind, Source};
pub use implies::*;
pub use job::*;
pub use llm::*;
pub use mpa::*;
pub use outcome::*;
pub use record::{Caption, Comparison, Origin, Standing};
pub use recording::*;
pub use request::*;
pub use run::{Event, Progress, Run, Status, Versions};
pub use sequences::*;
pub use simplify::*;
pub use solve::*;
pub use trim::*;
pub use verify::*;
pub use warning::Warning;
