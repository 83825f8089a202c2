//! Checks expressions, form by form.

use entail_logic::{Fault, Span};

use super::convert::{bit_width, mismatch};
use super::link::Symbol;
use super::scope::Binding;
use super::tree::{Expression, Kind};
use super::types::{Length, Number, Shape, Type};
use super::{Checker, Typed};
use crate::automaton::{BinaryOp, UnaryOp};
use crate::parse::header_hint;
use crate::syntax::{self, Designator, Form, Initialiser, Operator, Prefix, TypeName};
use crate::token::Name;

type Written = syntax::Expression;

impl Checker<'_> {
    /// One whose value is not used.
    pub(super) fn effect(&mut self, written: &Written) -> Typed<Expression> {
        match &written.form {
            Form::Call(callee, arguments) => self.call(callee, arguments, false, written.span),
            _ => self.value(written),
        }
    }

    /// An object is not read yet, and a function is the object behind its address.
    pub(super) fn operand(&mut self, written: &Written) -> Typed<Expression> {
        let span = written.span;
        match &written.form {
            Form::Constant(value, is_twin) => {
                let ty = Number { scalar: value.scalar, is_twin: *is_twin }.into();
                Ok(Expression::new(Kind::Constant(value.as_constant().unwrap_or(0)), ty, span))
            }
            Form::Text(bytes) => Ok(self.written_literal(bytes, span)),
            Form::Name(name) => self.name(name, span),
            Form::Prefix(prefix, operand) => self.prefix(*prefix, operand, span),
            Form::Binary(operator, left, right) => self.binary(*operator, left, right, span),
            Form::Logical { is_and, left, right } => self.both(*is_and, left, right, span),
            Form::Conditional(condition, yes, no) => self.either([condition, yes, no], span),
            Form::OrElse(first, otherwise) => self.or_else(first, otherwise, span),
            Form::Comma(first, last) => self.comma(first, last, span),
            Form::Assign(operator, target, value) => {
                self.assignment(*operator, target, value, span)
            }
            Form::Step { operator, postfix, target } => {
                self.step(*operator, target, *postfix, span)
            }
            Form::Index(array, index) => self.index(array, index, span),
            Form::Member(record, name) => self.member(record, name, span),
            Form::Call(callee, arguments) => self.call(callee, arguments, true, span),
            Form::Cast(ty, operand) => self.with_lengths(|this| this.cast(ty, operand, span)),
            Form::CompoundLiteral(ty, initialiser) => self.compound_literal(ty, initialiser, span),
            Form::SizeOfType(ty) => {
                self.with_lengths(|this| this.type_name(ty).and_then(|ty| this.size_of(&ty, span)))
            }
            Form::SizeOf(operand) => self.size_of_operand(operand, span),
            Form::AlignOf { ty, is_preferred } => self.align_of(ty, *is_preferred, span),
            Form::OffsetOf(ty, path) => self.offset_of(ty, path, span),
            Form::Generic(subject, choices) => self.generic(subject, choices, span),
            Form::NextArgument(list, ty) => self.next_argument(list, ty, span),
            Form::Statements(statements) => self.statement_expression(statements, span),
        }
    }

    fn written_literal(&mut self, bytes: &[u8], span: Span) -> Expression {
        let literal = self.literal(bytes, span);
        if let Some((_, count)) = &mut self.variables[self.literals[bytes]].text {
            *count += 1;
        }
        literal
    }

    fn name(&mut self, name: &Name, span: Span) -> Typed<Expression> {
        match (self.file.names.get(name), self.frame.function) {
            (Some(&Binding::Variable(mut id)), _) => {
                if self.variables[id].is_static {
                    // At the top of the file, its definition may be yet to come.
                    id = if self.frame.is_in_function() { self.linked(id)? } else { id };
                    self.mentions.push(Symbol::Static(id));
                }
                self.variables[id].uses.at_all = true;
                let ty = &self.variables[id].ty;
                self.check_supported(ty.innermost(), span)?;
                if self.statics.contains_key(&id) && self.frame.is_in_function() {
                    self.extent(ty, span)?;
                }
                Ok(self.variable(id, span))
            }
            (Some(&Binding::Constant(scalar, word)), _) => {
                Ok(Expression::new(Kind::Constant(word), scalar.into(), span))
            }
            (None, Some(id))
                if matches!(&**name, "__func__" | "__FUNCTION__" | "__PRETTY_FUNCTION__") =>
            {
                let name = self.literal(format!("{}\0", self.functions[id].name).as_bytes(), span);
                Ok(Expression { ty: name.ty.clone().constant(), ..name })
            }
            _ => {
                let undeclared =
                    || header_hint(Fault::new(span, format!("`{name}` is not declared")), name);
                let id = self.function_named(name, span)?.ok_or_else(undeclared)?;
                self.dereference(self.function_address(id, span), span)
            }
        }
    }

    fn prefix(&mut self, prefix: Prefix, operand: &Written, span: Span) -> Typed<Expression> {
        let operand = self.operand(operand)?;
        if prefix == Prefix::Address {
            return self.address(operand, span);
        }
        let value = self.read(operand)?;
        let (op, operand) = match prefix {
            Prefix::Plus => return self.promote(value),
            Prefix::Minus => (UnaryOp::Negate, self.promote(value)?),
            Prefix::Complement => (UnaryOp::Complement, self.promote_integer(value)?),
            Prefix::Not => (UnaryOp::Not, self.truth(value)?),
            _ => return self.dereference(value, span),
        };
        let result = self.unary(op, operand, span);
        self.promote(result)
    }

    pub(super) fn dereference(&self, pointer: Expression, span: Span) -> Typed<Expression> {
        let ty = pointer.ty.pointee().ok_or_else(|| mismatch(&pointer, "a pointer"))?.clone();
        Ok(Expression::new(Kind::Dereference(Box::new(pointer)), ty, span))
    }

    fn binary(
        &mut self,
        operator: Operator,
        left: &Written,
        right: &Written,
        span: Span,
    ) -> Typed<Expression> {
        let (left, right) = (self.value(left)?, self.value(right)?);
        self.equate(operator, left, right, span)
    }

    fn both(
        &mut self,
        is_and: bool,
        left: &Written,
        right: &Written,
        span: Span,
    ) -> Typed<Expression> {
        let (left, right) = (self.condition(left)?, self.condition(right)?);
        let result = self.logical(is_and, left, right, span);
        self.of_truth(result)
    }

    fn either(&mut self, [condition, yes, no]: [&Written; 3], span: Span) -> Typed<Expression> {
        let (condition, yes, no) = (self.condition(condition)?, self.value(yes)?, self.value(no)?);
        self.conditional(condition, yes, no, span)
    }

    fn or_else(&mut self, first: &Written, otherwise: &Written, span: Span) -> Typed<Expression> {
        let (first, otherwise) = (self.value(first)?, self.value(otherwise)?);
        let [tested, kept] = match first.as_constant() {
            Some(word) => {
                [(); 2].map(|()| Expression::new(Kind::Constant(word), first.ty.clone(), span))
            }
            None => {
                let kept = self.temporary(first.ty.clone(), span);
                [self.set(kept, first, span)?, self.get(kept, span)]
            }
        };
        let condition = self.truth(tested)?;
        self.conditional(condition, kept, otherwise, span)
    }

    fn comma(&mut self, first: &Written, last: &Written, span: Span) -> Typed<Expression> {
        Ok(sequence(vec![self.effect(first)?, self.value(last)?], span))
    }

    fn assignment(
        &mut self,
        operator: Option<Operator>,
        target: &Written,
        value: &Written,
        span: Span,
    ) -> Typed<Expression> {
        let (target, value) = (self.operand(target)?, self.value(value)?);
        match operator {
            Some(operator) => self.update(operator, target, value, false, span),
            None => self.assign(target, value, false, span),
        }
    }

    fn step(
        &mut self,
        operator: Operator,
        target: &Written,
        is_postfix: bool,
        span: Span,
    ) -> Typed<Expression> {
        let target = self.operand(target)?;
        self.update(operator, target, self.int(1, span), is_postfix, span)
    }

    fn index(&mut self, array: &Written, index: &Written, span: Span) -> Typed<Expression> {
        let (array, index) = (self.value(array)?, self.value(index)?);
        if !array.ty.is_pointer() && !index.ty.is_pointer() {
            return Err(mismatch(&array, "an array or a pointer"));
        }
        let element = self.operate(Operator::plain(BinaryOp::Add), array, index, span)?;
        self.dereference(element, span)
    }

    pub(super) fn field_path(&self, ty: &Type, name: &str, span: Span) -> Typed<Vec<usize>> {
        if !ty.is_record() {
            self.check_supported(ty, span)?;
            let fault = Fault::new(span, format!("this is no struct, so it has no field `{name}`"));
            return Err(if ty.is_pointer() {
                fault.with_hint("after a pointer, write `->`")
            } else {
                fault
            });
        }
        self.extent(ty, span)?;
        self.layouts
            .path(ty, name)
            .ok_or_else(|| Fault::new(span, format!("there is no field `{name}`")))
    }

    fn member(&mut self, record: &Written, name: &str, span: Span) -> Typed<Expression> {
        let record = self.operand(record)?;
        self.select(record, name, span)
    }

    fn select(&self, mut part: Expression, name: &str, span: Span) -> Typed<Expression> {
        for position in self.field_path(&part.ty, name, span)? {
            let record = self.layouts.record(&part.ty).expect("a path leads through records");
            let field = &record.fields[position];
            let ty = if part.ty.is_const { field.ty.clone().constant() } else { field.ty.clone() };
            let is_inner = matches!(part.kind, Kind::Member { is_last: false, .. });
            let is_last = !is_inner && (record.is_union || position + 1 == record.fields.len());
            let (offset, bits) = (field.offset, field.bits);
            part = Expression::new(
                Kind::Member { of: Box::new(part), offset, bits, is_last },
                ty,
                span,
            );
        }
        Ok(part)
    }

    /// Evaluates first the lengths in the types that the expression spells out.
    fn with_lengths(
        &mut self,
        check: impl FnOnce(&mut Self) -> Typed<Expression>,
    ) -> Typed<Expression> {
        let first = self.lengths.len();
        let result = check(self)?;
        let (mut all, span) = (self.lengths.split_off(first), result.span);
        all.push(result);
        Ok(sequence(all, span))
    }

    fn cast(&mut self, ty: &TypeName, operand: &Written, span: Span) -> Typed<Expression> {
        let ty = self.type_name(ty)?;
        let value = if ty.is_void() { self.effect(operand)? } else { self.value(operand)? };
        // The checks within the operand keep its place.
        let is_own = |it: &Expression| matches!(it.kind, Kind::Convert(_) | Kind::Constant(_));
        self.convert(value, &ty).map(|it| if is_own(&it) { Expression { span, ..it } } else { it })
    }

    fn compound_literal(
        &mut self,
        ty: &TypeName,
        initialiser: &Initialiser,
        span: Span,
    ) -> Typed<Expression> {
        let first = self.lengths.len();
        let ty = self.type_name(ty)?;
        if self.lengths.len() > first {
            return Err(Fault::unsupported(span, "a variable length in a compound literal"));
        }
        let id = self.temporary(ty, span);
        if !self.frame.is_in_function() {
            self.define_static(id, Some(initialiser), true)?;
            self.mentions.push(Symbol::Static(id));
            return Ok(self.variable(id, span));
        }
        let initials = self.initialise(id, initialiser)?;
        Ok(Expression::new(Kind::Literal(id, initials), self.variables[id].ty.clone(), span))
    }

    fn size_of(&mut self, ty: &Type, span: Span) -> Typed<Expression> {
        let (element, length) = match &ty.shape {
            Shape::Void | Shape::Function(_) => return Ok(self.size_constant(1, span)),
            Shape::Array(element, Length::Variable(id)) => (element, self.get(*id, span)),
            Shape::Array(element, Length::Fixed(length)) if element.has_variable_size() => {
                (element, self.size_constant(*length, span))
            }
            _ => return Ok(self.size_constant(self.extent(ty, span)?.size, span)),
        };
        let (length, each) =
            (self.convert(length, &self.size_type(false))?, self.size_of(element, span)?);
        self.operate(Operator::plain(BinaryOp::Multiply), length, each, span)
    }

    fn size_of_operand(&mut self, written: &Written, span: Span) -> Typed<Expression> {
        let operand = self.unevaluated(|this| this.operand(written))?;
        if bit_width(&operand).is_some() {
            return Err(Fault::new(span, "a bit-field has no size"));
        }
        if operand.ty.has_variable_size() && operand.has_effects {
            return Err(Fault::unsupported(span, "a side effect within this `sizeof`"));
        }
        self.size_of(&operand.ty, span)
    }

    fn align_of(&mut self, ty: &TypeName, is_preferred: bool, span: Span) -> Typed<Expression> {
        let ty = self.unevaluated(|this| this.type_name(ty))?;
        let (extent, is_number) =
            (self.extent(ty.innermost(), span)?, ty.innermost().number().is_some());
        Ok(self.size_constant(
            if is_preferred && is_number { extent.size } else { extent.alignment },
            span,
        ))
    }

    fn offset_of(&mut self, ty: &TypeName, path: &[Designator], span: Span) -> Typed<Expression> {
        let null = Expression::new(Kind::Constant(0), self.type_name(ty)?.pointer_to(), span);
        let mut part = self.dereference(null, span)?;
        for designator in path {
            part = match designator {
                Designator::Field(name) => self.select(part, name, span)?,
                Designator::Index(index, _) => {
                    let (array, index) = (self.read(part)?, self.integer(index)?);
                    let element =
                        self.operate(Operator::plain(BinaryOp::Add), array, index, span)?;
                    self.dereference(element, span)?
                }
            };
        }
        let address = self.address(part, span)?;
        self.convert(address, &self.size_type(false))
    }

    fn generic(
        &mut self,
        subject: &Written,
        choices: &[(Option<TypeName>, Written)],
        span: Span,
    ) -> Typed<Expression> {
        let subject = self.unevaluated(|this| this.operand(subject))?;
        if bit_width(&subject).is_some() {
            return Err(Fault::unsupported(span, "`_Generic` on a bit-field"));
        }
        let ty = super::resolve::adjusted(&subject.ty).unqualified();
        let mut fitting = Vec::new();
        for (name, choice) in choices.iter().filter_map(|it| Some((it.0.as_ref()?, it))) {
            fitting.extend(self.type_name(name)?.is_compatible(&ty).then_some(choice));
        }
        if fitting.len() > 1 {
            return Err(Fault::unsupported(
                span,
                "a `_Generic` that tells enums or `volatile` types apart",
            ));
        }
        let chosen = fitting.pop().or(choices.iter().find(|(ty, _)| ty.is_none()));
        self.operand(
            &chosen.ok_or_else(|| Fault::new(span, "this `_Generic` has no case for the type"))?.1,
        )
    }
}

/// Has the value of the last.
pub(super) fn sequence(mut parts: Vec<Expression>, span: Span) -> Expression {
    let ty = parts.last().map_or(Type::VOID, |last| last.ty.clone());
    if parts.len() == 1 {
        parts.remove(0)
    } else {
        Expression::new(Kind::Sequence(parts), ty, span)
    }
}
