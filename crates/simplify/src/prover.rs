//! Holds the proof so far, and adds to it the proposed steps that are better and can be proved.

use std::time::{Duration, Instant};

use entail_check::{Chain, Relation, Step, Unproved, composed};
use entail_logic::{Pool, Reading, Term, TermMap};
use entail_solver::{Budget, Context};

use crate::lemmas::detour;
use crate::measure::length;
use crate::refine::is_small;
use crate::{Plan, Shrinker, Style};

/// A proof that takes longer, besides the time to write it out, is tried in another way first.
const QUICK_PROOF: Duration = Duration::from_millis(120);
/// Writing and reading a proof takes about so many times as long as printing its formula.
const PRINTINGS_PER_PROOF: u32 = 8;
const NODES_PROVED_WHOLE: usize = 150;
const HUGE_NODES: usize = 6_000;

/// For such a formula, even reading a claim takes a solver long, and it cannot be stopped meanwhile.
pub(crate) fn is_huge(pool: &Pool, formula: Term) -> bool {
    pool.size(formula) > HUGE_NODES
}

pub(crate) struct Prover<'a> {
    context: &'a Context,
    plan: &'a Plan,
    shrinker: &'a Shrinker,
    pub proof: Chain,
    /// That in which the steps were rewritten.
    pub style: Style,
    /// For a proposed formula that no rewriting made: what became of each subterm, round by round.
    pub rounds: TermMap<Vec<TermMap<Term>>>,
    quick_proof: Duration,
    /// In the notation that is read.
    longest: usize,
}

impl<'a> Prover<'a> {
    pub fn new(
        context: &'a Context,
        pool: &Pool,
        input: Term,
        plan: &'a Plan,
        shrinker: &'a Shrinker,
    ) -> Self {
        let started = Instant::now();
        let printed = length(pool, plan.reading, input);
        let quick_proof = QUICK_PROOF + PRINTINGS_PER_PROOF * started.elapsed();
        let longest = match plan.longest {
            Some(longest) if plan.reading == Reading::SmtLib => longest,
            Some(_) => printed,
            None => usize::MAX,
        };
        let proof = Chain::new(input, plan.dropped.clone());
        Prover {
            context,
            plan,
            shrinker,
            proof,
            style: Style::default(),
            rounds: TermMap::default(),
            quick_proof,
            longest,
        }
    }

    /// Takes as many of the steps as are proved and leave a better formula. True if any.
    pub fn advance(&mut self, pool: &mut Pool, steps: &[Step], budget: &Budget) -> bool {
        let is_better = self.verdicts(pool, steps);
        let steps = &steps[..is_better.iter().rposition(|&it| it).map_or(0, |last| last + 1)];
        // One leap makes the shortest certificate, but small steps are often easier to prove.
        let leap = budget.share(0.15).within(self.quick_proof);
        if steps.len() > 1
            && !self.goes_by_rules(pool, self.proof.output(), &steps[0])
            && self.proof.extend(self.context, pool, steps, None, &leap).is_ok()
        {
            return true;
        }
        let (mut proof, mut advanced) = (self.proof.clone(), false);
        for (step, is_better) in steps.iter().zip(is_better) {
            let time = self.share(pool, proof.output(), step, steps[steps.len() - 1].formula);
            if !self.prove(pool, &mut proof, step, &budget.share(time)) {
                break;
            }
            if is_better {
                (self.proof, advanced) = (proof.clone(), true);
            }
        }
        advanced
    }

    /// Takes the step if it is proved, however long its formula is.
    pub fn force(&mut self, pool: &mut Pool, step: &Step, budget: &Budget) -> bool {
        let mut proof = self.proof.clone();
        let is_proved = self.prove(pool, &mut proof, step, budget);
        self.proof = proof;
        is_proved
    }

    /// Whether the step is proved rule by rule from the start. On bit-vectors Z3 may well prove it
    /// whole, since it rewrites as we do, but cvc5 then seldom can.
    fn goes_by_rules(&self, pool: &Pool, from: Term, step: &Step) -> bool {
        let has_bits =
            || pool.postorder(&[from]).into_iter().any(|it| pool.sort(it).width().is_some());
        let is_first = step.pass == "rewrite" && self.proof.steps().next().is_none();
        is_huge(pool, from)
            || is_first
                && !self.plan.is_bulk()
                && pool.size(from) > NODES_PROVED_WHOLE
                && has_bits()
    }

    /// Of the time, for a step on the way to `goal`. A small or doubtful gain must not take the
    /// time of the passes after it.
    fn share(&self, pool: &Pool, from: Term, step: &Step, goal: Term) -> f64 {
        let gain = 1.0 - pool.size(goal) as f64 / pool.size(from) as f64;
        match is_huge(pool, from) {
            _ if is_small(pool, step.formula) || !self.plan.dropped.is_empty() => 1.0,
            true if step.pass == "rewrite" || gain > 0.5 => 1.0,
            true => 0.3,
            false => (10.0 * gain).clamp(0.15, 1.0),
        }
    }

    /// For each step, whether it is worth going that far.
    fn verdicts(&self, pool: &Pool, steps: &[Step]) -> Vec<bool> {
        let (Plan { reading, insists, .. }, current) = (self.plan, self.proof.output());
        if steps.iter().all(|step| step.formula == current) {
            return vec![false; steps.len()];
        }
        let (to_beat, mut eliminates) = (self.plan.cost(pool, current), false);
        let verdict = |step: &Step| {
            eliminates |= !step.witnesses().is_empty();
            // The rules reorder a formula, and resynthesis puts it in the input's order again.
            let restores = step.pass == "resynthesis"
                && step.formula != current
                && self.proof.steps().next().is_some();
            let fits = || {
                let chars = length(pool, *reading, step.formula);
                chars <= self.longest || *insists && chars <= length(pool, *reading, current)
            };
            eliminates && *insists
                || (eliminates
                    || self.plan.cost(pool, step.formula) < to_beat + usize::from(restores))
                    && fits()
        };
        steps.iter().map(verdict).collect()
    }

    /// Adds one step: at once if that is quick, else rule by rule, else at once with more time.
    fn prove(&self, pool: &mut Pool, proof: &mut Chain, step: &Step, budget: &Budget) -> bool {
        let context = self.context;
        let steps = std::slice::from_ref(step);
        if !self.goes_by_rules(pool, proof.output(), step) {
            match proof.extend(
                context,
                pool,
                steps,
                None,
                &budget.share(0.3).within(self.quick_proof),
            ) {
                Err(Unproved::Unknown(_)) if !budget.is_spent() => {}
                settled => return settled.is_ok(),
            }
        }
        let rounds = if let Some(rounds) = self.rounds.get(&step.formula) {
            rounds.clone()
        } else if step.witnesses().is_empty() {
            self.shrinker.rounds(pool, proof.output(), self.style, step.formula)
        } else {
            let mut images = composed(pool, step.witnesses());
            pool.substitute(proof.output(), &mut images);
            vec![images]
        };
        let time = budget.share(0.8);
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
