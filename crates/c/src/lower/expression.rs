//! Lowers expressions. What has no effect stays within one value.

use std::ops::Range;
use std::sync::Arc;

use entail_logic::Span;

use super::Lowered;
use super::builder::{Builder, Label};
use super::place::{Place, Use, cut};
use crate::arithmetic::from_double;
use crate::automaton::{BinaryOp, Scalar, UnaryOp};
use crate::code::{Form, Operation, Sort, Unordered, Value};
use crate::typed::Type;
use crate::typed::tree::{Expression, Kind};

impl Builder<'_, '_> {
    /// Of a number or a pointer.
    pub fn value(&mut self, expression: &Expression) -> Lowered<Value> {
        let (span, sort) = (expression.span, Sort::from(expression.ty.scalar()));
        Ok(match &expression.kind {
            Kind::Constant(word) => Value::new(sort, Form::Constant(*word)),
            Kind::Function(id) => self.function_pointer(*id, span),
            Kind::Address(object) => self.address(object)?,
            Kind::Decay(array) => self.decay(array, Use::Plain)?,
            Kind::Convert(operand) => self.conversion(operand, &expression.ty, span)?,
            Kind::Unary(op, operand) => {
                self.value(operand)?.unary(*op).at(self.checked(span)).folded()
            }
            Kind::Binary(BinaryOp::And | BinaryOp::Or, both) if both[1].has_effects => {
                self.truth_by_branching(expression)?
            }
            Kind::Binary(op, both) => self.binary(*op, both, false, expression)?,
            Kind::Swapped(op, both) => self.binary(*op, both, true, expression)?,
            Kind::Offset(both, is_backwards) => {
                self.offset(both, *is_backwards, Use::Moved, span)?
            }
            _ => self.evaluate(expression)?.remove(0),
        })
    }

    /// Of any type: one value for each leaf.
    pub fn evaluate(&mut self, expression: &Expression) -> Lowered<Vec<Value>> {
        let (ty, span) = (&expression.ty, expression.span);
        match &expression.kind {
            Kind::Read(object)
                if let Kind::Variable(id) = object.kind
                    && let Some(&word) = self.constants.get(&id) =>
            {
                Ok(vec![Value::new(ty.scalar().into(), Form::Constant(word))])
            }
            Kind::Read(object) => Ok(self.designate(object)?.read(self, ty)),
            Kind::Old => Ok(self.targets[self.targets.len() - 1].clone().read(self, ty)),
            Kind::Convert(operand) if ty.is_void() => self.effect(operand).map(|()| Vec::new()),
            Kind::Conditional(parts) => self.conditional(parts, ty, span),
            Kind::Sequence(parts) => match parts.split_last() {
                Some((last, before)) => before
                    .iter()
                    .try_for_each(|it| self.effect(it))
                    .and_then(|()| self.evaluate(last)),
                None => Ok(Vec::new()),
            },
            Kind::Assign { target, value, yields_old } => {
                self.assign(target, value, Some(*yields_old), span)
            }
            Kind::Call { callee, arguments, extra } => {
                self.call(callee, arguments, *extra, expression)
            }
            Kind::Intrinsic(intrinsic, arguments) => {
                self.intrinsic(intrinsic, arguments, expression)
            }
            Kind::Statements(scope, statements, last) => {
                self.statement_expression(*scope, statements, last.as_deref())
            }
            Kind::Variable(_) | Kind::Dereference(_) | Kind::Member { .. } | Kind::Literal(..) => {
                unreachable!("an object is read before it is a value")
            }
            _ => Ok(vec![self.value(expression)?]),
        }
    }

    pub fn effect(&mut self, expression: &Expression) -> Lowered<()> {
        match &expression.kind {
            Kind::Sequence(parts) => return parts.iter().try_for_each(|part| self.effect(part)),
            Kind::Assign { target, value, .. } => {
                return self.assign(target, value, None, expression.span).map(drop);
            }
            Kind::Convert(operand) if !expression.ty.is_pointer() => return self.effect(operand),
            _ => {}
        }
        for value in self.evaluate(expression)? {
            if !value.operands().is_empty() {
                self.emit(Operation::Evaluate(value));
            }
        }
        self.shared.check_size(expression.span)
    }

