//! Comparisons, `is` and `in`.

use entail_logic::{Fault, ListOp, Op, Term, TextOp, Value as Literal};
use num_traits::{Signed, Zero};
use ruff_python_ast::{CmpOp, Expr, ExprCompare};

use super::application::Application;
use super::calls::builtin;
use super::facts::Kind;
use super::{Lowering, Read, Value, span};
use crate::Origin;
use crate::builder::Site;
use crate::spelling::{Code, Level, Role};

/// Of a tuple, list or set that is written out.
pub(super) fn elements(expression: &Expr) -> Option<&[Expr]> {
    let elements = match expression {
        Expr::Tuple(it) => &it.elts,
        Expr::List(it) => &it.elts,
        Expr::Set(it) => &it.elts,
        _ => return None,
    };
    (!elements.iter().any(Expr::is_starred_expr)).then_some(elements)
}

#[derive(Clone, Copy)]
struct Side<'a> {
    expression: &'a Expr,
    value: &'a Value,
}

impl Lowering<'_, '_> {
    pub(super) fn chain(&mut self, chain: &ExprCompare) -> Read<Term> {
        let (path, mut links) = (self.out.path, Vec::new());
        let (mut expression, mut value) = (&*chain.left, self.value(&chain.left)?);
        for (at, (&op, next)) in chain.ops.iter().zip(&chain.comparators).enumerate() {
            let left = Side { expression, value: &value };
            let link = if matches!(op, CmpOp::In | CmpOp::NotIn) {
                if at + 1 < chain.ops.len() {
                    return Err(Fault::unsupported(
                        span(chain),
                        "a comparison that is chained after `in`",
                    )
                    .with_hint("add brackets, or join the comparisons with `and`"));
                }
                self.membership(left, next)?
            } else {
                let right = self.value(next)?;
                let link = self.link(left, op, Side { expression: next, value: &right })?;
                value = right;
                link
            };
            let is_negated = matches!(op, CmpOp::NotEq | CmpOp::IsNot | CmpOp::NotIn);
            let link = if is_negated { self.out.pool.not(link) } else { link };
            self.out.spell(link, self.written(expression, op, next), Role::Value);
            // Sets are ordered only in part, so that `not a < b` need not be `a >= b`.
            if value.kind != Kind::Object
                || !matches!(op, CmpOp::Lt | CmpOp::LtE | CmpOp::Gt | CmpOp::GtE)
            {
                let opposite = self.out.pool.not(link);
                self.out.spell(opposite, self.written(expression, op.negate(), next), Role::Value);
            }
            self.out.assume(link);
            links.push(link);
            expression = next;
        }
        self.out.path = path;
        Ok(self.out.pool.and(links))
    }

    fn written(&self, left: &Expr, op: CmpOp, right: &Expr) -> Code {
        let [left, right] = [left, right].map(|it| self.code(it).above(Level::Comparison));
        Code::new(format!("{left} {op} {right}"), Level::Comparison)
    }

    fn site_of(&self, left: &Expr, op: CmpOp, right: &Expr) -> Site {
        Site { text: self.written(left, op, right).text, span: span(left).to(span(right)) }
    }

