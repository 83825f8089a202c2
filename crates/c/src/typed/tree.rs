//! The typed tree. Names are resolved, and every conversion and every read is a node.

use std::sync::Arc;

use entail_logic::{Fault, Span};

use super::layout::{Bits, Layouts};
use super::types::{Signature, Type};
use crate::automaton::{BinaryOp, SiteKind, UnaryOp, Word};
use crate::code::{Label as InputLabel, MathFunction};
use crate::token::Name;

pub(crate) type VariableId = usize;
pub(crate) type FunctionId = usize;
/// An index into [`Body::scopes`].
pub(crate) type ScopeId = usize;
/// An index into [`Body::labels`].
pub(crate) type LabelId = usize;

pub(crate) struct Program {
    pub layouts: Layouts,
    pub variables: Vec<Variable>,
    /// Those that are used have a body.
    pub functions: Vec<Function>,
    /// The static objects that are used. One that is only declared has no initial values.
    pub statics: Vec<(VariableId, Option<Vec<Initial>>)>,
    pub roots: Vec<FunctionId>,
    pub warnings: Vec<Fault>,
}

pub(crate) struct Variable {
    /// Empty for one of ours.
    pub name: Name,
    pub ty: Type,
    pub span: Span,
    pub is_static: bool,
    /// It is declared for the whole file.
    pub is_global: bool,
    pub is_library: bool,
    pub is_addressed: bool,
    /// For a string literal: its bytes, and how often it is written.
    pub text: Option<(Vec<u8>, usize)>,
    /// A parameter as it is written, if that is as an array.
    pub written_as: Option<Type>,
    pub uses: Uses,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Uses {
    pub at_all: bool,
    pub as_target: bool,
    /// It is compared with null, and not just in an assertion.
    pub in_test: bool,
    /// As the pointer in `p[i]`, `p + i` or `p++`.
    pub in_arithmetic: bool,
    /// As an argument, or as what is assigned.
    pub whole: bool,
}

pub(crate) struct Function {
    pub name: Name,
    pub span: Span,
    pub signature: Arc<Signature>,
    /// It is not the user's, so each call gets a copy that stands at the call's place.
    pub is_library: bool,
    pub body: Option<Body>,
}

pub(crate) struct Body {
    pub parameters: Vec<VariableId>,
    /// Points to the arguments after those.
    pub rest: Option<VariableId>,
    /// Of scope 0.
    pub statements: Vec<Statement>,
    pub scopes: Vec<Scope>,
    /// The scope that each label is in.
    pub labels: Vec<ScopeId>,
}

#[derive(Default)]
pub(crate) struct Scope {
    pub parent: Option<ScopeId>,
    /// The variables that live from the scope's start, since a jump may skip or repeat their
    /// declarations. The others live from their declarations.
    pub hoisted: Vec<VariableId>,
}

/// The value of a part of an object. The parts without one are zero.
pub(crate) struct Initial {
    pub offset: u64,
    pub bits: Option<Bits>,
    pub value: Expression,
}

pub(crate) struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

pub(crate) enum StatementKind {
    Expression(Expression),
    Declare(VariableId, Option<Vec<Initial>>),
    Sequence(Vec<Statement>),
    Block(ScopeId, Vec<Statement>),
    If(Vec<(Expression, Statement)>, Option<Box<Statement>>),
    Loop(Box<Loop>),
    Switch(Box<Switch>),
    /// An `ERROR:` label is idle where something else is the failure.
    Label {
        id: LabelId,
        is_idle_error: bool,
        invariant: Option<Expression>,
    },
    /// `break` and `continue` too, which stay within their statements.
    Goto {
        id: LabelId,
        is_written: bool,
        to_error: bool,
    },
    Return(Option<Expression>),
}

pub(crate) struct Loop {
    pub start: Option<Statement>,
    pub invariant: Option<Expression>,
    pub condition: Option<Expression>,
    pub step: Option<Expression>,
    pub body: Statement,
    pub tests_last: bool,
    pub next: LabelId,
    pub end: LabelId,
}

pub(crate) struct Switch {
    pub value: Expression,
    /// In the order of the text, each with its least and greatest value.
    pub cases: Vec<(Word, Word, LabelId, Span)>,
    pub default: Option<LabelId>,
    pub body: Statement,
    pub end: LabelId,
}

pub(crate) struct Expression {
    pub kind: Kind,
    pub ty: Type,
    pub span: Span,
    /// It needs instructions of its own.
    pub has_effects: bool,
}

/// Conditions and comparisons have the type `_Bool`.
pub(crate) enum Kind {
    // These four designate an object.
    Variable(VariableId),
    Dereference(Box<Expression>),
    /// Of an object, or of a struct that is a value.
    Member {
        of: Box<Expression>,
        offset: u64,
        bits: Option<Bits>,
        is_last: bool,
    },
    /// A compound literal, which sets its variable.
    Literal(VariableId, Vec<Initial>),

