//! The strategies: which passes run in which order, against the clock.

use std::time::{Duration, Instant};

use entail_check::{Chain, Checked, Grammar, Relation, Step, Unproved, composed};
use entail_logic::{Pool, Term, TermSet};
use entail_solver::{Budget, Context};

use crate::implied::substitute_implied;
use crate::lemmas::detour;
use crate::plan::TACTICS;
use crate::shrink::cost;
use crate::sweep::{Models, Order, sweep};
use crate::{Plan, Rewriter, Shrinker, Strategy, Style, printed_length, project, weaken};

/// A proof that takes longer, besides the time to write it out, is tried in another way first.
const QUICK_PROOF: Duration = Duration::from_millis(120);
/// Writing and reading a proof takes about so many times as long as printing its formula.
const PRINTINGS_PER_PROOF: u32 = 8;
/// Projection is asked for where summaries are passed on in bulk, so it does not linger unless
/// it is given a long time limit.
const PROJECTION: Duration = Duration::from_millis(2200);
const PROJECTION_PER_CHARACTER: Duration = Duration::from_micros(60);
const AFTER_PROJECTION: Duration = Duration::from_millis(300);

const STYLES: [Style; 4] = [
    Style { merge_equalities: true, split_ites: false, lift_bits: false },
    Style { merge_equalities: false, split_ites: false, lift_bits: false },
    Style { merge_equalities: false, split_ites: true, lift_bits: false },
    Style { merge_equalities: false, split_ites: false, lift_bits: true },
];

struct Search<'a> {
    context: &'a Context,
    pool: &'a mut Pool,
    plan: &'a Plan,
    shrinker: Shrinker,
    /// The style that did best so far.
    style: Style,
    quick_proof: Duration,
    proof: Chain,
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
    let (shrinker, proof) =
        (Shrinker::new(pool, &[input]), Chain::new(input, plan.dropped.clone()));
    let started = Instant::now();
    let length = printed_length(pool, input) as u32;
    let (style, quick_proof) = (STYLES[0], QUICK_PROOF + PRINTINGS_PER_PROOF * started.elapsed());
    let mut search = Search { context, pool, plan, shrinker, style, quick_proof, proof, improved };
    let exact = budget.share(if plan.weaken.is_some() { 0.7 } else { 1.0 });
    let projects = !plan.dropped.is_empty();
    if projects {
        let time = PROJECTION.max(PROJECTION_PER_CHARACTER * length).max(exact.remaining() / 5);
        search.project(&exact.share(0.7).within(time));
    }
    let rest =
        if projects { exact.within(AFTER_PROJECTION.max(exact.remaining() / 30)) } else { exact };
    match plan.strategy {
        Strategy::Rewrite => search.rewrite(&rest),
        Strategy::Contextual => search.contextual(false, &rest),
        Strategy::Tactic(name, tactics) => search.tactic(name, tactics, &rest),
        Strategy::Auto => search.auto(input, &rest),
    }
    if let Some(length) = plan.weaken {
        search.weaken(length, budget);
    }
    Simplified { proof: search.proof, shortest: None }
}

