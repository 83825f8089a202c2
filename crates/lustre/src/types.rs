//! Types. A value of any type is a row of scalars, in the order in which they are written.

use std::fmt;
use std::sync::Arc;

use entail_logic::{Sort, Value};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, Zero};

use crate::syntax::numeral;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scalar {
    Bool,
    Int,
    Real,
    /// A missing bound is written `*`.
    Subrange(Option<BigInt>, Option<BigInt>),
    /// Its values are the integers from 0.
    Enum(Arc<Enum>),
}

#[derive(Debug, PartialEq, Eq)]
pub struct Enum {
    pub name: String,
    pub values: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Type {
    pub shape: Arc<Shape>,
    /// How many scalars.
    pub width: usize,
    pub depth: usize,
}

#[derive(Debug)]
pub(crate) enum Shape {
    Scalar(Scalar),
    Array(Type, usize),
    /// Its name and fields. A tuple's fields are `%0`, `%1` and so on.
    Record(String, Vec<(String, Type)>),
    /// None or several values, such as a node's outputs. Lists do not nest.
    List(Vec<Type>),
}

impl Scalar {
    pub fn sort(&self) -> Sort {
        match self {
            Scalar::Bool => Sort::Bool,
            Scalar::Real => Sort::Real,
            _ => Sort::Int,
        }
    }

    /// False, or the value nearest to zero.
    pub fn default_value(&self) -> Value {
        match self {
            Scalar::Subrange(Some(low), _) if low.is_positive() => Value::Int(low.clone()),
            Scalar::Subrange(_, Some(high)) if high.is_negative() => Value::Int(high.clone()),
            _ => Value::default_of(&self.sort()),
        }
    }

    /// A subrange admits any integer: its bounds are claims.
    pub(crate) fn admits(&self, value: &Value) -> bool {
        match self {
            Scalar::Enum(names) => names.name_of(value).is_some(),
            _ => value.sort() == self.sort(),
        }
    }

    pub fn text(&self, value: &Value) -> String {
        match (self, value) {
            (Scalar::Enum(names), _) if let Some(name) = names.name_of(value) => name.to_string(),
            (_, Value::Int(number)) => number.to_string(),
            (_, Value::Real(number)) => {
                let magnitude = Value::Real(number.abs()).to_string();
                match (magnitude.starts_with('('), number.is_negative()) {
                    (true, _) => number.to_string(),
                    (_, true) => format!("-{magnitude}"),
                    _ => magnitude,
                }
            }
            _ => value.to_string(),
        }
    }

    pub(crate) fn parse(&self, text: &str) -> Option<Value> {
        match self {
            Scalar::Bool => match text.to_ascii_lowercase().as_str() {
                "true" | "t" | "1" => Some(Value::Bool(true)),
                "false" | "f" | "0" => Some(Value::Bool(false)),
                _ => None,
            },
            Scalar::Enum(names) => {
                Some(Value::Int(names.values.iter().position(|name| name == text)?.into()))
            }
            Scalar::Real => {
                let (above, below) = text.split_once('/').unwrap_or((text, "1"));
                Some(Value::Real(signed(above)? / signed(below).filter(|n| !n.is_zero())?))
            }
            _ => signed(text).filter(BigRational::is_integer).map(|n| Value::Int(n.to_integer())),
        }
    }
}

fn signed(text: &str) -> Option<BigRational> {
    let text = text.trim();
    match text.strip_prefix(['-', '−']) {
        Some(magnitude) => Some(-numeral(magnitude)?.to_rational()?),
        None => numeral(text.strip_prefix('+').unwrap_or(text))?.to_rational(),
    }
}

impl Enum {
    pub(crate) fn name_of(&self, value: &Value) -> Option<&str> {
        Some(self.values.get(usize::try_from(value.as_int()?).ok()?)?)
    }
}

impl From<Scalar> for Type {
    fn from(scalar: Scalar) -> Type {
        Type::new(Shape::Scalar(scalar))
    }
}

impl Type {
    pub fn new(shape: Shape) -> Type {
        let sum = |(width, depth): (usize, usize), ty: &Type| {
            (width.saturating_add(ty.width), depth.max(ty.depth + 1))
        };
        let (width, depth) = match &shape {
            Shape::Scalar(_) => (1, 0),
            Shape::Array(element, size) => (element.width.saturating_mul(*size), element.depth + 1),
            Shape::Record(_, fields) => fields.iter().map(|(_, ty)| ty).fold((0, 0), sum),
            Shape::List(items) => items.iter().fold((0, 0), sum),
        };
        Type { shape: Arc::new(shape), width, depth }
    }

