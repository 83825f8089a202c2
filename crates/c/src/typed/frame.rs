//! The scopes and labels of the function that is being checked.

use std::collections::BTreeMap;

use entail_logic::{Fault, Span};
use rustc_hash::FxHashMap;

use super::Typed;
use super::tree::{FunctionId, LabelId, Scope, ScopeId, VariableId};
use super::types::Type;
use crate::automaton::Scalar;
use crate::token::Name;

#[derive(Default)]
pub(super) struct Frame {
    /// `None` at the top of a file.
    pub function: Option<FunctionId>,
    /// In the library: the type that the function works on.
    pub element: Option<Type>,
    /// Points to the arguments for `...`.
    pub rest: Option<VariableId>,
    /// Lengths are not evaluated there.
    pub in_prototype: bool,
    /// Within the condition of an assertion or an assumption.
    pub in_claim: bool,
    pub breaks: Option<LabelId>,
    pub continues: Option<LabelId>,
    pub switches: Vec<Cases>,
    pub scopes: Vec<Scope>,
    pub labels: Vec<ScopeId>,
    open: Vec<OpenScope>,
    /// Each with its first use, for as long as it is not defined.
    named: FxHashMap<Name, (LabelId, Option<Span>)>,
}

struct OpenScope {
    id: ScopeId,
    /// Those that a label would make it necessary to hoist.
    declared: Vec<VariableId>,
    has_labels: bool,
}

pub(super) struct Cases {
    pub scalar: Scalar,
    /// How many scopes are open around the `switch`.
    pub depth: usize,
    /// By the least value: the greatest, the label and its place.
    pub ranges: BTreeMap<i128, (i128, LabelId, Span)>,
    pub default: Option<LabelId>,
}

impl Frame {
    pub fn of(function: FunctionId, element: Option<Type>) -> Frame {
        Frame { function: Some(function), element, ..Frame::default() }
    }

    pub fn is_in_function(&self) -> bool {
        self.function.is_some()
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    fn scope(&self) -> Option<ScopeId> {
        self.open.last().map(|it| it.id)
    }

    pub fn open(&mut self) -> ScopeId {
        let id = self.scopes.len();
        self.scopes.push(Scope { parent: self.scope(), hoisted: Vec::new() });
        self.open.push(OpenScope { id, declared: Vec::new(), has_labels: false });
        id
    }

    pub fn close(&mut self) {
        if let Some(scope) = self.open.pop().filter(|scope| scope.has_labels) {
            self.scopes[scope.id].hoisted.extend(scope.declared);
        }
    }

    pub fn declare(&mut self, variable: VariableId) {
        // Nothing can skip or repeat what a function declares before its first label or `goto`.
        let is_settled = self.open.len() == 1 && self.named.is_empty();
        if let Some(scope) = self.open.last_mut().filter(|_| !is_settled) {
            scope.declared.push(variable);
        }
    }

    pub fn hoist(&mut self, variable: VariableId) {
        if let Some(scope) = self.scope() {
            self.scopes[scope].hoisted.push(variable);
        }
    }

    pub fn new_label(&mut self) -> LabelId {
        self.labels.push(self.scope().unwrap_or(0));
        self.labels.len() - 1
    }

    /// A label that is jumped to from outside the scopes deeper than `depth`.
    pub fn enter_from(&mut self, depth: usize) {
        self.open[depth..].iter_mut().for_each(|scope| scope.has_labels = true);
    }

    pub fn use_label(&mut self, name: &Name, span: Span) -> LabelId {
        if !self.named.contains_key(name) {
            let id = self.new_label();
            self.named.insert(name.clone(), (id, Some(span)));
        }
        self.named[name].0
    }

    pub fn define_label(&mut self, name: &Name, span: Span) -> Typed<LabelId> {
        let id = self.use_label(name, span);
        if self.named.insert(name.clone(), (id, None)).is_some_and(|it| it.1.is_none()) {
            return Err(Fault::new(span, format!("the label `{name}` is defined twice")));
        }
        self.labels[id] = self.scope().unwrap_or(0);
        self.enter_from(0);
        Ok(id)
    }

    pub fn check_labels(&self) -> Typed<()> {
        let missing = self.named.iter().filter_map(|(name, label)| Some((label.1?, name)));
        missing.min_by_key(|(span, _)| span.start).map_or(Ok(()), |(span, name)| {
            Err(Fault::new(span, format!("there is no label `{name}`")))
        })
    }
}
