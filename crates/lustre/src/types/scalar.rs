//! The types of single variables.

use std::fmt;
use std::sync::Arc;

use entail_logic::{Sort, Value};
use num_bigint::BigInt;
use num_traits::Signed;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    Int,
    Real,
    /// A missing bound is written `*`.
    Subrange(Option<BigInt>, Option<BigInt>),
    /// Its values are the integers from 0.
    Enum(Arc<Enum>),
    Machine(Machine),
    Abstract(Arc<Abstract>),
    /// An element for each key. Sets, maps and the arrays that are kept whole are made of these.
    Table(Arc<(Scalar, Scalar)>),
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Enum {
    pub name: String,
    pub values: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Machine {
    pub signed: bool,
    pub width: u32,
}

/// Its values are the integers from 0: as many as a run chooses, and all if that is not positive.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Abstract {
    pub name: String,
    /// Among the tree's choices.
    pub(crate) size: usize,
}

impl Scalar {
    pub fn sort(&self) -> Sort {
        match self {
            Scalar::Bool => Sort::Bool,
            Scalar::Real => Sort::Real,
            Scalar::Machine(machine) => Sort::BitVec(machine.width),
            Scalar::Table(table) => Sort::array(table.0.sort(), table.1.sort()),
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

    pub(crate) fn is_table(&self) -> bool {
        matches!(self, Scalar::Table(_))
    }

    pub(crate) fn is_signed(&self) -> bool {
        matches!(self, Scalar::Machine(Machine { signed: true, .. }))
    }
}

impl Enum {
    pub(crate) fn name_of(&self, value: &Value) -> Option<&str> {
        Some(self.values.get(usize::try_from(value.as_int()?).ok()?)?)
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
            Scalar::Machine(Machine { signed, width }) => {
                write!(f, "{}int<{width}>", if *signed { 's' } else { 'u' })
            }
            Scalar::Abstract(ty) => f.write_str(&ty.name),
            Scalar::Table(table) => write!(f, "{{{}: {}}}", table.0, table.1),
        }
    }
}
