//! The values that fix a run: read from a model, and fed to the interpreter.

use std::collections::BTreeMap;

use entail_logic::{Evaluator, Interpretation, Pool, Term, Value};
use rustc_hash::FxHashMap;

use super::machine::Region;
use crate::automaton::{Program, Scalar, VariableId, Word};
use crate::{Environment, Label, Origin, Source};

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
    /// For each variable: what it holds after each edge that leaves it uninitialised.
    uninitialised: BTreeMap<VariableId, Vec<Contents>>,
}

/// A scalar, or an array: some elements, and the value of the others.
#[derive(Clone, Debug, Default)]
struct Contents {
    elements: BTreeMap<Word, Word>,
    otherwise: Word,
}

/// Gives the interpreter the choices, and zeros after them.
pub struct Replay<'c> {
    choices: &'c Choices,
    program: &'c Program,
    inputs: std::slice::Iter<'c, Word>,
    asked: FxHashMap<VariableId, usize>,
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
    pub fn of_inputs(inputs: Vec<Word>) -> Choices {
        Choices { inputs, ..Choices::default() }
    }

    /// Appends those on the path through the region that the model takes.
    pub fn extend(&mut self, pool: &Pool, region: &Region, model: impl Interpretation) {
        let mut model = Evaluator::new(model);
        for &Choice { guard, variable, is_input, value } in &region.choices {
            if model.truth(pool, guard) != Some(true) {
                continue;
            }
            let contents = match value.and_then(|term| model.value(pool, term)) {
                value if is_input => {
                    self.inputs.push(value.map_or(0, word));
                    continue;
                }
                Some(Value::Array(array)) => Contents {
                    elements: array
                        .entries()
                        .iter()
                        .map(|(index, it)| (word(index), word(it)))
                        .collect(),
                    otherwise: word(array.default()),
                },
                value => Contents { otherwise: value.map_or(0, word), ..Contents::default() },
            };
            self.uninitialised.entry(variable).or_default().push(contents);
        }
    }

    pub fn replay<'c>(&'c self, program: &'c Program) -> Replay<'c> {
        Replay { choices: self, program, inputs: self.inputs.iter(), asked: FxHashMap::default() }
    }

    fn value(&self, variable: VariableId, generation: usize, index: Option<Word>) -> Word {
        let all = self.uninitialised.get(&variable).map_or(&[][..], Vec::as_slice);
        let Some(contents) = all.get(generation).or(all.last()) else { return 0 };
        index.and_then(|index| contents.elements.get(&index).copied()).unwrap_or(contents.otherwise)
    }
}

impl Environment for Replay<'_> {
    fn input(&mut self, _: Label, source: Source, scalar: Scalar) -> Word {
        match source {
            Source::Register(_) => self.inputs.next().copied().unwrap_or(0),
            Source::Memory(_) => self.indeterminate(source, scalar),
        }
    }

    fn indeterminate(&mut self, source: Source, scalar: Scalar) -> Word {
        let (Program { cells, code, .. }, choices) = (self.program, self.choices);
        match source {
            Source::Register(register) => cells.of_register(register).map_or(0, |variable| {
                let asked = self.asked.entry(variable).or_default();
                choices.value(variable, std::mem::replace(asked, *asked + 1), None)
            }),
            Source::Memory(origin) => (0..scalar.bytes() as i64).rev().fold(0, |high, within| {
                let origin = Origin { offset: origin.offset.saturating_add(within), ..origin };
                let byte = cells.byte(code, origin, &|variable, index| {
                    choices.value(variable, origin.generation, index)
                });
                high << 8 | Word::from(byte.unwrap_or(0))
            }),
        }
    }
}
