//! Z3 and cvc5 behind a small safe interface. What they answer is not yet evidence.
//!
//! Z3's error code is read after every call. A [`Context`] and all that comes from it belong to
//! one thread, and to the one [`entail_logic::Pool`] whose terms it is given.

mod budget;
mod context;
pub mod cores;
mod crowding;
pub mod cvc5;
mod datatypes;
mod from_z3;
mod heap;
mod instances;
mod metered;
mod model;
mod own_names;
mod preprocess;
mod project;
mod recursive;
mod replay;
mod script;
mod solver;
mod spacer;
mod tactic;
mod to_z3;
mod watchdog;

pub use budget::Budget;
pub use context::{Context, Error, check_version, limit_memory, version};
pub use crowding::Crowding;
pub use metered::memory_in_use;
pub use model::SolverModel;
pub use preprocess::Preprocessed;
pub use replay::{Checked, Replay, ReplayMode};
pub use script::{Reply, Session};
pub use solver::{Answer, OUT_OF_TIME, Solver};
pub use spacer::{DerivedFact, SpacerAnswer};

/// The stack of a thread that runs Z3 or a method, both of which recurse on the depth of terms.
pub const STACK_BYTES: usize = 256 << 20;
