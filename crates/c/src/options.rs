//! The choices that fix what a program means.

use crate::automaton::Scalar;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DataModel {
    /// `long` and pointers have 32 bits.
    Ilp32,
    /// `long` and pointers have 64 bits.
    #[default]
    Lp64,
}

/// What counts as a failure, besides assertions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Checks {
    pub overflow: bool,
    pub division: bool,
    pub bounds: bool,
    pub null: bool,
    pub shift: bool,
    pub memory: bool,
    pub leak: bool,
}

/// A property of SV-COMP. It takes the place of the assertions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spec {
    UnreachCall,
    NoOverflow,
    ValidMemsafety,
}

/// A file of the user's, which `#include` finds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    pub name: String,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub data_model: DataModel,
    pub checks: Checks,
    pub spec: Option<Spec>,
    pub headers: Vec<Header>,
}

impl Checks {
    /// All but `leak`.
    pub const DEFAULT: Checks = Checks {
        overflow: true,
        division: true,
        bounds: true,
        null: true,
        shift: true,
        memory: true,
        leak: false,
    };
}

impl Spec {
    pub fn checks(self) -> Checks {
        let none = Checks::default();
        match self {
            Spec::UnreachCall => none,
            Spec::NoOverflow => Checks { overflow: true, ..none },
            Spec::ValidMemsafety => {
                Checks { bounds: true, null: true, memory: true, leak: true, ..none }
            }
        }
    }
}

impl Header {
    /// Looks beside the header that includes it, and then beside the program.
    pub(crate) fn find<'h>(
        all: &'h [Header],
        name: &str,
        from: Option<&str>,
    ) -> Option<&'h Header> {
        let folder = from.and_then(|from| from.rsplit_once('/')).map_or("", |(folder, _)| folder);
        [folder, ""].into_iter().find_map(|folder| {
            let mut parts = Vec::new();
            for part in folder.split('/').chain(name.split('/')) {
                match part {
                    "" | "." => {}
                    ".." => _ = parts.pop()?,
                    _ => parts.push(part),
                }
            }
            all.iter().find(|header| header.name.split('/').eq(parts.iter().copied()))
        })
    }
}

impl DataModel {
    pub(crate) fn pointer_bytes(self) -> u64 {
        u64::from(self.long(true).bits() / 8)
    }

    /// An address is an object's number, followed by so many bits of an offset.
    pub(crate) fn offset_bits(self) -> u32 {
        if self == DataModel::Ilp32 { 20 } else { 35 }
    }

    /// The offsets that an address can have begin so far below 0, as `a - 1` does.
    pub(crate) fn offsets_below(self) -> i64 {
        1 << (self.offset_bits() - 4)
    }

    /// The largest object that a run allocates.
    pub(crate) fn most_bytes(self) -> u64 {
        (1 << if self == DataModel::Ilp32 { 31 } else { 34 }) - 1
    }

    pub(crate) fn long(self, signed: bool) -> Scalar {
        Scalar::Int { bits: if self == DataModel::Ilp32 { 32 } else { 64 }, signed }
    }
}
