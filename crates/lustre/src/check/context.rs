//! What stands around an expression: quantifiers, the indices of arrays, and lazy guards. What the
//! expression demands or assumes holds for all values of these, and only where the guards hold.

use entail_logic::{Fault, Span};

use super::{Checked, Checker};
use crate::claims::{ClaimKind, Stance, Statement};
use crate::limits;
use crate::syntax::Binary;
use crate::tree::{Binder, Id, Kind};
use crate::types::Type;

#[derive(Clone)]
pub(super) enum Enclosing {
    /// With its variable.
    Binder(Binder, Id),
    /// Where the variables or fields within it mean something.
    Guard(Id),
    /// The guard of a lazy operand, where it cannot be a clock.
    Lazy(Id),
}

impl Checker<'_> {
    fn enclosed<T>(
        &mut self,
        enclosing: Enclosing,
        work: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.local.context.push(enclosing);
        work(self).inspect(|_| drop(self.local.context.pop()))
    }

    /// `work` gets the variable.
    pub fn binding<T>(
        &mut self,
        name: &str,
        ty: &Type,
        span: Span,
        work: impl FnOnce(&mut Self, Id) -> Result<T, Fault>,
    ) -> Result<(Binder, T), Fault> {
        let binder = Binder { level: self.local.binders, name: name.to_string(), ty: ty.base() };
        self.local.binders += 1;
        limits::within(
            self.local.binders,
            limits::BINDERS,
            "nested quantifiers and indices",
            span,
        )?;
        let variable = self.make(Kind::Bound(binder.level), binder.ty.clone(), span)?;
        let result = self
            .enclosed(Enclosing::Binder(binder.clone(), variable), |this| work(this, variable))?;
        self.local.binders -= 1;
        Ok((binder, result))
    }

    pub fn under_guard<T>(
        &mut self,
        guard: Id,
        work: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.enclosed(Enclosing::Guard(guard), work)
    }

    /// Runs `work` on a lazy operand. Its delays and calls take only the steps at which it counts.
    pub fn only_if<T>(
        &mut self,
        guard: Id,
        work: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        if self.is_open(guard) || self.local.specialization.is_none() {
            return self.enclosed(Enclosing::Lazy(guard), work);
        }
        let clock = self.clock_when(guard);
        self.on_clock(clock, work)
    }

    /// The table of this type that has the element that `work` gives for each key.
    pub fn tabulate(
        &mut self,
        ty: &Type,
        span: Span,
        work: impl FnOnce(&mut Self, Id) -> Checked,
    ) -> Checked {
        let key = &ty.as_table().expect("only tables are tabulated").key;
        let (binder, element) = self.binding("i", key, span, work)?;
        self.make(Kind::Tabulate(binder, element), ty.clone(), span)
    }

    pub fn for_all(&mut self, binder: Binder, condition: Id, span: Span) -> Checked {
        match self.tree[condition].loose & (1 << binder.level) {
            0 => Ok(condition),
            _ => self.make(Kind::ForAll(binder, condition), self.type_of(condition), span),
        }
    }

    /// The variables of the binders around the expression that have their bit in `levels`.
    pub fn bound_variables(&self, levels: u64) -> Vec<Id> {
        let variable =
            |it: &Enclosing| if let Enclosing::Binder(_, id) = it { Some(*id) } else { None };
        self.local
            .context
            .iter()
            .filter_map(variable)
            .filter(|&it| self.tree[it].loose & levels != 0)
            .collect()
    }

    pub fn has_guard(&self) -> bool {
        self.local.context.iter().any(|it| matches!(it, Enclosing::Guard(guard) | Enclosing::Lazy(guard) if self.known(*guard).is_none()))
    }

    pub fn has_lazy_guard(&self) -> bool {
        self.local.context.iter().any(|it| matches!(it, Enclosing::Lazy(_)))
    }

    /// Whether a guard around the expression says so in these words.
    pub fn is_given(&self, condition: Id) -> bool {
        // Under `pre`, any other guard is of another step than the expression.
        let guard = |it: &Enclosing| match *it {
            Enclosing::Lazy(guard) => Some(guard),
            Enclosing::Guard(guard) if self.tree[guard].constant => Some(guard),
            _ => None,
        };
        let mut facts: Vec<Id> = self.local.context.iter().filter_map(guard).collect();
        facts.extend(self.ancestors(self.local.clock).map(|it| self.node.clock(it).condition));
        let wanted = self.spelling(condition);
        while let Some(fact) = facts.pop() {
            match self.tree[fact].kind {
                _ if self.spelling(fact) == wanted => return true,
                Kind::Binary(Binary::And, left, right) => facts.extend([left, right]),
                _ => {}
            }
        }
        self.known_truth(condition) == Some(true)
    }

    /// States a condition that arises in an expression.
    pub fn demand(
        &mut self,
        name: String,
        kind: ClaimKind,
        stance: Stance,
        mut condition: Id,
        span: Span,
    ) -> Result<(), Fault> {
        let clock = self.clock_of(condition);
        for enclosing in self.local.context.clone().into_iter().rev() {
            condition = match enclosing {
                Enclosing::Guard(guard) | Enclosing::Lazy(guard) => {
                    self.implication(guard, condition, span)?
                }
                Enclosing::Binder(binder, _) => self.for_all(binder, condition, span)?,
            };
        }
        self.node
            .statements
            .push(Statement { clock, ..Statement::new(name, kind, stance, condition, span) });
        Ok(())
    }
}
