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
}

/// A property of SV-COMP. It takes the place of the assertions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spec {
    UnreachCall,
    NoOverflow,
    ValidMemsafety,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub data_model: DataModel,
    pub checks: Checks,
    pub spec: Option<Spec>,
}

impl Checks {
    pub const ALL: Checks = Checks {
        overflow: true,
        division: true,
        bounds: true,
        null: true,
        shift: true,
        memory: true,
    };
}

impl Spec {
    pub fn checks(self) -> Checks {
        let none = Checks::default();
        match self {
            Spec::UnreachCall => none,
            Spec::NoOverflow => Checks { overflow: true, ..none },
            Spec::ValidMemsafety => Checks { bounds: true, null: true, memory: true, ..none },
        }
    }
}

impl DataModel {
    pub(crate) fn long(self, signed: bool) -> Scalar {
        Scalar::Int { bits: if self == DataModel::Ilp32 { 32 } else { 64 }, signed }
    }
}
