//! Clauses about lists and trees, proved as clauses about numbers: each such argument gives way to
//! its size and other folds (after Katsura and others, SAS 2025). That loses derivations' values,
//! so this engine only proves.

mod abstraction;

use abstraction::Abstraction;
use entail_logic::{Pool, Term};
use entail_solver::{Budget, Context};
use entail_systems::Measure::{self, Greatest, Height, Last, Least, Size, Sorted, Sum};
use entail_systems::{Folds, Solution};

use super::needed::needed;
use super::passes::{given_solution, preprocess};
use super::{Search, Witness, invariants, spacer};
use crate::Stop;

/// The folds of each attempt, and whether it sees the outermost constructor's fields.
const ATTEMPTS: &[(&[Measure], bool)] = &[
    (&[Size], false),
    (&[Size, Sum], false),
    (&[Size, Height], false),
    (&[Size, Last], true),
    (&[Size, Least, Greatest], false),
    (&[Size, Least, Sorted], true),
    (&[Size, Height, Sum, Least, Greatest], true),
];
/// Of the time that is left: one attempt, and within that Spacer alone and the guesses.
const ATTEMPT: f64 = 0.4;
const FIRST_LOOK: f64 = 0.05;
const GUESSING: f64 = 0.4;

pub(super) fn solve(search: Search) -> Result<Witness, Stop> {
    let Search { context, pool, system, settings, budget } = search;
    let folds = Folds::of(pool, system);
    if folds.all().is_empty() || system.terms().iter().any(|&it| pool.binder_depth(it) > 0) {
        return Err(Stop::Incomplete("folds need a list or a tree, and no quantifier"));
    }
    let mut tried = Vec::new();
    for &(measures, sees_fields) in ATTEMPTS.iter().take_while(|_| !budget.is_spent()) {
        let abstraction = Abstraction::new(pool, system, &folds, measures, sees_fields);
        if tried.contains(&abstraction.views) {
            continue;
        }
        tried.push(abstraction.views.clone());
        let (system, budget) = (&abstraction.system, &budget.share(ATTEMPT));
        if let Some(solution) = arithmetic(Search { context, pool, system, settings, budget }) {
            return Ok(Witness::Safe(abstraction.given_solution(pool, &solution)));
        }
    }
    Err(match budget.is_spent() {
        true => Stop::OutOfTime,
        false => Stop::Incomplete("sizes and other folds do not rule out the queries"),
    })
}

/// Spacer soon sees if too much was lost. The guesses find the equations that it would not.
fn arithmetic(Search { context, pool, system, settings, budget }: Search) -> Option<Solution> {
    let reduced = preprocess(pool, system);
    let (system, known) = (&reduced.system, std::cell::RefCell::new(Vec::new()));
    // A context in which Spacer was interrupted can crash Z3 when it is used again.
    let ask_spacer = |pool: &mut Pool, budget: &Budget, known: &[(usize, Term)]| {
        let context = &Context::new();
        spacer::solve(Search { context, pool, system, settings, budget }, known, false)
    };
    let found = ask_spacer(pool, &budget.share(FIRST_LOOK), &[])
        .or_else(|_| {
            let search =
                Search { context, pool, system, settings, budget: &budget.share(GUESSING) };
            invariants::solve(search, |_, facts| known.borrow_mut().extend_from_slice(facts))
        })
        .or_else(|_| ask_spacer(pool, budget, &known.borrow()));
    let Ok(Witness::Safe(solution)) = found else { return None };
    let solution = needed(context, pool, system, &solution, budget)?;
    given_solution(&reduced, context, pool, &solution, budget)
}
