//! The step of k-induction: after `k` distinct states with the properties, the next has them too.

use std::cell::Cell;
use std::collections::BTreeMap;

use entail_logic::{Evaluator, Pool, Sort, Term, TermSet};
use entail_solver::{Answer, Budget, Context, SolverModel};
use entail_systems::{Trace, TransitionSystem};

use super::bmc::Base;
use super::board::{Board, Claim, Seat};
use super::unroll::{Start, Unrolling};
use crate::recording::{self, Action};
use crate::{Settings, Stop, cube};

const LARGEST_K: usize = 150;
/// A longer counterexample to induction explains no more.
const LONGEST_SHOWN: usize = 8;
/// From here on, it pays to start again when new invariants arrive.
const RESTART_K: usize = 5;
/// A recording shows induction fail up to this k, before anything is guessed.
const UNAIDED_K: usize = 2;

struct Step<'s> {
    system: &'s TransitionSystem,
    path: Unrolling<'s>,
    /// For each property, a switch that assumes it at all steps but the last.
    hypotheses: Vec<Term>,
    /// How many of the seat's facts are assumed at each step.
    assumed: usize,
    distinct_states: bool,
    kept_apart: TermSet,
}

pub(crate) enum Inducted {
    Holds { k: usize },
    Fails(Trace),
}

/// Decides the one property of a system, on this thread alone.
pub(crate) fn induct(
    context: &Context,
    pool: &mut Pool,
    system: &TransitionSystem,
    settings: &Settings,
    budget: &Budget,
) -> Result<Inducted, Stop> {
    let (board, found) = (&Board::new(1), Cell::new(None));
    let tell = &|claim| match claim {
        Claim::Hold { k, .. } => found.set(Some(Inducted::Holds { k })),
        Claim::Fails { trace, .. } => found.set(Some(Inducted::Fails(trace))),
        Claim::NotInductive { .. } => {}
    };
    settings.recorder.record(|| recording::Step::new(Action::Begin, 0, board.open()));
    let seat = &mut Seat { context, pool, settings, budget, board, tell, facts: Vec::new() };
    let ended = alternating(seat, system);
    found.take().ok_or(ended.err().unwrap_or(Stop::OutOfTime))
}

pub(super) fn beside_a_base(seat: &mut Seat, system: &TransitionSystem) -> Result<(), Stop> {
    search(seat, system, LARGEST_K, |seat, k| {
        seat.board.await_cleared(k, seat.budget).then_some(()).ok_or(Stop::OutOfTime)
    })
}

pub(super) fn alternating(seat: &mut Seat, system: &TransitionSystem) -> Result<(), Stop> {
    let mut base = Base::new(seat, system);
    match search(seat, system, LARGEST_K, |seat, k| base.reach(seat, k)) {
        Err(bound @ Stop::Bound(_)) => base.exhaust(seat).and(Err(bound)),
        ended => ended,
    }
}

pub(super) fn unaided(seat: &mut Seat, system: &TransitionSystem) -> Result<(), Stop> {
    let mut base = Base::new(seat, system);
    search(seat, system, UNAIDED_K, |seat, k| base.reach(seat, k))
}

/// `base` returns once no run of so many steps breaks an open property.
fn search(
    seat: &mut Seat,
    system: &TransitionSystem,
    largest_k: usize,
    mut base: impl FnMut(&mut Seat, usize) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let mut step = Step::new(seat, system);
    while !seat.is_done() {
        seat.catch_up();
        if seat.facts.len() > step.assumed && step.path.len() > RESTART_K {
            step = Step::new(seat, system);
        }
        let k = step.path.len();
        if k > largest_k {
            return Err(Stop::Bound(format!("induction stops at k = {largest_k}")));
        }
        base(seat, k)?;
        step.deepen(seat);
        let inductive = step.inductive(seat);
        if !inductive.is_empty() {
            seat.record(Action::StepHolds, k, &inductive, None);
            let proved: Vec<Term> = inductive.iter().map(|&p| system.properties[p]).collect();
            seat.prove(system, &proved, k, step.distinct_states);
            step.assume_facts(seat);
        }
    }
    Ok(())
}

impl<'s> Step<'s> {
    fn new(seat: &mut Seat, system: &'s TransitionSystem) -> Step<'s> {
        let mut path = Unrolling::new(seat.context, system, Start::Anywhere, seat.settings.guarded);
        path.extend(seat.pool);
        let switch = |_| seat.pool.fresh_constant("hypothesis", Sort::Bool);
        let hypotheses = system.properties.iter().map(switch).collect();
        Step {
            system,
            path,
            hypotheses,
            assumed: 0,
            distinct_states: false,
            kept_apart: TermSet::default(),
        }
    }

    fn assume_facts(&mut self, seat: &mut Seat) {
        let new = seat.pool.and(seat.facts[self.assumed..].iter().copied());
        (0..self.path.len()).for_each(|step| self.path.assume(seat.pool, step, new));
        self.assumed = seat.facts.len();
    }

    fn deepen(&mut self, seat: &mut Seat) {
        self.assume_facts(seat);
        let (pool, last) = (&mut *seat.pool, self.path.len() - 1);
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
            let pool = &mut *seat.pool;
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
                seat.budget,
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
                let trace = (k < LONGEST_SHOWN).then(|| self.path.trace(seat.pool, model, k + 1));
                let trace = trace.flatten();
                seat.record(Action::StepFails, k, &broken, trace.as_ref());
                let Some(trace) = trace else { continue };
                for property in broken {
                    (seat.tell)(Claim::NotInductive { property, trace: trace.clone() });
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
            let state = cube::values(pool, &mut model, &self.path.latches(step));
            let Some(earlier) = state.and_then(|state| seen.insert(state, step)) else { continue };
            let differ = self.path.differ(pool, self.system, earlier, step);
            // Two arrays can look alike in a model and yet differ.
            if self.kept_apart.insert(differ) {
                self.path.solver.assert(pool, differ);
                (self.distinct_states, found) = (true, true);
            }
        }
        found
    }
}
