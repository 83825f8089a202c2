//! Reads the traces of a lowered program.

use entail_logic::{Evaluator, Interpretation, Model, Op, Pool, Term, Value};
use entail_systems::Trace;
use rustc_hash::FxHashMap;

use super::{Choice, Run, RunError, Site};
use crate::lower::Lowered;
use crate::syntax::Binary;
use crate::types::Scalar;
use crate::unfold::Main;

impl Main {
    /// Runs the interpreter on the choices that the trace makes, and on nothing else of it. Fails
    /// unless the assumptions hold throughout, and the property is false at the last step.
    pub fn replay(
        &self,
        pool: &Pool,
        lowered: &Lowered,
        trace: &Trace,
        property: usize,
    ) -> Result<Run, RunError> {
        let mut quotients = FxHashMap::default();
        let run = self.run(trace.steps.len(), Some(property), &mut |step, choice, name, ty| {
            let at = |model| chosen(pool, lowered, model, choice, ty);
            let value = match choice {
                // One value for the whole run. A step that had no need of it has the default.
                Choice::DivisionByZero(..) => {
                    let default = Value::default_of(&ty.sort());
                    let needed = || trace.steps.iter().map(at).find(|it| *it != default);
                    let known = quotients.entry(name.to_string()).or_insert_with(needed);
                    known.clone().unwrap_or(default)
                }
                _ => at(&trace.steps[step]),
            };
            if ty.admits(&value) { Ok(value) } else { Err(format!("`{name}` is no {ty}")) }
        })?;
        for (claim, truths) in self.assumptions.iter().zip(&run.assumptions) {
            if let Some(step) = truths.iter().position(|&holds| holds != Some(true)) {
                let what =
                    if truths[step].is_some() { "fails" } else { "has too many cases to decide" };
                return Err(RunError::new(step, format!("the assumption `{}` {what}", claim.name)));
            }
        }
        let name = &self.properties[property].name;
        let message = match (run.properties[property].last(), &run.guessed) {
            (Some(Some(false)), None) => return Ok(run),
            (Some(Some(false)), Some(node)) => {
                format!("the run rests on a guess of what `{node}` gives")
            }
            (Some(None), _) => format!("the property `{name}` has too many cases to decide"),
            _ => format!("the property `{name}` does not fail"),
        };
        Err(RunError::new(run.steps.saturating_sub(1), message))
    }

    /// The steps of a trace that starts in any state, as the system has them. This checks nothing.
    pub fn tabulate(&self, pool: &Pool, lowered: &Lowered, trace: &Trace) -> Run {
        let (system, mut run) = (&lowered.system, self.empty_run(trace.steps.len()));
        let mut carried = Vec::new();
        for model in &trace.steps {
            let mut step = Evaluator::new(model.clone());
            // The trace of a slice lacks some latches and definitions.
            carried.drain(..).for_each(|(latch, value)| complete(pool, &mut step, latch, value));
            for &(variable, definition) in &system.definitions {
                let value = step.value(pool, definition).cloned();
                complete(pool, &mut step, variable, value);
            }
            carried.extend(
                system.latches.iter().map(|l| (l.variable, step.value(pool, l.next).cloned())),
            );
            for (index, instance) in self.instances.iter().enumerate() {
                for (slot, stream) in instance.streams.iter().enumerate() {
                    let (variable, clock) =
                        (lowered.streams[index][slot], self.node(index).clock_of_stream(slot));
                    let is_shown = step.truth(pool, lowered.active[index][clock]) == Some(true)
                        && !lowered.inlined.contains(&variable);
                    let value = step.value(pool, variable).filter(|_| is_shown);
                    run.values[index][slot]
                        .push(value.map(|v| stream.ty.text(v)).unwrap_or_default());
                }
            }
            let properties = run.properties.iter_mut().zip(&system.properties);
            for (truths, &claim) in
                properties.chain(run.assumptions.iter_mut().zip(&system.assumptions))
            {
                truths.push(step.truth(pool, claim));
            }
        }
        run
    }
}

/// What a step of a trace makes of a choice.
pub(super) fn chosen(
    pool: &Pool,
    lowered: &Lowered,
    mut model: &Model,
    choice: &Choice,
    ty: &Scalar,
) -> Value {
    let at = |site: Site| Some(lowered.gap_values.get(&(site.instance, site.id))?[site.position]);
    let variable = match *choice {
        Choice::Input(stream) => Some(lowered.streams[0][stream]),
        Choice::Open { instance, number, position } => {
            lowered.choices.get(&(instance, number)).map(|values| values[position])
        }
        Choice::FirstValue { instance, delay, position } => {
            lowered.first_values.get(&(instance, delay)).map(|values| values[position])
        }
        Choice::DivisionByZero(site, ..)
        | Choice::OutsideArray(site)
        | Choice::ZeroOutsideArray(site) => at(site),
    };
    let value = match (variable, choice) {
        (Some(variable), _) => pool.as_variable(variable).and_then(|it| model.get(it).cloned()),
        (None, &Choice::DivisionByZero(_, op, operands)) => {
            let op = match op {
                Binary::Div => Op::Div,
                Binary::Mod => Op::Mod,
                _ => Op::RealDiv,
            };
            model.value(pool, op, &operands, &ty.sort())
        }
        (None, Choice::ZeroOutsideArray(_)) => Some(ty.default_value()),
        (None, _) => None,
    };
    value.unwrap_or_else(|| Value::default_of(&ty.sort()))
}

fn complete(pool: &Pool, step: &mut Evaluator<Model>, variable: Term, value: Option<Value>) {
    let model = step.interpretation_mut();
    if let Some((symbol, value)) = pool.as_variable(variable).zip(value)
        && model.get(symbol).is_none()
    {
        model.set(symbol, value);
    }
}
