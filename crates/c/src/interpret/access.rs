//! Loads, stores, and the beginnings and ends of objects, each with its checks.

use entail_logic::Span;

use super::machine::{Datum, Machine, wild_unless_zero};
use super::memory::{Byte, Pointer};
use super::{Origin, Source};
use crate::automaton::{Scalar, SiteKind, Word};
use crate::code::{ENTRY, Label, ObjectId, ObjectKind, Sort, Value};

impl Machine<'_> {
    /// Whether the bytes lie within a living object. An access fails unless they also lie within
    /// the pointer's member or row.
    #[inline]
    fn is_backed(&mut self, pointer: Pointer, bytes: i64, span: Option<Span>) -> bool {
        let within = |(low, high): (i64, i64)| {
            low <= pointer.offset && pointer.offset <= high.saturating_sub(bytes)
        };
        let is_backed = self.state.memory.get(pointer).is_some_and(|it| within((0, it.size)));
        if let Some(span) = span.filter(|_| !is_backed || !pointer.bounds.is_none_or(within)) {
            let checks = self.state.code.checks;
            if pointer.number == 0 && checks.null {
                self.fail(SiteKind::NullDereference, span);
            } else if checks.bounds {
                self.fail(SiteKind::Bounds, span);
            }
        }
        is_backed && self.outcome.is_none()
    }

    fn source(&self, at: Pointer) -> Source {
        let allocation = self.state.memory.get(at);
        let (object, generation) =
            (allocation.map(|it| it.object), allocation.map_or(0, |it| it.generation));
        Source::Memory(Origin { object, number: at.number, offset: at.offset, generation })
    }

    /// Gives a value to bytes that have none.
    fn draw(&mut self, at: Pointer, scalar: Scalar) -> Word {
        let source = self.source(at);
        if !self.state.memory.slots[at.slot as usize].is_given {
            return self.indeterminate(source, scalar);
        }
        let word = self.input(Label::Argument, source, scalar);
        self.tell(|narrator, _| narrator.was_given(at, scalar, word));
        word
    }

    /// An invalid access that is not checked reaches a cell of its own.
    fn stray(&mut self, at: Pointer, sort: Sort) -> Datum {
        let key = (at.number, at.offset, sort);
        if let Some(&known) = self.strays.get(&key) {
            return known;
        }
        let (scalar, goes_on) =
            (sort.scalar().unwrap_or(self.state.memory.model.long(false)), self.outcome.is_none());
        let word = if goes_on { self.indeterminate(self.source(at), scalar) } else { 0 };
        let datum = if sort == Sort::Pointer {
            Datum::Pointer(wild_unless_zero(word))
        } else {
            Datum::Number(word)
        };
        self.strays.extend(goes_on.then_some((key, datum)));
        datum
    }

    pub fn load_number(&mut self, pointer: &Value, scalar: Scalar, span: Option<Span>) -> Word {
        let (at, bytes) = (self.pointer(pointer), scalar.bytes() as i64);
        if self.is_backed(at, bytes, span) {
            return self.read(at, scalar);
        }
        if let Datum::Number(word) = self.stray(at, Sort::Number(scalar)) { word } else { 0 }
    }

    fn is_unset(&self, at: Pointer, bytes: i64) -> bool {
        (0..bytes).all(|within| {
            self.state.memory.slots[at.slot as usize].byte(at.offset + within) == Byte::Unset
        })
    }

    #[inline]
    fn read(&mut self, at: Pointer, scalar: Scalar) -> Word {
        let bytes = scalar.bytes() as i64;
        let known = |this: &Self| {
            this.state.memory.slots[at.slot as usize]
                .word(at.offset, bytes)
                .map(|it| scalar.wrap(it))
        };
        if let Some(word) = known(self) {
            return word;
        }
        let piece = if self.is_unset(at, bytes) { scalar } else { Scalar::BYTE };
        for at in (0..bytes)
            .step_by(piece.bytes() as usize)
            .map(|within| Pointer { offset: at.offset + within, ..at })
        {
            if self.is_unset(at, 1) {
                let word = self.draw(at, piece);
                self.state.memory.write(at, piece.bytes() as i64, word);
            }
        }
        known(self).unwrap_or_else(|| {
            self.fail(SiteKind::Limit, Span::default());
            0
        })
    }

    pub fn load_pointer(&mut self, pointer: &Value, span: Option<Span>) -> Pointer {
        let (at, address) = (self.pointer(pointer), self.state.memory.model.long(false));
        let bytes = address.bytes() as i64;
        if !self.is_backed(at, bytes, span) {
            return if let Datum::Pointer(pointer) = self.stray(at, Sort::Pointer) {
                pointer
            } else {
                at
            };
        }
        if let Some(stored) = self.state.memory.slots[at.slot as usize].pointer(at.offset, bytes) {
            return stored;
        }
        if self.is_unset(at, bytes) {
            let unset = wild_unless_zero(self.draw(at, address));
            self.state.memory.write_pointer(at, unset);
            return unset;
        }
        let address = self.read(at, address);
        self.state.memory.at_address(address)
    }

    pub fn store(&mut self, pointer: &Value, value: &Value, initialises: bool, span: Span) {
        let (at, datum, code) = (self.pointer(pointer), self.datum(value), self.state.code);
        let bytes = code.bytes(value.sort) as i64;
        if !self.is_backed(at, bytes, Some(span).filter(|_| !initialises)) {
            self.strays.extend(
                self.outcome.is_none().then_some(((at.number, at.offset, value.sort), datum)),
            );
            return;
        }
        if code.checks.memory
            && !initialises
            && code.objects[self.state.memory.slots[at.slot as usize].object].is_read_only
        {
            return self.fail(SiteKind::Memory, span);
        }
        match datum {
            Datum::Number(word) => self.state.memory.write(at, bytes, word),
            Datum::Pointer(pointer) => self.state.memory.write_pointer(at, pointer),
        }
        if value.is_terminator() {
            self.state.memory.slots[at.slot as usize].last_zero = at.offset;
        }
        self.tell(|narrator, state| narrator.stored(state, at, value, span));
    }

    pub fn distance_to_zero(&mut self, pointer: &Value) -> Word {
        let (at, placements) = (self.pointer(pointer), &self.interpreter.program.cells.placements);
        let last = self
            .state
            .memory
            .get(at)
            .filter(|it| !placements[it.object].is_shared)
            .map_or(-1, |it| it.last_zero);
        let (low, high) =
            at.bounds.filter(|_| self.state.code.checks.bounds).unwrap_or((0, i64::MAX));
        (if (low.max(0)..=last).contains(&at.offset) && last < high {
            last - at.offset
        } else {
            -1
        }) as Word
    }

    pub fn allocate(&mut self, id: ObjectId, count: &Value, unit: u64) {
        let (object, placement) =
            (&self.state.code.objects[id], &self.interpreter.program.cells.placements[id]);
        let size = (self.number(count) as i64).saturating_mul(unit as i64);
        // Where an object lies is open, so it is put where the automata put it.
        self.last_number += u32::from(placement.number.is_none());
        self.resets[placement.region] += usize::from(!placement.is_shared && !object.is_zeroed);
        self.heap_objects +=
            usize::from(matches!(object.kind, ObjectKind::Heap | ObjectKind::Foreign));
        let (pointer, allocation) = self.state.memory.allocate(
            id,
            placement.number.unwrap_or(self.last_number),
            size,
            !placement.is_private,
        );
        (allocation.is_zeroed, allocation.is_given) =
            (object.is_zeroed, object.kind == ObjectKind::Given);
        (allocation.generation, allocation.ordinal) =
            (self.resets[placement.region].saturating_sub(1), self.heap_objects);
        allocation.last_zero = if object.is_zeroed { size - 1 } else { -1 };
        self.state.set(object.handle, Datum::Pointer(pointer));
    }

    pub fn free(&mut self, pointer: &Value, span: Span) {
        let (pointer, code) = (self.pointer(pointer), self.state.code);
        let is_block =
            self.state.memory.get(pointer).is_some_and(|it| code.objects[it.object].can_be_freed());
        match (pointer.number, pointer.offset) {
            _ if self.outcome.is_some() => {}
            (_, 0) if is_block => self.state.memory.release(pointer),
            (0, 0) => {}
            _ if code.checks.memory => self.fail(SiteKind::Memory, span),
            _ => {}
        }
    }

    pub fn scramble(&mut self, pointer: &Value) {
        let pointer = self.pointer(pointer);
        if let Some(object) = self
            .state
            .memory
            .get(pointer)
            .map(|it| it.object)
            .filter(|&it| !self.state.code.objects[it].is_read_only)
        {
            let resets = &mut self.resets[self.interpreter.program.cells.placements[object].region];
            self.state.memory.forget(pointer).generation = std::mem::replace(resets, *resets + 1);
        }
    }

    pub fn find_leaks(&mut self) {
        let (code, memory) = (self.state.code, &self.state.memory);
        let is_open = |id: &usize| {
            {
                // A temporary may hold what the program has long dropped.
                let register = &code.registers[*id];
                register.owner.is_none_or(|owner| {
                    owner == ENTRY || self.open[owner] > 0 && !register.name.is_empty()
                })
            }
        };
        let held = (0..code.registers.len())
            .filter(is_open)
            .map(|id| self.state.get(id))
            .chain(self.saved.iter().copied());
        let held = held.map(|datum| match datum {
            Datum::Pointer(pointer) => pointer,
            Datum::Number(address) => memory.at_address(address),
        });
        let (blocks, others): (Vec<_>, Vec<_>) =
            memory.living().partition(|(_, it)| code.objects[it.object].kind == ObjectKind::Heap);
        let is_reached =
            memory.reachable(held.chain(others.into_iter().map(|(pointer, _)| pointer)).collect());
        let lost = blocks.into_iter().filter(|(pointer, _)| !is_reached[pointer.slot as usize]);
        if let Some(object) = lost.map(|(_, it)| it.object).min() {
            self.fail(SiteKind::Leak, code.objects[object].span);
        }
    }
}
