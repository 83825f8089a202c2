//! What a proof really needs: its smallest `k`, its invariants, and the system's equations.

use std::time::Duration;

use entail_logic::{Pool, Sort, Term};
use entail_simplify::{Shrinker, Style};
use entail_solver::{Answer, Budget, Context, Solver};
use entail_systems::TransitionSystem;

use super::Induction;
use super::steps::Steps;

/// For dropping invariants one by one, which only makes a proof easier to read.
const TIDYING: Duration = Duration::from_millis(60);

/// The inductive validity core (Ghassabani, Gacek and Whalen, FSE 2016), as positions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Core {
    pub definitions: Vec<usize>,
    pub assumptions: Vec<usize>,
}

/// An induction step in which each fact can be assumed or not.
struct Probe {
    solver: Solver,
    switches: Vec<Term>,
    conclusions: Vec<Term>,
}

impl Probe {
    fn new(
        context: &Context,
        pool: &mut Pool,
        system: &TransitionSystem,
        proof: &Induction,
    ) -> Probe {
        let (k, facts, mut solver) = (proof.k, proof.facts(), context.incremental_solver());
        let mut steps = Steps::new(pool, system, k + 1);
        let mut asserted: Vec<Term> = (0..=k).map(|step| steps.allowed(pool, step)).collect();
        if proof.distinct_states {
            let all = pool.and(facts.iter().copied());
            asserted.push(steps.distinct(pool, all));
        }
        let switches: Vec<Term> =
            facts.iter().map(|_| pool.fresh_constant("fact", Sort::Bool)).collect();
        for (&switch, &fact) in switches.iter().zip(&facts) {
            for step in 0..k {
                let holds = steps.at(pool, step, fact);
                asserted.push(pool.implies(switch, holds));
            }
        }
        asserted.into_iter().for_each(|formula| solver.assert(pool, formula));
        Probe {
            solver,
            switches,
            conclusions: facts.iter().map(|&f| steps.at(pool, k, f)).collect(),
        }
    }

    /// The goals, and those of the `available` facts that their induction needs in turn.
    fn closure(
        &mut self,
        pool: &mut Pool,
        goals: &[usize],
        available: &[usize],
        budget: &Budget,
    ) -> Option<Vec<usize>> {
        let (mut needed, mut proved) = (goals.to_vec(), 0);
        while proved < needed.len() {
            let all = pool.and(needed[proved..].iter().map(|&fact| self.conclusions[fact]));
            proved = needed.len();
            let switches = available.iter().map(|&fact| self.switches[fact]);
            let assumptions: Vec<Term> = switches.chain([pool.not(all)]).collect();
            (self.solver.check_assuming(pool, &assumptions, budget) == Answer::Unsat)
                .then_some(())?;
            let core = self.solver.core();
            let is_new =
                |fact: &&usize| core.contains(&self.switches[**fact]) && !needed.contains(fact);
            needed.extend(available.iter().filter(is_new).collect::<Vec<_>>());
        }
        Some(needed)
    }
}

