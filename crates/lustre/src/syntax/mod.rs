//! A program as it is written, and its parser.

mod comments;
mod contracts;
mod cursor;
mod declarations;
mod expressions;
mod lexer;
mod nodes;

pub(crate) use cursor::refusal;
pub(crate) use declarations::{parse, parse_expression};
use entail_logic::{Fault, Span, Value};
pub(crate) use lexer::numeral;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Name<'a> {
    pub text: &'a str,
    pub span: Span,
}

#[derive(Default)]
pub(crate) struct File<'a> {
    pub types: Vec<(Name<'a>, TypeExpr<'a>)>,
    pub constants: Vec<Constant<'a>>,
    /// Nodes, functions and contracts.
    pub nodes: Vec<Node<'a>>,
    /// Array types are written `int[3]`, as only JKind reads them, and never `int^3`.
    pub has_jkind_arrays: bool,
    /// Comments that look like claims.
    pub skipped: Vec<Fault>,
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
    Named(Name<'a>),
    Subrange(Option<Expr<'a>>, Option<Expr<'a>>),
    Enum(Vec<Name<'a>>),
    Record(Vec<Variable<'a>>),
    Tuple(Vec<TypeExpr<'a>>),
    Array(TypeExpr<'a>, Expr<'a>),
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
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NodeKind {
    Node,
    Function,
    Contract,
}

pub(crate) struct Node<'a> {
    pub kind: NodeKind,
    pub name: Name<'a>,
    pub inputs: Vec<Variable<'a>>,
    pub outputs: Vec<Variable<'a>>,
    pub constants: Vec<Constant<'a>>,
    pub locals: Vec<Variable<'a>>,
    pub contract: Vec<Clause<'a>>,
    pub body: Vec<Item<'a>>,
    pub is_main: bool,
    /// The nodes that it calls anywhere.
    pub calls: Vec<Name<'a>>,
}

pub(crate) enum Item<'a> {
    Equation(Vec<Target<'a>>, Expr<'a>, Span),
    Assert(Condition<'a>),
    Property(Condition<'a>),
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
    Import { name: Name<'a>, inputs: Vec<Expr<'a>>, outputs: Vec<Expr<'a>> },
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
    If,
    Pre,
    Arrow,
    List,
    Tuple,
    Array,
    /// `element ^ size`.
    Repeat,
    /// The type, then a field for each operand.
    Record(Vec<Name<'a>>),
    Field(String),
    WithField(String),
    Index,
    WithIndex,
    Call(Name<'a>),
    /// The clock, the call, then the defaults.
    Condact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unary {
    Not,
    Minus,
    ToReal,
    Floor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binary {
    Implies,
    Or,
    Xor,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Plus,
    Minus,
    Times,
    Divide,
    Div,
    Mod,
}

/// Each operator with its spelling and how tightly it binds. `->` has 1.
#[rustfmt::skip]
pub(crate) const OPERATORS: [(Binary, &str, u8); 16] = {
    use Binary::*;
    [
        (Implies, "=>", 2), (Or, "or", 3), (Xor, "xor", 3), (And, "and", 4),
        (Equal, "=", 5), (Unequal, "<>", 5), (Less, "<", 5), (AtMost, "<=", 5), (Greater, ">", 5),
        (AtLeast, ">=", 5), (Plus, "+", 6), (Minus, "-", 6),
        (Times, "*", 7), (Divide, "/", 7), (Div, "div", 7), (Mod, "mod", 7),
    ]
};

/// How tightly `pre`, `not` and the casts bind.
pub(crate) const PREFIX: u8 = 8;

impl Binary {
    pub fn text(self) -> &'static str {
        OPERATORS[self as usize].1
    }

    pub fn divides(self) -> bool {
        matches!(self, Binary::Divide | Binary::Div | Binary::Mod)
    }

    pub fn level(self) -> u8 {
        OPERATORS[self as usize].2
    }
}
