//! The syntax tree.

use std::rc::Rc;

use entail_logic::Span;

use crate::automaton::{BinaryOp, Expr, Scalar};
use crate::token::Name;

pub struct Unit {
    pub items: Vec<Item>,
    /// Where the statements outside any function begin. They have become `main`.
    pub bare_start: Option<usize>,
}

pub enum Item {
    Declaration(Declaration),
    Function(Box<Definition>),
}

pub struct Definition {
    pub name: Name,
    pub is_static: bool,
    pub base: Base,
    pub declarator: Declarator,
    pub body: Vec<Statement>,
    pub opening_brace: Span,
    /// The functions that the body calls.
    pub calls: Vec<Call>,
    /// The names from the top of the file that it uses, called or not.
    pub mentions: Vec<Name>,
    /// The colon of an `ERROR:` label, and whether a statement follows it.
    pub error_label: Option<(Span, bool)>,
}

pub struct Call {
    pub name: Name,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    Automatic,
    Static,
    Extern,
    Typedef,
}

pub struct Declaration {
    pub storage: Storage,
    pub base: Base,
    pub declarators: Vec<Declarator>,
    pub span: Span,
}

/// An arithmetic type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Number {
    pub scalar: Scalar,
    /// It is `signed char` or a `long`: a type of its own, with the values of another.
    pub is_twin: bool,
}

/// Those of gcc's attributes that change a type or a layout.
#[derive(Clone, Default)]
pub struct Attributes {
    pub is_packed: bool,
    pub aligned: Vec<Rc<Expression>>,
    /// What `#pragma pack` allows as the greatest alignment.
    pub pack: Option<u64>,
    /// The bits of an integer.
    pub mode: Option<u32>,
    pub unsupported: Option<&'static str>,
}

