//! A system's steps as they are written: a constant for each variable, an equation for each value.

use entail_logic::{Pool, Term, TermMap};
use entail_systems::TransitionSystem;

use crate::system::unroll::copy;

pub(super) struct Steps<'s> {
    system: &'s TransitionSystem,
    renamings: Vec<TermMap<Term>>,
}

impl<'s> Steps<'s> {
    pub fn new(pool: &mut Pool, system: &'s TransitionSystem, count: usize) -> Steps<'s> {
        let renaming = |step| system.variables().map(|v| (v, copy(pool, v, step))).collect();
        Steps { system, renamings: (0..count).map(renaming).collect() }
    }

    pub fn at(&mut self, pool: &mut Pool, step: usize, term: Term) -> Term {
        pool.substitute(term, &mut self.renamings[step])
    }

    /// The definitions, then the assumptions.
    pub fn constraints(&mut self, pool: &mut Pool, step: usize) -> Vec<Term> {
        let system = self.system;
        let equations: Vec<Term> = system.definitions.iter().map(|&(a, b)| pool.eq(a, b)).collect();
        equations.iter().chain(&system.assumptions).map(|&term| self.at(pool, step, term)).collect()
    }

    /// The latches have what the step before left them.
    pub fn link(&mut self, pool: &mut Pool, step: usize) -> Term {
        let mut equations = Vec::new();
        for latch in self.system.latches.iter().filter(|_| step > 0) {
            let (now, then) =
                (self.at(pool, step, latch.variable), self.at(pool, step - 1, latch.next));
            equations.push(pool.eq(now, then));
        }
        pool.and(equations)
    }

    pub fn allowed(&mut self, pool: &mut Pool, step: usize) -> Term {
        let mut parts = self.constraints(pool, step);
        parts.push(self.link(pool, step));
        pool.and(parts)
    }

    /// No two steps agree on the latches that the facts, or whether a run goes on, depend on.
    pub fn distinct(&mut self, pool: &mut Pool, facts: Term) -> Term {
        let latches: Vec<Term> = self.system.slice(pool, &[facts]).latch_variables().collect();
        let mut differences = Vec::new();
        for (later, after) in self.renamings.iter().enumerate() {
            for before in &self.renamings[..later] {
                let same: Vec<Term> =
                    latches.iter().map(|l| pool.eq(before[l], after[l])).collect();
                let same = pool.and(same);
                differences.push(pool.not(same));
            }
        }
        pool.and(differences)
    }
}
