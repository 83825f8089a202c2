//! Symbolic abstraction: the tightest bounds that a formula implies on the terms of a template.
//!
//! Each term is maximised in both directions. `climb` chooses the next thresholds of one such
//! objective, `search` asks those of all objectives as one batch of monadic predicates, and
//! `evidence` checks what the search believes. `parts` and `apart` do so for each group of variables
//! that has nothing to do with the others.

mod apart;
mod climb;
mod evidence;
mod oracle;
mod parts;
mod search;
mod template;

pub use climb::Limit;
pub use evidence::{Ledger, Tightness};
pub use search::{Abstraction, Bounds, Extreme, abstract_formula};
pub use template::{Objective, Shape, Template, is_bounded_sort, template};
