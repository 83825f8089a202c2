//! Which search runs when, and how the time is divided.

use std::time::Duration;

use entail_engines::Strategy::{self, Auto, Bmc, Invariants};
use entail_engines::horn::Features;
use entail_engines::plans::for_clauses;
use entail_engines::schedule::Turn;

use self::Fit::{Better, Other};
use self::Search::{Clauses, Domains, Ranges, Runs, Unrolling, Values, Windows};

/// Which of the two encodings: integers suit a program better if they say all that it does.
#[derive(Clone, Copy)]
pub(crate) enum Fit {
    Better,
    Other,
}

#[derive(Clone, Copy)]
pub(crate) enum Search {
    Runs,
    Values,
    Ranges,
    Windows,
    Domains,
    Unrolling(Fit),
    Clauses(Fit, Strategy),
}

#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub is_straight: bool,
    pub has_floats: bool,
    pub loops: usize,
    pub edges: usize,
    pub suits_integers: bool,
    /// Of its clauses over integers.
    pub features: Features,
}

const RUNS: Turn<Search> = Turn::at(20, Runs);
const UNROLLING: Turn<Search> = Turn::at(0, Unrolling(Better));
const RANGES: Turn<Search> = Turn::at(100, Ranges).share(0.5);
const VALUES: Turn<Search> = Turn::at(250, Values);

const STRAIGHT: &[Turn<Search>] =
    &[RUNS, UNROLLING, Turn::at(100, Unrolling(Other)), Turn::at(150, Domains).share(0.6)];
const STRAIGHT_FLOATS: &[Turn<Search>] = &[RUNS, UNROLLING];
const FLOATS: &[Turn<Search>] =
    &[RUNS, UNROLLING, VALUES, Turn::at(300, Clauses(Better, Invariants)).share(0.5)];
/// Equations that hold only modulo a power of two are found sooner over bit-vectors.
const LINEAR: &[Turn<Search>] = &[
    RUNS,
    UNROLLING.share(0.4),
    RANGES,
    VALUES,
    Turn::at(200, Clauses(Other, Invariants)).share(0.2),
];
/// Large programs mostly compare and copy, and their unrollings are often decided sooner in bits.
const LARGE_LINEAR: &[Turn<Search>] =
    &[RUNS, UNROLLING.share(0.4), RANGES, VALUES, Turn::at(200, Unrolling(Other))];
const LARGE_EDGES: usize = 500;
const BITWISE: &[Turn<Search>] = &[RUNS, UNROLLING, RANGES, VALUES];

/// From so many loops on, they are also tried a few at a time.
const MANY_LOOPS: usize = 8;
const WINDOWS: Turn<Search> = Turn::at(150, Windows).share(0.7);

/// How much later the second encoding starts.
const SECOND: u64 = 200;

pub(crate) fn plan(strategy: Strategy, shape: Shape) -> Vec<Turn<Search>> {
    let windows: &[_] = if shape.loops >= MANY_LOOPS { &[WINDOWS] } else { &[] };
    // So many searches share the cores that the specialists get one encoding, and `tpa` no turn.
    let integers = Features { is_linear: false, ..shape.features };
    let bits = Features { has_arrays: false, terms: usize::MAX, ..integers };
    match strategy {
        Bmc => vec![UNROLLING],
        Auto if shape.is_straight && shape.has_floats => STRAIGHT_FLOATS.to_vec(),
        Auto if shape.is_straight => STRAIGHT.to_vec(),
        Auto if shape.has_floats => FLOATS.to_vec(),
        Auto if shape.suits_integers && shape.edges >= LARGE_EDGES => {
            [LARGE_LINEAR, windows, &clauses(0, Better, integers)].concat()
        }
        Auto if shape.suits_integers => [LINEAR, windows, &clauses(0, Better, integers)].concat(),
        Auto => [BITWISE, windows, &clauses(0, Other, integers), &clauses(SECOND, Better, bits)]
            .concat(),
        one => vec![Turn::at(0, Clauses(Better, one)), Turn::at(SECOND, Clauses(Other, one))],
    }
}

/// The plan for Horn clauses, put off by so many milliseconds.
fn clauses(delay: u64, fit: Fit, features: Features) -> Vec<Turn<Search>> {
    let turn = |&Turn { engine, start, share }: &Turn<Strategy>| {
        let start = start.map(|start| start + Duration::from_millis(delay));
        Turn { engine: Clauses(fit, engine), start, share }
    };
    for_clauses(Auto, features).iter().map(turn).collect()
}

/// What one step of the work gets, of the time that is left to it.
pub(crate) mod share {
    /// Several sites together, before each is tried alone.
    pub const TOGETHER: f64 = 0.8;
    /// The same, where a hard check could keep the assertions from being proved. They come next, apart.
    pub const WITH_CHECKS: f64 = 0.5;
    /// The sites that are safe within their blocks.
    pub const LOCAL: f64 = 0.3;
    /// The search for unreached goals, before its check.
    pub const GOALS: f64 = 0.6;
    /// Whether a short unrolling holds all runs.
    pub const SHORT_UNROLLING: f64 = 0.3;
    /// The other sites of an unrolling in which one fails.
    pub const OTHER_SITES: f64 = 0.05;
    /// The longest pause of the random runs.
    pub const PAUSE: f64 = 0.05;
    /// The replay of a failure.
    pub const REPLAY: f64 = 0.5;
    /// The check of a proof may take so much of the whole run's time, even if its sites' is up.
    pub const CHECK: f64 = 0.5;
    /// Explicit values of the program counters alone, and then with each flag.
    pub const COUNTERS: f64 = 0.5;
    pub const FLAGS: f64 = 0.6;
    /// Ranges that are kept apart by the comparisons of some variables, and of all.
    pub const SOME_COMPARISONS: f64 = 0.2;
    pub const ALL_COMPARISONS: f64 = 0.7;
    /// Whether a run takes a way to a failure that ranges allow.
    pub const PATH: f64 = 0.3;
    /// The ranges that all windows assume, and one engine on one window.
    pub const BACKGROUND: f64 = 0.5;
    pub const WINDOW: f64 = 0.15;
    /// Simplifying an invariant, before its last proof.
    pub const SIMPLIFYING: f64 = 0.6;
}

/// These are of the whole time limit.
pub(crate) mod of_limit {
    /// Once a site has failed, the verdict stands, and the others get no more.
    pub const AFTER_A_FAILURE: f64 = 0.2;
    /// A second-best answer waits so long for a better one.
    pub const PATIENCE: f64 = 0.02;
    /// A small program is likely a lesson, whose point is the invariant.
    pub const PATIENCE_IF_SMALL: f64 = 0.1;
    /// Putting invariants in C's words.
    pub const EXPLAINING: f64 = 0.01;
}

/// The shares of summary synthesis.
pub(crate) mod dss {
    /// The encoding that suits the program better.
    pub const FIRST_ENCODING: f64 = 0.7;
    /// One task, of the search's time. A task that is tried again gets more.
    pub const FORWARD: f64 = 0.2;
    pub const BACKWARD: f64 = 0.1;
    /// Within a forward task: whether the last postcondition still holds, and new guesses.
    pub const KEEPING: f64 = 0.4;
    pub const GUESSING: f64 = 0.8;
    /// Negating all violation conditions, and one.
    pub const NEGATIONS: f64 = 0.4;
    pub const NEGATION: f64 = 0.25;
    /// Within a backward task: whether a violation is possible, and whether it is new.
    pub const POSSIBLE: f64 = 0.5;
    pub const NEW: f64 = 0.1;
    /// Trimming by projection.
    pub const CUBES: f64 = 0.5;
}
