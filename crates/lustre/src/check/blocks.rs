//! Turns equations, and the blocks around them, into one value for each stream that they define.

use entail_logic::{Fault, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::arrays::element_type;
use super::{Checked, Checker, unknown};
use crate::syntax::{Branch, Expr, Frame, Item, Name, Target};
use crate::tree::Id;
use crate::types::Type;

#[derive(Clone, Copy)]
pub(super) struct Definition<'a> {
    pub name: Name<'a>,
    /// That of the whole equation, which may define others too.
    pub value: Id,
    /// Where this stream starts in it.
    pub position: usize,
    pub span: Span,
}

/// What a frame block keeps of its streams.
pub(super) struct Memory<'a> {
    /// The node's, in which no index hides a stream.
    scope: usize,
    first: FxHashMap<&'a str, Id>,
    last: FxHashMap<&'a str, Id>,
}

impl<'a> Checker<'a> {
    pub fn definitions(&mut self, items: &'a [Item<'a>]) -> Result<Vec<Definition<'a>>, Fault> {
        let (mut all, mut names) = (Vec::new(), FxHashSet::default());
        for item in items {
            all.extend(match item {
                Item::Equation(targets, value, span) => self.equation(targets, value, *span)?,
                Item::Branch(branch) => self.branch(branch)?,
                Item::Frame(frame) => self.frame(frame)?,
                _ => unreachable!("the parser keeps claims out of blocks"),
            });
        }
        match all.iter().find(|it| !names.insert(it.name.text)) {
            Some(twice) => Err(defined_twice(twice.name)),
            None => Ok(all),
        }
    }

    pub fn value_of(&mut self, definition: &Definition) -> Checked {
        let ty = self.target(definition.name)?;
        self.part(definition.value, definition.position, ty, definition.span)
    }

    fn target(&self, name: Name) -> Result<Type, Fault> {
        let problem = match (self.local.targets.get(name.text), self.local_value(name.text)) {
            (Some(ty), _) => return Ok(ty.clone()),
            (_, None) if !self.globals.constants.contains_key(name.text) => {
                return Err(unknown("stream", name).with_hint("declare it under `var`"));
            }
            (_, Some(value)) if !self.tree[value].constant => "an input",
            _ => "a constant",
        };
        Err(Fault::new(
            name.span,
            format!("`{}` is {problem}, so it cannot have an equation", name.text),
        ))
    }

    fn equation(
        &mut self,
        targets: &[Target<'a>],
        written: &'a Expr<'a>,
        span: Span,
    ) -> Result<Vec<Definition<'a>>, Fault> {
        if let Some(Target { name, indices }) =
            targets.iter().find(|target| !target.indices.is_empty())
        {
            if targets.len() > 1 {
                return Err(Fault::unsupported(name.span, "an index among several targets"));
            }
            let value = self.elements(&self.target(*name)?, indices, written, false)?;
            return Ok(vec![Definition { name: *name, value, position: 0, span }]);
        }
        let value = self.expression(written)?;
        let found = self.type_of(value);
        if found.items().len() != targets.len() {
            let counts =
                format!("{} on the left, {} on the right", targets.len(), found.items().len());
            return Err(Fault::new(span, format!("the numbers of values differ: {counts}")));
        }
        let (mut position, mut wanted, mut definitions) = (0, Vec::new(), Vec::new());
        for (&Target { name, .. }, item) in targets.iter().zip(found.items()) {
            if name.text == "_" && self.local_value("_").is_none() {
                wanted.push(item.clone());
            } else {
                wanted.push(self.target(name)?);
                definitions.push(Definition { name, value, position, span });
            }
            position += item.width;
        }
        self.require(value, &Type::list(&wanted), written.span).map(|_| definitions)
    }

    /// The array that `a[i] = ...` defines.
    fn elements(
        &mut self,
        ty: &Type,
        indices: &[Name],
        value: &'a Expr<'a>,
        is_inner: bool,
    ) -> Checked {
        let Some((&index, inner)) = indices.split_first() else { return self.typed(value, ty) };
        let element = element_type(ty).ok_or_else(|| {
            Fault::new(index.span, format!("{ty} is no array, so it has no index"))
        })?;
        let is_constant = self
            .local_value(index.text)
            .map_or(self.globals.constants.contains_key(index.text), |it| self.tree[it].constant);
        // To Kind 2 the index hides the constant, while to Lustre V4 it is the constant.
        if is_constant
            && !self.file.dialect.is_kind2
            && !(is_inner && self.scopes[self.scope].values.contains_key(index.text))
        {
            return Err(Fault::unsupported(
                index.span,
                "an equation for one element, slice or field",
            )
            .with_hint("to define all elements, give the index a new name"));
        }
        self.array_of(ty, value.span, &mut |this, number| {
            this.with_name(index, number, |this| this.elements(element, inner, value, true))
        })
    }

    fn branch(&mut self, branch: &'a Branch<'a>) -> Result<Vec<Definition<'a>>, Fault> {
        let (condition, span) = (self.boolean(&branch.condition)?, branch.span);
        self.nesting += crate::limits::BLOCK_COST;
        let mut sides = Vec::new();
        for (guard, items) in [condition, self.not(condition, span)?].into_iter().zip(&branch.sides)
        {
            let work = |this: &mut Self| this.definitions(items);
            sides.push(if branch.is_lazy { self.only_if(guard, work)? } else { work(self)? });
        }
        self.nesting -= crate::limits::BLOCK_COST;
        self.joined(condition, &sides, span)
    }

    fn joined(
        &mut self,
        condition: Id,
        sides: &[Vec<Definition<'a>>],
        span: Span,
    ) -> Result<Vec<Definition<'a>>, Fault> {
        let by_name =
            |side: &Vec<Definition<'a>>| side.iter().map(|it| (it.name.text, *it)).collect();
        let named: Vec<FxHashMap<&str, Definition>> = sides.iter().map(by_name).collect();
        let mut definitions = Vec::new();
        for &Definition { name, .. } in
            sides[0].iter().chain(sides[1].iter().filter(|it| !named[0].contains_key(it.name.text)))
        {
            let mut value_in = |side: usize| match named[side].get(name.text) {
                Some(definition) => self.value_of(definition),
                None => self.left_out(name, span),
            };
            let (then, otherwise) = (value_in(0)?, value_in(1)?);
            definitions.push(Definition {
                name,
                value: self.choice_of(condition, then, otherwise, span)?,
                position: 0,
                span,
            });
        }
        Ok(definitions)
    }

    /// A stream's value where a block does not define it.
    fn left_out(&mut self, name: Name<'a>, span: Span) -> Checked {
        if self.local.frame.is_some() {
            return self.last(name);
        } else if self.local.in_function {
            return Err(Fault::new(
                span,
                format!("some branch of this block does not define `{}`", name.text),
            ));
        }
        let message = format!(
            "some branch of this block does not define `{}`, so there it is arbitrary",
            name.text
        );
        self.warn(
            Fault::new(span, message)
                .with_hint("define it in each, or put the block in a `frame` to keep its value"),
        );
        self.arbitrary(&format!("any {}", name.text), &self.target(name)?, 0, span)
    }

    fn frame(&mut self, frame: &'a Frame<'a>) -> Result<Vec<Definition<'a>>, Fault> {
        self.needs_memory("a frame block", frame.span)?;
        let firsts = self.definitions(&frame.first)?;
        let first = firsts
            .iter()
            .map(|it| Ok((it.name.text, self.value_of(it)?)))
            .collect::<Result<_, Fault>>()?;
        self.local.frame = Some(Memory { scope: self.scope, first, last: FxHashMap::default() });
        let mut definitions = self.definitions(&frame.body)?;
        let listed: FxHashSet<&str> = frame.names.iter().map(|name| name.text).collect();
        if let Some(stray) =
            firsts.iter().chain(&definitions).find(|it| !listed.contains(it.name.text))
        {
            return Err(Fault::new(
                stray.name.span,
                format!("`{}` is not listed after `frame`", stray.name.text),
            ));
        }
        let defined: FxHashSet<&str> = definitions.iter().map(|it| it.name.text).collect();
        for &name in frame.names.iter().filter(|name| !defined.contains(name.text)) {
            self.target(name)?;
            definitions.push(Definition {
                name,
                value: self.last(name)?,
                position: 0,
                span: frame.span,
            });
        }
        self.local.frame = None;
        Ok(definitions)
    }

    /// A stream's value at the node's previous step, whichever branch that took.
    pub fn last(&mut self, name: Name<'a>) -> Checked {
        let Some(memory) = &self.local.frame else {
            return Err(Fault::new(name.span, "`last` is for the equations of a frame block")
                .with_hint("use `pre`"));
        };
        if let Some(&known) = memory.last.get(name.text) {
            return Ok(known);
        }
        let (first, span) = (memory.first.get(name.text).copied(), name.span);
        let stream = self.in_scope(memory.scope, |this| this.named(name))?;
        let mut value = self.delay(self.tree[stream].clock, stream, first.is_some(), span)?;
        match first {
            Some(first) => value = self.arrow(self.tree[stream].clock, first, value, span)?,
            None => self.warn(
                Fault::new(
                    span,
                    format!("the frame gives `{}` no first value, so that is arbitrary", name.text),
                )
                .with_hint("give it one before the frame's `let`"),
            ),
        }
        self.local.frame.iter_mut().for_each(|memory| _ = memory.last.insert(name.text, value));
        Ok(value)
    }
}

pub(super) fn defined_twice(name: Name) -> Fault {
    Fault::new(name.span, format!("`{}` is defined twice", name.text))
}
