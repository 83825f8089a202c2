//! Predicate abstraction, refined by spurious counterexamples.
//!
//! Here a *predicate* is a formula that the abstraction tracks, and the clauses' own predicates
//! are called *relations*.
//!
//! | idea | where |
//! | --- | --- |
//! | an abstract reachability graph for Horn clauses (Rümmer, Hojjat and Kuncak, CAV 2013) | `graph` |
//! | Cartesian posts, by monadic predicate abstraction | `post`, `slice` |
//! | a state for each way through a large clause, as models find them | `path` |
//! | the spurious step, and redoing only what follows it (Henzinger et al., POPL 2002) | `tree` |
//! | new predicates from interpolants | `refine`, `separate`, `candidates` |

mod candidates;
mod graph;
mod path;
mod post;
mod refine;
mod rule;
mod scribe;
mod separate;
mod slice;
mod tree;

use entail_logic::{Op, Pool, Term};
use entail_solver::{Answer, Budget, Solver};
use entail_systems::Solution;

use self::graph::Graph;
use self::post::{Post, Posts};
use self::refine::Refiner;
use self::rule::Rule;
use self::scribe::Scribe;
use self::separate::Separator;
use self::tree::{Finding, Trees};
use super::{News, Search, Witness};
use crate::recording::Abstraction;
use crate::{Stop, tuning};

/// These bound its memory.
const MOST_TERMS: usize = 600_000;
const MOST_STATES: usize = 50_000;
const BEYOND_EVALUATION: Stop = Stop::Incomplete("cegar could not evaluate a model of the clauses");

pub(super) fn solve(search: Search, news: News) -> Result<Witness, Stop> {
    let Search { context, pool, system, settings, budget } = search;
    let terms = system.terms();
    if terms.iter().any(|&term| pool.binder_depth(term) > 0) {
        return Err(Stop::Incomplete("cegar needs clauses without quantifiers"));
    }
    let (is_linear, limit) = (tuning::is_linear(pool, &terms), pool.term_count() + MOST_TERMS);
    let is_scalar = |&term: &Term| {
        pool.is_bool(term) || pool.sort(term).is_numeric() || pool.sort(term).width().is_some()
    };
    let has_only_scalars = pool.postorder(&terms).iter().all(is_scalar);
    let solver = || {
        let mut solver = tuning::solver(context, is_linear, settings.seed);
        if has_only_scalars && is_linear {
            // Tracking which atoms matter costs more than it saves, unless they bring axioms.
            solver.set_number("relevancy", 0);
        }
        solver
    };
    let proved = news(pool);
    // An invariant with cases would multiply the ways through each clause.
    let known = conjunctions(pool, system.predicates.len(), &proved, is_literal);
    let rules: Vec<Rule> =
        system.clauses.iter().map(|clause| Rule::new(pool, system, clause, &known)).collect();
    let separator = Separator { before: solver(), after: solver() };
    let mut refiner = Refiner::new(pool, system, &rules, separator);
    let (mut graph, mut posts) = (Graph::new(system), Posts::new(rules, &solver));
    let (mut trees, mut scribe) =
        (Trees::new(system, solver()), Scribe::new(&settings.recorder, system));

    while let Some(task) = graph.next_task() {
        if pool.term_count() > limit || graph.states.len() > MOST_STATES {
            return Err(Stop::Bound("the abstraction reached its largest size".into()));
        }
        match posts.next(pool, &mut graph, task, budget)? {
            Post::Done => continue,
            Post::Covered(state) => {
                scribe.covered(&graph, task, state);
                graph.cover(task, state);
            }
            Post::New(state) => {
                scribe.abstracted(pool, &graph, state);
                graph.cover(task, state);
            }
            Post::Failure(edge) => {
                scribe.path(Abstraction::Path, &graph, &edge, None);
                let nodes = match trees.examine(pool, (&graph, &posts.rules), &edge, budget)? {
                    Finding::Spurious(nodes) => nodes,
                    Finding::Real(derivation) => {
                        scribe.path(Abstraction::Real, &graph, &edge, None);
                        return Ok(Witness::Unsafe(derivation));
                    }
                };
                scribe.path(
                    Abstraction::Spurious,
                    &graph,
                    &edge,
                    nodes.last().and_then(|it| it.state),
                );
                let refinement = refiner.refine(pool, (&mut graph, &mut trees), nodes, budget)?;
                scribe.refined(pool, &refinement);
            }
        }
        graph.reopen(task);
    }
    scribe.closed();
    let proved = conjunctions(pool, system.predicates.len(), &proved, |_, _| true);
    let definition = |(relation, proved)| {
        let reached = graph.reached(pool, relation);
        pool.and([proved, reached])
    };
    Ok(Witness::Safe(Solution(proved.into_iter().enumerate().map(definition).collect())))
}

/// For each relation, those conjuncts of its formulas that are wanted.
fn conjunctions(
    pool: &mut Pool,
    relations: usize,
    formulas: &[(usize, Term)],
    is_wanted: fn(&Pool, Term) -> bool,
) -> Vec<Term> {
    let mut all = vec![Vec::new(); relations];
    for &(relation, formula) in formulas {
        all[relation].extend(pool.conjuncts(formula).into_iter().filter(|&it| is_wanted(pool, it)));
    }
    all.into_iter().map(|conjuncts| pool.and(conjuncts)).collect()
}

fn is_literal(pool: &Pool, formula: Term) -> bool {
    let atom = if pool.op(formula) == Op::Not { pool.args(formula)[0] } else { formula };
    pool.binder_depth(atom) == 0 && !pool.args(atom).iter().any(|&it| pool.is_bool(it))
}

fn is_satisfiable(
    solver: &mut Solver,
    pool: &Pool,
    assumptions: &[Term],
    budget: &Budget,
) -> Result<bool, Stop> {
    match solver.check_assuming(pool, assumptions, budget) {
        Answer::Unknown(reason) => Err(Stop::of_solver(reason)),
        answer => Ok(answer == Answer::Sat),
    }
}
