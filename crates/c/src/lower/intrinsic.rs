//! Lowers what C cannot say.

use std::sync::Arc;

use entail_logic::Span;

use super::Lowered;
use super::builder::Builder;
use super::place::Place;
use crate::automaton::{BinaryOp, Scalar, SiteKind, UnaryOp};
use crate::code::{Form, Label, ObjectKind, Operation, Sort, Value};
use crate::typed::Type;
use crate::typed::tree::{Expression, Intrinsic, Kind};

impl Builder<'_, '_> {
    pub fn intrinsic(
        &mut self,
        intrinsic: &Intrinsic,
        written: &[Expression],
        whole: &Expression,
    ) -> Lowered<Vec<Value>> {
        let (span, sort) = (self.site(whole.span), Sort::from(whole.ty.scalar()));
        let mut operands = match intrinsic {
            Intrinsic::Arguments => return self.hold(written, span).map(|()| Vec::new()),
            Intrinsic::Unknown(name, writes) => return self.unknown(name, written, writes, whole),
            _ => self.arguments(written)?.into_iter().flatten(),
        };
        let mut next = || operands.next().expect("the first stage counts the operands");
        let element = || written[0].ty.pointee().unwrap_or(&Type::VOID);
        let result = match intrinsic {
            Intrinsic::Input(label) => {
                let outer = std::mem::replace(&mut self.span, span);
                let input = self.arbitrary(sort, |it| Operation::Input(it, *label));
                self.span = outer;
                if *label == Label::Result && self.is_library() {
                    self.note_stub(&self.shared.code.functions[self.id].name.clone(), &whole.ty);
                }
                input
            }
            Intrinsic::Indeterminate => self.arbitrary(sort, Operation::Indeterminate),
            Intrinsic::Compute(function) => {
                self.arbitrary(sort, |it| Operation::Compute(it, *function, [next(), next()]))
            }
            Intrinsic::Allocate { is_zeroed } => {
                self.allocation(ObjectKind::Heap, next(), *is_zeroed, span)
            }
            Intrinsic::AllocateOnStack => self.allocation(ObjectKind::Stack, next(), false, span),
            Intrinsic::Size => {
                let size = Value::new(Sort::Number(Scalar::WIDE), Form::Size(Arc::new(next())));
                size.convert(sort.scalar().unwrap_or(Scalar::WIDE))
            }
            Intrinsic::ToZero => Value::new(sort, Form::ToZero(Arc::new(next()))),
            Intrinsic::SameObject => Value::new(sort, Form::SameObject(Arc::new([next(), next()]))),
            _ => {
                match intrinsic {
                    Intrinsic::Require(kind) => self.require(next(), *kind, span),
                    Intrinsic::Assume => self.emit(Operation::Assume(next())),
                    Intrinsic::Claim(claim) => self.claim(*claim, span),
                    Intrinsic::End { counts_leaks } => self.end(*counts_leaks),
                    Intrinsic::Echo(how) => self.emit(Operation::Echo(next(), *how)),
                    Intrinsic::Free => self.emit(Operation::Free(next(), span)),
                    Intrinsic::Copy => self.copy_element(element(), next(), next(), span),
                    Intrinsic::Fill => self.fill_element(element(), next(), next(), span),
                    _ => self.emit(Operation::Inexact),
                }
                return Ok(Vec::new());
            }
        };
        Ok(vec![result])
    }

    fn require(&mut self, condition: Value, kind: SiteKind, span: Span) {
        let code = &self.shared.code;
        let is_checked = match kind {
            // SV-COMP's property is only about accesses and `free`.
            SiteKind::Memory => code.checks.memory && code.spec.is_none(),
            SiteKind::Overflow => code.checks.overflow,
            _ => true,
        };
        if is_checked {
            self.emit(Operation::Require(condition, kind, span));
        }
    }

    pub fn end(&mut self, counts_leaks: bool) {
        if counts_leaks && self.shared.code.checks.leak {
            self.emit(Operation::FindLeaks);
        }
        self.emit(Operation::Assume(Value::constant(Scalar::Bool, 0)));
        self.context.is_unavoidable = false;
    }

