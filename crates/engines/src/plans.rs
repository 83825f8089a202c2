//! Which engine runs when, and how the time is divided.

use crate::Strategy::{
    self, Acceleration, Arrays, Bmc, Cegar, Folds, Invariants, PdKind, Pdr, Spacer, Tpa,
};
use crate::horn::Features;
use crate::schedule::Turn;
use crate::system::Search::{self, Alternating, Base, Clauses, Guesses, Step, Unaided};

/// Most derivations are shallow, so `bmc` comes early and briefly. Spacer's second turn starts from
/// the invariants that have been proved by then.
const CLAUSES: &[Turn<Strategy>] = &[
    Turn::at(0, Spacer).share(0.5),
    Turn::then(Spacer),
    Turn::at(0, Bmc).share(0.003),
    Turn::then(Invariants).share(0.7),
    Turn::then(Bmc),
    Turn::at(1200, Pdr),
    Turn::at(150, Bmc).share(0.03),
];

/// Protocols and circuits over the reals. `pdkind` needs a core to itself for those.
const WIDE_SYSTEM: &[Turn<Strategy>] = &[
    Turn::at(0, PdKind),
    Turn::at(0, Spacer).share(0.02),
    Turn::then(Bmc).share(0.03),
    Turn::then(Cegar).share(0.15),
    Turn::then(Invariants).share(0.15),
    Turn::then(Spacer).share(0.6),
    Turn::then(Bmc),
];
const WIDE: usize = 30;
/// On more terms, `cegar` and `arrays` take much time and memory, and have not been seen to answer.
const MOST_ABSTRACTED: usize = 15_000;

/// Most properties are settled at once, and sooner without rivals for a core.
const SYSTEM: &[Turn<Search>] =
    &[Turn::at(0, Base), Turn::at(0, Step), Turn::at(15, Guesses), Turn::at(60, Clauses(Pdr))];
const INVARIANTS: &[Turn<Search>] = &[Turn::at(0, Base), Turn::at(0, Step), Turn::at(15, Guesses)];
const INDUCTION: &[Turn<Search>] = &[Turn::at(0, Base), Turn::at(0, Step)];

/// A recording has one lane, so that it tells one story: induction fails before anything is guessed.
const RECORDED_INVARIANTS: &[Turn<Search>] =
    &[Turn::at(0, Unaided).share(0.2), Turn::then(Guesses).share(0.5), Turn::then(Alternating)];

pub fn for_clauses(strategy: Strategy, features: Features) -> Vec<Turn<Strategy>> {
    if strategy != Strategy::Auto {
        return vec![Turn::at(0, strategy)];
    }
    let Features { has_arrays, has_lists, has_reals, is_linear, has_loop, width, terms } = features;
    if is_linear && has_reals && width >= WIDE && !has_arrays {
        return WIDE_SYSTEM.to_vec();
    }
    // Each answers soon or not at all, so the first three follow one another on the last lane.
    let specialists = [
        (has_loop, Turn::then(Acceleration).share(0.04)),
        (terms <= MOST_ABSTRACTED && !has_lists, Turn::then(Cegar).share(0.6)),
        (is_linear && !has_arrays && !has_lists, Turn::then(Tpa).share(0.3)),
        (has_lists, Turn::at(40, Folds).share(0.6)),
        (has_arrays && terms <= MOST_ABSTRACTED, Turn::at(80, Arrays).share(0.6)),
    ];
    let specialists = specialists.into_iter().filter_map(|(fits, turn)| fits.then_some(turn));
    CLAUSES.iter().copied().chain(specialists).collect()
}

pub(crate) fn for_system(strategy: Strategy, is_recorded: bool) -> Vec<Turn<Search>> {
    match strategy {
        Strategy::Auto => SYSTEM.to_vec(),
        Invariants if is_recorded => RECORDED_INVARIANTS.to_vec(),
        Invariants => INVARIANTS.to_vec(),
        Strategy::KInduction if is_recorded => vec![Turn::at(0, Alternating)],
        Strategy::KInduction => INDUCTION.to_vec(),
        Bmc => vec![Turn::at(0, Base)],
        _ => vec![Turn::at(0, Clauses(strategy))],
    }
}

/// What one step of the work gets, of the time that is left to it.
pub mod share {
    /// All turns of a plan. The rest is for checking a late witness.
    pub const SEARCHING: f64 = 0.93;
    /// No lane waits longer for its start.
    pub const LATEST_START: f64 = 0.125;
    /// How long a second witness waits for the check of the first.
    pub const RESERVE: f64 = 0.05;
    /// One round of guesses.
    pub const GUESS: f64 = 0.35;
    /// Where there are program counters, little can be proved without telling them apart.
    pub const GUESS_BY_LOCATION: f64 = 0.55;
    /// Listing all facts, once the guesses have failed.
    pub const LISTING: f64 = 0.85;
    /// The random runs before a guess.
    pub const SAMPLING: f64 = 0.2;
    /// Several properties as one, before each is tried alone.
    pub const TOGETHER: f64 = 0.4;
    /// The groups of many properties, before what is left is tried as one.
    pub const GROUPS: f64 = 0.6;
    /// Ridding a definition of quantifiers.
    pub const PROJECTING: f64 = 0.3;
    /// The same for the definitions that a proof by induction gives.
    pub const DEFINING: f64 = 0.8;
    /// Cutting a proof down to what it needs.
    pub const CUTTING: f64 = 0.3;
    /// Within that: one try with a smaller k, and making one unsatisfiable core minimal.
    pub const SMALLER_K: f64 = 0.15;
    pub const SMALLER_CORE: f64 = 0.02;
    /// Looking for dead ends far from the start, where few are.
    pub const FAR_DEAD_ENDS: f64 = 0.15;
}
