//! The walk over an expression, in the order of its evaluation.

use entail_logic::{Fault, Op, Term, Value as Literal};
use ruff_python_ast::{BoolOp, Expr, Operator, UnaryOp};

use super::facts::{Kind, literal};
use super::{Lowering, Read, Value, span};
use crate::builder::fixed_variable;
use crate::spelling::{Code, Level, Role};

pub(super) fn level_of(operator: Operator) -> Level {
    match operator {
        Operator::Add | Operator::Sub => Level::Sum,
        Operator::Pow => Level::Power,
        Operator::LShift | Operator::RShift => Level::Shift,
        Operator::BitOr => Level::BitOr,
        Operator::BitXor => Level::BitXor,
        Operator::BitAnd => Level::BitAnd,
        _ => Level::Product,
    }
}

impl Lowering<'_, '_> {
    pub(super) fn code(&self, expression: &Expr) -> Code {
        let level = match expression {
            Expr::BoolOp(it) => {
                if it.op == BoolOp::And {
                    Level::And
                } else {
                    Level::Or
                }
            }
            Expr::If(_) => Level::Conditional,
            Expr::Lambda(_) => Level::Loosest,
            Expr::Compare(_) => Level::Comparison,
            Expr::BinOp(it) => level_of(it.op),
            Expr::UnaryOp(it) => {
                if it.op == UnaryOp::Not {
                    Level::Not
                } else {
                    Level::Prefix
                }
            }
            _ => Level::Atom,
        };
        Code::new(self.source.quote(span(expression)), level)
    }

    pub(super) fn truth(&mut self, expression: &Expr) -> Read<Term> {
        let path = self.out.path;
        let truth = match expression {
            Expr::BoolOp(it) => {
                let mut truths = Vec::new();
                for operand in &it.values {
                    let truth = self.truth(operand)?;
                    self.go_on(it.op, truth);
                    truths.push(truth);
                }
                self.out.pool.junction(if it.op == BoolOp::And { Op::And } else { Op::Or }, truths)
            }
            Expr::If(it) => {
                let test = self.truth(&it.test)?;
                let [yes, no] = self.branches(test, [&it.body, &it.orelse], Self::truth)?;
                self.out.choose(test, yes, no)
            }
            _ => {
                let value = self.value(expression)?;
                self.truthy(&value, expression)
            }
        };
        self.out.path = path;
        Ok(truth)
    }

    fn go_on(&mut self, op: BoolOp, truth: Term) {
        let goes_on = if op == BoolOp::And { truth } else { self.out.pool.not(truth) };
        self.out.assume(goes_on);
    }

    pub(super) fn truthy(&mut self, value: &Value, expression: &Expr) -> Term {
        let filled = match value.kind {
            Kind::Nothing => Term::FALSE,
            Kind::Bool => value.term,
            Kind::Object if !self.types.of(self.source, expression).is_sized => {
                self.object_truth(value, expression)
            }
            _ => {
                let (term, empty) = match value.kind {
                    Kind::Str => (value.term, self.out.pool.literal(Literal::String([].into()))),
                    Kind::Object => (self.length(value, expression), self.out.pool.int(0)),
                    kind => (value.term, self.out.pool.number(&kind.sort(), 0)),
                };
                let is_empty = self.out.equal(term, empty);
                self.out.pool.not(is_empty)
            }
        };
        let is_some = self.out.pool.not(value.is_none);
        let truth = self.out.pool.and([is_some, filled]);
        if truth != value.term {
            [filled, truth].into_iter().for_each(|it| self.spell_truthy(it, self.code(expression)));
        }
        truth
    }

    pub(super) fn spell_truthy(&mut self, truth: Term, code: Code) {
        let falsity = self.out.pool.not(truth);
        self.out.spell(
            falsity,
            Code::new(format!("not {}", code.at(Level::Not)), Level::Not),
            Role::Value,
        );
        self.out.spell(truth, code, Role::Truthy);
    }

    pub(super) fn value(&mut self, expression: &Expr) -> Read<Value> {
        let value = self.evaluate(expression)?;
        // The printer lays out the connectives itself.
        let is_connective =
            matches!(self.code(expression).level, Level::And | Level::Or | Level::Not);
        if !(is_connective && value.kind == Kind::Bool) {
            let is_inexact = value.kind == Kind::Bool && !self.is_surely_bool(expression);
            self.out.spell(
                value.term,
                self.code(expression),
                if is_inexact { Role::Truthy } else { Role::Value },
            );
        }
        Ok(value)
    }

