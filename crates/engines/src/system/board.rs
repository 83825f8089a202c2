//! What engines that run side by side know of one another: only what is proved.

use std::sync::{Condvar, Mutex, MutexGuard};
use std::time::Duration;

use entail_logic::{Pool, Term};
use entail_solver::{Budget, Context, cores};
use entail_systems::{Trace, TransitionSystem};

use crate::recording::{Action, Run, Step};
use crate::{Settings, locked, wire};

/// How often a waiting engine looks whether its budget was cancelled.
const POLL: Duration = Duration::from_millis(20);

/// For the referee, who has it checked.
pub(crate) enum Claim {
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
}

#[derive(Default)]
struct State {
    open: Vec<usize>,
    /// In a run of up to so many steps no open property fails.
    cleared: usize,
    facts: Vec<String>,
    /// The base case will get no further.
    is_stalled: bool,
}

#[derive(Default)]
pub(super) struct Board {
    state: Mutex<State>,
    changed: Condvar,
}

/// One engine's own solver context and terms, and its line to the others.
pub(super) struct Seat<'a> {
    pub context: &'a Context,
    pub pool: &'a mut Pool,
    pub settings: &'a Settings,
    pub budget: &'a Budget,
    pub board: &'a Board,
    pub tell: &'a dyn Fn(Claim),
    /// The first of the board's facts.
    pub facts: Vec<Term>,
}

impl Board {
    pub fn new(properties: usize) -> Board {
        let state = State { open: (0..properties).collect(), ..State::default() };
        Board { state: Mutex::new(state), changed: Condvar::new() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        locked(&self.state)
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
        let mut state = self.state();
        state.cleared = state.cleared.max(steps);
        self.changed.notify_all();
    }

    pub fn stall(&self) {
        self.state().is_stalled = true;
        self.changed.notify_all();
    }

    /// False if the base case does not get that far.
    pub fn await_cleared(&self, steps: usize, budget: &Budget) -> bool {
        let lags = |state: &mut State| state.cleared < steps && !state.is_stalled;
        while lags(&mut self.state()) && !budget.is_spent() {
            cores::idle(|| drop(self.changed.wait_timeout_while(self.state(), POLL, lags)));
        }
        self.cleared() >= steps
    }
}

impl Seat<'_> {
    pub fn is_done(&self) -> bool {
        self.budget.is_spent() || self.board.open().is_empty()
    }

    pub fn record(&self, action: Action, depth: usize, properties: &[usize], run: Option<&Trace>) {
        self.settings.recorder.record(|| Step {
            run: run.map(Run::end_of),
            ..Step::new(action, depth, properties.to_vec())
        });
    }

    /// Fetches what others have proved meanwhile.
    pub fn catch_up(&mut self) {
        self.facts.extend(self.board.facts(self.pool, self.facts.len()..usize::MAX));
    }

    pub fn refute(&self, property: usize, trace: Trace) {
        let mut state = self.board.state();
        if let Some(position) = state.open.iter().position(|&open| open == property) {
            state.open.remove(position);
            (self.tell)(Claim::Fails { property, trace });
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
        let texts = wire::encode(self.pool, facts);
        let mut state = self.board.state();
        state.facts.extend(texts);
        let properties =
            state.open.extract_if(.., |open| facts.contains(&system.properties[*open])).collect();
        (self.tell)(Claim::Hold { properties, facts: state.facts.len(), k, distinct_states });
        drop(state);
        self.catch_up();
    }
}
