//! Names, fields and elements: values that the condition reads and nothing explains.

use std::rc::Rc;

use entail_c::automaton::{BinaryOp, Scalar};
use entail_c::syntax::{Expression, Form, Prefix};
use entail_logic::{Fault, Op, Sort, Term};

use super::convert::foreign;
use super::types::{LONG, SIZE, Type, sort_of};
use super::{Lowering, Read, Value};
use crate::builder::fixed_variable;
use crate::{Danger, Origin, Quantity, quantity};

const ADDRESS: Sort = Sort::BitVec(64);

impl Lowering<'_, '_> {
    /// Its type is guessed unless it is `known`.
    pub(super) fn opaque(
        &mut self,
        function: &str,
        operands: &[Term],
        known: Option<Type>,
        origin: Origin,
        whole: &Expression,
    ) -> Read<Value> {
        let (is_guessed, guess) = (known.is_none(), self.guesses.type_of(whole));
        let ty = match known {
            Some(Type::Foreign(name)) if matches!(guess, Type::Number(_)) => {
                return Err(foreign(&name, whole));
            }
            Some(Type::Unsupported(what)) => return Err(Fault::unsupported(whole.span, what)),
            Some(Type::Foreign(_) | Type::Unknown) | None => guess,
            Some(ty) => ty,
        };
        let (sort, form) = match ty {
            Type::Number(it @ Scalar::Int { signed: false, .. }) => {
                (sort_of(it), quantity::Form::Unsigned)
            }
            Type::Number(scalar) => (sort_of(scalar), quantity::Form::Plain),
            Type::Pointer(_) => (ADDRESS, quantity::Form::Pointer),
            _ => (ADDRESS, quantity::Form::Object),
        };
        let text =
            if origin == Origin::Name { function.into() } else { self.source.quote(whole.span) };
        let term = self.out.opaque(function, operands, sort, &text);
        self.out.list(Quantity {
            text,
            span: whole.span,
            type_name: ty.name(),
            is_guessed,
            origin,
            form,
            term,
            is_none: Term::FALSE,
            is_bool: Term::FALSE,
        });
        let term = if matches!(ty, Type::Array(..) | Type::Function(_)) {
            self.never_null(term)
        } else {
            term
        };
        Ok(Value { term, ty })
    }

    /// The address of an object: any but 0.
    fn never_null(&mut self, address: Term) -> Term {
        let [null, other] = [0, 1 << 12].map(|it| self.constant(SIZE, it).term);
        let is_null = self.out.equal(address, null);
        self.out.pool.app(Op::Ite, &[is_null, other, address])
    }

    pub(super) fn name(&mut self, name: &Rc<str>, whole: &Expression) -> Read<Value> {
        match (self.declared.names.get(name), self.declared.constants.get(name)) {
            (Some(&Type::Number(scalar)), Some(&value)) => {
                if self.declared.variables.contains(name) {
                    self.out.warn(fixed_variable(&self.site(whole)));
                }
                Ok(self.constant(scalar, value as u64))
            }
            (known, _) => self.opaque(name, &[], known.cloned(), Origin::Name, whole),
        }
    }

    pub(super) fn string(&mut self, bytes: &[u8], whole: &Expression) -> Value {
        let function = format!("\"{}\"", bytes.escape_ascii());
        let address = self.out.opaque(&function, &[], ADDRESS, &self.source.quote(whole.span));
        let ty = self.declared.type_of(whole).unwrap_or_else(|| Type::pointer_to(Type::Unknown));
        Value { term: self.never_null(address), ty }
    }

    pub(super) fn member(
        &mut self,
        record: &Expression,
        name: &Rc<str>,
        whole: &Expression,
    ) -> Read<Value> {
        let record = match &record.form {
            Form::Prefix(Prefix::Dereference, pointer) => {
                let pointer = self.value(pointer)?;
                let zero = self.constant(LONG, 0).term;
                Value { ty: self.follow(&pointer, zero, whole)?, ..pointer }
            }
            _ => self.value(record)?,
        };
        if matches!(record.ty, Type::Number(_) | Type::Pointer(_) | Type::Array(..)) {
            return Err(Fault::new(
                whole.span,
                format!("what stands before `{name}` is no struct"),
            ));
        }
        let known = self.declared.field(&record.ty, name);
        let overlaps =
            matches!(&record.ty, Type::Record(tag) if self.declared.unions.contains(tag));
        let origin = if overlaps { Origin::Unmodelled } else { Origin::Opaque };
        let function = self.laid_out(&format!("_->{name}"), &record.ty);
        self.opaque(&function, &[record.term], known, origin, whole)
    }

