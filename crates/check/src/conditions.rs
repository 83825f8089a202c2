//! What an answer to an exercise must make valid, one condition at a time, so that a student
//! learns which fails.

use entail_logic::{Pool, Term, TermMap};
use entail_systems::{Application, Clause, HornSystem, TransitionSystem};

use crate::certificate::Claims;
use crate::{Checked, Checker, Unproved};

#[derive(Clone, Copy, Debug)]
pub struct Condition {
    violation: Term,
}

impl Condition {
    pub fn implication(pool: &mut Pool, premises: &[Term], conclusion: Term) -> Condition {
        let fails = pool.not(conclusion);
        Condition { violation: pool.and(premises.iter().copied().chain([fails])) }
    }

    /// The clause holds, with a formula for each predicate.
    pub fn of_clause(
        pool: &mut Pool,
        system: &HornSystem,
        formulas: &[Term],
        clause: &Clause,
    ) -> Condition {
        let mut holds = |it: &Application| system.instance(pool, it, formulas[it.predicate]);
        let premises: Vec<_> =
            clause.body.iter().map(&mut holds).chain([clause.constraint]).collect();
        let conclusion = clause.head.as_ref().map_or(Term::FALSE, holds);
        Condition::implication(pool, &premises, conclusion)
    }

    /// The variable is true at first, stays so, and implies the properties. `next` is from
    /// [`next_step`].
    pub fn of_invariant(
        pool: &mut Pool,
        system: &TransitionSystem,
        invariant: Term,
        next: &mut TermMap<Term>,
    ) -> [Condition; 3] {
        let equations: Vec<Term> = system.definitions.iter().map(|&(a, b)| pool.eq(a, b)).collect();
        let step = pool.and(equations.into_iter().chain(system.assumptions.iter().copied()));
        let (second, safe) =
            (pool.substitute(step, next), pool.and(system.properties.iter().copied()));
        [
            Condition::implication(pool, &[system.init, step], invariant),
            Condition::implication(pool, &[step, invariant, second], next[&invariant]),
            Condition::implication(pool, &[step, invariant], safe),
        ]
    }

    /// When the answer breaks it.
    pub fn violation(self) -> Term {
        self.violation
    }
}

impl Checker<'_> {
    pub fn condition(
        &self,
        pool: &mut Pool,
        condition: Condition,
        comment: String,
    ) -> Result<Checked<Condition>, Unproved> {
        let mut claims = Claims::default();
        claims.claim(comment, pool.not(condition.violation));
        self.prove(pool, claims, condition)
    }
}

/// For each variable, what stands for it one step later.
pub fn next_step(pool: &mut Pool, system: &TransitionSystem) -> TermMap<Term> {
    let mut images: TermMap<Term> =
        system.latches.iter().map(|it| (it.variable, it.next)).collect();
    for variable in system.variables() {
        if let Some(symbol) = pool.as_variable(variable).filter(|_| !images.contains_key(&variable))
        {
            let (name, sort) = (format!("next.{}", pool.name(symbol)), pool.sort(variable).clone());
            images.insert(variable, pool.fresh_constant(&name, sort));
        }
    }
    images
}
