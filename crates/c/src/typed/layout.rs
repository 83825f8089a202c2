//! Sizes, alignments and offsets, as gcc has them for x86.

use rustc_hash::{FxHashMap, FxHashSet};

use super::types::{Length, Shape, Type};
use crate::automaton::Scalar;
use crate::{DataModel, limits};

#[derive(Clone, Debug, Default)]
pub(crate) struct Layouts {
    pub model: DataModel,
    pub records: Vec<Record>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    /// As C names it: `struct point`, or a `typedef`.
    pub name: Option<String>,
    pub is_union: bool,
    /// Without the bit-fields that have no name.
    pub fields: Vec<Field>,
    pub positions: FxHashMap<String, usize>,
    /// `None` while it is incomplete.
    pub extent: Option<Result<Extent, Sizeless>>,
    pub depth: usize,
    /// Without its padding.
    pub value_bits: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Field {
    /// Empty for an anonymous struct or union.
    pub name: String,
    pub ty: Type,
    pub offset: u64,
    pub bits: Option<Bits>,
}

/// A bit-field's place, from the lowest bit of the byte at its offset.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bits {
    pub shift: u32,
    pub width: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Extent {
    pub size: u64,
    pub alignment: u64,
}

/// Why a type has no constant size.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Sizeless {
    Incomplete,
    Variable,
    TooLarge,
    Unsupported(&'static str),
}

/// A member as it is declared.
pub(super) struct Member {
    pub name: String,
    pub ty: Type,
    pub width: Option<u32>,
    pub is_packed: bool,
    pub aligned: u64,
}

impl Extent {
    pub const QUAD: Extent = Extent { size: 16, alignment: 16 };
}

impl Bits {
    pub fn bytes(self) -> u64 {
        u64::from((self.shift + self.width).div_ceil(8))
    }
}

impl Layouts {
    pub fn extent(&self, ty: &Type) -> Result<Extent, Sizeless> {
        let natural = |size: u64| Extent { size, alignment: size.min(self.model.pointer_bytes()) };
        Ok(match &ty.shape {
            Shape::Number(number) => natural(number.scalar.bytes()),
            Shape::Pointer(_) => natural(self.model.pointer_bytes()),
            Shape::Opaque(_, extent) => *extent,
            Shape::Array(element, Length::Fixed(length)) => {
                let element = self.extent(element)?;
                let size =
                    element.size.checked_mul(*length).filter(|&it| it <= limits::OBJECT_BYTES);
                Extent { size: size.ok_or(Sizeless::TooLarge)?, ..element }
            }
            Shape::Array(_, Length::Variable(_)) => return Err(Sizeless::Variable),
            Shape::Record(id) => self.records[*id].extent.ok_or(Sizeless::Incomplete)??,
            Shape::Unsupported(what) => return Err(Sizeless::Unsupported(what)),
            Shape::Void | Shape::Function(_) | Shape::Array(..) => {
                return Err(Sizeless::Incomplete);
            }
        })
    }

    /// 0 if it has none that is constant.
    pub fn size(&self, ty: &Type) -> u64 {
        self.extent(ty).map_or(0, |extent| extent.size)
    }

    /// Without the padding of structs.
    pub fn value_bits(&self, ty: &Type) -> u64 {
        match &ty.shape {
            Shape::Array(element, Length::Fixed(length)) => {
                self.value_bits(element).saturating_mul(*length)
            }
            Shape::Record(id) => self.records[*id].value_bits,
            _ => self.size(ty) * 8,
        }
    }

    /// `va_arg` must ask for the kind that was passed. A pointer passes for an integer of its size.
    pub fn argument_kind(&self, ty: &Type) -> u8 {
        (self.size(ty) as u8) << 1 | u8::from(self.has_floats(ty))
    }

    pub fn record(&self, ty: &Type) -> Option<&Record> {
        if let Shape::Record(id) = ty.shape { Some(&self.records[id]) } else { None }
    }

    /// The positions that lead to a field, through anonymous members.
    pub fn path(&self, ty: &Type, name: &str) -> Option<Vec<usize>> {
        let record = self.record(ty)?;
        if let Some(&position) = record.positions.get(name) {
            return Some(vec![position]);
        }
        let mut anonymous = record.fields.iter().enumerate().filter(|it| it.1.name.is_empty());
        anonymous.find_map(|(at, field)| Some([vec![at], self.path(&field.ty, name)?].concat()))
    }

