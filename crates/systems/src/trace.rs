//! Runs of a transition system, computed from their inputs by evaluation.

use entail_logic::{
    Evaluator, Interpretation, Model, Op, Pool, Recorder, Sort, Term, TermSet, Value,
};

use crate::TransitionSystem;

/// Each step has a value for each variable, and for what SMT-LIB leaves open, such as `(div 1 0)`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trace {
    pub steps: Vec<Model>,
}

/// The values computed so far, in front of the choices that are left.
struct Computed<I> {
    known: Model,
    choices: I,
}

impl<I: Interpretation> Interpretation for Computed<I> {
    fn value(&mut self, pool: &Pool, op: Op, operands: &[&Value], sort: &Sort) -> Option<Value> {
        match op {
            Op::Apply(symbol) if let Some(value) = self.known.get(symbol) => Some(value.clone()),
            _ => self.choices.value(pool, op, operands, sort),
        }
    }
}

impl Trace {
    pub fn value(&self, pool: &Pool, step: usize, term: Term) -> Option<Value> {
        Evaluator::new(self.steps.get(step)?).value(pool, term).cloned()
    }

    pub fn holds(&self, pool: &Pool, step: usize, formula: Term) -> bool {
        self.value(pool, step, formula) == Some(Value::Bool(true))
    }
}

impl TransitionSystem {
    /// The step after `previous`. `choices` gives its inputs, and for a first step the latches too.
    /// `None` if an assumption fails, or a value is too large to compute.
    pub fn step(
        &self,
        pool: &Pool,
        previous: Option<&Model>,
        choices: impl Interpretation,
    ) -> Option<Model> {
        let mut known = Model::default();
        if let Some(mut previous) = previous.map(Evaluator::new) {
            for latch in &self.latches {
                known.set(
                    pool.as_variable(latch.variable)?,
                    previous.value(pool, latch.next)?.clone(),
                );
            }
        }
        let mut evaluator = Evaluator::new(Recorder::new(Computed { known, choices }));
        for variable in self.inputs.iter().copied().chain(self.latch_variables()) {
            evaluator.value(pool, variable)?;
        }
        for &(variable, definition) in &self.definitions {
            let value = evaluator.value(pool, definition)?.clone();
            evaluator.interpretation_mut().model.set(pool.as_variable(variable)?, value);
        }
        // So that the model has the unspecified points which these need.
        for &term in self.latches.iter().map(|latch| &latch.next).chain(&self.properties) {
            evaluator.value(pool, term);
        }
        let axioms: TermSet = self.axioms.iter().copied().collect();
        let allowed = self
            .assumptions
            .iter()
            .all(|a| axioms.contains(a) || evaluator.truth(pool, *a) == Some(true));
        allowed.then(|| evaluator.into_interpretation().model)
    }

    /// The steps that these choices lead to, from any state.
    pub fn follow<I: Interpretation>(
        &self,
        pool: &Pool,
        choices: impl IntoIterator<Item = I>,
    ) -> Option<Trace> {
        let mut steps = Vec::new();
        for choices in choices {
            steps.push(self.step(pool, steps.last(), choices)?);
        }
        Some(Trace { steps })
    }

    /// The trace's choices run on this system, if that is a run at whose end the property is false.
    pub fn refute(&self, pool: &Pool, trace: &Trace, property: Term) -> Option<Trace> {
        let run = self.follow(pool, &trace.steps)?;
        let last = run.value(pool, run.steps.len().checked_sub(1)?, property);
        (run.holds(pool, 0, self.init) && last == Some(Value::Bool(false))).then_some(run)
    }
}
