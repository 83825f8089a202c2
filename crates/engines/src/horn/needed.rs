//! The conjuncts of an inductive solution that its proof uses.

use entail_logic::{Pool, Term, TermSet};
use entail_solver::{Answer, Budget, Context, Solver};
use entail_systems::{HornSystem, Solution};

use crate::plans::share;

/// A core of up to this size is made minimal.
const SMALL_CORE: usize = 24;

/// `None` unless the solution rules out the queries, and what that needs is inductive.
pub fn needed(
    context: &Context,
    pool: &mut Pool,
    system: &HornSystem,
    solution: &Solution,
    budget: &Budget,
) -> Option<Solution> {
    let facts: Vec<Vec<Term>> = solution.0.iter().map(|&all| pool.conjuncts(all)).collect();
    let mut kept = vec![TermSet::default(); facts.len()];
    let mut solver = context.incremental_solver();
    // What is still to be shown: that a predicate, or `false`, has these facts.
    let mut pending = vec![(None, vec![Term::FALSE])];
    while let Some((predicate, goal)) = pending.pop() {
        let goal = pool.and(goal);
        for clause in &system.clauses {
            if clause.derives() != predicate {
                continue;
            }
            let holds = clause.head.as_ref().map_or(goal, |head| system.instance(pool, head, goal));
            let (mut certain, mut offered) = (vec![clause.constraint, pool.not(holds)], Vec::new());
            for premise in &clause.body {
                for &fact in &facts[premise.predicate] {
                    let instance = system.instance(pool, premise, fact);
                    if kept[premise.predicate].contains(&fact) {
                        certain.push(instance);
                    } else {
                        offered.push((instance, premise.predicate, fact));
                    }
                }
            }
            solver.push();
            certain.into_iter().for_each(|formula| solver.assert(pool, formula));
            let all: Vec<Term> = offered.iter().map(|it| it.0).collect();
            let core = core(
                &mut solver,
                pool,
                &all,
                SMALL_CORE,
                [budget, &budget.share(share::SMALLER_CORE)],
            )?;
            solver.pop();
            for (instance, predicate, fact) in offered {
                if core.contains(&instance) && kept[predicate].insert(fact) {
                    match pending.iter_mut().find(|(other, _)| *other == Some(predicate)) {
                        Some((_, goal)) => goal.push(fact),
                        None => pending.push((Some(predicate), vec![fact])),
                    }
                }
            }
        }
    }
    let definition = |(facts, kept): (Vec<Term>, TermSet)| {
        pool.and(facts.into_iter().filter(|fact| kept.contains(fact)))
    };
    Some(Solution(facts.into_iter().zip(kept).map(definition).collect()))
}

/// The assumptions that make the solver's formulas unsatisfiable, if any do. Up to `most` of them
/// are made minimal, for as long as `trying` lasts.
pub(crate) fn core(
    solver: &mut Solver,
    pool: &Pool,
    all: &[Term],
    most: usize,
    [budget, trying]: [&Budget; 2],
) -> Option<Vec<Term>> {
    (solver.check_assuming(pool, all, budget) == Answer::Unsat).then_some(())?;
    let mut core = solver.core();
    for member in Some(core.clone()).filter(|core| core.len() <= most).unwrap_or_default() {
        let rest: Vec<Term> = core.iter().copied().filter(|&other| other != member).collect();
        if rest.len() < core.len() && solver.check_assuming(pool, &rest, trying) == Answer::Unsat {
            core = solver.core();
        }
    }
    Some(core)
}
