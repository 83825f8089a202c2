//! Engines that take turns on one thread, and the invariants that all threads share.

use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use entail_logic::{Pool, Term};
use entail_solver::{Budget, Context};
use entail_systems::{HornSystem, Solution};

use super::needed::needed;
use super::pdr::{self, Statistics};
use super::{Outcome, bmc, induction, invariants, spacer};
use crate::{Settings, Strategy, wire};

/// After a longer turn a lane starts afresh, to free memory. That would cost more than a short one.
const SHORT_TURN: Duration = Duration::from_secs(1);
/// Freeing a context takes a core, which the check of a witness needs first.
const BEFORE_FREEING: Duration = Duration::from_millis(100);

/// When a thread starts, and its engines, each with its share of the time that is then left.
pub(super) type Plan = (Duration, Vec<(Strategy, f64)>);

pub(super) struct Report {
    pub engine: Strategy,
    /// The definitions of a solution are terms of the lane's pool, so they come as `texts`.
    pub outcome: Outcome,
    pub texts: Vec<String>,
    pub statistics: Option<Statistics>,
}

/// Proved formulas with their predicates. They are inductive together at all times.
#[derive(Default)]
pub(super) struct Proved(Mutex<Vec<(usize, Vec<String>)>>);

impl Proved {
    fn add(&self, pool: &Pool, facts: &[(usize, Term)]) {
        let texts: Vec<_> =
            facts.iter().map(|&(p, fact)| (p, wire::encode(pool, &[fact]))).collect();
        self.0.lock().unwrap_or_else(PoisonError::into_inner).extend(texts);
    }

    /// Those after the `seen` ones, which they join.
    fn news(&self, pool: &mut Pool, seen: &mut usize) -> Vec<(usize, Term)> {
        let texts = self.0.lock().unwrap_or_else(PoisonError::into_inner)[*seen..].to_vec();
        *seen += texts.len();
        let read = |(predicate, text): (usize, Vec<String>)| {
            Some((predicate, wire::decode(pool, &text).pop()?))
        };
        texts.into_iter().filter_map(read).collect()
    }
}

#[derive(Clone)]
pub(super) struct Lane {
    pub pool: Pool,
    pub system: Arc<HornSystem>,
    pub settings: Settings,
    pub proved: Arc<Proved>,
    pub budget: Budget,
    pub reports: Sender<Report>,
}

impl Lane {
    pub fn run(mut self, (delay, turns): Plan) {
        std::thread::sleep(delay.min(self.budget.remaining() / 8));
        let mut tools = None;
        for (engine, share) in turns {
            if self.budget.is_spent() {
                break;
            }
            let (context, pool) = tools.get_or_insert_with(|| (Context::new(), self.pool.clone()));
            let started = Instant::now();
            let (outcome, statistics) = self.turn(context, pool, engine, &self.budget.share(share));
            let texts = match &outcome {
                Outcome::Safe(solution) => wire::encode(pool, &solution.0),
                _ => Vec::new(),
            };
            let is_last = !matches!(outcome, Outcome::Unknown(_));
            if self.reports.send(Report { engine, outcome, texts, statistics }).is_err() || is_last
            {
                break;
            }
            // An engine that comes again takes another way.
            self.settings.seed = self.settings.seed.wrapping_add(1);
            tools.take_if(|_| started.elapsed() > SHORT_TURN);
        }
        drop(self);
        std::thread::sleep(BEFORE_FREEING);
    }

    fn turn(
        &self,
        context: &Context,
        pool: &mut Pool,
        engine: Strategy,
        budget: &Budget,
    ) -> (Outcome, Option<Statistics>) {
        let (system, settings, seed) = (&*self.system, &self.settings, self.settings.seed);
        let (mut seen, mut statistics) = (0, None);
        let outcome = match engine {
            Strategy::Dss => Outcome::Unknown("the engine dss is for C alone".into()),
            Strategy::Bmc => bmc::solve(context, pool, system, budget),
            Strategy::KInduction => induction::solve(context, pool, system, settings, budget),
            Strategy::Invariants => {
                let mut share = |pool: &Pool, facts: &[_]| self.proved.add(pool, facts);
                invariants::solve(context, pool, system, seed, budget, &mut share)
            }
            Strategy::Spacer => {
                let known = self.proved.news(pool, &mut seen);
                with_invariants(pool, system, &known, |pool, system| {
                    spacer::solve(context, pool, system, seed, budget)
                })
            }
            Strategy::Pdr | Strategy::Auto => {
                let mut news = |pool: &mut Pool| self.proved.news(pool, &mut seen);
                let (outcome, counts) =
                    pdr::solve(context, pool, system, settings, budget, &mut news);
                statistics = Some(counts);
                outcome
            }
        };
        let outcome = match outcome {
            // Most of what was guessed plays no part in the proof.
            Outcome::Safe(all) if seen > 0 => Outcome::Safe(
                needed(context, pool, system, &all, &self.budget.share(0.3)).unwrap_or(all),
            ),
            other => other,
        };
        (outcome, statistics)
    }
}

/// Solves the system in which each premise is known to satisfy its predicate's invariants.
fn with_invariants(
    pool: &mut Pool,
    system: &HornSystem,
    invariants: &[(usize, Term)],
    solve: impl FnOnce(&mut Pool, &HornSystem) -> Outcome,
) -> Outcome {
    let mut known = vec![Vec::new(); system.predicates.len()];
    invariants.iter().for_each(|&(predicate, fact)| known[predicate].push(fact));
    let known: Vec<Term> = known.into_iter().map(|facts| pool.and(facts)).collect();
    let mut stronger = system.clone();
    for clause in &mut stronger.clauses {
        let facts = clause.body.iter().map(|it| system.instance(pool, it, known[it.predicate]));
        let parts: Vec<Term> = facts.chain([clause.constraint]).collect();
        clause.constraint = pool.and(parts);
    }
    match solve(pool, &stronger) {
        Outcome::Safe(found) => {
            let both =
                found.0.into_iter().zip(known).map(|(found, known)| pool.and([known, found]));
            Outcome::Safe(Solution(both.collect()))
        }
        other => other,
    }
}
