//! The types of undeclared names and opaque values: `int`, unless a use rules that out.

use entail_logic::Fault;
use ruff_python_ast::{CmpOp, Expr, ExprCall, Operator, UnaryOp};

use super::calls::{STRING_TESTS, STRING_TO_STRING, builtin, has};
use super::compare::elements;
use super::facts::{Facts, Kind, Types, literal, slot};
use super::floats::{gives_float, is_float_constant, tested_float};
use super::layout::Piece;
use super::span;
use crate::Refusal;
use crate::source::Source;

/// Through how many comparisons a guess spreads.
const ROUNDS: usize = 8;

struct Guesser<'a> {
    types: &'a mut Types,
    source: &'a Source,
    conflict: Option<Fault>,
}

pub fn infer(types: &mut Types, pieces: &[Piece]) -> Result<(), Refusal> {
    for _ in 0..ROUNDS {
        let before = types.facts.clone();
        for (index, piece) in pieces.iter().enumerate() {
            let mut guesser = Guesser { types, source: &piece.source, conflict: None };
            piece.tests.iter().for_each(|it| guesser.test(it));
            guesser.conflict.map_or(Ok(()), |it| Err((index, it)))?;
        }
        if types.facts == before {
            break;
        }
    }
    Ok(())
}

/// The operands whose type is that of the whole.
fn alike(expression: &Expr) -> Vec<&Expr> {
    match expression {
        Expr::BoolOp(it) => it.values.iter().collect(),
        Expr::If(it) => vec![&it.body, &it.orelse],
        Expr::UnaryOp(it) if it.op != UnaryOp::Not => vec![&it.operand],
        Expr::BinOp(it) if matches!(it.op, Operator::Add | Operator::Sub | Operator::Mult) => {
            vec![&it.left, &it.right]
        }
        Expr::Call(it) => match (builtin(it), &*it.arguments.args) {
            (Some("abs"), all @ [_]) | (Some("min" | "max"), all @ [_, _, ..]) => {
                all.iter().collect()
            }
            _ => Vec::new(),
        },
        _ => Vec::new(),
    }
}

