//! What an expression designates, and how that is read and written.

use std::sync::Arc;

use entail_logic::Span;

use super::Lowered;
use super::builder::Builder;
use crate::Spec;
use crate::automaton::{BinaryOp, Scalar};
use crate::code::{Form, Operation, RegisterId, Sort, Storage, Value};
use crate::typed::tree::{Expression, Kind, VariableId};
use crate::typed::{Bits, Leaf, Length, Shape, Type};

#[derive(Clone)]
pub(super) enum Place {
    Register(RegisterId),
    Memory { pointer: Value, bits: Option<Bits>, span: Span },
}

/// What is done with the pointer that an array decays to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    /// As in `a[i]`.
    Indexed,
    /// As in `a + i` or `&a[i]`.
    Moved,
    Plain,
}

impl Place {
    /// So that it stays the same, whatever is assigned next.
    pub fn pinned(self, builder: &mut Builder) -> Place {
        match self {
            Place::Memory { pointer, bits, span } => {
                Place::Memory { pointer: builder.keep(pointer), bits, span }
            }
            register => register,
        }
    }

    /// One value for each leaf.
    pub fn read(self, builder: &mut Builder, ty: &Type) -> Vec<Value> {
        match (self, ty.scalar()) {
            (Place::Register(register), _) => vec![builder.read(register)],
            (Place::Memory { pointer, bits: Some(bits), span }, Some(scalar)) => {
                vec![read_bits(&pointer, bits, scalar, builder.site(span))]
            }
            (Place::Memory { pointer, span, .. }, Some(scalar)) => {
                vec![
                    pointer.load(Sort::Number(scalar.stored()), builder.site(span)).convert(scalar),
                ]
            }
            (Place::Memory { pointer, span, .. }, None) => {
                let (leaves, span) = (builder.leaves(ty), builder.site(span));
                let pointer = if leaves.len() > 1 { builder.keep(pointer) } else { pointer };
                leaves
                    .into_iter()
                    .map(|(offset, it)| pointer.clone().plus(offset).load(it.into(), span))
                    .collect()
            }
        }
    }

    pub fn write(
        self,
        builder: &mut Builder,
        ty: &Type,
        mut values: Vec<Value>,
        initialises: bool,
    ) {
        match self {
            Place::Register(register) => {
                builder.emit(Operation::Assign(register, values.remove(0)))
            }
            Place::Memory { pointer, bits: Some(bits), span } => {
                let (pointer, value) = (builder.keep(pointer), builder.keep(values.remove(0)));
                for index in 0..bits.bytes() {
                    let pointer = pointer.clone().plus(index);
                    let old = pointer.clone().load(Sort::Number(Scalar::BYTE), builder.site(span));
                    builder.store(pointer, with_bits(old, &value, bits, index), initialises, span);
                }
            }
            Place::Memory { mut pointer, span, .. } => {
                if values.len() > 1 {
                    pointer = builder.keep(pointer);
                    values = values.into_iter().map(|value| builder.keep(value)).collect();
                }
                for ((offset, scalar), value) in builder.leaves(ty).into_iter().zip(values) {
                    let value = scalar.into_iter().fold(value, Value::convert);
                    builder.store(pointer.clone().plus(offset), value, initialises, span);
                }
            }
        }
    }
}

/// A bit-field is read byte by byte, so that it touches none of its neighbours.
fn read_bits(pointer: &Value, bits: Bits, scalar: Scalar, span: Span) -> Value {
    let word = Scalar::unsigned(if bits.width > 32 { 8 } else { 4 });
    let pieces = (0..bits.bytes()).map(|index| {
        let byte = pointer.clone().plus(index).load(Sort::Number(Scalar::BYTE), span).convert(word);
        shifted(byte, 8 * index as i64 - i64::from(bits.shift))
    });
    let whole = pieces.reduce(|low, high| low.binary(BinaryOp::Add, high));
    cut(whole.unwrap_or(Value::constant(word, 0)), bits.width, scalar)
}

/// The low bits of an integer, as a bit-field of the type holds them.
pub(super) fn cut(value: Value, width: u32, scalar: Scalar) -> Value {
    let word = Scalar::Int { bits: if width > 32 { 64 } else { 32 }, signed: scalar.is_signed() };
    let unused = i64::from(word.bits() - width);
    shifted(shifted(value.convert(word), unused), -unused).convert(scalar)
}

/// To the left, or to the right for a negative count.
fn shifted(value: Value, count: i64) -> Value {
    let op = if count < 0 { BinaryOp::ShiftRight } else { BinaryOp::ShiftLeft };
    let count = value.like(count.unsigned_abs());
    if count.as_constant() == Some(0) { value } else { value.binary(op, count) }
}

/// The byte at this index of a bit-field, with the value's bits in it.
fn with_bits(old: Value, value: &Value, bits: Bits, index: u64) -> Value {
    let mask = ((((1u128 << bits.width) - 1) << bits.shift) >> (8 * index)) as u8;
    let word = value.clone().convert(Scalar::unsigned(if bits.width > 32 { 8 } else { 4 }));
    let own = shifted(word, i64::from(bits.shift) - 8 * index as i64).convert(Scalar::BYTE);
    let masked = |byte: Value, mask: u8| {
        byte.binary(BinaryOp::BitAnd, Value::constant(Scalar::BYTE, mask.into()))
    };
    if mask == u8::MAX { own } else { masked(old, !mask).binary(BinaryOp::Add, masked(own, mask)) }
}

