//! The names and opaque values of a condition, and their values in the language's own terms.

use entail_logic::{Evaluator, Float, Model, Pool, Span, Term, Value};
use num_traits::ToPrimitive;

use crate::Dialect;

#[derive(Clone, Debug)]
pub struct Quantity {
    /// Such as `x` or `p->len`.
    pub text: String,
    pub span: Span,
    /// As the language would declare it.
    pub type_name: String,
    pub is_guessed: bool,
    pub origin: Origin,
    pub form: Form,
    pub term: Term,
    /// When it is Python's `None`.
    pub is_none: Term,
    /// When an integer is Python's `True` or `False` itself.
    pub is_bool: Term,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Name,
    /// A field, an element, or a call of the program's own.
    Opaque,
    /// The language gives it a meaning, but it is read as opaque.
    Unmodelled,
}

/// How to read a quantity's term.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Plain,
    Unsigned,
    Pointer,
    /// A number that only tells objects apart.
    Object,
}

impl Quantity {
    /// Its text, as far as SMT-LIB allows that as a name.
    pub fn symbol_name(&self) -> String {
        crate::vocabulary::symbol_name(&self.text)
    }

    /// `None` for an object, of which only the parts have values to show.
    pub fn value(&self, pool: &Pool, dialect: Dialect, model: &Model) -> Option<String> {
        let mut evaluator = Evaluator::new(model);
        if evaluator.truth(pool, self.is_none)? {
            return Some("None".into());
        }
        let is_bool = evaluator.truth(pool, self.is_bool)?;
        Some(match (evaluator.value(pool, self.term)?, self.form) {
            (_, Form::Object) if self.is_none == Term::FALSE => return None,
            (_, Form::Object) => "object()".into(),
            (Value::Bits(bits), Form::Pointer) if bits.is_zero() => "NULL".into(),
            (Value::Bits(bits), Form::Pointer) => format!("(void *){:#x}", bits.unsigned()),
            (Value::Bits(bits), form) => bits.to_integer(form == Form::Plain).to_string(),
            (Value::Int(number), _) if is_bool && let Some(bit @ (0 | 1)) = number.to_u8() => {
                truth_text(dialect, bit == 1).into()
            }
            (value, _) => literal_text(dialect, value)?,
        })
    }
}

pub(crate) fn truth_text(dialect: Dialect, truth: bool) -> &'static str {
    match dialect {
        Dialect::C => ["0", "1"][usize::from(truth)],
        Dialect::Python => ["False", "True"][usize::from(truth)],
    }
}

pub(crate) fn literal_text(dialect: Dialect, value: &Value) -> Option<String> {
    Some(match value {
        Value::Bool(truth) => truth_text(dialect, *truth).into(),
        Value::Int(number) => number.to_string(),
        Value::Real(number) => format!("{:?}", number.to_f64()?),
        Value::Float(number) => float_text(number)?,
        Value::String(points) => string_text(points),
        _ => return None,
    })
}

fn float_text(number: &Float) -> Option<String> {
    let bits = number.to_bits().unsigned().to_u64()?;
    Some(match number.sort().width() {
        _ if number.is_nan() => "NAN".into(),
        _ if number.is_infinite() => {
            format!("{}INFINITY", if number.is_negative() { "-" } else { "" })
        }
        32 => format!("{:?}f", f32::from_bits(bits as u32)),
        _ => format!("{:?}", f64::from_bits(bits)),
    })
}

pub(crate) fn string_text(points: &[u32]) -> String {
    let escaped = |&point: &u32| match char::from_u32(point) {
        Some(c @ ('"' | '\\' | '\n' | '\t' | '\r')) => c.escape_default().to_string(),
        Some(c) if c.is_alphanumeric() || (' '..='~').contains(&c) => c.to_string(),
        _ if point < 0x100 => format!("\\x{point:02x}"),
        _ => format!("\\U{point:08x}"),
    };
    format!("\"{}\"", points.iter().map(escaped).collect::<String>())
}
