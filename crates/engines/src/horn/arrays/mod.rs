//! Invariants about all elements of an array.
//!
//! A fact speaks of one arbitrary index, and holds for every value of that. Stages guess facts and
//! keep the inductive ones, and each builds on those before it.
//!
//! | step | where |
//! | --- | --- |
//! | a clause as simple paths, without wrapping | `paths` |
//! | what the paths read and write, said of any index | `words`, `mining` |
//! | clauses about a few cells, which need no quantifier | `abstraction` |
//! | which property holds between which bounds | `ranges` |
//! | equations and bounds from runs | `shapes` |

mod abstraction;
mod mining;
mod paths;
mod ranges;
mod shapes;
mod words;

use std::time::Duration;

use abstraction::Knowledge;
use entail_logic::{Pool, Sort, Term};
use entail_solver::{Budget, Context};
use words::Words;

use super::invariants::{Round, multiplies};
use super::runs::Runs;
use super::{Features, News, Search, Witness};
use crate::Stop;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    /// Facts about numbers and single elements.
    Scalars(Round),
    /// Properties from the clauses, between bounds from the clauses.
    Ranges { is_wide: bool },
    /// Equations of this degree between an index and its elements.
    Shapes(usize),
}

const PLAIN: Stage = Stage::Scalars(Round::Plain);
const NARROW: Stage = Stage::Ranges { is_wide: false };
const STAGES: &[Stage] = &[
    PLAIN,
    NARROW,
    PLAIN,
    Stage::Shapes(1),
    NARROW,
    PLAIN,
    Stage::Scalars(Round::Polynomial(2)),
    Stage::Scalars(Round::Guards),
    Stage::Ranges { is_wide: true },
    PLAIN,
    Stage::Shapes(2),
    Stage::Scalars(Round::Polynomial(3)),
    NARROW,
];
/// What one stage gets, of the time that is left.
const STAGE_SHARE: f64 = 0.45;
const RUNS: usize = 12;
const RUN_LENGTH: usize = 80;
const RUNNING: Duration = Duration::from_millis(30);

/// What each stage works with.
struct Workshop<'a> {
    context: &'a Context,
    knowledge: Knowledge<'a>,
    runs: Runs<'a>,
}

fn is_array(pool: &Pool, term: Term) -> bool {
    matches!(pool.sort(term), Sort::Array(parts) if parts.0 == Sort::Int)
}

pub(super) fn solve(search: Search, news: News) -> Result<Witness, Stop> {
    let Search { context, pool, system, settings, budget } = search;
    if !Features::of(pool, system).has_arrays {
        return Err(Stop::Incomplete("no loop or call keeps an array with integer indices"));
    }
    let mut runs = Runs::new(context, pool, system, settings.seed);
    if let Some(derivation) = runs.explore(pool, RUNS, RUN_LENGTH, &budget.within(RUNNING)) {
        return Ok(Witness::Unsafe(derivation));
    }
    let mut workshop = Workshop { context, knowledge: Knowledge::new(pool, system), runs };
    let paths = paths::of_system(pool, system, budget);
    let multiplies = multiplies(pool, &system.terms());
    // Each stage that has run, with how much was known at its end.
    let mut done: Vec<(Stage, usize)> = Vec::new();
    for &stage in STAGES {
        news(pool).into_iter().for_each(|(at, fact)| workshop.knowledge.learn(at, [fact]));
        let before = workshop.knowledge.count();
        let is_polynomial =
            matches!(stage, Stage::Shapes(2..) | Stage::Scalars(Round::Polynomial(_)));
        if budget.is_spent() || is_polynomial && !multiplies || done.contains(&(stage, before)) {
            continue;
        }
        let words = words::of_paths(pool, &workshop.knowledge, &paths, budget);
        let facts = workshop.guess(pool, stage, &words, &budget.share(STAGE_SHARE));
        for (predicate, facts) in facts.into_iter().flatten().enumerate() {
            workshop.knowledge.learn(predicate, facts);
        }
        let is_first = done.is_empty();
        done.push((stage, workshop.knowledge.count()));
        if (is_first || workshop.knowledge.count() > before)
            && let Some(solution) = workshop.knowledge.solution(context, pool, budget)
        {
            return Ok(Witness::Safe(solution));
        }
    }
    Err(match budget.is_spent() {
        true => Stop::OutOfTime,
        false => Stop::Incomplete("the guessed facts about arrays do not rule out the queries"),
    })
}

impl Workshop<'_> {
    /// For each predicate, new facts that are inductive given the known ones.
    fn guess(
        &mut self,
        pool: &mut Pool,
        stage: Stage,
        words: &[Words],
        budget: &Budget,
    ) -> Option<Vec<Vec<Term>>> {
        match stage {
            Stage::Scalars(round) => self.scalar_facts(pool, words, round, budget),
            Stage::Ranges { is_wide } => self.range_facts(pool, words, is_wide, budget),
            Stage::Shapes(degree) => self.shape_facts(pool, words, degree, budget),
        }
    }
}
