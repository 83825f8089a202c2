//! The strategies: which passes run in which order, against the clock.

use std::time::{Duration, Instant};

use entail_check::{Chain, Checked, Decision, Grammar, Relation, Step, decide};
use entail_logic::{Form, Pool, Reading, Term, TermSet};
use entail_solver::{Budget, Context};

use crate::chains::chained;
use crate::forms::{is_in_form, negation_normal};
use crate::implied::substitute_implied;
use crate::measure::cost;
use crate::plan::TACTICS;
use crate::prover::Prover;
use crate::refine::{Refiner, is_small};

use crate::sweep::{Models, Order, sweep};
use crate::{
    Plan, Rewriter, Shrinker, Strategy, Style, printed_length, project, quantifiers, weaken,
    windows,
};

/// For a projection in bulk, unless it is given a long time limit.
const PROJECTION: Duration = Duration::from_millis(2200);
const PROJECTION_PER_CHARACTER: Duration = Duration::from_micros(60);
const AFTER_PROJECTION: Duration = Duration::from_millis(300);
/// For the search by meaning, unless the time limit is long: on a formula of a few lines, and at
/// the least on a long one.
const REFINING: Duration = Duration::from_millis(1500);
const REFINING_PARTS: Duration = Duration::from_millis(40);
const LONGEST_EXHAUSTED: usize = 60;
const EXHAUSTING: Duration = Duration::from_millis(400);

const STYLES: [Style; 4] = [
    Style { merge_equalities: true, split_ites: false, lift_bits: false },
    Style { merge_equalities: false, split_ites: false, lift_bits: false },
    Style { merge_equalities: false, split_ites: true, lift_bits: false },
    Style { merge_equalities: false, split_ites: false, lift_bits: true },
];

struct Search<'a> {
    context: &'a Context,
    pool: &'a mut Pool,
    input: Term,
    plan: &'a Plan,
    shrinker: &'a Shrinker,
    prover: Prover<'a>,
    refiner: Refiner<'a>,
    started: Instant,
    improved: &'a mut dyn FnMut(&mut Pool, &Chain),
}

pub struct Simplified {
    pub proof: Chain,
    /// Present if no formula of this grammar is shorter than the proof's output.
    pub shortest: Option<Checked<Grammar>>,
}

impl Simplified {
    pub fn output(&self) -> Term {
        self.proof.output()
    }
}

/// The best result proved within the budget. `improved` hears of each better one on the way.
pub fn simplify(
    context: &Context,
    pool: &mut Pool,
    input: Term,
    plan: &Plan,
    budget: &Budget,
    improved: &mut dyn FnMut(&mut Pool, &Chain),
) -> Simplified {
    let (started, shrinker) = (Instant::now(), &Shrinker::new(pool, &[input]));
    let prover = Prover::new(context, pool, input, plan, shrinker);
    let refiner = Refiner { context, shrinker, reading: plan.reading };
    let mut search =
        Search { context, pool, input, plan, shrinker, prover, refiner, started, improved };
    search.prover.style = STYLES[0];
    let mut exact =
        budget.share(if plan.weaken.is_some() || plan.form.is_some() { 0.6 } else { 1.0 });
    if plan.is_bulk() {
        let length = printed_length(search.pool, input) as u32;
        let time = PROJECTION.max(PROJECTION_PER_CHARACTER * length).max(exact.remaining() / 5);
        search.project(&exact.share(0.7).within(time));
        exact = exact.within(AFTER_PROJECTION.max(exact.remaining() / 30));
    } else if !plan.dropped.is_empty() {
        search.project(&exact.share(0.7));
    }
    match plan.strategy {
        Strategy::Rewrite => search.rewrite(&exact),
        Strategy::Contextual => search.contextual(false, &exact),
        Strategy::Tactic(name, tactics) => search.tactic(name, tactics, &exact),
        Strategy::Auto => search.auto(&exact),
    }
    if let Some(form) = plan.form {
        search.normal_form(form, budget);
    }
    if let Some(length) = plan.weaken {
        search.weaken(length, budget);
    }
    let exhausts = plan.form.is_some()
        || plan.strategy == Strategy::Auto && plan.weaken.is_none() && !plan.is_bulk();
    let shortest = exhausts.then(|| search.exhaust(budget)).flatten();
    Simplified { proof: search.prover.proof, shortest }
}

