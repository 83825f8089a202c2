//! Shortens a summary without changing the set of states that it stands for.

use entail_logic::{Pool, Term, TermSet};
use entail_simplify::{Plan, Rewriter, Shrinker, Strategy, Style, eliminate_defined, simplify};
use entail_solver::{Answer, Budget, Context, Solver};

pub(super) fn intermediates(pool: &Pool, formula: Term, live: &[Term]) -> TermSet {
    pool.constants(&[formula]).into_iter().filter(|it| !live.contains(it)).collect()
}

/// The exact projection onto the live constants. An intermediate value that is too hard to
/// eliminate stays.
pub(super) fn project(
    context: &Context,
    pool: &mut Pool,
    formula: Term,
    live: &[Term],
    budget: &Budget,
) -> Term {
    let dropped = intermediates(pool, formula, live);
    let shrinker = Shrinker::new(pool, &[formula]);
    let mut rewriter = Rewriter::new(pool, Style::default());
    let flat = rewriter.rewrite(formula);
    let solved = eliminate_defined(&mut rewriter, flat, |_, it, _| dropped.contains(&it)).0;
    let solved = shrinker.polish(pool, solved);
    let dropped = intermediates(pool, solved, live);
    if dropped.is_empty() || budget.is_spent() {
        return shrinker.shrink(pool, solved, Style::default(), budget);
    }
    let plan = Plan { strategy: Strategy::Rewrite, dropped, weaken: None, longest: usize::MAX };
    simplify(context, pool, solved, &plan, budget, &mut |_, _| {}).output()
}

/// Leaves out the conjuncts that others imply, the largest first.
pub(super) fn without_implied(
    mut solver: Solver,
    pool: &mut Pool,
    formula: Term,
    budget: &Budget,
) -> Term {
    let mut facts = pool.conjuncts(formula);
    facts.sort_by_cached_key(|&fact| pool.size(fact));
    let mut follows = |pool: &mut Pool, fact: Term, others: &[Term]| {
        let question = [others, &[pool.not(fact)]].concat();
        !budget.is_spent() && solver.check_assuming(pool, &question, budget) == Answer::Unsat
    };
    // Most facts follow from a few small ones, so the first pass asks only small questions.
    let mut kept = Vec::new();
    for fact in facts {
        if !follows(pool, fact, &kept) {
            kept.push(fact);
        }
    }
    for position in (0..kept.len()).rev() {
        let fact = kept.remove(position);
        if !follows(pool, fact, &kept) {
            kept.insert(position, fact);
        }
    }
    pool.and(kept)
}