    fn is_surely_bool(&self, expression: &Expr) -> bool {
        expression.is_compare_expr()
            || self.types.of(self.source, expression).kind == Some(Kind::Bool)
    }

    fn evaluate(&mut self, expression: &Expr) -> Read<Value> {
        let constant =
            expression.as_name_expr().and_then(|it| self.types.constants.get(&*it.id)).cloned();
        if constant.is_some() && self.site(expression).text.contains(char::is_lowercase) {
            self.out.warn(fixed_variable(&self.site(expression)));
        }
        if let Some(literal) = constant.or_else(|| literal(self.source, expression)) {
            return Ok(Value::new(Kind::of(&literal), self.out.pool.literal(literal)));
        }
        let refused = |what| Err(Fault::unsupported(span(expression), what));
        match expression {
            Expr::NoneLiteral(_) => {
                Ok(Value { is_none: Term::TRUE, ..Value::new(Kind::Nothing, Term::FALSE) })
            }
            Expr::NumberLiteral(_) => refused("a complex or infinite number"),
            Expr::StringLiteral(_) => {
                refused("a string with a surrogate or a character beyond U+2FFFF")
            }
            Expr::UnaryOp(it) if it.op == UnaryOp::Not => {
                let truth = self.truth(&it.operand)?;
                Ok(Value::truth(self.out.pool.not(truth)))
            }
            Expr::UnaryOp(it) => self.signed(it.op, &it.operand, expression),
            Expr::BinOp(it) => self.binary(it.op, [&it.left, &it.right], expression),
            Expr::Compare(it) => self.chain(it).map(Value::truth),
            Expr::BoolOp(it) => self.deciding(it.op, &it.values, expression),
            Expr::If(it) => {
                let test = self.truth(&it.test)?;
                let arms = self.branches(test, [&it.body, &it.orelse], Self::value)?;
                self.either(test, arms, expression)
            }
            Expr::Call(it) => self.call(it, expression),
            _ => self.access(expression),
        }
    }

    /// The operand that decides an `and` or an `or`.
    fn deciding(&mut self, op: BoolOp, operands: &[Expr], whole: &Expr) -> Read<Value> {
        let (path, mut read) = (self.out.path, Vec::new());
        for operand in operands {
            let value = self.value(operand)?;
            let truth = self.truthy(&value, operand);
            self.go_on(op, truth);
            read.push((truth, value));
        }
        self.out.path = path;
        let mut backwards = read.into_iter().rev();
        let last =
            backwards.next().ok_or_else(|| Fault::new(span(whole), "an operand is missing"))?.1;
        backwards.try_fold(last, |rest, (truth, value)| match op {
            BoolOp::And => self.either(truth, [rest, value], whole),
            BoolOp::Or => {
                self.either(truth, [Value { is_none: Term::FALSE, ..value }, rest], whole)
            }
        })
    }

    fn branches<T>(
        &mut self,
        test: Term,
        [yes, no]: [&Expr; 2],
        read: fn(&mut Self, &Expr) -> Read<T>,
    ) -> Read<[T; 2]> {
        let (path, otherwise) = (self.out.path, self.out.pool.not(test));
        let mut arm = |guard, expression| {
            self.out.assume(guard);
            let read = read(self, expression);
            self.out.path = path;
            read
        };
        Ok([arm(test, yes)?, arm(otherwise, no)?])
    }

    pub(super) fn either(
        &mut self,
        test: Term,
        [yes, no]: [Value; 2],
        whole: &Expr,
    ) -> Read<Value> {
        let is_none = self.out.choose(test, yes.is_none, no.is_none);
        let [first, second] =
            [&yes, &no].map(|it| if it.kind == Kind::Bool { Term::TRUE } else { it.is_bool });
        let is_bool = self.out.choose(test, first, second);
        let (kind, term) = match (yes.kind, no.kind) {
            (Kind::Nothing, kind) => (kind, no.term),
            (kind, Kind::Nothing) => (kind, yes.term),
            (Kind::Object, Kind::Object) => return Ok(self.unread(whole, Kind::Object)),
            _ => {
                let mixed =
                    || Fault::unsupported(span(whole), "a choice between values of two types");
                let (kind, [yes, no]) = self.balanced([&yes, &no]).ok_or_else(mixed)?;
                (kind, self.out.choose(test, yes, no))
            }
        };
        Ok(Value { is_none, is_bool, ..Value::new(kind, term) })
    }
}
