//! Turns the syntax of a type into the type.

use std::sync::Arc;

use entail_logic::{Fault, Span};

use super::layout::{Extent, Member, Record, Sizeless};
use super::scope::Binding;
use super::tree::{Expression, Intrinsic, Kind};
use super::types::{Length, Number, Shape, Signature, Type};
use super::{Checker, Typed};
use crate::automaton::{BinaryOp, Scalar, SiteKind};
use crate::syntax::{self, Attributes, Base, Declaration, Declarator, Derived, Operator, TypeName};
use crate::token::Name;
use crate::{DataModel, limits};

type Constants = [(Name, Span, Option<syntax::Expression>)];

impl Checker<'_> {
    pub(super) fn type_name(&mut self, name: &TypeName) -> Typed<Type> {
        self.declared_type(&name.base, &name.declarator)
    }

    pub(super) fn declared_type(&mut self, base: &Base, declarator: &Declarator) -> Typed<Type> {
        let base = self.base(base, declarator.span)?;
        self.derive(base, declarator)
    }

    pub(super) fn extent(&self, ty: &Type, span: Span) -> Typed<Extent> {
        self.layouts.extent(ty).map_err(|why| match why {
            Sizeless::Incomplete => Fault::new(span, "this type is incomplete, so it has no size"),
            Sizeless::Variable => {
                Fault::unsupported(span, "an array without a constant length here")
            }
            Sizeless::TooLarge => {
                limits::exceeded(span, "this type has too many bytes", limits::OBJECT_BYTES)
            }
            Sizeless::Unsupported(what) => Fault::unsupported(span, what),
        })
    }

    /// Refuses a type whose size is not known even as the program runs.
    pub(super) fn check_sized(&self, ty: &Type, span: Span) -> Typed<()> {
        match &ty.shape {
            Shape::Array(element, length)
                if ty.has_variable_size() && *length != Length::Unknown =>
            {
                self.check_sized(element, span)
            }
            _ => self.extent(ty, span).map(drop),
        }
    }

    pub(super) fn base(&mut self, base: &Base, span: Span) -> Typed<Type> {
        Ok(match base {
            Base::Void => Type::VOID,
            Base::Arithmetic(number) => (*number).into(),
            Base::LongDouble if self.layouts.model == DataModel::Ilp32 => {
                Shape::Opaque("`long double`", Extent { size: 12, alignment: 4 }).into()
            }
            Base::LongDouble => Shape::Opaque("`long double`", Extent::QUAD).into(),
            Base::Const(inner) => self.base(inner, span)?.constant(),
            Base::Unsupported(what) => Shape::Unsupported(what).into(),
            Base::Named(name, span) => match self.file.names.get(name) {
                Some(Binding::Type(ty)) => ty.clone(),
                _ => return Err(Fault::new(*span, format!("`{name}` is not a type"))),
            },
            Base::Typeof(operand) => {
                let Expression { ty, has_effects, .. } =
                    self.unevaluated(|this| this.operand(operand))?;
                if ty.has_variable_length() && (operand.has_effects || has_effects) {
                    return Err(Fault::unsupported(
                        operand.span,
                        "a side effect within this `typeof`",
                    ));
                }
                ty
            }
            Base::TypeofType(name) => self.type_name(name)?,
            Base::Struct { tag, is_union, fields, attributes } => {
                self.record(tag.as_ref(), *is_union, fields.as_deref(), attributes, span)?
            }
            Base::Enum { tag, constants, is_packed } => {
                self.enumeration(tag.as_ref(), constants.as_deref(), *is_packed)?
            }
            Base::Assertion(condition) => {
                if self.integer_constant(condition)? == 0 {
                    return Err(Fault::new(condition.span, "this static assertion is false"));
                }
                Type::VOID
            }
        })
    }

    pub(super) fn derive(&mut self, mut ty: Type, declarator: &Declarator) -> Typed<Type> {
        let Attributes { mode, unsupported, .. } = declarator.attributes;
        match (&mut ty.shape, mode, unsupported) {
            (shape, _, Some(what)) => *shape = Shape::Unsupported(what),
            (Shape::Number(Number { scalar: Scalar::Int { bits, .. }, .. }), Some(mode), _) => {
                *bits = mode
            }
            (shape, Some(_), _) => *shape = Shape::Unsupported("this `mode`"),
            _ => {}
        }
        for derived in &declarator.derived {
            ty = match derived {
                Derived::Pointer { is_const } => Type { is_const: *is_const, ..ty.pointer_to() },
                Derived::Array(None) => ty.array_of(Length::Unknown),
                Derived::Array(Some(length)) => ty.array_of(self.length(length)?),
                Derived::Function { parameters, variadic } => {
                    self.function_type(ty, parameters, *variadic)?
                }
                Derived::Unsupported(what) => Shape::Unsupported(what).into(),
            };
            if ty.depth() > limits::TYPE_DEPTH {
                return Err(too_deep(declarator.span));
            }
        }
        Ok(ty)
    }

    fn length(&mut self, written: &syntax::Expression) -> Typed<Length> {
        let span = written.span;
        if self.frame.in_prototype {
            let constant = self.unevaluated(|this| this.integer_constant(written));
            return Ok(constant
                .ok()
                .and_then(|it| it.try_into().ok())
                .map_or(Length::Unknown, Length::Fixed));
        }
        let length = self.integer(written)?;
        if let Some(length) = self.evaluate_integer(&length, !self.frame.is_in_function()) {
            let negative = |_| Fault::new(span, "the length of an array cannot be negative");
            return length.try_into().map(Length::Fixed).map_err(negative);
        }
        if !self.frame.is_in_function() {
            return Err(Fault::new(span, "expected a constant"));
        }
        let id = self.temporary(Scalar::WIDE.into(), span);
        let assignment = self.set(id, length, span)?;
        let (length, zero) = (self.get(id, span), self.int(0, span));
        let is_positive = self.operate(Operator::plain(BinaryOp::Less), zero, length, span)?;
        let check = vec![self.truth(is_positive)?];
        let check = Kind::Intrinsic(Intrinsic::Require(SiteKind::Memory), check);
        self.lengths.extend([assignment, Expression::new(check, Type::VOID, span)]);
        Ok(Length::Variable(id))
    }

    fn function_type(
        &mut self,
        returns: Type,
        written: &[TypeName],
        is_variadic: bool,
    ) -> Typed<Type> {
        let outer = std::mem::replace(&mut self.frame.in_prototype, true);
        self.file.names.open();
        self.file.tags.open();
        let parameters = written.iter().map(|parameter| {
            let ty = adjusted(&self.type_name(parameter)?).unqualified();
            // It hides a constant from the lengths that follow.
            if let Some(name) = &parameter.declarator.name {
                let id = self.add_variable(name.clone(), ty.clone(), parameter.declarator.span);
                self.file.names.bind(name, Binding::Variable(id));
            }
            Ok(ty)
        });
        let parameters: Typed<Vec<Type>> = parameters.collect();
        self.file.tags.close();
        self.file.names.close();
        self.frame.in_prototype = outer;
        let mut parameters = parameters?;
        parameters.retain(|ty| !ty.is_void());
        let signature = Signature { returns: returns.unqualified(), parameters, is_variadic };
        Ok(Shape::Function(Arc::new(signature)).into())
    }

    pub(super) fn new_record(&mut self, tag: Option<&Name>, is_union: bool) -> Type {
        let name = tag.map(|tag| format!("{} {tag}", if is_union { "union" } else { "struct" }));
        self.layouts.records.push(Record { name, is_union, ..Record::default() });
        let ty = Type::from(Shape::Record(self.layouts.records.len() - 1));
        tag.into_iter().for_each(|tag| self.file.tags.bind(tag, ty.clone()));
        ty
    }

    fn record(
        &mut self,
        tag: Option<&Name>,
        is_union: bool,
        fields: Option<&[Declaration]>,
        attributes: &Attributes,
        span: Span,
    ) -> Typed<Type> {
        let tags = &self.file.tags;
        let known =
            tag.and_then(|tag| if fields.is_some() { tags.get_here(tag) } else { tags.get(tag) });
        let ty = known.cloned().unwrap_or_else(|| self.new_record(tag, is_union));
        let Some(fields) = fields else { return Ok(ty) };
        let id = match ty.shape {
            Shape::Record(id) if self.layouts.records[id].extent.is_none() => id,
            _ => return Err(Fault::new(span, "this struct or union is defined twice")),
        };
        let outer = std::mem::replace(&mut self.frame.in_prototype, false);
        let members = self.members(fields, attributes.is_packed);
        self.frame.in_prototype = outer;
        let members = match members {
            Err(fault)
                if fault.unsupported
                    && !self.frame.is_in_function()
                    && !fault.message.contains("the limit is") =>
            {
                self.layouts.records[id].extent =
                    Some(Err(Sizeless::Unsupported("a member of this struct or union")));
                return Ok(ty);
            }
            other => other?,
        };
        if members.len() > limits::STRUCT_SCALARS {
            return Err(limits::exceeded(
                span,
                "this struct has too many fields",
                limits::STRUCT_SCALARS,
            ));
        }
        let aligned = self.alignment(attributes)?;
        self.layouts.lay_out(id, members, attributes.pack, aligned);
        let record = &mut self.layouts.records[id];
        if let Some(what) = attributes.unsupported {
            record.extent = Some(Err(Sizeless::Unsupported(what)));
        }
        if record.depth > limits::TYPE_DEPTH { Err(too_deep(span)) } else { Ok(ty) }
    }

    fn members(&mut self, fields: &[Declaration], is_packed: bool) -> Typed<Vec<Member>> {
        let mut members = Vec::new();
        for field in fields {
            let base = self.base(&field.base, field.span)?;
            let written = if let Base::Const(inner) = &field.base { inner } else { &field.base };
            if field.declarators.is_empty() && matches!(written, Base::Struct { tag: None, .. }) {
                let (name, ty) = (String::new(), base.clone());
                members.push(Member { name, ty, width: None, is_packed, aligned: 0 });
            }
            for declarator in &field.declarators {
                let ty = self.derive(base.clone(), declarator)?;
                if let Err(Sizeless::Incomplete) = self.layouts.extent(ty.innermost()) {
                    return Err(Fault::new(
                        declarator.span,
                        "the type of this member is incomplete",
                    ));
                }
                members.push(Member {
                    name: declarator.name.as_deref().unwrap_or_default().into(),
                    width: declarator.width.as_ref().map(|it| self.width(it, &ty)).transpose()?,
                    is_packed: is_packed || declarator.attributes.is_packed,
                    aligned: self.alignment(&declarator.attributes)?,
                    ty,
                });
            }
        }
        Ok(members)
    }

    fn width(&mut self, width: &syntax::Expression, ty: &Type) -> Typed<u32> {
        let most = ty.scalar().filter(|it| !it.is_float()).map(Scalar::bits);
        let found =
            u32::try_from(self.integer_constant(width)?).ok().filter(|it| Some(*it) <= most);
        found.ok_or_else(|| {
            Fault::new(width.span, "a bit-field needs an integer type that is as wide")
        })
    }

    /// 0 if they set none.
    fn alignment(&mut self, attributes: &Attributes) -> Typed<u64> {
        attributes.aligned.iter().try_fold(0, |most, written| {
            match u32::try_from(self.integer_constant(written)?) {
                Ok(bytes) if bytes == 0 || bytes.is_power_of_two() => {
                    Ok(most.max(u64::from(bytes)))
                }
                _ => Err(Fault::new(written.span, "an alignment must be a power of two")),
            }
        })
    }

    fn enumeration(
        &mut self,
        tag: Option<&Name>,
        constants: Option<&Constants>,
        is_packed: bool,
    ) -> Typed<Type> {
        let Some(constants) = constants else {
            if let Some(tag) = tag.filter(|tag| self.file.tags.get(tag).is_none()) {
                self.file.tags.bind(tag, Scalar::UNSIGNED.into());
            }
            return Ok(tag
                .and_then(|tag| self.file.tags.get(tag))
                .cloned()
                .unwrap_or(Scalar::UNSIGNED.into()));
        };
        let fitting = |least: i128, most: i128, narrowest: u32| {
            let scalars = [8, 16, 32].map(|bits| Scalar::Int { bits, signed: least < 0 });
            let fits = |it: &Scalar| it.bits() >= narrowest && it.holds(least) && it.holds(most);
            scalars.into_iter().find(fits).unwrap_or(Scalar::Int { bits: 64, signed: least < 0 })
        };
        let (mut next, mut least, mut most) = (0, 0, 0);
        for (name, _, written) in constants {
            let value = written.as_ref().map_or(Ok(next), |it| self.integer_constant(it))?;
            (next, least, most) = (value + 1, least.min(value), most.max(value));
            let scalar =
                if Scalar::INT.holds(value) { Scalar::INT } else { fitting(least, most, 32) };
            self.file.names.bind(name, Binding::Constant(scalar, scalar.wrap(value as u64)));
        }
        let whole = fitting(least, most, if is_packed { 8 } else { 32 });
        for (name, ..) in constants {
            if let Some(&Binding::Constant(Scalar::UNSIGNED | Scalar::Int { bits: 64, .. }, word)) =
                self.file.names.get(name)
            {
                self.file.names.bind(name, Binding::Constant(whole, word));
            }
        }
        let ty = Type::from(whole);
        if let (Some(earlier), Some((_, span, _))) =
            (tag.and_then(|tag| self.file.tags.get_here(tag)), constants.first())
            && *earlier != ty
        {
            return Err(Fault::unsupported(
                *span,
                "an enum like this one that is named before its definition",
            ));
        }
        tag.into_iter().for_each(|tag| self.file.tags.bind(tag, ty.clone()));
        Ok(ty)
    }
}

/// What a parameter that is written with this type is.
pub(super) fn adjusted(ty: &Type) -> Type {
    match &ty.shape {
        Shape::Array(element, _) => Shape::Pointer(element.clone()).into(),
        Shape::Function(_) => ty.clone().pointer_to(),
        _ => ty.clone(),
    }
}

fn too_deep(span: Span) -> Fault {
    limits::exceeded(span, "this type nests too deeply", limits::TYPE_DEPTH)
}