    pub fn list(types: &[Type]) -> Type {
        let items: Vec<Type> = types.iter().flat_map(Type::items).cloned().collect();
        if let [only] = &items[..] { only.clone() } else { Type::new(Shape::List(items)) }
    }

    pub fn items(&self) -> &[Type] {
        match &*self.shape {
            Shape::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// The type as operators see it, to which a subrange is `int`.
    pub fn scalar(&self) -> Option<&Scalar> {
        match &*self.shape {
            Shape::Scalar(Scalar::Subrange(..)) => Some(&Scalar::Int),
            Shape::Scalar(scalar) => Some(scalar),
            _ => None,
        }
    }

    pub fn fits(&self, other: &Type) -> bool {
        match (&*self.shape, &*other.shape) {
            _ if Arc::ptr_eq(&self.shape, &other.shape) => true,
            (Shape::Scalar(_), _) => self.scalar() == other.scalar(),
            (Shape::Array(a, m), Shape::Array(b, n)) => m == n && a.fits(b),
            (Shape::Record(_, a), Shape::Record(_, b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.0 == b.0 && a.1.fits(&b.1))
            }
            (Shape::List(a), Shape::List(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.fits(b))
            }
            _ => false,
        }
    }

    /// The scalars of a value of this name, each with its own name.
    pub fn scalars(&self, name: &str) -> Vec<(String, Scalar)> {
        let scalars = (0..self.width).map(|position| self.scalar_at(name.to_string(), position));
        scalars.map(|(name, scalar)| (name, scalar.clone())).collect()
    }

    pub fn scalar_at(&self, name: String, mut position: usize) -> (String, &Scalar) {
        let mut holds_it =
            |ty: &Type| position.checked_sub(ty.width).map(|rest| position = rest).is_none();
        let (name, part) = match &*self.shape {
            Shape::Scalar(scalar) => return (name, scalar),
            Shape::Array(element, _) => {
                let name = format!("{name}[{}]", position / element.width);
                return element.scalar_at(name, position % element.width);
            }
            Shape::Record(_, fields) => {
                let (field, ty) =
                    &fields[fields.iter().take_while(|(_, ty)| !holds_it(ty)).count()];
                (format!("{name}.{field}"), ty)
            }
            Shape::List(items) => {
                let index = items.iter().take_while(|ty| !holds_it(ty)).count();
                (format!("{name}.%{index}"), &items[index])
            }
        };
        part.scalar_at(name, position)
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bound = |bound: &Option<BigInt>| bound.as_ref().map_or("*".into(), BigInt::to_string);
        match self {
            Scalar::Bool => f.write_str("bool"),
            Scalar::Int => f.write_str("int"),
            Scalar::Real => f.write_str("real"),
            Scalar::Subrange(low, high) => {
                write!(f, "subrange [{}, {}] of int", bound(low), bound(high))
            }
            Scalar::Enum(names) => f.write_str(&names.name),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.shape {
            Shape::Scalar(scalar) => scalar.fmt(f),
            Shape::Array(element, size) => write!(f, "{element}^{size}"),
            Shape::Record(name, fields) if name.is_empty() => {
                let types: Vec<String> = fields.iter().map(|(_, ty)| ty.to_string()).collect();
                write!(f, "[{}]", types.join(", "))
            }
            Shape::Record(name, _) => f.write_str(name),
            Shape::List(items) => {
                write!(f, "({})", items.iter().map(Type::to_string).collect::<Vec<_>>().join(", "))
            }
        }
    }
}
