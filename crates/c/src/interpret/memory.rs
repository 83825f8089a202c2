//! The objects of a run, and their bytes.

use rustc_hash::FxHashMap;

use crate::DataModel;
use crate::automaton::Word;
use crate::code::ObjectId;

/// Bytes beyond so many are held one by one, so that a huge object costs only what is used of it.
const DENSE_BYTES: i64 = 1 << 22;
/// What an object, or a byte or pointer that is held alone, costs in bytes of an object.
const ENTRY_COST: usize = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Pointer {
    /// With the offset, it makes the address.
    pub number: u32,
    /// Where its object was put. Slots are used again, and serial numbers are not. Serial 0 is none.
    pub slot: u32,
    pub serial: u32,
    pub offset: i64,
    /// The member or row that it may not leave.
    pub bounds: Option<(i64, i64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Byte {
    Unset,
    Data(u8),
    /// These are the bytes of a pointer, with those of its address.
    First(u8),
    Later(u8),
    /// A byte of a pointer whose address does not fit. Whether it is the first.
    Beyond(bool),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Allocation {
    /// 0 once it has ended.
    pub serial: u32,
    pub slot: u32,
    pub object: ObjectId,
    pub number: u32,
    pub size: i64,
    pub generation: usize,
    /// The offset of its last terminator, or -1.
    pub last_zero: i64,
    /// Among those on the heap, from 1.
    pub ordinal: usize,
    pub is_zeroed: bool,
    /// The bytes that it has not been given yet are inputs.
    pub is_given: bool,
    dense: Vec<Byte>,
    sparse: FxHashMap<i64, Byte>,
    pointers: FxHashMap<i64, Pointer>,
}

#[derive(Clone, Default)]
pub(super) struct Memory {
    pub model: DataModel,
    pub slots: Vec<Allocation>,
    vacant: Vec<u32>,
    by_number: FxHashMap<u32, u32>,
    serial: u32,
    /// In bytes of objects.
    pub used: usize,
}

impl Byte {
    pub fn value(self) -> Option<u8> {
        match self {
            Byte::Data(value) | Byte::First(value) | Byte::Later(value) => Some(value),
            Byte::Unset | Byte::Beyond(_) => None,
        }
    }
}

impl Allocation {
    fn blank(&self) -> Byte {
        if self.is_zeroed { Byte::Data(0) } else { Byte::Unset }
    }

    fn cost(&self) -> usize {
        self.dense.len() + ENTRY_COST * (1 + self.sparse.len() + self.pointers.len())
    }

    #[inline]
    pub fn byte(&self, offset: i64) -> Byte {
        self.dense
            .get(offset as usize)
            .or_else(|| self.sparse.get(&offset))
            .copied()
            .unwrap_or(self.blank())
    }

    /// `None` unless each of the bytes has a value.
    #[inline]
    pub fn word(&self, offset: i64, bytes: i64) -> Option<Word> {
        (0..bytes).rev().try_fold(0, |high, within| {
            Some(high << 8 | Word::from(self.byte(offset + within).value()?))
        })
    }

    /// The pointer that was stored here, if none of its bytes has been overwritten.
    pub fn pointer(&self, offset: i64, bytes: i64) -> Option<Pointer> {
        let is_whole = matches!(self.byte(offset), Byte::First(_) | Byte::Beyond(true))
            && (1..bytes).all(|within| {
                matches!(self.byte(offset + within), Byte::Later(_) | Byte::Beyond(false))
            });
        self.pointers.get(&offset).copied().filter(|_| is_whole)
    }

    /// The offsets that may have been written, in order.
    pub fn written(&self) -> Vec<i64> {
        let mut offsets: Vec<i64> =
            (0..self.dense.len() as i64).chain(self.sparse.keys().copied()).collect();
        offsets.sort_unstable();
        offsets
    }

    #[inline]
    fn set(&mut self, offset: i64, byte: Byte) {
        match self.dense.get_mut(offset as usize) {
            Some(known) => *known = byte,
            None if (0..DENSE_BYTES).contains(&offset) => {
                self.dense.resize(offset as usize, self.blank());
                self.dense.push(byte);
            }
            None => _ = self.sparse.insert(offset, byte),
        }
    }
}

impl Memory {
    pub fn new(model: DataModel) -> Memory {
        Memory { model, ..Memory::default() }
    }

    /// `is_listed` if its address may be made a pointer again.
    pub fn allocate(
        &mut self,
        object: ObjectId,
        number: u32,
        size: i64,
        is_listed: bool,
    ) -> (Pointer, &mut Allocation) {
        let slot = self.vacant.pop().unwrap_or_else(|| {
            self.slots.push(Allocation { slot: self.slots.len() as u32, ..Allocation::default() });
            self.slots.len() as u32 - 1
        });
        self.by_number.extend(is_listed.then_some((number, slot)));
        (self.serial, self.used) = (self.serial + 1, self.used + ENTRY_COST);
        let allocation = &mut self.slots[slot as usize];
        (allocation.serial, allocation.object, allocation.number, allocation.size) =
            (self.serial, object, number, size);
        (Pointer { number, slot, serial: self.serial, offset: 0, bounds: None }, allocation)
    }

    #[inline]
    pub fn get(&self, pointer: Pointer) -> Option<&Allocation> {
        self.slots
            .get(pointer.slot as usize)
            .filter(|it| it.serial == pointer.serial && it.serial != 0)
    }

    /// The object must live.
    pub fn forget(&mut self, pointer: Pointer) -> &mut Allocation {
        let allocation = &mut self.slots[pointer.slot as usize];
        self.used -= allocation.cost() - ENTRY_COST;
        (allocation.dense, allocation.sparse, allocation.pointers) = Default::default();
        (allocation.is_zeroed, allocation.is_given) = (false, false);
        allocation
    }

    pub fn release(&mut self, pointer: Pointer) {
        if self.get(pointer).is_some() {
            self.forget(pointer).serial = 0;
            self.by_number.remove(&pointer.number);
            self.vacant.push(pointer.slot);
            self.used -= ENTRY_COST;
        }
    }

    /// The object must live.
    #[inline]
    pub fn write(&mut self, at: Pointer, bytes: i64, word: Word) {
        let allocation = &mut self.slots[at.slot as usize];
        let before = allocation.cost();
        (0..bytes).for_each(|within| {
            allocation.set(at.offset + within, Byte::Data((word >> (8 * within)) as u8))
        });
        self.used += allocation.cost() - before;
    }

    pub fn write_pointer(&mut self, at: Pointer, pointer: Pointer) {
        let (address, allocation) = (self.address(pointer), &mut self.slots[at.slot as usize]);
        let before = allocation.cost();
        for within in 0..self.model.pointer_bytes() as i64 {
            let known = address.map(|it| (it >> (8 * within)) as u8).map(if within == 0 {
                Byte::First
            } else {
                Byte::Later
            });
            allocation.set(at.offset + within, known.unwrap_or(Byte::Beyond(within == 0)));
        }
        allocation.pointers.insert(at.offset, pointer);
        self.used += allocation.cost() - before;
    }

    /// `None` if 32 bits are too few for it.
    pub fn address(&self, pointer: Pointer) -> Option<Word> {
        let shift = self.model.offset_bits();
        let fits = self.model == DataModel::Lp64
            || pointer.number == 0
            || pointer.number >> (32 - shift) == 0
                && pointer.offset.saturating_add(self.model.offsets_below()) >> shift == 0;
        fits.then(|| {
            self.model
                .long(false)
                .wrap((Word::from(pointer.number) << shift).wrapping_add_signed(pointer.offset))
        })
    }

    pub fn at_address(&self, address: Word) -> Pointer {
        let (below, shift) = (self.model.offsets_below(), self.model.offset_bits());
        let address = self.model.long(false).wrap(address.wrapping_add_signed(below));
        let (number, offset) =
            ((address >> shift) as u32, (address & ((1 << shift) - 1)) as i64 - below);
        let (slot, serial) = self
            .by_number
            .get(&number)
            .map_or((0, 0), |&slot| (slot, self.slots[slot as usize].serial));
        Pointer { number, slot, serial, offset, bounds: None }
    }

    /// What lies there, as a pointer.
    pub fn read_pointer(&self, allocation: &Allocation, offset: i64) -> Option<Pointer> {
        let bytes = self.model.pointer_bytes() as i64;
        allocation
            .pointer(offset, bytes)
            .or_else(|| Some(self.at_address(allocation.word(offset, bytes)?)))
    }

    /// By slot: whether a chain of pointers or addresses leads there from the roots.
    pub fn reachable(&self, mut pending: Vec<Pointer>) -> Vec<bool> {
        let mut is_reached = vec![false; self.slots.len()];
        while let Some(pointer) = pending.pop() {
            if let Some(allocation) = self
                .get(pointer)
                .filter(|_| !std::mem::replace(&mut is_reached[pointer.slot as usize], true))
            {
                pending.extend(
                    allocation
                        .written()
                        .into_iter()
                        .filter_map(|offset| self.read_pointer(allocation, offset)),
                );
            }
        }
        is_reached
    }

    pub fn living(&self) -> impl Iterator<Item = (Pointer, &Allocation)> {
        let pointer = |slot: usize, it: &Allocation| Pointer {
            number: it.number,
            slot: slot as u32,
            serial: it.serial,
            ..Pointer::default()
        };
        self.slots
            .iter()
            .enumerate()
            .filter(|(_, it)| it.serial != 0)
            .map(move |(slot, it)| (pointer(slot, it), it))
    }
}
