//! Numbers, strings and their comparisons in Python.

use entail_logic::{ListOp, Op, Term, TextOp, Value};

use super::{Printer, Relation, sign};
use crate::Dialect;
use crate::quantity::literal_text;
use crate::spelling::{Code, Level, Role};

impl Printer<'_> {
    pub(super) fn python_comparison(&self, relation: Relation) -> Option<Code> {
        let (left, (sign, right)) =
            (self.python_value(relation.left)?, self.python_bound(relation)?);
        Some(Code::new(
            format!("{} {sign} {right}", left.above(Level::Comparison)),
            Level::Comparison,
        ))
    }

    /// The sign and the right side.
    pub(super) fn python_bound(
        &self,
        Relation { left, op, right }: Relation,
    ) -> Option<(&'static str, String)> {
        let (sign, number) = match self.pool.value(right) {
            Some(Value::Int(number)) => self.familiar(left, op, number.clone()),
            Some(Value::Real(number)) if number.is_integer() => (sign(op), number.to_integer()),
            _ => return Some((sign(op), self.python_value(right)?.above(Level::Comparison))),
        };
        let written = self.spellings.number(self.pool, left, &number);
        Some((sign, written.map_or_else(|| number.to_string(), |it| it.above(Level::Comparison))))
    }

    pub(super) fn python_test(&self, term: Term, holds: bool) -> Option<Code> {
        let &[a, b] = self.pool.args(term) else { return None };
        let (a, b) = (self.python_value(a)?, self.python_value(b)?);
        let compared = |a: &Code, signs: [&str; 2], b: &Code| {
            let [a, b] = [a, b].map(|it| it.above(Level::Comparison));
            Code::new(format!("{a} {} {b}", signs[usize::from(!holds)]), Level::Comparison)
        };
        let method = |name: &str| {
            let call = format!("{}.{name}({})", b.at(Level::Atom), a.text);
            if holds { Code::atom(call) } else { Code::new(format!("not {call}"), Level::Not) }
        };
        Some(match self.pool.op(term) {
            Op::String(ListOp::Contains) => compared(&b, ["in", "not in"], &a),
            Op::Text(TextOp::Less) => compared(&a, ["<", ">="], &b),
            Op::Text(TextOp::AtMost) => compared(&a, ["<=", ">"], &b),
            Op::String(ListOp::PrefixOf) => method("startswith"),
            Op::String(ListOp::SuffixOf) => method("endswith"),
            _ => return None,
        })
    }

    pub(super) fn python_value(&self, term: Term) -> Option<Code> {
        self.step()?;
        if let Some(code) = self.spelled(term, true, &[Role::Value]) {
            return Some(code);
        }
        if let Some(literal) = self.pool.value(term) {
            let text = literal_text(Dialect::Python, literal)?;
            return Some(Code::new(
                &text,
                if text.starts_with('-') { Level::Prefix } else { Level::Atom },
            ));
        }
        let operands = self.pool.args(term);
        let folded = |sign: &str, level| {
            let first = self.python_value(operands[0])?;
            operands[1..].iter().try_fold(first, |left, &next| {
                let right = self.python_value(next)?;
                Some(match right.text.strip_prefix('-') {
                    Some(magnitude) if sign == "+" && right.level >= Level::Product => {
                        left.infix("-", level, &Code::new(magnitude, right.level))
                    }
                    _ => left.infix(sign, level, &right),
                })
            })
        };
        let called = |name: &str| {
            Some(Code::atom(format!("{name}({})", self.python_value(operands[0])?.text)))
        };
        match self.pool.op(term) {
            Op::Add | Op::String(ListOp::Concat) => folded("+", Level::Sum),
            Op::Sub => folded("-", Level::Sum),
            Op::Mul => folded("*", Level::Product),
            Op::RealDiv => folded("/", Level::Product),
            Op::Div => folded("//", Level::Product),
            Op::Mod => folded("%", Level::Product),
            Op::Neg => Some(self.python_value(operands[0])?.prefixed("-")),
            Op::Abs => called("abs"),
            Op::String(ListOp::Length) => called("len"),
            Op::ToReal => self.python_value(operands[0]),
            Op::Ite => self.conditional(
                operands[0],
                self.python_value(operands[1])?,
                self.python_value(operands[2])?,
            ),
            _ => None,
        }
    }
}
