//! Clauses as the engines get them: preprocessed once, and with the invariants proved so far.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::sleep;
use std::time::Duration;

use entail_logic::Pool;
use entail_logic::smtlib::term_text;
use entail_solver::cores::{self, Weight};
use entail_systems::HornSystem;

use super::needed::needed;
use super::passes::{Reduced, given_derivation, given_solution, preprocess};
use super::pdr::{self, Statistics};
use super::{
    Features, Search, Witness, acceleration, arrays, bmc, cegar, folds, induction, invariants,
    pdkind, spacer, tpa,
};
use crate::plans::share;
use crate::schedule::Lane;
use crate::{Settings, Stop, Strategy, locked, wire};

/// In `auto`, PDR has a worker for each core that the other engines leave.
const CORES_OF_OTHERS: usize = 2;
/// How soon an engine that waits notices the end of the race.
const LOOK: Duration = Duration::from_millis(5);

/// Formulas with their predicates. They are inductive together at all times.
type Proved = Mutex<Vec<(usize, String)>>;

/// Each engine works on it with its own copy of the pool in which it was made.
pub struct Problem {
    reduced: Reduced,
    proved: Proved,
    /// Whether some engine has found a witness.
    is_answered: AtomicBool,
    statistics: Mutex<Option<Statistics>>,
}

impl Problem {
    pub fn new(pool: &mut Pool, system: &HornSystem) -> Problem {
        let (proved, is_answered, statistics) = Default::default();
        Problem { reduced: preprocess(pool, system), proved, is_answered, statistics }
    }

    pub fn given(&self) -> &HornSystem {
        &self.reduced.given
    }

    /// Of what the passes have left.
    pub fn features(&self, pool: &Pool) -> Features {
        Features::of(pool, &self.reduced.system)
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
        let (context, settings, budget) = (&**lane.context, &settings, &lane.budget);
        let Problem { reduced, proved, .. } = self;
        if engine == Strategy::Folds {
            // Inlining would put folds under quantifiers, where the check cannot unfold them.
            return folds::solve(Search {
                context,
                pool,
                system: &reduced.given,
                settings,
                budget,
            });
        }
        let search = Search { context, pool, system: &reduced.system, settings, budget };
        let (found, has_assumed) = self.search(engine, search, (proved, lane.turns > 0))?;
        if self.is_answered.swap(true, Relaxed) {
            // The first witness will most likely do, and is soonest checked without a rival.
            let waiting = lane.finishing.share(share::RESERVE);
            cores::idle(|| {
                while !waiting.is_spent() {
                    sleep(LOOK)
                }
            });
        }
        let (finishing, rest) = (cores::hold(Weight::Finish), lane.finishing);
        let carried = match found {
            Witness::Safe(all) => {
                // Most of what was guessed plays no part in the proof.
                let cutting = rest.share(share::CUTTING);
                let cut =
                    has_assumed.then(|| needed(context, pool, &reduced.system, &all, &cutting));
                given_solution(reduced, context, pool, &cut.flatten().unwrap_or(all), rest)
                    .map(Witness::Safe)
            }
            Witness::Unsafe(steps) => {
                given_derivation(reduced, context, pool, &steps, rest).map(Witness::Unsafe)
            }
            Witness::Long(_) => None,
        };
        drop(finishing);
        // Where the passes have no way back, the engine does without them.
        let search = Search { context, pool, system: &reduced.given, settings, budget };
        carried.map_or_else(|| Ok(self.search(engine, search, (&Proved::default(), false))?.0), Ok)
    }

    /// With whether it builds on what other engines have proved.
    fn search(
        &self,
        engine: Strategy,
        search: Search,
        (proved, is_again): (&Proved, bool),
    ) -> Result<(Witness, bool), Stop> {
        let mut seen = 0;
        let mut news = |pool: &mut Pool| {
            let texts = locked(proved)[seen..].to_vec();
            seen += texts.len();
            let read = |(at, text): (usize, String)| Some((at, wire::term(pool, &text)?));
            texts.into_iter().filter_map(read).collect::<Vec<_>>()
        };
        let witness = match engine {
            Strategy::Dss => Err(Stop::Incomplete("the engine dss needs a program")),
            Strategy::Bmc => bmc::solve(search).map(Witness::Unsafe),
            Strategy::PdKind => pdkind::solve(search, &mut news),
            Strategy::Tpa => tpa::solve(search, &mut news),
            Strategy::Cegar => cegar::solve(search, &mut news),
            Strategy::Acceleration => acceleration::solve(search, &mut news),
            Strategy::Arrays => arrays::solve(search, &mut news),
            Strategy::Folds => folds::solve(search),
            Strategy::KInduction => induction::solve(search),
            Strategy::Invariants => invariants::solve(search, |pool, facts| {
                locked(proved).extend(facts.iter().map(|&(at, fact)| (at, term_text(pool, fact))));
            }),
            Strategy::Spacer => {
                let known = news(search.pool);
                spacer::solve(search, &known, is_again)
            }
            Strategy::Pdr | Strategy::Auto => {
                let (witness, counts) = pdr::solve(search, &mut news);
                *locked(&self.statistics) = Some(counts);
                witness
            }
        };
        Ok((witness?, seen > 0))
    }
}
