//! Flattens an initialiser into the values of an object's parts.

use std::collections::BTreeMap;

use entail_logic::{Fault, Span};
use rustc_hash::FxHashMap;

use super::declare::characters;
use super::layout::Bits;
use super::tree::{Expression, Initial, VariableId};
use super::types::{Length, Shape, Type};
use super::{Checker, Typed};
use crate::limits;
use crate::syntax::{self, Designator, Form, Initialiser};

/// By its first bit: each value, and the bit after its last.
type Values = BTreeMap<u64, (u64, Initial)>;
type Entry = (Vec<Designator>, Initialiser);

#[derive(Clone)]
struct Part {
    ty: Type,
    offset: u64,
    bits: Option<Bits>,
}

/// A part that is being filled, and the position of the next of its own parts.
struct Cursor(Part, u64);

impl Checker<'_> {
    /// Also completes the type of an array whose length is left out.
    pub(super) fn initialise(
        &mut self,
        id: VariableId,
        initialiser: &Initialiser,
    ) -> Typed<Vec<Initial>> {
        let (ty, span) = (self.variables[id].ty.clone(), initialiser.span());
        if ty.has_variable_size() {
            return Err(Fault::new(span, "an array of variable length cannot have an initialiser"));
        }
        self.extent(ty.innermost(), span)?;
        let mut values = Values::new();
        let length =
            self.fill(&Part { ty: ty.clone(), offset: 0, bits: None }, initialiser, &mut values)?;
        if let Shape::Array(element, Length::Unknown) = ty.shape {
            self.variables[id].ty = Shape::Array(element, Length::Fixed(length)).into();
        }
        let size = self.extent(&self.variables[id].ty, span)?.size;
        if values.last_key_value().is_some_and(|(_, (end, _))| *end > size * 8) {
            return Err(Fault::unsupported(span, "an initialiser for a flexible array member"));
        }
        Ok(values.into_values().map(|(_, initial)| initial).collect())
    }

    /// For an array, says how many elements were given.
    fn fill(&mut self, part: &Part, initialiser: &Initialiser, values: &mut Values) -> Typed<u64> {
        let only = match initialiser {
            Initialiser::List(entries, _) if let [(designators, only)] = &entries[..] => {
                designators.is_empty().then_some(only)
            }
            _ => None,
        };
        match (initialiser, only) {
            (Initialiser::Single(text), _) | (_, Some(Initialiser::Single(text)))
                if is_text_for(text, &part.ty) =>
            {
                self.fill_with_text(part, text, values)
            }
            (Initialiser::Single(single), _) => {
                let value = self.value(single)?;
                self.put(part, value, values).map(|()| 1)
            }
            (_, Some(only)) if part.ty.is_simple() => self.fill(part, only, values),
            (Initialiser::List(entries, span), _) => {
                self.clear(part, values);
                self.fill_parts(part, entries, *span, values)
            }
        }
    }

    fn fill_with_text(
        &mut self,
        part: &Part,
        text: &syntax::Expression,
        values: &mut Values,
    ) -> Typed<u64> {
        let (Form::Text(bytes), Shape::Array(_, length)) = (&text.form, &part.ty.shape) else {
            unreachable!("`is_text_for` has seen both");
        };
        if matches!(length, Length::Fixed(length) if bytes.len() as u64 - 1 > *length) {
            return Err(Fault::new(text.span, "this string is longer than its array"));
        }
        self.clear(part, values);
        let initials = characters(bytes, part.offset, text.span);
        values.extend(initials.map(|it| (it.offset * 8, (it.offset * 8 + 8, it))));
        Ok(bytes.len() as u64)
    }

    fn fill_parts(
        &mut self,
        whole: &Part,
        entries: &[Entry],
        span: Span,
        values: &mut Values,
    ) -> Typed<u64> {
        let (mut open, mut length) = (vec![Cursor(whole.clone(), 0)], 0);
        // By offset and type: the member of each union that has been set.
        let mut active = FxHashMap::default();
        for (designators, initialiser) in entries {
            let count = self.designate(&mut open, designators, span)?;
            let depth = open.len();
            for Cursor(part, position) in &open {
                let is_union = self.layouts.record(&part.ty).is_some_and(|it| it.is_union)
                    && !designators.is_empty();
                if is_union
                    && active.insert((part.offset, part.ty.clone()), *position).unwrap_or(0)
                        != *position
                {
                    self.clear(part, values);
                }
            }
            for round in 0..count {
                if round > 0 {
                    if open.len() > depth {
                        return Err(Fault::unsupported(span, "a range of indices without braces"));
                    }
                    let has_effects = |(_, it): &(u64, Initial)| it.value.has_effects;
                    if round == 1 && values.values().any(has_effects) {
                        return Err(Fault::unsupported(
                            span,
                            "a side effect beside a range of indices",
                        ));
                    }
                }
                self.fill_next(&mut open, initialiser, values)?;
                length = length.max(open[0].1 + u64::from(open.len() > 1));
            }
            if values.len() > limits::TOKENS {
                return Err(limits::exceeded(
                    span,
                    "this initialiser has too many values",
                    limits::TOKENS,
                ));
            }
        }
        Ok(length)
    }

    /// Moves to where the designators point, and says how many elements they cover.
    fn designate(
        &mut self,
        open: &mut Vec<Cursor>,
        designators: &[Designator],
        span: Span,
    ) -> Typed<u64> {
        let mut count = 1;
        for (depth, designator) in designators.iter().enumerate() {
            if depth == 0 {
                open.truncate(1);
            } else if count > 1 {
                return Err(Fault::unsupported(span, "a designator after a range of indices"));
            } else {
                self.descend(open, span)?;
            }
            let ty = open[open.len() - 1].0.ty.clone();
            let path = match designator {
                Designator::Field(name) => {
                    self.field_path(&ty, name, span)?.into_iter().map(|it| it as u64).collect()
                }
                Designator::Index(first, last) => {
                    let [low, high] =
                        [first, last.as_ref().unwrap_or(first)].map(|it| self.integer_constant(it));
                    let (low, high) = (low?, high?);
                    let is_small =
                        high <= limits::OBJECT_BYTES.into() && high - low < limits::TOKENS as i128;
                    let fits = match ty.shape {
                        Shape::Array(_, Length::Fixed(length)) => high < length.into(),
                        _ => ty.is_array(),
                    };
                    if low < 0 || high < low || !is_small || !fits {
                        return Err(Fault::new(
                            first.span,
                            "the object has no element with this index",
                        ));
                    }
                    count = (high - low + 1) as u64;
                    vec![low as u64]
                }
            };
            for (step, position) in path.into_iter().enumerate() {
                if step > 0 {
                    self.descend(open, span)?;
                }
                open.last_mut().into_iter().for_each(|cursor| cursor.1 = position);
            }
        }
        Ok(count)
    }

    fn descend(&self, open: &mut Vec<Cursor>, span: Span) -> Typed<()> {
        let part =
            open.last().and_then(|cursor| self.part_at(cursor)).ok_or_else(|| too_many(span))?;
        open.push(Cursor(part, 0));
        Ok(())
    }

    /// Without braces, a value goes to the first part that takes it.
    fn fill_next(
        &mut self,
        open: &mut Vec<Cursor>,
        initialiser: &Initialiser,
        values: &mut Values,
    ) -> Typed<()> {
        let mut value = match initialiser {
            Initialiser::Single(single) if !matches!(single.form, Form::Text(_)) => {
                Some(self.value(single)?)
            }
            _ => None,
        };
        loop {
            let Some(part) = self.part_at(&open[open.len() - 1]) else {
                if open.len() == 1 {
                    return Err(too_many(initialiser.span()));
                }
                open.pop();
                self.advance(open);
                continue;
            };
            let takes_it = match initialiser {
                Initialiser::List(..) => true,
                Initialiser::Single(single) => {
                    let is_whole = value.as_ref().is_some_and(|it| it.ty.shape == part.ty.shape);
                    is_whole
                        || is_text_for(single, &part.ty)
                        || !part.ty.is_array() && !part.ty.is_record()
                }
            };
            if takes_it {
                match value.take() {
                    Some(value) => self.put(&part, value, values)?,
                    None => _ = self.fill(&part, initialiser, values)?,
                }
                self.advance(open);
                return Ok(());
            }
            if self.layouts.size(&part.ty) == 0 {
                return Err(too_many(initialiser.span()));
            }
            open.push(Cursor(part, 0));
        }
    }

    fn advance(&self, open: &mut [Cursor]) {
        if let Some(Cursor(part, position)) = open.last_mut() {
            let is_union = self.layouts.record(&part.ty).is_some_and(|it| it.is_union);
            *position = if is_union { u32::MAX.into() } else { *position + 1 };
        }
    }

    fn part_at(&self, Cursor(whole, position): &Cursor) -> Option<Part> {
        match &whole.ty.shape {
            Shape::Array(_, Length::Fixed(length)) if position >= length => None,
            Shape::Array(element, _) => {
                let offset = whole.offset + position * self.layouts.size(element);
                (offset <= limits::OBJECT_BYTES).then(|| Part {
                    ty: Type::clone(element),
                    offset,
                    bits: None,
                })
            }
            _ => {
                let field = self.layouts.record(&whole.ty)?.fields.get(*position as usize)?;
                Some(Part {
                    ty: field.ty.clone(),
                    offset: whole.offset + field.offset,
                    bits: field.bits,
                })
            }
        }
    }

    fn bit_range(&self, part: &Part) -> (u64, u64) {
        let start = part.offset * 8 + part.bits.map_or(0, |it| it.shift.into());
        (start, start + part.bits.map_or(self.layouts.size(&part.ty) * 8, |it| it.width.into()))
    }

    /// As in gcc, a value that is overridden in part is dropped whole.
    fn clear(&self, part: &Part, values: &mut Values) {
        let (start, end) = self.bit_range(part);
        while let Some((&first, _)) = values.range(..end).next_back().filter(|(_, it)| it.0 > start)
        {
            values.remove(&first);
        }
    }

    fn put(&mut self, part: &Part, value: Expression, values: &mut Values) -> Typed<()> {
        if part.ty.is_array() {
            return Err(Fault::new(value.span, "an array needs its values in braces"));
        }
        self.note_whole_use(&value);
        let (value, (start, end)) = (self.convert(value, &part.ty)?, self.bit_range(part));
        self.clear(part, values);
        values.insert(start, (end, Initial { offset: part.offset, bits: part.bits, value }));
        Ok(())
    }
}

fn is_text_for(text: &syntax::Expression, ty: &Type) -> bool {
    matches!((&text.form, &ty.shape), (Form::Text(_), Shape::Array(element, _)) if element.is_character())
}

fn too_many(span: Span) -> Fault {
    Fault::new(span, "there are more initialisers than the object has parts")
}
