//! Doubts about arithmetic: wrapping, signs, division and powers.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::{doubt, quote};
use crate::infix::ast::{ExprId, Form, Program};
use crate::infix::inference::Inference;
use crate::infix::operators::{Binary, Precedence};
use crate::infix::unification::Leaning;
use crate::{Bits, Fault, Op, Pool, Sort, Term, Value, limits};

/// Above this, `x ^ 4` with spaces is likelier to flip a bit.
const USUAL_EXPONENT: u32 = 3;

/// The warnings. `terms` has one for each expression.
pub(in crate::infix) fn of_numbers<'t>(
    pool: &Pool,
    program: &Program<'t>,
    terms: &[Term],
    inference: &mut Inference<'t>,
    index: usize,
) -> Vec<Fault> {
    let mut numbers = Numbers { pool, program, terms, inference, index, exact: Vec::new() };
    let mut warnings = Vec::new();
    for (id, expr) in program.exprs.iter().enumerate() {
        let mut exact = numbers.exact_value(id);
        if let Some(wrapped) = exact.as_ref().and_then(|exact| numbers.wrapped(id, exact)) {
            warnings.push(wrapped);
            exact = None;
        }
        numbers.exact.push(exact);
        if let Form::Binary(binary) | Form::Extremum(binary) = expr.form {
            warnings.extend(numbers.sign(id, binary));
            warnings.extend(numbers.remainder(id));
            warnings.extend(match binary.mark {
                "/" => numbers.quotient(id),
                "^" => numbers.power(id),
                _ if binary.precedence == Precedence::Comparison => {
                    numbers.compared_fraction(id).or_else(|| numbers.masked_sign(id, binary))
                }
                _ => None,
            });
        }
    }
    warnings
}

/// The remainder of integers, this term or an operand of it, whose sign is evidently at stake.
pub(in crate::infix) fn remainder_in_doubt(pool: &Pool, term: Term) -> Option<Term> {
    let &[left, right] = pool.args(term) else { return None };
    let number = |term| integer(pool, term);
    if pool.op(term) == Op::Mod {
        let is_negative = |term| number(term).is_some_and(|number| number.is_negative());
        return (is_negative(left) || is_negative(right)).then_some(term);
    }
    let (remainder, op, bound) = match (number(left), number(right)) {
        (None, Some(bound)) => (left, pool.op(term), bound),
        (Some(bound), None) => (right, pool.op(term).mirrored().unwrap_or(pool.op(term)), bound),
        _ => return None,
    };
    let asks_for_sign = match op {
        Op::Lt | Op::Ge => !bound.is_positive(),
        Op::Le | Op::Gt | Op::Eq | Op::Distinct => bound.is_negative(),
        _ => false,
    };
    (asks_for_sign && pool.op(remainder) == Op::Mod).then_some(remainder)
}

/// The number that the term is read back as, since reading folds `-` into it.
fn integer(pool: &Pool, mut term: Term) -> Option<BigInt> {
    let mut sign = 1;
    while pool.op(term) == Op::Neg {
        (term, sign) = (pool.args(term)[0], -sign);
    }
    Some(pool.value(term)?.as_int()? * sign)
}

struct Numbers<'a, 't> {
    pool: &'a Pool,
    program: &'a Program<'t>,
    terms: &'a [Term],
    inference: &'a mut Inference<'t>,
    index: usize,
    /// For each expression so far that has only plain numbers, its value without wrapping.
    exact: Vec<Option<BigInt>>,
}

impl Numbers<'_, '_> {
    fn quote(&self, id: ExprId) -> String {
        quote(self.program.text, self.program.exprs[id].span)
    }

    fn at(&self, id: ExprId, message: impl Into<String>, hint: impl Into<String>) -> Fault {
        doubt(self.program.exprs[id].span, message, hint)
    }

    fn exact_value(&self, id: ExprId) -> Option<BigInt> {
        let expr = &self.program.exprs[id];
        let mut operands = expr.operands.iter().map(|&operand| self.exact[operand].as_ref());
        let fits =
            |value: BigInt| (value.bits() <= 2 * u64::from(limits::BIT_WIDTH)).then_some(value);
        match &expr.form {
            Form::Number(value) => value.as_int().cloned(),
            Form::Alias => operands.next()?.cloned(),
            Form::Minus => operands.next()?.map(|value| -value),
            Form::Binary(binary) if self.pool.sort(self.terms[id]).width().is_some() => {
                let first = operands.next()??.clone();
                operands.try_fold(first, |left, right| match (binary.mark, right?) {
                    ("+", right) => fits(left + right),
                    ("-", right) => fits(left - right),
                    ("*", right) => fits(left * right),
                    ("|", right) => Some(left | right),
                    ("&", right) => Some(left & right),
                    ("<<", right) => fits(left << right.to_u32()?.min(limits::BIT_WIDTH)),
                    _ => None,
                })
            }
            _ => None,
        }
    }

    /// `16 * 16` on 8 bits
    fn wrapped(&self, id: ExprId, exact: &BigInt) -> Option<Fault> {
        let width = self.pool.sort(self.terms[id]).width()?;
        let bits = Bits::wrapping(width, exact);
        (bits.signed() != *exact && bits.unsigned() != *exact).then(|| {
            let message = format!("`{}` does not fit in {width} bits, and wraps", self.quote(id));
            self.at(id, message, "declare a wider sort, or write the value that you mean")
        })
    }

