//! Shortens a summary without changing the set of states that it stands for.

use entail_engines::{cube, tuning};
use entail_logic::{Pool, Sort, Term, TermSet};
use entail_simplify::{
    Plan, Rewriter, Shrinker, Strategy, Style, eliminate_defined, printed_length, simplify,
};
use entail_solver::{Answer, Budget, Context, Solver};

use super::flags::with_flags;
use crate::plans::dss;

/// A set that needs more cubes is rarely shorter as a list of them. The second limit is for a
/// formula that the cubes also rid of intermediate values.
const MOST_CUBES: [usize; 2] = [4, 12];
/// A formula with no more nodes is not worth a solver call.
const SMALL: usize = 12;

pub(super) fn intermediates(pool: &Pool, formula: Term, live: &[Term]) -> TermSet {
    pool.constants(&[formula]).into_iter().filter(|it| !live.contains(it)).collect()
}

pub(super) struct Trimmer<'a> {
    pub context: &'a Context,
    pub is_linear: bool,
    pub budget: &'a Budget,
}

impl Trimmer<'_> {
    /// The exact projection onto the live constants. An intermediate value that is too hard to
    /// eliminate stays.
    pub fn project(&self, pool: &mut Pool, formula: Term, live: &[Term]) -> Term {
        let formula = with_flags(pool, formula, live);
        let dropped = intermediates(pool, formula, live);
        let shrinker = Shrinker::new(pool, &[formula]);
        let mut rewriter = Rewriter::new(pool, Style::default());
        let flat = rewriter.rewrite(formula);
        let solved = eliminate_defined(&mut rewriter, flat, |_, it, _| dropped.contains(&it)).0;
        let solved = shrinker.polish(pool, solved);
        let dropped = intermediates(pool, solved, live);
        if (!dropped.is_empty() || pool.size(solved) > SMALL)
            && let Some(cubes) =
                self.as_cubes(pool, solved, live, MOST_CUBES[usize::from(!dropped.is_empty())])
        {
            let cubes = shrinker.shrink(pool, cubes, Style::default(), self.budget);
            if printed_length(pool, cubes) < printed_length(pool, solved) {
                return cubes;
            }
        }
        if dropped.is_empty() || self.budget.is_spent() {
            return shrinker.shrink(pool, solved, Style::default(), self.budget);
        }
        let plan = Plan { dropped, ..Plan::new(Strategy::Rewrite) };
        simplify(self.context, pool, solved, &plan, self.budget, &mut |_, _| {}).output()
    }

    /// For a conjunction without intermediate values.
    pub fn facts(&self, pool: &mut Pool, formula: Term) -> Term {
        let needed = self.without_implied(&mut self.solver(), pool, formula);
        Shrinker::new(pool, &[needed]).shrink(pool, needed, Style::default(), self.budget)
    }

    fn solver(&self) -> Solver {
        tuning::solver(self.context, self.is_linear, 0)
    }

    fn as_cubes(&self, pool: &mut Pool, formula: Term, live: &[Term], most: usize) -> Option<Term> {
        let constants = pool.constants(&[formula]);
        constants.iter().all(|&it| matches!(pool.sort(it), Sort::Int | Sort::Bool)).then_some(())?;
        let (mut solver, budget) = (self.solver(), self.budget.share(dss::CUBES));
        let cubes = cube::enumerate(&mut solver, pool, formula, live, most, &budget)?;
        let cubes = cubes.into_iter().map(|cube| self.without_implied(&mut solver, pool, cube));
        let cubes: Vec<Term> = cubes.collect();
        Some(pool.or(cubes))
    }

    /// The conjunction, without the facts that others imply. The largest go first.
    fn without_implied(&self, solver: &mut Solver, pool: &mut Pool, conjunction: Term) -> Term {
        let mut facts = pool.conjuncts(conjunction);
        facts.sort_by_cached_key(|&fact| pool.size(fact));
        let mut follows = |pool: &mut Pool, fact: Term, others: &[Term]| {
            let question = [others, &[pool.not(fact)]].concat();
            !self.budget.is_spent()
                && solver.check_assuming(pool, &question, self.budget) == Answer::Unsat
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
}
