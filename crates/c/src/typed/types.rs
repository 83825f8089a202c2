//! The types of C.

use std::sync::Arc;

use super::layout::Extent;
use super::tree::VariableId;
use crate::automaton::Scalar;
pub(crate) use crate::syntax::Number;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Type {
    pub shape: Shape,
    /// For an array, it stands on the element.
    pub is_const: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Void,
    Number(Number),
    Pointer(Arc<Type>),
    Array(Arc<Type>, Length),
    /// A struct or union, by its position among the layouts.
    Record(usize),
    Function(Arc<Signature>),
    /// A wide float, which has a layout but no values.
    Opaque(&'static str, Extent),
    /// Refused only where it is used, since preprocessed headers are full of such types.
    Unsupported(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Length {
    Fixed(u64),
    Unknown,
    /// A variable of ours, set where the type is written.
    Variable(VariableId),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Signature {
    pub returns: Type,
    pub parameters: Vec<Type>,
    pub is_variadic: bool,
}

impl From<Shape> for Type {
    fn from(shape: Shape) -> Type {
        Type { shape, is_const: false }
    }
}

impl From<Number> for Type {
    fn from(number: Number) -> Type {
        Shape::Number(number).into()
    }
}

impl From<Scalar> for Type {
    fn from(scalar: Scalar) -> Type {
        Number::from(scalar).into()
    }
}

impl Type {
    pub const VOID: Type = Type { shape: Shape::Void, is_const: false };

    pub fn pointer_to(self) -> Type {
        Shape::Pointer(Arc::new(self)).into()
    }

    pub fn array_of(self, length: Length) -> Type {
        Shape::Array(Arc::new(self), length).into()
    }

    pub fn constant(self) -> Type {
        match self.shape {
            Shape::Array(element, length) => Type::clone(&element).constant().array_of(length),
            shape => Type { shape, is_const: true },
        }
    }

    pub fn unqualified(&self) -> Type {
        self.shape.clone().into()
    }

    pub fn number(&self) -> Option<Number> {
        if let Shape::Number(number) = self.shape { Some(number) } else { None }
    }

    pub fn scalar(&self) -> Option<Scalar> {
        self.number().map(|number| number.scalar)
    }

    pub fn pointee(&self) -> Option<&Type> {
        if let Shape::Pointer(pointee) = &self.shape { Some(pointee) } else { None }
    }

    pub fn is_pointer(&self) -> bool {
        self.pointee().is_some()
    }

    pub fn is_integer(&self) -> bool {
        self.scalar().is_some_and(|scalar| !scalar.is_float())
    }

    pub fn is_character(&self) -> bool {
        self.scalar().is_some_and(|scalar| scalar.bits() == 8)
    }

    /// A number or a pointer.
    pub fn is_simple(&self) -> bool {
        matches!(self.shape, Shape::Number(_) | Shape::Pointer(_))
    }

    pub fn is_void(&self) -> bool {
        self.shape == Shape::Void
    }

    pub fn is_array(&self) -> bool {
        matches!(self.shape, Shape::Array(..))
    }

    pub fn is_record(&self) -> bool {
        matches!(self.shape, Shape::Record(_))
    }

    pub fn is_function(&self) -> bool {
        matches!(self.shape, Shape::Function(_))
    }

    pub fn is_variadic(&self) -> bool {
        matches!(&self.shape, Shape::Function(signature) if signature.is_variadic)
    }

    /// The type itself, or what is left of an array without its dimensions.
    pub fn innermost(&self) -> &Type {
        if let Shape::Array(element, _) = &self.shape { element.innermost() } else { self }
    }

    /// Behind pointers too.
    pub fn has_variable_length(&self) -> bool {
        self.has_variable_size()
            || self.innermost().pointee().is_some_and(Type::has_variable_length)
    }

    pub fn has_variable_size(&self) -> bool {
        matches!(&self.shape, Shape::Array(element, length)
            if matches!(length, Length::Variable(_)) || element.has_variable_size())
    }

    /// How many pointers, arrays and functions lie within each other.
    pub fn depth(&self) -> usize {
        match &self.shape {
            Shape::Pointer(inner) | Shape::Array(inner, _) => 1 + inner.depth(),
            Shape::Function(signature) => 1 + signature.returns.depth(),
            _ => 0,
        }
    }

    /// In the sense of C.
    pub fn is_compatible(&self, other: &Type) -> bool {
        self.is_const == other.is_const
            && match (&self.shape, &other.shape) {
                (Shape::Pointer(a), Shape::Pointer(b)) => a.is_compatible(b),
                (Shape::Array(a, Length::Fixed(n)), Shape::Array(b, Length::Fixed(m))) => {
                    n == m && a.is_compatible(b)
                }
                (Shape::Array(a, _), Shape::Array(b, _)) => a.is_compatible(b),
                (a, b) => a == b,
            }
    }
}
