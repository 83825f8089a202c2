//! What a proof really needs: its smallest `k`, its invariants, and the system's equations.

use std::time::Duration;

use entail_check::Induction;
use entail_logic::{Pool, Sort, Term};
use entail_simplify::{Shrinker, Style};
use entail_solver::{Answer, Budget, Context, Solver};
use entail_systems::TransitionSystem;

use super::unroll::{Start, Unrolling};
use crate::horn::needed::core;
use crate::plans::share;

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
        let (k, facts) = (proof.k, proof.facts());
        let mut path = Unrolling::of_length(context, pool, system, Start::Anywhere, k + 1);
        if proof.distinct_states {
            let distinct = path.distinct(pool, system);
            path.solver.assert(pool, distinct);
        }
        let switches: Vec<Term> =
            facts.iter().map(|_| pool.fresh_constant("fact", Sort::Bool)).collect();
        for (&switch, &fact) in switches.iter().zip(&facts) {
            let assumed = pool.implies(switch, fact);
            (0..k).for_each(|step| path.assume(pool, step, assumed));
        }
        let conclusions = facts.iter().map(|&fact| path.at(pool, k, fact)).collect();
        Probe { solver: path.solver, switches, conclusions }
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

/// A proof of the same properties with a smaller `k` and fewer, simpler invariants.
pub(super) fn tightened(
    proof: &Induction,
    context: &Context,
    pool: &mut Pool,
    system: &TransitionSystem,
    budget: &Budget,
) -> Option<Induction> {
    let facts = proof.facts();
    let (goals, all) = (Vec::from_iter(0..proof.properties.len()), Vec::from_iter(0..facts.len()));
    let slice = system.slice(pool, &facts);
    let smaller = [1, 2, 3, 5, 9, 17].into_iter().filter(|&k| k < proof.k).map(|k| (k, false));
    let mut attempts = smaller.chain([(proof.k, proof.distinct_states)]);
    let (mut tight, mut probe, mut needed) = attempts.find_map(|(k, distinct_states)| {
        let tight = Induction { k, distinct_states, ..proof.clone() };
        let mut probe = Probe::new(context, pool, &slice, &tight);
        let budget = budget.share(if k < proof.k { share::SMALLER_K } else { 1.0 });
        let needed = probe.closure(pool, &goals, &all, &budget)?;
        Some((tight, probe, needed))
    })?;
    let tidying = budget.within(TIDYING);
    for spare in needed.clone().into_iter().skip(goals.len()).rev() {
        if needed.contains(&spare) && !tidying.is_spent() {
            let others: Vec<usize> = needed.iter().copied().filter(|&fact| fact != spare).collect();
            needed = probe.closure(pool, &goals, &others, &tidying).unwrap_or(needed);
        }
    }
    needed.sort_unstable();
    let shrinker = Shrinker::new(pool, &facts);
    let simplified = |&fact: &usize| shrinker.shrink(pool, facts[fact], Style::default(), budget);
    tight.invariants = needed[goals.len()..].iter().map(simplified).collect();
    Some(tight)
}

/// The definitions and assumptions without which the proof of one of its properties fails.
/// If time runs out, some that it could do without are left in.
pub fn validity_core(
    proof: &Induction,
    context: &Context,
    pool: &mut Pool,
    system: &TransitionSystem,
    property: Term,
    budget: &Budget,
) -> Option<Core> {
    let facts = proof.facts();
    let goal = [facts.iter().position(|&fact| fact == property)?];
    let needed = if facts.len() == 1 {
        goal.to_vec()
    } else {
        let mut probe = Probe::new(context, pool, &system.slice(pool, &facts), proof);
        probe.closure(pool, &goal, &Vec::from_iter(0..facts.len()), budget)?
    };
    let facts = pool.and(needed.iter().map(|&fact| facts[fact]));
    let (mut solver, switches) = with_optional_constraints(proof, context, pool, system, facts);
    let kept = core(&mut solver, pool, &switches, usize::MAX, [budget; 2])?;
    let (definitions, assumptions) = switches.split_at(system.definitions.len());
    let positions = |all: &[Term]| (0..all.len()).filter(|&at| kept.contains(&all[at])).collect();
    Some(Core { definitions: positions(definitions), assumptions: positions(assumptions) })
}

/// A solver for "the base or the step fails", with a switch for each constraint of the system.
fn with_optional_constraints(
    proof: &Induction,
    context: &Context,
    pool: &mut Pool,
    system: &TransitionSystem,
    facts: Term,
) -> (Solver, Vec<Term>) {
    let equations: Vec<Term> = system.definitions.iter().map(|&(a, b)| pool.eq(a, b)).collect();
    let optional = equations.iter().chain(&system.assumptions).map(|&constraint| {
        let switch = pool.fresh_constant("needs", Sort::Bool);
        (switch, pool.implies(switch, constraint))
    });
    let (switches, constraints): (Vec<Term>, Vec<Term>) = optional.unzip();
    let (constraints, mut free) = (pool.and(constraints), system.clone());
    free.inputs.extend(free.definitions.drain(..).map(|(variable, _)| variable));
    free.assumptions.clear();
    let mut steps = Unrolling::of_length(context, pool, &free, Start::Anywhere, proof.k + 1);
    let (mut run, mut path, mut failures) =
        (steps.at(pool, 0, system.init), Term::TRUE, Vec::new());
    if proof.distinct_states {
        path = steps.distinct(pool, &system.slice(pool, &[facts]));
    }
    for step in 0..=proof.k {
        let (allowed, holds) = (steps.at(pool, step, constraints), steps.at(pool, step, facts));
        let fails = pool.not(holds);
        run = pool.and([run, allowed]);
        failures.push(pool.and([if step < proof.k { run } else { path }, allowed, fails]));
        path = pool.and([path, allowed, holds]);
    }
    let failure = pool.or(failures);
    steps.solver.assert(pool, failure);
    (steps.solver, switches)
}
