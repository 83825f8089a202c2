//! Operators on numbers and strings. `//` rounds down, and `%` has the sign of its divisor.

use entail_logic::{Fault, ListOp, Op, Term, Value as Literal};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};
use ruff_python_ast::{Expr, Operator, UnaryOp};

use super::application::Application;
use super::facts::Kind;
use super::{Lowering, Read, Value, span};
use crate::{Danger, Origin};

/// Of a power that is multiplied out, and of bits in one that is computed.
const FACTORS: u32 = 8;
const POWER_BITS: u64 = 4096;

impl Lowering<'_, '_> {
    /// As an integer, unless `kind` asks for a float.
    pub(super) fn as_number(&mut self, value: &Value, kind: Kind) -> Term {
        match (value.kind, kind.max(Kind::Int)) {
            (Kind::Bool, kind) => {
                let [one, zero] = [1, 0].map(|it| self.out.pool.number(&kind.sort(), it));
                self.out.pool.ite(value.term, one, zero)
            }
            (Kind::Int, Kind::Float) => self.out.app(Op::ToReal, &[value.term]),
            _ => value.term,
        }
    }

    /// In one sort, if they have one in common.
    pub(super) fn balanced(&mut self, values @ [a, b]: [&Value; 2]) -> Option<(Kind, [Term; 2])> {
        if a.kind == b.kind {
            return Some((a.kind, [a.term, b.term]));
        }
        let kind = a.kind.max(b.kind);
        (a.kind.is_number() && b.kind.is_number())
            .then(|| (kind, values.map(|it| self.as_number(it, kind))))
    }

    pub(super) fn whole(&self, term: Term) -> Option<BigInt> {
        self.out.pool.value(term).and_then(Literal::as_int).cloned()
    }

    /// `+`, `-` and `~`.
    pub(super) fn signed(&mut self, op: UnaryOp, operand: &Expr, whole: &Expr) -> Read<Value> {
        let value = self.used(operand, whole)?;
        let kind = value.kind.max(Kind::Int);
        if !value.kind.is_number() || op == UnaryOp::Invert && kind == Kind::Float {
            return Err(Fault::unsupported(
                span(whole),
                format!("`{op}` on a value of type {}", value.kind.name()),
            ));
        }
        let mut term = self.as_number(&value, kind);
        if op != UnaryOp::UAdd {
            term = self.out.app(Op::Neg, &[term]);
        }
        if op == UnaryOp::Invert {
            let one = self.out.pool.int(1);
            term = self.out.app(Op::Sub, &[term, one]);
        }
        Ok(Value::new(kind, term))
    }

    pub(super) fn binary(&mut self, op: Operator, sides: [&Expr; 2], whole: &Expr) -> Read<Value> {
        let [a, b] = [self.used(sides[0], whole)?, self.used(sides[1], whole)?];
        self.note_number(&a, &b, sides[1]);
        let exact = match (op, a.kind, b.kind) {
            (Operator::Add, Kind::Str, Kind::Str) => Some(Value::new(
                Kind::Str,
                self.out.app(Op::String(ListOp::Concat), &[a.term, b.term]),
            )),
            (Operator::BitAnd, Kind::Bool, Kind::Bool) => {
                Some(Value::truth(self.out.pool.and([a.term, b.term])))
            }
            (Operator::BitOr, Kind::Bool, Kind::Bool) => {
                Some(Value::truth(self.out.pool.or([a.term, b.term])))
            }
            (Operator::BitXor, Kind::Bool, Kind::Bool) => {
                Some(Value::truth(self.out.app(Op::Xor, &[a.term, b.term])))
            }
            (_, first, second) if first.is_number() && second.is_number() => {
                self.on_numbers(op, [&a, &b], whole)
            }
            _ => None,
        };
        if let Some(value) = exact {
            return Ok(value);
        }
        let are_whole = [&a, &b].iter().all(|it| matches!(it.kind, Kind::Int | Kind::Bool));
        let is_total =
            are_whole && matches!(op, Operator::BitAnd | Operator::BitOr | Operator::BitXor);
        let [a, b] = if is_total && b.term < a.term { [b, a] } else { [a, b] };
        let (application, site) = (
            Application::default().operand(&a).word(&format!(" {op} ")).operand(&b),
            self.site(whole),
        );
        if !is_total {
            self.out.require_success(&application.pattern, &application.operands, &site);
        }
        // As in `path / "name"`.
        let is_overloaded =
            [a.kind, b.kind].contains(&Kind::Str) && !matches!(op, Operator::Mod | Operator::Mult);
        let kind = if is_overloaded || [a.kind, b.kind].contains(&Kind::Object) {
            Kind::Object
        } else {
            a.kind.max(b.kind).max(Kind::Int)
        };
        if op == Operator::Pow
            && self.whole(b.term).is_none_or(|it| it.is_negative())
            && kind == Kind::Int
        {
            let fault = Fault::new(
                site.span,
                format!(
                    "`{}` is taken to be an int, but a negative exponent gives a float",
                    site.text
                ),
            );
            self.out.warn(fault);
        }
        let term = self.derived(&application, kind, Origin::Unmodelled, site);
        Ok(Value::new(kind, term))
    }