    /// `x <= 2 * 100` or `x < 0x10` on 8 bits
    fn sign(&self, id: ExprId, binary: &Binary) -> Option<Fault> {
        let (program, mark) = (self.program, binary.mark);
        let operands = &program.exprs[id].operands;
        let width = operands.iter().find_map(|&it| self.pool.sort(self.terms[it]).width())?;
        let has_variable = operands.iter().any(|&it| self.pool.value(self.terms[it]).is_none());
        let doubted = |&operand: &ExprId| {
            let number = match &program.exprs[operand].form {
                Form::Literal(Value::Bits(bits)) if has_variable => bits.unsigned(),
                _ => self.exact[operand].clone()?,
            };
            let (written, is_order) =
                (self.quote(operand), binary.precedence == Precedence::Comparison);
            let message = if Bits::wrapping(width, &number).signed() != number {
                format!("`{mark}` is signed, so on {width} bits it takes `{written}` for negative")
            } else if is_order && program.is_bit_pattern(operand) {
                format!("`{mark}` is signed, so a value with its top bit set is below `{written}`")
            } else {
                return None;
            };
            let hint =
                format!("for unsigned, write `{mark}_u`; for signed, write a signed decimal");
            Some(self.at(operand, message, hint))
        };
        operands.iter().filter(|_| binary.is_signed()).find_map(doubted)
    }

    /// `(x & 0x80) > 0` on 8 bits
    fn masked_sign(&self, id: ExprId, binary: &Binary) -> Option<Fault> {
        let program = self.program;
        let keeps_top_bit = |&operand: &ExprId| {
            let width = self.pool.sort(self.terms[operand]).width().map(u64::from);
            let has_top_bit = |&mask: &ExprId| {
                program.is_bit_pattern(mask) && self.exact[mask].as_ref().map(BigInt::bits) == width
            };
            program.bare(operand).is_some_and(|inner| inner.mark == "&")
                && program.exprs[operand].operands.iter().any(has_top_bit)
        };
        let mut operands = program.exprs[id].operands.iter().map(|&it| program.unbracketed(it));
        let (masked, mark) = (operands.find(keeps_top_bit)?, binary.mark);
        binary.is_signed().then(|| {
            let written = self.quote(masked);
            self.at(
                masked,
                format!("`{mark}` is signed, so `{written}` is negative if its top bit is set"),
                format!("write `!= 0` to test bits, or `{mark}_u` for unsigned"),
            )
        })
    }

    /// `x % 2 == -1`
    fn remainder(&self, id: ExprId) -> Option<Fault> {
        let program = self.program;
        let term = remainder_in_doubt(self.pool, self.terms[id])?;
        let operands = program.exprs[id].operands.iter().map(|&it| program.unbracketed(it));
        let written = operands.chain([id]).find(|&it| self.terms[it] == term)?;
        program.bare(written)?;
        (program.mark_after(program.exprs[written].operands[0]) == "%").then(|| {
            self.at(
                written,
                "`%` on integers is never negative here, but in C and Python it can be",
                "write `mod` if you mean that, or declare a bit-vector such as `bv32` for C's `%`",
            )
        })
    }

    /// Such as `7 / 2`, which C takes for 3.
    fn is_fraction(&self, id: ExprId) -> bool {
        let expr = &self.program.exprs[id];
        let value = self.pool.value(self.terms[id]).and_then(Value::to_rational);
        matches!(expr.form, Form::Binary(_))
            && value.is_some_and(|value| !value.is_integer())
            && expr.operands.iter().all(|&operand| self.exact[operand].is_some())
    }

    fn unrounded(&self, id: ExprId) -> Fault {
        self.at(
            id,
            format!("`{}` is read as a fraction, but C rounds it to an integer", self.quote(id)),
            "to round, write `div`; for the fraction, write a decimal point, as in `7.0 / 2`",
        )
    }

    /// `7 / 2 == 3`
    fn compared_fraction(&self, id: ExprId) -> Option<Fault> {
        let operands = &self.program.exprs[id].operands;
        let mut operands = operands.iter().map(|&operand| self.program.unbracketed(operand));
        let has_integer = operands.clone().any(|operand| self.exact[operand].is_some());
        operands.find(|&it| has_integer && self.is_fraction(it)).map(|it| self.unrounded(it))
    }

    /// `x / 2` where nothing else says that `x` is real, or `7 / 2` among integers.
    fn quotient(&mut self, id: ExprId) -> Option<Fault> {
        if self.pool.value(self.terms[id]).is_some() {
            let is_among_integers = self.inference.sort_of(self.index, id) == Sort::Int;
            return (is_among_integers && self.is_fraction(id)).then(|| self.unrounded(id));
        }
        (self.inference.leaning(self.index, id) == Some(Leaning::Quotient)).then(|| {
            self.at(
                id,
                format!(
                    "`{}` is read as a division of reals, but on integers C rounds it",
                    self.quote(id)
                ),
                "for integers, write `div`; for reals, declare them, as in `x: real`",
            )
        })
    }

    /// `x ^ 1`
    fn power(&self, id: ExprId) -> Option<Fault> {
        let program = self.program;
        let &[base, exponent] = &program.exprs[id].operands[..] else { return None };
        let times = self.exact[exponent].as_ref()?.to_u32()?;
        let is_spaced = program.token_after(base).span.start > program.exprs[base].span.end;
        let flips_bits = times < 2
            || program.is_bit_pattern(exponent)
            || program.is_bit_pattern(base)
            || is_spaced && times > USUAL_EXPONENT && program.spelled(base) != "2";
        let is_integer = *self.pool.sort(self.terms[base]) == Sort::Int;
        (flips_bits && is_integer && program.mark_after(base) == "^").then(|| {
            self.at(
                id,
                "`^` is a power here, but in C and Python it is exclusive or",
                "for the power, write `**`; for exclusive or, `bvxor(a, b)`",
            )
        })
    }
}
