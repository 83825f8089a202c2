//! The passes that rewrite the formula, or remove what the solver finds to be redundant.

use std::time::{Duration, Instant};

use entail_check::{Chain, Step};
use entail_logic::{Pool, TermSet};
use entail_solver::Budget;

use super::Search;
use crate::implied::substitute_implied;
use crate::plan::TACTICS;
use crate::prover::is_huge;
use crate::sweep::{Models, Order, sweep};
use crate::{Rewriter, Style, printed_length, project};

/// Sweeps in another order go on for so long after the last gain of a hundredth, unless the time limit is long.
const PATIENCE: Duration = Duration::from_millis(100);
const TACTIC: Duration = Duration::from_millis(50);

const STYLES: [Style; 4] = [
    Style { merge_equalities: true, split_ites: false, lift_bits: false },
    Style { merge_equalities: false, split_ites: false, lift_bits: false },
    Style { merge_equalities: false, split_ites: true, lift_bits: false },
    Style { merge_equalities: false, split_ites: false, lift_bits: true },
];

impl Search<'_> {
    /// The first would hide a normal form's cases in the terms of an atom.
    pub(super) fn styles(&self) -> &'static [Style] {
        &STYLES[usize::from(self.plan.form.is_some())..]
    }

    /// What one style has cleared away can let another through.
    pub(super) fn rewrite_while_it_pays(&mut self, budget: &Budget) {
        loop {
            let before = self.pool.size(self.output());
            self.rewrite(budget);
            if 10 * self.pool.size(self.output()) > 9 * before || budget.is_spent() {
                return;
            }
        }
    }

    pub(super) fn rewrite(&mut self, budget: &Budget) {
        let (formula, searching) = (self.output(), budget.share(0.5));
        let mut trails = Vec::new();
        let styles = if is_huge(self.pool, formula) { &self.styles()[..1] } else { self.styles() };
        let mut starts = TermSet::default();
        for &style in styles.iter().take_while(|_| !searching.is_spent()) {
            // Styles that agree this far seldom part later.
            if !starts.insert(Rewriter::new(self.pool, style).rewrite(formula)) {
                continue;
            }
            let trail = self.shrinker.trail(self.pool, formula, style, &searching);
            trails.extend(
                trail
                    .last()
                    .map(|&(_, last)| (self.plan.cost(self.pool, last), last))
                    .map(|key| (key, style, trail)),
            );
        }
        trails.sort_by_key(|(key, ..)| *key);
        trails.dedup_by_key(|(key, ..)| *key);
        for (_, style, trail) in trails {
            let steps: Vec<Step> =
                trail.into_iter().map(|(pass, step)| Step::equivalent(pass, step)).collect();
            self.prover.style = style;
            let halves = steps
                .last()
                .is_some_and(|it| 2 * self.pool.size(it.formula) < self.pool.size(formula));
            if self.advance(&steps, &if halves { self.exact.share(0.9) } else { budget.clone() }) {
                return;
            }
        }
    }

    pub(super) fn implied(&mut self, budget: &Budget) -> bool {
        let (formula, searching) = (self.output(), budget.share(0.4));
        let mut rewriter = Rewriter::new(self.pool, self.prover.style);
        let substituted = substitute_implied(&mut rewriter, self.context, formula, &searching);
        let step = Step::equivalent("implied values", self.shrinker.polish(self.pool, substituted));
        let steps = self.with_cleanup(step, budget);
        self.advance(&steps, budget)
    }

    pub(super) fn contextual(&mut self, cleans_up: bool, budget: &Budget) {
        let (mut idle_rounds, mut has_swept, mut gained) = (0, false, Instant::now());
        for order in [Order::Forward, Order::ComplexFirst, Order::Backward].into_iter().cycle() {
            let patience = PATIENCE.max(budget.remaining() / 60);
            if idle_rounds == 3 || has_swept && gained.elapsed() > patience || budget.is_spent() {
                return;
            }
            let formula = self.output();
            let mut rewriter = Rewriter::new(self.pool, self.prover.style);
            let normal = rewriter.rewrite(formula);
            let swept = sweep(
                &mut rewriter,
                &mut Models::new(self.context, budget.share(0.55)),
                normal,
                order,
            );
            has_swept = true;
            let is_new = swept != normal || self.prover.proof.steps().next().is_none();
            let step = Step::equivalent("contextual", self.shrinker.polish(self.pool, swept));
            let steps =
                if cleans_up && is_new { self.with_cleanup(step, budget) } else { vec![step] };
            idle_rounds = if is_new && self.advance(&steps, budget) { 0 } else { idle_rounds + 1 };
            if idle_rounds == 0
                && 100 * self.pool.size(self.output()) < 99 * self.pool.size(formula)
            {
                gained = Instant::now();
            }
        }
    }

    /// Z3 starts from the input, as it would alone, so that `auto` is no worse than it.
    pub(super) fn tactics(&mut self, budget: &Budget) {
        let start = Chain::new(self.input, TermSet::default());
        let ours = std::mem::replace(&mut self.prover.proof, start.clone());
        let to_beat = printed_length(self.pool, ours.output());
        for (name, tactics) in TACTICS {
            let time = budget.share(0.3).within(TACTIC.max(self.started.elapsed() / 10));
            let Ok(proposal) = self.context.apply_tactics(self.pool, self.input, tactics, &time)
            else {
                continue;
            };
            let length = printed_length(self.pool, proposal);
            if 2 * length > 3 * to_beat {
                // The others are slower, and seldom gain a third on this one.
                break;
            } else if length < to_beat {
                let steps = self.with_cleanup(Step::equivalent(name, proposal), budget);
                let price = |pool: &Pool, formula| self.plan.cost(pool, formula);
                if self.prover.advance(self.pool, &steps, budget)
                    && price(self.pool, self.output()) < price(self.pool, ours.output())
                {
                    return;
                }
                self.prover.proof = start.clone();
            }
        }
        self.prover.proof = ours;
    }

    pub(super) fn tactic(&mut self, name: &'static str, tactics: &[&str], budget: &Budget) {
        if let Ok(formula) = self.context.apply_tactics(
            self.pool,
            self.prover.proof.output(),
            tactics,
            &budget.share(0.5),
        ) {
            self.advance(&[Step::equivalent(name, formula)], budget);
        }
    }

    pub(super) fn project(&mut self, budget: &Budget) {
        let formula = self.output();
        let mut rewriter = Rewriter::new(self.pool, self.prover.style);
        let mut steps = project::project(
            &mut rewriter,
            self.context,
            formula,
            &self.plan.dropped,
            self.plan.insists,
            &budget.share(0.5),
        );
        if let Some(last) = steps.last() {
            let normal = rewriter.rewrite(last.formula);
            steps.push(Step::equivalent(last.pass, self.shrinker.polish(self.pool, normal)));
        }
        self.advance(&steps, budget);
    }

    /// The step, then what the solver-free passes make of its result.
    fn with_cleanup(&mut self, step: Step, budget: &Budget) -> Vec<Step> {
        let trail =
            self.shrinker.trail(self.pool, step.formula, self.prover.style, &budget.share(0.3));
        let cleaned = trail.last().map(|&(_, formula)| Step::equivalent("rewrite", formula));
        [step].into_iter().chain(cleaned).collect()
    }
}
