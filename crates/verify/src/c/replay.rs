//! The check of a failure: the interpreter runs the program on the values that were found.

use entail_c::automaton::{Scalar, VariableId, Word};
use entail_c::horn::{Choices, Graph};
use entail_c::{Environment, Interpreter, Limits, Outcome};
use entail_solver::Budget;

use super::Counterexample;

/// A trace keeps so many of a run's last steps.
const TRACE_STEPS: usize = 2_000;
/// A longer run is not made again for its trace, which then has the failing step alone.
const MOST_RETRACED: u64 = 50_000_000;
/// A run passes so many looks at the budget, about half a million steps. Otherwise a failure that is
/// found as a search's time ends would lose its trace, and seem to need uninitialised values.
const FREE_POLLS: u32 = 8;
/// What uninitialised memory is taken to hold, to see whether a failure depends on it.
const RUBBISH: [Word; 2] = [0, 0xd5a3_96c7_d5a3_96c7];

struct Bounded<'b, E> {
    inner: E,
    /// In place of the inner one's uninitialised values.
    rubbish: Option<Word>,
    budget: &'b Budget,
    polls: u32,
}

impl<E: Environment> Environment for Bounded<'_, E> {
    fn input(&mut self, variable: VariableId, scalar: Scalar) -> Word {
        self.inner.input(variable, scalar)
    }

    fn uninitialised(&mut self, variable: VariableId, index: Option<Word>, scalar: Scalar) -> Word {
        self.rubbish.unwrap_or_else(|| self.inner.uninitialised(variable, index, scalar))
    }

    fn cancelled(&mut self) -> bool {
        self.polls += 1;
        self.polls > FREE_POLLS && self.budget.is_spent()
    }
}

/// `None` unless the run fails.
pub fn replay(
    graph: &Graph,
    choices: &Choices,
    engine: &'static str,
    budget: &Budget,
) -> Option<Counterexample> {
    let interpreter = Interpreter::new(&graph.program);
    let run = |rubbish, steps, untraced| {
        let mut environment = Bounded { inner: choices.replay(), rubbish, budget, polls: 0 };
        let limits = Limits { steps, trace: TRACE_STEPS, ..Limits::default() };
        interpreter.run_after(&mut environment, limits, untraced)
    };
    let mut failing = run(None, u64::MAX, u64::MAX);
    let Outcome::Failed(site) = failing.outcome else { return None };
    if failing.steps <= MOST_RETRACED {
        let traced = run(None, u64::MAX, failing.steps.saturating_sub(TRACE_STEPS as u64));
        failing = if traced.outcome == failing.outcome { traced } else { failing };
    }
    let fails_with = |rubbish| {
        let again = run(Some(rubbish), failing.steps.saturating_mul(2) + 10_000, u64::MAX);
        matches!(again.outcome, Outcome::Failed(other) if other == site)
    };
    let is_portable = !graph.reads_uninitialised() || RUBBISH.into_iter().all(fails_with);
    Some(Counterexample { engine, site, run: failing, is_portable })
}
