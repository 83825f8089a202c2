//! Checks sets and maps, which are tables.

use entail_logic::{Fault, Span};

use super::typing::{key_type, limited};
use super::{Checked, Checker};
use crate::syntax::{Binary, Expr, TypeExpr};
use crate::tree::{ChoiceKind, Id, Kind};
use crate::types::{Table, TableKind, Type};

impl<'a> Checker<'a> {
    fn table(&self, id: Id) -> Table {
        self.tree[id].ty.as_table().expect("it is checked to be a table").clone()
    }

    /// `key` is canonical.
    pub fn lookup(&mut self, table: Id, key: Id, span: Span) -> Checked {
        self.make(Kind::Lookup(table, key), self.table(table).element, span)
    }

    fn entry(&mut self, table: Id, key: Id, span: Span) -> Checked {
        self.make(Kind::Entry(table, key), self.table(table).element, span)
    }

    /// `key` is canonical.
    pub fn store(&mut self, table: Id, key: Id, element: Id, span: Span) -> Checked {
        self.tabulate(&self.type_of(table), span, |this, at| {
            let (is_here, old) =
                (this.operation(Binary::Equal, at, key, span)?, this.entry(table, at, span)?);
            this.choice_of(is_here, element, old, span)
        })
    }

    fn key_of(&mut self, table: Id, key: Id, span: Span) -> Checked {
        self.require(key, &self.table(table).key, span)?;
        self.as_key(key, span)
    }

    fn has_kind(&self, id: Id, kind: &TableKind) -> bool {
        self.tree[id].ty.as_table().is_some_and(|table| table.kind == *kind)
    }

    pub fn is_map(&self, id: Id) -> bool {
        self.has_kind(id, &TableKind::Map)
    }

    /// `{a, b}` was a tuple to Kind 2 before it had sets, so the rest of the text has to tell.
    pub fn braces(
        &mut self,
        ty: Option<&'a TypeExpr<'a>>,
        written: &Expr,
        items: &[Id],
    ) -> Checked {
        let (dialect, span) = (self.file.dialect, written.span);
        if let Some(ty) = ty {
            return self.ty(ty).and_then(|ty| self.blank(&ty.base(), span));
        }
        let key = self.single(items[0], written.operands[0].span)?.base();
        let is_mixed = items.iter().any(|&item| !self.tree[item].ty.fits(&key));
        match (dialect.has_sets || dialect.has_quoted_tuples, is_mixed || dialect.has_tuples) {
            (false, true) => {
                if !is_mixed && dialect.compares_braces {
                    self.warn(
                        Fault::new(
                            span,
                            "this is read as a tuple, but to today's Kind 2 it is a set",
                        )
                        .with_hint("write a tuple as '(a, b)"),
                    );
                }
                self.tuple(written, items)
            }
            (false, false) if items.len() > 1 && !dialect.compares_braces => {
                self.tuple(written, items)
            }
            (false, false) if items.len() > 1 => Err(Fault::new(
                span,
                "this could be a set or, in the older spelling, a tuple",
            )
            .with_hint(
                "write a tuple as '(a, b), or give the set to a stream of a type such as set<int>",
            )),
            _ => {
                let ty = limited(Type::set(key_type(key, span)?), span)?;
                let keys = items.iter().zip(&written.operands);
                let keys = keys.map(|(&item, it)| {
                    self.require(item, &ty.as_table().expect("a set").key, it.span)
                        .and_then(|_| self.as_key(item, it.span))
                });
                keys.collect::<Result<Vec<Id>, Fault>>()
                    .and_then(|keys| self.set_of(&ty, &keys, span))
            }
        }
    }

    /// The keys are canonical.
    pub fn set_of(&mut self, ty: &Type, keys: &[Id], span: Span) -> Checked {
        self.tabulate(ty, span, |this, at| {
            let cases = keys.iter().map(|&key| this.operation(Binary::Equal, at, key, span));
            cases
                .collect::<Result<Vec<Id>, Fault>>()
                .and_then(|it| this.junction(Binary::Or, &it, span))
        })
    }

