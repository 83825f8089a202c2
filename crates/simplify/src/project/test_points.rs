//! Elimination by test points: `exists x. F` is `F[t1] || F[t2] || ...` for a few terms `t`.
//!
//! The solver finds a model that no case covers yet, and we add the smallest case that covers it.
//! When no such model is left, the cases are complete, whatever the theory.

use std::time::Duration;

use entail_check::composed;
use entail_logic::{Evaluator, Term, TermMap, TermSet};
use entail_solver::{Answer, Budget, Context, Solver, SolverModel};
use rustc_hash::FxHashSet;

use super::candidates::candidates;
use super::{dependents, independent_groups};
use crate::rewrite::Rewriter;
use crate::shrink::settle;

/// What an attempt may spend.
#[derive(Clone, Copy, PartialEq)]
struct Limits {
    cases: usize,
    boundaries: usize,
    guesses: bool,
    time: Duration,
    /// Nodes that eliminating a constant may add.
    growth: usize,
}

/// It grows by about what a declaration costs in characters.
const THRIFTY: Limits =
    Limits { cases: 8, boundaries: 6, guesses: false, time: Duration::from_millis(300), growth: 4 };
const INSISTING: Limits = Limits {
    cases: 300,
    boundaries: 24,
    guesses: true,
    time: Duration::from_secs(2),
    growth: 5_000,
};
/// A result this small is welcome even if the formula was smaller.
const SMALL_ENOUGH: usize = 16;

type Witnesses = Vec<(Term, Term)>;

pub(super) struct Eliminator {
    solver: Solver,
    budget: Budget,
    limits: Limits,
    /// Attempts that failed, by their formula and first variable and count of variables.
    failed: FxHashSet<(Term, Term, usize)>,
}

impl Eliminator {
    pub fn new(context: &Context, guesses: bool, budget: Budget) -> Eliminator {
        Eliminator {
            solver: context.incremental_solver(),
            budget,
            limits: Limits { guesses, ..THRIFTY },
            failed: FxHashSet::default(),
        }
    }

    /// From now on, lets the formula grow. False if it already did.
    pub fn insist(&mut self, budget: &Budget) -> bool {
        self.failed.clear();
        self.budget = budget.share(0.8);
        std::mem::replace(&mut self.limits, INSISTING) != INSISTING
    }

    /// Tries each group of variables at once, and where that fails its members one by one.
    pub fn round(
        &mut self,
        rewriter: &mut Rewriter,
        formula: Term,
        dropped: &TermSet,
    ) -> (Witnesses, Term) {
        let mut conjuncts = rewriter.pool.conjuncts(formula);
        let mut groups = independent_groups(rewriter.pool, &conjuncts, dropped);
        groups.sort_by_key(Vec::len);
        let mut witnesses = Vec::new();
        for mut group in groups {
            let together = group.len() > 1 && self.limits != INSISTING;
            if together && self.attempt(rewriter, &mut conjuncts, &group, &mut witnesses) {
                continue;
            }
            if !self.budget.is_spent() {
                group.sort_by_cached_key(|&variable| {
                    dependents(rewriter.pool, &conjuncts, &[variable]).len()
                });
            }
            for variable in group {
                self.attempt(rewriter, &mut conjuncts, &[variable], &mut witnesses);
            }
        }
        (witnesses, rewriter.pool.and(conjuncts))
    }

