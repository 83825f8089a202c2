//! Generalised property-directed reachability, in parallel.
//!
//! | idea | where |
//! | --- | --- |
//! | frames of lemmas, the "may" summaries (Hoder and Bjørner, SAT 2012) | `frames` |
//! | facts, the "must" summaries (Komuravelli, Gurfinkel and Chaki, CAV 2014) | `worker/expand` |
//! | inductive generalisation (Bradley, VMCAI 2011), and sums of bounds | `worker/generalise` |
//! | stage 1 of Chaki, Gurfinkel and Karimi's proposal: a shared graph | `obligations` |
//! | stage 2: reference counts, and interrupts | `obligations`, `crew` |
//! | stage 3: subsumption and minimisation | `frames`, `worker` |
//!
//! The coordinator holds all shared state and no solver. Workers hold solvers and only copies.

mod coordinator;
mod crew;
mod derivation;
mod frames;
mod helper;
mod messages;
mod obligations;
mod scribe;
mod worker;

use coordinator::{Coordinator, Ending};
use crew::{Crew, Inline, Threads};
use entail_logic::{Pool, Term};
use entail_systems::Solution;
pub use helper::help;
use scribe::Scribe;
use worker::Worker;

use super::{Search, Witness};
use crate::{Stop, wire};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    pub obligations_made: u64,
    /// Needed by a further parent while they were open.
    pub obligations_shared: u64,
    /// Dropped unanswered, since nobody needed them any more.
    pub obligations_cancelled: u64,
    pub lemmas_learned: u64,
    pub lemmas_dropped: u64,
    /// No derivation of `false` is this low.
    pub depth: usize,
}

/// `invariants` is asked now and then for formulas over a predicate's parameters that others have
/// proved meanwhile. All that it has given must be inductive together.
pub fn solve(
    Search { context, pool, system, settings, budget }: Search,
    invariants: &mut dyn FnMut(&mut Pool) -> Vec<(usize, Term)>,
) -> (Result<Witness, Stop>, Statistics) {
    let budget = budget.part();
    let mut crew: Box<dyn Crew> = if settings.threads > 1 {
        Box::new(Threads::start(pool, system, settings, &budget))
    } else {
        Box::new(Inline::new(Worker::new(pool.clone(), system.clone(), settings.seed), &budget))
    };
    let scribe = Scribe::new(&settings.recorder, system, crew.size());
    let mut coordinator = Coordinator::new(system.predicates.len(), crew.size(), scribe);
    let ending = coordinator.run(&mut *crew, &mut || {
        let proved = invariants(pool);
        let unreachable = |(predicate, invariant)| {
            let outside = pool.not(invariant);
            (predicate, wire::encode(pool, &pool.conjuncts(outside)))
        };
        proved.into_iter().map(unreachable).collect()
    });
    let outcome = match ending {
        Ending::Inductive => {
            let definition = |predicate| {
                let lemmas = coordinator.frames.invariant(predicate).map(|cube| {
                    let literals = wire::decode(pool, cube);
                    let cube = pool.and(literals);
                    pool.not(cube)
                });
                let lemmas: Vec<Term> = lemmas.collect();
                pool.and(lemmas)
            };
            Ok(Witness::Safe(Solution((0..system.predicates.len()).map(definition).collect())))
        }
        Ending::Derived => derivation::concretise(
            Search { context, pool, system, settings, budget: &budget },
            &coordinator.facts,
        )
        .map(Witness::Unsafe)
        .ok_or(Stop::unconfirmed("no values were found for the derivation")),
        Ending::GaveUp(stop) => Err(stop),
    };
    budget.cancel();
    (outcome, coordinator.statistics())
}
