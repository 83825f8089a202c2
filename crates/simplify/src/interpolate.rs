//! Craig interpolation: a short formula between a premise and a goal, over their shared symbols.
//!
//! Projecting the premise's own symbols away gives the strongest such formula, and projecting the
//! goal's own out of its negation gives the weakest. Each is cut down, and the shorter one wins.

use entail_check::{Checked, Checker};
use entail_logic::{Pool, Symbol, Term};
use entail_solver::{Answer, Budget, Context};

use crate::{Plan, Shrinker, Strategy, Style, printed_length, simplify};

pub struct Interpolant {
    /// The premise implies it, and it implies the goal.
    pub formula: Checked<Term>,
    /// Conjuncts of the premise that imply the goal; none can go, as far as time allowed to try.
    pub needed: Vec<Term>,
    /// Symbols that the goal lacks but that could not be eliminated. Without any, the formula is a
    /// Craig interpolant.
    pub unshared: Vec<Symbol>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NoInterpolant {
    NotImplied,
    Unknown(String),
}

pub fn interpolate(
    context: &Context,
    pool: &mut Pool,
    premise: Term,
    goal: Term,
    budget: &Budget,
) -> Result<Interpolant, NoInterpolant> {
    let refutation = pool.not(goal);
    let needed =
        contradicting(context, pool, &pool.conjuncts(premise), refutation, &budget.share(0.4))?;
    let core = pool.and(needed.iter().copied());
    let (own, goals) = (pool.symbols(&[premise]), pool.symbols(&[goal]));
    let shrinker = Shrinker::new(pool, &[premise, goal]);

    let mut proposals = vec![core];
    for (source, opposite, is_negated) in [(core, refutation, false), (refutation, core, true)] {
        let shared = if is_negated { &own } else { &goals };
        let mut dropped = pool.constants(&[source]);
        dropped.retain(|&constant| {
            pool.as_variable(constant).is_some_and(|symbol| !shared.contains(&symbol))
        });
        let plan = Plan { dropped: dropped.into_iter().collect(), ..Plan::new(Strategy::Auto) };
        let projected =
            simplify(context, pool, source, &plan, &budget.share(0.35), &mut |_, _| {}).output();
        let cut =
            contradicting(context, pool, &pool.conjuncts(projected), opposite, &budget.share(0.2));
        let cut = cut.map_or(projected, |conjuncts| pool.and(conjuncts));
        let between = if is_negated { pool.not(cut) } else { cut };
        proposals.push(shrinker.shrink(pool, between, Style::default(), budget));
    }

    let outside = |pool: &Pool, formula: Term, symbols: &[Symbol]| -> Vec<Symbol> {
        pool.symbols(&[formula])
            .into_iter()
            .filter(|symbol| symbols.binary_search(symbol).is_err())
            .collect()
    };
    proposals.retain(|&formula| outside(pool, formula, &own).is_empty());
    proposals.sort_by_cached_key(|&formula| {
        (outside(pool, formula, &goals).len(), printed_length(pool, formula))
    });
    let mut failure = String::new();
    for formula in proposals {
        match Checker::new(context, &budget.share(0.6)).interpolant(pool, [premise, formula, goal])
        {
            Ok(formula) => {
                return Ok(Interpolant {
                    unshared: outside(pool, *formula, &goals),
                    formula,
                    needed,
                });
            }
            Err(why) => failure = why.to_string(),
        }
    }
    Err(NoInterpolant::Unknown(failure))
}

/// A minimal subset of the conjuncts that contradicts `fixed`, found by deletion.
pub(crate) fn contradicting(
    context: &Context,
    pool: &Pool,
    conjuncts: &[Term],
    fixed: Term,
    budget: &Budget,
) -> Result<Vec<Term>, NoInterpolant> {
    let mut solver = context.incremental_solver();
    solver.assert(pool, fixed);
    let mut core = match solver.check_assuming(pool, conjuncts, budget) {
        Answer::Unsat => solver.core(),
        Answer::Sat => return Err(NoInterpolant::NotImplied),
        Answer::Unknown(reason) => return Err(NoInterpolant::Unknown(reason)),
    };
    let mut order = core.clone();
    order.sort_by_key(|&conjunct| std::cmp::Reverse(pool.depth(conjunct)));
    for candidate in order.into_iter().take_while(|_| !budget.is_spent()) {
        let others: Vec<Term> = core.iter().copied().filter(|&other| other != candidate).collect();
        if others.len() < core.len()
            && solver.check_assuming(pool, &others, &budget.share(0.5)) == Answer::Unsat
        {
            core = solver.core();
        }
    }
    Ok(core)
}

impl std::fmt::Display for NoInterpolant {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            NoInterpolant::NotImplied => "the formula does not imply the goal",
            NoInterpolant::Unknown(reason) => reason,
        })
    }
}
