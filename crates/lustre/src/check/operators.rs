//! Checks the operators on scalars.

use entail_logic::{Fault, Span};

use super::{Checked, Checker};
use crate::syntax::{Binary, Expr, Unary};
use crate::tree::Id;
use crate::types::{Machine, Scalar, Shape, Type};

impl Checker<'_> {
    fn number(&self, operand: Id, span: Span) -> Result<Scalar, Fault> {
        let ty = &self.tree[operand].ty;
        let number =
            ty.scalar().filter(|ty| matches!(ty, Scalar::Int | Scalar::Real | Scalar::Machine(_)));
        number
            .cloned()
            .ok_or_else(|| Fault::new(span, format!("expected int or real, but this is {ty}")))
    }

    /// `on_booleans` is the operator that may be meant.
    fn machine_integer(
        &self,
        operand: Id,
        on_booleans: &str,
        span: Span,
    ) -> Result<Machine, Fault> {
        let ty = &self.tree[operand].ty;
        let fault = Fault::new(span, format!("expected a machine integer, but this is {ty}"));
        match ty.scalar() {
            Some(&Scalar::Machine(machine)) => Ok(machine),
            Some(Scalar::Bool) if !on_booleans.is_empty() => {
                Err(fault.with_hint(format!("write `{on_booleans}`")))
            }
            _ => Err(fault),
        }
    }

    pub fn unary(&mut self, op: Unary, operand: Id, span: Span) -> Checked {
        let ty = match op {
            Unary::Not => {
                let hint = "`not` binds tightly: to negate a comparison, write not (a = b)";
                self.require(operand, &Scalar::Bool.into(), span)
                    .map_err(|it| it.with_hint(hint))?;
                Scalar::Bool
            }
            Unary::BitNot => Scalar::Machine(self.machine_integer(operand, "not", span)?),
            Unary::Extract(high, low) => match self.machine_integer(operand, "", span)? {
                machine if high < machine.width => {
                    Scalar::Machine(Machine { width: high - low + 1, ..machine })
                }
                machine => {
                    return Err(Fault::new(
                        span,
                        format!("{} has no bit {high}", Scalar::Machine(machine)),
                    ));
                }
            },
            _ => match (op, self.number(operand, span)?) {
                (Unary::Minus, number) => number,
                (Unary::ToReal, Scalar::Real) | (Unary::ToInt, Scalar::Int) => return Ok(operand),
                (Unary::ToReal, Scalar::Int) => Scalar::Real,
                (Unary::ToInt, _) => Scalar::Int,
                (Unary::ToMachine(machine), Scalar::Int | Scalar::Machine(_)) => {
                    Scalar::Machine(machine)
                }
                (_, number) => {
                    return Err(Fault::new(
                        span,
                        format!("{number} has to be converted to int first"),
                    ));
                }
            },
        };
        self.applied(op, operand, ty, span)
    }

    pub fn binary(&mut self, op: Binary, written: &Expr, left: Id, right: Id) -> Checked {
        use Binary::*;
        let ([left_span, right_span], span) =
            ([0, 1].map(|at| written.operands[at].span), written.span);
        let own = self.type_of(left);
        let ty: Type = match op {
            Equal | Unequal => {
                self.require(right, &own, right_span)?;
                return self.comparison(op, left, right, span);
            }
            _ if self.is_array(left) => {
                return Err(Fault::unsupported(span, format!("`{}` on whole arrays", op.text()))
                    .with_hint(format!(
                        "define the elements, as in c[i] = a[i] {} b[i]",
                        op.text()
                    )));
            }
            Plus | Minus | Times if own.as_table().is_some() => {
                return self.set_operation(op, left, right, written);
            }
            And | Or | Xor | Implies => Scalar::Bool.into(),
            Div | Mod if matches!(*own.shape, Shape::Scalar(Scalar::Machine(_))) => own,
            Div | Mod => Scalar::Int.into(),
            BitAnd | BitOr => Scalar::Machine(self.machine_integer(
                left,
                if op == BitOr { "or" } else { "and" },
                left_span,
            )?)
            .into(),
            BitConcat | ShiftLeft | ShiftRight => {
                let first = self.machine_integer(left, "", left_span)?;
                let second = self.machine_integer(right, "", right_span)?;
                let wanted = if op == BitConcat {
                    Machine { width: second.width, ..first }
                } else {
                    Machine { signed: false, ..first }
                };
                self.require(right, &Scalar::Machine(wanted).into(), right_span)?;
                return self.operation(op, left, right, span);
            }
            _ => self.number(left, left_span)?.into(),
        };
        self.require(left, &ty, left_span)?;
        self.require(right, &ty, right_span)?;
        let is_whole = op == Divide && ty.scalar() != Some(&Scalar::Real);
        self.operation(if is_whole { Div } else { op }, left, right, span)
    }

    /// `#(a, b, c)`
    pub fn at_most_one(&mut self, written: &Expr, operands: &[Id]) -> Checked {
        let span = written.span;
        let (zero, one) = (self.integer(0, span)?, self.integer(1, span)?);
        let mut counted = vec![zero];
        for (&operand, written) in operands.iter().zip(&written.operands) {
            self.require(operand, &Scalar::Bool.into(), written.span)?;
            counted.push(self.choice_of(operand, one, zero, span)?);
        }
        let count = self.junction(Binary::Plus, &counted, span)?;
        self.operation(Binary::AtMost, count, one, span)
    }
}
