//! Random runs: facts derived from concrete values, each from the one before.
//!
//! They are the samples for guessed invariants, and find counterexamples too deep to unroll.

mod rule;

use std::collections::BTreeSet;

use entail_logic::{Evaluator, Pool, Sort, Term, Value};
use entail_solver::{Budget, Context, Solver};
use entail_systems::{Application, Derivation, HornSystem, Inference};
use fastrand::Rng;
use num_rational::BigRational;
use rule::Rule;

use crate::cube;
use crate::guess::{number, thresholds, value_near};

/// The most values that are kept, which bounds the memory.
const MOST_VALUES: usize = 250_000;
/// A run ends at a number with more bits.
const LARGEST_BITS: u64 = 128;
/// A further premise is one of so many latest facts, or of as many random ones.
const PARTNERS: usize = 5;
/// After so many runs in a row without a new fact, there is probably none.
const FRUITLESS_RUNS: usize = 40;
/// Clauses that keep a solver of their own. The others share one.
const OWN_SOLVERS: usize = 12;

struct Dice {
    random: Rng,
    constants: Vec<BigRational>,
}

impl Dice {
    fn value(&mut self, sort: &Sort) -> Value {
        let number = match self.random.choice(&self.constants) {
            Some(constant) if self.random.u8(..4) == 0 => constant.clone(),
            _ => BigRational::from_integer(self.random.i32(-3..14).into()),
        };
        value_near(sort, number, &mut self.random)
    }
}

pub(super) struct Runs<'s> {
    context: Context,
    rules: Vec<Rule<'s>>,
    solvers: Vec<(usize, Solver)>,
    dice: Dice,
    /// With the values of its head.
    facts: Vec<(Inference, Vec<Value>)>,
    /// For each predicate: its facts, and their values.
    facts_of: Vec<(Vec<usize>, BTreeSet<Vec<Value>>)>,
    /// For each predicate, and last for none: the clauses that use it, and where in their bodies.
    users: Vec<Vec<(usize, usize)>>,
    /// Where runs were cut short, the latest last.
    unfinished: Vec<usize>,
    stored: usize,
}

