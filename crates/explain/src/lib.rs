//! The lazy SMT loop for linear arithmetic, recorded step by step.
//!
//! | in Franzén's talk (BMC 2005) | here |
//! | --- | --- |
//! | base case and induction step | `lustre` |
//! | the formula in CNF, and in-place variables | `clauses` |
//! | the basic algorithm | `search` |
//! | guarded constraints | `sat` |
//! | deletion filtering, and closeness to the property | `theory`, `distance` |
//! | Gaussian elimination | `gauss` |

mod answer;
mod clauses;
mod distance;
mod fragment;
mod gauss;
pub mod limits;
mod linear;
mod lustre;
mod recording;
mod sat;
mod search;
mod theory;

pub use answer::Explainer;
use entail_logic::{Formula, Pool, Span, Term};
pub use lustre::Unrolled;

/// A conjunction whose last part is the property: conflicts close to it are preferred.
#[derive(Clone, Debug)]
pub struct Problem {
    pub parts: Vec<(Term, Span)>,
}

impl Problem {
    pub fn of_formula(pool: &Pool, formula: &Formula) -> Problem {
        let conjuncts =
            |&(part, span): &(Term, Span)| pool.conjuncts(part).into_iter().map(move |c| (c, span));
        Problem { parts: formula.parts.iter().flat_map(conjuncts).collect() }
    }

    pub fn formula(&self, pool: &mut Pool) -> Term {
        pool.and(self.parts.iter().map(|&(part, _)| part))
    }
}
