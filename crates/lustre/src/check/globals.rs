//! Resolves types and constants, which may be declared in any order.

use std::sync::Arc;

use entail_logic::{Fault, Span, Value};
use num_bigint::BigInt;
use num_traits::Signed;

use super::{Checked, Checker, Scope, declared_twice, unknown};
use crate::limits;
use crate::syntax::{Constant, Expr, Name, TypeExpr, TypeForm};
use crate::tree::{Id, Kind, Role, Stream};
use crate::types::{Enum, Scalar, Shape, Type};

#[derive(Clone)]
pub(super) enum Lazy<T> {
    /// By its place among the file's types or constants.
    Declared(usize),
    Resolving,
    Known(T),
}

fn circular(name: Name) -> Fault {
    Fault::new(name.span, format!("`{}` is defined in terms of itself", name.text))
}

/// Following a name takes as much of the stack as this many operators.
const NAME_COST: usize = 4;

impl<'a> Checker<'a> {
    pub fn globals(&mut self) -> Result<(), Fault> {
        let file = self.file;
        for (index, constant) in file.constants.iter().enumerate() {
            self.declare_constant(constant.name, Lazy::Declared(index))?;
        }
        for (index, (name, definition)) in file.types.iter().enumerate() {
            if self.types.insert(name.text, Lazy::Declared(index)).is_some() {
                return Err(declared_twice(*name));
            }
            if let TypeForm::Enum(values) = &*definition.form {
                let ty = self.named_type(*name)?;
                for (number, &value) in values.iter().enumerate() {
                    let literal = Kind::Literal(Value::Int(number.into()));
                    let literal = self.make(literal, ty.clone(), value.span)?;
                    self.declare_constant(value, Lazy::Known(literal))?;
                }
            }
        }
        file.types.iter().try_for_each(|(name, _)| self.named_type(*name).map(drop))?;
        file.constants.iter().try_for_each(|constant| self.global_constant(constant.name).map(drop))
    }

    fn declare_constant(&mut self, name: Name<'a>, value: Lazy<Id>) -> Result<(), Fault> {
        self.constants.insert(name.text, value).map_or(Ok(()), |_| Err(declared_twice(name)))
    }

    fn globally<T>(
        &mut self,
        span: Span,
        work: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.nesting += NAME_COST;
        limits::depth(self.nesting, span)?;
        let result = self.in_scope(Scope::default(), work);
        self.nesting -= NAME_COST;
        result
    }

    pub fn named_type(&mut self, name: Name<'a>) -> Result<Type, Fault> {
        match self.types.get(name.text).cloned().ok_or_else(|| unknown("type", name))? {
            Lazy::Known(ty) => Ok(ty),
            Lazy::Resolving => Err(circular(name)),
            Lazy::Declared(index) => {
                self.types.insert(name.text, Lazy::Resolving);
                let definition = &self.file.types[index].1;
                let ty =
                    self.globally(name.span, |this| this.type_called(name.text, definition))?;
                self.types.insert(name.text, Lazy::Known(ty.clone()));
                Ok(ty)
            }
        }
    }

    pub fn global_constant(&mut self, name: Name<'a>) -> Checked {
        let known = self.constants.get(name.text).cloned();
        match known.ok_or_else(|| unknown("stream or constant", name))? {
            Lazy::Known(value) => Ok(value),
            Lazy::Resolving => Err(circular(name)),
            Lazy::Declared(index) => {
                self.constants.insert(name.text, Lazy::Resolving);
                let constant = &self.file.constants[index];
                let value =
                    self.globally(name.span, |this| match (&constant.value, &constant.ty) {
                        (None, Some(ty)) => this.free_constant(constant.name, ty),
                        _ => this.constant(constant),
                    })?;
                self.constants.insert(name.text, Lazy::Known(value));
                Ok(value)
            }
        }
    }

    pub fn constant(&mut self, constant: &'a Constant<'a>) -> Checked {
        let Some(value) = &constant.value else {
            return Err(Fault::unsupported(constant.name.span, "a local constant without a value"));
        };
        let id = self.expression(value)?;
        if !self.tree[id].constant {
            return Err(Fault::new(value.span, "a constant cannot depend on a stream or a node"));
        }
        if let Some(declared) = &constant.ty {
            let ty = self.ty(declared)?;
            self.require(id, &ty, value.span)?;
            if let (Shape::Scalar(Scalar::Subrange(low, high)), Some(number)) =
                (&*ty.shape, self.known_integer(id))
                && (low.as_ref().is_some_and(|low| number < low)
                    || high.as_ref().is_some_and(|high| number > high))
            {
                return Err(Fault::new(value.span, format!("{number} is outside {ty}")));
            }
            for range in self.ranges(id, &ty, constant.name, Role::Local)? {
                if self.known(range.condition).is_some() {
                    return Err(Fault::new(value.span, format!("`{}` is false", range.name)));
                }
                let message = format!(
                    "the subrange of `{}` is not checked, since its value is left open",
                    constant.name.text
                );
                self.warn(
                    Fault::new(range.span, message).with_hint("state its bounds in a `check`"),
                );
            }
        }
        Ok(id)
    }