    fn attempt(
        &mut self,
        rewriter: &mut Rewriter,
        conjuncts: &mut Vec<Term>,
        variables: &[Term],
        witnesses: &mut Witnesses,
    ) -> bool {
        if self.budget.is_spent() {
            return false;
        }
        let affected: TermSet =
            dependents(rewriter.pool, conjuncts, variables).into_iter().collect();
        let (inside, mut outside): (Vec<Term>, Vec<Term>) =
            conjuncts.iter().partition(|conjunct| affected.contains(conjunct));
        let part = rewriter.pool.and(inside);
        if part == Term::TRUE || !self.failed.insert((part, variables[0], variables.len())) {
            return false;
        }
        let whole = rewriter.pool.and(conjuncts.iter().copied());
        let (part_size, size) = (rewriter.pool.size(part), rewriter.pool.size(whole));
        let allowance =
            (self.limits.growth * variables.len()).max(SMALL_ENOUGH.saturating_sub(part_size));
        self.solver.push();
        let cases = self.cases(rewriter, part, variables, 2 * (part_size + allowance));
        self.solver.pop();
        let Some(cases) = cases else { return false };

        let either = rewriter.pool.or(cases.iter().map(|(case, _)| *case));
        let either = settle(rewriter, either, false, &self.budget);
        outside.extend(rewriter.pool.conjuncts(either));
        let result = rewriter.pool.and(outside.iter().copied());
        if rewriter.pool.size(result) > size + allowance {
            return false;
        }
        for &variable in variables {
            let choices = cases.iter().rev().map(|(case, values)| (*case, values[&variable]));
            let value = choices.reduce(|(_, otherwise), (case, value)| {
                (case, rewriter.pool.ite(case, value, otherwise))
            });
            witnesses.push((variable, value.map_or(variable, |(_, value)| value)));
        }
        *conjuncts = outside;
        true
    }

    /// Instances of the formula that together cover it, each with the values that make it.
    fn cases(
        &mut self,
        rewriter: &mut Rewriter,
        formula: Term,
        variables: &[Term],
        most_nodes: usize,
    ) -> Option<Vec<(Term, TermMap<Term>)>> {
        let budget = self.budget.within(self.limits.time);
        self.solver.assert(rewriter.pool, formula);
        let mut cases: Vec<(Term, TermMap<Term>)> = Vec::new();
        loop {
            match self.solver.check(&budget) {
                Answer::Unsat => return Some(cases),
                Answer::Sat if cases.len() < self.limits.cases => {}
                _ => return None,
            }
            let mut model = Evaluator::new(self.solver.model()?);
            let (mut case, mut values) = (formula, Vec::new());
            for &variable in variables {
                let value;
                (case, value) =
                    smallest_instance(rewriter, &mut model, case, variable, self.limits)
                        .filter(|_| !budget.is_spent())?;
                values.push((variable, value));
            }
            cases.push((case, composed(rewriter.pool, &values)));
            let covered = rewriter.pool.or(cases.iter().map(|(case, _)| *case));
            if rewriter.pool.size(covered) > most_nodes {
                return None;
            }
            let uncovered = rewriter.pool.not(case);
            self.solver.assert(rewriter.pool, uncovered);
        }
    }
}

/// The smallest instance without the variable that the model still satisfies, and its value there.
fn smallest_instance(
    rewriter: &mut Rewriter,
    model: &mut Evaluator<SolverModel>,
    formula: Term,
    variable: Term,
    limits: Limits,
) -> Option<(Term, Term)> {
    let dependents = dependents(rewriter.pool, &[formula], &[variable]);
    let mut untouched: TermMap<Term> = dependents
        .iter()
        .flat_map(|&term| rewriter.pool.args(term))
        .map(|&arg| (arg, arg))
        .collect();
    for term in &dependents {
        untouched.remove(term);
    }
    let instance = |rewriter: &mut Rewriter, value: Term| {
        let mut images = untouched.clone();
        images.insert(variable, value);
        (
            if dependents.is_empty() { formula } else { rewriter.substitute(formula, &mut images) },
            value,
        )
    };
    let mut instances: Vec<(Term, Term)> =
        candidates(rewriter, model, variable, &dependents, limits.boundaries, limits.guesses)
            .into_iter()
            .map(|value| instance(rewriter, value))
            .collect();
    instances.retain(|&(instance, _)| model.truth(rewriter.pool, instance) == Some(true));
    if let Some(smallest) =
        instances.into_iter().min_by_key(|&(instance, _)| rewriter.pool.size(instance))
    {
        return Some(smallest);
    }
    let is_writable = |value: &&entail_logic::Value| value.sort().has_literals();
    let value = model.value(rewriter.pool, variable).filter(is_writable)?.clone();
    let value = rewriter.pool.literal(value);
    Some(instance(rewriter, value))
}
