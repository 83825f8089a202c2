//! Constants, conversions, casts and `sizeof`.

use entail_c::automaton::Scalar;
use entail_c::common;
use entail_c::syntax::Expression;
use entail_logic::{Bits, Fault, Float, FloatOp, Op, RoundingMode, Term, Value as Literal};

use super::types::{SIZE, Type, float_sort, sort_of};
use super::{Lowering, Read, Value};
use crate::{Danger, Origin};

impl Lowering<'_, '_> {
    pub(super) fn constant(&mut self, scalar: Scalar, word: u64) -> Value {
        let bits = Bits::wrapping(scalar.bits(), &word.into());
        let literal = match scalar {
            Scalar::Bool => Literal::Bool(word != 0),
            Scalar::Int { .. } => Literal::Bits(bits),
            _ => Literal::Float(Float::from_bits(float_sort(scalar), &bits)),
        };
        Value::number(self.out.pool.literal(literal), scalar)
    }

    pub(super) fn rounding(&mut self, mode: RoundingMode) -> Term {
        self.out.pool.literal(Literal::RoundingMode(mode))
    }

    /// A pointer counts as its address.
    pub(super) fn scalar_of(&self, value: &Value, within: &Expression) -> Read<Scalar> {
        match value.ty {
            Type::Number(scalar) => Ok(scalar),
            Type::Pointer(_) | Type::Array(..) | Type::Function(_) => Ok(SIZE),
            _ => Err(Fault::new(within.span, "a struct is used here as a number or a pointer")),
        }
    }

    pub(super) fn nonzero(&mut self, value: &Value, within: &Expression) -> Read<Term> {
        let from = self.scalar_of(value, within)?;
        Ok(self.convert(value.term, from, Scalar::Bool))
    }

    /// After the usual arithmetic conversions. Two truths stay truths.
    pub(super) fn balanced(
        &mut self,
        [a, b]: [Value; 2],
        whole: &Expression,
    ) -> Read<([Term; 2], Scalar)> {
        let (first, second) = (self.scalar_of(&a, whole)?, self.scalar_of(&b, whole)?);
        let to = if [first, second] == [Scalar::Bool; 2] { first } else { common(first, second) };
        if to.is_float() && (a.ty.target().is_some() || b.ty.target().is_some()) {
            return Err(Fault::new(whole.span, "a pointer meets a float here"));
        }
        Ok(([self.convert(a.term, first, to), self.convert(b.term, second, to)], to))
    }

    pub(super) fn convert(&mut self, term: Term, from: Scalar, to: Scalar) -> Term {
        if sort_of(from) == sort_of(to) {
            return term;
        }
        let (op, mode) = match (from, to) {
            (_, Scalar::Bool) => {
                let zero = self.constant(from, 0).term;
                let is_zero = match from.is_float() {
                    true => self.out.app(Op::Float(FloatOp::Eq), &[term, zero]),
                    false => self.out.equal(term, zero),
                };
                return self.out.pool.not(is_zero);
            }
            (Scalar::Bool, _) => {
                let [one, zero] = [1, 0].map(|bit| {
                    let bit = self.constant(SIZE, bit).term;
                    self.convert(bit, SIZE, to)
                });
                return self.out.pool.ite(term, one, zero);
            }
            (Scalar::Int { bits: old, signed }, Scalar::Int { bits: new, .. }) => {
                let op = match new.checked_sub(old) {
                    None => Op::Extract(new - 1, 0),
                    Some(more) if signed => Op::SignExtend(more),
                    Some(more) => Op::ZeroExtend(more),
                };
                return self.out.app(op, &[term]);
            }
            (_, Scalar::Int { bits, signed: true }) => {
                (FloatOp::ToSigned(bits), RoundingMode::TowardZero)
            }
            (_, Scalar::Int { bits, .. }) => (FloatOp::ToUnsigned(bits), RoundingMode::TowardZero),
            (Scalar::Int { signed: false, .. }, _) => {
                (FloatOp::FromUnsigned(float_sort(to)), RoundingMode::NearestEven)
            }
            _ => (FloatOp::Convert(float_sort(to)), RoundingMode::NearestEven),
        };
        let mode = self.rounding(mode);
        self.out.app(Op::Float(op), &[mode, term])
    }

    pub(super) fn cast(
        &mut self,
        ty: Type,
        operand: &Expression,
        whole: &Expression,
    ) -> Read<Value> {
        let to = match &ty {
            Type::Number(scalar) => *scalar,
            Type::Pointer(_) => SIZE,
            Type::Foreign(name) => return Err(foreign(name, whole)),
            other => {
                return Err(Fault::unsupported(whole.span, format!("a cast to {}", other.name())));
            }
        };
        let value = self.value(operand)?;
        let from = self.scalar_of(&value, whole)?;
        if from.is_float() && matches!(to, Scalar::Int { .. }) {
            let (wide, mode) = (
                self.convert(value.term, from, Scalar::Double),
                self.rounding(RoundingMode::TowardZero),
            );
            let cut = self.out.app(Op::Float(FloatOp::RoundToIntegral), &[mode, wide]);
            let (least, beyond) = to.float_range();
            let sides = [(FloatOp::Geq, least), (FloatOp::Lt, beyond)].map(|(order, bound)| {
                let bound = self.constant(Scalar::Double, bound.to_bits()).term;
                self.out.app(Op::Float(order), &[cut, bound])
            });
            let fits = self.out.pool.and(sides);
            self.out.require(Danger::Conversion, fits, &self.site(whole));
        }
        Ok(Value { term: self.convert(value.term, from, to), ty })
    }

    /// A size that the declarations do not give is opaque.
    pub(super) fn size_of(
        &mut self,
        operand: Option<&Expression>,
        ty: Option<Type>,
        whole: &Expression,
    ) -> Read<Value> {
        if let Some(bytes) = ty.and_then(|it| it.bytes()) {
            return Ok(self.constant(SIZE, bytes));
        }
        let subject = self.source.key(operand.unwrap_or(whole).span);
        let function = format!("sizeof {subject}");
        if self.enclosing.iter().rev().nth(1) == Some(&whole.span) {
            return Err(Fault::unsupported(whole.span, "an unknown size within a macro"));
        }
        self.opaque(&function, &[], Some(Type::Number(SIZE)), Origin::Unmodelled, whole)
    }
}

pub(super) fn foreign(name: &str, at: &Expression) -> Fault {
    Fault::new(at.span, format!("the type `{name}` is not known here"))
        .with_hint(format!("declare it before the condition, as in `typedef unsigned {name};`"))
}
