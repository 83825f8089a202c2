//! Lowers declarations: makes objects, as variables or in memory.

use std::ops::Range;

use entail_logic::{Fault, Span};

use super::initialise::Plan;
use super::memory::address;
use super::place::{Location, Place};
use super::scope::{Binding, ObjectState};
use super::types::Type;
use super::{Lowered, Lowering, Origin, Value, hidden};
use crate::automaton::{Action, Expr, Scalar, SiteKind, Variable, VariableId};
use crate::syntax::{Declaration, Declarator, Derived, Expression, Storage};
use crate::token::Name;

fn object(place: &Place, state: ObjectState) -> Binding {
    Binding::Object { place: Box::new(place.clone()), state }
}

impl Lowering<'_> {
    pub(super) fn declaration(&mut self, declaration: &Declaration) -> Lowered<()> {
        let base = self.base(&declaration.base, declaration.span)?;
        for declarator in &declaration.declarators {
            let Some(name) = &declarator.name else { continue };
            let ty = self.derive(base.clone(), &declarator.derived, declarator.span)?;
            // Only an object's own length is evaluated.
            let own = usize::from(declaration.storage != Storage::Typedef);
            for step in declarator.derived.iter().rev().skip(own) {
                if let Derived::Array(Some(length @ Expression { has_effects: true, .. })) = step {
                    return Err(Fault::unsupported(length.span, "a side effect in such a length"));
                }
            }
            let is_global = self.scopes.depth() == 0;
            let binding = match (declaration.storage, ty) {
                (Storage::Typedef, ty) => Binding::Type(ty),
                (_, Type::Function(signature)) => Binding::Function(signature),
                (Storage::Extern, _) if !is_global => match self.scopes.global(name) {
                    Some(binding) => binding.clone(),
                    None => Binding::Refused(Fault::new(
                        declarator.span,
                        format!("`{name}` is never defined"),
                    )),
                },
                (Storage::Automatic, ty) if !is_global => self.automatic(name, declarator, ty)?,
                (storage, ty) => {
                    if let (true, Some(settled)) = (declaration.is_const, &mut self.settled_state) {
                        settled.insert(name.clone());
                    }
                    match self.at_startup(|this| this.lasting(name, declarator, ty, storage)) {
                        Err(fault)
                            if (fault.unsupported || storage == Storage::Extern)
                                && self.check_size(fault.span).is_ok()
                                && self.can_forget(name) =>
                        {
                            Binding::Refused(fault)
                        }
                        other => other?,
                    }
                }
            };
            self.scopes.bind(name, binding);
            self.check_size(declarator.span)?;
        }
        Ok(())
    }

    /// Whether nothing can reach a refused static object but through its name.
    fn can_forget(&self, name: &str) -> bool {
        !matches!(self.scopes.innermost(name), Some(Binding::Object { place, .. }) if matches!(place.at, Location::Memory { .. }))
    }

    fn check_new(&self, name: &str, span: Span) -> Lowered<()> {
        let twice = |_| Err(Fault::new(span, format!("`{name}` is declared twice")));
        self.scopes.innermost(name).map_or(Ok(()), twice)
    }

    fn automatic(
        &mut self,
        name: &Name,
        declarator: &Declarator,
        mut ty: Type,
    ) -> Lowered<Binding> {
        let span = declarator.span;
        self.check_new(name, span)?;
        // The name is in scope within its initialiser, which in turn may fix the type.
        let is_open = matches!(ty, Type::Array(_, None));
        if let (true, Some(_), Some(Derived::Array(Some(_)))) =
            (is_open, &declarator.initialiser, declarator.derived.last())
        {
            let fault = Fault::new(span, "an array of variable length cannot have an initialiser");
            return Err(
                fault.with_hint("a `const` variable is no constant in C; use `#define` or `enum`")
            );
        }
        let early_plan =
            if is_open { self.plan(&mut ty, declarator.initialiser.as_ref())? } else { None };
        let place = self.named_object(name, declarator, ty.clone(), false)?;
        self.note_skippable(&place);
        let in_memory = matches!(place.at, Location::Memory { .. });
        if in_memory {
            self.begin_local(&place, span)?;
        } else if declarator.initialiser.is_none() {
            self.begin_lifetime(&place, span)?;
        }
        self.scopes.bind(
            name,
            object(
                &place,
                if in_memory { ObjectState::Automatic } else { ObjectState::Initialising },
            ),
        );
        let plan =
            if is_open { early_plan } else { self.plan(&mut ty, declarator.initialiser.as_ref())? };
        plan.map_or(Ok(()), |plan| self.initialise(&place, plan, span))?;
        Ok(object(&place, ObjectState::Automatic))
    }

    /// Declares a global or static object, which may have been declared before.
    fn lasting(
        &mut self,
        name: &Name,
        declarator: &Declarator,
        mut ty: Type,
        storage: Storage,
    ) -> Lowered<Binding> {
        let span = declarator.span;
        let plan = self.plan(&mut ty, declarator.initialiser.as_ref())?;
        if plan.as_ref().is_some_and(Plan::has_effects) {
            return Err(Fault::new(span, "a static initialiser must be a constant"));
        }
        let state = match (&plan, storage) {
            (Some(_), _) => ObjectState::Static,
            (None, Storage::Extern) => ObjectState::Extern,
            (None, _) => ObjectState::Tentative,
        };
        let place = match self.scopes.innermost(name).cloned() {
            Some(Binding::Object { place, state: old }) if self.scopes.depth() == 0 => {
                let fits = place.ty == ty
                    || matches!(ty, Type::Array(_, None)) && ty.is_stored_like(&place.ty);
                if !fits || (old, state) == (ObjectState::Static, ObjectState::Static) {
                    self.check_new(name, span)?;
                } else if state == ObjectState::Extern || old == ObjectState::Static {
                    return Ok(object(&place, old));
                }
                *place
            }
            Some(Binding::Refused(fault)) if plan.is_none() => return Err(fault),
            earlier => {
                if !matches!(earlier, Some(Binding::Refused(_))) {
                    self.check_new(name, span)?;
                }
                let place = self.named_object(name, declarator, ty, true)?;
                if state == ObjectState::Extern || matches!(place.at, Location::Memory { .. }) {
                    self.begin_lifetime(&place, span)?;
                }
                place
            }
        };
        self.scopes.bind(name, object(&place, state));
        match plan {
            Some(plan) => {
                if place.ty.scalar().is_some() && !plan.is_literal() {
                    self.zero(&place, span)?;
                }
                self.initialise(&place, plan, span)?;
            }
            None if state == ObjectState::Tentative => self.zero(&place, span)?,
            None => {}
        }
        Ok(object(&place, state))
    }

    pub(super) fn named_object(
        &mut self,
        name: &Name,
        declarator: &Declarator,
        ty: Type,
        lasts: bool,
    ) -> Lowered<Place> {
        let length = match (&ty, declarator.derived.last()) {
            (Type::Array(_, None), Some(Derived::Array(Some(length)))) => {
                let value = self.value(length)?;
                let value = self.integer(value, length.span)?;
                if self.options.checks.memory {
                    self.require(value.like(0).below(&value), true, SiteKind::Memory, length.span);
                }
                let owner = (!lasts).then_some(self.body.function);
                let kept = self.add_variable(Variable {
                    owner,
                    ..hidden(&format!("length_of_{name}"), value.scalar)
                });
                self.emit(Action::Assign(kept, value));
                Some(self.read(kept))
            }
            _ => None,
        };
        self.size(&ty, length.clone(), declarator.span)?;
        let origin = std::ptr::from_ref(declarator) as Origin;
        let place = Place { length, ..self.object(Some(name), Some(origin), ty, lasts) };
        let leaves = self.leaves(&place, declarator.span)?;
        self.scopes.show(name, leaves);
        Ok(place)
    }

    /// Makes room for an object. No edge is added until its lifetime begins.
    pub(super) fn object(
        &mut self,
        name: Option<&str>,
        origin: Option<Origin>,
        ty: Type,
        lasts: bool,
    ) -> Place {
        if origin.is_some_and(|origin| self.escaped.contains(&origin)) {
            let is_fixed = lasts || self.body.runs_once;
            let pointer = if is_fixed { self.fixed_address() } else { self.pointer_temporary() };
            return Place::in_memory(ty, pointer);
        }
        let first = self.variables.len();
        let mut whole =
            hidden(name.unwrap_or(&format!("tmp{}", self.body.locals.len())), Scalar::INT);
        (whole.hidden, whole.owner) = (name.is_none(), (!lasts).then_some(self.body.function));
        self.split(whole, &ty);
        Place { ty, at: Location::Variables { first, index: None, origin }, length: None }
    }

    fn split(&mut self, whole: Variable, ty: &Type) {
        match ty {
            Type::Array(element, length) => {
                let outer = if whole.index.is_some() { whole.length } else { Some(1) };
                let length = outer.zip(*length).map(|(outer, inner)| outer * inner);
                self.split(Variable { index: Some(Scalar::INT), length, ..whole }, element);
            }
            Type::Struct(id) => {
                for field in self.layouts[*id].fields.clone() {
                    let name = format!("{}.{}", whole.name, field.name);
                    self.split(Variable { name, ..whole.clone() }, &field.ty);
                }
            }
            _ => {
                let scalar = ty.scalar().unwrap_or(Scalar::ADDRESS);
                self.add_variable(Variable { scalar, pointer: ty.is_pointer(), ..whole });
            }
        }
    }

    /// The variables of a whole object: none if it is in memory.
    pub(super) fn leaves(&self, place: &Place, span: Span) -> Lowered<Range<VariableId>> {
        let Location::Variables { first, .. } = place.at else { return Ok(0..0) };
        let element = if let Type::Array(element, _) = &place.ty { element } else { &place.ty };
        Ok(first..first + self.extent(element, span)?.leaves)
    }

    pub(super) fn size(&self, ty: &Type, length: Option<Expr>, span: Span) -> Lowered<Expr> {
        match (ty, length) {
            (Type::Array(element, _), Some(length)) => self.bytes(length, element, span),
            _ => Ok(address(self.extent(ty, span)?.size)),
        }
    }

    /// Gives an object arbitrary contents.
    pub(super) fn begin_lifetime(&mut self, place: &Place, span: Span) -> Lowered<()> {
        if let Location::Memory { address, .. } = &place.at {
            self.allocate(address, self.size(&place.ty, place.length.clone(), span)?);
        }
        self.leaves(place, span)?.for_each(|leaf| self.emit(Action::Uninitialised(leaf)));
        Ok(())
    }

    /// A nameless object that holds a value.
    pub(super) fn materialise(&mut self, value: Value, span: Span) -> Lowered<Place> {
        let place = self.object(None, None, value.ty.clone(), false);
        self.set_whole(&place, value, span).map(|()| place)
    }

    /// Begins an object's lifetime with a value for all of it.
    pub(super) fn set_whole(&mut self, place: &Place, value: Value, span: Span) -> Lowered<()> {
        self.begin_local(place, span)?;
        self.fill_arrays(place, span)?;
        self.store(place, value, span)
    }

    /// An array must be set as a whole before its elements are.
    pub(super) fn fill_arrays(&mut self, place: &Place, span: Span) -> Lowered<()> {
        for leaf in self.leaves(place, span)? {
            if self.variables[leaf].index.is_some() {
                self.emit(Action::Fill(leaf, 0));
            }
        }
        Ok(())
    }
}
