//! Verification of transition systems.
//!
//! | idea | where |
//! | --- | --- |
//! | shortest counterexamples, and the base case | `bmc` |
//! | the induction step over distinct states (Franzén, BMC 2005) | `induction` |
//! | guarded constraints for `if` (the same) | `unroll` |
//! | invariants guessed from runs | `invariants` |
//! | the Horn clause engines | `reachability` |
//! | the engines side by side | `board`, `referee` |
//! | many properties, by what they depend on | `groups` |

mod bmc;
mod board;
mod dead_ends;
mod groups;
mod induction;
mod invariants;
mod minimal;
mod reachability;
mod referee;
mod unroll;

pub use dead_ends::{ending_assumption, longest_run};
use entail_check::{Certificate, Checked, Induction};
use entail_logic::Pool;
use entail_systems::{Trace, TransitionSystem};
pub use groups::check_system;
pub(crate) use induction::{Inducted, induct};
pub use minimal::{Core, validity_core};

use self::board::{Board, Claim, Seat};
use crate::schedule::{Engine, Lane};
use crate::timeline::Label;
use crate::{Settings, Stop, Strategy};

/// What is known of one property.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    /// Checked against the whole system.
    Safe { engine: Strategy, proof: Checked<Induction> },
    /// Replayed on the whole system. The property is false at the last step.
    Unsafe { engine: Strategy, trace: Checked<Trace> },
    /// No run of up to `depth` steps breaks it.
    Unknown { reason: Stop, depth: usize, counterexample_to_induction: Option<Trace> },
}

/// Of all the safe properties. It is for the caller to have it seconded.
pub fn certificate(findings: &[Finding]) -> Certificate {
    let (mut certificate, mut proofs) = (Certificate::default(), Vec::<&Induction>::new());
    for finding in findings {
        if let Finding::Safe { proof, .. } = finding
            && !proofs.contains(&&**proof)
        {
            proofs.push(proof);
            certificate.append(proof.certificate());
        }
    }
    certificate
}

#[derive(Clone, Copy)]
pub(crate) enum Search {
    Base,
    /// It waits for a `Base` beside it.
    Step,
    /// Base and step in turns.
    Alternating,
    /// The same, for just long enough to show that it fails.
    Unaided,
    Guesses,
    Clauses(Strategy),
}

pub(crate) struct Task {
    pool: Pool,
    system: TransitionSystem,
    settings: Settings,
    board: Board,
}

impl Engine<Task> for Search {
    type Found = Claim;

    fn label(self, _: &Task) -> Label {
        let engine = match self {
            Search::Base => Strategy::Bmc,
            Search::Step | Search::Alternating | Search::Unaided => Strategy::KInduction,
            Search::Guesses => Strategy::Invariants,
            Search::Clauses(engine) => engine,
        };
        engine.name().into()
    }

    fn search(self, task: &Task, lane: &Lane<Claim>) -> Result<(), Stop> {
        let (Task { system, settings, board, .. }, pool) = (task, &mut task.pool.clone());
        let (context, budget, tell) = (&**lane.context, &lane.budget, lane.tell);
        let seat = &mut Seat { context, pool, settings, budget, board, tell, facts: Vec::new() };
        let ended = match self {
            Search::Base => bmc::run(seat, system),
            Search::Step => induction::beside_a_base(seat, system),
            Search::Alternating => induction::alternating(seat, system),
            Search::Unaided => induction::unaided(seat, system),
            Search::Guesses => invariants::run(seat, system),
            Search::Clauses(engine) => reachability::run(engine, seat, system, lane),
        };
        if board.open().is_empty() { Ok(()) } else { ended.and(Err(Stop::OutOfTime)) }
    }
}
