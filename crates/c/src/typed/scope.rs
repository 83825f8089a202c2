//! What names mean, block by block.

use rustc_hash::FxHashMap;

use super::tree::VariableId;
use super::types::Type;
use crate::automaton::{Scalar, Word};
use crate::token::Name;

#[derive(Clone)]
pub(super) enum Binding {
    Variable(VariableId),
    Constant(Scalar, Word),
    Type(Type),
    /// As it is declared.
    Function(Type),
}

/// One of C's name spaces. Depth 0 is the file.
pub(super) struct Scoped<T> {
    meanings: FxHashMap<Name, Vec<(usize, T)>>,
    /// The names that each open block has declared.
    blocks: Vec<Vec<Name>>,
}

impl<T> Default for Scoped<T> {
    fn default() -> Self {
        Scoped { meanings: FxHashMap::default(), blocks: Vec::new() }
    }
}

impl<T> Scoped<T> {
    pub fn depth(&self) -> usize {
        self.blocks.len()
    }

    pub fn open(&mut self) {
        self.blocks.push(Vec::new());
    }

    pub fn close(&mut self) {
        for name in self.blocks.pop().into_iter().flatten() {
            self.meanings.get_mut(&name).map(Vec::pop);
        }
    }

    pub fn get(&self, name: &str) -> Option<&T> {
        self.meanings.get(name)?.last().map(|(_, meaning)| meaning)
    }

    /// Only if the innermost block declares it.
    pub fn get_here(&self, name: &str) -> Option<&T> {
        let (depth, meaning) = self.meanings.get(name)?.last()?;
        (*depth == self.depth()).then_some(meaning)
    }

    pub fn bind(&mut self, name: &Name, meaning: T) {
        let depth = self.depth();
        let meanings = self.meanings.entry(name.clone()).or_default();
        if meanings.pop_if(|(at, _)| *at == depth).is_none()
            && let Some(block) = self.blocks.last_mut()
        {
            block.push(name.clone());
        }
        meanings.push((depth, meaning));
    }
}