    /// `!=` and `is not` give their opposites.
    fn link(&mut self, left: Side, op: CmpOp, right: Side) -> Read<Term> {
        self.note_number(left.value, right.value, right.expression);
        self.note_number(right.value, left.value, left.expression);
        let order = match op {
            CmpOp::Eq | CmpOp::NotEq => return Ok(self.equal(left, right)),
            CmpOp::Is | CmpOp::IsNot => return Ok(self.identical(left, right)),
            CmpOp::Lt => Op::Lt,
            CmpOp::LtE => Op::Le,
            CmpOp::Gt => Op::Gt,
            _ => Op::Ge,
        };
        let site = self.site_of(left.expression, op, right.expression);
        [left, right].iter().try_for_each(|it| self.rely_on(it.value, it.expression, &site))?;
        let [low, high] =
            if matches!(order, Op::Lt | Op::Le) { [left, right] } else { [right, left] };
        let is_strict = matches!(order, Op::Lt | Op::Gt);
        Ok(match [left.value.kind, right.value.kind] {
            [Kind::Str, Kind::Str] => {
                let order = if is_strict { TextOp::Less } else { TextOp::AtMost };
                self.out.app(Op::Text(order), &[low.value.term, high.value.term])
            }
            kinds if kinds.contains(&Kind::Object) => {
                let application = Application::default()
                    .operand(low.value)
                    .word(if is_strict { " < " } else { " <= " })
                    .operand(high.value);
                self.out.require_success(&application.pattern, &application.operands, &site);
                self.derived(&application, Kind::Bool, Origin::Unmodelled, site)
            }
            [a, b] if a.is_number() && b.is_number() => {
                let sides = [left, right].map(|it| self.as_number(it.value, a.max(b)));
                self.out.app(order, &sides)
            }
            _ => {
                return Err(Fault::new(
                    site.span,
                    format!("`{}` orders a string and a number", site.text),
                ));
            }
        })
    }

    pub(super) fn note_number(&mut self, partner: &Value, number: &Value, written: &Expr) {
        let number = match self.out.pool.value(number.term) {
            Some(Literal::Int(number)) => number.clone(),
            Some(Literal::Real(number)) if number.is_integer() => number.to_integer(),
            Some(&Literal::Bool(truth)) => u8::from(truth).into(),
            _ => return,
        };
        self.out.spellings.record_number(self.out.pool, partner.term, number, self.code(written));
    }

    fn equal(&mut self, left: Side, right: Side) -> Term {
        let kinds = [left.value.kind, right.value.kind];
        let same = match self.balanced([left.value, right.value]) {
            _ if kinds.contains(&Kind::Nothing) => Term::FALSE,
            _ if kinds.contains(&Kind::Object) => self.equal_objects(left, right),
            Some((_, [a, b])) => self.out.equal(a, b),
            None if [left, right].into_iter().all(|it| self.has_sure_type(it)) => Term::FALSE,
            // A string meets what was only guessed to be a number, so the guess is wrong.
            None => self.symmetric(left, CmpOp::Eq, right),
        };
        self.unless_none(left, right, same)
    }

    fn has_sure_type(&self, side: Side) -> bool {
        side.value.kind == Kind::Str
            || self.out.pool.value(side.value.term).is_some()
            || self.types.of(self.source, side.expression).is_declared
    }

    fn equal_objects(&mut self, left: Side, right: Side) -> Term {
        let same = self.symmetric(left, CmpOp::Eq, right);
        let written_out = [(left, right), (right, left)].into_iter().find_map(|(one, other)| {
            let count =
                elements(other.expression).filter(|_| !other.expression.is_set_expr())?.len();
            (one.value.kind == Kind::Object).then_some((one, count))
        });
        let Some((container, count)) = written_out else { return same };
        let (length, count) =
            (self.length(container.value, container.expression), self.out.pool.int(count));
        let is_as_long = self.out.equal(length, count);
        self.out.pool.and([same, is_as_long])
    }

    /// An opaque relation, which is the same whichever side comes first.
    fn symmetric(&mut self, left: Side, op: CmpOp, right: Side) -> Term {
        let mut keys = [left, right].map(|it| self.source.key(span(it.expression)));
        keys.sort();
        let site = self.site_of(left.expression, op, right.expression);
        let code = Code::new(&site.text, Level::Comparison);
        let application = Application::default().word(&keys.join(&format!(" {op} ")));
        let truth = self.derived(&application, Kind::Bool, Origin::Unmodelled, site);
        self.out.spell(truth, code, Role::Value);
        truth
    }

