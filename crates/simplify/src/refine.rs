//! The searches by meaning, put together for a formula of a few lines. Nothing here is proved yet.

use entail_check::{Checked, Grammar};
use entail_logic::{Form, Pool, Reading, Term, TermMap};
use entail_solver::{Budget, Context};

use crate::chains::chained;
use crate::resynthesis::{MOST_ATOMS, Resynthesis, Task};
use crate::stand_ins::{StandIns, reveal};
use crate::terms::Terms;
use crate::{Shrinker, Style};

/// A formula beyond one of these is refined only in parts.
const MOST_NODES: usize = 2_000;
const MOST_SYMBOLS: usize = 20;
const MOST_NODES_IN_ATOMS: usize = 150;
const LONGEST_ATOM: usize = 400;

#[derive(Clone, Copy)]
pub(crate) struct Refiner<'a> {
    pub context: &'a Context,
    pub shrinker: &'a Shrinker,
    pub reading: Reading,
}

/// Whether it is of the kind that fits on a blackboard.
pub(crate) fn is_small(pool: &Pool, formula: Term) -> bool {
    if pool.size(formula) > MOST_NODES || pool.symbols(&[formula]).len() > MOST_SYMBOLS {
        return false;
    }
    let atoms = pool.atoms(&[formula]);
    atoms.len() <= MOST_ATOMS
        && pool.postorder(&atoms).len() <= MOST_NODES_IN_ATOMS
        && atoms.iter().all(|&atom| Reading::SmtLib.tokens(pool, atom) <= LONGEST_ATOM)
}

impl Refiner<'_> {
    /// All that we can do for a formula without eliminating a quantifier.
    pub fn refined(&self, pool: &mut Pool, formula: Term, budget: &Budget) -> Term {
        let formula = self.shrinker.shrink(pool, formula, Style::default(), budget);
        if !is_small(pool, formula) {
            return formula;
        }
        let (formula, _) = self.terms(pool, formula, &budget.share(0.3));
        self.resynthesised(pool, formula, &[], None, budget).unwrap_or(formula)
    }

    pub fn terms(
        &self,
        pool: &mut Pool,
        formula: Term,
        budget: &Budget,
    ) -> (Term, Vec<TermMap<Term>>) {
        let (Refiner { context, reading, .. }, is_long) = (*self, !is_small(pool, formula));
        Terms { context, reading, is_long, budget }.shortened(pool, formula)
    }

    /// A formula that is no heavier or, with a form, one in that form. A quantifier counts as an atom.
    pub fn resynthesised(
        &self,
        pool: &mut Pool,
        formula: Term,
        sources: &[Term],
        form: Option<Form>,
        budget: &Budget,
    ) -> Option<Term> {
        let (formula, meanings) =
            StandIns::default().hide(pool, formula, |pool, it| pool.op(it).is_quantifier());
        let task = Task { formula, context: Term::TRUE, sources, reading: self.reading, form };
        let best = Resynthesis::new(self.context, pool, self.shrinker, task).best(pool, budget)?;
        let best = reveal(pool, best, &meanings);
        Some(chained(pool, self.reading, best))
    }

    /// The lightest formula that we find to agree with this one wherever the context holds.
    pub fn in_context(
        &self,
        pool: &mut Pool,
        formula: Term,
        context: Term,
        budget: &Budget,
    ) -> Term {
        let task = Task { formula, context, sources: &[], reading: self.reading, form: None };
        Resynthesis::new(self.context, pool, self.shrinker, task)
            .best(pool, budget)
            .unwrap_or(formula)
    }

    /// The shortest formula that listing them all turns up, and the grammar if all were listed.
    pub fn exhausted(
        &self,
        pool: &mut Pool,
        formula: Term,
        sources: &[Term],
        form: Option<Form>,
        budget: &Budget,
    ) -> (Term, Option<Checked<Grammar>>) {
        let task = Task { formula, context: Term::TRUE, sources, reading: self.reading, form };
        Resynthesis::new(self.context, pool, self.shrinker, task).exhaust(pool, formula, budget)
    }
}
