//! The strategies: which passes run in which order, against the clock.

mod by_meaning;
mod by_rules;

use std::time::{Duration, Instant};

use entail_check::{Chain, Checked, Decision, Grammar, Relation, Step, decide};
use entail_logic::{Pool, Term};
use entail_solver::{Budget, Context};

use crate::prover::{Prover, is_huge};
use crate::refine::{Refiner, is_small};
use crate::rewrite::atom_of;
use crate::{Plan, Shrinker, Strategy, printed_length, weaken};

/// For a projection in bulk, unless it is given a long time limit.
const PROJECTION: Duration = Duration::from_millis(2200);
const PROJECTION_PER_CHARACTER: Duration = Duration::from_micros(60);
const AFTER_PROJECTION: Duration = Duration::from_millis(300);

struct Search<'a> {
    context: &'a Context,
    pool: &'a mut Pool,
    input: Term,
    plan: &'a Plan,
    shrinker: &'a Shrinker,
    prover: Prover<'a>,
    refiner: Refiner<'a>,
    started: Instant,
    /// For all the passes that keep the meaning.
    exact: Budget,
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
    let exact = budget.share(if plan.weaken.is_some() || plan.form.is_some() { 0.6 } else { 1.0 });
    let mut search = Search {
        context,
        pool,
        input,
        plan,
        shrinker,
        prover,
        refiner,
        started,
        exact: exact.clone(),
        improved,
    };
    search.prover.style = search.styles()[0];
    if plan.is_bulk() {
        let length = printed_length(search.pool, input) as u32;
        let time = PROJECTION.max(PROJECTION_PER_CHARACTER * length).max(exact.remaining() / 5);
        search.project(&exact.share(0.7).within(time));
        search.exact = exact.within(AFTER_PROJECTION.max(exact.remaining() / 30));
    } else if !plan.dropped.is_empty() {
        search.project(&exact.share(0.7));
    }
    let exact = search.exact.clone();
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
        if is_huge(self.pool, self.output()) {
            // No solver gets far with the whole of it.
            self.rewrite(&budget.share(0.8));
            if is_huge(self.pool, self.output()) {
                return;
            }
        }
        self.rewrite_while_it_pays(&budget.share(0.6));
        if self.pool.binder_depth(self.output()) > 0 {
            self.eliminate_quantifiers(&budget.share(0.5));
        }
        let mut refined = None;
        if is_small(self.pool, self.input) && !self.plan.is_bulk() {
            self.refine(&budget.share(0.7));
            // A lone comparison has no context in which a part could be redundant.
            let terms = self.pool.postorder(&[self.output()]);
            if terms.iter().filter(|&&term| self.pool.is_bool(term)).count() == 1 {
                return;
            }
            refined = Some(self.output());
        }
        if self.implied(&budget.share(0.3)) {
            self.rewrite_while_it_pays(&budget.share(0.5));
        }
        self.contextual(true, &budget.share(0.75));
        if self.plan.dropped.is_empty() {
            self.rewrite(&budget.share(0.4));
            self.tactics(&budget.share(0.6));
        }
        // A projection is mostly a row of definitions, in which there is no structure to find.
        let has_structure = || {
            self.pool
                .conjuncts(self.output())
                .into_iter()
                .any(|it| self.pool.is_connective(atom_of(self.pool, it).0))
        };
        if refined != Some(self.output()) && (!self.plan.is_bulk() || has_structure()) {
            self.refine(budget);
        }
    }

    fn weaken(&mut self, length: Option<usize>, budget: &Budget) {
        let mut exact = self.output();
        if self.plan.insists {
            exact = weaken::forgetting(self.pool, self.shrinker, exact, &self.plan.dropped);
        }
        let whole = printed_length(self.pool, exact);
        let lengths =
            length.map_or(vec![whole / 2, 3 * whole / 4, whole - 1, whole], |it| vec![it]);
        let attempt = |most| {
            let (limit, time) = ((most, self.plan.reading), budget.share(0.4));
            let weaker = weaken::weaken(self.pool, self.shrinker, exact, limit, &time);
            let (denied, time) = (self.pool.not(weaker), budget.share(0.2));
            // Unless a length was asked for, something must be left.
            let is_valid = || {
                matches!(decide(self.context, self.pool, denied, &time), Decision::Unsatisfiable)
            };
            (length.is_some() || !is_valid()).then_some(weaker)
        };
        let Some(weaker) = lengths.into_iter().find_map(attempt) else { return };
        if weaker != self.output() {
            let step = Step { pass: "weaken", formula: weaker, relation: Relation::Weaker };
            if self.prover.force(self.pool, &step, budget) {
                (self.improved)(self.pool, &self.prover.proof);
            }
        }
    }

    fn advance(&mut self, steps: &[Step], budget: &Budget) -> bool {
        let advanced = self.prover.advance(self.pool, steps, budget);
        if advanced {
            (self.improved)(self.pool, &self.prover.proof);
        }
        advanced
    }
}