impl<'s> Runs<'s> {
    pub fn new(context: &Context, pool: &mut Pool, system: &'s HornSystem, seed: u32) -> Runs<'s> {
        let terms = system.terms();
        let constants = thresholds(pool, &pool.postorder(&terms));
        let mut users = vec![Vec::new(); system.predicates.len() + 1];
        for (number, clause) in system.clauses.iter().enumerate() {
            for (slot, premise) in clause.body.iter().enumerate() {
                users[premise.predicate].push((number, slot));
            }
            users[system.predicates.len()].extend(clause.body.is_empty().then_some((number, 0)));
        }
        // Queries go first, or a steady run would pass a failure by.
        users.iter_mut().for_each(|it| it.sort_by_key(|it| system.clauses[it.0].head.is_some()));
        Runs {
            context: context.clone(),
            rules: system.clauses.iter().map(|clause| Rule::new(pool, clause)).collect(),
            solvers: Vec::new(),
            dice: Dice { random: Rng::with_seed(seed.into()), constants },
            facts: Vec::new(),
            facts_of: vec![Default::default(); system.predicates.len()],
            users,
            unfinished: Vec::new(),
            stored: 0,
        }
    }

    /// The values of a predicate's earliest facts, and of others spread evenly.
    pub fn samples(&self, predicate: usize, most: usize) -> impl Iterator<Item = &[Value]> {
        let all = &self.facts_of[predicate].0;
        let (early, late) = all.split_at(all.len().min(most / 2));
        // An odd stride sees both halves of an alternation.
        let late = late.iter().rev().step_by((2 * late.len() / most) | 1);
        early.iter().chain(late).map(|&fact| &self.facts[fact].1[..])
    }

    /// Makes up to `count` runs of up to `length` steps, or until one derives `false`.
    pub fn explore(
        &mut self,
        pool: &mut Pool,
        count: usize,
        length: usize,
        budget: &Budget,
    ) -> Option<Derivation> {
        let mut fruitless = 0;
        for _ in 0..count {
            let (known, is_steady) = (self.facts.len(), self.dice.random.bool());
            let mut last = match self.dice.random.u8(..3) {
                0 => self.unfinished.pop(),
                1 => self.dice.random.choice(0..known),
                _ => None,
            };
            for step in 0..length {
                if budget.is_spent() || self.stored > MOST_VALUES || fruitless > FRUITLESS_RUNS {
                    self.unfinished.extend(last);
                    return None;
                }
                // Keeping to the same clauses gets further into a loop.
                last = self.step(pool, last, !is_steady || step == 0, budget);
                match last {
                    Some(fact) if self.predicate(fact).is_none() => return Some(self.derivation()),
                    Some(_) => {}
                    None => break,
                }
            }
            self.unfinished.extend(last);
            fruitless = if self.facts.len() > known { 0 } else { fruitless + 1 };
        }
        None
    }

    fn predicate(&self, fact: usize) -> Option<usize> {
        Some(self.rules[self.facts[fact].0.clause].clause.head.as_ref()?.predicate)
    }

    /// A fact that follows from this one, and a new one if that can be had.
    fn step(
        &mut self,
        pool: &mut Pool,
        from: Option<usize>,
        shuffles: bool,
        budget: &Budget,
    ) -> Option<usize> {
        let predicate = from.and_then(|fact| self.predicate(fact)).unwrap_or(self.facts_of.len());
        if shuffles {
            self.dice.random.shuffle(&mut self.users[predicate]);
            self.users[predicate].sort_by_key(|&(rule, _)| self.rules[rule].clause.head.is_some());
        }
        (0..self.users[predicate].len()).find_map(|position| {
            let (rule, slot) = self.users[predicate][position];
            let mut candidates = Vec::new();
            for (place, premise) in self.rules[rule].clause.body.iter().enumerate() {
                let all = &self.facts_of[premise.predicate].0;
                let random = (0..PARTNERS).filter_map(|_| self.dice.random.choice(all));
                let partners = all.iter().rev().take(PARTNERS).chain(random).copied();
                let partners: Vec<usize> =
                    if place == slot { from.into_iter().collect() } else { partners.collect() };
                candidates.push(Some(partners).filter(|partners| !partners.is_empty())?);
            }
            self.apply(pool, rule, &candidates, budget)
        })
    }

    fn apply(
        &mut self,
        pool: &mut Pool,
        clause: usize,
        candidates: &[Vec<usize>],
        budget: &Budget,
    ) -> Option<usize> {
        let premises: Vec<usize> = candidates.iter().map(|facts| facts[0]).collect();
        let values: Vec<&[Value]> = premises.iter().map(|&fact| &self.facts[fact].1[..]).collect();
        let is_only_choice = candidates.iter().all(|facts| facts.len() == 1);
        match self.rules[clause].evaluate(pool, &values, &mut self.dice) {
            Ok(values) => {
                let added = self.add(pool, Inference { clause, premises, values });
                if added.is_some() || is_only_choice {
                    return added;
                }
            }
            Err(true) if is_only_choice => return None,
            Err(_) => {}
        }
        let inference = self.solve(pool, clause, candidates, budget)?;
        self.add(pool, inference)
    }

    fn solve(
        &mut self,
        pool: &mut Pool,
        clause: usize,
        candidates: &[Vec<usize>],
        budget: &Budget,
    ) -> Option<Inference> {
        let rule = &self.rules[clause];
        let position = self.solvers.iter().position(|&(owner, _)| owner == clause);
        let position = position.unwrap_or_else(|| {
            if self.solvers.len() < OWN_SOLVERS {
                self.solvers.push((clause, self.context.incremental_solver()));
            } else {
                self.solvers[OWN_SOLVERS - 1].1.pop();
            }
            let last = self.solvers.len() - 1;
            self.solvers[last].0 = clause;
            self.solvers[last].1.push();
            self.solvers[last].1.assert(pool, rule.clause.constraint);
            last
        });
        let solver = &mut self.solvers[position].1;
        let is = |pool: &mut Pool, it: &Application, fact: usize| {
            cube::point(pool, &it.arguments, &self.facts[fact].1)
        };
        solver.push();
        let mut choices = Vec::new();
        for (premise, facts) in rule.clause.body.iter().zip(candidates) {
            let options: Vec<Term> = facts.iter().map(|&fact| is(pool, premise, fact)).collect();
            let some = pool.or(options.iter().copied());
            solver.assert(pool, some);
            choices.push(options);
        }
        if let Some(head) = &rule.clause.head {
            for &recent in self.facts_of[head.predicate].0.iter().rev().take(2) {
                let again = is(pool, head, recent);
                let new = pool.not(again);
                solver.assert(pool, new);
            }
        }
        let values = rule.solve(pool, solver, &mut self.dice, budget);
        solver.pop();
        let mut model = Evaluator::new(values?);
        let chosen = |(options, facts): (&Vec<Term>, &Vec<usize>)| {
            Some(facts[options.iter().position(|&o| model.truth(pool, o) == Some(true))?])
        };
        let premises = choices.iter().zip(candidates).map(chosen).collect::<Option<_>>()?;
        Some(Inference { clause, premises, values: model.into_interpretation() })
    }

    /// `None` if the fact is known.
    fn add(&mut self, pool: &Pool, inference: Inference) -> Option<usize> {
        let (rule, mut values) = (&self.rules[inference.clause], Vec::new());
        if let Some(head) = &rule.clause.head {
            values = cube::values(pool, &mut Evaluator::new(&inference.values), &head.arguments)?;
            let bits = |number: BigRational| number.numer().bits().max(number.denom().bits());
            let is_small = values.iter().filter_map(number).all(|n| bits(n) <= LARGEST_BITS);
            let (facts, known) = &mut self.facts_of[head.predicate];
            (is_small && known.insert(values.clone())).then(|| facts.push(self.facts.len()))?;
        }
        self.stored += values.len() + rule.variables();
        self.facts.push((inference, values));
        Some(self.facts.len() - 1)
    }

    /// Of the last fact.
    fn derivation(&self) -> Derivation {
        let (mut used, mut pending) = (BTreeSet::new(), vec![self.facts.len() - 1]);
        while let Some(fact) = pending.pop() {
            if used.insert(fact) {
                pending.extend(&self.facts[fact].0.premises);
            }
        }
        let used: Vec<usize> = used.into_iter().collect();
        let renumbered = |&fact: &usize| {
            let mut inference = self.facts[fact].0.clone();
            inference.premises.iter_mut().for_each(|p| *p = used.partition_point(|fact| fact < p));
            inference
        };
        Derivation(used.iter().map(renumbered).collect())
    }
}
