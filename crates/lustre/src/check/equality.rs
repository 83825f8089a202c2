//! Equality by structure. Two equal values may differ in scalars that mean nothing: the fields of
//! other constructors, the values at absent keys, and what lies outside an array.

use entail_logic::{Fault, Span};

use super::{Checked, Checker};
use crate::syntax::Binary;
use crate::tree::{Id, Kind};
use crate::types::{Shape, Table, TableKind};

impl Checker<'_> {
    /// `=` or `<>`, of values of one type.
    pub fn comparison(&mut self, op: Binary, left: Id, right: Id, span: Span) -> Checked {
        let ty = self.type_of(left);
        if ty.keys == 0 && !ty.has_data {
            return self.operation(op, left, right, span);
        }
        let equal = match &*ty.shape {
            Shape::Table(table) => self.equal_tables(table, left, right, span)?,
            shape => {
                let (lefts, rights) = (self.parts(left, &ty, span)?, self.parts(right, &ty, span)?);
                let mut each = Vec::new();
                for (position, (&a, &b)) in lefts.iter().zip(&rights).enumerate() {
                    let mut same = self.comparison(Binary::Equal, a, b, span)?;
                    if let (Shape::Data(data), Some(field)) = (shape, position.checked_sub(1)) {
                        let has_it =
                            self.is_built_by(left, data.fields[field].constructor, span)?;
                        same = self.implication(has_it, same, span)?;
                    }
                    each.push(same);
                }
                self.junction(Binary::And, &each, span)?
            }
        };
        if op == Binary::Equal { Ok(equal) } else { self.not(equal, span) }
    }

    fn equal_tables(&mut self, table: &Table, left: Id, right: Id, span: Span) -> Checked {
        let (binder, same) = self.binding("i", &table.key, span, |this, key| {
            let (a, b) = (this.lookup(left, key, span)?, this.lookup(right, key, span)?);
            let same = if table.kind == TableKind::Map {
                let (a, b) =
                    (this.parts(a, &table.element, span)?, this.parts(b, &table.element, span)?);
                let (keys, values) = (
                    this.comparison(Binary::Equal, a[0], b[0], span)?,
                    this.comparison(Binary::Equal, a[1], b[1], span)?,
                );
                let values = this.implication(a[0], values, span)?;
                this.operation(Binary::And, keys, values, span)?
            } else {
                this.comparison(Binary::Equal, a, b, span)?
            };
            let counts = this.is_key(table, key, span)?;
            this.implication(counts, same, span)
        })?;
        self.for_all(binder, same, span)
    }

    /// Whether a read can ask for this key.
    pub fn is_key(&mut self, table: &Table, key: Id, span: Span) -> Checked {
        match &table.kind {
            TableKind::Array(size) => self.is_inside(key, size.value, span),
            _ => self.is_canonical(key, span),
        }
    }

    /// Quantifiers keep to these values, so that their variables can be keys as they are.
    pub fn is_canonical(&mut self, variable: Id, span: Span) -> Checked {
        let ty = &self.tree[variable].ty;
        if !ty.has_data || ty.keys > 0 {
            return self.truth(true, span);
        }
        let canonical = self.canonical(variable, span)?;
        self.operation(Binary::Equal, variable, canonical, span)
    }

    /// The one row of scalars that stands for all equal values.
    pub fn as_key(&mut self, value: Id, span: Span) -> Checked {
        match &self.tree[value] {
            it if it.ty.keys > 0 => Err(Fault::unsupported(
                span,
                format!("a key or a choice that depends on a whole {}", it.ty),
            )),
            it if matches!(it.kind, Kind::Bound(_)) => Ok(value),
            _ => self.canonical(value, span),
        }
    }

    fn canonical(&mut self, value: Id, span: Span) -> Checked {
        let ty = self.type_of(value);
        if !ty.has_data {
            return Ok(value);
        }
        let mut parts = self.parts(value, &ty, span)?;
        for (position, part) in parts.iter_mut().enumerate() {
            *part = self.canonical(*part, span)?;
            if let (Shape::Data(data), Some(field)) = (&*ty.shape, position.checked_sub(1)) {
                let field = &data.fields[field];
                let (has_it, blank) = (
                    self.is_built_by(value, field.constructor, span)?,
                    self.blank(&field.ty, span)?,
                );
                *part = self.choice_of(has_it, *part, blank, span)?;
            }
        }
        self.group(&parts, ty, span)
    }
}
