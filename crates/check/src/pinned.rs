//! One run of a system as a claim: with these values for its choices, it comes to a goal.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use entail_logic::{Evaluator, Interpretation, Op, Pool, Sort, Term, TermSet, Value};
use entail_systems::{Trace, TransitionSystem};

use crate::certificate::Claims;
use crate::steps::Steps;
use crate::{Checked, Checker, Unproved, require};

const BARE_TIME: Duration = Duration::from_millis(200);

/// For each step, a conjunction that gives inputs their values, and at the first step latches too.
/// It may also give a value to a division by zero.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PinnedRun {
    pub steps: Vec<Term>,
}

/// Inputs that are no choices, and the assumptions that define them. Like an equation, each holds
/// for some value of its input, so it is a premise.
#[derive(Clone, Debug, Default)]
pub struct Stipulated {
    pub inputs: TermSet,
    pub axioms: TermSet,
}

/// Gives a value to nothing, so a term that has one under it has that value in every model.
struct NothingOpen;

impl Interpretation for NothingOpen {
    fn value(&mut self, _: &Pool, _: Op, _: &[&Value], _: &Sort) -> Option<Value> {
        None
    }
}

impl PinnedRun {
    /// The choices that the trace makes for the system's variables.
    pub fn of_trace(
        pool: &mut Pool,
        (system, stipulated): (&TransitionSystem, &Stipulated),
        trace: &Trace,
    ) -> PinnedRun {
        let (mut steps, mut quotients) = (Vec::new(), quotients(pool, trace));
        for step in 0..trace.steps.len() {
            let mut pins = std::mem::take(&mut quotients);
            for variable in choices(system, stipulated, step) {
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

fn choices(
    system: &TransitionSystem,
    stipulated: &Stipulated,
    step: usize,
) -> impl Iterator<Item = Term> {
    let inputs = system.inputs.iter().copied().filter(|it| !stipulated.inputs.contains(it));
    inputs.chain(system.latch_variables().filter(move |_| step == 0))
}

fn divides(op: Op) -> bool {
    matches!(op, Op::Div | Op::Mod | Op::RealDiv)
}

/// An equation for each division by zero that the trace has met.
fn quotients(pool: &mut Pool, trace: &Trace) -> Vec<Term> {
    let points: BTreeMap<_, _> =
        trace.steps.iter().flat_map(|it| it.unspecified_points()).collect();
    let pin = |((op, operands), value): (&(Op, Vec<Value>), &Value)| {
        let operands: Vec<Term> = operands.iter().map(|it| pool.literal(it.clone())).collect();
        let sides = [pool.app(*op, &operands), pool.literal(value.clone())];
        pool.app(Op::Eq, &sides)
    };
    points.into_iter().filter(|((op, _), _)| divides(*op)).map(pin).collect()
}

/// The operator and the dividend, if the pin gives a plain value to a division of one by zero.
fn open_quotient(pool: &Pool, (term, value): (Term, Term)) -> Option<(Op, Value)> {
    let plain = |term| Evaluator::new(NothingOpen).value(pool, term).cloned();
    let &[dividend, divisor] = pool.args(term) else { return None };
    let is_open = divides(pool.op(term)) && plain(divisor)? == Value::default_of(pool.sort(term));
    plain(value).and(plain(dividend)).filter(|_| is_open).map(|it| (pool.op(term), it))
}

impl Checker<'_> {
    /// The run starts the system, keeps its assumptions, and breaks `property` at its last step.
    pub fn reaching(
        &self,
        pool: &mut Pool,
        (system, stipulated): (&TransitionSystem, &Stipulated),
        run: PinnedRun,
        property: Term,
    ) -> Result<Checked<PinnedRun>, Unproved> {
        let (slice, goal) = (system.slice(pool, &[property]), pool.not(property));
        let mut claims = Claims::default();
        claims.claim(
            "These inputs keep the assumptions, and reach the goal at their last step.",
            leads_to(pool, (&slice, stipulated), &run, &[], goal)?,
        );
        self.bare_first(BARE_TIME).prove(pool, claims, run)
    }
}

/// That the run's values imply `init`, the assumptions but for the `waived` ones of the last step,
/// and there the goal. Some run has those values, since all that they are given to is free.
pub(crate) fn leads_to(
    pool: &mut Pool,
    (system, stipulated): (&TransitionSystem, &Stipulated),
    run: &PinnedRun,
    waived: &[Term],
    goal: Term,
) -> Result<Term, Unproved> {
    let mut quotients = BTreeSet::new();
    let is_choice = |step| {
        let free: TermSet = choices(system, stipulated, step).collect();
        let is_free = |pin: (Term, Term)| {
            free.contains(&pin.0) || open_quotient(pool, pin).is_some_and(|it| quotients.insert(it))
        };
        run.pins(pool, step).is_some_and(|pins| pins.into_iter().all(is_free))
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
        for (assumption, stated) in assumptions.into_iter().zip(&system.assumptions) {
            if stipulated.axioms.contains(stated) {
                given.push(assumption);
            } else if step + 1 < count || !waived.contains(stated) {
                shown.push(assumption);
            }
        }
    }
    shown.push(steps.at(pool, count - 1, goal));
    let sides = [pool.and(given), pool.and(shown)];
    Ok(pool.app(Op::Implies, &sides))
}
