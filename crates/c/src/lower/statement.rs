//! Lowers statements.

use entail_logic::Span;

use super::Lowered;
use super::builder::Builder;
use super::claim::Choice;
use crate::automaton::BinaryOp;
use crate::code::{Operation, Value};
use crate::typed::tree::{Claim, Expression, Loop, ScopeId, Statement, StatementKind, Switch};

impl Builder<'_, '_> {
    pub fn statements(&mut self, statements: &[Statement]) -> Lowered<()> {
        statements.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Statement) -> Lowered<()> {
        let (span, outer) = (statement.span, self.context.choice);
        self.span = span;
        self.note_control(statement);
        match &statement.kind {
            StatementKind::Expression(expression) => self.effect(expression)?,
            StatementKind::Declare(id, initials) => self.declare(*id, initials.as_deref())?,
            StatementKind::Sequence(inner) => self.statements(inner)?,
            StatementKind::Block(scope, inner) => {
                self.open_scope(*scope);
                self.statements(inner)?;
                self.close_scope();
            }
            StatementKind::If(arms, otherwise) => self.if_chain(arms, otherwise.as_deref())?,
            StatementKind::Loop(parts) => self.any_loop(parts, span)?,
            StatementKind::Switch(switch) => self.switch(switch)?,
            StatementKind::Label { id, is_idle_error, invariant } => {
                self.context
                    .idle_labels
                    .extend(is_idle_error.then_some((self.instructions.len(), span)));
                self.head(*id, span, invariant.as_ref())?;
            }
            StatementKind::Goto { id, .. } => self.jump_to(*id),
            StatementKind::Return(value) => {
                let values = value.as_ref().map_or(Ok(Vec::new()), |value| self.evaluate(value))?;
                self.leave(values);
            }
        }
        self.context.choice = outer;
        self.shared.check_size(span)
    }

    fn note_control(&mut self, statement: &Statement) {
        let span = statement.span;
        match statement.kind {
            StatementKind::If(..) | StatementKind::Switch(_)
                if self.context.choice.is_some_and(|it| !it.is_loop) => {}
            StatementKind::If(..) | StatementKind::Switch(_) | StatementKind::Loop(_) => {
                self.probe(span);
                self.context.choice = Some(Choice {
                    span,
                    is_loop: matches!(statement.kind, StatementKind::Loop(_)),
                });
            }
            StatementKind::Return(_) | StatementKind::Goto { is_written: true, .. } => {
                if let StatementKind::Goto { to_error: true, .. } = statement.kind {
                    self.claim(Claim::Error, span);
                }
                self.context.is_unavoidable = false;
                self.context.departures += 1;
            }
            _ => {}
        }
    }

    pub fn statement_expression(
        &mut self,
        scope: ScopeId,
        statements: &[Statement],
        last: Option<&Expression>,
    ) -> Lowered<Vec<Value>> {
        let outer = self.span;
        self.open_scope(scope);
        self.statements(statements)?;
        self.span = last.map_or(outer, |last| last.span);
        let values = last.map_or(Ok(Vec::new()), |last| self.evaluate(last))?;
        let first = self.shared.code.registers.len();
        let values = values.into_iter().map(|value| self.copy(value)).collect();
        self.shared.code.registers[first..].iter_mut().for_each(|copy| copy.leaves_a_scope = true);
        self.close_scope();
        self.span = outer;
        Ok(values)
    }

    fn if_chain(
        &mut self,
        arms: &[(Expression, Statement)],
        otherwise: Option<&Statement>,
    ) -> Lowered<()> {
        let end = self.label();
        for (condition, then) in arms {
            let (yes, no) = (self.label(), self.label());
            self.branch(condition, yes, no)?;
            self.place(yes);
            self.statement(then)?;
            self.emit(Operation::Jump(end));
            self.place(no);
        }
        otherwise.map_or(Ok(()), |otherwise| self.statement(otherwise))?;
        self.place(end);
        Ok(())
    }

    fn head(&mut self, label: usize, span: Span, invariant: Option<&Expression>) -> Lowered<()> {
        let invariant = invariant.map(|invariant| self.value(invariant)).transpose()?;
        self.span = span;
        self.place_head(label, span, invariant);
        Ok(())
    }

    fn any_loop(&mut self, parts: &Loop, span: Span) -> Lowered<()> {
        let leads_in = std::mem::replace(&mut self.leads_in, true);
        self.statements(parts.start.as_slice())?;
        self.leads_in = leads_in;
        let (head, body) = (self.label(), self.label());
        self.head(head, span, parts.invariant.as_ref())?;
        if let Some(condition) = parts.condition.as_ref().filter(|_| !parts.tests_last) {
            self.branch(condition, body, parts.end)?;
        }
        self.place(body);
        let (first, departures) = (self.instructions.len(), self.context.departures);
        self.statement(&parts.body)?;
        self.place(parts.next);
        if let Some(step) = &parts.step {
            (self.span, self.leads_in) = (step.span, true);
            self.effect(step)?;
            self.leads_in = leads_in;
        }
        // Leaks are otherwise looked for where a run ends.
        if self.shared.code.checks.leak
            && departures == self.context.departures
            && self.is_endless(parts, first)
        {
            self.unwritten(|this| this.emit(Operation::FindLeaks));
        }
        match &parts.condition {
            Some(condition) if parts.tests_last => self.branch(condition, head, parts.end)?,
            _ => self.emit(Operation::Jump(head)),
        }
        self.place(parts.end);
        Ok(())
    }

    fn is_endless(&self, parts: &Loop, first: usize) -> bool {
        let mut operations = self.instructions[first..].iter().map(|it| &it.operation);
        parts.condition.as_ref().is_none_or(|it| it.as_constant() == Some(1))
            && !operations.any(|it| matches!(it, Operation::Jump(target) if *target == parts.end))
    }

    fn switch(&mut self, switch: &Switch) -> Lowered<()> {
        self.span = switch.value.span;
        let mut value = self.value(&switch.value)?;
        if !value.operands().is_empty() {
            value = self.keep(value);
        }
        for &(low, high, label, span) in &switch.cases {
            let (low, high) = (value.like(low), value.like(high));
            let matches = if low.as_constant() == high.as_constant() {
                value.clone().binary(BinaryOp::Equal, low)
            } else {
                let above = low.binary(BinaryOp::LessOrEqual, value.clone());
                above.binary(BinaryOp::And, value.clone().binary(BinaryOp::LessOrEqual, high))
            };
            let (taken, next) = (self.label(), self.label());
            self.span = span;
            self.fork(matches, taken, next, true);
            self.place(taken);
            self.jump_to(label);
            self.place(next);
        }
        self.jump_to(switch.default.unwrap_or(switch.end));
        self.statement(&switch.body)?;
        self.place(switch.end);
        Ok(())
    }
}
