//! A program as it is written, and its parser.

mod blocks;
mod clocks;
mod comments;
mod contracts;
mod cursor;
mod declarations;
mod dialect;
mod expressions;
mod lexer;
mod nodes;
mod operators;
mod primaries;
mod types;

pub(crate) use cursor::refusal;
pub(crate) use declarations::{parse, parse_expression};
pub(crate) use dialect::Dialect;
use entail_logic::{Fault, Span, Value};
pub(crate) use lexer::numeral;
pub(crate) use operators::{Binary, OPERATORS, PREFIX, Unary};

use crate::types::Machine;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
}

#[derive(Default)]
pub(crate) struct File<'a> {
    pub types: Vec<TypeDeclaration<'a>>,
    pub constants: Vec<Constant<'a>>,
    /// Nodes, functions and contracts.
    pub nodes: Vec<Node<'a>>,
    pub dialect: Dialect,
    /// Comments that look like claims.
    pub skipped: Vec<Fault>,
}

pub(crate) struct TypeDeclaration<'a> {
    pub name: Name<'a>,
    pub parameters: Vec<Name<'a>>,
    pub definition: TypeExpr<'a>,
}

#[derive(Clone)]
pub(crate) struct TypeExpr<'a> {
    pub form: Box<TypeForm<'a>>,
    pub span: Span,
}

#[derive(Clone)]
pub(crate) enum TypeForm<'a> {
    Bool,
    Int,
    Real,
    Machine(Machine),
    Abstract,
    Named(Applied<'a>),
    Subrange(Option<Expr<'a>>, Option<Expr<'a>>),
    Enum(Vec<Name<'a>>),
    Record(Vec<Variable<'a>>),
    /// Each constructor with its fields. A field's name may be empty.
    Data(Vec<(Name<'a>, Vec<Variable<'a>>)>),
    Tuple(Vec<TypeExpr<'a>>),
    Array(TypeExpr<'a>, Expr<'a>),
    Set(TypeExpr<'a>),
    Map(TypeExpr<'a>, TypeExpr<'a>),
    /// `subtype { x: T | P }`.
    Refined(Name<'a>, TypeExpr<'a>, Expr<'a>),
    History(Name<'a>),
}

/// A name with the type arguments that it is given, if any.
#[derive(Clone)]
pub(crate) struct Applied<'a> {
    pub name: Name<'a>,
    pub types: Vec<TypeExpr<'a>>,
}

/// It has a type, a value or both.
pub(crate) struct Constant<'a> {
    pub name: Name<'a>,
    pub ty: Option<TypeExpr<'a>>,
    pub value: Option<Expr<'a>>,
}

#[derive(Clone)]
pub(crate) struct Variable<'a> {
    pub name: Name<'a>,
    pub ty: TypeExpr<'a>,
    pub constant: bool,
    /// What follows `when`.
    pub clock: Option<Box<Expr<'a>>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NodeKind {
    Node,
    Function,
    Contract,
}

/// What a compositional proof may do with the calls of a node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Opacity {
    #[default]
    Default,
    /// Never look at its body.
    Opaque,
    /// Always look at its body.
    Transparent,
}

pub(crate) struct Node<'a> {
    pub kind: NodeKind,
    pub opacity: Opacity,
    pub name: Name<'a>,
    pub parameters: Vec<Name<'a>>,
    pub inputs: Vec<Variable<'a>>,
    pub outputs: Vec<Variable<'a>>,
    pub constants: Vec<Constant<'a>>,
    pub locals: Vec<Variable<'a>>,
    pub contract: Vec<Clause<'a>>,
    pub body: Vec<Item<'a>>,
    pub has_body: bool,
    pub is_main: bool,
    /// A `function rec` or a `lemma`.
    pub is_recursive: bool,
    /// The nodes that it calls anywhere.
    pub calls: Vec<Name<'a>>,
}

pub(crate) enum Item<'a> {
    Equation(Vec<Target<'a>>, Expr<'a>, Span),
    Assert(Condition<'a>),
    Property(Condition<'a>),
    /// With the first and the last step that count.
    Reachable(Condition<'a>, [Option<Expr<'a>>; 2]),
    Branch(Branch<'a>),
    Frame(Frame<'a>),
}

/// An `if` block, or a `when` block, in which only the chosen side takes a step.
pub(crate) struct Branch<'a> {
    pub is_lazy: bool,
    pub condition: Expr<'a>,
    pub sides: [Vec<Item<'a>>; 2],
    pub span: Span,
}

pub(crate) struct Frame<'a> {
    pub names: Vec<Name<'a>>,
    pub first: Vec<Item<'a>>,
    pub body: Vec<Item<'a>>,
    pub span: Span,
}

/// A stream on the left of an equation; in `a[i] = ...`, with the names of its indices.
pub(crate) struct Target<'a> {
    pub name: Name<'a>,
    pub indices: Vec<Name<'a>>,
}

pub(crate) struct Condition<'a> {
    pub label: Option<&'a str>,
    pub value: Expr<'a>,
    /// What follows `provided`.
    pub premise: Option<Expr<'a>>,
    /// The whole statement.
    pub span: Span,
}

