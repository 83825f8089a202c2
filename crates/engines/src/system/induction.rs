//! The step of k-induction: after `k` distinct states with the properties, the next has them too.

use std::collections::BTreeMap;

use entail_logic::{Evaluator, Op, Pool, Sort, Term};
use entail_solver::{Answer, SolverModel};
use entail_systems::TransitionSystem;

use super::board::{Claim, Seat};
use super::unroll::{Start, Unrolling};
use crate::Strategy;
use crate::recording::Action;

const LARGEST_K: usize = 150;
/// A longer counterexample to induction explains no more.
const LONGEST_SHOWN: usize = 8;
/// From here on, it pays to start again when new invariants arrive.
const RESTART_K: usize = 5;
/// A recording shows induction fail up to this k. The guesses then get a share of the time alone.
pub(super) const UNAIDED_K: usize = 2;
const FOR_GUESSES: f64 = 0.1;

struct Step<'s> {
    system: &'s TransitionSystem,
    path: Unrolling<'s>,
    /// For each property, a switch that assumes it at all steps but the last.
    hypotheses: Vec<Term>,
    /// How many of the seat's facts are assumed at each step.
    assumed: usize,
    distinct_states: bool,
}

pub(super) fn run(seat: &mut Seat, system: &TransitionSystem) {
    search(seat, system);
    seat.board.step(usize::MAX);
}

fn search(seat: &mut Seat, system: &TransitionSystem) {
    let mut step = Step::new(seat, system);
    while !seat.is_done() {
        seat.catch_up();
        if seat.facts.len() > step.assumed && step.path.len() > RESTART_K {
            step = Step::new(seat, system);
        }
        let k = step.path.len();
        if k > LARGEST_K {
            return seat.claim(Claim::GaveUp(format!("induction stops at k = {LARGEST_K}")));
        }
        if !seat.board.await_cleared(k, &seat.budget) {
            return;
        }
        step.deepen(seat);
        let inductive = step.inductive(seat);
        if !inductive.is_empty() {
            seat.record(Action::StepHolds, k, &inductive, None);
            let proved: Vec<Term> = inductive.iter().map(|&p| system.properties[p]).collect();
            seat.prove(system, &proved, k, step.distinct_states);
            step.assume_facts(seat);
        }
        seat.board.step(k);
        let (is_recorded, engine) = (seat.settings.recorder.is_on(), seat.settings.engine);
        if is_recorded && engine == Strategy::Invariants && k == UNAIDED_K {
            seat.board.await_facts(&seat.budget.share(FOR_GUESSES));
        }
    }
}

impl<'s> Step<'s> {
    fn new(seat: &mut Seat, system: &'s TransitionSystem) -> Step<'s> {
        let mut path =
            Unrolling::new(&seat.context, system, Start::Anywhere, seat.settings.guarded);
        path.extend(&mut seat.pool);
        let switch = |_| seat.pool.fresh_constant("hypothesis", Sort::Bool);
        let hypotheses = system.properties.iter().map(switch).collect();
        Step { system, path, hypotheses, assumed: 0, distinct_states: false }
    }

    fn assume_facts(&mut self, seat: &mut Seat) {
        let new = seat.pool.and(seat.facts[self.assumed..].iter().copied());
        (0..self.path.len()).for_each(|step| self.path.assume(&mut seat.pool, step, new));
        self.assumed = seat.facts.len();
    }

    fn deepen(&mut self, seat: &mut Seat) {
        self.assume_facts(seat);
        let (pool, last) = (&mut seat.pool, self.path.len() - 1);
        for property in seat.board.open() {
            let holds = self.path.at(pool, last, self.system.properties[property]);
            let hypothesis = pool.implies(self.hypotheses[property], holds);
            self.path.solver.assert(pool, hypothesis);
        }
        self.path.extend(pool);
        let facts = pool.and(seat.facts.iter().copied());
        self.path.assume(pool, last + 1, facts);
    }

    /// The largest set of open properties that is inductive.
    fn inductive(&mut self, seat: &mut Seat) -> Vec<usize> {
        let (k, mut candidates) = (self.path.len() - 1, seat.board.open());
        let mut has_repeated = false;
        loop {
            let open = seat.board.open();
            candidates.retain(|candidate| open.contains(candidate));
            let pool = &mut seat.pool;
            let hypotheses: Vec<Term> = candidates.iter().map(|&p| self.hypotheses[p]).collect();
            let fails = |&property: &usize| {
                let holds = self.path.at(pool, k, self.system.properties[property]);
                pool.not(holds)
            };
            let fails: Vec<Term> = candidates.iter().map(fails).collect();
            let mut models = Vec::new();
            let solver = &mut self.path.solver;
            let answers = entail_mpa::decide(
                solver,
                pool,
                &hypotheses,
                &fails,
                &seat.budget,
                |_, model, settled| models.push((model.clone(), settled.to_vec())),
            );
            if models.iter_mut().any(|(model, _)| self.forbid_repeats(pool, model)) {
                if !std::mem::replace(&mut has_repeated, true) {
                    seat.record(Action::Repeats, k, &candidates, None);
                }
                continue;
            }
            for (model, settled) in &mut models {
                let broken: Vec<usize> = settled.iter().map(|&at| candidates[at]).collect();
                let trace = (k < LONGEST_SHOWN).then(|| self.path.trace(&seat.pool, model, k + 1));
                let trace = trace.flatten();
                seat.record(Action::StepFails, k, &broken, trace.as_ref());
                let Some(trace) = trace else { continue };
                for property in broken {
                    seat.claim(Claim::NotInductive { property, trace: trace.clone() });
                }
            }
            if answers.iter().all(|answer| *answer == Answer::Unsat) {
                return candidates;
            }
            let mut answers = answers.into_iter();
            candidates.retain(|_| answers.next() == Some(Answer::Unsat));
        }
    }

    /// Keeps apart the states that the model makes equal. Most pairs never need the constraint.
    fn forbid_repeats(&mut self, pool: &mut Pool, model: &mut SolverModel) -> bool {
        let (mut model, mut seen, mut found) = (Evaluator::new(model), BTreeMap::new(), false);
        for step in 0..self.path.len() {
            let latches = self.path.latches(step);
            let state: Option<Vec<_>> =
                latches.iter().map(|&l| model.value(pool, l).cloned()).collect();
            let Some(earlier) = state.and_then(|state| seen.insert(state, step)) else { continue };
            let pairs = self.path.latches(earlier).into_iter().zip(latches);
            let same: Vec<Term> = pairs.map(|(a, b)| pool.eq(a, b)).collect();
            let same = pool.and(same);
            let differ = pool.app(Op::Not, &[same]);
            self.path.solver.assert(pool, differ);
            (self.distinct_states, found) = (true, true);
        }
        found
    }
}
