//! Sorts, numbers and values in infix.

use num_rational::BigRational;
use num_traits::Signed;

use super::ast::Form;
use super::floats::{decimal_of, fields_of, read_float};
use super::lexer::{Kind, name_text, tokens};
use super::strings::string_text;
use crate::smtlib::{decimal, numeral};
use crate::value::decimal_text;
use crate::{
    Bits, Evaluator, Fault, FloatSort, Interpretation, Op, Pool, Sort, SortError, Span, Symbol,
    Value, limits,
};

pub(super) fn named_sort(name: &str) -> Option<Result<Sort, SortError>> {
    let name = name.to_lowercase();
    let float = |exponent, significand| Sort::checked_float(FloatSort { exponent, significand });
    Some(match name.as_str() {
        "bool" | "𝔹" => Ok(Sort::Bool),
        "int" | "ℤ" => Ok(Sort::Int),
        "real" | "ℝ" => Ok(Sort::Real),
        "string" => Ok(Sort::String),
        "roundingmode" => Ok(Sort::RoundingMode),
        "float16" => float(5, 11),
        "float32" => float(8, 24),
        "float64" => float(11, 53),
        "float128" => float(15, 113),
        _ => match name.strip_prefix("float").and_then(|sizes| sizes.split_once('_')) {
            Some((exponent, significand)) => {
                float(exponent.parse().ok()?, significand.parse().ok()?)
            }
            None => Sort::checked_bit_vector(name.strip_prefix("bv")?.parse().ok()?),
        },
    })
}

pub fn sort_text(sort: &Sort) -> String {
    match sort {
        Sort::BitVec(width) => format!("bv{width}"),
        Sort::Array(parts) => format!("[{}]{}", sort_text(&parts.0), sort_text(&parts.1)),
        Sort::Sequence(element) => format!("seq[{}]", sort_text(element)),
        Sort::Datatype(datatype) => {
            let name = sort_text(&Sort::Declared(datatype.definition().name.clone().into()));
            match datatype.arguments.iter().map(sort_text).collect::<Vec<_>>().join(", ") {
                none if none.is_empty() => name,
                arguments => format!("{name}[{arguments}]"),
            }
        }
        Sort::Declared(name) if name.starts_with(char::is_uppercase) => name_text(name),
        Sort::Declared(name) => format!("`{name}`"),
        Sort::Float(float) if sort.to_string().starts_with('(') => {
            format!("float{}_{}", float.exponent, float.significand)
        }
        _ => sort.to_string().to_lowercase(),
    }
}

/// `12`, `0x1f`, `0b101`, `0.5`, or with a width `12bv8`.
pub(super) fn number(text: &str, span: Span) -> Result<Form<'static>, Fault> {
    if text.contains('.') {
        return Ok(Form::Number(Value::Real(decimal(text, span)?)));
    }
    let (digits, width) =
        text.split_once("bv").map_or((text, None), |(digits, width)| (digits, Some(width)));
    let value = match digits.split_at_checked(2) {
        Some(("0x", digits)) => numeral(digits, 16, span),
        Some(("0b", digits)) => numeral(digits, 2, span),
        _ => numeral(digits, 10, span),
    };
    let value = value.map_err(|fault| fault.with_hint("to multiply, write `*`, as in 2*x"))?;
    let Some(width) = width else { return Ok(Form::Number(Value::Int(value.into()))) };
    match width.parse().ok().map(Sort::checked_bit_vector) {
        Some(Ok(Sort::BitVec(width))) if value.bits() <= width.into() => {
            Ok(Form::Literal(Value::Bits(Bits::new(width, value))))
        }
        _ => Err(Fault::new(span, "expected a number and a width that it fits in, such as 5bv8")),
    }
}

fn rational_text(value: &BigRational) -> String {
    let sign = if value.is_negative() { "-" } else { "" };
    match decimal_text(value) {
        Some(decimal) if !value.is_integer() && decimal.len() <= 12 => format!("{sign}{decimal}"),
        _ => value.to_string(),
    }
}

/// Signed, as comparisons are, unless it is too narrow to be meant as a number with a sign.
fn bits_text(bits: &Bits) -> String {
    bits.to_integer(bits.width() > 8).to_string()
}

/// What the place of a literal says about it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// Nothing, so the literal must tell its sort.
    Open,
    Sorted,
    /// Its sort, and how an operator takes its top bit.
    Signed,
    Unsigned,
}

/// A value inside a formula.
pub(super) fn literal_text(value: &Value, place: Place) -> String {
    match (value, place) {
        (Value::Bits(bits), Place::Open) => format!("{}bv{}", bits.magnitude(), bits.width()),
        (Value::Bits(bits), Place::Signed) => bits.signed().to_string(),
        (Value::Bits(bits), Place::Unsigned) => bits.unsigned().to_string(),
        (Value::Real(real), Place::Open) if real.is_integer() => format!("{real}.0"),
        (Value::Sequence(_), _) => "seq.empty".into(),
        // A constructor goes before the names that are known from elsewhere.
        (Value::Data(data), _) if data.name() == "nil" => data.name().into(),
        (Value::Data(data), _) => name_text(data.name()),
        (Value::Float(float), _) => match decimal_of(float) {
            Some(decimal) => format!("{}({decimal})", sort_text(&value.sort())),
            None => fields_of(float),
        },
        _ => value_text(value),
    }
}

