//! The check of a failure: the interpreter runs the program on the values that were found.

use entail_c::automaton::{Scalar, SiteId, Word};
use entail_c::horn::{Choices, Graph};
use entail_c::{Environment, Interpreter, Label, Outcome, Run, Source, Story};
use entail_solver::Budget;

use crate::Checked;

/// A run passes so many looks at the budget, about half a million steps. Otherwise a failure that is
/// found as a search's time ends would lose its trace, and seem to need indeterminate values.
const FREE_POLLS: u32 = 8;
/// What indeterminate values are taken to be, to see whether a failure depends on them.
const RUBBISH: [Word; 3] = [0, 0xd5a3_96c7_d5a3_96c7, 0x4593_76c7_4593_7647];

pub struct FailingRun {
    pub site: SiteId,
    /// With its last steps.
    pub story: Story,
    /// Whether the inputs seem to make it fail whatever the uninitialised values are.
    pub is_portable: bool,
}

struct Bounded<'a> {
    inner: &'a mut dyn Environment,
    /// In place of the inner one's indeterminate values.
    rubbish: Option<Word>,
    budget: &'a Budget,
    polls: u32,
}

impl<'a> Bounded<'a> {
    fn new(inner: &'a mut dyn Environment, budget: &'a Budget) -> Bounded<'a> {
        Bounded { inner, rubbish: None, budget, polls: 0 }
    }
}

impl Environment for Bounded<'_> {
    fn input(&mut self, label: Label, source: Source, scalar: Scalar) -> Word {
        self.inner.input(label, source, scalar)
    }

    fn indeterminate(&mut self, source: Source, scalar: Scalar) -> Word {
        self.rubbish.unwrap_or_else(|| self.inner.indeterminate(source, scalar))
    }

    fn cancelled(&mut self) -> bool {
        self.polls += 1;
        self.polls > FREE_POLLS && self.budget.is_spent()
    }
}

/// `None` unless the run on these choices fails.
pub fn failing_choices(
    graph: &Graph,
    choices: &Choices,
    budget: &Budget,
) -> Option<Checked<FailingRun>> {
    let (interpreter, replay) =
        (Interpreter::leaping(&graph.program), &mut choices.replay(&graph.program));
    let run = interpreter.run(&mut Bounded::new(replay, budget), u64::MAX);
    failing_run(&interpreter, run, budget)
}

/// Makes the inputs of a run small, and runs the program on them again.
pub fn failing_run(
    interpreter: &Interpreter,
    run: Run,
    budget: &Budget,
) -> Option<Checked<FailingRun>> {
    let Outcome::Failed(site) = run.outcome else { return None };
    let was_portable = is_portable(interpreter, &run, budget);
    let run =
        interpreter.shrink(run, &|run| !was_portable || is_portable(interpreter, run, budget));
    let untold = run.steps.saturating_sub(interpreter.steps_to_tell());
    let story = interpreter.narrate(&run.script(), run.steps, untold);
    let is_portable = was_portable || is_portable(interpreter, &run, budget);
    (story.run.outcome == Outcome::Failed(site))
        .then(|| Checked::bare(FailingRun { site, story, is_portable }))
}

/// Whether its inputs seem to make it fail under gcc, whatever is indeterminate there.
pub fn is_portable(interpreter: &Interpreter, run: &Run, budget: &Budget) -> bool {
    let fails_with = |rubbish| {
        let (script, never) = (run.script(), &mut || false);
        let following = &mut script.follow(never);
        let environment =
            &mut Bounded { rubbish: Some(rubbish), ..Bounded::new(following, budget) };
        interpreter.run(environment, run.steps.saturating_mul(2) + 10_000).outcome == run.outcome
    };
    !run.has_strayed && (run.indeterminates.is_empty() || RUBBISH.into_iter().all(fails_with))
}
