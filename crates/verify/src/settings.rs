//! What a user can choose about a verification.

use crate::Helpers;
use crate::c::Searched;
use crate::recording::Recorder;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    #[default]
    Auto,
    Bmc,
    KInduction,
    Invariants,
    Pdr,
    Spacer,
    /// For C alone.
    Dss,
}

const NAMES: &[(&str, Engine)] = &[
    ("auto", Engine::Auto),
    ("bmc", Engine::Bmc),
    ("k-induction", Engine::KInduction),
    ("invariants", Engine::Invariants),
    ("pdr", Engine::Pdr),
    ("spacer", Engine::Spacer),
    ("dss", Engine::Dss),
];

#[derive(Clone, Debug)]
pub struct Settings {
    pub engine: Engine,
    /// Encode each `if` by guarded constraints, as Franzén does, and not as a term.
    pub guarded: bool,
    pub threads: usize,
    pub seed: u32,
    /// For `dss`: simplify each summary before it is sent.
    pub trims: bool,
    /// Where unrolling stops: rounds of each loop and nested calls in C, and steps of a system.
    pub depth: Option<usize>,
    /// Hears how deep the unrolling of a C program has come.
    pub searched: Searched,
    /// Hears the steps of PDR and of k-induction.
    pub recorder: Recorder,
    /// For the threads of `pdr` and `dss`.
    pub helpers: Helpers,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            engine: Engine::Auto,
            guarded: false,
            threads: 1,
            seed: 0,
            trims: true,
            depth: None,
            searched: Searched::default(),
            recorder: Recorder::default(),
            helpers: Helpers::default(),
        }
    }
}

impl Engine {
    pub fn from_name(name: &str) -> Option<Engine> {
        NAMES.iter().find(|(known, _)| *known == name).map(|&(_, engine)| engine)
    }

    pub fn name(self) -> &'static str {
        NAMES.iter().find(|(_, engine)| *engine == self).map_or("", |&(name, _)| name)
    }
}