/// A line for each symbol, such as `x: int`, which makes printed text readable on its own.
pub fn declarations(pool: &Pool, symbols: &[Symbol]) -> Vec<String> {
    let signatures = symbols.iter().map(|&symbol| signature_text(pool, symbol));
    // Infix cannot declare a datatype. Without this line, its constructors would read as unknowns.
    let sorts = symbols
        .iter()
        .map(|&symbol| pool.signature(symbol))
        .flat_map(|it| it.parameters.iter().chain([&it.sort]));
    let datatypes = Sort::parts(sorts)
        .into_iter()
        .filter(|it| it.datatype().is_some_and(|it| !it.is_forward()));
    let datatypes = datatypes.map(|sort| format!("datatype {}", sort_text(sort)));
    datatypes.chain(signatures.map(|(name, sort)| format!("{name}: {sort}"))).collect()
}

/// The two sides of a symbol's declaration.
pub fn signature_text(pool: &Pool, symbol: Symbol) -> (String, String) {
    let signature = pool.signature(symbol);
    let (name, sort) = (name_text(&signature.name), sort_text(&signature.sort));
    match &signature.parameters.iter().map(sort_text).collect::<Vec<_>>()[..] {
        [] => (name, sort),
        parameters => (name, format!("({}) -> {sort}", parameters.join(", "))),
    }
}

/// A value as people read it in a model.
pub fn value_text(value: &Value) -> String {
    let part = |value: &Value| match value {
        Value::Float(_) => literal_text(value, Place::Sorted),
        _ => value_text(value),
    };
    let listed = |name: &str, parts: &[Value]| {
        format!("{name}({})", parts.iter().map(part).collect::<Vec<_>>().join(", "))
    };
    match value {
        Value::Int(value) => value.to_string(),
        Value::Real(value) => rational_text(value),
        Value::Bits(bits) => bits_text(bits),
        Value::Float(float) => decimal_of(float).unwrap_or_else(|| fields_of(float)),
        Value::Element(sort, number) => format!("{sort}_{number}"),
        Value::String(codes) => string_text(codes),
        Value::Sequence(sequence) => listed("Seq", sequence.elements()),
        Value::Data(data) if data.fields().is_empty() => data.name().into(),
        Value::Data(data) => listed(data.name(), data.fields()),
        Value::Array(array) => {
            let cells =
                array.entries().iter().map(|(i, v)| format!("[{} := {}]", part(i), part(v)));
            format!("[else: {}]{}", part(array.default()), cells.collect::<String>())
        }
        Value::Bool(_) | Value::RoundingMode(_) => value.to_string(),
    }
}

/// Reads what [`value_text`] prints, or any other infix term without symbols.
pub fn read_value(text: &str, sort: &Sort) -> Option<Value> {
    let text = text.trim();
    match *sort {
        Sort::Float(sort) if let Some(float) = read_float(text, sort) => Some(Value::Float(float)),
        Sort::Sequence(ref element) if let Some(("Seq", parts)) = listed(text) => {
            let elements = parts.into_iter().map(|part| read_value(part, element));
            Value::sequence(element, elements.collect::<Option<_>>()?)
        }
        Sort::Datatype(ref datatype) => {
            let (name, parts) = listed(text).unwrap_or((text, Vec::new()));
            let at = datatype.constructors().iter().position(|it| it.name == name)? as u32;
            let sorts = Some(datatype.field_sorts(at)).filter(|it| it.len() == parts.len())?;
            let fields = parts.into_iter().zip(&sorts).map(|(part, sort)| read_value(part, sort));
            Value::data(datatype, at, fields.collect::<Option<_>>()?)
        }
        Sort::Declared(ref name) => {
            Some(Value::Element(name.clone(), text.rsplit('_').next()?.parse().ok()?))
        }
        _ => {
            let mut pool = Pool::new();
            Sort::parts([sort])
                .into_iter()
                .filter_map(Sort::datatype)
                .filter(|it| !it.is_forward())
                .for_each(|it| pool.declare_datatypes(&it.family));
            let symbol = pool.fresh_symbol("the value", &[], sort.clone());
            let equation =
                super::read(&mut pool, &[&format!("`the value` == ({text})")]).ok()?.pop()?.term;
            let &[left, term] = pool.args(equation) else { return None };
            let is_closed =
                pool.as_variable(left) == Some(symbol) && pool.symbols(&[term]).is_empty();
            Evaluator::new(Unchosen).value(&pool, term).filter(|_| is_closed).cloned()
        }
    }
}

/// The name and the parts of `name(a, b)`.
fn listed(text: &str) -> Option<(&str, Vec<&str>)> {
    let (name, inside) = text.strip_suffix(')')?.split_once('(')?;
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0usize);
    for token in tokens(inside).ok()? {
        match token.kind {
            Kind::Mark("(" | "[") => {
                depth = Some(depth + 1).filter(|&it| it < limits::INFIX_DEPTH)?
            }
            Kind::Mark(")" | "]") => depth = depth.checked_sub(1)?,
            Kind::Mark(",") if depth == 0 => {
                parts.push(&inside[start..token.span.start]);
                start = token.span.end;
            }
            _ => {}
        }
    }
    parts.extend((!inside.trim().is_empty()).then_some(&inside[start..]));
    Some((name.trim_end(), parts))
}

/// Gives no value to what a model would have to choose, such as `1/0`.
struct Unchosen;

impl Interpretation for Unchosen {
    fn value(&mut self, _: &Pool, _: Op, _: &[&Value], _: &Sort) -> Option<Value> {
        None
    }
}
