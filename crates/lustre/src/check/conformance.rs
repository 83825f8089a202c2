//! What it takes for a value to have a type: the bounds of its subranges and the conditions of its
//! refinements, in all its parts.

use entail_logic::{Fault, Span};
use num_bigint::BigInt;

use super::{Checked, Checker};
use crate::claims::{ClaimKind, Stance, Statement};
use crate::syntax::{Binary, Expr, Name, TypeExpr};
use crate::tree::Id;
use crate::types::{Scalar, Shape, Table, TableKind, Type};

#[derive(Clone, Copy)]
pub(super) struct Refinement<'a> {
    /// Where it was written.
    pub scope: usize,
    pub condition: Refined<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Refined<'a> {
    /// With its name for the value.
    Such(Name<'a>, &'a Expr<'a>),
    /// A subrange with a bound that is left open.
    Between([Option<&'a Expr<'a>>; 2]),
}

/// A value and the type that it is declared to have.
pub(super) struct Declared {
    pub name: String,
    pub span: Span,
    pub value: Id,
    pub ty: Type,
    pub stance: Stance,
    /// A constant with a value.
    pub is_defined: bool,
}

impl<'a> Checker<'a> {
    /// States the types of all that has been declared.
    pub fn state_types(&mut self) -> Result<(), Fault> {
        for Declared { name, span, value, ty, stance, is_defined } in
            std::mem::take(&mut self.local.declared)
        {
            for mut statement in self.conformance(value, &ty, &name, span)? {
                match self
                    .known_truth(statement.condition)
                    .filter(|_| is_defined && statement.kind == ClaimKind::Range)
                {
                    Some(true) => continue,
                    Some(false) => {
                        return Err(Fault::new(span, format!("`{}` is false", statement.name)));
                    }
                    None if is_defined => statement.kind = ClaimKind::Type,
                    None => {}
                }
                self.node.statements.push(Statement {
                    stance,
                    clock: self.tree[value].clock,
                    ..statement
                });
            }
        }
        // A condition may have brought streams of its own, or a function's constants.
        if self.local.declared.is_empty() {
            Ok(())
        } else {
            self.deeper(self.node.span, Self::state_types)
        }
    }

    /// Has it proved of a value within an expression.
    pub fn demand_type(
        &mut self,
        value: Id,
        ty: &Type,
        name: &str,
        span: Span,
    ) -> Result<Vec<Id>, Fault> {
        let statements = self.conformance(value, ty, name, span)?;
        let conditions = statements.iter().map(|it| it.condition).collect();
        statements
            .into_iter()
            .try_for_each(|it| self.demand(it.name, it.kind, Stance::Proved, it.condition, span))?;
        Ok(conditions)
    }

    /// `(e: T)`
    pub fn ascription(&mut self, ty: &'a TypeExpr<'a>, written: &Expr, value: Id) -> Checked {
        let (ty, span) = (self.ty(ty)?, written.operands[0].span);
        self.require(value, &ty, span)?;
        self.demand_type(value, &ty, &self.quote(span), written.span).map(|_| value)
    }

    pub fn conformance(
        &mut self,
        value: Id,
        ty: &Type,
        name: &str,
        span: Span,
    ) -> Result<Vec<Statement>, Fault> {
        if !ty.is_constrained {
            return Ok(Vec::new());
        }
        let mut found = match &*ty.shape {
            Shape::Scalar(Scalar::Subrange(low, high)) => {
                vec![self.within_known(value, [low, high], name, span)?]
            }
            Shape::Table(table) => self.table_conformance(value, table, name, span)?,
            _ => self.parts_conformance(value, ty, name, span)?,
        };
        for &refinement in ty.refinements.iter().flat_map(|it| it.iter()) {
            let Refinement { scope, condition } = self.globals.refinements[refinement];
            let guarded = std::mem::take(&mut self.guarded);
            found.push(self.deeper(span, |this| {
                this.in_scope(scope, |this| this.refined(value, condition, name, span))
            })?);
            self.guarded = guarded;
        }
        Ok(found)
    }

    fn refined(
        &mut self,
        value: Id,
        condition: Refined<'a>,
        name: &str,
        span: Span,
    ) -> Result<Statement, Fault> {
        match condition {
            Refined::Such(own, written) => {
                let condition = self.with_name(own, value, |this| this.boolean(written))?;
                let name = format!("{name}: {}", self.quote(written.span));
                Ok(Statement::new(name, ClaimKind::Type, Stance::Proved, condition, span))
            }
            Refined::Between(bounds) => {
                let mut bound = |it: Option<&'a Expr<'a>>| {
                    it.map(|it| Ok((self.expression(it)?, self.quote(it.span)))).transpose()
                };
                let bounds = [bound(bounds[0])?, bound(bounds[1])?];
                self.within(value, bounds, name, span)
            }
        }
    }

