//! Proofs by k-induction, and their certificates. This shares no encoding with the engines.

mod minimal;
mod steps;

use entail_logic::{Op, Pool, Term};
use entail_solver::Certificate;
use entail_systems::TransitionSystem;
pub use minimal::Core;
use steps::Steps;

use super::Finding;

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

impl Induction {
    fn facts(&self) -> Vec<Term> {
        [&self.properties[..], &self.invariants].concat()
    }

    pub fn certificate(&self, pool: &mut Pool, system: &TransitionSystem) -> Certificate {
        let (k, facts) = (self.k, pool.and(self.facts()));
        let mut steps = Steps::new(pool, system, k + 1);
        let mut certificate = Certificate::default();
        let (mut allowed, mut holds) = (Vec::new(), Vec::new());
        for step in 0..=k {
            allowed.push(steps.allowed(pool, step));
            holds.push(steps.at(pool, step, facts));
            certificate.define(&format!("step{step}"), allowed[step]);
            certificate.define(&format!("holds{step}"), holds[step]);
        }
        let init = steps.at(pool, 0, system.init);
        certificate.define("init", init);
        // A run may end early, so each step's claim assumes only the steps up to it.
        let base = (0..k).rev().fold(Term::TRUE, |later, step| {
            let from_here = pool.and([holds[step], later]);
            pool.app(Op::Implies, &[allowed[step], from_here])
        });
        let these =
            if self.invariants.is_empty() { "properties" } else { "properties and invariants" };
        let base = pool.app(Op::Implies, &[init, base]);
        certificate
            .claim(format!("Base: the {these} hold at each step before step {k} of a run."), base);

        let distinct = if self.distinct_states { steps.distinct(pool, facts) } else { Term::TRUE };
        certificate.define("distinct_states", distinct);
        let path = pool.and(allowed.iter().chain(&holds[..k]).copied().chain([distinct]));
        let states = if self.distinct_states { ", over distinct states" } else { "" };
        certificate.claim(
            format!(
                "Induction with k = {k}{states}: after k steps with the {these}, they hold again."
            ),
            pool.app(Op::Implies, &[path, holds[k]]),
        );
        certificate
    }
}

/// One script for the proofs of all the safe properties.
pub fn certificate(
    pool: &mut Pool,
    system: &TransitionSystem,
    findings: &[Finding],
) -> Certificate {
    let (mut certificate, mut proofs) = (Certificate::default(), Vec::new());
    for finding in findings {
        if let Finding::Safe { proof, .. } = finding
            && !proofs.contains(&proof)
        {
            proofs.push(proof);
            certificate.append(&proof.certificate(pool, system));
        }
    }
    certificate
}
