//! Rounds of the solver-free passes, for as long as they shorten the formula.

use entail_logic::{Pool, Term, TermMap, TermSet};
use entail_solver::Budget;

use crate::definitions;
use crate::measure::bulk;
use crate::polish::polish;
use crate::rewrite::{Rewriter, Style};
use crate::sweep::{Facts, Order, sweep};

const MOST_ROUNDS: usize = 8;

/// Proposes equivalent formulas without asking a solver. Nothing here is proved yet.
pub struct Shrinker {
    /// The input's subterms, whose spellings results should keep.
    familiar: TermSet,
}

impl Shrinker {
    pub fn new(pool: &Pool, inputs: &[Term]) -> Shrinker {
        Shrinker { familiar: pool.postorder(inputs).into_iter().collect() }
    }

    pub fn polish(&self, pool: &mut Pool, formula: Term) -> Term {
        polish(pool, &self.familiar, formula)[&formula]
    }

    /// What rewriting makes of each subterm and then, unless that is the `goal`, what polishing does.
    pub(crate) fn rounds(
        &self,
        pool: &mut Pool,
        formula: Term,
        style: Style,
        goal: Term,
    ) -> Vec<TermMap<Term>> {
        let mut images = TermMap::default();
        let rewritten = Rewriter::new(pool, style).substitute(formula, &mut images);
        let spellings = (rewritten != goal).then(|| polish(pool, &self.familiar, rewritten));
        [images].into_iter().chain(spellings).collect()
    }

    /// The best that the solver-free passes make of a formula in one style.
    pub fn shrink(&self, pool: &mut Pool, formula: Term, style: Style, budget: &Budget) -> Term {
        self.trail(pool, formula, style, budget).last().map_or(formula, |&(_, shortest)| shortest)
    }

    /// The named steps to a cheaper formula, each small enough to prove alone. Empty if none is.
    pub(crate) fn trail(
        &self,
        pool: &mut Pool,
        formula: Term,
        style: Style,
        budget: &Budget,
    ) -> Vec<(&'static str, Term)> {
        let mut rewriter = Rewriter::new(pool, style);
        let rewritten = rewriter.rewrite(formula);
        let settled = settle(&mut rewriter, rewritten, false, budget);
        let mut trails = vec![vec![("rewrite", rewritten), ("propagate", settled)]];

        let named = settle(&mut rewriter, settled, true, budget);
        trails.push([&trails[0][..], &[("substitute", named)]].concat());
        let inlined = definitions::inline(&mut rewriter, settled);
        if inlined != settled && !budget.is_spent() {
            let inlined = settle(&mut rewriter, inlined, false, budget);
            trails.push([&trails[0][..], &[("substitute", inlined)]].concat());
            let named = settle(&mut rewriter, inlined, true, budget);
            trails.push([&trails[2][..], &[("substitute", named)]].concat());
        }
        trails.iter_mut().for_each(|trail| trail.dedup_by_key(|&mut (_, formula)| formula));
        trails.dedup();

        let price = |trail: Vec<(&'static str, Term)>| {
            let polished = self.polish(pool, trail[trail.len() - 1].1);
            (bulk(pool, polished), trail)
        };
        let cheapest = trails.into_iter().map(price).min_by_key(|(cost, _)| *cost);
        let trail = cheapest
            .filter(|(cheapest, _)| *cheapest < bulk(pool, formula))
            .map(|(_, trail)| trail);
        trail.into_iter().flatten().map(|(pass, step)| (pass, self.polish(pool, step))).collect()
    }
}

/// Sweeps to and fro with known facts until the formula stops getting smaller.
pub(crate) fn settle(
    rewriter: &mut Rewriter,
    formula: Term,
    names_terms: bool,
    budget: &Budget,
) -> Term {
    let mut best = (rewriter.pool.size(formula), formula);
    let (mut current, mut idle_rounds) = (formula, 0);
    for order in [Order::Forward, Order::Backward].into_iter().cycle().take(MOST_ROUNDS) {
        if idle_rounds == 2 || budget.is_spent() {
            break;
        }
        let flat = rewriter.rewrite(current);
        current = sweep(rewriter, &mut Facts::new(names_terms), flat, order);
        let size = rewriter.pool.size(current);
        idle_rounds = if size < best.0 { 0 } else { idle_rounds + 1 };
        if size <= best.0 {
            best = (size, current);
        }
    }
    rewriter.rewrite(best.1)
}
