//! Checks declarations, and binds their names.

use entail_logic::{Fault, Span};

use super::link::{Static, Symbol};
use super::scope::Binding;
use super::tree::{Expression, Initial, Kind, Statement, StatementKind, VariableId};
use super::types::{Length, Shape, Type};
use super::{Checker, Typed};
use crate::automaton::Scalar;
use crate::syntax::{Base, Declaration, Declarator, Initialiser, Storage};
use crate::token::Name;

impl Checker<'_> {
    /// What is done when a run gets to it.
    pub(super) fn declaration(&mut self, declaration: &Declaration) -> Typed<Vec<Statement>> {
        let Declaration { storage, base, declarators, span } = declaration;
        // `struct s;` hides an outer `struct s`.
        if let (Base::Struct { tag: Some(tag), is_union, fields: None, .. }, []) =
            (base, &declarators[..])
            && self.file.tags.get_here(tag).is_none()
        {
            self.new_record(Some(tag), *is_union);
        }
        let (first, mut done) = (self.lengths.len(), Vec::new());
        let base = self.base(base, *span)?;
        done.extend(self.lengths.drain(first..).map(StatementKind::Expression));
        for declarator in declarators {
            let Some(name) = declarator.name.as_ref().filter(|_| declarator.width.is_none()) else {
                return Err(Fault::new(declarator.span, "a bit-field must be a member"));
            };
            let ty = self.derive(base.clone(), declarator)?;
            done.extend(self.lengths.drain(first..).map(StatementKind::Expression));
            match storage {
                Storage::Typedef => self.define_type(name, ty, declarator),
                _ if let Shape::Function(signature) = &ty.shape => {
                    self.file
                        .prototypes
                        .extend((!signature.parameters.is_empty()).then(|| name.clone()));
                    self.file.names.bind(name, Binding::Function(ty));
                }
                Storage::Automatic if self.frame.is_in_function() => {
                    done.push(self.local(name, ty, declarator)?);
                }
                _ => done.extend(self.static_object(name, ty, declarator, *storage)?),
            }
        }
        Ok(done.into_iter().map(|kind| Statement { kind, span: *span }).collect())
    }

    fn define_type(&mut self, name: &Name, mut ty: Type, declarator: &Declarator) {
        if !declarator.attributes.aligned.is_empty() {
            ty = Shape::Unsupported("the attribute `aligned` on a `typedef`").into();
        } else if let Shape::Record(id) = ty.shape {
            self.layouts.records[id].name.get_or_insert_with(|| name.to_string());
        }
        self.file.names.bind(name, Binding::Type(ty));
    }

    pub(super) fn bind_new(&mut self, name: &Name, ty: Type, span: Span) -> Typed<VariableId> {
        if self.file.names.get_here(name).is_some() && !name.is_empty() {
            return Err(Fault::new(span, format!("`{name}` is declared twice")));
        }
        let id = self.add_variable(name.clone(), ty, span);
        self.file.names.bind(name, Binding::Variable(id));
        Ok(id)
    }

    fn local(&mut self, name: &Name, ty: Type, declarator: &Declarator) -> Typed<StatementKind> {
        let span = declarator.span;
        let id = self.bind_new(name, ty, span)?;
        self.frame.declare(id);
        let initials =
            declarator.initialiser.as_ref().map(|it| self.initialise(id, it)).transpose()?;
        let variable = &self.variables[id];
        self.check_sized(&variable.ty, span)?;
        self.check_supported(variable.ty.innermost(), span)?;
        // Its own initialiser uses it, so it must exist before.
        if variable.uses.at_all {
            self.frame.hoist(id);
        }
        Ok(StatementKind::Declare(id, initials))
    }

    fn static_object(
        &mut self,
        name: &Name,
        ty: Type,
        declarator: &Declarator,
        storage: Storage,
    ) -> Typed<Option<StatementKind>> {
        let span = declarator.span;
        if ty.has_variable_size() {
            return Err(Fault::new(span, "a static array needs a constant length"));
        }
        let is_local = storage == Storage::Static && self.frame.is_in_function();
        let id =
            if is_local { self.bind_new(name, ty, span)? } else { self.global(name, ty, span)? };
        self.variables[id].is_static = true;
        match (&declarator.initialiser, self.statics.get(&id)) {
            (Some(_), Some(Static { has_initialiser: true, .. })) => {
                return Err(Fault::new(span, format!("`{name}` is defined twice")));
            }
            (None, known) if known.is_some() || storage == Storage::Extern => {}
            (initialiser, _) => {
                self.define_static(id, initialiser.as_ref(), storage == Storage::Static)?
            }
        }
        Ok(is_local.then_some(StatementKind::Declare(id, None)))
    }

    fn global(&mut self, name: &Name, ty: Type, span: Span) -> Typed<VariableId> {
        let id = match self.file.globals.get(name) {
            Some(&id) if !self.variables[id].ty.is_compatible(&ty) => {
                return Err(Fault::new(span, format!("`{name}` was declared with another type")));
            }
            Some(&id) if matches!(ty.shape, Shape::Array(_, Length::Unknown)) => id,
            Some(&id) => {
                self.variables[id].ty = ty;
                id
            }
            None => self.add_variable(name.clone(), ty, span),
        };
        self.variables[id].is_global = true;
        self.file.globals.insert(name.clone(), id);
        self.file.names.bind(name, Binding::Variable(id));
        Ok(id)
    }

    pub(super) fn define_static(
        &mut self,
        id: VariableId,
        initialiser: Option<&Initialiser>,
        is_private: bool,
    ) -> Typed<()> {
        self.variables[id].is_static = true;
        let (first, has_initialiser) = (self.mentions.len(), initialiser.is_some());
        let (initials, order, mentions) = (Ok(Vec::new()), 0, Vec::new());
        self.statics.insert(id, Static { initials, has_initialiser, is_private, order, mentions });
        let initials = initialiser.map_or(Ok(Vec::new()), |it| {
            self.initialise(id, it)?.into_iter().map(|it| self.static_initial(it)).collect()
        });
        let initials = match initials {
            Err(fault) if !fault.unsupported => return Err(fault),
            other => other,
        };
        self.definitions += 1;
        let (order, mentions) = (self.definitions, self.mentions.split_off(first));
        self.statics.insert(id, Static { initials, has_initialiser, is_private, order, mentions });
        Ok(())
    }

    /// The object of a string literal. Equal ones are the same, as in gcc.
    pub(super) fn literal(&mut self, bytes: &[u8], span: Span) -> Expression {
        let id = self.literals.get(bytes).copied().unwrap_or_else(|| {
            let ty = Type::from(Scalar::CHAR).array_of(Length::Fixed(bytes.len() as u64));
            let id = self.add_variable("".into(), ty, span);
            (self.variables[id].is_static, self.variables[id].text) =
                (true, Some((bytes.to_vec(), 0)));
            let (initials, mentions) = (Ok(characters(bytes, 0, span).collect()), Vec::new());
            self.statics.insert(
                id,
                Static { initials, has_initialiser: true, is_private: true, order: 0, mentions },
            );
            self.literals.insert(bytes.to_vec(), id);
            id
        });
        self.mentions.push(Symbol::Static(id));
        Expression::new(Kind::Variable(id), self.variables[id].ty.clone(), span)
    }

    /// A variable of ours, for the scope at hand.
    pub(super) fn temporary(&mut self, ty: Type, span: Span) -> VariableId {
        let id = self.add_variable("".into(), ty, span);
        self.frame.hoist(id);
        id
    }

    pub(super) fn variable(&self, id: VariableId, span: Span) -> Expression {
        Expression::new(Kind::Variable(id), self.variables[id].ty.clone(), span)
    }

    pub(super) fn get(&self, id: VariableId, span: Span) -> Expression {
        let ty = self.variables[id].ty.unqualified();
        Expression::new(Kind::Read(Box::new(self.variable(id, span))), ty, span)
    }

    pub(super) fn set(
        &mut self,
        id: VariableId,
        value: Expression,
        span: Span,
    ) -> Typed<Expression> {
        self.assign(self.variable(id, span), value, false, span)
    }
}

/// Those that are not zero.
pub(super) fn characters(bytes: &[u8], offset: u64, span: Span) -> impl Iterator<Item = Initial> {
    (offset..).zip(bytes).filter(|(_, byte)| **byte != 0).map(move |(offset, &byte)| {
        let value = Kind::Constant(Scalar::CHAR.wrap(byte.into()));
        Initial { offset, bits: None, value: Expression::new(value, Scalar::CHAR.into(), span) }
    })
}
