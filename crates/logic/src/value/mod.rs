//! Values. Each has one representation, so `==` on values is SMT-LIB's `=`.

mod array;
mod bits;
mod compound;
mod float;
pub(crate) mod text;

use std::fmt;
use std::sync::Arc;

pub use array::ArrayValue;
pub use bits::Bits;
pub use compound::{DataValue, SequenceValue};
pub(crate) use float::power_of_two;
pub use float::{Float, RoundingMode};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

use crate::Sort;
use crate::smtlib::quoted;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value {
    Bool(bool),
    Int(BigInt),
    Real(BigRational),
    Bits(Bits),
    Float(Float),
    RoundingMode(RoundingMode),
    Array(Arc<ArrayValue>),
    /// A numbered element of the declared sort of this name.
    Element(Arc<String>, u32),
    Data(Arc<DataValue>),
    /// Code points.
    String(Arc<[u32]>),
    Sequence(Arc<SequenceValue>),
}

impl Value {
    /// What a symbol stands for where a model is silent. The readers see to it that there is one.
    pub fn default_of(sort: &Sort) -> Value {
        Value::least_of(sort, &mut Vec::new(), &mut { usize::MAX }).expect("a sort with a value")
    }

    /// `None` if every value would hold one of the `enclosing` datatypes, or `steps` run out.
    pub(crate) fn least_of(
        sort: &Sort,
        enclosing: &mut Vec<Sort>,
        steps: &mut usize,
    ) -> Option<Value> {
        *steps = steps.checked_sub(1)?;
        Some(match sort {
            Sort::Bool => Value::Bool(false),
            Sort::Int => Value::Int(BigInt::ZERO),
            Sort::Real => Value::Real(BigRational::zero()),
            Sort::BitVec(width) => Value::Bits(Bits::zero(*width)),
            Sort::Float(sort) => Value::Float(Float::zero(*sort, false)),
            Sort::RoundingMode => Value::RoundingMode(RoundingMode::NearestEven),
            Sort::Array(parts) => {
                let element = Value::least_of(&parts.1, enclosing, steps)?;
                ArrayValue::constant(parts.0.clone(), element).into()
            }
            Sort::Declared(name) => Value::Element(name.clone(), 0),
            Sort::String => Value::String([].into()),
            Sort::Sequence(element) => Value::empty(element),
            Sort::Datatype(datatype) if !enclosing.contains(sort) => {
                let mut constructors: Vec<u32> =
                    (0..datatype.constructors().len() as u32).collect();
                constructors.sort_by_key(|&at| datatype.constructors()[at as usize].fields.len());
                enclosing.push(sort.clone());
                let value = constructors.into_iter().find_map(|at| {
                    let sorts = datatype.field_sorts(at);
                    let fields = sorts.iter().map(|field| Value::least_of(field, enclosing, steps));
                    Value::data(datatype, at, fields.collect::<Option<_>>()?)
                });
                enclosing.pop();
                value?
            }
            Sort::Datatype(_) | Sort::Regex => return None,
        })
    }

    /// Every value of a sort that has at most `most`. Arrays are not enumerated.
    pub fn all_of(sort: &Sort, most: u64) -> Option<Vec<Value>> {
        sort.cardinality().filter(|&count| count <= most)?;
        let patterns = |width: u32| (0..1u64 << width).map(move |n| Bits::new(width, n.into()));
        Some(match *sort {
            Sort::Bool => vec![Value::Bool(false), Value::Bool(true)],
            Sort::RoundingMode => RoundingMode::ALL.map(Value::RoundingMode).to_vec(),
            Sort::BitVec(width) => patterns(width).map(Value::Bits).collect(),
            Sort::Float(sort) => {
                let floats = patterns(sort.width()).map(|bits| Float::from_bits(sort, &bits));
                let distinct: std::collections::BTreeSet<Float> = floats.collect();
                distinct.into_iter().map(Value::Float).collect()
            }
            Sort::Datatype(ref datatype) => {
                let mut all = Vec::new();
                for at in 0..datatype.constructors().len() as u32 {
                    let mut tuples = vec![Vec::new()];
                    for field in datatype.field_sorts(at) {
                        let values = Value::all_of(&field, most)?;
                        let longer = |tuple: Vec<Value>| {
                            values
                                .iter()
                                .map(move |it| [&tuple[..], std::slice::from_ref(it)].concat())
                        };
                        tuples = tuples.into_iter().flat_map(longer).collect();
                    }
                    all.extend(tuples.into_iter().map(|fields| Value::data(datatype, at, fields)));
                }
                all.into_iter().collect::<Option<_>>()?
            }
            _ => return None,
        })
    }

