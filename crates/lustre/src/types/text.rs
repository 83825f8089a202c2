//! Values as a trace shows them, and as the simulator reads them.
//!
//! A table is written `{1: 5, 2: 7, else: 3}`. Without `else`, the rest is zero or false, and a key
//! alone stands for `key: true`.

use entail_logic::{ArrayValue, Bits, Value};
use num_rational::BigRational;
use num_traits::{Signed, Zero};

use super::Scalar;
use crate::syntax::numeral;

impl Scalar {
    pub fn text(&self, value: &Value) -> String {
        match (self, value) {
            (Scalar::Enum(names), _) if let Some(name) = names.name_of(value) => name.to_string(),
            (Scalar::Table(table), Value::Array(array)) => table_text(&table.0, &table.1, array),
            (_, Value::Int(number)) => number.to_string(),
            (_, Value::Bits(bits)) => bits.to_integer(self.is_signed()).to_string(),
            (_, Value::Real(number)) => {
                let magnitude = Value::Real(number.abs()).to_string();
                match (magnitude.starts_with('('), number.is_negative()) {
                    (true, _) => number.to_string(),
                    (_, true) => format!("-{magnitude}"),
                    _ => magnitude,
                }
            }
            _ => value.to_string(),
        }
    }

    pub(crate) fn parse(&self, text: &str) -> Option<Value> {
        let integer = || signed(text).filter(BigRational::is_integer).map(|n| n.to_integer());
        match self {
            Scalar::Bool => match text.to_ascii_lowercase().as_str() {
                "true" | "t" | "1" => Some(Value::Bool(true)),
                "false" | "f" | "0" => Some(Value::Bool(false)),
                _ => None,
            },
            Scalar::Enum(names) => {
                Some(Value::Int(names.values.iter().position(|name| name == text)?.into()))
            }
            Scalar::Real => {
                let (above, below) = text.split_once('/').unwrap_or((text, "1"));
                Some(Value::Real(signed(above)? / signed(below).filter(|n| !n.is_zero())?))
            }
            Scalar::Machine(machine) => {
                let number = integer()?;
                let bits = Bits::wrapping(machine.width, &number);
                (bits.to_integer(machine.signed) == number).then_some(Value::Bits(bits))
            }
            Scalar::Table(table) => parse_table(&table.0, &table.1, text),
            _ => integer().map(Value::Int),
        }
    }

    /// What `parse` reads, for an error.
    pub(crate) fn wanted(&self) -> String {
        match self {
            Scalar::Bool => "true or false".into(),
            Scalar::Real => "a number such as 2.5 or 1/3".into(),
            Scalar::Enum(names) => format!("one of {}", names.values.join(", ")),
            Scalar::Machine(machine) => {
                let (least, greatest) = Bits::range(machine.width, machine.signed);
                format!("a whole number from {least} to {greatest}")
            }
            Scalar::Table(table) => {
                let [key, element] = [&table.0, &table.1].map(|it| it.text(&it.default_value()));
                format!("a table such as {{{key}: {element}, else: {element}}}")
            }
            Scalar::Int | Scalar::Subrange(..) | Scalar::Abstract(_) => "a whole number".into(),
        }
    }
}

fn table_text(key: &Scalar, element: &Scalar, array: &ArrayValue) -> String {
    let entry = |(at, value): (&Value, &Value)| match value {
        Value::Bool(true) => key.text(at),
        _ => format!("{}: {}", key.text(at), element.text(value)),
    };
    let mut entries: Vec<String> = array.entries().iter().map(entry).collect();
    if *array.default() != Value::default_of(&element.sort()) {
        entries.push(format!("else: {}", element.text(array.default())));
    }
    format!("{{{}}}", entries.join(", "))
}

fn parse_table(key: &Scalar, element: &Scalar, text: &str) -> Option<Value> {
    // A solver's table may hold numbers that name no value of an enum. No read shows them.
    let parse = |ty: &Scalar, text: &str| {
        let number = || Scalar::Int.parse(text).filter(|_| matches!(ty, Scalar::Enum(_)));
        ty.parse(text.trim()).or_else(number)
    };
    let mut depth = 0;
    let is_separator = |c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == ',' && depth == 0
    };
    let entries = text.strip_prefix('{')?.strip_suffix('}')?.split(is_separator);
    let (mut default, mut cells) = (Value::default_of(&element.sort()), Vec::new());
    for entry in entries.filter(|it| !it.trim().is_empty()) {
        let (at, value) = entry.split_once(':').unwrap_or((entry, "true"));
        match at.trim() {
            "else" => default = parse(element, value)?,
            at => cells.push((parse(key, at)?, parse(element, value)?)),
        }
    }
    let empty = ArrayValue::constant(key.sort(), default);
    cells.into_iter().try_fold(empty, |table, (at, value)| table.store(at, value)).map(Value::from)
}

fn signed(text: &str) -> Option<BigRational> {
    let text = text.trim();
    match text.strip_prefix(['-', '−']) {
        Some(magnitude) => Some(-numeral(magnitude)?.to_rational()?),
        None => numeral(text.strip_prefix('+').unwrap_or(text))?.to_rational(),
    }
}
