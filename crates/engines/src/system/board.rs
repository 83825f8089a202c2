//! What engines that run side by side know of one another: only what is proved.

use std::sync::mpsc::Sender;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use entail_logic::{Pool, Term};
use entail_solver::{Budget, Context};
use entail_systems::{Trace, TransitionSystem};

use crate::recording::{Action, Run, Step};
use crate::{Settings, Strategy, wire};

/// How often a waiting engine looks whether its budget was cancelled.
const POLL: Duration = Duration::from_millis(20);

/// For the portfolio, which checks it.
pub(super) enum Claim {
    Fails {
        property: usize,
        trace: Trace,
    },
    /// These, and the facts on the board up to this count, are `k`-inductive together.
    Hold {
        properties: Vec<usize>,
        facts: usize,
        k: usize,
        distinct_states: bool,
    },
    NotInductive {
        property: usize,
        trace: Trace,
    },
    GaveUp(String),
}

#[derive(Default)]
struct State {
    open: Vec<usize>,
    /// In a run of up to so many steps no open property fails.
    cleared: usize,
    facts: Vec<String>,
    /// The base case will get no further.
    is_stalled: bool,
    /// The largest k for which the induction step has been tried.
    stepped: usize,
}

#[derive(Default)]
pub(super) struct Board {
    state: Mutex<State>,
    changed: Condvar,
}

/// One engine's own solver context and terms, and its line to the others.
pub(super) struct Seat {
    pub engine: Strategy,
    pub context: Context,
    pub pool: Pool,
    pub settings: Settings,
    pub budget: Budget,
    pub board: Arc<Board>,
    pub claims: Sender<(Strategy, Claim)>,
    /// The first of the board's facts.
    pub facts: Vec<Term>,
}

impl Board {
    pub fn new(properties: usize) -> Board {
        let state = State { open: (0..properties).collect(), ..State::default() };
        Board { state: Mutex::new(state), changed: Condvar::new() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn open(&self) -> Vec<usize> {
        self.state().open.clone()
    }

    pub fn cleared(&self) -> usize {
        self.state().cleared
    }

    pub fn facts(&self, pool: &mut Pool, range: std::ops::Range<usize>) -> Vec<Term> {
        let state = self.state();
        let texts = state.facts[range.start..range.end.min(state.facts.len())].to_vec();
        drop(state);
        wire::decode(pool, &texts)
    }

    pub fn clear(&self, steps: usize) {
        self.state().cleared = steps;
        self.changed.notify_all();
    }

    pub fn stall(&self) {
        self.state().is_stalled = true;
        self.changed.notify_all();
    }

    /// False if the base case does not get that far.
    pub fn await_cleared(&self, steps: usize, budget: &Budget) -> bool {
        self.wait(budget, |state| state.cleared >= steps || state.is_stalled).cleared >= steps
    }

    pub fn step(&self, k: usize) {
        let mut state = self.state();
        state.stepped = state.stepped.max(k);
        self.changed.notify_all();
    }

    pub fn await_stepped(&self, k: usize, budget: &Budget) {
        drop(self.wait(budget, |state| state.stepped >= k));
    }

    /// Until something is proved, or nothing is left to prove.
    pub fn await_facts(&self, budget: &Budget) {
        drop(self.wait(budget, |state| !state.facts.is_empty() || state.open.is_empty()));
    }

    fn wait(&self, budget: &Budget, is_over: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        let mut state = self.state();
        while !is_over(&state) && !budget.is_spent() {
            state =
                self.changed.wait_timeout(state, POLL).unwrap_or_else(PoisonError::into_inner).0;
        }
        state
    }
}

impl Seat {
    pub fn is_done(&self) -> bool {
        self.budget.is_spent() || self.board.open().is_empty()
    }

    pub fn claim(&self, claim: Claim) {
        // Nobody listens once all is settled.
        let _ = self.claims.send((self.engine, claim));
    }

    pub fn record(&self, action: Action, depth: usize, properties: &[usize], run: Option<&Trace>) {
        self.settings.recorder.record(|| Step {
            run: run.map(Run::end_of),
            ..Step::new(action, depth, properties.to_vec())
        });
    }

    /// Fetches what others have proved meanwhile.
    pub fn catch_up(&mut self) {
        self.facts.extend(self.board.facts(&mut self.pool, self.facts.len()..usize::MAX));
    }

    pub fn refute(&self, property: usize, trace: Trace) {
        let mut state = self.board.state();
        if let Some(position) = state.open.iter().position(|&open| open == property) {
            state.open.remove(position);
            self.claim(Claim::Fails { property, trace });
        }
    }

    /// The facts are `k`-inductive, given those on the board. Properties among them are settled.
    pub fn prove(
        &mut self,
        system: &TransitionSystem,
        facts: &[Term],
        k: usize,
        distinct_states: bool,
    ) {
        let texts = wire::encode(&self.pool, facts);
        let mut state = self.board.state();
        state.facts.extend(texts);
        let properties =
            state.open.extract_if(.., |open| facts.contains(&system.properties[*open])).collect();
        self.claim(Claim::Hold { properties, facts: state.facts.len(), k, distinct_states });
        drop(state);
        self.catch_up();
    }
}