    /// A number, or the null pointer.
    Constant(Word),
    Function(FunctionId),
    Read(Box<Expression>),
    Address(Box<Expression>),
    /// The address of an array's first element.
    Decay(Box<Expression>),
    Convert(Box<Expression>),
    Unary(UnaryOp, Box<Expression>),
    /// On two numbers of one type, or on two pointers. A shift's count has a type of its own.
    Binary(BinaryOp, Box<[Expression; 2]>),
    /// As `Binary`, but the operands were written, and are evaluated, the other way round.
    Swapped(BinaryOp, Box<[Expression; 2]>),
    /// A pointer, moved by a number of elements. It moves backwards if the flag is set.
    Offset(Box<[Expression; 2]>, bool),
    Conditional(Box<[Expression; 3]>),
    /// Has the value of the last.
    Sequence(Vec<Expression>),
    /// The value may hold `Old`. With `yields_old`, that is also the result.
    Assign {
        target: Box<Expression>,
        value: Box<Expression>,
        yields_old: bool,
    },
    /// What the target of the assignment around it holds.
    Old,
    /// The last `extra` arguments are those for `...`.
    Call {
        callee: Box<Expression>,
        arguments: Vec<Expression>,
        extra: usize,
    },
    Intrinsic(Intrinsic, Vec<Expression>),
    /// gcc's `({ ... })`, and its last expression.
    Statements(ScopeId, Vec<Statement>, Option<Box<Expression>>),
}

/// What C cannot say.
pub(crate) enum Intrinsic {
    Require(SiteKind),
    Assume,
    /// Marks what a proof is about, so that an empty proof can be told.
    Claim(Claim),
    End {
        counts_leaks: bool,
    },
    Inexact,
    Input(InputLabel),
    Indeterminate,
    Echo(u8),
    Compute(MathFunction),
    Allocate {
        is_zeroed: bool,
    },
    AllocateOnStack,
    Free,
    Size,
    SameObject,
    ToZero,
    Copy,
    Fill,
    /// Evaluates its operands as the arguments of a call are.
    Arguments,
    /// A call of a function without a body, and the arguments that it may write through.
    Unknown(Name, Vec<bool>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Claim {
    Assertion,
    /// That no run gets here.
    Error,
    /// One that the run has just passed.
    Assumption,
}

impl Expression {
    pub fn new(kind: Kind, ty: Type, span: Span) -> Expression {
        let has_effects = match &kind {
            Kind::Variable(_) | Kind::Constant(_) | Kind::Function(_) | Kind::Old => false,
            Kind::Dereference(it) | Kind::Read(it) | Kind::Address(it) | Kind::Decay(it) => {
                it.has_effects
            }
            Kind::Member { of: it, .. } | Kind::Unary(_, it) => it.has_effects,
            // Beyond the integer's range the result is indeterminate.
            Kind::Convert(it) => it.has_effects || it.truncates_to(&ty) || ty.is_void(),
            Kind::Binary(_, both) | Kind::Swapped(_, both) | Kind::Offset(both, _) => {
                both.iter().any(|it| it.has_effects)
            }
            Kind::Conditional(parts) => !ty.is_simple() || parts.iter().any(|it| it.has_effects),
            _ => true,
        };
        Expression { kind, ty, span, has_effects }
    }

    pub fn truncates_to(&self, ty: &Type) -> bool {
        let is_integer = ty.scalar().is_some_and(|it| !it.is_float() && it.bits() > 1);
        is_integer && self.ty.scalar().is_some_and(|it| it.is_float())
    }

    pub fn as_constant(&self) -> Option<Word> {
        if let Kind::Constant(word) = self.kind { Some(word) } else { None }
    }

    pub fn is_object(&self) -> bool {
        match &self.kind {
            Kind::Member { of, .. } => of.is_object(),
            kind => matches!(kind, Kind::Variable(_) | Kind::Dereference(_) | Kind::Literal(..)),
        }
    }

    /// Without the conversions between pointers around it.
    pub fn uncast(&self) -> &Expression {
        match &self.kind {
            Kind::Convert(inner) if inner.ty.is_pointer() && self.ty.is_pointer() => inner.uncast(),
            _ => self,
        }
    }

    /// The variable whose value this is.
    pub fn read_variable(&self) -> Option<VariableId> {
        match &self.uncast().kind {
            Kind::Read(object) if let Kind::Variable(id) = object.kind => Some(id),
            _ => None,
        }
    }
}
