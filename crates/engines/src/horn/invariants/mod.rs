//! Invariants guessed from random runs, in rounds of ever richer shapes.

mod listing;
mod questions;
mod vocabulary;

use std::time::Duration;

use entail_logic::{Pool, Term};
use entail_solver::{Budget, Context, Solver};
use entail_systems::{HornSystem, Solution};
pub(super) use questions::{inductive, state};
pub use vocabulary::{Round, Words, multiplies, words};

use super::needed::needed;
use super::runs::Runs;
use super::{Search, Witness};
use crate::Stop;
use crate::guess::{Guess, Vocabulary};
use crate::plans::share;

/// A round, after further runs: how many, how long, and in how many milliseconds at most.
pub type Stage = (Round, usize, usize, u64);

pub const STAGES: [Stage; 8] = [
    (Round::Plain, 12, 20, 20),
    (Round::Polynomial(2), 150, 20, 200),
    (Round::Locations, 60, 100, 100),
    (Round::Guards, 3, 500, 30),
    (Round::Polynomial(3), 300, 20, 200),
    (Round::Phases, 20, 30_000, 500),
    (Round::Parities, 0, 0, 0),
    (Round::Wide, 0, 0, 0),
];
const LAST_RUNS: Duration = Duration::from_secs(2);
const SAMPLES: usize = 400;
/// So many facts that prove nothing would only slow the other engines down.
const MOST_FACTS: usize = 400;

/// Formulas, each with its predicate.
type Facts = [(usize, Term)];

/// `proved` gets the facts that each round adds.
pub(super) fn solve(search: Search, proved: impl Fn(&Pool, &Facts)) -> Result<Witness, Stop> {
    let Search { context, pool, system, settings, budget } = search;
    let (mut runs, words) = (Runs::new(context, pool, system, settings.seed), words(pool, system));
    let mut known = Solution(vec![Term::TRUE; words.len()]);
    let multiplies = multiplies(pool, &system.terms());
    let mut tried: Vec<Vec<Vocabulary>> = Vec::new();
    for (round, count, length, time) in STAGES {
        if budget.is_spent() || matches!(round, Round::Polynomial(_)) && !multiplies {
            continue;
        }
        let running = budget.within(Duration::from_millis(time));
        if let Some(derivation) = runs.explore(pool, count, length, &running) {
            return Ok(Witness::Unsafe(derivation));
        }
        let vocabularies: Vec<_> = words.iter().map(|w| w.vocabulary(pool, round)).collect();
        if tried.contains(&vocabularies) {
            continue;
        }
        tried.push(vocabularies.clone());
        let part = budget.share(if round == Round::Locations {
            share::GUESS_BY_LOCATION
        } else {
            share::GUESS
        });
        let facts = guess(context, pool, (system, &known), &runs, vocabularies, &part);
        let (mut stronger, mut new) = (known.clone(), Vec::new());
        for (predicate, mut facts) in facts.into_iter().flatten().enumerate() {
            let old = pool.conjuncts(known.0[predicate]);
            facts.retain(|fact| !old.contains(fact));
            new.extend(facts.iter().map(|&fact| (predicate, fact)));
            stronger.0[predicate] = pool.and(old.into_iter().chain(facts));
        }
        if let Some(solution) = needed(context, pool, system, &stronger, budget) {
            return Ok(Witness::Safe(solution));
        }
        if new.len() <= MOST_FACTS {
            proved(pool, &new);
            known = stronger;
        }
    }
    if let Some(solution) = listing::solution(context, pool, system, &budget.share(share::LISTING))
    {
        return Ok(Witness::Safe(solution));
    }
    match runs.explore(pool, usize::MAX, 1_000, &budget.within(LAST_RUNS)) {
        Some(derivation) => Ok(Witness::Unsafe(derivation)),
        None if budget.is_spent() => Err(Stop::OutOfTime),
        None => Err(Stop::Incomplete("the guessed invariants do not rule out the queries")),
    }
}

/// What one stage proves of a system with one predicate, given what is known of that. The guess
/// starts from the runs of `sampled`, whose states the system must have too.
pub fn strongest_facts(
    context: &Context,
    pool: &mut Pool,
    ([system, sampled], known, words): ([&HornSystem; 2], &Solution, &Words),
    (round, count, length, time): Stage,
    seed: u32,
    budget: &Budget,
) -> Option<Vec<Term>> {
    let mut runs = Runs::new(context, pool, sampled, seed);
    // A stage without runs of its own expects those of the first.
    let (count, length, time) =
        (count.max(STAGES[0].1), length.max(STAGES[0].2), time.max(STAGES[0].3));
    runs.explore(
        pool,
        count,
        length,
        &budget.share(share::SAMPLING).within(Duration::from_millis(time)),
    );
    let vocabulary = words.vocabulary(pool, round);
    guess(context, pool, (system, known), &runs, vec![vocabulary], budget)?.pop()
}

/// The largest subset of some facts about the one predicate that is inductive, given what is known.
pub fn inductive_subset(
    solver: &mut Solver,
    pool: &mut Pool,
    (system, known): (&HornSystem, &Solution),
    facts: Vec<Term>,
    budget: &Budget,
) -> Option<Vec<Term>> {
    inductive(solver, pool, system, known, vec![facts], budget)?.pop()
}

/// For each predicate, the facts that all samples satisfy and that are inductive.
fn guess(
    context: &Context,
    pool: &mut Pool,
    (system, known): (&HornSystem, &Solution),
    runs: &Runs,
    vocabularies: Vec<Vocabulary>,
    budget: &Budget,
) -> Option<Vec<Vec<Term>>> {
    let mut guesses = Vec::new();
    for (predicate, vocabulary) in vocabularies.into_iter().enumerate() {
        let mut guess = Guess::new(vocabulary);
        for values in runs.samples(predicate, SAMPLES).take_while(|_| !budget.is_spent()) {
            let state = state(pool, &system.predicates[predicate], values);
            guess.admit(pool, &state, true);
        }
        guesses.push(guess);
    }
    inductive(&mut context.incremental_solver(), pool, system, known, guesses, budget)
}
