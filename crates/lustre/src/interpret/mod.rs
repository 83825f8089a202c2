//! Runs a program on its syntax tree. It shares no code with the lowering, so it can check that.

mod clocks;
mod gaps;
mod machine;
mod quantifiers;
mod replay;
mod simulate;
mod tables;
mod values;

use std::collections::BTreeMap;
use std::fmt;

use entail_logic::Value;

pub use self::gaps::{Gap, GapKind};
use self::machine::Machine;
use crate::limits;
use crate::syntax::Binary;
use crate::tree::Id;
use crate::types::Scalar;
use crate::unfold::Main;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    pub steps: usize,
    /// By instance, stream and step, as Lustre. Empty while its clock is idle.
    pub values: Vec<Vec<Vec<String>>>,
    /// By claim and step. `None` where a quantifier has too many cases to decide.
    pub properties: Vec<Vec<Option<bool>>>,
    pub assumptions: Vec<Vec<Option<bool>>>,
    /// A node that took a step, and whose outputs the program might not give: a recursive function
    /// far down, or one without a body whose inputs have tables.
    pub guessed: Option<String>,
    /// What [`Main::simulate`] needs to run this again: the inputs, and the open choices that were
    /// made, under names such as `pre x #1`, `a[9] #1` and `7 div 0`.
    pub stimulus: Vec<BTreeMap<String, String>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RunError {
    pub message: String,
    pub step: usize,
    /// The name of the value that was wrong.
    pub input: Option<String>,
}

/// Something that the program leaves to the world.
enum Choice<'a> {
    /// One of the main node's streams.
    Input(usize),
    /// A scalar of one of the tree's choices.
    Open {
        instance: usize,
        number: usize,
        position: usize,
    },
    /// A scalar of a `pre`, at the first step of its clock.
    FirstValue {
        instance: usize,
        delay: usize,
        position: usize,
    },
    DivisionByZero(Site, Binary, [&'a Value; 2]),
    OutsideArray(Site),
    /// JKind makes this choice, so it is no part of a stimulus.
    ZeroOutsideArray(Site),
}

/// One scalar of an expression of an instance.
#[derive(Clone, Copy)]
struct Site {
    instance: usize,
    id: Id,
    position: usize,
}

/// Makes the choice of this name and type at a step, or says what is wrong with it.
type World<'a> = &'a mut dyn FnMut(usize, &Choice, &str, &Scalar) -> Result<Value, String>;

impl RunError {
    fn new(step: usize, message: String) -> RunError {
        RunError { message, step, input: None }
    }
}

impl fmt::Display for RunError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at step {}, {}", self.step, self.message)
    }
}

impl std::error::Error for RunError {}

impl Main {
    fn empty_run(&self, steps: usize) -> Run {
        Run {
            steps,
            values: self.instances.iter().map(|i| vec![Vec::new(); i.streams.len()]).collect(),
            properties: vec![Vec::new(); self.properties.len()],
            assumptions: vec![Vec::new(); self.assumptions.len()],
            guessed: None,
            stimulus: Vec::new(),
        }
    }

    /// With a `focus`, the run is meant to break that property at its end. Quantifiers in the other
    /// claims then get little effort, and long arrays show only what that failure reads.
    fn run(&self, steps: usize, focus: Option<usize>, world: World) -> Result<Run, RunError> {
        let streams: usize = self.instances.iter().map(|instance| instance.streams.len()).sum();
        if steps.saturating_mul(streams) > limits::RUN_CELLS {
            let message = format!("the run has more than {} values", limits::RUN_CELLS);
            return Err(RunError::new(limits::RUN_CELLS / streams, message));
        }
        let (mut run, mut machine) = (self.empty_run(steps), Machine::new(self, world));
        machine.search.has_focus = focus.is_some();
        for step in 1..=steps {
            machine.step(&mut run, focus.filter(|_| step == steps))?;
        }
        machine.finish(run)
    }
}