    pub fn map(
        &mut self,
        ty: Option<&'a TypeExpr<'a>>,
        written: &Expr,
        operands: &[Id],
    ) -> Checked {
        let span = written.span;
        let ty = match ty {
            Some(ty) => self.ty(ty)?.base(),
            None => {
                let [key, value] =
                    [0, 1].map(|at| self.single(operands[at], written.operands[at].span));
                limited(Type::map(key_type(key?, span)?, value?), span)?.base()
            }
        };
        let Table { key, element, .. } =
            ty.as_table().expect("the parser gives it a map's type").clone();
        let values = Type::table(TableKind::Function, key, element.shape.parts()[1].clone());
        let kind = if self.local.in_constant { ChoiceKind::Lasting } else { ChoiceKind::EachStep };
        let name = format!("absent keys #{}", self.tree.choices.len() + 1);
        let values = self.new_choice(name, kind, values, span)?;
        let mut map = self.tabulate(&ty, span, |this, at| {
            let pair = [this.truth(false, span)?, this.entry(values, at, span)?];
            this.group(&pair, element, span)
        })?;
        for (pair, written) in operands.chunks(2).zip(written.operands.chunks(2)) {
            map = self.insert(map, pair, written, span)?;
        }
        Ok(map)
    }

    /// A key and its value.
    pub fn insert(&mut self, map: Id, pair: &[Id], written: &[Expr], span: Span) -> Checked {
        let (table, key) = (self.table(map), self.key_of(map, pair[0], written[0].span)?);
        let pair =
            [self.truth(true, span)?, self.require(pair[1], table.value(), written[1].span)?];
        let element = self.group(&pair, table.element, span)?;
        self.store(map, key, element, span)
    }

    pub fn map_value(&mut self, map: Id, key: Id, span: Span) -> Checked {
        let pair = self.key_of(map, key, span).and_then(|key| self.lookup(map, key, span))?;
        self.part(pair, 1, self.table(map).value().clone(), span)
    }

    /// Of a set or a map. `key` is canonical.
    pub fn contains(&mut self, table: Id, key: Id, span: Span) -> Checked {
        let entry = self.entry(table, key, span)?;
        self.part(entry, 0, crate::types::Scalar::Bool.into(), span)
    }

    pub fn member(&mut self, written: &Expr, key: Id, table: Id) -> Checked {
        if !self.is_map(table) && !self.has_kind(table, &TableKind::Set) {
            let message = format!("expected a set or a map, but this is {}", self.tree[table].ty);
            return Err(Fault::new(written.operands[1].span, message));
        }
        let key = self.key_of(table, key, written.operands[0].span)?;
        self.contains(table, key, written.span)
    }

    /// `+`, `*` or `-`. `left` is a set or a map.
    pub fn set_operation(&mut self, op: Binary, left: Id, right: Id, written: &Expr) -> Checked {
        let (table, span) = (self.table(left), written.span);
        if table.kind == TableKind::Map && op != Binary::Minus {
            return Err(Fault::new(span, format!("maps have no `{}`", op.text())));
        }
        self.require(right, &Type::set(table.key), written.operands[1].span)?;
        self.tabulate(&self.type_of(left), span, |this, at| {
            let (own, mut other) =
                (this.contains(left, at, span)?, this.contains(right, at, span)?);
            if op == Binary::Minus {
                other = this.not(other, span)?;
            }
            let is_there = this.operation(
                if op == Binary::Plus { Binary::Or } else { Binary::And },
                own,
                other,
                span,
            )?;
            let entry = this.entry(left, at, span)?;
            if table.kind == TableKind::Map {
                this.make(Kind::Replace(entry, 0, is_there), table.element, span)
            } else {
                Ok(is_there)
            }
        })
    }
}
