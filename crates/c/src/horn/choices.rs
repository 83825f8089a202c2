//! The values that fix a run: read from a model, and fed to the interpreter.

use std::collections::BTreeMap;

use entail_logic::{Evaluator, Interpretation, Pool, Term, Value};
use rustc_hash::FxHashMap;

use super::machine::Region;
use crate::Environment;
use crate::automaton::{Scalar, VariableId, Word};

/// A point at which a path takes an input or an uninitialised value.
#[derive(Clone, Debug)]
pub(super) struct Choice {
    pub guard: Term,
    pub variable: VariableId,
    pub is_input: bool,
    /// `None` if it does not matter.
    pub value: Option<Term>,
}

#[derive(Clone, Debug, Default)]
pub struct Choices {
    pub inputs: Vec<Word>,
    /// For each uninitialised scalar or element, its values in the order in which they are asked.
    pub uninitialised: BTreeMap<(VariableId, Option<Word>), Vec<Word>>,
    /// For each array, the value of the other elements.
    pub elsewhere: BTreeMap<VariableId, Word>,
}

/// Gives the interpreter the choices, and zeros after them.
pub struct Replay<'c> {
    choices: &'c Choices,
    inputs: std::slice::Iter<'c, Word>,
    asked: FxHashMap<(VariableId, Option<Word>), usize>,
}

/// The low 64 bits of a scalar's value.
pub fn word(value: &Value) -> Word {
    let number = match value {
        Value::Bool(truth) => return Word::from(*truth),
        Value::Int(number) => number.clone(),
        Value::Bits(bits) => bits.unsigned(),
        Value::Float(float) => float.to_bits().unsigned(),
        _ => return 0,
    };
    i128::try_from(number).unwrap_or_default() as Word
}

impl Region {
    /// Those that take the inputs on the path that the model takes, in order.
    pub fn input_variables(
        &self,
        pool: &Pool,
        model: impl Interpretation,
    ) -> impl Iterator<Item = VariableId> {
        let mut model = Evaluator::new(model);
        let is_taken = move |it: &&Choice| it.is_input && model.truth(pool, it.guard) == Some(true);
        self.choices.iter().filter(is_taken).map(|it| it.variable)
    }
}

impl Choices {
    /// Appends those on the path through the region that the model takes.
    pub fn extend(&mut self, pool: &Pool, region: &Region, model: impl Interpretation) {
        let mut model = Evaluator::new(model);
        for &Choice { guard, variable, is_input, value } in &region.choices {
            if model.truth(pool, guard) != Some(true) {
                continue;
            }
            match value.and_then(|term| model.value(pool, term)) {
                value if is_input => self.inputs.push(value.map_or(0, word)),
                Some(Value::Array(array)) => {
                    self.elsewhere.insert(variable, word(array.default()));
                    for (index, element) in array.entries() {
                        self.note(variable, Some(word(index)), word(element));
                    }
                }
                value => self.note(variable, None, value.map_or(0, word)),
            }
        }
    }

    pub fn note(&mut self, variable: VariableId, index: Option<Word>, value: Word) {
        self.uninitialised.entry((variable, index)).or_default().push(value);
    }

    pub fn replay(&self) -> Replay<'_> {
        Replay { choices: self, inputs: self.inputs.iter(), asked: FxHashMap::default() }
    }
}

impl Environment for Replay<'_> {
    fn input(&mut self, _: VariableId, _: Scalar) -> Word {
        self.inputs.next().copied().unwrap_or(0)
    }

    fn uninitialised(&mut self, variable: VariableId, index: Option<Word>, _: Scalar) -> Word {
        let listed = self.choices.uninitialised.get(&(variable, index)).and_then(|values| {
            let asked = self.asked.entry((variable, index)).or_default();
            *asked += 1;
            values.get(*asked - 1)
        });
        listed.or(self.choices.elsewhere.get(&variable)).copied().unwrap_or(0)
    }
}