    /// After a cast, one address can have two types, whose fields and elements lie differently.
    fn laid_out(&self, function: &str, ty: &Type) -> String {
        match ty {
            _ if !self.guesses.casts_pointers => function.into(),
            Type::Record(tag) | Type::Foreign(tag) => format!("{function} as {tag}"),
            Type::Array(element, length) => {
                self.laid_out(&format!("{function} of {length:?} {}", element.name()), element)
            }
            _ => function.into(),
        }
    }

    /// Notes what reading through the pointer risks, and gives the type that is read.
    pub(super) fn follow(
        &mut self,
        pointer: &Value,
        index: Term,
        whole: &Expression,
    ) -> Read<Type> {
        let Some(target) = pointer.ty.target() else {
            return Err(Fault::new(whole.span, "this needs a pointer or an array"));
        };
        if matches!(pointer.ty, Type::Pointer(_)) {
            let is_set = self.nonzero(pointer, whole)?;
            self.out.require(Danger::Null, is_set, &self.site(whole));
        }
        self.out.require_success("_[_]", &[pointer.term, index], &self.site(whole));
        Ok(target.clone())
    }

    /// `p[i]`, `*(p + i)` and `*p`.
    pub(super) fn element(
        &mut self,
        pointer: &Expression,
        index: Option<&Expression>,
        whole: &Expression,
    ) -> Read<Value> {
        let (pointer, index) = match (&pointer.form, index) {
            (Form::Binary(operator, left, right), None) if operator.op == BinaryOp::Add => {
                (&**left, Some(&**right))
            }
            _ => (pointer, index),
        };
        let (pointer, zero) = (self.value(pointer)?, self.constant(LONG, 0));
        let index = index.map_or(Ok(zero.clone()), |it| self.value(it))?;
        let (pointer, index) =
            if index.ty.target().is_some() { (index, pointer) } else { (pointer, index) };
        let from = self.scalar_of(&index, whole)?;
        if from.is_float() || index.ty.target().is_some() {
            return Err(Fault::new(whole.span, "an index must be an integer"));
        }
        let index = self.convert(index.term, from, LONG);
        let known = Some(self.follow(&pointer, index, whole)?).filter(|it| *it != Type::Unknown);
        let ty = known.clone().unwrap_or_else(|| self.guesses.type_of(whole));
        let function = match ty {
            Type::Record(_) if index == zero.term => return Ok(Value { term: pointer.term, ty }),
            Type::Record(_) | Type::Array(..) => self.laid_out("&_[_]", &ty),
            _ => self.laid_out("_[_]", &ty),
        };
        self.opaque(&function, &[pointer.term, index], known, Origin::Opaque, whole)
    }

    pub(super) fn address(&mut self, place: &Expression, whole: &Expression) -> Read<Value> {
        let ty = Type::pointer_to(self.declared.type_of(place).unwrap_or(Type::Unknown));
        let (function, operands) = match &place.form {
            Form::Prefix(Prefix::Dereference, pointer) => return self.value(pointer),
            Form::Index(pointer, index) => {
                let operands = [self.value(pointer)?, self.value(index)?];
                return self.pointer_arithmetic(BinaryOp::Add, operands, whole);
            }
            Form::Name(name) => (format!("&{name}"), Vec::new()),
            Form::Member(record, name) => {
                let record = match &record.form {
                    Form::Prefix(Prefix::Dereference, pointer) => self.value(pointer)?,
                    _ => self.value(record)?,
                };
                let layout = record.ty.target().unwrap_or(&record.ty);
                (self.laid_out(&format!("&_->{name}"), layout), vec![record.term])
            }
            _ => return Err(Fault::new(whole.span, "this has no address")),
        };
        // Not modelled is that two objects have two addresses.
        let address =
            self.opaque(&function, &operands, Some(ty.clone()), Origin::Unmodelled, whole)?.term;
        Ok(Value { term: if operands.is_empty() { self.never_null(address) } else { address }, ty })
    }
}
