//! Lowers expressions: effects become edges, and what remains has none.

use std::rc::Rc;

use entail_logic::{Fault, Span};

use super::place::{Location, Place, Reach};
use super::scope::{Binding, ObjectState};
use super::types::Type;
use super::{Lowered, Lowering, Value};
use crate::arithmetic::promoted;
use crate::automaton::{BinaryOp, Expr, Scalar, UnaryOp};
use crate::parse::header_hint;
use crate::syntax::{Expression, Form, Operator, Prefix, TypeName};

pub(super) enum Operand {
    Place(Box<Place>),
    Value(Value),
}

impl Operand {
    fn into_place(self, span: Span) -> Lowered<Place> {
        match self {
            Operand::Place(place) => Ok(*place),
            Operand::Value(_) => {
                Err(Fault::new(span, "expected a variable, an element or a field"))
            }
        }
    }

    pub fn ty(&self) -> &Type {
        match self {
            Operand::Place(place) => &place.ty,
            Operand::Value(value) => &value.ty,
        }
    }
}

impl From<Place> for Operand {
    fn from(place: Place) -> Operand {
        Operand::Place(Box::new(place))
    }
}

impl Lowering<'_> {
    pub(super) fn value(&mut self, expression: &Expression) -> Lowered<Value> {
        let operand = self.operand(expression)?;
        self.value_of(operand, expression.span)
    }

    fn value_of(&mut self, operand: Operand, span: Span) -> Lowered<Value> {
        match operand {
            Operand::Place(place) => self.load(&place, span),
            Operand::Value(value) => Ok(value),
        }
    }

    pub(super) fn value_as(&mut self, expression: &Expression, ty: &Type) -> Lowered<Value> {
        let value = self.value(expression)?;
        self.convert(value, ty, expression.span)
    }

    pub(super) fn place(&mut self, expression: &Expression) -> Lowered<Place> {
        self.operand(expression)?.into_place(expression.span)
    }

    /// Evaluates an expression whose value is not used.
    pub(super) fn effect(&mut self, expression: &Expression) -> Lowered<()> {
        match &expression.form {
            Form::Assign(..) | Form::Step { .. } => self.assignment(expression, false).map(drop),
            Form::Comma(first, second) => self.effect(first).and_then(|()| self.effect(second)),
            Form::Text(_) => Ok(()),
            _ => match self.operand(expression)? {
                Operand::Place(place) if place.ty.scalar().is_some() => {
                    self.check_access(&place, expression.span)
                }
                _ => Ok(()),
            },
        }
    }

    pub(super) fn operand(&mut self, expression: &Expression) -> Lowered<Operand> {
        self.operands += 1;
        self.check_size(expression.span)?;
        let span = expression.span;
        match &expression.form {
            Form::Name(name) => self.name(name, span),
            Form::Text(bytes) => self.string(bytes, span).map(Operand::from),
            Form::Prefix(Prefix::Dereference, pointer) => {
                self.index(pointer, None, Reach::Element, span)
            }
            Form::Index(array, index) => self.index(array, Some(index), Reach::Element, span),
            Form::Member(object, field) => self.member(object, field, span),
            Form::CompoundLiteral(name, list) => {
                self.compound_literal(name, list).map(Operand::from)
            }
            _ => self.computed(expression).map(Operand::Value),
        }
    }

    fn computed(&mut self, expression: &Expression) -> Lowered<Value> {
        let span = expression.span;
        match &expression.form {
            Form::Constant(constant) => Ok(Value::number(constant.clone())),
            Form::Prefix(prefix, operand) => self.prefix(*prefix, operand, span),
            Form::Binary(operator, left, right) => self.binary(*operator, left, right, span),
            Form::Logical { .. } => self.condition(expression).map(Value::of_truth),
            Form::Conditional(condition, yes, no) => self.conditional(condition, [yes, no], span),
            Form::Comma(first, second) => self.effect(first).and_then(|()| self.value(second)),
            Form::Call(callee, arguments) => self.call(callee, arguments, span),
            Form::Cast(name, operand) => self.cast(name, operand),
            Form::SizeOfType(_) | Form::SizeOf(_) => self.size_of(expression),
            Form::Statements(statements) => self.statement_expression(statements),
            _ => self.assignment(expression, true),
        }
    }

    fn name(&mut self, name: &str, span: Span) -> Lowered<Operand> {
        match self.scopes.get(name).cloned() {
            Some(Binding::Object { place, state }) => {
                let automatic = matches!(state, ObjectState::Automatic | ObjectState::Initialising);
                if automatic && self.entry.is_none() && !self.body.unevaluated {
                    return Err(Fault::new(span, "a static initialiser must be a constant"));
                } else if state == ObjectState::Initialising && !self.body.unevaluated {
                    self.body.set_early.push(Place::clone(&place));
                } else if matches!(state, ObjectState::Static | ObjectState::Tentative) {
                    self.note_state(name, &place, span)?;
                }
                Ok(Operand::Place(place))
            }
            Some(Binding::Constant(constant)) => Ok(Operand::Value(Value::number(constant))),
            Some(Binding::Refused(fault)) => Err(Fault { span, ..fault }),
            Some(Binding::Function(_)) => Err(Fault::unsupported(span, "a function pointer")),
            None if matches!(name, "__func__" | "__FUNCTION__" | "__PRETTY_FUNCTION__") => {
                let function = self.body.function.checked_sub(1).map_or("", |at| &self.called[at]);
                self.string(format!("{function}\0").as_bytes(), span).map(Operand::from)
            }
            _ => Err(header_hint(Fault::new(span, format!("`{name}` is not declared")), name)),
        }
    }

    /// `base[index]`, or `*base`.
    fn index(
        &mut self,
        base: &Expression,
        index: Option<&Expression>,
        reach: Reach,
        span: Span,
    ) -> Lowered<Operand> {
        let changes = index.is_some_and(|index| index.has_effects);
        let base = match self.operand(base)? {
            Operand::Place(array) if matches!(array.ty, Type::Array(..)) => {
                Operand::from(if changes { self.keep_place(*array) } else { *array })
            }
            other => {
                let pointer = self.value_of(other, base.span)?;
                Operand::Value(if changes { self.keep_value(pointer) } else { pointer })
            }
        };
        let index = index.map(|index| self.value(index)).transpose()?;
        self.subscript(base, index, reach, span).map(Operand::from)
    }

    fn subscript(
        &mut self,
        base: Operand,
        index: Option<Value>,
        reach: Reach,
        span: Span,
    ) -> Lowered<Place> {
        let mut pointer = match (base, index) {
            (Operand::Place(array), index) => {
                let zero = Ok(Expr::constant(Scalar::INT, 0));
                let index = index.map_or(zero, |index| self.integer(index, span))?;
                return self.checked_element(&array, index, reach, span);
            }
            (Operand::Value(base), Some(index))
                if base.ty.is_pointer() || index.ty.is_pointer() =>
            {
                self.operate(Operator::plain(BinaryOp::Add), base, index, span)?
            }
            (Operand::Value(base), _) => base,
        };
        let Type::Pointer(target) = pointer.ty else {
            return Err(Fault::new(span, "this is neither an array nor a pointer"));
        };
        let at = Location::Memory { address: pointer.cells.remove(0), may_be_null: true };
        Ok(Place { ty: Rc::unwrap_or_clone(target), at, length: None })
    }

    fn member(&mut self, object: &Expression, name: &str, span: Span) -> Lowered<Operand> {
        let object = self.operand(object)?;
        self.extent(object.ty(), span)?;
        let Type::Struct(id) = *object.ty() else {
            return Err(Fault::new(span, format!("`{name}` is not a field: this is not a struct")));
        };
        let Some(&position) = self.layouts[id].positions.get(name) else {
            return Err(Fault::new(span, format!("this struct has no field `{name}`")));
        };
        let place = match object {
            Operand::Place(place) => *place,
            Operand::Value(value) => self.materialise(value, span)?,
        };
        Ok(place.field(&self.layouts[id].fields[position]).into())
    }

    fn prefix(&mut self, prefix: Prefix, operand: &Expression, span: Span) -> Lowered<Value> {
        if prefix == Prefix::Address {
            let object = match &operand.form {
                Form::Index(array, index) => {
                    self.index(array, Some(index), Reach::End, operand.span)?
                }
                _ => self.operand(operand)?,
            };
            let place = object.into_place(operand.span)?;
            let address = self.address_of(&place, span)?;
            return Ok(Value::new(place.ty.pointer_to(), address));
        }
        let value = self.value(operand)?;
        if prefix == Prefix::Not {
            return Ok(Value::of_truth(self.truth(value, operand.span)?.negated()));
        } else if prefix == Prefix::Complement {
            return Ok(Value::number(self.integer(value, span)?.unary(UnaryOp::Complement)));
        }
        let number = self.number(value, span)?;
        let scalar = promoted(number.scalar);
        Ok(Value::number(if prefix == Prefix::Minus {
            self.negate(number, span)
        } else {
            number.convert(scalar)
        }))
    }

    fn binary(
        &mut self,
        operator: Operator,
        left: &Expression,
        right: &Expression,
        span: Span,
    ) -> Lowered<Value> {
        let has_effects = left.has_effects || right.has_effects;
        let (first, mut operands) = (self.body.edges.len(), Vec::new());
        let mut a = self.compared(operator, left)?;
        operands.extend(has_effects.then(|| self.footprint(first, &a.cells)));
        if right.has_effects {
            a = self.keep_value(a);
        }
        let second = self.body.edges.len();
        let b = self.compared(operator, right)?;
        operands.extend(has_effects.then(|| self.footprint(second, &b.cells)));
        self.note_unordered(operands, span);
        self.operate(operator, a, b, span)
    }

    /// Generated code compares pointers as `(unsigned long)p == (unsigned long)q`.
    fn compared(&mut self, operator: Operator, operand: &Expression) -> Lowered<Value> {
        let Form::Cast(name, inner) = &operand.form else { return self.value(operand) };
        let (ty, value) = (self.type_name(name)?, self.value(inner)?);
        let is_word = ty == Type::Arithmetic(self.options.data_model.long(false));
        if operator.op == BinaryOp::Equal
            && is_word
            && value.ty.is_pointer()
            && !value.is_null_constant()
        {
            return Ok(value);
        }
        self.convert(value, &ty, operand.span)
    }

    fn cast(&mut self, name: &TypeName, operand: &Expression) -> Lowered<Value> {
        match self.type_name(name)? {
            Type::Void => self.effect(operand).map(|()| Value::VOID),
            ty => self.value_as(operand, &ty),
        }
    }

    fn size_of(&mut self, expression: &Expression) -> Lowered<Value> {
        let (ty, length) = match &expression.form {
            Form::SizeOfType(name) => (self.type_name(name)?, None),
            Form::SizeOf(operand) => match self.unevaluated(|this| this.operand(operand))? {
                Operand::Place(place) => (place.ty, place.length),
                Operand::Value(value) => (value.ty, None),
            },
            _ => unreachable!("only `sizeof` comes here"),
        };
        let size = self.size(&ty, length, expression.span)?;
        Ok(Value::number(size.convert(self.options.data_model.long(false))))
    }
}