impl Builder<'_, '_> {
    pub fn leaves(&self, ty: &Type) -> Vec<Leaf> {
        self.shared.code.layouts.leaves(ty).expect("the first stage refuses to copy more")
    }

    /// Of the registers that hold a value of the type.
    pub fn sorts(&self, ty: &Type) -> Vec<Sort> {
        match ty.scalar() {
            Some(scalar) => vec![Sort::Number(scalar)],
            None => self.leaves(ty).into_iter().map(|(_, scalar)| scalar.into()).collect(),
        }
    }

    pub fn store(&mut self, pointer: Value, value: Value, initialises: bool, span: Span) {
        self.emit(Operation::Store { pointer, value, initialises, span: self.site(span) });
    }

    pub fn variable_place(&mut self, id: VariableId, span: Span) -> Place {
        let storage = self.storage(id);
        if self.body.is_some() && self.shared.unused_state.remove(&id) {
            self.shared.code.state.push((
                self.shared.typed.variables[id].name.to_string(),
                span,
                storage,
            ));
        }
        self.storage_place(storage, span)
    }

    pub fn storage_place(&self, storage: Storage, span: Span) -> Place {
        match storage {
            Storage::Register(register) => Place::Register(register),
            Storage::Object(object) => {
                Place::Memory { pointer: Value::object(object), bits: None, span }
            }
        }
    }

    pub fn designate(&mut self, object: &Expression) -> Lowered<Place> {
        let span = object.span;
        let (pointer, bits) = match &object.kind {
            Kind::Variable(id) => return Ok(self.variable_place(*id, span)),
            Kind::Literal(id, initials) => {
                self.initialise(*id, initials, false)?;
                return Ok(self.variable_place(*id, span));
            }
            Kind::Dereference(pointer) => match &pointer.kind {
                Kind::Offset(both, is_backwards) => {
                    (self.offset(both, *is_backwards, Use::Indexed, span)?, None)
                }
                _ => (self.value(pointer)?, None),
            },
            Kind::Member { of, offset, bits, .. } => (self.address(of)?.plus(*offset), *bits),
            // A struct that is only a value.
            _ => {
                let (values, pointer) = (self.evaluate(object)?, self.lasting_object(&object.ty));
                Place::Memory { pointer: pointer.clone(), bits: None, span }
                    .write(self, &object.ty, values, true);
                (pointer, None)
            }
        };
        Ok(Place::Memory { pointer, bits, span })
    }

    pub fn address(&mut self, object: &Expression) -> Lowered<Value> {
        match self.designate(object)? {
            Place::Memory { pointer, .. } => Ok(pointer),
            Place::Register(_) => unreachable!("what has an address is in memory"),
        }
    }

    pub fn decay(&mut self, array: &Expression, used: Use) -> Lowered<Value> {
        let pointer = self.address(array)?;
        let is_enforced = self.shared.code.checks.bounds;
        let is_bounded = match (&array.kind, &array.ty.shape) {
            // SV-COMP knows only the bounds of whole objects.
            _ if self.shared.code.spec == Some(Spec::ValidMemsafety) => false,
            (_, Shape::Array(_, Length::Unknown)) => false,
            // Before C99, that was how a flexible member was written.
            (Kind::Member { is_last: true, .. }, Shape::Array(_, Length::Fixed(0 | 1)))
                if pointer.named_object().is_none() =>
            {
                false
            }
            (_, Shape::Array(_, Length::Fixed(0))) => false,
            (Kind::Member { .. }, _) => used == Use::Indexed || is_enforced,
            // `&m[0][0]` commonly stands for the whole matrix.
            (Kind::Dereference(_), _) => used == Use::Indexed || is_enforced && used == Use::Plain,
            _ => false,
        };
        if !is_bounded {
            return Ok(pointer);
        }
        let (count, unit) = self.units(&array.ty);
        let operands = Arc::new([pointer, count.unwrap_or(Value::wide(1))]);
        Ok(Value::new(Sort::Pointer, Form::Narrowed(operands, unit as i64)))
    }

    pub fn offset(
        &mut self,
        [pointer, index]: &[Expression; 2],
        is_backwards: bool,
        used: Use,
        span: Span,
    ) -> Lowered<Value> {
        let first = self.instructions.len();
        let start = match &pointer.kind {
            Kind::Decay(array) => self.decay(array, used)?,
            _ => self.value(pointer)?,
        };
        let [start, mut count] = self.then(first, start, pointer, index, span)?;
        let (length, unit) = self.units(pointer.ty.pointee().unwrap_or(&Type::VOID));
        if let Some(length) = length {
            count = count.convert(Scalar::WIDE).binary(BinaryOp::Multiply, length);
        }
        Ok(start.moved(count, if is_backwards { -(unit as i64) } else { unit as i64 }))
    }
}
