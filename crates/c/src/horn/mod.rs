//! An automaton as formulas: Horn clauses in large blocks, or a bounded unrolling.
//!
//! | step | where |
//! | --- | --- |
//! | calls are inlined, unless they recurse or make the graph too large | `graph` |
//! | loops, and the order in which to visit nodes | `order` |
//! | variables that still matter | `liveness` |
//! | expressions as terms | `encoder`, `bits`, `integers`, `floats` |
//! | symbolic states that merge where paths join | `machine`, `guards` |
//! | large-block encoding (Beyer and others, FMCAD 2009) | `clauses` |
//! | invariants as lists of ranges, and the search for them | `cases`, `ranges` |
//! | from a model back to a run | `choices` |
//! | from a clause back to lines | `outline` |
//! | proposed invariants as formulas | `invariant` |
//! | from a formula back to C | `show` |

mod bits;
mod cases;
mod choices;
mod clauses;
mod encoder;
mod floats;
mod graph;
mod guards;
mod integers;
mod invariant;
mod liveness;
mod machine;
mod order;
mod outline;
mod ranges;
mod script;
mod set;
mod show;
mod unroll;

pub use cases::{Case, Cases, Part, Place, Range};
pub use choices::{Choices, Replay, word};
pub use clauses::{Clauses, Meaning, Role};
pub use encoder::{Encoding, symbol_stem};
pub use graph::Graph;
pub(crate) use liveness::{action_reads, expr_reads};
pub use machine::{Goal, Region};
pub(crate) use order::{depth_first, predecessors};
pub use ranges::{Exploration, Explored, Precision};
pub use script::script;
pub use show::as_c;
pub use unroll::{Unrolling, path_formula};