    fn free_constant(&mut self, name: Name, ty: &'a TypeExpr<'a>) -> Checked {
        let ty = self.ty(ty)?;
        let offset = self.tree.free_constants.len();
        for (text, ty) in ty.scalars(name.text) {
            let stream = Stream { name: text, role: Role::Constant, ty, span: name.span };
            let kind = Kind::FreeConstant(self.tree.free_constants.len());
            let bound = self.range(kind, &stream)?;
            self.tree.free_bounds.extend(bound);
            self.tree.free_constants.push(stream);
        }
        self.make(Kind::FreeConstant(offset), ty, name.span)
    }

    pub fn ty(&mut self, written: &'a TypeExpr<'a>) -> Result<Type, Fault> {
        self.nesting += NAME_COST;
        let ty = self.type_called("", written);
        self.nesting -= NAME_COST;
        ty
    }

    fn type_called(&mut self, name: &str, written: &'a TypeExpr<'a>) -> Result<Type, Fault> {
        let shape = match &*written.form {
            TypeForm::Named(name) => return self.named_type(*name),
            TypeForm::Bool => Shape::Scalar(Scalar::Bool),
            TypeForm::Int => Shape::Scalar(Scalar::Int),
            TypeForm::Real => Shape::Scalar(Scalar::Real),
            TypeForm::Subrange(low, high) => {
                Shape::Scalar(self.subrange(low, high, written.span)?)
            }
            TypeForm::Enum(values) => {
                let values = values.iter().map(|value| value.text.to_string()).collect();
                Shape::Scalar(Scalar::Enum(Arc::new(Enum { name: name.to_string(), values })))
            }
            TypeForm::Array(element, size) => {
                Shape::Array(self.ty(element)?, self.array_size(size)?)
            }
            TypeForm::Tuple(items) => {
                tuple(items.iter().map(|item| self.ty(item)).collect::<Result<_, _>>()?)
            }
            TypeForm::Record(declared) if declared.is_empty() => {
                return Err(Fault::new(written.span, "a record needs a field"));
            }
            TypeForm::Record(declared) => {
                limits::within(declared.len(), limits::WIDTH, "scalars in a value", written.span)?;
                let mut fields: Vec<(String, Type)> = Vec::new();
                for field in declared {
                    if fields.iter().any(|(name, _)| name == field.name.text) {
                        return Err(declared_twice(field.name));
                    }
                    fields.push((field.name.text.to_string(), self.ty(&field.ty)?));
                }
                Shape::Record(name.to_string(), fields)
            }
        };
        limited(shape, written.span)
    }

    fn subrange(
        &mut self,
        low: &'a Option<Expr<'a>>,
        high: &'a Option<Expr<'a>>,
        span: Span,
    ) -> Result<Scalar, Fault> {
        let mut bound = |bound: &'a Option<Expr<'a>>| {
            bound.as_ref().map(|bound| self.integer(bound, "a bound")).transpose()
        };
        match (bound(low)?, bound(high)?) {
            (Some(low), Some(high)) if low > high => {
                Err(Fault::new(span, "this subrange is empty"))
            }
            (None, None) => Ok(Scalar::Int),
            (low, high) => Ok(Scalar::Subrange(low, high)),
        }
    }

    pub fn array_size(&mut self, size: &'a Expr<'a>) -> Result<usize, Fault> {
        let number = self.integer(size, "an array size")?;
        if !number.is_positive() {
            return Err(Fault::new(size.span, format!("an array cannot have {number} elements")));
        }
        Ok(number.try_into().unwrap_or(usize::MAX))
    }

    fn integer(&mut self, written: &'a Expr<'a>, what: &str) -> Result<BigInt, Fault> {
        let id = self.typed(written, &Scalar::Int.into())?;
        self.known_integer(id).cloned().ok_or_else(|| match self.tree[id].constant {
            true => Fault::unsupported(written.span, format!("{what} whose value is left open")),
            false => Fault::new(written.span, format!("{what} must be a constant")),
        })
    }
}

pub(super) fn tuple(items: Vec<Type>) -> Shape {
    let fields = items.into_iter().enumerate().map(|(position, ty)| (format!("%{position}"), ty));
    Shape::Record(String::new(), fields.collect())
}

pub(super) fn limited(shape: Shape, span: Span) -> Result<Type, Fault> {
    let ty = Type::new(shape);
    limits::within(ty.width, limits::WIDTH, "scalars in a value", span)?;
    limits::within(ty.depth, limits::TYPE_DEPTH, "levels in a type", span)?;
    Ok(ty)
}