    /// `None` equals only itself.
    fn unless_none(&mut self, left: Side, right: Side, same: Term) -> Term {
        let pool = &mut *self.out.pool;
        let nones = [left.value.is_none, right.value.is_none];
        let [first, second] = nones.map(|it| pool.not(it));
        let cases = [pool.and(nones), pool.and([first, second, same])];
        pool.or(cases)
    }

    fn identical(&mut self, left: Side, right: Side) -> Term {
        let truths = [left, right].map(|it| it.value.kind == Kind::Bool);
        if truths == [true; 2] || [left, right].iter().any(|it| it.value.kind == Kind::Nothing) {
            return self.equal(left, right);
        }
        let other = if truths[0] { right.value } else { left.value };
        let is_itself = match other.is_bool {
            is_bool if truths.contains(&true) && is_bool != Term::FALSE => is_bool,
            _ => self.symmetric(left, CmpOp::Is, right),
        };
        let equal = self.equal(left, right);
        let identical = self.out.pool.and([equal, is_itself]);
        if truths.contains(&true) { identical } else { self.unless_none(left, right, identical) }
    }

    fn membership(&mut self, item: Side, container: &Expr) -> Read<Term> {
        let site = self.site_of(item.expression, CmpOp::In, container);
        if let Some(elements) = elements(container) {
            let mut cases = Vec::new();
            for expression in elements {
                let value = self.value(expression)?;
                cases.push(self.link(item, CmpOp::Eq, Side { expression, value: &value })?);
            }
            return Ok(self.out.pool.or(cases));
        }
        if let Expr::Call(call) = container
            && builtin(call) == Some("range")
        {
            return self.in_range(item.value, &call.arguments.args, container);
        }
        let value = self.value(container)?;
        self.rely_on(&value, container, &site)?;
        if value.kind == Kind::Str && item.value.kind == Kind::Str {
            self.rely_on(item.value, item.expression, &site)?;
            return Ok(self.out.app(Op::String(ListOp::Contains), &[value.term, item.value.term]));
        }
        let application = Application::default().operand(item.value).word(" in ").operand(&value);
        self.out.require_success(&application.pattern, &application.operands, &site);
        Ok(self.derived(&application, Kind::Bool, Origin::Unmodelled, site))
    }

    fn in_range(&mut self, item: &Value, arguments: &[Expr], range: &Expr) -> Read<Term> {
        let mut values = vec![item.clone()];
        for argument in arguments {
            values.push(self.used(argument, range)?);
        }
        if values.iter().any(|it| !matches!(it.kind, Kind::Int | Kind::Bool)) {
            return Err(Fault::unsupported(span(range), "a `range` with anything but integers"));
        }
        let terms: Vec<Term> = values.iter().map(|it| self.as_number(it, Kind::Int)).collect();
        let [zero, one] = [0, 1].map(|it| self.out.pool.int(it));
        let [number, start, stop, step] = match terms[..] {
            [number, stop] => [number, zero, stop, one],
            [number, start, stop] => [number, start, stop, one],
            [number, start, stop, step] => [number, start, stop, step],
            _ => return Err(Fault::new(span(range), "`range` takes one to three numbers")),
        };
        let stride =
            self.out.pool.value(step).and_then(Literal::as_int).filter(|it| !it.is_zero()).cloned();
        let stride = stride
            .ok_or_else(|| Fault::unsupported(span(range), "a step that is 0 or no literal"))?;
        let orders = if stride.is_positive() { [Op::Le, Op::Lt] } else { [Op::Ge, Op::Gt] };
        let mut parts = vec![
            self.out.pool.not(item.is_none),
            self.out.app(orders[0], &[start, number]),
            self.out.app(orders[1], &[number, stop]),
        ];
        let stride = self.out.pool.int(stride.abs());
        if stride != one {
            let [own, first] = [number, start].map(|it| self.out.app(Op::Mod, &[it, stride]));
            parts.push(self.out.equal(own, first));
        }
        Ok(self.out.pool.and(parts))
    }
}
