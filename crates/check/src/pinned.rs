//! One run of a system as a claim: with these values for its choices, it comes to a goal.

use std::time::Duration;

use entail_logic::{Op, Pool, Term, TermSet};
use entail_systems::{Trace, TransitionSystem};

use crate::certificate::Claims;
use crate::steps::Steps;
use crate::{Checked, Checker, Unproved, require};

const BARE_TIME: Duration = Duration::from_millis(200);

/// For each step, a conjunction that gives inputs their values, and at the first step latches too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PinnedRun {
    pub steps: Vec<Term>,
}

impl PinnedRun {
    /// The choices that the trace makes for the system's variables.
    pub fn of_trace(pool: &mut Pool, system: &TransitionSystem, trace: &Trace) -> PinnedRun {
        let mut steps = Vec::new();
        for step in 0..trace.steps.len() {
            let mut pins = Vec::new();
            for variable in choices(system, step) {
                if let Some(value) = trace.value(pool, step, variable) {
                    let value = pool.literal(value);
                    pins.push(pool.app(Op::Eq, &[variable, value]));
                }
            }
            steps.push(pool.and(pins));
        }
        PinnedRun { steps }
    }

    /// A step's variables with their values. `None` unless it is a list of such, each variable once.
    pub fn pins(&self, pool: &Pool, step: usize) -> Option<Vec<(Term, Term)>> {
        let mut seen = TermSet::default();
        let pin = |pin: Term| match (pool.op(pin), pool.args(pin)) {
            (Op::Eq, &[variable, value]) if pool.symbols(&[value]).is_empty() => {
                seen.insert(variable).then_some((variable, value))
            }
            _ => None,
        };
        pool.conjuncts(self.steps[step]).into_iter().map(pin).collect()
    }
}

fn choices(system: &TransitionSystem, step: usize) -> impl Iterator<Item = Term> {
    system.inputs.iter().copied().chain(system.latch_variables().filter(move |_| step == 0))
}

impl Checker<'_> {
    /// The run starts the system, keeps its assumptions, and breaks `property` at its last step.
    pub fn reaching(
        &self,
        pool: &mut Pool,
        system: &TransitionSystem,
        run: PinnedRun,
        property: Term,
    ) -> Result<Checked<PinnedRun>, Unproved> {
        let (slice, goal) = (system.slice(pool, &[property]), pool.not(property));
        let mut claims = Claims::default();
        claims.claim(
            "These inputs keep the assumptions, and reach the goal at their last step.",
            leads_to(pool, &slice, &run, &[], goal)?,
        );
        self.bare_first(BARE_TIME).prove(pool, claims, run)
    }
}

/// That the run's values imply `init`, the assumptions but for the `waived` ones of the last step,
/// and there the goal. Some run has those values, since all that they are given to is free.
pub(crate) fn leads_to(
    pool: &mut Pool,
    system: &TransitionSystem,
    run: &PinnedRun,
    waived: &[Term],
    goal: Term,
) -> Result<Term, Unproved> {
    let is_choice = |step| {
        let free: TermSet = choices(system, step).collect();
        run.pins(pool, step).is_some_and(|pins| pins.iter().all(|pin| free.contains(&pin.0)))
    };
    let count = run.steps.len();
    require(count > 0 && (0..count).all(is_choice), "The run gives values to choices alone.")?;
    let mut steps = Steps::new(pool, system, count);
    let (mut given, mut shown) = (Vec::new(), vec![steps.at(pool, 0, system.init)]);
    for (step, &pins) in run.steps.iter().enumerate() {
        let mut equations = steps.constraints(pool, step);
        let assumptions = equations.split_off(system.definitions.len());
        given.extend([steps.at(pool, step, pins), steps.link(pool, step)]);
        given.extend(equations);
        let is_due = |(_, stated): &(Term, &Term)| step + 1 < count || !waived.contains(stated);
        shown
            .extend(assumptions.into_iter().zip(&system.assumptions).filter(is_due).map(|it| it.0));
    }
    shown.push(steps.at(pool, count - 1, goal));
    let sides = [pool.and(given), pool.and(shown)];
    Ok(pool.app(Op::Implies, &sides))
}
