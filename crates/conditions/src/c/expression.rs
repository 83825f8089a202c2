//! The walk over an expression, in the order of its evaluation.

use entail_c::automaton::{BinaryOp, ExprKind, Scalar};
use entail_c::syntax::{Expression, Form, Operator, Prefix};
use entail_logic::{Fault, Op, Term};

use super::types::Type;
use super::{Lowering, Read, Value};
use crate::builder::side_effect;
use crate::spelling::{Code, Level, Role};

pub(super) fn level_of(operator: Operator) -> Level {
    match operator.op {
        BinaryOp::Or => Level::Or,
        BinaryOp::And => Level::And,
        BinaryOp::BitOr => Level::BitOr,
        BinaryOp::BitXor => Level::BitXor,
        BinaryOp::BitAnd => Level::BitAnd,
        BinaryOp::Equal => Level::Equality,
        BinaryOp::Less | BinaryOp::LessOrEqual => Level::Order,
        BinaryOp::ShiftLeft | BinaryOp::ShiftRight => Level::Shift,
        BinaryOp::Add | BinaryOp::Subtract => Level::Sum,
        BinaryOp::Multiply | BinaryOp::Divide | BinaryOp::Remainder => Level::Product,
    }
}

impl Value {
    pub fn number(term: Term, scalar: Scalar) -> Value {
        Value { term, ty: Type::Number(scalar) }
    }

    pub fn truth(term: Term) -> Value {
        Value::number(term, Scalar::Bool)
    }

    pub fn role(&self) -> Role {
        match self.ty {
            Type::Number(Scalar::Int { signed: false, .. }) => Role::Unsigned,
            Type::Number(_) => Role::Value,
            _ => Role::Pointer,
        }
    }
}

impl Lowering<'_, '_> {
    pub(super) fn truth(&mut self, expression: &Expression) -> Read<Term> {
        if let Form::Conditional(test, yes, no) = &expression.form {
            self.out.descend(expression.span)?;
            let test = self.truth(test)?;
            let [yes, no] = self.branches(test, [yes, no], Self::truth)?;
            self.out.ascend();
            return Ok(self.out.choose(test, yes, no));
        }
        let value = self.value(expression)?;
        let truth = self.nonzero(&value, expression)?;
        if truth != value.term
            && let Some(code) = self.code(expression)
        {
            let falsity = self.out.pool.not(truth);
            self.out.spell(falsity, code.prefixed("!"), Role::Value);
            self.out.spell(truth, code, Role::Truthy);
        }
        Ok(truth)
    }

    pub(super) fn value(&mut self, expression: &Expression) -> Read<Value> {
        self.out.descend(expression.span)?;
        self.enclosing.push(expression.span);
        let value = self.evaluate(expression)?;
        self.enclosing.pop();
        self.out.ascend();
        // The printer lays out the connectives itself.
        if !matches!(expression.form, Form::Logical { .. } | Form::Prefix(Prefix::Not, _))
            && let Some(code) = self.code(expression)
        {
            self.out.spell(value.term, code, value.role());
        }
        Ok(value)
    }

    /// `None` within a macro's body, whose parts all have the place of the macro.
    pub(super) fn code(&self, expression: &Expression) -> Option<Code> {
        let text = self.source.quote(expression.span);
        let level = match &expression.form {
            _ if self.enclosing.last() == Some(&expression.span) => return None,
            _ if text.chars().all(|c| c.is_alphanumeric() || c == '_') => Level::Atom,
            Form::Binary(operator, ..) => level_of(*operator),
            Form::Logical { is_and, .. } => {
                if *is_and {
                    Level::And
                } else {
                    Level::Or
                }
            }
            Form::Conditional(..) | Form::OrElse(..) => Level::Conditional,
            Form::Prefix(..) | Form::Cast(..) | Form::SizeOf(_) | Form::SizeOfType(_) => {
                Level::Prefix
            }
            _ => Level::Atom,
        };
        Some(Code::new(text, level))
    }

