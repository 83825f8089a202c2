//! Shortens formulas and proves the result.
//!
//! | idea | where |
//! | --- | --- |
//! | local rules, factoring, merging of branches | `rewrite` |
//! | contextual redundancy removal (Dillig, Dillig and Aiken) | `sweep` |
//! | substitution of equalities, stated or implied | `definitions`, `implied` |
//! | quantifier elimination with witnesses | `project` |
//! | over-approximation to a length | `weaken` |
//! | Craig interpolation | `interpolate` |
//!
//! None of these is trusted. `search` only proposes steps, and the checker's chain keeps those that
//! it proves, whole or by `lemmas`.

mod definitions;
mod explain;
mod implied;
mod interpolate;
mod lemmas;
mod partition;
mod plan;
mod polish;
mod project;
mod rewrite;
mod search;
mod shrink;
mod sweep;
mod weaken;

pub use definitions::eliminate_defined;
pub use explain::{Reason, Removal, explain};
pub use interpolate::{Interpolant, NoInterpolant, interpolate};
pub use lemmas::detour;
pub use plan::{Plan, Strategy};
pub use project::latest_symbols;
pub use rewrite::{Rewriter, Style};
pub use search::{Simplified, simplify};
pub use shrink::{Shrinker, printed_length};
