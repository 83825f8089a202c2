//! The names that are in force at a place in a script.

use crate::{FunctionId, Sort};
use rustc_hash::FxHashMap;

pub(super) enum SortMeaning {
    Declared {
        arity: usize,
    },
    /// The body holds `sorts::parameter(i)` for each parameter.
    Alias {
        arity: usize,
        body: Sort,
    },
}

enum Entry {
    Function(String),
    Sort(String),
}

#[derive(Default)]
pub(super) struct Scope {
    functions: FxHashMap<String, Vec<FunctionId>>,
    sorts: FxHashMap<String, SortMeaning>,
    /// The innermost binding is last.
    variables: FxHashMap<String, Vec<Sort>>,
    /// What was declared at which level of `push`.
    trail: Vec<(usize, Entry)>,
    pub level: usize,
}

impl Scope {
    pub fn functions(&self, name: &str) -> &[FunctionId] {
        self.functions.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn add_function(&mut self, name: &str, id: FunctionId) {
        self.functions.entry(name.into()).or_default().push(id);
        self.trail.push((self.level, Entry::Function(name.into())));
    }

    pub fn sort(&self, name: &str) -> Option<&SortMeaning> {
        self.sorts.get(name)
    }

    pub fn add_sort(&mut self, name: &str, meaning: SortMeaning) {
        self.sorts.insert(name.into(), meaning);
        self.trail.push((self.level, Entry::Sort(name.into())));
    }

    /// Forgets what was declared above the present level.
    pub fn forget_popped(&mut self) {
        while let Some((_, entry)) = self.trail.pop_if(|(level, _)| *level > self.level) {
            match entry {
                Entry::Function(name) => drop(self.functions.get_mut(&name).and_then(Vec::pop)),
                Entry::Sort(name) => drop(self.sorts.remove(&name)),
            }
        }
    }

    pub fn variable(&self, name: &str) -> Option<&Sort> {
        self.variables.get(name)?.last()
    }

    pub fn bind(&mut self, variables: &[(String, Sort)]) {
        for (name, sort) in variables {
            self.variables.entry(name.clone()).or_default().push(sort.clone());
        }
    }

    pub fn unbind(&mut self, variables: &[(String, Sort)]) {
        for (name, _) in variables {
            self.variables.get_mut(name).and_then(Vec::pop);
        }
    }
}
