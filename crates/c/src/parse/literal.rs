//! The values and types of numbers, characters and strings.

use entail_logic::Fault;

use super::Parsed;
use crate::DataModel;
use crate::arithmetic::from_double;
use crate::automaton::{Expr, Scalar};
use crate::token::Token;

pub(super) fn number(token: &Token, model: DataModel) -> Parsed<Expr> {
    let text = token.text.to_ascii_lowercase();
    let (radix, body) = match text.split_at_checked(2) {
        Some(("0x", body)) => (16, body),
        Some(("0b", body)) => (2, body),
        _ => (if text.starts_with('0') { 8 } else { 10 }, &*text),
    };
    let value = if !body.contains(['.', if radix == 16 { 'p' } else { 'e' }]) {
        integer(body, radix, model)
    } else if body.ends_with('l') {
        return Err(Fault::unsupported(token.span, "`long double`"));
    } else {
        let scalar = if body.ends_with('f') { Scalar::Float } else { Scalar::Double };
        let body = body.strip_suffix('f').unwrap_or(body);
        let value = match (radix, scalar) {
            (2, _) => None,
            (16, _) => hexadecimal_float(body),
            (_, Scalar::Float) => body.parse::<f32>().ok().map(f64::from),
            _ => body.parse().ok(),
        };
        value.map(|value| Expr::constant(scalar, from_double(scalar, value)))
    };
    value.ok_or_else(|| Fault::new(token.span, "this number is malformed, or has too many digits"))
}

pub(super) fn is_long(token: &Token, scalar: Scalar, model: DataModel) -> bool {
    let suffixes = token.text.matches(['l', 'L']).count();
    let is_as_wide = !scalar.is_float() && scalar.bits() == model.long(true).bits();
    is_as_wide && (suffixes == 1 || suffixes == 0 && scalar.bits() == 64)
}

fn integer(body: &str, radix: u32, model: DataModel) -> Option<Expr> {
    let digits = body.trim_end_matches(['u', 'l']);
    let value = u64::from_str_radix(digits, radix).ok()?;
    let suffix = &body[digits.len()..];
    let unsigned = suffix.contains('u');
    let least = match suffix.strip_prefix('u').or(suffix.strip_suffix('u')).unwrap_or(suffix) {
        "" => 32,
        "l" => model.long(true).bits(),
        "ll" => 64,
        _ => return None,
    };
    let fits = |&(bits, signed): &(u32, bool)| {
        let allowed = if signed { !unsigned } else { unsigned || radix != 10 };
        allowed && bits >= least && u128::from(value) >> (bits - u32::from(signed)) == 0
    };
    let (bits, signed) =
        [(32, true), (32, false), (64, true), (64, false)].into_iter().find(fits)?;
    Some(Expr::constant(Scalar::Int { bits, signed }, value))
}

/// Only those that a double holds exactly, so that nothing is rounded twice.
fn hexadecimal_float(body: &str) -> Option<f64> {
    let (digits, exponent) = body.split_once('p')?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mantissa = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
    let exponent = i64::from(exponent.parse::<i16>().ok()?) - 4 * fraction.len() as i64;
    let (factor, inverse) = if exponent < 0 { (0.5, 2.0) } else { (2.0, 0.5) };
    let scale = |value: f64, by: f64| (0..exponent.abs().min(2200)).fold(value, |x, _| x * by);
    let value = scale(mantissa as f64, factor);
    (scale(value, inverse) as u128 == mantissa).then_some(value)
}

pub(super) fn character(token: &Token) -> Parsed<Expr> {
    match bytes(token)?[..] {
        [byte] => Ok(Expr::constant(Scalar::INT, byte as i8 as u64)),
        [] => Err(Fault::new(token.span, "this character constant is empty")),
        // As gcc does: the last four bytes, the first of them highest.
        ref several if token.text.is_ascii() => {
            let word = several.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
            Ok(Expr::constant(Scalar::INT, word))
        }
        _ => Err(Fault::unsupported(token.span, "a character constant beyond ASCII")),
    }
}

/// What stands between the quotes.
pub(super) fn bytes(token: &Token) -> Parsed<Vec<u8>> {
    let mut rest = &token.text[1..token.text.len() - 1];
    let mut bytes = Vec::new();
    let malformed = || Fault::new(token.span, "an escape sequence here is malformed");
    while let Some((before, escape)) = rest.split_once('\\') {
        bytes.extend(before.bytes());
        let first = escape.chars().next().ok_or_else(malformed)?;
        let (digits, radix, most) = match first {
            '0'..='7' => (escape, 8, 3),
            'x' => (&escape[1..], 16, usize::MAX),
            'u' | 'U' => return Err(Fault::unsupported(token.span, "the escape `\\u`")),
            _ => {
                let control = "abfnrtve".find(first).map(|at| b"\x07\x08\x0c\n\r\t\x0b\x1b"[at]);
                bytes.extend(control.map_or(first, char::from).to_string().bytes());
                rest = &escape[first.len_utf8()..];
                continue;
            }
        };
        let count = digits.chars().take(most).take_while(|c| c.is_digit(radix)).count();
        bytes.push(u8::from_str_radix(&digits[..count], radix).map_err(|_| malformed())?);
        rest = &digits[count..];
    }
    bytes.extend(rest.bytes());
    Ok(bytes)
}
