//! Checks the calls of what C cannot define: inputs, ends, variable arguments, and the primitives
//! of the library.

use entail_logic::{Fault, Span};

use super::call::check_count;
use super::claim::procedure;
use super::expression::sequence;
use super::tree::{Expression, Intrinsic, Kind};
use super::types::Type;
use super::{Checker, Typed};
use crate::DataModel;
use crate::automaton::{BinaryOp, Scalar, SiteKind, UnaryOp};
use crate::code::{Label, MathFunction, SLOT_BYTES};
use crate::conventions::{ASSUMPTIONS, EXITS, input_type};
use crate::syntax::{self, Form, Operator, TypeName};

type Written = syntax::Expression;

impl Checker<'_> {
    /// `None` if the name is no intrinsic's.
    pub(super) fn intrinsic(
        &mut self,
        name: &str,
        written: &[Written],
        is_used: bool,
        span: Span,
    ) -> Typed<Option<Expression>> {
        if let Some((scalar, _)) = input_type(name, self.options.data_model) {
            let mut parts = self.effects(written)?;
            parts.push(Expression::new(
                Kind::Intrinsic(Intrinsic::Input(Label::Result), Vec::new()),
                scalar.into(),
                span,
            ));
            return Ok(Some(sequence(parts, span)));
        }
        if let Some(primitive) = name.strip_prefix("__entail_").filter(|_| self.file.is_library) {
            return self.primitive(primitive, written, span).map(Some);
        }
        let plain =
            name.strip_prefix("__builtin_").or(name.strip_prefix("__isoc99_")).unwrap_or(name);
        let count = |wanted| check_count(name, wanted, written.len(), span);
        let size = self.size_type(false);
        Ok(Some(match plain {
            _ if EXITS.contains(&plain) => {
                let function = self.frame.function.map(|id| &*self.functions[id].name);
                let counts_leaks = !function.is_some_and(|it| ASSUMPTIONS.contains(&it));
                let mut parts = self.values(written)?;
                parts.push(procedure(Intrinsic::End { counts_leaks }, Vec::new(), span));
                sequence(parts, span)
            }
            "printf" | "fprintf" | "sprintf" | "snprintf" => {
                self.print(plain, written, is_used, span)?
            }
            "scanf" | "fscanf" | "sscanf" => self.scan(plain, written, span)?,
            "alloca" => self.typed(
                Intrinsic::AllocateOnStack,
                written,
                &[size],
                Type::VOID.pointer_to(),
                span,
            )?,
            _ if !name.starts_with("__builtin_") => return Ok(None),
            "unreachable" | "trap" if self.options.spec.is_none() => {
                self.error(SiteKind::ErrorCall, span)
            }
            "unreachable" | "trap" => {
                procedure(Intrinsic::End { counts_leaks: false }, Vec::new(), span)
            }
            "constant_p" => {
                count(1)?;
                let is_constant =
                    self.unevaluated(|this| this.value(&written[0]))?.as_constant().is_some();
                self.int(is_constant.into(), span)
            }
            "expect" => {
                count(2)?;
                let (mut parts, value) = (self.effects(&written[1..])?, self.value(&written[0])?);
                parts.push(self.convert(value, &self.size_type(true))?);
                sequence(parts, span)
            }
            "va_start" | "va_copy" => {
                count(2)?;
                let outside = || Fault::new(span, "this function has no `...`");
                let from = match plain {
                    "va_copy" => self.position_in(&written[1]).and_then(|it| self.read(it))?,
                    _ => self.get(self.frame.rest.ok_or_else(outside)?, span),
                };
                let list = self.position_in(&written[0])?;
                self.assign(list, from, false, span)?
            }
            "va_end" => {
                count(1)?;
                let list = self.position_in(&written[0])?;
                self.assign(list, self.int(0, span), false, span)?
            }
            _ => return Ok(None),
        }))
    }

    /// The pointer within a `va_list`.
    fn position_in(&mut self, list: &Written) -> Typed<Expression> {
        let mut position = self.operand(list)?;
        if self.options.data_model == DataModel::Lp64 {
            position = self.read(position).and_then(|it| self.dereference(it, list.span))?;
        }
        match position.ty.pointee().and_then(Type::scalar) {
            Some(Scalar::BYTE) => Ok(position),
            _ => Err(Fault::new(list.span, "expected a `va_list`")),
        }
    }

    /// `va_arg`. The arguments lie in an object, each after a slot that says what kind it is of.
    pub(super) fn next_argument(
        &mut self,
        list: &Written,
        ty: &TypeName,
        span: Span,
    ) -> Typed<Expression> {
        let (list, ty) = (self.position_in(list)?, self.type_name(ty)?);
        if ty.scalar().is_some_and(|it| it == Scalar::Float || it.bits() < 32) {
            return Err(Fault::new(span, "no argument has this type, since `...` promotes it"));
        }
        let (add, size) = (Operator::plain(BinaryOp::Add), self.extent(&ty, span)?.size);
        let (start, bytes) = (
            self.temporary(list.ty.clone(), span),
            self.size_constant(SLOT_BYTES + size.next_multiple_of(SLOT_BYTES), span),
        );
        let moved = self.update(add, list, bytes, true, span)?;
        let moved = self.set(start, moved, span)?;
        let kind = self.read(self.dereference(moved, span)?)?;
        let is_right = self.operate(
            Operator::plain(BinaryOp::Equal),
            kind,
            self.int(self.layouts.argument_kind(&ty).into(), span),
            span,
        )?;
        let check =
            procedure(Intrinsic::Require(SiteKind::Memory), vec![self.truth(is_right)?], span);
        let slot =
            self.operate(add, self.get(start, span), self.size_constant(SLOT_BYTES, span), span)?;
        let slot = self.convert(slot, &ty.pointer_to())?;
        Ok(sequence(vec![check, self.read(self.dereference(slot, span)?)?], span))
    }

    fn typed(
        &mut self,
        intrinsic: Intrinsic,
        written: &[Written],
        types: &[Type],
        result: Type,
        span: Span,
    ) -> Typed<Expression> {
        check_count("this function", types.len(), written.len(), span)?;
        let pass = |(argument, ty)| self.value(argument).and_then(|it| self.convert(it, ty));
        let arguments = written.iter().zip(types).map(pass).collect::<Typed<_>>()?;
        Ok(Expression::new(Kind::Intrinsic(intrinsic, arguments), result, span))
    }

    /// `library/README.md` says what each does.
    fn primitive(&mut self, name: &str, written: &[Written], span: Span) -> Typed<Expression> {
        let (pointer, size) = (Type::VOID.pointer_to(), self.size_type(false));
        let (truth, double) = (Type::from(Scalar::Bool), Type::from(Scalar::Double));
        let element = self.frame.element.clone().unwrap_or(Scalar::BYTE.into()).pointer_to();
        let (intrinsic, types, result) = match name {
            "allocate" => (Intrinsic::Allocate { is_zeroed: false }, vec![size], pointer),
            "allocate_zeroed" => (Intrinsic::Allocate { is_zeroed: true }, vec![size], pointer),
            "free" => (Intrinsic::Free, vec![pointer], Type::VOID),
            "size" => (Intrinsic::Size, vec![pointer], size),
            "to_zero" => (Intrinsic::ToZero, vec![pointer], Scalar::WIDE.into()),
            "same_object" => (Intrinsic::SameObject, vec![pointer; 2], truth),
            "assume" => (Intrinsic::Assume, vec![truth], Type::VOID),
            "check_memory" => (Intrinsic::Require(SiteKind::Memory), vec![truth], Type::VOID),
            "check_overflow" => (Intrinsic::Require(SiteKind::Overflow), vec![truth], Type::VOID),
            "limit" => (Intrinsic::Require(SiteKind::Limit), vec![truth], Type::VOID),
            "inexact" => (Intrinsic::Inexact, Vec::new(), Type::VOID),
            "copy" => (Intrinsic::Copy, vec![element; 2], Type::VOID),
            "fill" => (Intrinsic::Fill, vec![element, Scalar::BYTE.into()], Type::VOID),
            "compute" if let [Written { form: Form::Text(name), .. }, operands @ ..] = written => {
                let function = MathFunction::named(&name[..name.len() - 1])
                    .expect("the library knows the names");
                return self.typed(
                    Intrinsic::Compute(function),
                    operands,
                    &[double.clone(), double.clone()],
                    double,
                    span,
                );
            }
            "echo" => {
                let (value, how) = (self.value(&written[0])?, self.integer_constant(&written[1])?);
                return Ok(procedure(Intrinsic::Echo(how as u8), vec![value], span));
            }
            _ => return self.generic_primitive(name, written, span),
        };
        self.typed(intrinsic, written, &types, result, span)
    }

    /// One whose result has the type of its operand.
    fn generic_primitive(
        &mut self,
        name: &str,
        written: &[Written],
        span: Span,
    ) -> Typed<Expression> {
        check_count(name, 1, written.len(), span)?;
        let operand = self.value(&written[0])?;
        let arbitrary =
            |it| Ok(Expression::new(Kind::Intrinsic(it, Vec::new()), operand.ty.clone(), span));
        let op = match name {
            "result" => return arbitrary(Intrinsic::Input(Label::Result)),
            "read" => return arbitrary(Intrinsic::Input(Label::Read)),
            "choice" => return arbitrary(Intrinsic::Input(Label::Hidden)),
            "any" => return arbitrary(Intrinsic::Indeterminate),
            "sqrt" => UnaryOp::SquareRoot,
            "fabs" => UnaryOp::Absolute,
            "floor" => UnaryOp::Floor,
            "ceil" => UnaryOp::Ceiling,
            "trunc" => UnaryOp::Truncate,
            "round" => UnaryOp::Round,
            "rint" => UnaryOp::RoundToEven,
            _ => return Err(Fault::new(span, format!("there is no primitive `{name}`"))),
        };
        Ok(self.unary(op, operand, span))
    }
}
