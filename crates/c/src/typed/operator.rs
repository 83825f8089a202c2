//! Checks the operators on numbers and pointers, and folds those on constants.

use entail_logic::{Fault, Span};

use super::constant::is_defined;
use super::convert::{WIDE_BIT_FIELD, bit_width, mismatch};
use super::tree::{Expression, Kind};
use super::types::{Shape, Type};
use super::{Checker, Typed};
use crate::arithmetic;
use crate::automaton::{BinaryOp, Scalar, UnaryOp};
use crate::syntax::Operator;

impl Checker<'_> {
    pub(super) fn unary(&mut self, op: UnaryOp, operand: Expression, span: Span) -> Expression {
        let (ty, scalar) = (operand.ty.clone(), operand.ty.scalar().unwrap_or(Scalar::INT));
        let is_defined =
            |&word: &u64| op != UnaryOp::Negate || is_defined(BinaryOp::Subtract, scalar, 0, word);
        match operand.as_constant().filter(is_defined) {
            Some(word) => {
                Expression::new(Kind::Constant(arithmetic::unary(op, scalar, word)), ty, span)
            }
            None => Expression::new(Kind::Unary(op, Box::new(operand)), ty, span),
        }
    }

    /// A condition as the `int` that C makes of it.
    pub(super) fn of_truth(&mut self, condition: Expression) -> Typed<Expression> {
        self.convert(condition, &Scalar::INT.into())
    }

    pub(super) fn logical(
        &mut self,
        is_and: bool,
        left: Expression,
        right: Expression,
        span: Span,
    ) -> Expression {
        match left.as_constant() {
            Some(word) if (word == 1) != is_and && !right.has_effects => {
                Expression { span, ..left }
            }
            Some(word) if (word == 1) == is_and => Expression { span, ..right },
            _ => {
                let op = if is_and { BinaryOp::And } else { BinaryOp::Or };
                Expression::new(
                    Kind::Binary(op, Box::new([left, right])),
                    Scalar::Bool.into(),
                    span,
                )
            }
        }
    }

    pub(super) fn operate(
        &mut self,
        operator: Operator,
        left: Expression,
        right: Expression,
        span: Span,
    ) -> Typed<Expression> {
        use BinaryOp::{Add, Divide, Multiply, Subtract};
        let operands = if operator.compares() {
            self.comparable(left, right)?
        } else if left.ty.is_pointer() || right.ty.is_pointer() {
            return self.operate_on_pointers(operator.op, left, right, span);
        } else if matches!(operator.op, Add | Subtract | Multiply | Divide) {
            self.balance(left, right)?
        } else {
            let (left, right) = (self.promote_integer(left)?, self.promote_integer(right)?);
            if operator.is_shift() { [left, right] } else { self.balance(left, right)? }
        };
        let ty = if operator.compares() { Scalar::Bool.into() } else { operands[0].ty.clone() };
        let [a, b] = operands.each_ref().map(Expression::as_constant);
        let constants = if operator.swapped { b.zip(a) } else { a.zip(b) };
        let kind = match constants.zip(operands[0].ty.scalar()) {
            Some(((a, b), scalar)) if is_defined(operator.op, scalar, a, b) => {
                Kind::Constant(arithmetic::binary(operator.op, scalar, a, b))
            }
            _ if operator.swapped => Kind::Swapped(operator.op, Box::new(operands)),
            _ => Kind::Binary(operator.op, Box::new(operands)),
        };
        let result = Expression::new(kind, ty, span);
        let result = if operator.negated { self.unary(UnaryOp::Not, result, span) } else { result };
        if operator.compares() { self.of_truth(result) } else { Ok(result) }
    }

    fn comparable(&mut self, left: Expression, right: Expression) -> Typed<[Expression; 2]> {
        let any = Type::VOID.pointer_to();
        if let ((Some(0), tested), _) | (_, (Some(0), tested)) =
            ((left.as_constant(), &right), (right.as_constant(), &left))
        {
            self.note_test(tested);
        }
        if left.ty.is_pointer() || right.ty.is_pointer() {
            return Ok([self.convert(left, &any)?, self.convert(right, &any)?]);
        }
        self.balance(left, right)
    }

    /// `(long)p == (long)q` asks what `p == q` does, and needs no addresses.
    pub(super) fn equate(
        &mut self,
        operator: Operator,
        left: Expression,
        right: Expression,
        span: Span,
    ) -> Typed<Expression> {
        let bits = self.options.data_model.long(true).bits();
        let is_address = |it: &Expression| {
            matches!(&it.kind, Kind::Convert(inner) if inner.ty.is_pointer())
                && it.ty.scalar().is_some_and(|scalar| scalar.bits() == bits)
        };
        let is_pointer =
            |it: &Expression| is_address(it) || it.ty.is_integer() && it.as_constant() == Some(0);
        if operator.op != BinaryOp::Equal || !is_pointer(&left) || !is_pointer(&right) {
            return self.operate(operator, left, right, span);
        }
        let [left, right] =
            [left, right].map(|it| if let Kind::Convert(inner) = it.kind { *inner } else { it });
        self.operate(operator, left, right, span)
    }

    fn operate_on_pointers(
        &mut self,
        op: BinaryOp,
        left: Expression,
        right: Expression,
        span: Span,
    ) -> Typed<Expression> {
        match (left.ty.pointee(), op, right.ty.is_pointer()) {
            // An old way to make a number of an address.
            (Some(element), BinaryOp::Subtract, true)
                if right.as_constant() == Some(0) && element.is_character() =>
            {
                self.convert(Expression { span, ..left }, &self.size_type(true))
            }
            (Some(element), BinaryOp::Subtract, true) => {
                self.check_element(element, span)?;
                self.note_arithmetic(&left);
                let ty = self.size_type(true);
                Ok(Expression::new(Kind::Binary(op, Box::new([left, right])), ty, span))
            }
            (Some(element), BinaryOp::Add | BinaryOp::Subtract, false) => {
                self.check_element(element, span)?;
                self.note_arithmetic(&left);
                let (mut count, difference) = (self.promote_integer(right)?, self.size_type(true));
                // The machine's addresses wrap, so a count that is as wide as they are has a sign.
                if let Some(bits) = count
                    .ty
                    .scalar()
                    .map(Scalar::bits)
                    .filter(|&it| Some(it) >= difference.scalar().map(Scalar::bits))
                {
                    count = self.convert(count, &Scalar::Int { bits, signed: true }.into())?;
                }
                let ty = left.ty.clone();
                Ok(Expression::new(
                    Kind::Offset(Box::new([left, count]), op == BinaryOp::Subtract),
                    ty,
                    span,
                ))
            }
            (None, BinaryOp::Add, true) => self.operate_on_pointers(op, right, left, span),
            _ => Err(Fault::new(span, "this operator does not apply to pointers")),
        }
    }

    /// gcc counts `void` in bytes.
    fn check_element(&self, element: &Type, span: Span) -> Typed<()> {
        if element.is_void() { Ok(()) } else { self.check_sized(element, span) }
    }

    fn note_arithmetic(&mut self, pointer: &Expression) {
        if let Some(id) = pointer.read_variable() {
            self.variables[id].uses.in_arithmetic = true;
        }
    }

    pub(super) fn note_test(&mut self, pointer: &Expression) {
        if let Some(id) = pointer.read_variable().filter(|_| !self.frame.in_claim) {
            self.variables[id].uses.in_test = true;
        }
    }

    pub(super) fn note_whole_use(&mut self, value: &Expression) {
        if let Some(id) = value.read_variable() {
            self.variables[id].uses.whole = true;
        }
    }

    pub(super) fn assign(
        &mut self,
        target: Expression,
        value: Expression,
        yields_old: bool,
        span: Span,
    ) -> Typed<Expression> {
        if !target.is_object() || target.ty.is_function() || target.ty.is_array() {
            return Err(Fault::new(target.span, "this cannot be assigned to"));
        }
        if target.ty.is_const {
            return Err(Fault::new(target.span, "this is `const`, so it cannot be assigned to"));
        }
        self.check_passable(&target.ty, target.span)?;
        self.note_whole_use(&value);
        if let Kind::Variable(id) = target.kind {
            self.variables[id].uses.as_target = true;
        }
        let (ty, width) = (target.ty.clone(), bit_width(&target));
        let value = Box::new(self.convert(value, &ty)?);
        let assignment =
            Expression::new(Kind::Assign { target: Box::new(target), value, yields_old }, ty, span);
        match width {
            Some(33..64) => {
                Ok(Expression { ty: Shape::Unsupported(WIDE_BIT_FIELD).into(), ..assignment })
            }
            _ => self.as_bit_field(assignment, width),
        }
    }

    /// `target op= operand`.
    pub(super) fn update(
        &mut self,
        operator: Operator,
        target: Expression,
        operand: Expression,
        yields_old: bool,
        span: Span,
    ) -> Typed<Expression> {
        if let Kind::Variable(id) = target.kind {
            self.variables[id].uses.in_arithmetic = true;
        }
        let old = Expression::new(Kind::Old, target.ty.unqualified(), target.span);
        let old = self.as_bit_field(old, bit_width(&target))?;
        let value = self.operate(operator, old, operand, span)?;
        self.assign(target, value, yields_old, span)
    }

    pub(super) fn conditional(
        &mut self,
        condition: Expression,
        yes: Expression,
        no: Expression,
        span: Span,
    ) -> Typed<Expression> {
        let is_null = |it: &Expression| {
            it.as_constant() == Some(0) && it.ty.pointee().is_none_or(Type::is_void)
        };
        let [yes, no] = if yes.ty.number().is_some() && no.ty.number().is_some() {
            self.balance(yes, no)?
        } else {
            let ty = match (yes.ty.pointee(), no.ty.pointee()) {
                _ if yes.ty.is_void() || no.ty.is_void() => Type::VOID,
                (Some(_), _) if is_null(&no) => yes.ty.clone(),
                (_, Some(_)) if is_null(&yes) => no.ty.clone(),
                (Some(a), Some(b)) => {
                    let is_same =
                        a.unqualified().is_compatible(&b.unqualified()) || a.is_function();
                    let shape = if is_same { a.shape.clone() } else { Type::VOID.shape };
                    Type { shape, is_const: a.is_const || b.is_const }.pointer_to()
                }
                (None, Some(_)) => no.ty.clone(),
                _ if yes.ty.number().is_some() => return Err(mismatch(&no, "a number")),
                _ => yes.ty.clone(),
            };
            [self.convert(yes, &ty)?, self.convert(no, &ty)?]
        };
        let ty = yes.ty.clone();
        Ok(match condition.as_constant() {
            Some(1) if !no.has_effects => Expression { span, ..yes },
            Some(0) if !yes.has_effects => Expression { span, ..no },
            _ => Expression::new(Kind::Conditional(Box::new([condition, yes, no])), ty, span),
        })
    }
}