    pub fn branch(&mut self, condition: &Expression, yes: Label, no: Label) -> Lowered<()> {
        match &condition.kind {
            Kind::Binary(op @ (BinaryOp::And | BinaryOp::Or), both) if both[1].has_effects => {
                let undecided = self.label();
                let (holds, fails) =
                    if *op == BinaryOp::And { (undecided, no) } else { (yes, undecided) };
                self.branch(&both[0], holds, fails)?;
                self.place(undecided);
                self.branch(&both[1], yes, no)
            }
            _ => {
                let outer = std::mem::replace(&mut self.span, condition.span);
                let value = self.value(condition)?;
                self.fork(value, yes, no, true);
                self.span = outer;
                Ok(())
            }
        }
    }

    fn truth_by_branching(&mut self, condition: &Expression) -> Lowered<Value> {
        let ([yes, no, end], result) =
            ([(); 3].map(|()| self.label()), self.temporary(Sort::Number(Scalar::Bool)));
        self.branch(condition, yes, no)?;
        for (label, holds) in [(yes, 1), (no, 0)] {
            self.place(label);
            self.unwritten(|this| {
                this.emit(Operation::Assign(result, Value::constant(Scalar::Bool, holds)))
            });
            self.emit(Operation::Jump(end));
        }
        self.place(end);
        Ok(self.read(result))
    }

    fn conditional(
        &mut self,
        [condition, yes, no]: &[Expression; 3],
        ty: &Type,
        span: Span,
    ) -> Lowered<Vec<Value>> {
        if ty.is_simple() && !yes.has_effects && !no.has_effects {
            return Ok(vec![self.value(condition)?.select(self.value(yes)?, self.value(no)?)]);
        }
        let [first, second, end] = [(); 3].map(|()| self.label());
        let results: Vec<_> = self.sorts(ty).into_iter().map(|sort| self.temporary(sort)).collect();
        // One that is as large as the whole comes from a macro, or from us.
        if condition.span == span {
            let holds = self.value(condition)?;
            self.fork(holds, first, second, false);
        } else {
            self.branch(condition, first, second)?;
        }
        for (label, arm) in [(first, yes), (second, no)] {
            self.place(label);
            for (&result, value) in results.iter().zip(self.evaluate(arm)?) {
                self.emit(Operation::Assign(result, value));
            }
            self.emit(Operation::Jump(end));
        }
        self.place(end);
        Ok(results.into_iter().map(|result| self.read(result)).collect())
    }

    /// Evaluates the right operand, after the left one, whose instructions began at `first`.
    pub fn then(
        &mut self,
        first: usize,
        mut value: Value,
        left: &Expression,
        right: &Expression,
        span: Span,
    ) -> Lowered<[Value; 2]> {
        // gcc reads the target of `+=` last.
        if right.has_effects && !is_old(left) {
            value = self.keep(value);
        }
        let middle = self.instructions.len();
        let other = self.value(right)?;
        if left.has_effects || right.has_effects {
            let operands = [(first..middle, &value), (middle..self.instructions.len(), &other)];
            self.note_unordered(operands.map(|(range, it)| (range, vec![it.clone()])).into(), span);
        }
        Ok([value, other])
    }

    pub fn note_unordered(&mut self, operands: Vec<(Range<usize>, Vec<Value>)>, span: Span) {
        if operands.len() > 1 && self.checked(span).is_some() {
            self.shared.code.unordered.push(Unordered { function: self.id, span, operands });
        }
    }

    fn binary(
        &mut self,
        op: BinaryOp,
        [left, right]: &[Expression; 2],
        is_swapped: bool,
        whole: &Expression,
    ) -> Lowered<Value> {
        let (first, span) = (self.instructions.len(), whole.span);
        let value = self.value(left)?;
        let [a, b] = match op {
            BinaryOp::And | BinaryOp::Or => [value, self.value(right)?],
            _ => self.then(first, value, left, right, span)?,
        };
        let site = match op {
            BinaryOp::Divide | BinaryOp::Remainder if self.body.is_some() => Some(self.site(span)),
            BinaryOp::Equal => self.checked(span),
            _ if left.ty.is_pointer() && self.shared.code.spec.is_some() => None,
            _ => self.checked(span),
        };
        let result = if is_swapped { b.binary(op, a) } else { a.binary(op, b) }.at(site).folded();
        let Some(element) = left.ty.pointee().filter(|_| op == BinaryOp::Subtract) else {
            return Ok(result);
        };
        let (length, unit) = self.units(element);
        let divisors = length.into_iter().chain((unit > 1).then(|| Value::wide(unit)));
        let count = divisors.fold(result, |bytes, divisor| bytes.binary(BinaryOp::Divide, divisor));
        Ok(whole.ty.scalar().into_iter().fold(count, Value::convert))
    }