    fn allocation(&mut self, kind: ObjectKind, bytes: Value, is_zeroed: bool, span: Span) -> Value {
        let (is_on_stack, bytes) = (kind == ObjectKind::Stack, self.keep(bytes));
        let object = self.object(kind, "", None, span);
        self.shared.code.objects[object].is_zeroed = is_zeroed;
        self.lasting.extend(is_on_stack.then_some(object));
        // Only the last block from one `alloca` ends with the call.
        if is_on_stack && self.shared.code.checks.bounds {
            let has_run = self.temporary(Sort::Number(Scalar::Bool));
            self.flags.push(has_run);
            self.require(self.read(has_run).unary(UnaryOp::Not), SiteKind::Limit, span);
            self.emit(Operation::Assign(has_run, Value::constant(Scalar::Bool, 1)));
        }
        let largest = bytes.like(u64::MAX >> (65 - bytes.scalar().bits()));
        self.require(bytes.clone().binary(BinaryOp::LessOrEqual, largest), SiteKind::Memory, span);
        self.allocate(object, bytes, 1);
        Value::object(object)
    }

    fn copy_element(&mut self, ty: &Type, to: Value, from: Value, span: Span) {
        let load = |(offset, scalar): (u64, Option<Scalar>)| {
            from.clone().plus(offset).load(scalar.into(), span)
        };
        let values = self.leaves(ty).into_iter().map(load).collect();
        Place::Memory { pointer: to, bits: None, span }.write(self, ty, values, false);
    }

    fn fill_element(&mut self, ty: &Type, to: Value, byte: Value, span: Span) {
        for (offset, scalar) in self.leaves(ty) {
            let word = Scalar::unsigned(self.shared.code.bytes(scalar.into()));
            let bits = byte
                .clone()
                .convert(word)
                .binary(BinaryOp::Multiply, Value::constant(word, u64::MAX / 255));
            let value = match scalar {
                None => Value::new(Sort::Pointer, Form::Convert(Arc::new(bits))),
                Some(scalar) if scalar.is_float() => {
                    Value { sort: Sort::Number(scalar), ..bits.unary(UnaryOp::Reinterpret) }
                }
                Some(scalar) => bits.convert(scalar),
            };
            self.store(to.clone().plus(offset), value, false, span);
        }
    }

    /// Makes assignments in the order of a call's arguments.
    fn hold(&mut self, assignments: &[Expression], span: Span) -> Lowered<()> {
        let mut operands = Vec::new();
        for assignment in assignments.iter().rev() {
            let first = self.instructions.len();
            self.effect(assignment)?;
            operands.push((first..self.instructions.len(), Vec::new()));
        }
        self.note_unordered(operands, span);
        Ok(())
    }

    fn note_stub(&mut self, name: &str, returns: &Type) {
        let stubs = &mut self.shared.code.stubs;
        if !stubs.iter().any(|(known, _)| known == name) {
            stubs.push((name.into(), returns.clone()));
        }
    }

    fn unknown(
        &mut self,
        name: &str,
        written: &[Expression],
        writes: &[bool],
        whole: &Expression,
    ) -> Lowered<Vec<Value>> {
        self.note_stub(name, &whole.ty);
        let span = self.site(whole.span);
        let passed: Vec<Vec<_>> = self.arguments(written)?;
        let passed: Vec<Vec<_>> =
            passed.into_iter().map(|it| it.into_iter().map(|it| self.keep(it)).collect()).collect();
        for ((argument, mut values), _) in
            written.iter().zip(passed).zip(writes).filter(|(_, writes)| **writes)
        {
            match &argument.uncast().kind {
                // `&s.x` stands for that member alone.
                Kind::Address(member)
                    if matches!(member.kind, Kind::Member { .. }) && member.ty.is_simple() =>
                {
                    let any = self.arbitrary(member.ty.scalar().into(), Operation::Indeterminate);
                    Place::Memory { pointer: values.remove(0), bits: None, span }.write(
                        self,
                        &member.ty,
                        vec![any],
                        false,
                    );
                }
                _ => self.emit(Operation::Scramble(values.remove(0))),
            }
        }
        let outer = std::mem::replace(&mut self.span, span);
        let result = match (whole.ty.scalar(), whole.ty.pointee()) {
            (Some(scalar), _) => {
                vec![self.arbitrary(Sort::Number(scalar), |it| Operation::Input(it, Label::Result))]
            }
            (_, Some(pointee)) => vec![self.foreign(pointee, span)?],
            _ => self
                .sorts(&whole.ty)
                .into_iter()
                .map(|sort| self.arbitrary(sort, Operation::Indeterminate))
                .collect(),
        };
        self.span = outer;
        Ok(result)
    }
}