/// The type that a declaration begins with.
pub enum Base {
    Void,
    Arithmetic(Number),
    LongDouble,
    Const(Box<Base>),
    Named(Name, Span),
    Struct {
        tag: Option<Name>,
        is_union: bool,
        fields: Option<Vec<Declaration>>,
        attributes: Attributes,
    },
    Enum {
        tag: Option<Name>,
        constants: Option<Vec<(Name, Span, Option<Expression>)>>,
        is_packed: bool,
    },
    Typeof(Box<Expression>),
    TypeofType(Box<TypeName>),
    /// `_Static_assert`, which stands where a declaration may and declares nothing.
    Assertion(Box<Expression>),
    /// Refused only where it is used, since preprocessed headers are full of such types.
    Unsupported(&'static str),
}

#[derive(Default)]
pub struct Declarator {
    pub name: Option<Name>,
    pub span: Span,
    /// In the order in which they apply to the base type.
    pub derived: Vec<Derived>,
    pub initialiser: Option<Initialiser>,
    /// Of a bit-field.
    pub width: Option<Box<Expression>>,
    pub attributes: Attributes,
}

pub enum Derived {
    Pointer { is_const: bool },
    Array(Option<Expression>),
    Function { parameters: Vec<TypeName>, variadic: bool },
    Unsupported(&'static str),
}

pub struct TypeName {
    pub base: Base,
    pub declarator: Declarator,
}

pub enum Initialiser {
    Single(Expression),
    List(Vec<(Vec<Designator>, Initialiser)>, Span),
}

pub enum Designator {
    Field(Name),
    /// An index, or gcc's range of indices.
    Index(Expression, Option<Expression>),
}

pub struct Statement {
    pub kind: StatementKind,
    /// All of a simple statement, or the keyword of a compound one.
    pub span: Span,
}

pub enum StatementKind {
    Declaration(Box<Declaration>),
    Expression(Box<Expression>),
    Block(Vec<Statement>),
    /// A chain of `else if`, and its last `else`.
    If(Vec<(Expression, Statement)>, Option<Box<Statement>>),
    Loop(Box<Loop>),
    Switch(Box<Expression>, Box<Statement>),
    Labelled(Vec<(Label, Span)>, Box<Statement>),
    Goto(Name),
    Break,
    Continue,
    Return(Option<Box<Expression>>),
    Unsupported(&'static str),
}

#[derive(Default)]
pub struct Loop {
    pub start: Option<Statement>,
    pub condition: Option<Expression>,
    pub step: Option<Expression>,
    pub body: Option<Statement>,
    pub tests_last: bool,
}

pub enum Label {
    Named(Name),
    /// A value, or gcc's range of values.
    Case(Expression, Option<Expression>),
    Default,
}

pub struct Expression {
    pub form: Form,
    pub span: Span,
    pub height: usize,
    /// It assigns or calls.
    pub has_effects: bool,
    pub is_bracketed: bool,
}

pub enum Form {
    /// And whether it is a `long`.
    Constant(Expr, bool),
    /// With the final zero.
    Text(Vec<u8>),
    Name(Name),
    Prefix(Prefix, Box<Expression>),
    Binary(Operator, Box<Expression>, Box<Expression>),
    Logical {
        is_and: bool,
        left: Box<Expression>,
        right: Box<Expression>,
    },
    Conditional(Box<Expression>, Box<Expression>, Box<Expression>),
    /// gcc's `a ?: b`.
    OrElse(Box<Expression>, Box<Expression>),
    Comma(Box<Expression>, Box<Expression>),
    Assign(Option<Operator>, Box<Expression>, Box<Expression>),
    /// `++` or `--`.
    Step {
        operator: Operator,
        postfix: bool,
        target: Box<Expression>,
    },
    Index(Box<Expression>, Box<Expression>),
    Member(Box<Expression>, Name),
    Call(Box<Expression>, Vec<Expression>),
    Cast(Box<TypeName>, Box<Expression>),
    CompoundLiteral(Box<TypeName>, Box<Initialiser>),
    SizeOfType(Box<TypeName>),
    SizeOf(Box<Expression>),
    /// gcc's `__alignof__` gives the alignment that it prefers, which under ILP32 may be greater.
    AlignOf {
        ty: Box<TypeName>,
        is_preferred: bool,
    },
    OffsetOf(Box<TypeName>, Vec<Designator>),
    /// `_Generic`. The association without a type is the default.
    Generic(Box<Expression>, Vec<(Option<TypeName>, Expression)>),
    /// `va_arg`.
    NextArgument(Box<Expression>, Box<TypeName>),
    /// gcc's `({ ... })`.
    Statements(Vec<Statement>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Prefix {
    Plus,
    Minus,
    Not,
    Complement,
    Address,
    Dereference,
}

/// An operator of C, as one of the automaton.
#[derive(Clone, Copy)]
pub struct Operator {
    pub op: BinaryOp,
    pub swapped: bool,
    pub negated: bool,
}

impl From<Scalar> for Number {
    fn from(scalar: Scalar) -> Number {
        Number { scalar, is_twin: false }
    }
}

impl Operator {
    pub fn plain(op: BinaryOp) -> Operator {
        Operator { op, swapped: false, negated: false }
    }

    pub fn is_shift(self) -> bool {
        matches!(self.op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight)
    }

    pub fn compares(self) -> bool {
        matches!(self.op, BinaryOp::Equal | BinaryOp::Less | BinaryOp::LessOrEqual)
    }

    pub fn apply(self, left: Expr, right: Expr) -> Expr {
        let (left, right) = if self.swapped { (right, left) } else { (left, right) };
        let result = left.binary(self.op, right);
        if self.negated { result.negated() } else { result }
    }
}

impl Unit {
    /// Whether a name is declared at the top, or directly within a function.
    pub fn declares(&self, name: &str) -> bool {
        let names = |declaration: &Declaration| {
            declaration.declarators.iter().any(|it| it.name.as_deref() == Some(name))
        };
        self.items.iter().any(|item| match item {
            Item::Declaration(declaration) => names(declaration),
            Item::Function(definition) => definition.body.iter().any(
                |statement| matches!(&statement.kind, StatementKind::Declaration(it) if names(it)),
            ),
        })
    }

    pub fn definitions(&self) -> impl Iterator<Item = &Definition> {
        self.items.iter().filter_map(|item| match item {
            Item::Function(definition) => Some(&**definition),
            Item::Declaration(_) => None,
        })
    }
}

impl Definition {
    pub fn returns_nothing(&self) -> bool {
        matches!(self.base, Base::Void) && self.declarator.derived.len() == 1
    }

    pub fn parameters(&self) -> &[TypeName] {
        match self.declarator.derived.last() {
            Some(Derived::Function { parameters, .. }) => parameters,
            _ => &[],
        }
    }
}

impl Initialiser {
    pub fn span(&self) -> Span {
        match self {
            Initialiser::Single(expression) => expression.span,
            Initialiser::List(_, span) => *span,
        }
    }
}
