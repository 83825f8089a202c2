//! The checked syntax tree: names are resolved, and each expression has its type.

use std::ops::Range;

use entail_logic::{Span, Value};

use crate::syntax::{Binary, Unary};
use crate::types::{Scalar, Type};

#[derive(Debug, Default)]
pub(crate) struct Tree {
    pub expressions: Vec<Expression>,
    /// A node stands once for each set of values of its integer `const` inputs.
    pub nodes: Vec<Node>,
    /// Constants that were given no value, and the bounds of their subranges.
    pub free_constants: Vec<Stream>,
    pub free_bounds: Vec<Statement>,
    /// The nodes marked `--%MAIN`, or else the uncalled ones.
    pub roots: Vec<usize>,
    pub roots_are_marked: bool,
    /// The text of each array that is read at a computed index.
    pub indexed_arrays: Vec<String>,
    /// Such a read gives JKind's zero outside the array, and not any value.
    pub reads_zero_outside: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Id(pub usize);

#[derive(Debug)]
pub(crate) struct Expression {
    pub kind: Kind,
    pub ty: Type,
    pub span: Span,
    /// Has the same value at every step.
    pub constant: bool,
    pub depth: usize,
    /// Scalar operations, with those of shared operands counted each time.
    pub size: usize,
}

/// Offsets count scalars.
#[derive(Debug)]
pub(crate) enum Kind {
    Literal(Value),
    /// At an offset in the node's streams.
    Stream(usize),
    FreeConstant(usize),
    Unary(Unary, Id),
    /// Only `=` and `<>` take more than scalars.
    Binary(Binary, Id, Id),
    If(Id, Id, Id),
    Arrow(Id, Id),
    /// One of the node's delays.
    Pre(usize),
    /// A list, record or array: each part at its offset.
    Group(Vec<(usize, Id)>),
    Repeat(Id),
    /// A field, or an element at a known index.
    Part(Id, usize),
    /// The whole, with the part at an offset replaced.
    Replace(Id, usize, Id),
    /// An array, an index, and which of the indexed arrays it is.
    Select(Id, Id, usize),
    Store(Id, Id, Id),
    /// One of the node's calls.
    Call(usize),
}

#[derive(Debug, Default)]
pub(crate) struct Node {
    pub name: String,
    pub span: Span,
    pub streams: Vec<Stream>,
    /// The streams before these are the inputs.
    pub outputs: Range<usize>,
    pub equations: Vec<Equation>,
    /// For each stream but the inputs: its equation, and which scalar of that it is.
    pub defined_by: Vec<Option<(usize, usize)>>,
    /// A call comes after those in its arguments.
    pub calls: Vec<Call>,
    pub delays: Vec<Delay>,
    pub statements: Vec<Statement>,
    /// The conditions under which some of the statements speak.
    pub premises: Vec<(Premise, Id)>,
    pub size: usize,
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
    /// A contract's variable or mode.
    Ghost,
}

#[derive(Debug)]
pub(crate) struct Equation {
    pub value: Id,
    /// None for what the checker adds.
    pub span: Option<Span>,
}

#[derive(Debug)]
pub(crate) struct Call {
    pub node: usize,
    pub arguments: Id,
    pub condact: Option<Condact>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Condact {
    pub clock: Id,
    pub defaults: Id,
}

/// An occurrence of `pre`.
#[derive(Debug)]
pub(crate) struct Delay {
    pub operand: Id,
    /// If no `->` hides its first value: a name for that value.
    pub unguarded: Option<String>,
}

/// Something that a node says is true.
#[derive(Debug)]
pub(crate) struct Statement {
    pub name: String,
    pub kind: ClaimKind,
    pub span: Span,
    pub condition: Id,
    /// The condition in a called node, which guarantees nothing once an assumption has failed.
    pub when_called: Id,
    /// Assumed of a main node, and to be proved of a called one.
    pub on_inputs: bool,
}

/// A condition without which some claims say nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Premise {
    pub kind: PremiseKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PremiseKind {
    /// After `provided`, or before `=>`.
    Provided,
    /// A mode's requirements.
    Mode,
    /// The clock of a `condact` whose node has properties.
    Clock,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClaimKind {
    Property,
    /// A Boolean output, in a program that states no property.
    Output,
    Guarantee,
    Ensure,
    /// Some mode of the main node's contract is active.
    ModeCoverage,
    Assume,
    Range,
    Assert,
}

impl ClaimKind {
    pub fn name(self) -> &'static str {
        match self {
            ClaimKind::Property => "property",
            ClaimKind::Output => "output",
            ClaimKind::Guarantee => "guarantee",
            ClaimKind::Ensure => "ensure",
            ClaimKind::ModeCoverage => "mode-coverage",
            ClaimKind::Assume => "assume",
            ClaimKind::Range => "range",
            ClaimKind::Assert => "assert",
        }
    }
}

impl std::ops::Index<Id> for Tree {
    type Output = Expression;

    fn index(&self, id: Id) -> &Expression {
        &self.expressions[id.0]
    }
}
