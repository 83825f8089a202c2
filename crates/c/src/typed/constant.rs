//! Evaluates constant expressions.

use entail_logic::Fault;

use super::tree::{Expression, Initial, Kind};
use super::{Checker, Typed};
use crate::arithmetic;
use crate::automaton::{BinaryOp, Scalar, Word};
use crate::syntax;

impl Checker<'_> {
    pub(super) fn integer_constant(&mut self, written: &syntax::Expression) -> Typed<i128> {
        let value = self.unevaluated(|this| this.integer(written))?;
        self.evaluate_integer(&value, true)
            .ok_or_else(|| Fault::new(written.span, "expected a constant"))
    }

    pub(super) fn evaluate_integer(&self, value: &Expression, is_required: bool) -> Option<i128> {
        let word = if is_required { self.evaluate(value) } else { value.as_constant() };
        Some(value.ty.scalar()?.value(word?))
    }

    /// Where C demands a constant, gcc lets it wrap, and takes the value of a `const` object.
    fn evaluate(&self, expression: &Expression) -> Option<Word> {
        let scalar = |it: &Expression| it.ty.scalar();
        let binary = |op, a: &Expression, b: &Expression| {
            let (scalar, left) = (scalar(a)?, self.evaluate(a)?);
            match (op, left) {
                (BinaryOp::And, 0) | (BinaryOp::Or, 1) => return Some(left),
                _ => {}
            }
            let right = self.evaluate(b)?;
            let is_defined = match op {
                BinaryOp::Divide | BinaryOp::Remainder => right != 0 || scalar.is_float(),
                BinaryOp::ShiftLeft | BinaryOp::ShiftRight => right < scalar.bits().into(),
                _ => true,
            };
            is_defined.then(|| arithmetic::binary(op, scalar, left, right))
        };
        match &expression.kind {
            Kind::Constant(word) => Some(*word),
            Kind::Unary(op, operand) => {
                Some(arithmetic::unary(*op, scalar(operand)?, self.evaluate(operand)?))
            }
            Kind::Binary(op, both) => binary(*op, &both[0], &both[1]),
            Kind::Swapped(op, both) => binary(*op, &both[1], &both[0]),
            Kind::Conditional(parts) => {
                self.evaluate(&parts[if self.evaluate(&parts[0])? == 1 { 1 } else { 2 }])
            }
            Kind::Convert(operand) => {
                let (from, to, word) =
                    (scalar(operand)?, scalar(expression)?, self.evaluate(operand)?);
                let is_lost = operand.truncates_to(&expression.ty)
                    && !to.holds_truncated(arithmetic::to_double(from, word));
                (!is_lost).then(|| arithmetic::cast(from, to, word))
            }
            Kind::Read(_) => {
                let id = expression.read_variable().filter(|&id| self.variables[id].ty.is_const)?;
                match self.statics.get(&id)?.initials.as_deref().ok()? {
                    [only] if only.value.ty.number().is_some() => only.value.as_constant(),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    pub(super) fn static_initial(&self, mut initial: Initial) -> Typed<Initial> {
        if let Some(word) = self.evaluate(&initial.value) {
            (initial.value.kind, initial.value.has_effects) = (Kind::Constant(word), false);
        } else if !self.is_known(&initial.value) {
            return Err(Fault::new(initial.value.span, "a static initialiser must be a constant"));
        }
        Ok(initial)
    }

    /// Whether gcc knows the value before the program runs.
    fn is_known(&self, expression: &Expression) -> bool {
        match &expression.kind {
            Kind::Constant(_) | Kind::Function(_) => true,
            Kind::Variable(id) => self.variables[*id].is_static,
            Kind::Read(object) => {
                let is_fixed = |id: usize| object.ty.is_const || self.variables[id].name.is_empty();
                matches!(object.kind, Kind::Variable(id) if is_fixed(id) && self.statics.contains_key(&id))
            }
            Kind::Address(it) | Kind::Decay(it) | Kind::Dereference(it) | Kind::Convert(it) => {
                self.is_known(it)
            }
            Kind::Member { of: it, .. } | Kind::Unary(_, it) => self.is_known(it),
            Kind::Binary(
                BinaryOp::Divide | BinaryOp::Remainder | BinaryOp::ShiftLeft | BinaryOp::ShiftRight,
                _,
            ) if expression.ty.is_integer() => self.evaluate(expression).is_some(),
            Kind::Offset(both, _) | Kind::Binary(_, both) => {
                both.iter().all(|it| self.is_known(it))
            }
            Kind::Call { callee, arguments, .. } if let Kind::Function(id) = callee.kind => {
                let is_pure = expression.ty.scalar().is_some_and(Scalar::is_float)
                    || &*self.functions[id].name == "strlen";
                is_pure
                    && self.functions[id].is_library
                    && arguments.iter().all(|it| self.is_known(it))
            }
            _ => false,
        }
    }
}

/// The number that an object's address is, if it is counted from a constant, as in `offsetof`.
pub(super) fn constant_address(
    object: &Expression,
    size: &dyn Fn(&Expression) -> u64,
) -> Option<u64> {
    match &object.kind {
        Kind::Constant(word) => Some(*word),
        Kind::Dereference(it) | Kind::Address(it) | Kind::Decay(it) | Kind::Convert(it) => {
            constant_address(it, size)
        }
        Kind::Member { of, offset, .. } => Some(constant_address(of, size)?.wrapping_add(*offset)),
        Kind::Offset(both, false) => {
            let bytes = both[1].as_constant()?.wrapping_mul(size(&both[0]));
            Some(constant_address(&both[0], size)?.wrapping_add(bytes))
        }
        _ => None,
    }
}

/// Whether C defines the result, so that folding it hides no failure.
pub(super) fn is_defined(op: BinaryOp, scalar: Scalar, a: Word, b: Word) -> bool {
    !arithmetic::divides_by_zero(op, scalar, b)
        && !arithmetic::overflows(op, scalar, a, b)
        && !arithmetic::is_bad_shift(op, scalar, a, b)
}
