//! What a user can choose about a verification.

use crate::Helpers;
use crate::recording::Recorder;
use crate::timeline::Timeline;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Strategy {
    #[default]
    Auto,
    Bmc,
    KInduction,
    Invariants,
    Pdr,
    Spacer,
    PdKind,
    Tpa,
    Cegar,
    Acceleration,
    Arrays,
    Folds,
    /// For C alone.
    Dss,
}

const NAMES: &[(&str, Strategy)] = &[
    ("auto", Strategy::Auto),
    ("bmc", Strategy::Bmc),
    ("k-induction", Strategy::KInduction),
    ("invariants", Strategy::Invariants),
    ("pdr", Strategy::Pdr),
    ("spacer", Strategy::Spacer),
    ("pdkind", Strategy::PdKind),
    ("tpa", Strategy::Tpa),
    ("cegar", Strategy::Cegar),
    ("acceleration", Strategy::Acceleration),
    ("arrays", Strategy::Arrays),
    ("folds", Strategy::Folds),
    ("dss", Strategy::Dss),
];

#[derive(Clone, Debug)]
pub struct Settings {
    pub engine: Strategy,
    /// Encode each `if` by guarded constraints, as Franzén does, and not as a term.
    pub guarded: bool,
    /// The workers of `pdr` and `dss`.
    pub threads: usize,
    pub seed: u32,
    /// For `dss`: simplify each summary before it is sent.
    pub trims: bool,
    /// Where unrolling stops: rounds of each loop and nested calls in C, and steps of a system.
    pub depth: Option<usize>,
    /// Hears the steps of PDR, of k-induction and of predicate abstraction.
    pub recorder: Recorder,
    /// Hears of each engine's turns.
    pub timeline: Timeline,
    /// For the threads of `pdr` and `dss`.
    pub helpers: Helpers,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            engine: Strategy::Auto,
            guarded: false,
            threads: 1,
            seed: 0,
            trims: true,
            depth: None,
            recorder: Recorder::default(),
            timeline: Timeline::default(),
            helpers: Helpers::default(),
        }
    }
}

impl Strategy {
    pub fn from_name(name: &str) -> Option<Strategy> {
        NAMES.iter().find(|(known, _)| *known == name).map(|&(_, engine)| engine)
    }

    pub fn name(self) -> &'static str {
        NAMES.iter().find(|(_, engine)| *engine == self).map_or("", |&(name, _)| name)
    }
}