    fn evaluate(&mut self, expression: &Expression) -> Read<Value> {
        let refused = |what| Err(Fault::unsupported(expression.span, what));
        match &expression.form {
            Form::Constant(it, _) if let ExprKind::Constant(word) = it.kind => {
                Ok(self.constant(it.scalar, word))
            }
            Form::Name(name) => self.name(name, expression),
            Form::Text(bytes) => Ok(self.string(bytes, expression)),
            Form::Member(record, name) => self.member(record, name, expression),
            Form::Index(pointer, index) => self.element(pointer, Some(index), expression),
            Form::Prefix(Prefix::Dereference, pointer) => self.element(pointer, None, expression),
            Form::Prefix(Prefix::Address, place) => self.address(place, expression),
            Form::Prefix(Prefix::Not, operand) => {
                let truth = self.truth(operand)?;
                Ok(Value::truth(self.out.pool.not(truth)))
            }
            Form::Prefix(operator, operand) => self.signed(*operator, operand, expression),
            Form::Binary(operator, left, right) => {
                self.binary(*operator, [left, right], expression)
            }
            Form::Logical { is_and, .. } => self.junction(*is_and, expression),
            Form::Conditional(test, yes, no) => {
                let test = self.truth(test)?;
                let arms = self.branches(test, [yes, no], Self::value)?;
                self.either(test, arms, expression)
            }
            Form::Call(callee, arguments) => self.call(callee, arguments, expression),
            Form::Cast(name, operand) => {
                self.cast(self.declared.type_named(name), operand, expression)
            }
            Form::SizeOf(operand) => {
                self.size_of(Some(operand), self.declared.type_of(operand), expression)
            }
            Form::SizeOfType(name) => {
                self.size_of(None, Some(self.declared.type_named(name)), expression)
            }
            Form::Assign(None, ..) => Err(Fault::unsupported(expression.span, "an assignment")
                .with_hint("to compare, write ==; else put the assigned name in its place")),
            Form::Assign(..) => Err(side_effect(expression.span, "an assignment")),
            Form::Step { .. } => Err(side_effect(expression.span, "`++` or `--`")),
            Form::NextArgument(..) => Err(side_effect(expression.span, "`va_arg`")),
            Form::Comma(..) => refused("the comma operator"),
            Form::OrElse(..) => refused("`?:` without its middle"),
            Form::CompoundLiteral(..) => refused("a compound literal"),
            Form::AlignOf { .. } => refused("`_Alignof`"),
            Form::OffsetOf(..) => refused("`offsetof`"),
            Form::Generic(..) => refused("`_Generic`"),
            Form::Statements(_) | Form::Constant(..) => refused("a statement within an expression"),
        }
    }

    fn junction(&mut self, conjoins: bool, whole: &Expression) -> Read<Value> {
        let (mut operands, mut first) = (Vec::new(), whole);
        while let Form::Logical { is_and, left, right } = &first.form
            && *is_and == conjoins
        {
            operands.push(&**right);
            first = left;
        }
        let (path, mut truths) = (self.out.path, Vec::new());
        for operand in [first].into_iter().chain(operands.into_iter().rev()) {
            let truth = self.truth(operand)?;
            let goes_on = if conjoins { truth } else { self.out.pool.not(truth) };
            self.out.assume(goes_on);
            truths.push(truth);
        }
        self.out.path = path;
        Ok(Value::truth(self.out.pool.junction(if conjoins { Op::And } else { Op::Or }, truths)))
    }

    fn branches<T>(
        &mut self,
        test: Term,
        [yes, no]: [&Expression; 2],
        read: fn(&mut Self, &Expression) -> Read<T>,
    ) -> Read<[T; 2]> {
        let (path, otherwise) = (self.out.path, self.out.pool.not(test));
        let mut arm = |guard, expression| {
            self.out.assume(guard);
            let read = read(self, expression);
            self.out.path = path;
            read
        };
        Ok([arm(test, yes)?, arm(otherwise, no)?])
    }

    pub(super) fn either(
        &mut self,
        test: Term,
        arms: [Value; 2],
        whole: &Expression,
    ) -> Read<Value> {
        let pointer = arms.iter().find(|it| it.ty.target().is_some()).map(|it| it.ty.clone());
        let ([yes, no], scalar) = self.balanced(arms, whole)?;
        Ok(Value {
            term: self.out.choose(test, yes, no),
            ty: pointer.unwrap_or(Type::Number(scalar)),
        })
    }
}