impl Induction {
    /// A proof of the same properties with a smaller `k` and fewer, simpler invariants.
    pub(crate) fn tightened(
        &self,
        context: &Context,
        pool: &mut Pool,
        system: &TransitionSystem,
        budget: &Budget,
    ) -> Option<Induction> {
        let facts = self.facts();
        let (goals, all) =
            (Vec::from_iter(0..self.properties.len()), Vec::from_iter(0..facts.len()));
        let slice = system.slice(pool, &facts);
        let smaller = [1, 2, 3, 5, 9, 17].into_iter().filter(|&k| k < self.k).map(|k| (k, false));
        let mut attempts = smaller.chain([(self.k, self.distinct_states)]);
        let (mut proof, mut probe, mut needed) = attempts.find_map(|(k, distinct_states)| {
            let proof = Induction { k, distinct_states, ..self.clone() };
            let mut probe = Probe::new(context, pool, &slice, &proof);
            let budget = budget.share(if k < self.k { 0.1 } else { 1.0 });
            let needed = probe.closure(pool, &goals, &all, &budget)?;
            Some((proof, probe, needed))
        })?;
        let tidying = budget.within(TIDYING);
        for spare in needed.clone().into_iter().skip(goals.len()).rev() {
            if needed.contains(&spare) && !tidying.is_spent() {
                let others: Vec<usize> =
                    needed.iter().copied().filter(|&fact| fact != spare).collect();
                needed = probe.closure(pool, &goals, &others, &tidying).unwrap_or(needed);
            }
        }
        needed.sort_unstable();
        let shrinker = Shrinker::new(pool, &facts);
        let simplified =
            |&fact: &usize| shrinker.shrink(pool, facts[fact], Style::default(), budget);
        proof.invariants = needed[goals.len()..].iter().map(simplified).collect();
        Some(proof)
    }

    /// The definitions and assumptions without which this proof of one of its properties fails.
    /// If time runs out, some that it could do without are left in.
    pub fn validity_core(
        &self,
        context: &Context,
        pool: &mut Pool,
        system: &TransitionSystem,
        property: Term,
        budget: &Budget,
    ) -> Option<Core> {
        let facts = self.facts();
        let goal = [facts.iter().position(|&fact| fact == property)?];
        let needed = if facts.len() == 1 {
            goal.to_vec()
        } else {
            let mut probe = Probe::new(context, pool, &system.slice(pool, &facts), self);
            probe.closure(pool, &goal, &Vec::from_iter(0..facts.len()), budget)?
        };
        let facts = pool.and(needed.iter().map(|&fact| facts[fact]));
        let (mut solver, switches) = self.with_optional_constraints(context, pool, system, facts);
        let mut core = |kept: &[Term]| {
            (solver.check_assuming(pool, kept, budget) == Answer::Unsat).then(|| solver.core())
        };
        let mut kept = core(&switches)?;
        for spare in kept.clone() {
            if kept.contains(&spare) {
                let others: Vec<Term> =
                    kept.iter().copied().filter(|&other| other != spare).collect();
                kept = core(&others).unwrap_or(kept);
            }
        }
        let (definitions, assumptions) = switches.split_at(system.definitions.len());
        let positions =
            |all: &[Term]| (0..all.len()).filter(|&at| kept.contains(&all[at])).collect();
        Some(Core { definitions: positions(definitions), assumptions: positions(assumptions) })
    }

    /// A solver for "the base or the step fails", with a switch for each constraint of the system.
    fn with_optional_constraints(
        &self,
        context: &Context,
        pool: &mut Pool,
        system: &TransitionSystem,
        facts: Term,
    ) -> (Solver, Vec<Term>) {
        let count = system.definitions.len() + system.assumptions.len();
        let switches: Vec<Term> =
            (0..count).map(|_| pool.fresh_constant("needs", Sort::Bool)).collect();
        let mut steps = Steps::new(pool, system, self.k + 1);
        let mut run = steps.at(pool, 0, system.init);
        let mut path = if self.distinct_states { steps.distinct(pool, facts) } else { Term::TRUE };
        let mut failures = Vec::new();
        for step in 0..=self.k {
            let constraints = steps.constraints(pool, step).into_iter().zip(&switches);
            let mut parts: Vec<Term> =
                constraints.map(|(c, &switch)| pool.implies(switch, c)).collect();
            parts.push(steps.link(pool, step));
            let (allowed, holds) = (pool.and(parts), steps.at(pool, step, facts));
            let fails = pool.not(holds);
            run = pool.and([run, allowed]);
            failures.push(pool.and([if step < self.k { run } else { path }, allowed, fails]));
            path = pool.and([path, allowed, holds]);
        }
        let (failure, mut solver) = (pool.or(failures), context.incremental_solver());
        solver.assert(pool, failure);
        (solver, switches)
    }
}