    /// `None` where arithmetic that solvers know does not say it.
    fn on_numbers(
        &mut self,
        op: Operator,
        values @ [a, b]: [&Value; 2],
        whole: &Expr,
    ) -> Option<Value> {
        let widest = a.kind.max(b.kind).max(Kind::Int);
        let kind = if op == Operator::Div { Kind::Float } else { widest };
        if kind == Kind::Float {
            self.doubt_floats(span(whole));
        }
        let [x, y] = values.map(|it| self.as_number(it, kind));
        let term = match op {
            Operator::Add => self.out.app(Op::Add, &[x, y]),
            Operator::Sub => self.out.app(Op::Sub, &[x, y]),
            Operator::Mult => self.out.app(Op::Mul, &[x, y]),
            Operator::Div | Operator::FloorDiv | Operator::Mod => {
                let (divisor, zero) = (
                    self.as_number(b, b.kind),
                    self.out.pool.number(&b.kind.max(Kind::Int).sort(), 0),
                );
                let is_zero = self.out.equal(divisor, zero);
                let harmless = self.out.pool.not(is_zero);
                self.out.require(Danger::DivisionByZero, harmless, &self.site(whole));
                if kind == Kind::Int { self.divide(op, x, y) } else { self.divide_reals(op, x, y) }
            }
            Operator::Pow => self.power(x, self.whole(b.term)?.to_u32()?, kind)?,
            _ if kind == Kind::Int => self.bitwise(op, [x, y], whole)?,
            _ => return None,
        };
        Some(Value::new(kind, term))
    }

    /// SMT-LIB's `div` and `mod` agree with Python's for a positive divisor.
    fn divide(&mut self, op: Operator, x: Term, y: Term) -> Term {
        let (zero, smt) =
            (self.out.pool.int(0), if op == Operator::Mod { Op::Mod } else { Op::Div });
        let (is_negative, negated) =
            (self.out.app(Op::Lt, &[y, zero]), [x, y].map(|it| self.out.app(Op::Neg, &[it])));
        let (plain, mirrored) = (self.out.app(smt, &[x, y]), self.out.app(smt, &negated));
        let mirrored =
            if op == Operator::Mod { self.out.app(Op::Neg, &[mirrored]) } else { mirrored };
        self.out.pool.ite(is_negative, mirrored, plain)
    }

    fn divide_reals(&mut self, op: Operator, x: Term, y: Term) -> Term {
        let quotient = self.out.app(Op::RealDiv, &[x, y]);
        if op == Operator::Div {
            return quotient;
        }
        let floor = self.out.app(Op::ToInt, &[quotient]);
        let floor = self.out.app(Op::ToReal, &[floor]);
        let multiple = self.out.app(Op::Mul, &[floor, y]);
        if op == Operator::Mod { self.out.app(Op::Sub, &[x, multiple]) } else { floor }
    }

    fn power(&mut self, base: Term, exponent: u32, kind: Kind) -> Option<Term> {
        Some(match (self.whole(base), exponent) {
            (Some(base), _) if base.bits() * u64::from(exponent) <= POWER_BITS => {
                self.out.pool.int(base.pow(exponent))
            }
            (_, 0) => self.out.pool.number(&kind.sort(), 1),
            (_, 1) => base,
            _ if exponent > FACTORS || self.out.pool.value(base).is_some() => return None,
            _ => self.out.app(Op::Mul, &vec![base; exponent as usize]),
        })
    }
}
