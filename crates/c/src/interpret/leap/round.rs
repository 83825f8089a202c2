//! Notes the conditions of a round, just before the machine carries out each instruction.

use super::conditions::{Condition, Need};
use crate::automaton::{BinaryOp, Scalar, UnaryOp, Word};
use crate::code::{Callee, Form, Operation, RegisterId, Sort, Value};
use crate::interpret::machine::Machine;
use crate::interpret::memory::Pointer;

#[derive(Default)]
pub(super) struct Round {
    pub conditions: Vec<Condition>,
    /// Each load and store, and whether it is a store.
    pub accesses: Vec<(Pointer, Sort, bool)>,
}

impl Round {
    /// `None` for an instruction that no leap can stand for. Operands are evaluated in the machine's
    /// own order, and to evaluate one again changes nothing.
    pub fn note(&mut self, machine: &mut Machine) -> Option<()> {
        let (code, (function, position)) = (machine.state.code, machine.state.at);
        let operation = &code.functions[function].instructions[position].operation;
        for operand in operation.operands() {
            self.note_value(machine, operand)?;
        }
        let sort = |register: &RegisterId| code.registers[*register].sort;
        match operation {
            Operation::Assign(..) | Operation::Evaluate(_) | Operation::Jump(_) => {}
            Operation::Branch { condition, .. }
            | Operation::Require(condition, ..)
            | Operation::Assume(condition) => self.need(machine, Need::Constant, &[condition]),
            Operation::Store { pointer, value, .. } if value.sort != Sort::Pointer => {
                self.accesses.push((machine.pointer(pointer), value.sort, true));
            }
            // Nothing may be converted on its way in or out.
            Operation::Call { callee: Callee::Direct(callee), arguments, results } => {
                let callee = &code.functions[*callee];
                let mut inward = callee.parameters.iter().zip(arguments);
                let mut outward = callee.results.iter().zip(results);
                (inward.all(|(to, from)| sort(to) == from.sort)
                    && outward.all(|(from, to)| sort(from) == sort(to)))
                .then_some(())?;
            }
            Operation::Return => {}
            _ => return None,
        }
        Some(())
    }

    fn note_value(&mut self, machine: &mut Machine, value: &Value) -> Option<()> {
        let (operands, checks) = (value.operands(), machine.state.code.checks);
        let Some((first, mut rest)) = operands.split_first() else { return Some(()) };
        self.note_value(machine, first)?;
        if matches!(value.form, Form::Select(_) | Form::Binary(BinaryOp::And | BinaryOp::Or, _)) {
            self.need(machine, Need::Constant, &[first]);
            rest = match (&value.form, machine.number(first)) {
                (Form::Select(_), 0) => &rest[1..],
                (Form::Select(_), _) => &rest[..1],
                (Form::Binary(BinaryOp::And, _), 0) | (Form::Binary(BinaryOp::Or, _), 1) => {
                    return Some(());
                }
                _ => rest,
            };
        }
        rest.iter().try_for_each(|operand| self.note_value(machine, operand))?;
        let is_integer = |it: &Value| matches!(it.sort, Sort::Number(Scalar::Int { .. }));
        let may_fail = value.span.is_some() && first.scalar().is_signed();
        match value.form {
            Form::Select(_) => {}
            Form::ToZero(_) => return None,
            Form::Load(_) => self.accesses.push((machine.pointer(first), value.sort, false)),
            Form::Binary(op, _) if is_integer(first) => {
                let is_on = checks.overflow || op == BinaryOp::ShiftLeft && checks.shift;
                self.need(machine, Need::Operator(op, may_fail && is_on), &[first, &rest[0]]);
            }
            Form::Unary(UnaryOp::Complement, _) if is_integer(first) => {}
            Form::Unary(UnaryOp::Negate, _) if is_integer(first) => {
                let need = Need::Operator(BinaryOp::Subtract, may_fail && checks.overflow);
                self.need(machine, need, &[&first.like(0), first]);
            }
            Form::Convert(_) if is_integer(first) && value.sort == Sort::Number(Scalar::Bool) => {
                self.need(machine, Need::Operator(BinaryOp::Equal, false), &[first]);
            }
            Form::Convert(_) if is_integer(first) && is_integer(value) => {
                if value.scalar().bits() > first.scalar().bits() {
                    self.need(machine, Need::Exact, &[first]);
                }
            }
            // So no pointer changes from round to round.
            _ => {
                for number in operands.iter().filter(|it| it.sort != Sort::Pointer) {
                    self.need(machine, Need::Constant, &[number]);
                }
            }
        }
        // A load may draw a value, or an operator fail, before the next operand is looked at.
        machine.datum(value);
        Some(())
    }

    /// A second operand that is left out is 0.
    fn need(&mut self, machine: &mut Machine, need: Need, values: &[&Value]) {
        let operands: [Word; 2] =
            [0, 1].map(|side| values.get(side).map_or(0, |it| machine.number(it)));
        self.conditions.push(Condition { need, scalar: values[0].scalar(), operands });
    }
}
