//! Turns the syntax of a type into a type.

use std::rc::Rc;

use entail_logic::{Fault, Span};

use super::scope::Binding;
use super::types::{Layout, Signature, Type};
use super::{Lowered, Lowering};
use crate::automaton::{Expr, Scalar};
use crate::limits;
use crate::syntax::{Base, Declaration, Derived, Expression, TypeName};
use crate::token::Name;

impl Lowering<'_> {
    pub(super) fn type_name(&mut self, name: &TypeName) -> Lowered<Type> {
        let base = self.base(&name.base, name.declarator.span)?;
        self.derive(base, &name.declarator.derived, name.declarator.span)
    }

    pub(super) fn base(&mut self, base: &Base, span: Span) -> Lowered<Type> {
        Ok(match base {
            Base::Assertion(condition) if self.constant(condition)? == 0 => {
                return Err(Fault::new(span, "this static assertion fails"));
            }
            Base::Void | Base::Assertion(_) => Type::Void,
            Base::Arithmetic(scalar) => Type::Arithmetic(*scalar),
            Base::Unsupported(what) => Type::Unsupported(what),
            Base::Typeof(operand) => match self.unevaluated(|this| this.operand(operand))?.ty() {
                Type::Pointer(target) if matches!(**target, Type::Fresh(_)) => {
                    Type::Void.pointer_to()
                }
                ty => ty.clone(),
            },
            Base::Named(name, span) => match self.scopes.get(name) {
                Some(Binding::Type(ty)) => ty.clone(),
                _ => return Err(Fault::new(*span, format!("`{name}` is not a type"))),
            },
            Base::Struct { tag, is_union, fields } => {
                self.structure(tag.as_ref(), *is_union, fields.as_deref(), span)?
            }
            Base::Enum { tag, constants: Some(constants) } => {
                let ty = self.enumeration(constants)?;
                tag.iter().for_each(|tag| self.scopes.bind_tag(tag, ty.clone()));
                ty
            }
            Base::Enum { tag, constants: None } => {
                let known = tag.as_ref().and_then(|tag| self.scopes.tag(tag, false));
                known.cloned().ok_or_else(|| Fault::new(span, "this enum is not defined"))?
            }
        })
    }

    fn structure(
        &mut self,
        tag: Option<&Name>,
        is_union: bool,
        fields: Option<&[Declaration]>,
        span: Span,
    ) -> Lowered<Type> {
        let id = match tag.and_then(|tag| self.scopes.tag(tag, fields.is_some())) {
            Some(Type::Struct(id)) => *id,
            Some(_) => return Err(Fault::new(span, "this tag names an enum")),
            None => {
                let id = self.layouts.len();
                self.layouts.push(Layout::default());
                tag.iter().for_each(|tag| self.scopes.bind_tag(tag, Type::Struct(id)));
                id
            }
        };
        let Some(fields) = fields else { return Ok(Type::Struct(id)) };
        let mut members = Vec::new();
        if is_union {
            members.push((Name::default(), Type::Unsupported("a union")));
        }
        for field in fields {
            let base = self.base(&field.base, field.span)?;
            if field.declarators.is_empty() && matches!(field.base, Base::Struct { tag: None, .. })
            {
                members.push((Name::default(), Type::Unsupported("a field without a name")));
            }
            for declarator in &field.declarators {
                let ty = self.derive(base.clone(), &declarator.derived, declarator.span)?;
                members.push((declarator.name.clone().unwrap_or_default(), ty));
            }
        }
        if self.layouts[id].extent.is_some() {
            return Err(Fault::new(span, "this struct is defined twice"));
        }
        self.layouts[id] = self.lay_out(members, span)?;
        self.check_depth(Type::Struct(id), span)
    }

    /// As in gcc, the type is unsigned unless a constant is negative.
    fn enumeration(&mut self, constants: &[(Name, Span, Option<Expression>)]) -> Lowered<Type> {
        let (mut next, mut signed, mut fits) = (0, false, true);
        for (name, span, given) in constants {
            let value = given.as_ref().map_or(Ok(next), |given| self.constant(given))?;
            let binding = match i32::try_from(value) {
                Ok(value) => Binding::Constant(Expr::constant(Scalar::INT, value as u64)),
                Err(_) => Binding::Refused(Fault::unsupported(*span, WIDE_ENUM)),
            };
            fits &= matches!(binding, Binding::Constant(_));
            self.scopes.bind(name, binding);
            (next, signed) = (value + 1, signed || value < 0);
        }
        let ty = Type::Arithmetic(Scalar::Int { bits: 32, signed });
        Ok(if fits { ty } else { Type::Unsupported(WIDE_ENUM) })
    }

    pub(super) fn derive(
        &mut self,
        mut ty: Type,
        derived: &[Derived],
        span: Span,
    ) -> Lowered<Type> {
        for step in derived {
            ty = match step {
                Derived::Pointer => ty.pointer_to(),
                Derived::Unsupported(what) => Type::Unsupported(what),
                Derived::Array(None) => Type::Array(Rc::new(ty), None),
                Derived::Array(Some(length)) => match self.try_constant(length)? {
                    Some(0) => Type::Unsupported("an array of length 0"),
                    Some(..0) => return Err(Fault::new(length.span, "this length is negative")),
                    length => Type::Array(Rc::new(ty), length.map(|length| length as u64)),
                },
                Derived::Function { parameters, variadic } => {
                    let parameters = parameters.iter().map(|it| self.parameter(it));
                    let parameters = parameters.collect::<Lowered<_>>()?;
                    let signature = Signature { returns: ty, parameters, variadic: *variadic };
                    Type::Function(Rc::new(signature))
                }
            };
            ty = self.check_depth(ty, span)?;
        }
        Ok(ty)
    }

    fn parameter(&mut self, parameter: &TypeName) -> Lowered<Type> {
        let (span, derived) = (parameter.declarator.span, &parameter.declarator.derived[..]);
        let base = self.base(&parameter.base, span)?;
        // A length may name an earlier parameter, which is not in scope here.
        let (inner, is_array) = match derived {
            [inner @ .., Derived::Array(_)] => (inner, true),
            _ => (derived, false),
        };
        let has_length = inner.iter().any(|step| matches!(step, Derived::Array(Some(_))));
        Ok(match self.derive(base, inner, span) {
            Err(_) if has_length => Type::Unsupported("an array without a constant length"),
            Ok(ty) if is_array => ty.pointer_to(),
            Ok(Type::Array(element, _)) => Type::Pointer(element),
            // Dropping the signature keeps types from nesting through parameters.
            Ok(Type::Function(_)) => Type::Unsupported("a function pointer").pointer_to(),
            other => other?,
        })
    }

    fn check_depth(&self, ty: Type, span: Span) -> Lowered<Type> {
        if self.type_depth(&ty) > limits::TYPE_DEPTH {
            return Err(limits::exceeded(span, "this type nests too deeply", limits::TYPE_DEPTH));
        }
        Ok(ty)
    }

    fn try_constant(&mut self, expression: &Expression) -> Lowered<Option<i128>> {
        let value = self.unevaluated(|this| this.value(expression))?;
        let value = self.integer(value, expression.span)?;
        let widen = |word| {
            if value.scalar.is_signed() { i128::from(word as i64) } else { i128::from(word) }
        };
        Ok(value.as_constant().filter(|_| !expression.has_effects).map(widen))
    }

    pub(super) fn constant(&mut self, expression: &Expression) -> Lowered<i128> {
        self.try_constant(expression)?
            .ok_or_else(|| Fault::new(expression.span, "this must be a constant"))
    }
}

const WIDE_ENUM: &str = "an enum beyond the range of `int`";
