//! Runs a program on ranges of values, and keeps apart the states that its conditions tell apart.
//! Nothing here is trusted: the result is a list of [`Case`](super::Case)s, for the checker.
//!
//! | job | where |
//! | --- | --- |
//! | operators on ranges | `range` |
//! | what is known in a state, and the effect of a link on it | `known`, `narrow` |
//! | which states are kept apart | `cuts` |
//! | the search for a fixed point | `explore` |

mod cuts;
mod explore;
mod known;
mod narrow;
mod range;

pub use cuts::Precision;
pub use explore::{Exploration, Explored};
