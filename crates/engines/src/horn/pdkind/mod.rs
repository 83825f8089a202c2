//! Property-directed k-induction (Jovanović and Dutertre, FMCAD 2016), for linear clauses.
//!
//! | idea | where |
//! | --- | --- |
//! | `Push`: facts, each with the states that it is there to exclude | `push` |
//! | `Reachable` and `Explain`, by cores and interpolants | `reach` |
//! | invariants to start from, which are often the whole proof | `conjectures` |

mod conjectures;
mod push;
mod reach;

use conjectures::Conjectures;
use push::Induction;

use super::steps::{self, Found, Job};
use super::{News, Search, Witness};
use crate::Stop;

/// Shares of the time. Conjectures that lead nowhere usually end far sooner.
const CONJECTURING: f64 = 0.8;
const SIFTING: f64 = 0.1;

pub(super) fn solve(search: Search, news: News) -> Result<Witness, Stop> {
    steps::solve(search, news, prove)
}

fn prove(job: &mut Job) -> Result<Found, Stop> {
    let mut conjectures = Conjectures::new(job);
    let part = job.budget.share(CONJECTURING);
    if let Ok(Some(invariant)) = job.within(part, |job| conjectures.prove(job)) {
        return Ok(Found::Invariant(invariant));
    }
    let invariant = job.within(job.budget.share(SIFTING), |job| conjectures.invariant(job));
    drop(conjectures);
    let mut induction = Induction::new(job);
    if let Ok(invariant) = invariant {
        induction.assume(job, invariant);
    }
    induction.search(job)
}
