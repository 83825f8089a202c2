//! The values that each sort has.

use entail_logic::{Bits, Value as Scalar};
use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::Value;
use super::model::Model;
use crate::{CommandKind, FunctionId, Meaning, Script, Sort};

/// How far into recursive datatypes a sample goes.
const SAMPLE_DEPTH: usize = 3;

enum Named<'m> {
    Declared,
    Datatype(&'m [FunctionId]),
}

pub(super) struct Sorts<'m> {
    script: &'m Script,
    model: Option<&'m Model<'m>>,
    named: FxHashMap<&'m str, Named<'m>>,
}

impl<'m> Sorts<'m> {
    /// As they are at a check, since a name can be declared anew after a `pop`.
    pub fn at(script: &'m Script, check: usize, model: Option<&'m Model<'m>>) -> Sorts<'m> {
        let (mut named, mut checks) = (FxHashMap::default(), 0);
        for command in &script.commands {
            match &command.kind {
                CommandKind::DeclareSort(name, _) => {
                    named.insert(name.as_str(), Named::Declared);
                }
                CommandKind::DeclareDatatypes(datatypes) => named.extend(
                    datatypes.iter().map(|it| (&*it.name, Named::Datatype(&it.constructors))),
                ),
                CommandKind::Check(_) if checks == check => break,
                CommandKind::Check(_) => checks += 1,
                _ => {}
            }
        }
        Sorts { script, model, named }
    }

    /// Every value of a sort, if they can be listed.
    pub fn all_of(&self, sort: &Sort) -> Option<Vec<Value>> {
        match sort {
            Sort::Bool => Some(vec![false.into(), true.into()]),
            &Sort::BitVec(width @ ..=8) => Some((0..1 << width).map(|n| bits(width, n)).collect()),
            Sort::Named(name, _) => match self.named.get(&**name)? {
                Named::Declared => Some(self.model?.universe(name)),
                Named::Datatype(constructors) => (constructors.iter())
                    .map(|&id| {
                        self.fields(id).is_empty().then(|| Value::Constructed(id, [].into()))
                    })
                    .collect(),
            },
            _ => None,
        }
    }

    /// A few small values of a sort. There may be none.
    pub fn samples(&self, sort: &Sort) -> Vec<Value> {
        self.samples_within(sort, SAMPLE_DEPTH)
    }

    fn samples_within(&self, sort: &Sort, depth: usize) -> Vec<Value> {
        let numbers = [0, 1, -1, 2, 3, -2].map(BigInt::from);
        match sort {
            Sort::Bool => vec![false.into(), true.into()],
            Sort::Int => numbers.map(Value::from).into(),
            Sort::Real => numbers.map(|n| Value::Scalar(Scalar::Real(n.into()))).into(),
            &Sort::BitVec(width) => vec![bits(width, 0), bits(width, 1)],
            Sort::Seq(element) => {
                let elements = self.samples_within(element, depth);
                let shapes: [&[usize]; 7] =
                    [&[], &[0], &[1], &[0, 1], &[1, 0], &[0, 0], &[1, 0, 2]];
                let filled = |shape: &[usize]| -> Option<Vec<Value>> {
                    shape
                        .iter()
                        .map(|i| Some(elements[i.checked_rem(elements.len())?].clone()))
                        .collect()
                };
                shapes.into_iter().filter_map(filled).map(Value::from).collect()
            }
            Sort::Named(name, _) => match (self.named.get(&**name), self.model) {
                (Some(Named::Declared), Some(model)) => model.universe(name),
                (Some(Named::Declared), None) => {
                    let element = |n| Value::Scalar(Scalar::Element(name.to_string().into(), n));
                    (0..3).map(element).collect()
                }
                (Some(Named::Datatype(constructors)), _) if depth > 0 => {
                    let first = |field| self.samples_within(field, depth - 1).into_iter().next();
                    let built = |&id: &FunctionId| {
                        Value::constructed(
                            id,
                            self.fields(id).iter().map(first).collect::<Option<_>>()?,
                        )
                    };
                    constructors.iter().filter_map(built).take(2).collect()
                }
                _ => Vec::new(),
            },
        }
    }

    /// A sample, or a sequence of up to `longest` such values. Inner sequences are shorter.
    pub fn random(&self, sort: &Sort, longest: usize, random: &mut fastrand::Rng) -> Value {
        let Some(element) = sort.element() else {
            return random.choice(self.samples(sort)).unwrap_or(Value::Unknown);
        };
        let length = random.usize(..=longest);
        let elements: Vec<_> =
            (0..length).map(|_| self.random(element, longest / 2, random)).collect();
        if elements.iter().all(Value::is_concrete) { elements.into() } else { Value::Unknown }
    }

    pub fn default_of(&self, sort: &Sort) -> Value {
        self.samples(sort).into_iter().next().unwrap_or(Value::Unknown)
    }

    /// Whether a value from the model is one of this sort.
    pub fn admits(&self, sort: &Sort, value: &Value) -> bool {
        match (sort, value) {
            (Sort::Bool, Value::Scalar(Scalar::Bool(_)))
            | (Sort::Int, Value::Scalar(Scalar::Int(_)) | Value::Between(_))
            | (Sort::Real, Value::Scalar(Scalar::Real(_))) => true,
            (Sort::BitVec(width), Value::Scalar(Scalar::Bits(bits))) => bits.width() == *width,
            (Sort::Seq(element), Value::Sequence(elements)) => {
                elements.iter().all(|value| self.admits(element, value))
            }
            (Sort::Named(name, parts), _) => match (self.named.get(&**name), &parts[..], value) {
                (Some(Named::Declared), _, Value::Scalar(Scalar::Element(of, _))) => **of == **name,
                (Some(Named::Datatype(constructors)), _, Value::Constructed(id, values)) => {
                    let fields = self.fields(*id);
                    constructors.contains(id)
                        && fields.len() == values.len()
                        && fields.iter().zip(&values[..]).all(|(sort, v)| self.admits(sort, v))
                }
                // Over a finite sort, one array could be written in two ways.
                (
                    None,
                    [index @ (Sort::Int | Sort::Real | Sort::Seq(_)), element],
                    Value::Array(a),
                ) => {
                    self.admits(element, &a.0)
                        && a.1.iter().all(|(i, v)| self.admits(index, i) && self.admits(element, v))
                }
                _ => false,
            },
            _ => false,
        }
    }

    fn fields(&self, constructor: FunctionId) -> &'m [Sort] {
        let function = &self.script.functions[constructor];
        debug_assert!(matches!(function.meaning, Meaning::Constructor { .. }));
        &function.parameters
    }
}

fn bits(width: u32, number: u32) -> Value {
    Value::Scalar(Scalar::Bits(Bits::wrapping(width, &number.into())))
}
