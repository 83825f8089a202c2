//! C's types, as far as a condition needs them.

use std::rc::Rc;

use entail_c::automaton::Scalar;
use entail_logic::{FloatSort, Sort};

pub const INT: Scalar = Scalar::Int { bits: 32, signed: true };
pub const UNSIGNED: Scalar = Scalar::Int { bits: 32, signed: false };
pub const LONG: Scalar = Scalar::Int { bits: 64, signed: true };
pub const SIZE: Scalar = Scalar::Int { bits: 64, signed: false };

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Number(Scalar),
    Pointer(Rc<Type>),
    Array(Rc<Type>, Option<u64>),
    /// A struct or a union, by its tag.
    Record(Rc<str>),
    /// By its result.
    Function(Rc<Type>),
    /// `void`, or what an undeclared pointer points to.
    Unknown,
    /// A name that only a missing header explains.
    Foreign(Rc<str>),
    Unsupported(&'static str),
}

pub fn sort_of(scalar: Scalar) -> Sort {
    match scalar {
        Scalar::Bool => Sort::Bool,
        Scalar::Int { bits, .. } => Sort::BitVec(bits),
        _ => Sort::Float(float_sort(scalar)),
    }
}

pub fn float_sort(scalar: Scalar) -> FloatSort {
    let (exponent, significand) = if scalar == Scalar::Float { (8, 24) } else { (11, 53) };
    FloatSort { exponent, significand }
}

impl Type {
    pub fn pointer_to(target: Type) -> Type {
        Type::Pointer(target.into())
    }

    /// Of a pointer or an array.
    pub fn target(&self) -> Option<&Type> {
        if let Type::Pointer(it) | Type::Array(it, _) = self { Some(it) } else { None }
    }

    pub fn bytes(&self) -> Option<u64> {
        match self {
            Type::Number(scalar) => Some(scalar.bytes()),
            Type::Pointer(_) => Some(8),
            Type::Array(element, length) => element.bytes()?.checked_mul((*length)?),
            _ => None,
        }
    }

    pub fn name(&self) -> String {
        match self {
            Type::Number(Scalar::Bool) => "bool".into(),
            Type::Number(scalar) => scalar.c_name().replace("long long", "long"),
            Type::Pointer(target) if **target == Type::Unknown => "pointer".into(),
            Type::Pointer(target) | Type::Array(target, _) => format!("{} *", target.name()),
            Type::Record(tag) if tag.starts_with(char::is_alphabetic) => format!("struct {tag}"),
            Type::Record(_) => "struct".into(),
            Type::Function(_) => "function".into(),
            Type::Unknown => "void".into(),
            Type::Foreign(name) => name.to_string(),
            Type::Unsupported(what) => (*what).into(),
        }
    }
}
