//! The passes that find a formula anew from what it means.

use std::time::Duration;

use entail_check::{Checked, Grammar, Step};
use entail_logic::{Form, Pool, Reading, Term};
use entail_solver::Budget;

use super::Search;
use crate::chains::chained;
use crate::forms::{by_syntax, is_in_form};
use crate::refine::is_small;
use crate::{quantifiers, windows};

/// For the search by meaning, unless the time limit is long: on a formula of a few lines, and at
/// the least on a long one.
const REFINING: Duration = Duration::from_millis(1500);
const REFINING_PARTS: Duration = Duration::from_millis(40);
const EXHAUSTING: Duration = Duration::from_millis(400);
const LONGEST_EXHAUSTED: usize = 60;

impl Search<'_> {
    pub(super) fn eliminate_quantifiers(&mut self, budget: &Budget) {
        let (formula, time) = (self.output(), self.for_refining(&budget.share(0.5)));
        let formula = quantifiers::eliminated(self.refiner, self.pool, formula, &time);
        self.advance(&[Step::equivalent("quantifiers", formula)], budget);
    }

    pub(super) fn refine(&mut self, budget: &Budget) {
        let (start, time) = (self.output(), self.for_refining(&budget.share(0.7)));
        let (shorter, rounds) = self.refiner.terms(self.pool, start, &time.share(0.5));
        self.prover.rounds.insert(shorter, rounds);
        if !is_small(self.pool, start) {
            self.advance(&[Step::equivalent("terms", shorter)], &budget.share(0.5));
            return self.refine_parts(budget);
        }
        // The new terms may be too hard to prove, which must not cost the new structure.
        for formula in [Some(shorter), (shorter != start).then_some(start)].into_iter().flatten() {
            let time = self.for_refining(&budget.share(0.5));
            let best = self.refiner.resynthesised(self.pool, formula, &[self.input], None, &time);
            let best = best.unwrap_or_else(|| chained(self.pool, self.plan.reading, formula));
            let mut steps =
                vec![Step::equivalent("terms", formula), Step::equivalent("resynthesis", best)];
            steps.dedup_by_key(|step| step.formula);
            steps.retain(|step| step.formula != start);
            if self.advance(&steps, &budget.share(0.8)) {
                return;
            }
        }
    }

    fn refine_parts(&mut self, budget: &Budget) {
        let (start, time) = (self.output(), self.for_refining(&budget.share(0.6)));
        let shorter = windows::by_conjuncts(self.refiner, self.pool, start, &time.share(0.5));
        self.advance(&[Step::equivalent("resynthesis", shorter)], &budget.share(0.4));
        let start = self.output();
        let images = windows::resynthesised(self.refiner, self.pool, start, &time);
        let shorter = images[&start];
        self.prover.rounds.insert(shorter, vec![images]);
        self.advance(&[Step::equivalent("resynthesis", shorter)], budget);
    }

    pub(super) fn normal_form(&mut self, form: Form, budget: &Budget) {
        let (formula, time) = (self.output(), budget.share(0.6));
        let is_small = is_small(self.pool, formula);
        let resynthesise =
            || self.refiner.resynthesised(self.pool, formula, &[self.input], Some(form), &time);
        let minimal = is_small.then(resynthesise).flatten();
        let plain = [formula, self.input].map(|it| by_syntax(self.pool, it, form));
        let plain = &plain[..if self.plan.dropped.is_empty() { 2 } else { 1 }];
        let mut ways: Vec<Term> =
            minimal.into_iter().chain(plain.iter().flatten().copied()).collect();
        ways.retain(|&way| is_in_form(self.pool, way, form));
        ways.sort_by_cached_key(|&way| self.plan.cost(self.pool, way));
        ways.into_iter().any(|way| {
            let step = Step::equivalent("normal form", way);
            way == formula || self.prover.force(self.pool, &step, &budget.share(0.6))
        });
    }

    pub(super) fn exhaust(&mut self, budget: &Budget) -> Option<Checked<Grammar>> {
        let (reading, form, formula) = (self.plan.reading, self.plan.form, self.output());
        let is_listable = self.pool.is_connective(formula)
            && self.pool.binder_depth(formula) == 0
            && reading.tokens(self.pool, formula) <= LONGEST_EXHAUSTED
            && form.is_none_or(|form| is_in_form(self.pool, formula, form));
        // Code is printed with other connectives than are counted here.
        (is_listable && reading != Reading::Code).then_some(())?;
        let time = budget.share(0.5).within(EXHAUSTING.max(budget.remaining() / 25));
        let (best, grammar) =
            self.refiner.exhausted(self.pool, formula, &[self.input], form, &time);
        if best != formula {
            let spelled = chained(self.pool, reading, best);
            self.advance(&[Step::equivalent("resynthesis", spelled)], budget);
        }
        grammar
            .filter(|_| reading.tokens(self.pool, self.output()) <= reading.tokens(self.pool, best))
    }

    /// A long input is not kept waiting for what is likely to be a small gain.
    fn for_refining(&self, budget: &Budget) -> Budget {
        match is_small(self.pool, self.input) {
            _ if self.plan.is_bulk() => budget.within(self.started.elapsed() / 4),
            true if is_list(self.pool, self.output()) => budget.within(REFINING_PARTS),
            true => budget.within(REFINING.max(budget.remaining() / 6)),
            false => budget.within(REFINING_PARTS.max(self.started.elapsed() / 8)),
        }
    }
}

/// A long row of facts about different things, where few samples satisfy all and little can go.
fn is_list(pool: &Pool, formula: Term) -> bool {
    pool.conjuncts(formula).len() > 8 && pool.symbols(&[formula]).len() > 12
}
