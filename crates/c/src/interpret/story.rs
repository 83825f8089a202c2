//! A run as users see it.

use entail_logic::Span;

use super::{Leap, Run};
use crate::automaton::{FunctionId, Scalar, Turn, Word};

#[derive(Clone, Debug)]
pub struct Story {
    pub run: Run,
    pub steps: Vec<Step>,
    /// The instructions that were run before the first of those.
    pub skipped: u64,
    /// The first ones, be they among the steps or before them.
    pub leaps: Vec<Leap>,
    /// All that the run takes, if nothing was skipped.
    pub turns: Vec<Turn>,
    /// The first inputs that can be named, with their values.
    pub given: Vec<(Subject, String)>,
    /// If the run reads it.
    pub stdin: Option<Vec<u8>>,
    pub(crate) start: Option<Start>,
}

/// A statement, a condition, a call or a return.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub kind: StepKind,
    pub function: FunctionId,
    /// How many of the user's calls are open around it.
    pub depth: usize,
    pub span: Span,
    /// The start or step of a `for`, which has led to this condition.
    pub lead: Option<Span>,
    /// After it: the variables in scope, and the objects that they point to.
    pub values: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StepKind {
    Statement,
    Branch(bool),
    /// With its arguments.
    Call(Vec<String>),
    /// With its result, if that is a number or a pointer.
    Return(Option<String>),
    /// With the rounds that it stands for.
    Leap(u64),
}

/// What an input is called.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    /// By where it went.
    Object(String),
    /// By the text of what it was assigned to.
    Target(Span),
    /// By the call that it came from.
    Call(Span),
}

/// The call of the first function, unless that is `main` and uses no arguments.
#[derive(Clone, Debug)]
pub(crate) struct Start {
    pub function: String,
    pub arguments: Vec<Passed>,
    pub objects: Vec<Image>,
}

/// Objects are named by their positions.
#[derive(Clone, Debug)]
pub(crate) enum Passed {
    Number(Scalar, Word),
    Pointer(Option<usize>),
    /// With the name of its type.
    Record(String, usize),
}

/// An object, by the offsets of what it holds besides zeros.
#[derive(Clone, Debug)]
pub(crate) struct Image {
    pub size: i64,
    pub bytes: Vec<(i64, Vec<u8>)>,
    pub pointers: Vec<(i64, usize)>,
}

impl Story {
    /// The function that the run begins with, if the program has no `main`.
    pub fn entry(&self) -> Option<&str> {
        self.start.as_ref().map(|start| &*start.function).filter(|&name| name != "main")
    }
}
