//! The parsed form of infix text. Each expression comes after its operands, so passes are loops.

use super::lexer::Token;
use super::operators::{Binary, Precedence};
use crate::{Op, Sort, Span, Value};

/// A position among the expressions.
pub(super) type ExprId = usize;

pub(super) struct Expr<'t> {
    pub form: Form<'t>,
    pub operands: Vec<ExprId>,
    pub span: Span,
}

pub(super) enum Form<'t> {
    /// An integer or real; an integer takes the sort that its place needs.
    Number(Value),
    Literal(Value),
    /// A constant, function or SMT-LIB operator, with its indices.
    Name(&'t str, Vec<u32>),
    /// A quantified variable where it is introduced.
    Binder(&'t str, Option<Sort>),
    /// Brackets, or a use of a quantified variable or a `let` name: the same as its operand.
    Alias,
    /// The operands are the binders, then the body.
    Quantifier(Op),
    Not,
    Minus,
    Complement,
    /// Two operands, or more if the operator is associative.
    Binary(&'static Binary),
    /// `0 <= x < 5`: the operands are its comparisons, which all hold.
    Chain,
    /// `min` or `max`: the operand that stands in this order to all others.
    Extremum(&'static Binary),
    IfThenElse,
    Select,
    Store,
    Extract(u32, u32),
    /// `[else: v]`
    ConstArray,
}

pub(super) struct Declaration<'t> {
    pub name: &'t str,
    pub span: Span,
    pub parameters: Vec<Sort>,
    pub sort: Sort,
}

#[derive(Default)]
pub(super) struct Program<'t> {
    pub text: &'t str,
    pub tokens: Vec<Token<'t>>,
    pub exprs: Vec<Expr<'t>>,
    pub declarations: Vec<Declaration<'t>>,
    pub statements: Vec<ExprId>,
}

/// How an expression was written.
impl<'t> Program<'t> {
    pub fn spelled(&self, id: ExprId) -> &'t str {
        self.exprs[id].span.of(self.text)
    }

    /// The operator, if it stands between its operands with no brackets round them all.
    pub fn bare(&self, id: ExprId) -> Option<&'static Binary> {
        let Expr { form: Form::Binary(binary), operands, span } = &self.exprs[id] else {
            return None;
        };
        (self.exprs[operands[0]].span.start == span.start).then_some(*binary)
    }

    /// Without brackets round it.
    pub fn is_comparison(&self, id: ExprId) -> bool {
        matches!(self.exprs[id].form, Form::Chain)
            || self.bare(id).is_some_and(|binary| binary.precedence == Precedence::Comparison)
    }

    pub fn unbracketed(&self, mut id: ExprId) -> ExprId {
        while matches!(self.exprs[id].form, Form::Alias) && self.spelled(id).starts_with('(') {
            id = self.exprs[id].operands[0];
        }
        id
    }

    pub fn is_number(&self, id: ExprId) -> bool {
        let expr = &self.exprs[self.unbracketed(id)];
        match expr.form {
            Form::Minus | Form::Complement => self.is_number(expr.operands[0]),
            Form::Number(_) | Form::Literal(Value::Bits(_)) => true,
            _ => false,
        }
    }

    /// A number in hexadecimal or binary.
    pub fn is_bit_pattern(&self, id: ExprId) -> bool {
        let spelled = self.spelled(id);
        matches!(self.exprs[id].form, Form::Number(_))
            && (spelled.starts_with("0x") || spelled.starts_with("0b"))
    }

    /// Among the tokens.
    pub fn position_after(&self, id: ExprId) -> usize {
        self.tokens.partition_point(|token| token.span.start < self.exprs[id].span.end)
    }

    pub fn token_after(&self, id: ExprId) -> Token<'t> {
        self.tokens[self.position_after(id)]
    }

    /// In the user's spelling.
    pub fn mark_after(&self, id: ExprId) -> &'t str {
        self.token_after(id).span.of(self.text)
    }

    /// Whether a line ends on either side of the operator that follows.
    pub fn breaks_after(&self, id: ExprId) -> bool {
        self.tokens[self.position_after(id)..].iter().take(2).any(|token| token.starts_line)
    }
}
