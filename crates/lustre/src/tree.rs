//! The checked syntax tree: names are resolved, and each expression has its type.

use std::ops::Range;

use entail_logic::{Span, Value};

use crate::claims::{Premise, Statement};
use crate::syntax::{Binary, Opacity, Unary};
use crate::types::{Scalar, Type};

#[derive(Debug, Default)]
pub(crate) struct Tree {
    pub expressions: Vec<Expression>,
    /// A node stands once for each set of type arguments and values of its integer `const` inputs.
    pub nodes: Vec<Node>,
    /// For each of them, its place among the modules.
    pub modules: Vec<usize>,
    /// Constants that were given no value.
    pub free_constants: Vec<Stream>,
    /// What the types of the global constants say.
    pub statements: Vec<Statement>,
    /// As a node has them, of the global types and constants.
    pub open_sizes: Vec<Id>,
    pub inlined: Vec<String>,
    pub choices: Vec<Choice>,
    /// The nodes marked `--%MAIN`, or else the uncalled ones.
    pub roots: Vec<usize>,
    pub roots_are_marked: bool,
    /// A program without a property is about its Boolean outputs.
    pub outputs_are_claims: bool,
    /// The text of each array that is read at a computed index.
    pub indexed_arrays: Vec<String>,
    /// Such a read gives JKind's zero outside the array, and not any value.
    pub reads_zero_outside: bool,
    /// The largest known size of an array that is kept whole.
    pub longest_array: usize,
    /// Some array is kept whole, although it could be a row of scalars.
    pub has_optional_tables: bool,
    /// That may change its meaning.
    pub differs_from_rows: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Id(pub usize);

/// One of a node's clocks. 0 is its own.
pub(crate) type ClockId = usize;

#[derive(Debug)]
pub(crate) struct Expression {
    pub kind: Kind,
    pub ty: Type,
    pub span: Span,
    /// Has the same value at every step.
    pub constant: bool,
    /// Means something only in its node.
    pub is_local: bool,
    /// A bit for each level of binder whose variable it reads.
    pub loose: u64,
    /// The clock that `when` has put it on.
    pub clock: ClockId,
    pub depth: usize,
    /// Scalar operations, with those of shared operands counted each time.
    pub size: usize,
}

/// Offsets count scalars.
#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Literal(Value),
    /// At an offset in the node's streams.
    Stream(usize),
    FreeConstant(usize),
    /// One of the tree's choices.
    Choice(usize),
    /// The variable of the binder at this level.
    Bound(usize),
    Unary(Unary, Id),
    /// Only `=` and `<>` take more than scalars.
    Binary(Binary, Id, Id),
    If(Id, Id, Id),
    Arrow(ClockId, Id, Id),
    /// One of the node's delays.
    Pre(usize),
    /// A list, record or array: each part at its offset.
    Group(Vec<(usize, Id)>),
    Repeat(Id),
    /// A field, or an element at a known index.
    Part(Id, usize),
    /// The whole, with the part at an offset replaced.
    Replace(Id, usize, Id),
    /// An array, an index, and which of the indexed arrays it is if the index may be outside.
    Select(Id, Id, Option<usize>),
    Store(Id, Id, Id),
    /// A table's element at a key. Where that is no value of its enum or abstract type, it is the first.
    Lookup(Id, Id),
    /// The same as it is, on its way into another table.
    Entry(Id, Id),
    /// The table that has this element at each key.
    Tabulate(Binder, Id),
    ForAll(Binder, Id),
    /// One of the node's calls.
    Call(usize),
}

#[derive(Clone, Debug)]
pub(crate) struct Binder {
    pub level: usize,
    pub name: String,
    pub ty: Type,
}

