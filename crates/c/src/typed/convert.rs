//! The conversions of C: what an operand decays to, and how a value gets another type.

use entail_logic::{Fault, Span};

use super::constant::constant_address;
use super::tree::{Expression, Kind};
use super::types::{Number, Shape, Type};
use super::{Checker, Typed};
use crate::automaton::Scalar;
use crate::{DataModel, arithmetic, limits, syntax};

pub(super) const WIDE_BIT_FIELD: &str = "the value of a bit-field of 33 to 63 bits";

impl Checker<'_> {
    pub(super) fn value(&mut self, written: &syntax::Expression) -> Typed<Expression> {
        let operand = self.operand(written)?;
        self.read(operand)
    }

    /// Promoted.
    pub(super) fn integer(&mut self, written: &syntax::Expression) -> Typed<Expression> {
        let value = self.value(written)?;
        self.promote_integer(value)
    }

    pub(super) fn condition(&mut self, written: &syntax::Expression) -> Typed<Expression> {
        let value = self.value(written)?;
        self.truth(value)
    }

    pub(super) fn truth(&mut self, value: Expression) -> Typed<Expression> {
        self.note_test(&value);
        self.convert(value, &Scalar::Bool.into())
    }

    pub(super) fn int(&self, value: i64, span: Span) -> Expression {
        Expression::new(Kind::Constant(value as u64), Scalar::INT.into(), span)
    }

    pub(super) fn size_type(&self, is_signed: bool) -> Type {
        let model = self.options.data_model;
        Number { scalar: model.long(is_signed), is_twin: model == DataModel::Lp64 }.into()
    }

    pub(super) fn size_constant(&self, size: u64, span: Span) -> Expression {
        Expression::new(
            Kind::Constant(self.options.data_model.long(false).wrap(size)),
            self.size_type(false),
            span,
        )
    }

    pub(super) fn check_supported(&self, ty: &Type, span: Span) -> Typed<()> {
        match ty.shape {
            Shape::Opaque(what, _) | Shape::Unsupported(what) => {
                Err(Fault::unsupported(span, what))
            }
            _ => Ok(()),
        }
    }

    /// Whether a value of the type can be copied.
    pub(super) fn check_passable(&self, ty: &Type, span: Span) -> Typed<()> {
        self.check_supported(ty, span)?;
        self.extent(ty, span)?;
        if ty.is_array() {
            return Err(Fault::new(span, "an array cannot be copied"));
        }
        if ty.is_record() && self.layouts.leaves(ty).is_none() {
            return Err(limits::exceeded(
                span,
                "this struct has too many scalars to be copied",
                limits::STRUCT_SCALARS,
            ));
        }
        Ok(())
    }

    /// What an operand is where a value is needed.
    pub(super) fn read(&mut self, operand: Expression) -> Typed<Expression> {
        let span = operand.span;
        match &operand.ty.shape {
            Shape::Array(element, _) => {
                let ty = Shape::Pointer(element.clone()).into();
                Ok(Expression::new(Kind::Decay(Box::new(operand)), ty, span))
            }
            Shape::Function(_) => self.address(operand, span),
            Shape::Void if let Kind::Dereference(pointer) = operand.kind => {
                self.convert(*pointer, &Type::VOID)
            }
            _ if operand.is_object() || matches!(operand.kind, Kind::Member { .. }) => {
                self.check_passable(&operand.ty, span)?;
                let (ty, width) = (operand.ty.unqualified(), bit_width(&operand));
                self.as_bit_field(Expression::new(Kind::Read(Box::new(operand)), ty, span), width)
            }
            _ => Ok(operand),
        }
    }

    /// The value of a bit-field is an `int` if that holds it.
    pub(super) fn as_bit_field(
        &mut self,
        value: Expression,
        width: Option<u32>,
    ) -> Typed<Expression> {
        match (width, value.ty.scalar()) {
            (Some(..32), _) => self.convert(value, &Scalar::INT.into()),
            (Some(32), Some(scalar)) => {
                self.convert(value, &Scalar::Int { bits: 32, signed: scalar.is_signed() }.into())
            }
            // gcc computes with just so many bits.
            (Some(33..64), _) => Err(Fault::unsupported(value.span, WIDE_BIT_FIELD)),
            _ => Ok(value),
        }
    }

    pub(super) fn address(&mut self, object: Expression, span: Span) -> Typed<Expression> {
        let ty = object.ty.clone().pointer_to();
        if let Kind::Dereference(pointer) = object.kind {
            return Ok(Expression { span, ..*pointer });
        }
        if !object.is_object() || bit_width(&object).is_some() {
            return Err(Fault::new(span, "this has no address"));
        }
        if let Kind::Variable(id) | Kind::Literal(id, _) = object.kind {
            self.variables[id].is_addressed = true;
        }
        Ok(Expression::new(Kind::Address(Box::new(object)), ty, span))
    }

    pub(super) fn promote(&mut self, value: Expression) -> Typed<Expression> {
        match value.ty.scalar() {
            Some(scalar) if scalar.bits() < 32 => self.convert(value, &Scalar::INT.into()),
            Some(_) => Ok(value),
            None => Err(mismatch(&value, "a number")),
        }
    }

    pub(super) fn promote_integer(&mut self, value: Expression) -> Typed<Expression> {
        if value.ty.is_integer() {
            self.promote(value)
        } else {
            Err(mismatch(&value, "an integer"))
        }
    }

    /// For an argument without a parameter.
    pub(super) fn promote_argument(&mut self, value: Expression) -> Typed<Expression> {
        match value.ty.scalar() {
            Some(Scalar::Float) => self.convert(value, &Scalar::Double.into()),
            Some(_) => self.promote(value),
            None if !value.ty.is_pointer() && !value.ty.is_record() => {
                Err(mismatch(&value, "a value"))
            }
            None => Ok(value),
        }
    }

    /// The usual arithmetic conversions.
    pub(super) fn balance(&mut self, a: Expression, b: Expression) -> Typed<[Expression; 2]> {
        let (a, b) = (self.promote(a)?, self.promote(b)?);
        let numbers = [&a, &b].map(|it| it.ty.number().expect("it was promoted"));
        let scalar = arithmetic::common(numbers[0].scalar, numbers[1].scalar);
        let mut widest =
            numbers.iter().filter(|it| !scalar.is_float() && it.scalar.bits() == scalar.bits());
        // `long` ranks above `int` and below `long long`.
        let is_twin = match scalar.bits() {
            64 => !scalar.is_float() && widest.all(|it| it.is_twin),
            _ => widest.any(|it| it.is_twin),
        };
        let ty = Number { scalar, is_twin }.into();
        Ok([self.convert(a, &ty)?, self.convert(b, &ty)?])
    }

    /// As a cast does. gcc lets an assignment do the same, with a warning at most.
    pub(super) fn convert(&mut self, value: Expression, to: &Type) -> Typed<Expression> {
        let (ty, span) = (to.unqualified(), value.span);
        self.check_supported(to, span)?;
        if value.ty.shape == to.shape {
            return Ok(Expression { ty, ..value });
        }
        let is_allowed = match (&value.ty.shape, &to.shape) {
            (_, Shape::Void)
            | (Shape::Number(_), Shape::Number(_))
            | (Shape::Pointer(_), Shape::Pointer(_)) => true,
            (Shape::Pointer(_), _) => to.is_integer(),
            (_, Shape::Pointer(_)) => value.ty.is_integer(),
            _ => false,
        };
        if !is_allowed {
            return Err(mismatch(
                &value,
                if to.is_record() {
                    "a struct of another type"
                } else if to.is_pointer() {
                    "a pointer"
                } else {
                    "a number"
                },
            ));
        }
        if let Some(word) = self.converted_constant(&value, to) {
            return Ok(Expression::new(Kind::Constant(word), ty, span));
        }
        Ok(match value.kind {
            // A truth value is 0 or 1 in every type.
            Kind::Convert(inner)
                if inner.ty.scalar() == Some(Scalar::Bool)
                    && to.is_integer()
                    && value.ty.is_integer() =>
            {
                Expression { span, ..self.convert(*inner, to)? }
            }
            _ => Expression::new(Kind::Convert(Box::new(value)), ty, span),
        })
    }

    fn converted_constant(&self, value: &Expression, to: &Type) -> Option<u64> {
        let Some(scalar) = to.scalar() else {
            return value.as_constant().filter(|&word| word == 0 && to.is_pointer());
        };
        let Some(from) = value.ty.scalar() else {
            let size =
                |it: &Expression| it.ty.pointee().map_or(1, |it| self.layouts.size(it).max(1));
            let address = self.options.data_model.long(true);
            return Some(arithmetic::cast(
                address,
                scalar,
                address.wrap(constant_address(value, &size)?),
            ));
        };
        let word = value.as_constant()?;
        let is_lost =
            value.truncates_to(to) && !scalar.holds_truncated(arithmetic::to_double(from, word));
        (!is_lost).then(|| arithmetic::cast(from, scalar, word))
    }
}

pub(super) fn bit_width(object: &Expression) -> Option<u32> {
    if let Kind::Member { bits, .. } = object.kind { bits.map(|it| it.width) } else { None }
}

pub(super) fn mismatch(value: &Expression, wanted: &str) -> Fault {
    let found = match &value.ty.shape {
        Shape::Unsupported(what) => return Fault::unsupported(value.span, what),
        Shape::Void => "has no value",
        Shape::Number(number) if number.scalar.is_float() => "is a float",
        Shape::Number(_) => "is an integer",
        Shape::Pointer(_) => "is a pointer",
        _ => "is a struct or union",
    };
    Fault::new(value.span, format!("expected {wanted}, but this {found}"))
}
