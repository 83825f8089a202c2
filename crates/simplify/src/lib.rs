//! Shortens formulas and proves the result.
//!
//! | idea | where |
//! | --- | --- |
//! | local rules, factoring, merging of branches | `rewrite` |
//! | contextual redundancy removal (Dillig, Dillig and Aiken) | `sweep` |
//! | substitution of equalities, stated or implied | `definitions`, `implied` |
//! | quantifier elimination with witnesses | `project`, `quantifiers` |
//! | the shortest formula that fits sampled points | `resynthesis`, `windows` |
//! | polynomials, comparisons and mixed terms | `terms` |
//! | over-approximation to a length | `weaken` |
//! | Craig interpolation | `interpolate` |
//!
//! None of these is trusted. `search` only proposes steps, and `prover` keeps those that the
//! checker's chain proves, whole or by `lemmas`.

mod chains;
mod definitions;
mod explain;
mod forms;
mod implied;
mod interpolate;
mod lemmas;
mod measure;
mod partition;
mod plan;
mod polish;
mod project;
mod prover;
mod quantifiers;
mod refine;
mod resynthesis;
mod rewrite;
mod search;
mod shrink;
mod stand_ins;
mod sweep;
mod terms;
mod weaken;
mod windows;

pub use definitions::eliminate_defined;
pub use explain::{Reason, Removal, explain};
pub use forms::is_in_form;
pub use interpolate::{Interpolant, NoInterpolant, interpolate};
pub use lemmas::detour;
pub use measure::printed_length;
pub use plan::{Plan, Strategy};
pub use project::latest_symbols;
pub use rewrite::{Rewriter, Style};
pub use search::{Simplified, simplify};
pub use shrink::Shrinker;
pub use weaken::lost_conjuncts;
