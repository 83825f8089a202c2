//! Checks `pre` and `->`, and adds the streams that remember more.

use entail_logic::{Fault, Span};
use rustc_hash::FxHashMap;

use super::typing::key_type;
use super::{Checked, Checker};
use crate::syntax::{Binary, Expr, Name};
use crate::tree::{ClockId, Delay, Id, Kind, Role};
use crate::types::Type;

impl<'a> Checker<'a> {
    /// `what` can tell one step from another.
    pub fn needs_memory(&self, what: &str, span: Span) -> Result<(), Fault> {
        if self.local.in_constant {
            Err(Fault::new(span, "a constant cannot depend on a stream or a node"))
        } else if self.local.in_function {
            Err(Fault::new(span, format!("a function cannot use {what}"))
                .with_hint("declare it as a `node`"))
        } else if self.has_lazy_guard() {
            Err(Fault::unsupported(span, format!("{what}, after a lazy guard that reads a quantified variable or the index of a large array,"))
                .with_hint("use `if`, `and`, `or` or `=>`"))
        } else {
            Ok(())
        }
    }

    pub fn temporal(&mut self, written: &Expr, operands: &[Id]) -> Checked {
        let span = written.span;
        self.needs_memory("`pre`, `->` or `fby`", span)?;
        if let [first, rest] = *operands {
            self.require(rest, &self.type_of(first), written.operands[1].span)?;
            let clock = self.clock_of(if self.tree[first].clock == 0 { rest } else { first });
            return self.arrow(clock, first, rest, span);
        }
        if !self.guarded {
            let warning = Fault::new(span, "this `pre` is unguarded: its first value is arbitrary");
            self.warn(warning.with_hint("give a first value with `->`, as in 0 -> pre x"));
        }
        let (value, is_varied) =
            (operands[0], self.is_open(operands[0]) || self.local.indices != 0);
        let previous =
            self.previous(value, self.guarded || is_varied, span, &mut FxHashMap::default())?;
        if self.guarded || !is_varied {
            return Ok(previous);
        }
        // Each element has a first value of its own.
        let first =
            self.arbitrary(&self.quote(span), &self.type_of(value), self.tree[value].loose, span)?;
        let (clock, first) =
            (self.clock_of(value), self.moved_to(self.tree[value].clock, first, span)?);
        self.arrow(clock, first, previous, span)
    }

    pub fn arrow(&mut self, clock: ClockId, first: Id, rest: Id, span: Span) -> Checked {
        if clock > 0 {
            self.node.clocks[clock - 1].has_memory = true;
        }
        self.make(Kind::Arrow(clock, first, rest), self.type_of(first), span)
    }

    /// Bound variables are the same at each step, so `pre` moves in to the streams: `pre a[i]` is
    /// `(pre a)[i]`.
    fn previous(
        &mut self,
        value: Id,
        is_guarded: bool,
        span: Span,
        moved: &mut FxHashMap<Id, Id>,
    ) -> Checked {
        if !self.is_open(value) {
            return self.delay(self.clock_of(value), value, is_guarded, span);
        }
        let mut kind = self.tree[value].kind.clone();
        if let Kind::Arrow(clock, first, rest) = kind {
            let (yes, no) = (self.truth(true, span)?, self.truth(false, span)?);
            kind = Kind::If(self.arrow(clock, yes, no, span)?, first, rest);
        }
        for operand in kind.operands_mut() {
            let original = *operand;
            *operand = match moved.get(&original) {
                _ if self.tree[original].constant => continue,
                Some(&known) => known,
                None => self.previous(original, is_guarded, span, moved)?,
            };
            moved.insert(original, *operand);
        }
        self.make(kind, self.type_of(value), span)
    }

    pub fn delay(&mut self, clock: ClockId, operand: Id, is_guarded: bool, span: Span) -> Checked {
        let name = format!("{} #{}", self.quote(span), self.node.delays.len() + 1);
        self.node.delays.push(Delay { operand, clock, name, is_guarded });
        self.make(Kind::Pre(self.node.delays.len() - 1), self.type_of(operand), span)
    }

    /// A new stream on the node's own clock. `rule` gets its previous value, which is `first` at first.
    pub fn accumulated(
        &mut self,
        name: Name,
        first: Id,
        rule: impl FnOnce(&mut Self, Id) -> Checked,
    ) -> Checked {
        let offset = self.node.streams.len();
        let stream = self.add_stream(name, &self.type_of(first), Role::Ghost)?;
        let before = self.delay(0, stream, true, name.span)?;
        let value =
            self.arrow(0, first, before, name.span).and_then(|before| rule(self, before))?;
        self.define(offset, value, None);
        Ok(stream)
    }

    /// The number of the step, from 0.
    pub fn step_counter(&mut self, span: Span) -> Checked {
        if let Some(counter) = self.local.step_counter {
            return Ok(counter);
        }
        let (first, one) = (self.integer(-1, span)?, self.integer(1, span)?);
        let name = Name { text: "reachable.step", span };
        let counter = self.accumulated(name, first, |this, before| {
            this.operation(Binary::Plus, before, one, span)
        })?;
        Ok(*self.local.step_counter.insert(counter))
    }

    /// The set of the values that a stream has had so far.
    pub fn history(&mut self, name: Name<'a>) -> Checked {
        let span = name.span;
        self.needs_memory("`history`", span)?;
        let stream = self.named(name)?;
        if self.is_open(stream) || self.tree[stream].clock != 0 {
            return Err(Fault::unsupported(span, "the history of a quantified or sampled value"));
        }
        let ty = Type::set(key_type(self.tree[stream].ty.base(), span)?);
        let (empty, now) = (self.blank(&ty, span)?, self.as_key(stream, span)?);
        let text = &format!("history({}) #{}", name.text, self.node.delays.len() + 1);
        self.accumulated(Name { text, span }, empty, |this, before| {
            this.truth(true, span).and_then(|yes| this.store(before, now, yes, span))
        })
    }
}