    fn within_known(
        &mut self,
        value: Id,
        bounds: [&Option<BigInt>; 2],
        name: &str,
        span: Span,
    ) -> Result<Statement, Fault> {
        let mut bound = |it: &Option<BigInt>| {
            it.as_ref().map(|it| Ok((self.integer(it.clone(), span)?, it.to_string()))).transpose()
        };
        let bounds = [bound(bounds[0])?, bound(bounds[1])?];
        self.within(value, bounds, name, span)
    }

    /// Each bound has its text.
    fn within(
        &mut self,
        value: Id,
        bounds: [Option<(Id, String)>; 2],
        name: &str,
        span: Span,
    ) -> Result<Statement, Fault> {
        let mut sides = Vec::new();
        for (op, bound) in [Binary::AtLeast, Binary::AtMost].into_iter().zip(&bounds) {
            sides.extend(
                bound.as_ref().map(|it| self.operation(op, value, it.0, span)).transpose()?,
            );
        }
        let [low, high] = bounds.map(|bound| bound.map_or("*".into(), |it| it.1));
        let condition = self.junction(Binary::And, &sides, span)?;
        Ok(Statement::new(
            format!("{name} in [{low}, {high}]"),
            ClaimKind::Range,
            Stance::Proved,
            condition,
            span,
        ))
    }

    fn parts_conformance(
        &mut self,
        value: Id,
        ty: &Type,
        name: &str,
        span: Span,
    ) -> Result<Vec<Statement>, Fault> {
        let mut found = Vec::new();
        for (position, (offset, inner)) in
            ty.placed_parts().into_iter().enumerate().filter(|it| it.1.1.is_constrained)
        {
            let (name, guard) = match &*ty.shape {
                Shape::Record(_, fields) => {
                    (format!("{name}.{}", fields[position].0), self.truth(true, span)?)
                }
                Shape::Data(data) => {
                    let field = &data.fields[position - 1];
                    (
                        format!("{name}.{}", field.name),
                        self.is_built_by(value, field.constructor, span)?,
                    )
                }
                _ => (format!("{name}[{position}]"), self.truth(true, span)?),
            };
            let part = self.part(value, offset, inner.clone(), span)?;
            found.extend(self.conformance_if(guard, part, inner, &name, span)?);
        }
        Ok(found)
    }

    fn conformance_if(
        &mut self,
        guard: Id,
        value: Id,
        ty: &Type,
        name: &str,
        span: Span,
    ) -> Result<Vec<Statement>, Fault> {
        let found = self.under_guard(guard, |this| this.conformance(value, ty, name, span))?;
        let guarded = |it: Statement| {
            Ok(Statement::new(
                it.name,
                it.kind,
                it.stance,
                self.implication(guard, it.condition, span)?,
                span,
            ))
        };
        found.into_iter().map(guarded).collect()
    }

    fn table_conformance(
        &mut self,
        value: Id,
        table: &Table,
        name: &str,
        span: Span,
    ) -> Result<Vec<Statement>, Fault> {
        let (binder, found) = self.binding("i", &table.key, span, |this, key| {
            let (mut guard, mut element) =
                (this.is_key(table, key, span)?, this.lookup(value, key, span)?);
            if !matches!(table.kind, TableKind::Array(_)) {
                let is_there = this.contains(value, key, span)?;
                guard = if this.known(guard).is_some() {
                    is_there
                } else {
                    this.operation(Binary::And, guard, is_there, span)?
                };
            }
            let ty = if table.kind == TableKind::Map { table.value() } else { &table.element };
            if table.kind == TableKind::Map {
                element = this.part(element, 1, ty.clone(), span)?;
            }
            let keys = if table.kind == TableKind::Map { "each key of" } else { "each element of" };
            let mut found =
                this.conformance_if(guard, key, &table.key, &format!("{keys} {name}"), span)?;
            found.extend(this.conformance_if(guard, element, ty, &format!("{name}[_]"), span)?);
            Ok(found)
        })?;
        let closed = |it: Statement| {
            Ok(Statement::new(
                it.name,
                it.kind,
                it.stance,
                self.for_all(binder.clone(), it.condition, span)?,
                span,
            ))
        };
        found.into_iter().map(closed).collect()
    }
}
