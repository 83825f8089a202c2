//! Reads literals: numbers, bit-vectors and the named constants of the theories.

use num_bigint::{BigInt, BigUint};
use num_rational::BigRational;

use super::{Kind, Reader, Sexp, Syntax};
use crate::value::text::read_text;
use crate::{
    Bits, Evaluator, Fault, Float, FloatSort, Model, Pool, RoundingMode, Sort, Span, Value, limits,
};

/// The value of a term without symbols, as solvers print in models.
pub fn read_value(text: &str) -> Option<Value> {
    read_value_in(&Pool::new(), text)
}

/// As [`read_value`], with the pool's datatypes.
pub fn read_value_in(pool: &Pool, text: &str) -> Option<Value> {
    let mut pool = pool.with_same_sorts();
    let term = Reader::new(&mut pool).term(Syntax::parse(text).ok()?.top_level().next()?).ok()?;
    Evaluator::new(&Model::default()).value(&pool, term).cloned()
}

pub(crate) fn numeral(digits: &str, radix: u32, span: Span) -> Result<BigUint, Fault> {
    if digits.len() > limits::NUMERAL_DIGITS {
        return Err(Fault::new(
            span,
            format!("a number has at most {} digits", limits::NUMERAL_DIGITS),
        ));
    }
    BigUint::parse_bytes(digits.as_bytes(), radix)
        .ok_or_else(|| Fault::new(span, "expected a number"))
}

pub(crate) fn decimal(text: &str, span: Span) -> Result<BigRational, Fault> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let digits = numeral(&format!("{whole}{fraction}"), 10, span)?;
    Ok(BigRational::new(digits.into(), BigInt::from(10u8).pow(fraction.len() as u32)))
}

/// A warning at the first literal such as `(_ bv256 8)`, whose number is too large for its width.
pub(super) fn wrapped_literal(syntax: &Syntax) -> Option<Fault> {
    let mut all = syntax.top_level().flat_map(Sexp::descendants);
    all.find_map(|sexp| {
        let mut parts = sexp.children().skip(1).filter(|_| sexp.head() == Some("_"));
        let number = numeral(parts.next()?.text().strip_prefix("bv")?, 10, sexp.span()).ok()?;
        let width = parts.next()?.index().ok()?;
        (number.bits() > u64::from(width)).then(|| {
            sexp.fault(format!("this number does not fit in {width} bits, and wraps"))
                .with_hint("use a wider sort, or write the value that you mean")
        })
    })
}

/// The value of an atom or an `(_ ...)`, if it is a literal.
pub(super) fn literal(sexp: Sexp, real_numerals: bool) -> Result<Option<Value>, Fault> {
    let (text, span) = (sexp.text(), sexp.span());
    let bits = |width: u64, value: BigUint| match Sort::checked_bit_vector(width) {
        Ok(_) => Ok(Value::Bits(Bits::new(width as u32, value))),
        Err(error) => Err(sexp.fault(error.message)),
    };
    // Z3 reads -5 as a number.
    let (negative, magnitude) = text.strip_prefix('-').map_or((false, text), |rest| (true, rest));
    let is_number = magnitude.starts_with(|c: char| c.is_ascii_digit())
        && magnitude.split('.').count() <= 2
        && magnitude.bytes().all(|b| b.is_ascii_digit() || b == b'.');
    Ok(Some(match sexp.kind() {
        _ if is_number && (real_numerals || text.contains('.')) => {
            let value = decimal(magnitude, span)?;
            Value::Real(if negative { -value } else { value })
        }
        _ if is_number => {
            let value = BigInt::from(numeral(magnitude, 10, span)?);
            Value::Int(if negative { -value } else { value })
        }
        Kind::Hexadecimal => bits(4 * (text.len() as u64 - 2), numeral(&text[2..], 16, span)?)?,
        Kind::Binary => bits(text.len() as u64 - 2, numeral(&text[2..], 2, span)?)?,
        Kind::String => string(sexp)?,
        _ if sexp.symbol() == Some("true") => Value::Bool(true),
        _ if sexp.symbol() == Some("false") => Value::Bool(false),
        Kind::List => match sexp.items()[..] {
            [_, name, width] if name.text().starts_with("bv") => {
                bits(width.index()?.into(), numeral(&name.text()[2..], 10, name.span())?)?
            }
            [_, name, exponent, significand] => {
                let sort =
                    FloatSort { exponent: exponent.index()?, significand: significand.index()? };
                Sort::checked_float(sort).map_err(|error| sexp.fault(error.message))?;
                return Ok(special_float(name.text(), sort).map(Value::Float));
            }
            _ => return Ok(None),
        },
        _ => return Ok(RoundingMode::from_name(text).map(Value::RoundingMode)),
    }))
}

fn special_float(name: &str, sort: FloatSort) -> Option<Float> {
    match name {
        "+oo" | "-oo" => Some(Float::infinity(sort, name == "-oo")),
        "+zero" | "-zero" => Some(Float::zero(sort, name == "-zero")),
        "NaN" => Some(Float::nan(sort)),
        _ => None,
    }
}

fn string(sexp: Sexp) -> Result<Value, Fault> {
    let text = sexp.text();
    let Some(wide) = text.chars().find(|character| !character.is_ascii()) else {
        return Ok(Value::String(read_text(&text[1..text.len() - 1]).into()));
    };
    let fault = sexp.fault(format!("`{wide}` is one character to you, but several bytes to Z3"));
    Err(Fault {
        unsupported: true,
        ..fault.with_hint(format!("write it as \\u{{{:x}}}", wide as u32))
    })
}
