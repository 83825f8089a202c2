//! Concrete values, and what is known of a value that is not.

use std::collections::BTreeMap;
use std::rc::Rc;

use entail_logic::{Value as Scalar, infix};
use num_bigint::BigInt;

use super::interval::Interval;
use crate::{FunctionId, Script};

/// A concrete value has one representation, and holds only concrete values.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Value {
    /// A Boolean, number, bit-vector or element of a declared sort.
    Scalar(Scalar),
    Sequence(Rc<[Value]>),
    Constructed(FunctionId, Rc<[Value]>),
    /// Over an infinite sort: the usual element, and the entries that differ from it.
    Array(Rc<(Value, BTreeMap<Value, Value>)>),
    /// One of several integers.
    Between(Interval),
    Unknown,
}

impl From<bool> for Value {
    fn from(truth: bool) -> Value {
        Value::Scalar(Scalar::Bool(truth))
    }
}

impl From<Option<bool>> for Value {
    fn from(truth: Option<bool>) -> Value {
        truth.map_or(Value::Unknown, Value::from)
    }
}

impl From<BigInt> for Value {
    fn from(number: BigInt) -> Value {
        Value::Scalar(Scalar::Int(number))
    }
}

impl From<Vec<Value>> for Value {
    fn from(elements: Vec<Value>) -> Value {
        Value::Sequence(elements.into())
    }
}

impl From<Interval> for Value {
    fn from(interval: Interval) -> Value {
        match interval {
            Interval { low: Some(low), high: Some(high) } if low == high => low.into(),
            _ => Value::Between(interval),
        }
    }
}

impl Value {
    pub fn constructed(constructor: FunctionId, fields: Vec<Value>) -> Option<Value> {
        fields
            .iter()
            .all(Value::is_concrete)
            .then(|| Value::Constructed(constructor, fields.into()))
    }

    pub fn is_concrete(&self) -> bool {
        !matches!(self, Value::Between(_) | Value::Unknown)
    }

    pub fn scalar(&self) -> Option<&Scalar> {
        if let Value::Scalar(scalar) = self { Some(scalar) } else { None }
    }

    pub fn truth(&self) -> Option<bool> {
        self.scalar()?.as_bool()
    }

    pub fn integer(&self) -> Option<&BigInt> {
        self.scalar()?.as_int()
    }

    pub fn interval(&self) -> Option<Interval> {
        match self {
            Value::Between(interval) => Some(interval.clone()),
            _ => self.integer().map(Interval::point),
        }
    }

    pub fn elements(&self) -> Option<&[Value]> {
        if let Value::Sequence(elements) = self { Some(elements) } else { None }
    }

    pub fn equals(&self, other: &Value) -> Option<bool> {
        if self.is_concrete() && other.is_concrete() {
            return Some(self == other);
        }
        let (a, b) = (self.interval()?, other.interval()?);
        (a.less(&b) == Some(true) || b.less(&a) == Some(true)).then_some(false)
    }

    /// What is known of a value that is one of the two.
    pub fn or(self, other: Value) -> Value {
        match (self.interval(), other.interval()) {
            (Some(a), Some(b)) => a.hull(b).into(),
            _ if self == other => self,
            _ => Value::Unknown,
        }
    }

    /// Roughly the work of copying or comparing it, counted no further than `most`.
    pub fn size(&self, most: usize) -> usize {
        let sum = |parts: &mut dyn Iterator<Item = &Value>| {
            parts.fold(1, |sum, part| if sum < most { sum + part.size(most - sum) } else { sum })
        };
        match self {
            Value::Sequence(parts) | Value::Constructed(_, parts) => sum(&mut parts.iter()),
            Value::Array(array) => {
                sum(&mut array.1.iter().flat_map(|(i, v)| [i, v]).chain([&array.0]))
            }
            Value::Scalar(Scalar::Int(number)) => 1 + number.bits() as usize / 64,
            _ => 1,
        }
    }

    /// For people, with sequences as Viper writes them. `None` unless it is concrete.
    pub fn text(&self, script: &Script) -> Option<String> {
        let listed = |name: &str, parts: &[Value]| {
            let parts: Option<Vec<_>> = parts.iter().map(|part| part.text(script)).collect();
            Some(format!("{name}({})", parts?.join(", ")))
        };
        match self {
            Value::Scalar(scalar) => Some(infix::value_text(scalar)),
            Value::Sequence(elements) => listed("Seq", elements),
            Value::Constructed(id, fields) if fields.is_empty() => {
                Some(script.functions[*id].name.clone())
            }
            Value::Constructed(id, fields) => listed(&script.functions[*id].name, fields),
            Value::Array(array) => {
                let mut text = format!("[else: {}]", array.0.text(script)?);
                for (index, element) in &array.1 {
                    text += &format!("[{} := {}]", index.text(script)?, element.text(script)?);
                }
                Some(text)
            }
            Value::Between(_) | Value::Unknown => None,
        }
    }
}

/// Three-valued: true if one is, false if all are. It stops at the first that is true.
pub(super) fn any(truths: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(false);
    for truth in truths {
        match truth {
            Some(true) => return truth,
            Some(false) => {}
            None => result = None,
        }
    }
    result
}

pub(super) fn all(truths: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    not(any(truths.into_iter().map(not)))
}

pub(super) fn not(truth: Option<bool>) -> Option<bool> {
    truth.map(|truth| !truth)
}