impl Guesser<'_> {
    fn facts(&mut self, expression: &Expr) -> &mut Facts {
        self.types.facts.entry(slot(self.source, expression)).or_default()
    }

    fn test(&mut self, expression: &Expr) {
        match expression {
            Expr::BoolOp(it) => it.values.iter().for_each(|it| self.test(it)),
            Expr::If(it) => {
                [&it.test, &it.body, &it.orelse].into_iter().for_each(|it| self.test(it))
            }
            _ => {
                self.facts(expression).is_tested = true;
                self.visit(expression);
            }
        }
    }

    fn value(&mut self, expression: &Expr) {
        self.facts(expression).is_valued = true;
        self.visit(expression);
    }

    fn visit(&mut self, expression: &Expr) {
        let operands = alike(expression);
        if !matches!(expression, Expr::BinOp(it) if it.op == Operator::Mult) {
            self.share(&operands);
        }
        match expression {
            Expr::UnaryOp(it) if it.op == UnaryOp::Not => self.test(&it.operand),
            Expr::If(it) => self.test(&it.test),
            Expr::BoolOp(it) => it.values.iter().for_each(|it| self.facts(it).is_tested = true),
            Expr::BinOp(it) if operands.is_empty() => {
                let is_bitwise = !matches!(
                    it.op,
                    Operator::Div | Operator::FloorDiv | Operator::Mod | Operator::Pow
                );
                let is_remainder = it.op == Operator::Mod && self.kind(&it.left) != Some(Kind::Str);
                for side in [&it.left, &it.right] {
                    self.facts(side).is_whole |= is_bitwise || is_remainder;
                    self.value(side);
                }
            }
            Expr::Compare(it) => {
                let lefts = [&*it.left].into_iter().chain(&it.comparators);
                for ((left, &op), right) in lefts.zip(&it.ops).zip(&it.comparators) {
                    self.compare(left, op, right);
                }
                [&*it.left].into_iter().chain(&it.comparators).for_each(|it| self.value(it));
            }
            Expr::Attribute(it) => {
                if is_float_constant(it) {
                    self.want(expression, Kind::Float);
                }
                self.receiver(&it.value, false)
            }
            Expr::Subscript(it) => {
                self.receiver(&it.value, false);
                self.facts(&it.slice).is_whole = true;
                self.value(&it.slice);
                if self.kind(&it.value) == Some(Kind::Str) {
                    self.want(expression, Kind::Str);
                } else if it.slice.is_slice_expr() {
                    self.want(expression, Kind::Object);
                }
            }
            Expr::Call(it) if operands.is_empty() => self.call(it, expression),
            _ => elements(expression).into_iter().flatten().for_each(|it| self.value(it)),
        }
        operands.into_iter().for_each(|it| self.value(it));
    }

    fn receiver(&mut self, expression: &Expr, is_sized: bool) {
        self.want(expression, Kind::Object);
        self.facts(expression).is_sized |= is_sized;
        self.value(expression);
    }

    fn compare(&mut self, left: &Expr, op: CmpOp, right: &Expr) {
        match op {
            CmpOp::In | CmpOp::NotIn => match (elements(right), right) {
                (Some(all), _) => all.iter().for_each(|it| self.compare(left, CmpOp::Eq, it)),
                (_, Expr::Call(it)) if builtin(it) == Some("range") => {
                    self.facts(left).is_whole = true;
                    self.want(left, Kind::Int);
                }
                _ if self.kind(right) == Some(Kind::Str) => self.want(left, Kind::Str),
                _ => self.want(right, Kind::Object),
            },
            _ => {
                for (one, other) in [(left, right), (right, left)] {
                    let facts = self.facts(one);
                    facts.is_optional |= other.is_none_literal_expr() && !facts.is_declared;
                    facts.may_be_bool |=
                        other.is_boolean_literal_expr() && matches!(op, CmpOp::Is | CmpOp::IsNot);
                    facts.is_sized |= elements(other).is_some();
                }
                // `x != x` asks for NaN.
                if op == CmpOp::NotEq && slot(self.source, left) == slot(self.source, right) {
                    self.want(left, Kind::Float);
                }
                self.share(&[left, right]);
            }
        }
    }

    fn call(&mut self, call: &ExprCall, whole: &Expr) {
        let arguments = &*call.arguments.args;
        if gives_float(call) {
            self.want(whole, Kind::Float);
        }
        if let Some(subject) = tested_float(call) {
            self.want(subject, Kind::Float);
        }
        match (builtin(call), &*call.func, arguments) {
            (Some("bool"), _, [only]) => return self.test(only),
            (Some("len"), _, [only]) => self.receiver(only, true),
            (Some("str" | "repr" | "chr"), ..) => self.want(whole, Kind::Str),
            (Some("list" | "set" | "dict" | "tuple" | "sorted" | "type"), ..) => {
                self.want(whole, Kind::Object)
            }
            (Some("isinstance"), _, [subject, classes]) => {
                for class in elements(classes).unwrap_or(std::slice::from_ref(classes)) {
                    match &*self.source.key(span(class)) {
                        "float" => self.want(subject, Kind::Float),
                        "str" if self.kind(subject).is_none_or(|it| it == Kind::Object) => {
                            self.want(subject, Kind::Str)
                        }
                        _ => {}
                    }
                }
            }
            (_, Expr::Attribute(method), _) => {
                let is_textual =
                    has(STRING_TESTS, &method.attr) || has(STRING_TO_STRING, &method.attr);
                let has_bytes = arguments.iter().any(Expr::is_bytes_literal_expr);
                if is_textual && !has_bytes {
                    self.want(&method.value, Kind::Str);
                    let affixes =
                        arguments.iter().take(1).filter(|_| method.attr.ends_with("with"));
                    affixes
                        .flat_map(|it| elements(it).unwrap_or(std::slice::from_ref(it)))
                        .for_each(|it| self.want(it, Kind::Str));
                    self.want(
                        whole,
                        if has(STRING_TESTS, &method.attr) { Kind::Bool } else { Kind::Str },
                    );
                }
                self.receiver(&method.value, false);
            }
            (_, Expr::Name(_), _) => {}
            (_, callee, _) => self.receiver(callee, false),
        }
        if let (Some("isinstance" | "type" | "hasattr" | "callable"), [subject, ..]) =
            (builtin(call), arguments)
        {
            self.facts(subject).is_inspected = true;
        }
        arguments
            .iter()
            .chain(call.arguments.keywords.iter().map(|it| &it.value))
            .for_each(|it| self.value(it));
    }

    fn share(&mut self, expressions: &[&Expr]) {
        let kinds = expressions.iter().filter_map(|it| self.kind(it));
        if let Some(kind) = kinds.max().filter(|&it| it > Kind::Bool) {
            expressions.iter().for_each(|it| self.want(it, kind));
        }
    }

    fn want(&mut self, expression: &Expr, kind: Kind) {
        let operands = alike(expression);
        match expression {
            Expr::BinOp(it) if it.op == Operator::Mult && !kind.is_number() => {}
            Expr::BinOp(it) if it.op == Operator::Div => {}
            Expr::BinOp(it) if it.op == Operator::Mod && kind == Kind::Str => {
                self.want(&it.left, kind)
            }
            _ if !operands.is_empty() => operands.into_iter().for_each(|it| self.want(it, kind)),
            Expr::Name(_) | Expr::Attribute(_) | Expr::Subscript(_) | Expr::Call(_) => {
                let facts = self.facts(expression);
                let kind = if facts.is_whole && kind == Kind::Float { Kind::Int } else { kind };
                let (old, is_declared) = (facts.kind, facts.is_declared);
                let new = old.max(Some(kind));
                facts.kind = if is_declared { old } else { new };
                if !is_declared
                    && new == Some(Kind::Str)
                    && old.min(Some(kind)) >= Some(Kind::Int)
                    && old != Some(kind)
                {
                    let name = self.source.quote(span(expression));
                    let fault = Fault::new(
                        span(expression),
                        format!("`{name}` is used as a number and as a string"),
                    );
                    self.conflict.get_or_insert(
                        fault.with_hint("each name can have one type, besides None"),
                    );
                }
            }
            _ => {}
        }
    }

    /// As far as it is known yet.
    fn kind(&self, expression: &Expr) -> Option<Kind> {
        let most = |all: &[&Expr]| all.iter().filter_map(|it| self.kind(it)).max();
        let operands = alike(expression);
        match expression {
            _ if let Some(literal) = literal(self.source, expression) => Some(Kind::of(&literal)),
            Expr::BinOp(it) if it.op == Operator::Mult => {
                most(&operands).filter(|&it| it.is_number() || it == Kind::Str)
            }
            _ if !operands.is_empty() => most(&operands),
            Expr::BinOp(it)
                if it.op == Operator::Div
                    && it.left.is_number_literal_expr()
                    && it.right.is_number_literal_expr() =>
            {
                Some(Kind::Float)
            }
            Expr::BinOp(it) => match [&it.left, &it.right].map(|it| self.kind(it)) {
                [Some(Kind::Str), _] if it.op == Operator::Mod => Some(Kind::Str),
                [left, right] => left.max(right).filter(|&it| it != Kind::Str),
            },
            Expr::Call(it) if builtin(it) == Some("len") => Some(Kind::Int),
            Expr::Name(_) | Expr::Attribute(_) | Expr::Subscript(_) | Expr::Call(_) => {
                self.types.of(self.source, expression).kind
            }
            Expr::FString(_) => Some(Kind::Str),
            Expr::NoneLiteral(_) | Expr::Compare(_) | Expr::UnaryOp(_) => None,
            _ => Some(Kind::Object),
        }
    }
}
