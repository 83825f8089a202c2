//! Evaluates operands, and fails where C leaves them undefined.

use entail_logic::Span;

use super::Outcome;
use super::machine::{Datum, Machine};
use super::memory::Pointer;
use crate::automaton::{BinaryOp, Scalar, SiteKind, UnaryOp, Word};
use crate::code::{Form, ObjectKind, Sort, Value};
use crate::regions::number;
use crate::{Spec, arithmetic};

impl Machine<'_> {
    #[inline]
    pub fn datum(&mut self, value: &Value) -> Datum {
        match value.sort {
            Sort::Number(_) => Datum::Number(self.number(value)),
            Sort::Pointer => Datum::Pointer(self.pointer(value)),
        }
    }

    #[inline(always)]
    pub fn number(&mut self, value: &Value) -> Word {
        match value.form {
            Form::Constant(word) => word,
            Form::Register(register) => self.state.numbers[register],
            _ => self.compute(value),
        }
    }

    fn compute(&mut self, value: &Value) -> Word {
        let scalar = value.scalar();
        match &value.form {
            Form::Binary(op, both) if both[0].sort == Sort::Pointer => {
                self.relate(*op, both, value.span)
            }
            Form::Binary(op, both) => match (op, self.number(&both[0])) {
                (BinaryOp::And, 0) => 0,
                (BinaryOp::Or, 1) => 1,
                (_, left) => {
                    let right = self.number(&both[1]);
                    self.binary(*op, both[0].scalar(), left, right, value.span)
                }
            },
            Form::Unary(op, operand) => {
                let word = self.number(operand);
                if let (UnaryOp::Negate, Some(span)) = (op, value.span) {
                    self.check(BinaryOp::Subtract, scalar, 0, word, span);
                }
                arithmetic::unary(*op, scalar, word)
            }
            Form::Convert(operand) if operand.sort == Sort::Pointer => {
                let pointer = self.pointer(operand);
                scalar.wrap(self.address(pointer))
            }
            Form::Convert(operand) => {
                arithmetic::cast(operand.scalar(), scalar, self.number(operand))
            }
            Form::Load(pointer) => self.load_number(pointer, scalar, value.span),
            Form::Select(parts) => {
                let chosen = if self.number(&parts[0]) == 0 { 2 } else { 1 };
                self.number(&parts[chosen])
            }
            Form::Size(pointer) => {
                let pointer = self.pointer(pointer);
                self.state.memory.get(pointer).map_or(0, |allocation| allocation.size as Word)
            }
            Form::ToZero(pointer) => self.distance_to_zero(pointer),
            Form::SameObject(both) => {
                (self.pointer(&both[0]).number == self.pointer(&both[1]).number).into()
            }
            _ => unreachable!("the others are leaves or pointers"),
        }
    }

    #[inline]
    fn binary(
        &mut self,
        op: BinaryOp,
        scalar: Scalar,
        left: Word,
        mut right: Word,
        span: Option<Span>,
    ) -> Word {
        if let Some(span) =
            span.filter(|_| !matches!(op, BinaryOp::Equal | BinaryOp::Less | BinaryOp::LessOrEqual))
        {
            self.check(op, scalar, left, right, span);
        }
        if matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight) {
            right &= Word::from(scalar.bits() - 1);
        }
        arithmetic::binary(op, scalar, left, right)
    }

    #[inline]
    fn check(&mut self, op: BinaryOp, scalar: Scalar, left: Word, right: Word, span: Span) {
        let code = self.state.code;
        if arithmetic::divides_by_zero(op, scalar, right) {
            return if code.checks.division {
                self.fail(SiteKind::DivisionByZero, span)
            } else {
                self.stop(Outcome::Stopped)
            };
        }
        if code.checks.shift && arithmetic::is_bad_shift(op, scalar, left, right) {
            return self.fail(SiteKind::Shift, span);
        }
        let overflows = match op {
            _ if !code.checks.overflow => false,
            BinaryOp::ShiftLeft if code.spec == Some(Spec::NoOverflow) => {
                arithmetic::shift_overflows(scalar, left, right & Word::from(scalar.bits() - 1))
            }
            _ => arithmetic::overflows(op, scalar, left, right),
        };
        if overflows {
            self.fail(SiteKind::Overflow, span);
        }
    }

    fn relate(&mut self, op: BinaryOp, [left, right]: &[Value; 2], span: Option<Span>) -> Word {
        let (a, b) = (self.pointer(left), self.pointer(right));
        if let Some(span) = span.filter(|_| {
            a.number != b.number && op != BinaryOp::Equal && self.state.code.checks.memory
        }) {
            self.fail(SiteKind::Memory, span);
        }
        let order = (a.number, a.offset).cmp(&(b.number, b.offset));
        match op {
            BinaryOp::Subtract => a.offset.wrapping_sub(b.offset) as Word,
            BinaryOp::Equal => order.is_eq().into(),
            BinaryOp::Less => order.is_lt().into(),
            _ => order.is_le().into(),
        }
    }

    fn address(&mut self, pointer: Pointer) -> Word {
        self.state.memory.address(pointer).unwrap_or_else(|| {
            self.fail(SiteKind::Limit, Span::default());
            0
        })
    }

    pub fn pointer(&mut self, value: &Value) -> Pointer {
        let mut advanced = |both: &[Value; 2], bytes: i64| {
            let pointer = self.pointer(&both[0]);
            (
                pointer,
                pointer.offset.saturating_add((self.number(&both[1]) as i64).saturating_mul(bytes)),
            )
        };
        match &value.form {
            Form::Moved(both, bytes) => {
                let (pointer, offset) = advanced(both, *bytes);
                Pointer { offset, ..pointer }
            }
            Form::Narrowed(both, bytes) => {
                let (pointer, end) = advanced(both, *bytes);
                let (low, high) = pointer.bounds.unwrap_or((i64::MIN, i64::MAX));
                Pointer { bounds: Some((low.max(pointer.offset), high.min(end))), ..pointer }
            }
            Form::Register(register) => self.state.pointer(*register),
            Form::Object(id) => match &self.state.code.objects[*id] {
                object if matches!(object.kind, ObjectKind::Function(_)) => {
                    Pointer { number: number(*id), ..Pointer::default() }
                }
                object => self.state.pointer(object.handle),
            },
            Form::Load(pointer) => self.load_pointer(pointer, value.span),
            Form::Widened(pointer, bytes) => {
                let pointer = self.pointer(pointer);
                let fits = |&(low, high): &(i64, i64)| {
                    low <= pointer.offset && pointer.offset <= high.saturating_sub(*bytes)
                };
                Pointer { bounds: pointer.bounds.filter(fits), ..pointer }
            }
            Form::Convert(address) => {
                let address = self.number(address);
                self.state.memory.at_address(address)
            }
            Form::Select(parts) => {
                let chosen = if self.number(&parts[0]) == 0 { 2 } else { 1 };
                self.pointer(&parts[chosen])
            }
            Form::Constant(_) => Pointer::default(),
            _ => unreachable!("the others are numbers"),
        }
    }
}
