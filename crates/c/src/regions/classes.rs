//! Sorts the accesses to one region into classes that never overlap each other.

use std::collections::BTreeMap;

use super::offsets::{Access, gcd};
use super::union::Sets;
use crate::automaton::Scalar;
use crate::code::Sort;

/// One load or store, as far as it concerns one region.
pub(super) struct Usage {
    /// Where it may be.
    pub accesses: Vec<Access>,
    pub sort: Sort,
    pub is_load: bool,
    /// Its address is computed from the object's name.
    pub is_direct: bool,
}

/// Its bytes are cut into pieces of one size, and each access covers whole pieces. Only where
/// accesses overlap in part are the pieces smaller than they are.
#[derive(Clone, Debug)]
pub(crate) struct Class {
    pub accesses: Vec<Access>,
    /// Of a piece.
    pub sort: Sort,
    pub unit: i64,
    /// Pieces start at `anchor` plus multiples of `pitch`.
    pub anchor: i64,
    pub pitch: i64,
    /// Each access has one offset, so each piece can be a variable of its own.
    pub is_constant: bool,
    /// Each access is direct, so pieces can be counted in place of bytes.
    pub is_direct: bool,
    pub is_read: bool,
    pub has_pointers: bool,
    pub stores_only_pointers: bool,
}

/// The classes, and the one that each access is in.
pub(super) fn classes(usages: &[Usage]) -> (Vec<Class>, BTreeMap<Access, usize>) {
    let mut numbers: BTreeMap<Access, usize> =
        usages.iter().flat_map(|it| &it.accesses).map(|&it| (it, 0)).collect();
    numbers.values_mut().enumerate().for_each(|(position, number)| *number = position);
    let accesses: Vec<Access> = numbers.keys().copied().collect();
    let mut sets = overlapping(&accesses);
    for usage in usages {
        usage.accesses.windows(2).for_each(|pair| sets.join(numbers[&pair[0]], numbers[&pair[1]]));
    }
    let mut grouped: BTreeMap<usize, Vec<&Usage>> = BTreeMap::new();
    for usage in usages {
        grouped.entry(sets.find(numbers[&usage.accesses[0]])).or_default().push(usage);
    }
    let classes: Vec<Class> = grouped.values().map(|usages| class(usages)).collect();
    for (number, class) in classes.iter().enumerate() {
        numbers.extend(class.accesses.iter().map(|&access| (access, number)));
    }
    (classes, numbers)
}

/// The accesses are sorted by their first offsets.
fn overlapping(accesses: &[Access]) -> Sets {
    let (mut sets, mut farthest) = (Sets::new(accesses.len()), (i64::MIN, 0));
    for (at, &access) in accesses.iter().enumerate() {
        match access.offsets.as_constant() {
            Some(start) => {
                if start < farthest.0 {
                    sets.join(at, farthest.1);
                }
                farthest = farthest.max((start + access.size, at));
            }
            None => (0..accesses.len())
                .filter(|&other| access.may_overlap(accesses[other]))
                .for_each(|other| sets.join(at, other)),
        }
    }
    sets
}

fn class(usages: &[&Usage]) -> Class {
    let mut accesses: Vec<Access> = usages.iter().flat_map(|it| &it.accesses).copied().collect();
    accesses.sort_unstable();
    accesses.dedup();
    let (anchor, size) = (accesses[0].offsets.first, accesses[0].size);
    let spacing = accesses
        .iter()
        .fold(0, |all, it| gcd(gcd(all, it.offsets.stride()), it.offsets.first - anchor));
    let is_uniform = accesses.iter().all(|it| it.size == size) && (spacing == 0 || spacing >= size);
    let unit =
        if is_uniform { size } else { accesses.iter().fold(spacing, |all, it| gcd(all, it.size)) };
    let pitch = if is_uniform && spacing > 0 { spacing } else { unit };
    let is_one_sort = is_uniform && usages.iter().all(|it| it.sort == usages[0].sort);
    Class {
        sort: if is_one_sort {
            usages[0].sort
        } else {
            Sort::Number(Scalar::unsigned(unit as u64))
        },
        unit,
        anchor: anchor.rem_euclid(pitch),
        pitch,
        is_constant: usages
            .iter()
            .all(|it| matches!(it.accesses[..], [only] if only.offsets.stride() == 0)),
        is_direct: usages.iter().all(|it| it.is_direct),
        is_read: usages.iter().any(|it| it.is_load),
        has_pointers: usages.iter().any(|it| it.sort == Sort::Pointer),
        stores_only_pointers: usages.iter().all(|it| it.is_load || it.sort == Sort::Pointer),
        accesses,
    }
}