    fn conversion(&mut self, operand: &Expression, to: &Type, span: Span) -> Lowered<Value> {
        let (value, address) = (self.value(operand)?, self.shared.code.layouts.model.long(true));
        Ok(match (operand.ty.pointee(), to.scalar()) {
            // That is how the struct around a member is found.
            (Some(from), None)
                if to.pointee().is_some_and(|to| to.is_record() && to.shape != from.shape)
                    && !self.is_library() =>
            {
                let bytes = to.pointee().map_or(0, |it| self.shared.code.layouts.size(it));
                Value::new(Sort::Pointer, Form::Widened(Arc::new(value), bytes as i64))
            }
            (Some(_), None) => value,
            (Some(_), Some(Scalar::Bool)) => {
                value.binary(BinaryOp::Equal, Value::NULL).unary(UnaryOp::Not)
            }
            (Some(_), Some(scalar)) => {
                value.convert(address).at(self.checked(span)).convert(scalar)
            }
            (None, None) => {
                Value::new(Sort::Pointer, Form::Convert(Arc::new(value.convert(address))))
            }
            (None, Some(scalar)) if operand.truncates_to(to) => self.truncated(value, scalar),
            (None, Some(scalar)) => value.convert(scalar),
        })
    }

    fn truncated(&mut self, float: Value, scalar: Scalar) -> Value {
        let (float, (least, beyond)) = (self.keep(float), scalar.float_range());
        let bound = |value: f64| float.like(from_double(float.scalar(), value));
        // Where the float cannot tell the least integer from the one below, that is the bound.
        let is_exact = bound(least - 1.0).as_constant() != bound(least).as_constant();
        let above = bound(least - 1.0)
            .binary(if is_exact { BinaryOp::Less } else { BinaryOp::LessOrEqual }, float.clone());
        let fits = above.binary(BinaryOp::And, float.clone().binary(BinaryOp::Less, bound(beyond)));
        let any = self.arbitrary(Sort::Number(scalar), Operation::Indeterminate);
        fits.select(float.convert(scalar), any)
    }

    /// `yields_old` is `None` if nothing needs a result.
    fn assign(
        &mut self,
        target: &Expression,
        value: &Expression,
        yields_old: Option<bool>,
        span: Span,
    ) -> Lowered<Vec<Value>> {
        let (ty, first) = (&target.ty, self.instructions.len());
        let mut result = Vec::new();
        // gcc finds the target before it makes a call, and after any other value.
        let (place, mut values, ranges) = if has_old(value)
            || matches!(value.kind, Kind::Call { .. })
        {
            let mut place = self.designate(target)?;
            if value.has_effects || yields_old.is_some() {
                place = place.pinned(self);
            }
            if yields_old == Some(true) {
                result =
                    place.clone().read(self, ty).into_iter().map(|old| self.copy(old)).collect();
            }
            let middle = self.instructions.len();
            self.targets.push(place.clone());
            let values = self.evaluate(value)?;
            self.targets.pop();
            (place, values, [first..middle, middle..self.instructions.len()])
        } else {
            let mut values = self.evaluate(value)?;
            if target.has_effects {
                values = values.into_iter().map(|it| self.keep(it)).collect();
            }
            let middle = self.instructions.len();
            (self.designate(target)?, values, [middle..self.instructions.len(), first..middle])
        };
        if let (Place::Memory { pointer, .. }, true) =
            (&place, target.has_effects || value.has_effects)
        {
            let [own, other] = ranges;
            self.note_unordered(vec![(own, vec![pointer.clone()]), (other, values.clone())], span);
        }
        if yields_old == Some(false) {
            values = values.into_iter().map(|it| self.keep(it)).collect();
            result = match (&place, ty.scalar()) {
                (Place::Memory { bits: Some(bits), .. }, Some(scalar)) => {
                    vec![cut(values[0].clone(), bits.width, scalar)]
                }
                _ => values.clone(),
            };
        }
        place.write(self, ty, values, false);
        Ok(result)
    }

    /// Unlike `keep`, it copies our own variables too.
    pub fn copy(&mut self, value: Value) -> Value {
        self.arbitrary(value.sort, |copy| Operation::Assign(copy, value))
    }
}

fn is_old(expression: &Expression) -> bool {
    match &expression.kind {
        Kind::Convert(operand) => is_old(operand),
        kind => matches!(kind, Kind::Old),
    }
}

/// Whether it is the value of a `+=` or the like.
fn has_old(value: &Expression) -> bool {
    match &value.kind {
        Kind::Convert(operand) => has_old(operand),
        Kind::Binary(_, both) | Kind::Offset(both, _) => both.iter().any(is_old),
        _ => false,
    }
}