    pub fn sort(&self) -> Sort {
        match self {
            Value::Bool(_) => Sort::Bool,
            Value::Int(_) => Sort::Int,
            Value::Real(_) => Sort::Real,
            Value::Bits(bits) => Sort::BitVec(bits.width()),
            Value::Float(float) => Sort::Float(float.sort()),
            Value::RoundingMode(_) => Sort::RoundingMode,
            Value::Array(array) => array.sort(),
            Value::Element(name, _) => Sort::Declared(name.clone()),
            Value::Data(data) => Sort::Datatype(data.datatype().clone()),
            Value::String(_) => Sort::String,
            Value::Sequence(sequence) => Sort::sequence(sequence.element_sort().clone()),
        }
    }

    pub fn as_bool(&self) -> Option<bool> {
        match *self {
            Value::Bool(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_int(&self) -> Option<&BigInt> {
        match self {
            Value::Int(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_bits(&self) -> Option<&Bits> {
        match self {
            Value::Bits(bits) => Some(bits),
            _ => None,
        }
    }

    /// An integer or a real.
    pub fn to_rational(&self) -> Option<BigRational> {
        match self {
            Value::Int(value) => Some(value.clone().into()),
            Value::Real(value) => Some(value.clone()),
            _ => None,
        }
    }
}

/// The magnitude as a decimal with a point, if it has a finite one.
pub(crate) fn decimal_text(value: &BigRational) -> Option<String> {
    let twos = value.denom().trailing_zeros().unwrap_or(0);
    let (mut rest, mut fives) = (value.denom() >> twos, 0);
    while (&rest % 5u8).is_zero() {
        (rest, fives) = (rest / 5u8, fives + 1);
    }
    if !rest.is_one() {
        return None;
    }
    let places = twos.max(fives).max(1) as usize;
    let scaled = value.numer().abs() * BigInt::from(10u8).pow(places as u32) / value.denom();
    let digits = scaled.to_string();
    let padded = "0".repeat((places + 1).saturating_sub(digits.len())) + &digits;
    let (whole, fraction) = padded.split_at(padded.len() - places);
    Some(format!("{whole}.{fraction}"))
}

/// The shortest SMT-LIB for a real. `point` follows each whole number: `.0`, or nothing in a logic
/// whose numerals are reals.
pub(crate) fn real_text(value: &BigRational, point: &str) -> String {
    let numerator = format!("{}{point}", value.numer().abs());
    let magnitude = if value.is_integer() {
        numerator
    } else {
        let fraction = format!("(/ {numerator} {}{point})", value.denom());
        decimal_text(value).filter(|decimal| decimal.len() <= fraction.len()).unwrap_or(fraction)
    };
    if value.is_negative() { format!("(- {magnitude})") } else { magnitude }
}

/// In SMT-LIB.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Bool(value) => write!(f, "{value}"),
            Value::Int(value) if value.is_negative() => write!(f, "(- {})", value.magnitude()),
            Value::Int(value) => write!(f, "{value}"),
            Value::Real(value) => f.write_str(&real_text(value, ".0")),
            Value::Bits(bits) => bits.fmt(f),
            Value::Float(float) => float.fmt(f),
            Value::RoundingMode(mode) => f.write_str(mode.name()),
            Value::Array(array) => array.fmt(f),
            Value::Data(data) => data.fmt(f),
            Value::String(codes) => f.write_str(&text::smtlib_text(codes)),
            Value::Sequence(sequence) => sequence.fmt(f),
            Value::Element(sort, number) => {
                write!(f, "(as {} {})", quoted(&format!("@{sort}_{number}")), quoted(sort))
            }
        }
    }
}