    /// Whether it is a struct that points to others of its type.
    pub fn is_node(&self, ty: &Type) -> bool {
        let is_link =
            |field: &Field| field.ty.innermost().pointee().is_some_and(|it| it.shape == ty.shape);
        self.record(ty).is_some_and(|record| record.fields.iter().any(is_link))
    }

    pub fn has_pointers(&self, ty: &Type) -> bool {
        self.any_scalar(ty, &mut FxHashSet::default(), Type::is_pointer)
    }

    pub fn has_floats(&self, ty: &Type) -> bool {
        let is_float = |it: &Type| it.scalar().is_some_and(Scalar::is_float);
        self.any_scalar(ty, &mut FxHashSet::default(), is_float)
    }

    fn any_scalar(&self, ty: &Type, seen: &mut FxHashSet<usize>, test: fn(&Type) -> bool) -> bool {
        match ty.innermost().shape {
            Shape::Record(id) if !seen.insert(id) => false,
            Shape::Record(id) => {
                self.records[id].fields.iter().any(|it| self.any_scalar(&it.ty, seen, test))
            }
            _ => test(ty.innermost()),
        }
    }

    /// Completes a record. `pack` is the limit that `#pragma pack` sets.
    pub(super) fn lay_out(
        &mut self,
        id: usize,
        members: Vec<Member>,
        pack: Option<u64>,
        aligned: u64,
    ) {
        let (is_union, mut fields) = (self.records[id].is_union, Vec::new());
        // In bits: where the next member may start, and where the longest ends.
        let (mut next, mut end, mut alignment) = (0u64, 0u64, aligned.max(1));
        let mut flaw = None;
        for Member { name, ty, width, is_packed, aligned } in members {
            let own = match &ty.shape {
                Shape::Array(element, Length::Unknown) => {
                    self.extent(element).map(|it| Extent { size: 0, ..it })
                }
                _ => self.extent(&ty),
            };
            flaw = flaw.or(own.err());
            let own = own.unwrap_or(Extent { size: 0, alignment: 1 });
            let limited = |alignment: u64| alignment.min(pack.unwrap_or(u64::MAX));
            let wanted = limited(if is_packed { 1 } else { own.alignment }.max(aligned));
            let mut start = if is_union { 0 } else { next };
            let unit = own.alignment * 8;
            start = match width.map(u64::from) {
                None => start.next_multiple_of(wanted * 8),
                Some(0) => start.next_multiple_of(unit.max(aligned * 8)),
                Some(_) if aligned > 0 => start.next_multiple_of(limited(aligned) * 8),
                Some(_) => start,
            };
            // Unless it is packed, a bit-field lies within one object of its type.
            if let Some(width) = width.filter(|_| !is_packed && pack.is_none())
                && start % unit + u64::from(width) > own.size * 8
            {
                start = start.next_multiple_of(unit);
            }
            next = start + width.map_or(own.size * 8, u64::from);
            end = end.max(next);
            if width.is_none() || !name.is_empty() {
                let is_loose = width.is_some() && pack.is_some();
                alignment = alignment.max(if is_loose {
                    limited(own.alignment).max(wanted)
                } else {
                    wanted
                });
                let bits = width.map(|width| Bits { shift: (start % 8) as u32, width });
                fields.push(Field { name, ty, offset: start / 8, bits });
            }
        }
        let size = end.div_ceil(8).next_multiple_of(alignment);
        flaw = flaw.or((size > limits::OBJECT_BYTES).then_some(Sizeless::TooLarge));
        let inner =
            |it: &Field| it.ty.depth() + self.record(it.ty.innermost()).map_or(0, |it| it.depth);
        let depth = 1 + fields.iter().map(inner).max().unwrap_or(0);
        let bits = |it: &Field| it.bits.map_or(self.value_bits(&it.ty), |bits| bits.width.into());
        let value_bits =
            if is_union { size * 8 } else { fields.iter().map(bits).fold(0, u64::saturating_add) };
        let record = &mut self.records[id];
        record.value_bits = value_bits;
        let named = fields.iter().enumerate().filter(|(_, field)| !field.name.is_empty());
        record.positions = named.map(|(position, field)| (field.name.clone(), position)).collect();
        record.extent = Some(flaw.map_or(Ok(Extent { size, alignment }), Err));
        (record.fields, record.depth) = (fields, depth);
    }
}
