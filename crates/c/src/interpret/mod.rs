//! Runs the instructions, byte for byte. It shares no check and no model of memory with the automata.
//!
//! | job | where |
//! | --- | --- |
//! | instructions, and their operands | `machine`, `evaluate` |
//! | objects, and loads and stores | `memory`, `access` |
//! | a run as users see it | `story`, `narrator`, `show` |
//! | many rounds of a loop in one step | `leap` |
//! | smaller inputs that fail too | `shrink` |

mod access;
mod evaluate;
mod leap;
mod machine;
mod memory;
mod narrator;
mod show;
mod shrink;
mod story;

use entail_logic::Span;
use rustc_hash::FxHashMap;

use crate::automaton::{Program, Scalar, SiteId, SiteKind, Word};
use crate::code::{Label, ObjectKind, Sort};
pub use leap::{ClosedForm, Leap};
use machine::Machine;
use narrator::Narrator;
pub use show::quoted;
pub(crate) use story::{Passed, Start};
pub use story::{Step, StepKind, Story, Subject};

/// Decides what a program leaves open. Its answers are wrapped to their types.
pub trait Environment {
    fn input(&mut self, label: Label, source: Source, scalar: Scalar) -> Word;

    /// Asked for a register where it is declared, and for memory when that is first read.
    fn indeterminate(&mut self, source: Source, scalar: Scalar) -> Word;

    /// Asked every 65,536 steps.
    fn cancelled(&mut self) -> bool {
        false
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Source {
    Register(usize),
    Memory(Origin),
}

/// Bytes that nothing has written.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    pub(crate) object: Option<usize>,
    pub(crate) number: u32,
    pub(crate) offset: i64,
    /// How often its region had been made indeterminate before.
    pub(crate) generation: usize,
}

/// The answers that fix a run, in the order in which it asks. Zeros follow them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Script {
    pub inputs: Vec<Word>,
    pub indeterminates: Vec<Word>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Input {
    pub label: Label,
    pub scalar: Scalar,
    pub word: Word,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Failed(SiteId),
    /// It fails where the automata have no site, so they are wrong.
    Unforeseen(SiteKind, Span),
    /// The first function returned.
    Finished,
    /// By `abort`, `exit` or a false assumption.
    Stopped,
    /// Out of steps or memory, cancelled, or on a path that the real program may not have.
    Exhausted,
}

#[derive(Clone, Debug)]
pub struct Run {
    pub outcome: Outcome,
    pub steps: u64,
    pub inputs: Vec<Input>,
    pub indeterminates: Vec<Word>,
    /// It has gone on after an invalid access, which a real run might not.
    pub has_strayed: bool,
    /// Of its last instruction.
    pub ended_at: Span,
}

pub struct Interpreter<'p> {
    program: &'p Program,
    sites: FxHashMap<(usize, usize, SiteKind), SiteId>,
    /// For each register that holds a pointer, its position among those.
    slots: Vec<u32>,
    pointers: usize,
    leaps: bool,
}

/// Follows a script, and asks `cancelled` whether to go on.
struct Following<'s> {
    inputs: std::slice::Iter<'s, Word>,
    indeterminates: std::slice::Iter<'s, Word>,
    cancelled: &'s mut dyn FnMut() -> bool,
}

impl Environment for Following<'_> {
    fn input(&mut self, _: Label, _: Source, _: Scalar) -> Word {
        self.inputs.next().copied().unwrap_or(0)
    }

    fn indeterminate(&mut self, _: Source, _: Scalar) -> Word {
        self.indeterminates.next().copied().unwrap_or(0)
    }

    fn cancelled(&mut self) -> bool {
        (self.cancelled)()
    }
}

impl Script {
    pub fn follow<'s>(&'s self, cancelled: &'s mut dyn FnMut() -> bool) -> impl Environment + 's {
        Following {
            inputs: self.inputs.iter(),
            indeterminates: self.indeterminates.iter(),
            cancelled,
        }
    }
}

impl Run {
    pub fn script(&self) -> Script {
        Script {
            inputs: self.inputs.iter().map(|input| input.word).collect(),
            indeterminates: self.indeterminates.clone(),
        }
    }
}

impl Program {
    /// The functions that a run may begin with, by the value of its input labelled `Entry`.
    pub fn roots(&self) -> impl Iterator<Item = &str> {
        self.code.roots.iter().map(|root| &*self.functions[root.function].name)
    }
}

impl<'p> Interpreter<'p> {
    pub fn new(program: &'p Program) -> Interpreter<'p> {
        let sites = program
            .sites
            .iter()
            .enumerate()
            .map(|(id, it)| ((it.span.start, it.span.end, it.kind), id));
        let mut pointers = 0;
        let slots = program.code.registers.iter().map(|register| {
            pointers += usize::from(register.sort == Sort::Pointer);
            pointers.saturating_sub(1) as u32
        });
        let slots = slots.collect();
        Interpreter { program, sites: sites.collect(), slots, pointers, leaps: false }
    }

    /// Its long runs pass over the rounds of simple loops in a [`Leap`], which counts as no step.
    pub fn leaping(program: &'p Program) -> Interpreter<'p> {
        Interpreter { leaps: true, ..Interpreter::new(program) }
    }

    pub fn run(&self, environment: &mut dyn Environment, most_steps: u64) -> Run {
        Machine::new(self, environment, None).run(most_steps).0
    }

    /// With the statements after so many steps. The last one is always there.
    pub fn narrate(&self, script: &Script, most_steps: u64, untold: u64) -> Story {
        let narrate = |narrator| {
            let (run, narrator) =
                Machine::new(self, &mut script.follow(&mut || false), Some(narrator))
                    .run(most_steps);
            (run, narrator.expect("it was given one"))
        };
        // What the arguments point to is known only once the run has read it.
        let has_given = self.program.code.objects.iter().any(|it| it.kind == ObjectKind::Given);
        let given =
            has_given.then(|| narrate(Narrator::new(u64::MAX, None)).1.into_given()).flatten();
        let (run, narrator) = narrate(Narrator::new(untold, given));
        narrator.finish(run)
    }

    /// How many of a run's last steps are worth telling: fewer where many variables are in scope.
    pub fn steps_to_tell(&self) -> u64 {
        let code = &self.program.code;
        let last = code
            .functions
            .iter()
            .filter_map(|it| it.instructions.iter().map(|it| it.visible).max()?);
        let most =
            last.map(|last| code.in_scope(Some(last)).take(1_000).count()).max().unwrap_or(0);
        (100_000 / most.max(1) as u64).clamp(200, 2_000)
    }
}
