//! Proofs by k-induction. The claims share no encoding with the engines' unroller.

use std::time::Duration;

use entail_logic::{Op, Pool, Term};
use entail_systems::TransitionSystem;

use crate::certificate::Claims;
use crate::steps::{Steps, symbols};
use crate::{Checked, Checker, Unproved, require};

/// Far above what an engine reaches. A file could ask for any number.
const MOST_STEPS: usize = 100_000;
const BARE_TIME: Duration = Duration::from_millis(200);

/// The properties and invariants hold together in the first `k` steps of each run, and after any
/// `k` steps in which they hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Induction {
    pub k: usize,
    /// Only paths that repeat no state count. A shortest counterexample would be one.
    pub distinct_states: bool,
    pub properties: Vec<Term>,
    pub invariants: Vec<Term>,
}

impl Checker<'_> {
    /// Each of the proof's `properties` then holds at each step of each run.
    pub fn induction(
        &self,
        pool: &mut Pool,
        system: &TransitionSystem,
        proof: Induction,
    ) -> Result<Checked<Induction>, Unproved> {
        require(proof.k <= MOST_STEPS, "The induction is short enough to be written out.")?;
        // Another symbol could be the name of a variable at some step.
        let (own, facts) = (symbols(pool, system), proof.facts());
        let is_formula = |&fact: &Term| pool.is_bool(fact) && pool.loose_variables(fact).is_empty();
        let is_own = pool.symbols(&facts).iter().all(|it| own.binary_search(it).is_ok());
        require(
            is_own && facts.iter().all(is_formula),
            "The invariants speak of the system alone.",
        )?;
        // Leaving equations out only allows more runs.
        let slice = system.slice(pool, &facts);
        let claims = proof.claims(pool, &slice);
        self.bare_first(BARE_TIME).prove(pool, claims, proof)
    }
}

impl Induction {
    pub fn facts(&self) -> Vec<Term> {
        [&self.properties[..], &self.invariants].concat()
    }

    fn claims(&self, pool: &mut Pool, system: &TransitionSystem) -> Claims {
        let (k, facts) = (self.k, pool.and(self.facts()));
        let mut steps = Steps::new(pool, system, k + 1);
        let mut claims = Claims::default();
        let (mut allowed, mut holds) = (Vec::new(), Vec::new());
        for step in 0..=k {
            allowed.push(steps.allowed(pool, step));
            holds.push(steps.at(pool, step, facts));
            claims.define(&format!("step{step}"), allowed[step]);
            claims.define(&format!("holds{step}"), holds[step]);
        }
        let init = steps.at(pool, 0, system.init);
        claims.define("init", init);
        // A run may end early, so each step's claim assumes only the steps up to it.
        let base = (0..k).rev().fold(Term::TRUE, |later, step| {
            let from_here = pool.and([holds[step], later]);
            pool.app(Op::Implies, &[allowed[step], from_here])
        });
        let these =
            if self.invariants.is_empty() { "properties" } else { "properties and invariants" };
        let base = pool.app(Op::Implies, &[init, base]);
        claims
            .claim(format!("Base: the {these} hold at each step before step {k} of a run."), base);

        let distinct = if self.distinct_states { steps.distinct(pool, facts) } else { Term::TRUE };
        claims.define("distinct_states", distinct);
        let path = pool.and(allowed.iter().chain(&holds[..k]).copied().chain([distinct]));
        let states = if self.distinct_states { ", over distinct states" } else { "" };
        claims.claim(
            format!(
                "Induction with k = {k}{states}: after k steps with the {these}, they hold again."
            ),
            pool.app(Op::Implies, &[path, holds[k]]),
        );
        claims
    }
}