impl Search<'_> {
    fn auto(&mut self, input: Term, budget: &Budget) {
        self.rewrite(&budget.share(0.5));
        self.implied(&budget.share(0.3));
        self.contextual(true, &budget.share(0.85));
        if !self.plan.dropped.is_empty() {
            return;
        }
        self.rewrite(&budget.share(0.5));
        // Z3 starts from the input, as it would alone, so that `auto` is no worse than it.
        let ours = std::mem::replace(&mut self.proof, Chain::new(input, TermSet::default()));
        let to_beat = printed_length(self.pool, ours.output());
        for (name, tactics) in TACTICS {
            let time = budget.share(0.3).within(Duration::from_millis(250));
            let Ok(proposal) = self.context.apply_tactics(self.pool, input, tactics, &time) else {
                continue;
            };
            if printed_length(self.pool, proposal) < to_beat {
                let steps = self.with_cleanup(Step::equivalent(name, proposal), budget);
                if self.try_steps(&steps, budget)
                    && printed_length(self.pool, self.proof.output()) < to_beat
                {
                    return;
                }
                self.proof = Chain::new(input, TermSet::default());
            }
        }
        self.proof = ours;
    }

    fn rewrite(&mut self, budget: &Budget) {
        let (formula, searching) = (self.proof.output(), budget.share(0.5));
        let mut trails = Vec::new();
        for style in STYLES.into_iter().take_while(|_| !searching.is_spent()) {
            let trail = self.shrinker.trail(self.pool, formula, style, &searching);
            trails.extend(
                trail
                    .last()
                    .map(|&(_, last)| (cost(self.pool, last), last))
                    .map(|key| (key, style, trail)),
            );
        }
        trails.sort_by_key(|(key, ..)| *key);
        trails.dedup_by_key(|(key, ..)| *key);
        for (_, style, trail) in trails {
            let steps: Vec<Step> =
                trail.into_iter().map(|(pass, step)| Step::equivalent(pass, step)).collect();
            self.style = style;
            if self.advance(&steps, budget) {
                return;
            }
        }
    }

    fn implied(&mut self, budget: &Budget) {
        let (formula, searching) = (self.proof.output(), budget.share(0.4));
        let mut rewriter = Rewriter::new(self.pool, self.style);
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
            let mut rewriter = Rewriter::new(self.pool, self.style);
            let normal = rewriter.rewrite(self.proof.output());
            let swept = sweep(
                &mut rewriter,
                &mut Models::new(self.context, budget.share(0.55)),
                normal,
                order,
            );
            let is_new = swept != normal || self.proof.steps().next().is_none();
            let step = Step::equivalent("contextual", self.shrinker.polish(self.pool, swept));
            let steps =
                if cleans_up && is_new { self.with_cleanup(step, budget) } else { vec![step] };
            idle_rounds = if is_new && self.advance(&steps, budget) { 0 } else { idle_rounds + 1 };
        }
    }

    fn tactic(&mut self, name: &'static str, tactics: &[&str], budget: &Budget) {
        if let Ok(formula) =
            self.context.apply_tactics(self.pool, self.proof.output(), tactics, &budget.share(0.5))
        {
            self.advance(&[Step::equivalent(name, formula)], budget);
        }
    }

    fn project(&mut self, budget: &Budget) {
        let mut rewriter = Rewriter::new(self.pool, self.style);
        let mut steps = project::project(
            &mut rewriter,
            self.context,
            self.proof.output(),
            &self.plan.dropped,
            &budget.share(0.5),
        );
        if let Some(last) = steps.last() {
            let normal = rewriter.rewrite(last.formula);
            steps.push(Step::equivalent(last.pass, self.shrinker.polish(self.pool, normal)));
        }
        self.advance(&steps, budget);
    }

    fn weaken(&mut self, length: Option<usize>, budget: &Budget) {
        let exact = self.proof.output();
        let length = length.unwrap_or(printed_length(self.pool, exact) / 2);
        let formula = weaken::weaken(self.pool, &self.shrinker, exact, length, &budget.share(0.5));
        self.advance(&[Step { pass: "weaken", formula, relation: Relation::Weaker }], budget);
    }

    /// The step, then what the solver-free passes make of its result.
    fn with_cleanup(&mut self, step: Step, budget: &Budget) -> Vec<Step> {
        let trail = self.shrinker.trail(self.pool, step.formula, self.style, &budget.share(0.3));
        let cleaned = trail.last().map(|&(_, formula)| Step::equivalent("rewrite", formula));
        [step].into_iter().chain(cleaned).collect()
    }

    /// Takes as many of the steps as are proved and leave a better formula. True if any.
    fn advance(&mut self, steps: &[Step], budget: &Budget) -> bool {
        let advanced = self.try_steps(steps, budget);
        if advanced {
            (self.improved)(self.pool, &self.proof);
        }
        advanced
    }

    fn try_steps(&mut self, steps: &[Step], budget: &Budget) -> bool {
        let (to_beat, longest) = (cost(self.pool, self.proof.output()), self.plan.longest);
        let is_better = |pool: &Pool, steps: &[Step]| {
            let eliminates = |step: &Step| !step.witnesses().is_empty();
            steps.last().is_some_and(|last| {
                (steps.iter().any(eliminates) || cost(pool, last.formula) < to_beat)
                    && printed_length(pool, last.formula) <= longest
            })
        };
        let Some(count) =
            (1..=steps.len()).rev().find(|&count| is_better(self.pool, &steps[..count]))
        else {
            return false;
        };
        let steps = &steps[..count];
        // One leap makes the shortest certificate, but small steps are often easier to prove.
        let leap = budget.share(0.15).within(self.quick_proof);
        if count > 1 && self.proof.extend(self.context, self.pool, steps, None, &leap).is_ok() {
            return true;
        }
        let (mut proof, mut advanced) = (self.proof.clone(), false);
        for (position, step) in steps.iter().enumerate() {
            if !self.prove(&mut proof, step, budget) {
                break;
            }
            if is_better(self.pool, &steps[..=position]) {
                (self.proof, advanced) = (proof.clone(), true);
            }
        }
        advanced
    }

    /// Adds one step: at once if that is quick, else rule by rule, else at once with more time.
    fn prove(&mut self, proof: &mut Chain, step: &Step, budget: &Budget) -> bool {
        let (context, pool) = (self.context, &mut *self.pool);
        let steps = std::slice::from_ref(step);
        match proof.extend(context, pool, steps, None, &budget.share(0.3).within(self.quick_proof))
        {
            Err(Unproved::Unknown(_)) if !budget.is_spent() => {}
            settled => return settled.is_ok(),
        }
        let rounds = if step.witnesses().is_empty() {
            self.shrinker.rounds(pool, proof.output(), self.style, step.formula)
        } else {
            let mut images = composed(pool, step.witnesses());
            pool.substitute(proof.output(), &mut images);
            vec![images]
        };
        let time = budget.share(0.5);
        if step.relation != Relation::Weaker
            && let Some(way) =
                detour(context, pool, proof.output(), step.witnesses(), &rounds, &time)
            && proof.extend(context, pool, steps, Some(way), &time).is_ok()
        {
            return true;
        }
        proof.extend(context, pool, steps, None, &budget.share(0.6)).is_ok()
    }
}
