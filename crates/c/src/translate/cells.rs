//! The variables that registers and memory have become.

use std::collections::BTreeMap;

use crate::automaton::{Scalar, VariableId, Word};
use crate::code::{Code, ObjectId, RegisterId, Sort, WILD};
use crate::interpret::Origin;
use crate::regions::{Access, Class, Offsets, Placement, Region};

/// One variable for a number. For a pointer: its object and its offset, and where members have
/// bounds, the first offset that it may reach and the one beyond the last, or 0 for no bounds.
pub(crate) type Cell = Vec<VariableId>;

/// Of the numbers of objects.
pub(super) const OBJECT: Scalar = Scalar::UNSIGNED;
/// In a shared region, an index is an object's number followed by so many bits of an offset.
pub(super) const OFFSET_BITS: u32 = 35;

#[derive(Debug, Default)]
pub(crate) struct Cells {
    pub placements: Vec<Placement>,
    pub(super) regions: Vec<Region>,
    /// By region and class. A class of constant offsets has a cell for each piece, and any other
    /// has one, at 0. A class that is never read has none.
    pub(super) memory: Vec<Vec<BTreeMap<i64, Cell>>>,
    /// The variable that takes a register's indeterminate values.
    pub(super) indeterminates: BTreeMap<RegisterId, VariableId>,
}

impl Cells {
    pub fn of_register(&self, register: RegisterId) -> Option<VariableId> {
        self.indeterminates.get(&register).copied()
    }

    /// What the indices of a class's array count.
    pub(super) fn divisor(&self, region: ObjectId, class: &Class) -> i64 {
        if class.is_direct && !self.placements[region].is_shared { class.pitch } else { 1 }
    }

    /// A byte that a run reads before it has set it, given the values of the variables.
    pub fn byte(
        &self,
        code: &Code,
        origin: Origin,
        value: &dyn Fn(VariableId, Option<Word>) -> Word,
    ) -> Option<u8> {
        let Placement { region, is_shared, .. } = self.placements[origin.object?];
        let byte = Access { offsets: Offsets::at(origin.offset), size: 1 };
        let classes = self.regions[region].classes.iter().zip(&self.memory[region]);
        let (class, cells) = classes
            .into_iter()
            .find(|(it, _)| it.accesses.iter().any(|it| it.may_overlap(byte)))?;
        let within = (origin.offset - class.anchor).rem_euclid(class.pitch);
        let (start, number) = (origin.offset - within, Word::from(origin.number));
        let index = match (class.is_constant, is_shared) {
            (true, _) => is_shared.then_some(number),
            (false, true) => Some((number << OFFSET_BITS).wrapping_add_signed(start)),
            (false, false) => Some(start.div_euclid(self.divisor(region, class)) as Word),
        };
        let word = value(cells.get(&if class.is_constant { start } else { 0 })?[0], index);
        let is_wild = class.sort == Sort::Pointer && word != 0;
        let word =
            if is_wild { Word::from(WILD) << code.layouts.model.offset_bits() } else { word };
        word.to_le_bytes().get(within as usize).copied()
    }
}
