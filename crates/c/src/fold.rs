//! Builds expressions, folding constants on the way.

use std::sync::Arc;

use crate::arithmetic;
use crate::automaton::{BinaryOp, Expr, ExprKind, Scalar, UnaryOp, VariableId, Word};

impl Expr {
    pub fn as_constant(&self) -> Option<Word> {
        if let ExprKind::Constant(word) = self.kind { Some(word) } else { None }
    }

    pub(crate) fn constant(scalar: Scalar, raw: u64) -> Expr {
        Expr { scalar, kind: ExprKind::Constant(scalar.wrap(raw)) }
    }

    pub(crate) fn truth(holds: bool) -> Expr {
        Expr::constant(Scalar::Bool, holds.into())
    }

    /// A constant of the same type as this expression.
    pub(crate) fn like(&self, raw: u64) -> Expr {
        Expr::constant(self.scalar, raw)
    }

    pub(crate) fn unary(self, op: UnaryOp) -> Expr {
        match &self.kind {
            ExprKind::Constant(word) => self.like(arithmetic::unary(op, self.scalar, *word)),
            ExprKind::Unary(UnaryOp::Not, inner) if op == UnaryOp::Not => Expr::clone(inner),
            _ => Expr { scalar: self.scalar, kind: ExprKind::Unary(op, Arc::new(self)) },
        }
    }

    pub(crate) fn variable(id: VariableId, scalar: Scalar) -> Expr {
        Expr { scalar, kind: ExprKind::Variable(id) }
    }

    /// The value of another type that has the same bits.
    pub(crate) fn reinterpret(self, scalar: Scalar) -> Expr {
        let bits = Scalar::unsigned(scalar.bytes());
        match (self.scalar.is_float(), scalar.is_float(), self.as_constant()) {
            (false, false, _) | (true, true, _) => self.convert(scalar),
            (.., Some(word)) => Expr::constant(scalar, word),
            (false, ..) => Expr {
                scalar,
                kind: ExprKind::Unary(UnaryOp::Reinterpret, Arc::new(self.convert(bits))),
            },
            (true, ..) => {
                Expr { scalar: bits, kind: ExprKind::Unary(UnaryOp::Reinterpret, Arc::new(self)) }
                    .convert(scalar)
            }
        }
    }

    pub(crate) fn negated(self) -> Expr {
        self.unary(UnaryOp::Not)
    }

    pub(crate) fn binary(self, op: BinaryOp, right: Expr) -> Expr {
        use BinaryOp::*;
        debug_assert_eq!(self.scalar, right.scalar);
        let compares = matches!(op, Equal | Less | LessOrEqual);
        let scalar = if compares { Scalar::Bool } else { self.scalar };
        let exact = !self.scalar.is_float();
        match (op, self.as_constant(), right.as_constant()) {
            (_, Some(a), Some(b)) => {
                Expr::constant(scalar, arithmetic::binary(op, self.scalar, a, b))
            }
            (And, Some(0), _) | (Or, Some(1), _) => self,
            (And, _, Some(0)) | (Or, _, Some(1)) => right,
            (Add | Subtract | Or, _, Some(0)) | (Multiply | And, _, Some(1)) if exact => self,
            (ShiftLeft | ShiftRight, _, Some(0)) | (Divide, _, Some(1)) if exact => self,
            (Add | Or, Some(0), _) | (Multiply | And, Some(1), _) if exact => right,
            _ => Expr { scalar, kind: ExprKind::Binary(op, Arc::new([self, right])) },
        }
    }

    pub(crate) fn and(self, right: Expr) -> Expr {
        self.binary(BinaryOp::And, right)
    }

    pub(crate) fn or(self, right: Expr) -> Expr {
        self.binary(BinaryOp::Or, right)
    }

    pub(crate) fn equals(&self, right: &Expr) -> Expr {
        self.clone().binary(BinaryOp::Equal, right.clone())
    }

    pub(crate) fn below(&self, right: &Expr) -> Expr {
        self.clone().binary(BinaryOp::Less, right.clone())
    }

    pub(crate) fn at_most(&self, right: &Expr) -> Expr {
        self.clone().binary(BinaryOp::LessOrEqual, right.clone())
    }

    pub(crate) fn select(self, yes: Expr, no: Expr) -> Expr {
        match self.as_constant() {
            Some(0) => no,
            Some(_) => yes,
            None if yes.as_constant().is_some() && yes == no => yes,
            None => {
                Expr { scalar: yes.scalar, kind: ExprKind::Conditional(Arc::new([self, yes, no])) }
            }
        }
    }

    /// C's conversion. That of a float to an integer is the caller's to guard.
    pub(crate) fn convert(self, scalar: Scalar) -> Expr {
        match &self.kind {
            _ if self.scalar == scalar => self,
            ExprKind::Convert(inner) if inner.scalar == Scalar::Bool && !scalar.is_float() => {
                Expr::clone(inner).convert(scalar)
            }
            // A change of sign and back, as a cell of memory may need.
            ExprKind::Convert(inner)
                if inner.scalar == scalar
                    && !scalar.is_float()
                    && !self.scalar.is_float()
                    && self.scalar.bits() >= scalar.bits() =>
            {
                Expr::clone(inner)
            }
            _ if scalar == Scalar::Bool => self.equals(&self.like(0)).negated(),
            ExprKind::Constant(word) => {
                Expr::constant(scalar, arithmetic::convert(self.scalar, scalar, *word))
            }
            _ if self.scalar == Scalar::Bool && scalar.is_float() => {
                let integer = self.convert(Scalar::INT);
                Expr { scalar, kind: ExprKind::Convert(Arc::new(integer)) }
            }
            _ => Expr { scalar, kind: ExprKind::Convert(Arc::new(self)) },
        }
    }
}
