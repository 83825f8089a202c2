//! Cuts a type into scalars that cover each of its bytes once, so that copying them copies it.

use super::layout::Layouts;
use super::types::{Length, Shape, Type};
use crate::automaton::Scalar;
use crate::limits;

/// A pointer has no scalar.
pub(crate) type Leaf = (u64, Option<Scalar>);

impl Layouts {
    /// With their offsets, in order. `None` if they are too many.
    pub fn leaves(&self, ty: &Type) -> Option<Vec<Leaf>> {
        let mut leaves = Vec::new();
        self.add_leaves(ty, 0, &mut leaves)?;
        Some(leaves)
    }

    fn add_leaves(&self, ty: &Type, offset: u64, leaves: &mut Vec<Leaf>) -> Option<()> {
        let size = self.size(ty);
        match &ty.shape {
            _ if size == 0 => {}
            Shape::Number(number) => leaves.push((offset, Some(number.scalar.stored()))),
            Shape::Pointer(_) => leaves.push((offset, None)),
            Shape::Array(element, Length::Fixed(length)) => {
                for index in 0..*length {
                    self.add_leaves(element, offset + index * (size / length), leaves)?;
                }
            }
            Shape::Record(id) => {
                let record = &self.records[*id];
                let mut fields: Vec<_> =
                    record.fields.iter().filter(|it| it.bits.is_none()).collect();
                if record.is_union {
                    // A float would not keep the bits of every other member.
                    let is_safe = |ty| !self.has_floats(ty) || record.fields.len() == 1;
                    let safe = fields.into_iter().rev().filter(|it| is_safe(&it.ty));
                    fields = Vec::from_iter(safe.max_by_key(|it| self.size(&it.ty)));
                }
                let mut covered = 0;
                for field in fields {
                    add_bytes(offset + covered..offset + field.offset, leaves)?;
                    self.add_leaves(&field.ty, offset + field.offset, leaves)?;
                    covered = field.offset + self.size(&field.ty);
                }
                add_bytes(offset + covered..offset + size, leaves)?;
            }
            _ => add_bytes(offset..offset + size, leaves)?,
        }
        (leaves.len() <= limits::STRUCT_SCALARS).then_some(())
    }
}

fn add_bytes(offsets: std::ops::Range<u64>, leaves: &mut Vec<Leaf>) -> Option<()> {
    leaves.extend(offsets.take(limits::STRUCT_SCALARS + 1).map(|at| (at, Some(Scalar::BYTE))));
    (leaves.len() <= limits::STRUCT_SCALARS).then_some(())
}
