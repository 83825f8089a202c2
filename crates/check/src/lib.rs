//! The only code that can make a [`Checked`] value or a [`Certificate`].
//!
//! Each check takes the input and a witness, builds its own claims from them, and trusts nothing
//! else that a search did. A proof goes to Z3 and cvc5 as text; a counterexample is evaluated.
//!
//! | verdict | witness | accepted if | where |
//! | --- | --- | --- | --- |
//! | satisfiable | values | the formula evaluates to true | `values` |
//! | implies, unsatisfiable | none | the claim is valid | `formulas` |
//! | interpolant, bounds | a formula | the input implies it, and it the goal | `formulas` |
//! | predicates ruled out | a group | the context contradicts each | `exclusions` |
//! | simplified | steps, values for dropped symbols, rules | each step is proved | `chain` |
//! | shortest | a grammar, and points | no shorter formula agrees at them | `shortest` |
//! | safe to paste | a text in C or Python | it is defined where the input is, and means the formula | `pasted` |
//! | clauses safe | a formula for each predicate | each clause is valid with them | `solution` |
//! | clauses unsafe | a derivation | each step evaluates | `derivation` |
//! | | also leaps over many rounds | each round is valid, and leads to the next | `leaps` |
//! | system safe | `k` and invariants | base and step are valid | `induction` |
//! | system unsafe | inputs | the system, and the Lustre interpreter, fail on them | `trace` |
//! | goal reachable | inputs | the same, and they imply the goal | `trace`, `pinned` |
//! | contract realizable | viable states | each allowed input has an answer that stays in them | `game` |
//! | contract unrealizable | traps, and a run | each leads into those before it; the run ends in a conflict | `game`, `pinned` |
//! | C safe | invariants, or a bound | they hold of a new encoding | `c_proof` |
//! | C unsafe | inputs | the C interpreter fails on them | `c_failure` |
//! | answer correct | the answer | each condition is valid | `conditions` |

mod c_failure;
mod c_proof;
mod certificate;
mod chain;
mod coarse;
mod conditions;
mod constant_arrays;
mod derivation;
mod exclusions;
mod follower;
mod formulas;
mod game;
mod groups;
mod induction;
mod instances;
mod leaps;
mod pasted;
mod pinned;
mod second;
mod shortest;
mod solution;
mod solvers;
mod steps;
mod stored;
mod trace;
mod values;

use std::fmt;
use std::ops::Deref;

pub use c_failure::{FailingRun, failing_choices, failing_run, is_portable};
pub use c_proof::{Argument, Ground, Unreached};
pub use certificate::{Certificate, Confirmers, Script};
pub use chain::{Chain, Detour, Instance, Relation, Step, composed};
pub use coarse::coarse_refutation;
pub use conditions::{Condition, next_step};
pub use derivation::{Derived, Tuple, derivation};
pub use exclusions::{Exclusion, NotExcluded, exclusions};
pub use follower::Follower;
pub use game::{Game, Trap, Viable};
pub use groups::independent_groups;
pub use induction::Induction;
pub use pinned::{PinnedRun, Stipulated};
pub use second::{PATIENCE, Seconding};
pub use shortest::{Grammar, MOST_POINTS, NotShortest, shortest};
pub use solvers::Checker;
pub use steps::Steps;
pub use stored::{read_stored, stored_text};
pub use trace::{failing_streams, failing_trace, recorded_streams};
pub use values::{Assignment, Decision, decide, printed_values, satisfying};

/// A witness that has passed its check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checked<T> {
    witness: T,
    /// Its terms are of the pool that the check was given. Empty where there are none to claim.
    certificate: Certificate,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unproved {
    /// This claim is false.
    Refuted(String),
    Unknown(String),
}

impl<T> Checked<T> {
    fn bare(witness: T) -> Checked<T> {
        Checked { witness, certificate: Certificate::default() }
    }

    pub fn certificate(&self) -> &Certificate {
        &self.certificate
    }

    pub fn into_witness(self) -> T {
        self.witness
    }
}

impl<T> Deref for Checked<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.witness
    }
}

fn require(holds: bool, claim: &str) -> Result<(), Unproved> {
    if holds { Ok(()) } else { Err(Unproved::Refuted(claim.into())) }
}

impl fmt::Display for Unproved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Unproved::Refuted(claim) => write!(f, "the check refuted this claim: {claim}"),
            Unproved::Unknown(reason) => f.write_str(reason),
        }
    }
}
