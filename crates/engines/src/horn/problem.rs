//! Clauses as the engines get them: preprocessed once, and with the invariants proved so far.

use std::sync::Mutex;

use entail_logic::{Pool, Term};
use entail_solver::cores::{self, Weight};
use entail_systems::{HornSystem, Solution};

use super::needed::needed;
use super::passes::{Reduced, preprocess};
use super::pdr::{self, Statistics};
use super::{Witness, bmc, induction, invariants, spacer};
use crate::plans::share;
use crate::schedule::Lane;
use crate::{Settings, Stop, Strategy, locked, wire};

/// In `auto`, PDR has a worker for each core that the other engines leave.
const CORES_OF_OTHERS: usize = 2;

/// Formulas with their predicates. They are inductive together at all times.
type Proved = Mutex<Vec<(usize, Vec<String>)>>;

/// Each engine works on it with its own copy of the pool in which it was made.
pub struct Problem {
    reduced: Reduced,
    proved: Proved,
    statistics: Mutex<Option<Statistics>>,
}

impl Problem {
    pub fn new(pool: &mut Pool, system: &HornSystem) -> Problem {
        let (proved, statistics) = Default::default();
        Problem { reduced: preprocess(pool, system), proved, statistics }
    }

    pub fn given(&self) -> &HornSystem {
        &self.reduced.given
    }

    /// If PDR has run to its end.
    pub fn statistics(&self) -> Option<Statistics> {
        *locked(&self.statistics)
    }

    /// One engine's witness, carried back to the clauses as they were given.
    pub fn solve<F>(
        &self,
        engine: Strategy,
        pool: &mut Pool,
        settings: &Settings,
        lane: &Lane<F>,
    ) -> Result<Witness, Stop> {
        let mut settings = settings.clone();
        settings.seed = settings.seed.wrapping_add(lane.turns);
        if settings.engine == Strategy::Auto {
            settings.threads = settings.threads.saturating_sub(CORES_OF_OTHERS).max(1);
        }
        let (context, reduced) = (&**lane.context, &self.reduced);
        let found = self.search(engine, pool, (&reduced.system, &self.proved), &settings, lane)?;
        let finishing = cores::hold(Weight::Finish);
        let carried = match found {
            Witness::Safe(solution) => {
                reduced.solution(context, pool, &solution, lane.finishing).map(Witness::Safe)
            }
            Witness::Unsafe(derivation) => {
                reduced.derivation(context, pool, &derivation, lane.finishing).map(Witness::Unsafe)
            }
        };
        drop(finishing);
        // Where the passes have no way back, the engine does without them.
        carried.map_or_else(
            || self.search(engine, pool, (&reduced.given, &Proved::default()), &settings, lane),
            Ok,
        )
    }

    fn search<F>(
        &self,
        engine: Strategy,
        pool: &mut Pool,
        (system, proved): (&HornSystem, &Proved),
        settings: &Settings,
        lane: &Lane<F>,
    ) -> Result<Witness, Stop> {
        let (context, budget, seed, mut seen) = (&**lane.context, &lane.budget, settings.seed, 0);
        let mut news = |pool: &mut Pool| {
            let texts = locked(proved)[seen..].to_vec();
            seen += texts.len();
            let read =
                |(at, text): (usize, Vec<String>)| Some((at, wire::decode(pool, &text).pop()?));
            texts.into_iter().filter_map(read).collect::<Vec<_>>()
        };
        let witness = match engine {
            Strategy::Dss => Err(Stop::Incomplete("the engine dss needs a program")),
            Strategy::Bmc => bmc::solve(context, pool, system, budget).map(Witness::Unsafe),
            Strategy::KInduction => induction::solve(context, pool, system, settings, budget),
            Strategy::Invariants => {
                invariants::solve(context, pool, system, seed, budget, &mut |pool, facts| {
                    let texts = facts.iter().map(|&(at, fact)| (at, wire::encode(pool, &[fact])));
                    locked(proved).extend(texts);
                })
            }
            Strategy::Spacer => {
                let known = news(pool);
                with_invariants(pool, system, &known, |pool, system| {
                    spacer::solve(context, pool, system, seed, budget)
                })
            }
            Strategy::Pdr | Strategy::Auto => {
                let (witness, counts) =
                    pdr::solve(context, pool, system, settings, budget, &mut news);
                *locked(&self.statistics) = Some(counts);
                witness
            }
        };
        match witness? {
            // Most of what was guessed plays no part in the proof.
            Witness::Safe(all) if seen > 0 => {
                let (_core, cutting) =
                    (cores::hold(Weight::Finish), lane.finishing.share(share::CUTTING));
                Ok(Witness::Safe(needed(context, pool, system, &all, &cutting).unwrap_or(all)))
            }
            other => Ok(other),
        }
    }
}

/// Solves the system in which each premise is known to satisfy its predicate's invariants.
fn with_invariants(
    pool: &mut Pool,
    system: &HornSystem,
    invariants: &[(usize, Term)],
    solve: impl FnOnce(&mut Pool, &HornSystem) -> Result<Witness, Stop>,
) -> Result<Witness, Stop> {
    let mut known = vec![Vec::new(); system.predicates.len()];
    invariants.iter().for_each(|&(predicate, fact)| known[predicate].push(fact));
    let known: Vec<Term> = known.into_iter().map(|facts| pool.and(facts)).collect();
    let mut stronger = system.clone();
    for clause in &mut stronger.clauses {
        let facts = clause.body.iter().map(|it| system.instance(pool, it, known[it.predicate]));
        let parts: Vec<Term> = facts.chain([clause.constraint]).collect();
        clause.constraint = pool.and(parts);
    }
    match solve(pool, &stronger)? {
        Witness::Safe(found) => {
            let both =
                found.0.into_iter().zip(known).map(|(found, known)| pool.and([known, found]));
            Ok(Witness::Safe(Solution(both.collect())))
        }
        other => Ok(other),
    }
}
