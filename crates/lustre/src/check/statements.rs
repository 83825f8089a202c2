//! Checks properties, asserts and queries.

use entail_logic::{Fault, Span};

use super::{Checked, Checker};
use crate::claims::{ClaimKind, Premise, PremiseKind, Stance, Statement};
use crate::syntax::{Binary, Condition, Expr, Form};
use crate::tree::{Id, Kind};
use crate::types::Scalar;

impl<'a> Checker<'a> {
    /// Its label, or else its text.
    pub fn label(&self, written: &Condition) -> String {
        let text = written
            .premise
            .as_ref()
            .map_or(written.value.span, |it| written.value.span.to(it.span));
        written.label.map_or_else(|| self.quote(text), str::to_string)
    }

    /// What follows `provided`, and the whole condition.
    pub fn provided(&mut self, written: &'a Condition<'a>) -> Result<(Option<Id>, Id), Fault> {
        let premise = written.premise.as_ref().map(|it| self.boolean(it)).transpose()?;
        let value = self.boolean(&written.value)?;
        Ok((
            premise,
            premise
                .map_or(Ok(value), |it| self.operation(Binary::Implies, it, value, written.span))?,
        ))
    }

    pub fn state(&mut self, kind: ClaimKind, prefix: &str, written: &'a Condition<'a>) -> Checked {
        let (premise, condition) = self.provided(written)?;
        let stance = match kind {
            ClaimKind::Assert => Stance::Assumed,
            ClaimKind::Assume => Stance::OnInputs,
            ClaimKind::Guarantee | ClaimKind::Ensure => Stance::Guaranteed,
            _ => Stance::Proved,
        };
        let name = format!("{prefix}{}", self.label(written));
        if let Some((premise, span)) = premise.zip(written.premise.as_ref().map(|it| it.span)) {
            self.node.premises.push((Premise { kind: PremiseKind::Provided, span }, premise));
            self.query(
                format!("the premise of {name} is reachable"),
                ClaimKind::NonVacuity,
                premise,
                span,
            )?;
        } else if matches!(stance, Stance::Proved | Stance::Guaranteed)
            && self.tree.roots.contains(&self.tree.nodes.len())
        {
            // A called node's implications may be meant for other callers.
            self.node.premises.extend(self.premise_of(&written.value, condition));
        }
        self.demand(name, kind, stance, condition, written.span).map(|()| condition)
    }

    /// The `a` of `a => b` or `true -> a => b`. With a constant `b`, that it never holds is the claim.
    fn premise_of(&self, written: &Expr, condition: Id) -> Option<(Premise, Id)> {
        match (&written.form, &self.tree[condition].kind) {
            (Form::Arrow, &Kind::Arrow(_, first, rest)) if self.known(first).is_some() => {
                self.premise_of(&written.operands[1], rest)
            }
            (
                Form::Binary(Binary::Implies) | Form::Lazy(Binary::Implies),
                &Kind::Binary(Binary::Implies, premise, then),
            ) if self.known(then).is_none() => Some((
                Premise { kind: PremiseKind::Provided, span: written.operands[0].span },
                premise,
            )),
            _ => None,
        }
    }

    pub fn query(
        &mut self,
        name: String,
        kind: ClaimKind,
        goal: Id,
        span: Span,
    ) -> Result<(), Fault> {
        let never = self.not(goal, span)?;
        self.node.statements.push(Statement {
            clock: self.tree[goal].clock,
            ..Statement::new(name, kind, Stance::Proved, never, span)
        });
        Ok(())
    }

    pub fn reachable(
        &mut self,
        written: &'a Condition<'a>,
        steps: &'a [Option<Expr<'a>>; 2],
    ) -> Result<(), Fault> {
        let (mut goal, mut text) = (vec![self.boolean(&written.value)?], written.value.span);
        for (op, bound) in [Binary::AtLeast, Binary::AtMost].into_iter().zip(steps) {
            let Some(bound) = bound else { continue };
            let (step, number) =
                (self.step_counter(bound.span)?, self.typed(bound, &Scalar::Int.into())?);
            if self.known(number).is_none() {
                return Err(Fault::new(bound.span, "expected a number of steps"));
            }
            goal.push(self.operation(op, step, number, bound.span)?);
            text = text.to(bound.span);
        }
        let goal = self.junction(Binary::And, &goal, written.span)?;
        self.query(
            written.label.map_or_else(|| self.quote(text), str::to_string),
            ClaimKind::Reachable,
            goal,
            written.span,
        )
    }
}