impl Search<'_> {
    fn output(&self) -> Term {
        self.prover.proof.output()
    }

    fn auto(&mut self, budget: &Budget) {
        self.rewrite(&budget.share(0.5));
        if self.pool.binder_depth(self.output()) > 0 {
            let (formula, time) = (self.output(), self.for_refining(&budget.share(0.3)));
            let formula = quantifiers::eliminated(self.refiner, self.pool, formula, &time);
            self.advance(&[Step::equivalent("quantifiers", formula)], &budget.share(0.5));
        }
        let mut refined = None;
        if is_small(self.pool, self.input) && !self.plan.is_bulk() {
            self.refine(&budget.share(0.7));
            let terms = self.pool.postorder(&[self.output()]);
            if terms.iter().filter(|&&term| self.pool.is_bool(term)).count() == 1 {
                return;
            }
            refined = Some(self.output());
        }
        self.implied(&budget.share(0.3));
        self.contextual(true, &budget.share(0.75));
        if self.plan.dropped.is_empty() {
            self.rewrite(&budget.share(0.4));
            self.tactics(&budget.share(0.6));
        }
        if refined != Some(self.output()) {
            self.refine(budget);
        }
    }

    /// Z3 starts from the input, as it would alone, so that `auto` is no worse than it.
    fn tactics(&mut self, budget: &Budget) {
        let start = Chain::new(self.input, TermSet::default());
        let ours = std::mem::replace(&mut self.prover.proof, start.clone());
        let to_beat = printed_length(self.pool, ours.output());
        for (name, tactics) in TACTICS {
            let time = budget.share(0.3).within(Duration::from_millis(250));
            let Ok(proposal) = self.context.apply_tactics(self.pool, self.input, tactics, &time)
            else {
                continue;
            };
            if printed_length(self.pool, proposal) < to_beat {
                let steps = self.with_cleanup(Step::equivalent(name, proposal), budget);
                let price = |pool: &Pool, formula| cost(pool, self.plan.reading, formula);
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

    fn rewrite(&mut self, budget: &Budget) {
        let (formula, searching) = (self.output(), budget.share(0.5));
        let mut trails = Vec::new();
        for style in STYLES.into_iter().take_while(|_| !searching.is_spent()) {
            let trail = self.shrinker.trail(self.pool, formula, style, &searching);
            trails.extend(
                trail
                    .last()
                    .map(|&(_, last)| (cost(self.pool, self.plan.reading, last), last))
                    .map(|key| (key, style, trail)),
            );
        }
        trails.sort_by_key(|(key, ..)| *key);
        trails.dedup_by_key(|(key, ..)| *key);
        for (_, style, trail) in trails {
            let steps: Vec<Step> =
                trail.into_iter().map(|(pass, step)| Step::equivalent(pass, step)).collect();
            self.prover.style = style;
            if self.advance(&steps, budget) {
                return;
            }
        }
    }

    fn implied(&mut self, budget: &Budget) {
        let (formula, searching) = (self.output(), budget.share(0.4));
        let mut rewriter = Rewriter::new(self.pool, self.prover.style);
        let substituted = substitute_implied(&mut rewriter, self.context, formula, &searching);
        let step = Step::equivalent("implied values", self.shrinker.polish(self.pool, substituted));
        let steps = self.with_cleanup(step, budget);
        self.advance(&steps, budget);
    }

    fn contextual(&mut self, cleans_up: bool, budget: &Budget) {
        let mut idle_rounds = 0;
        for order in [Order::Forward, Order::ComplexFirst, Order::Backward].into_iter().cycle() {
            if idle_rounds == 3 || budget.is_spent() {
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
            let is_new = swept != normal || self.prover.proof.steps().next().is_none();
            let step = Step::equivalent("contextual", self.shrinker.polish(self.pool, swept));
            let steps =
                if cleans_up && is_new { self.with_cleanup(step, budget) } else { vec![step] };
            idle_rounds = if is_new && self.advance(&steps, budget) { 0 } else { idle_rounds + 1 };
        }
    }

    fn tactic(&mut self, name: &'static str, tactics: &[&str], budget: &Budget) {
        if let Ok(formula) = self.context.apply_tactics(
            self.pool,
            self.prover.proof.output(),
            tactics,
            &budget.share(0.5),
        ) {
            self.advance(&[Step::equivalent(name, formula)], budget);
        }
    }

    fn project(&mut self, budget: &Budget) {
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

    /// A long input is not kept waiting for what is likely to be a small gain.
    fn for_refining(&self, budget: &Budget) -> Budget {
        match is_small(self.pool, self.input) {
            true => budget.within(REFINING.max(budget.remaining() / 6)),
            false => budget.within(REFINING_PARTS.max(self.started.elapsed() / 3)),
        }
    }

    fn refine(&mut self, budget: &Budget) {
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
        let (start, time) = (self.output(), self.for_refining(&budget.share(0.5)));
        let images = windows::resynthesised(self.refiner, self.pool, start, &time);
        let shorter = images[&start];
        self.prover.rounds.insert(shorter, vec![images]);
        self.advance(&[Step::equivalent("resynthesis", shorter)], budget);
    }

    fn normal_form(&mut self, form: Form, budget: &Budget) {
        let (formula, time) = (self.output(), budget.share(0.6));
        let is_small = is_small(self.pool, formula);
        let resynthesise =
            || self.refiner.resynthesised(self.pool, formula, &[self.input], Some(form), &time);
        let minimal = is_small.then(resynthesise).flatten();
        let plain = [formula, self.input].map(|it| negation_normal(self.pool, it));
        let plain = &plain[..if self.plan.dropped.is_empty() { 2 } else { 1 }];
        let mut ways: Vec<Term> = minimal.into_iter().chain(plain.iter().copied()).collect();
        ways.retain(|&way| is_in_form(self.pool, way, form));
        ways.sort_by_cached_key(|&way| cost(self.pool, self.plan.reading, way));
        ways.into_iter().any(|way| {
            let step = Step::equivalent("normal form", way);
            way == formula || self.prover.force(self.pool, &step, &budget.share(0.6))
        });
    }

    fn exhaust(&mut self, budget: &Budget) -> Option<Checked<Grammar>> {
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

    fn weaken(&mut self, length: Option<usize>, budget: &Budget) {
        let mut exact = self.output();
        if self.plan.insists {
            exact = weaken::forgetting(self.pool, self.shrinker, exact, &self.plan.dropped);
        }
        let whole = printed_length(self.pool, exact);
        let lengths =
            length.map_or(vec![whole / 2, 3 * whole / 4, whole - 1], |length| vec![length]);
        let mut attempts = lengths.into_iter().filter_map(|most| {
            let weaker = weaken::weaken(
                self.pool,
                self.shrinker,
                exact,
                (most, self.plan.reading),
                &budget.share(0.4),
            );
            let denied = self.pool.not(weaker);
            // Unless a length was asked for, something must be left.
            let says_nothing = || {
                matches!(
                    decide(self.context, self.pool, denied, &budget.share(0.2)),
                    Decision::Unsatisfiable
                )
            };
            (length.is_some() || !says_nothing()).then_some(weaker)
        });
        let weaker = attempts.next().unwrap_or(exact);
        if weaker != self.output() {
            let step = Step { pass: "weaken", formula: weaker, relation: Relation::Weaker };
            if self.prover.force(self.pool, &step, budget) {
                (self.improved)(self.pool, &self.prover.proof);
            }
        }
    }

    /// The step, then what the solver-free passes make of its result.
    fn with_cleanup(&mut self, step: Step, budget: &Budget) -> Vec<Step> {
        let trail =
            self.shrinker.trail(self.pool, step.formula, self.prover.style, &budget.share(0.3));
        let cleaned = trail.last().map(|&(_, formula)| Step::equivalent("rewrite", formula));
        [step].into_iter().chain(cleaned).collect()
    }

    fn advance(&mut self, steps: &[Step], budget: &Budget) -> bool {
        let advanced = self.prover.advance(self.pool, steps, budget);
        if advanced {
            (self.improved)(self.pool, &self.prover.proof);
        }
        advanced
    }
}
