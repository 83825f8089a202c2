//! The names of a node, a contract or a binder. They hide the global ones.

use std::hash::BuildHasher;

use entail_logic::Fault;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Checked, Checker, circular, declared_twice};
use crate::syntax::{Constant, Name};
use crate::tree::Id;
use crate::types::Type;

/// None is ever dropped: a refinement type is read where it was written, once all names are there.
#[derive(Clone, Default)]
pub(super) struct Scope<'a> {
    pub values: FxHashMap<String, Id>,
    types: Vec<(&'a str, Type)>,
    /// Those that are not among the values yet. `None` while one is being checked.
    constants: FxHashMap<&'a str, Option<&'a Constant<'a>>>,
    parent: Option<usize>,
    /// The node whose streams its values may read.
    node: usize,
}

impl<'a> Checker<'a> {
    fn add_scope(&mut self, scope: Scope<'a>) -> usize {
        self.scopes.push(Scope { node: self.tree.nodes.len(), ..scope });
        self.scopes.len() - 1
    }

    /// One that has only these type parameters.
    pub fn new_scope(&mut self, parameters: &[Name<'a>], types: &[Type]) -> usize {
        let types = parameters.iter().map(|name| name.text).zip(types.iter().cloned()).collect();
        self.add_scope(Scope { types, ..Scope::default() })
    }

    /// One whose names hide those of `parent`.
    pub fn inner_scope(&mut self, parent: usize) -> usize {
        self.add_scope(Scope { parent: Some(parent), ..Scope::default() })
    }

    /// One in which the names of `original` cannot be declared again.
    pub fn copied_scope(&mut self, original: usize) -> usize {
        self.add_scope(self.scopes[original].clone())
    }

    pub fn in_scope<T>(&mut self, scope: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = work(self);
        self.scope = outer;
        result
    }

    /// Runs `work` where the name stands for the value.
    pub fn with_name<T>(&mut self, name: Name, value: Id, work: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.inner_scope(self.scope);
        self.scopes[scope].values.insert(name.text.to_string(), value);
        self.in_scope(scope, work)
    }

    pub fn bind(&mut self, name: Name, value: Id) -> Result<(), Fault> {
        let earlier = self.scopes[self.scope].values.insert(name.text.to_string(), value);
        earlier.map_or(Ok(()), |_| Err(declared_twice(name)))
    }

    fn enclosing_scopes(&self) -> impl Iterator<Item = &Scope<'a>> {
        std::iter::successors(Some(&self.scopes[self.scope]), |it| Some(&self.scopes[it.parent?]))
    }

    pub fn local_value(&self, name: &str) -> Option<Id> {
        self.enclosing_scopes().find_map(|scope| scope.values.get(name).copied())
    }

    pub fn type_parameter(&self, name: &str) -> Option<Type> {
        let mut parameters = self.enclosing_scopes().flat_map(|scope| &scope.types);
        parameters.find(|it| it.0 == name).map(|it| it.1.clone())
    }

    /// Tells the type arguments here from others, also by their refinements.
    pub fn instantiation(&self) -> u64 {
        FxBuildHasher
            .hash_one(self.enclosing_scopes().flat_map(|scope| &scope.types).collect::<Vec<_>>())
    }

    /// They may be declared in any order.
    pub fn local_constants(
        &mut self,
        all: impl IntoIterator<Item = &'a Constant<'a>> + Clone,
    ) -> Result<(), Fault> {
        for constant in all.clone() {
            if self.scopes[self.scope]
                .constants
                .insert(constant.name.text, Some(constant))
                .is_some()
            {
                return Err(declared_twice(constant.name));
            }
        }
        all.into_iter().try_for_each(|constant| self.settle_constant(constant.name.text))
    }

    /// Checks the local constant of this name, if that is still to be done.
    pub fn settle_constant(&mut self, name: &str) -> Result<(), Fault> {
        let mut scopes = std::iter::successors(Some(self.scope), |&it| self.scopes[it].parent);
        let scope = scopes.find(|&it| {
            self.scopes[it].constants.contains_key(name)
                || self.scopes[it].values.contains_key(name)
        });
        let Some((scope, Some(constant))) =
            scope.map(|it| (it, self.scopes[it].constants.get_mut(name).and_then(Option::take)))
        else {
            return Ok(());
        };
        let value = self.deeper(constant.name.span, |this| {
            this.in_scope(scope, |this| this.constant(constant))
        })?;
        self.scopes[scope].constants.remove(name);
        self.in_scope(scope, |this| this.bind(constant.name, value))
    }

    pub fn named(&mut self, name: Name<'a>) -> Checked {
        self.settle_constant(name.text)?;
        let found =
            self.enclosing_scopes().find_map(|it| Some((*it.values.get(name.text)?, it.node)));
        match found {
            // As in `const n = n + 1`, a constant's own name is the global one.
            None if self.enclosing_scopes().any(|it| it.constants.contains_key(name.text))
                && !self.globals.constants.contains_key(name.text) =>
            {
                Err(circular(name))
            }
            None => self.global_value(name),
            Some((value, node))
                if node != self.tree.nodes.len() && self.tree[value].is_local
                    || self.tree[value].loose >> self.local.binders > 0 =>
            {
                Err(Fault::unsupported(
                    name.span,
                    "a type argument that speaks of its caller's streams",
                ))
            }
            Some((value, _)) => Ok(value),
        }
    }
}