pub(crate) enum Clause<'a> {
    Constant(Constant<'a>),
    Ghosts(Vec<Variable<'a>>, Expr<'a>, Span),
    Assume(Condition<'a>),
    Guarantee(Condition<'a>),
    Mode { name: Name<'a>, requires: Vec<Condition<'a>>, ensures: Vec<Condition<'a>> },
    Import { contract: Applied<'a>, inputs: Vec<Expr<'a>>, outputs: Vec<Expr<'a>> },
    Decreases(Vec<Expr<'a>>),
}

/// A constructor with a pattern for each field, or else a name for the value.
#[derive(Clone)]
pub(crate) struct Pattern<'a> {
    pub name: Name<'a>,
    pub fields: Vec<Pattern<'a>>,
}

#[derive(Clone)]
pub(crate) struct Expr<'a> {
    pub form: Form<'a>,
    pub operands: Vec<Expr<'a>>,
    pub span: Span,
    pub depth: usize,
}

#[derive(Clone)]
pub(crate) enum Form<'a> {
    Literal(Box<Value>),
    Name(&'a str),
    /// `::a::b`, as `a.b`.
    Mode(String),
    Unary(Unary),
    Binary(Binary),
    /// `and then`, `or else` or `==>`.
    Lazy(Binary),
    If,
    LazyIf,
    AtMostOne,
    Pre,
    Arrow,
    Last(Name<'a>),
    List,
    Tuple,
    Array,
    /// `element ^ size`.
    Repeat,
    /// The array, its first and last index, and perhaps a step.
    Slice,
    Concatenation,
    /// The type, and a field for each operand.
    Record(Box<(Applied<'a>, Vec<Name<'a>>)>),
    Field(String),
    WithField(String),
    Index,
    WithIndex,
    /// `{a, b}`, which is a set or, in the older spelling, a tuple. An empty one has its type.
    Braces(Option<TypeExpr<'a>>),
    /// Keys and values in turns. An empty one has its type.
    Map(Option<TypeExpr<'a>>),
    Member,
    /// A constructor without fields that is given type arguments.
    Constructor(Box<Applied<'a>>),
    Is(Name<'a>),
    /// The value, then an operand for each pattern.
    Match(Vec<Pattern<'a>>),
    ForAll(Vec<Variable<'a>>),
    Exists(Vec<Variable<'a>>),
    Any(TypeExpr<'a>),
    Choose(TypeExpr<'a>),
    Ascription(TypeExpr<'a>),
    Call(Box<Applied<'a>>),
    /// The clock, the call, then the defaults.
    Condact,
    /// The clock and the call.
    Activate,
    /// The condition and the call.
    Restart,
    /// The value and the clock.
    When,
    Current,
    /// The clock, then an operand for each of these values.
    Merge(Vec<Name<'a>>),
}

impl<'a> Expr<'a> {
    /// Each name that it reads, or that a binder within it hides.
    pub fn names(&self, found: &mut Vec<&'a str>) {
        match &self.form {
            Form::Name(name) => found.push(name),
            Form::Any(ty) | Form::Choose(ty) | Form::Ascription(ty) => ty.names(found),
            Form::ForAll(bound) | Form::Exists(bound) => {
                bound.iter().for_each(|it| it.ty.names(found))
            }
            _ => {}
        }
        self.operands.iter().for_each(|operand| operand.names(found));
    }
}

impl<'a> TypeExpr<'a> {
    /// The names that its conditions and sizes read.
    pub fn names(&self, found: &mut Vec<&'a str>) {
        match &*self.form {
            TypeForm::Refined(own, base, condition) => {
                let mut read = Vec::new();
                condition.names(&mut read);
                found.extend(read.into_iter().filter(|name| *name != own.text));
                base.names(found);
            }
            TypeForm::Subrange(low, high) => low.iter().chain(high).for_each(|it| it.names(found)),
            TypeForm::Array(element, size) => {
                element.names(found);
                size.names(found);
            }
            TypeForm::Named(Applied { types, .. }) | TypeForm::Tuple(types) => {
                types.iter().for_each(|it| it.names(found))
            }
            TypeForm::Set(key) => key.names(found),
            TypeForm::Map(key, value) => [key, value].iter().for_each(|it| it.names(found)),
            _ => {}
        }
    }
}

impl<'a> Clause<'a> {
    pub fn constant(&self) -> Option<&Constant<'a>> {
        if let Clause::Constant(constant) = self { Some(constant) } else { None }
    }
}