/// A value that the program leaves open.
#[derive(Debug)]
pub(crate) struct Choice {
    pub name: String,
    pub ty: Type,
    pub span: Span,
    pub kind: ChoiceKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ChoiceKind {
    /// Each instance chooses at each step.
    EachStep,
    /// The same, for what lies outside an array.
    OutsideArray,
    /// One value for the whole run.
    Lasting,
}

#[derive(Debug, Default)]
pub(crate) struct Node {
    pub name: String,
    /// With its type arguments and the values of its constant inputs.
    pub full_name: String,
    pub span: Span,
    pub streams: Vec<Stream>,
    /// The streams before these are the inputs.
    pub outputs: Range<usize>,
    pub equations: Vec<Equation>,
    /// The values that some of them have in place of their own, unless this is the main node: the
    /// outputs of a function without a body are free there, and else read from its graph.
    pub when_called: Vec<(usize, Id)>,
    /// For each stream but the inputs: its equation, and which scalar of that it is.
    pub defined_by: Vec<Option<(usize, usize)>>,
    /// The declared streams that have tables, by offset.
    pub tables: Vec<(usize, Type)>,
    /// The streams that are declared with `when`.
    pub sampled: Vec<(Range<usize>, ClockId)>,
    /// The array sizes that are left open.
    pub open_sizes: Vec<Id>,
    /// From clock 1 on. A clock comes after those that its conditions use.
    pub clocks: Vec<Clock>,
    /// A call comes after those in its arguments.
    pub calls: Vec<Call>,
    pub delays: Vec<Delay>,
    pub statements: Vec<Statement>,
    /// The conditions under which some of the statements speak.
    pub premises: Vec<(Premise, Id)>,
    /// The functions whose bodies stand in its expressions.
    pub inlined: Vec<String>,
    pub size: usize,
    pub body: Body,
    pub opacity: Opacity,
    /// Of a recursive function: the node that has to be proved before its calls count.
    pub proved_by: Option<usize>,
    pub has_contract: bool,
    pub is_function: bool,
    /// It may read outside an array, where each instance finds values of its own at each step.
    pub reads_outside: bool,
    /// The stream that tells whether its assumptions have always held.
    pub assumed_so_far: Option<usize>,
    /// The same node without its body, if that was asked for.
    pub contract_alone: Option<usize>,
    /// Its outputs may have values that the program would not give them.
    pub is_guessed: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Body {
    #[default]
    Whole,
    Imported,
    /// Left out of a compositional proof.
    Omitted,
    /// A recursive function, so many calls deep.
    Unrolled(usize),
    /// Left out at the end of those calls.
    Cut,
}

/// One scalar of a declared stream.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stream {
    /// Such as `x`, `r.f` or `a[2]`.
    pub name: String,
    pub role: Role,
    pub ty: Scalar,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Input,
    /// Chosen once, at the first step: a free constant, or a `const` input of the main node.
    Constant,
    Output,
    Local,
    /// A contract's variable or mode, or what an operator has to remember.
    Ghost,
}

#[derive(Debug)]
pub(crate) struct Equation {
    pub value: Id,
    /// None for what the checker adds.
    pub span: Option<Span>,
}

/// The steps of its parent at which the condition holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    pub parent: ClockId,
    pub condition: Id,
    /// At a step at which this holds, all on the clock starts again.
    pub restart: Option<Id>,
    /// Something on it tells its first step from the others.
    pub has_memory: bool,
}

#[derive(Debug)]
pub(crate) struct Call {
    pub node: usize,
    pub arguments: Id,
    pub clock: ClockId,
    /// Of a `condact`, which holds its value between the clock's steps.
    pub defaults: Option<Id>,
    /// It can lead back to its caller.
    pub is_recursive: bool,
    pub span: Span,
}

/// An occurrence of `pre`.
#[derive(Debug)]
pub(crate) struct Delay {
    pub operand: Id,
    pub clock: ClockId,
    /// Of its first value.
    pub name: String,
    /// A `->` hides that value.
    pub is_guarded: bool,
}

impl Kind {
    /// Not those of a delay or a call.
    pub fn operands(&self) -> Vec<Id> {
        self.clone().operands_mut().into_iter().map(|id| *id).collect()
    }

    pub fn operands_mut(&mut self) -> Vec<&mut Id> {
        match self {
            Kind::Literal(_)
            | Kind::Stream(_)
            | Kind::FreeConstant(_)
            | Kind::Choice(_)
            | Kind::Bound(_)
            | Kind::Pre(_)
            | Kind::Call(_) => Vec::new(),
            Kind::Unary(_, a)
            | Kind::Repeat(a)
            | Kind::Part(a, _)
            | Kind::Tabulate(_, a)
            | Kind::ForAll(_, a) => vec![a],
            Kind::Binary(_, a, b)
            | Kind::Arrow(_, a, b)
            | Kind::Replace(a, _, b)
            | Kind::Select(a, b, _)
            | Kind::Lookup(a, b)
            | Kind::Entry(a, b) => vec![a, b],
            Kind::If(a, b, c) | Kind::Store(a, b, c) => vec![a, b, c],
            Kind::Group(parts) => parts.iter_mut().map(|(_, part)| part).collect(),
        }
    }
}

impl Node {
    /// Not 0.
    pub fn clock(&self, clock: ClockId) -> &Clock {
        &self.clocks[clock - 1]
    }

    /// With those of a delay, and the defaults of a call.
    pub fn operands(&self, kind: &Kind) -> Vec<Id> {
        match *kind {
            Kind::Pre(delay) => vec![self.delays[delay].operand],
            Kind::Call(call) => self.calls[call].defaults.into_iter().collect(),
            _ => kind.operands(),
        }
    }

    pub fn clock_of_stream(&self, stream: usize) -> ClockId {
        self.sampled.iter().find(|(range, _)| range.contains(&stream)).map_or(0, |it| it.1)
    }
}

impl std::ops::Index<Id> for Tree {
    type Output = Expression;

    fn index(&self, id: Id) -> &Expression {
        &self.expressions[id.0]
    }
}
