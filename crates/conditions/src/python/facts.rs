//! What is known of each name and opaque value, and what its annotation says.

use entail_logic::{Fault, Sort, Value};
use num_bigint::BigInt;
use num_rational::BigRational;
use ruff_python_ast::{Expr, Number, Operator, UnaryOp};
use rustc_hash::FxHashMap;

use super::{Read, span};
use crate::source::Source;

/// Among guesses, a later one overrides an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// The literal `None`.
    Nothing,
    Bool,
    /// Anything else, of which only opaque things are known.
    Object,
    Int,
    Float,
    Str,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Facts {
    pub kind: Option<Kind>,
    pub is_declared: bool,
    pub is_optional: bool,
    /// It is used where no float goes.
    pub is_whole: bool,
    /// It has a length, which then decides its truth.
    pub is_sized: bool,
    /// Its truth is asked for.
    pub is_tested: bool,
    /// More than its truth is.
    pub is_valued: bool,
    /// Its type is asked for, so it may have several.
    pub is_inspected: bool,
    /// It stands before `is True` or `is False`.
    pub may_be_bool: bool,
}

#[derive(Default)]
pub struct Types {
    pub facts: FxHashMap<String, Facts>,
    /// Names that an assignment before the condition gives a literal.
    pub constants: FxHashMap<String, Value>,
}

/// What has one type wherever it stands: the text of a name or of an opaque value.
pub fn slot(source: &Source, expression: &Expr) -> String {
    source.key(span(expression)).replace('\'', "\"")
}

impl Kind {
    pub fn sort(self) -> Sort {
        match self {
            Kind::Nothing | Kind::Bool => Sort::Bool,
            Kind::Object | Kind::Int => Sort::Int,
            Kind::Float => Sort::Real,
            Kind::Str => Sort::String,
        }
    }

    pub fn name(self) -> &'static str {
        ["None", "bool", "object", "int", "float", "str"][self as usize]
    }

    pub fn is_number(self) -> bool {
        matches!(self, Kind::Bool | Kind::Int | Kind::Float)
    }

    pub fn of(literal: &Value) -> Kind {
        match literal {
            Value::Bool(_) => Kind::Bool,
            Value::Int(_) => Kind::Int,
            Value::Real(_) => Kind::Float,
            _ => Kind::Str,
        }
    }
}

impl Facts {
    /// What is only ever tested may have any type, and all that matters is its truth.
    pub fn settled_kind(self) -> Kind {
        self.kind.unwrap_or(if self.is_valued || self.is_optional { Kind::Int } else { Kind::Bool })
    }
}

impl Types {
    pub fn of(&self, source: &Source, expression: &Expr) -> Facts {
        self.facts.get(&slot(source, expression)).copied().unwrap_or_default()
    }

    pub fn declare(
        &mut self,
        source: &Source,
        target: &Expr,
        annotation: Option<&Expr>,
        value: Option<&Expr>,
    ) -> Read<()> {
        let name = slot(source, target);
        let twice = || {
            Fault::new(
                span(target),
                format!("`{}` is declared in two ways", source.quote(span(target))),
            )
        };
        let mut facts = Facts { is_declared: true, ..Facts::default() };
        if let Some(value) = value {
            let literal =
                literal(source, value).filter(|_| target.is_name_expr()).ok_or_else(|| {
                    Fault::unsupported(
                        span(value),
                        "an assignment of anything but a literal to a name",
                    )
                    .with_hint("paste the condition alone, or declare a type, as in `x: int`")
                })?;
            facts.kind = Some(Kind::of(&literal));
            if self
                .constants
                .insert(name.clone(), literal.clone())
                .is_some_and(|old| old != literal)
            {
                return Err(twice());
            }
        } else if let Some(annotation) = annotation {
            annotate(&mut facts, annotation)?;
        }
        if self.facts.insert(name, facts).is_some_and(|old| old != facts) {
            Err(twice())
        } else {
            Ok(())
        }
    }
}

fn annotate(facts: &mut Facts, annotation: &Expr) -> Read<()> {
    let (head, arguments) = match annotation {
        Expr::Subscript(it) => (&*it.value, Some(&*it.slice)),
        _ => (annotation, None),
    };
    let name = match head {
        Expr::BinOp(it) if it.op == Operator::BitOr => {
            return annotate(facts, &it.left).and_then(|()| annotate(facts, &it.right));
        }
        Expr::NoneLiteral(_) => "None",
        Expr::Name(it) => &it.id,
        Expr::Attribute(it) => &it.attr,
        _ => return Err(Fault::unsupported(span(annotation), "this annotation")),
    };
    let kind = match (&*name.to_lowercase(), arguments) {
        ("none" | "optional", _) => {
            facts.is_optional = true;
            return arguments.map_or(Ok(()), |it| annotate(facts, it));
        }
        ("union" | "literal" | "any" | "final" | "annotated", _) => {
            return Err(Fault::unsupported(span(annotation), format!("the annotation `{name}`")));
        }
        ("bool", _) => Kind::Bool,
        ("int", _) => Kind::Int,
        ("float", _) => Kind::Float,
        ("str", _) => Kind::Str,
        (other, _) => {
            facts.is_sized =
                ["list", "dict", "set", "frozenset", "tuple", "bytes", "deque"].contains(&other);
            Kind::Object
        }
    };
    match facts.kind.replace(kind) {
        Some(old) if old != kind => {
            Err(Fault::unsupported(span(annotation), "a union of two types"))
        }
        _ => Ok(()),
    }
}

/// A float is the decimal that Python prints for it, which keeps the order and the equality of floats.
pub fn literal(source: &Source, expression: &Expr) -> Option<Value> {
    Some(match expression {
        Expr::BooleanLiteral(it) => Value::Bool(it.value),
        Expr::StringLiteral(it) => {
            let points: Vec<u32> = it.value.to_str().chars().map(u32::from).collect();
            // SMT-LIB has three planes, and the parser replaces a lone surrogate.
            points
                .iter()
                .all(|&it| it < 0x30000 && it != 0xfffd)
                .then(|| Value::String(points.into()))?
        }
        Expr::NumberLiteral(it) => match it.value {
            Number::Int(_) => {
                let digits = span(it).of(&source.text).replace('_', "").to_lowercase();
                let radix = [("0x", 16), ("0o", 8), ("0b", 2)]
                    .into_iter()
                    .find(|it| digits.starts_with(it.0));
                let (prefix, radix) = radix.unwrap_or(("", 10));
                Value::Int(BigInt::parse_bytes(&digits.as_bytes()[prefix.len()..], radix)?)
            }
            Number::Float(number) => {
                let decimal = number.to_string();
                let (whole, fraction) = decimal.split_once('.').unwrap_or((&decimal, ""));
                let scale = BigInt::from(10).pow(fraction.len() as u32);
                Value::Real(BigRational::new(format!("{whole}{fraction}").parse().ok()?, scale))
            }
            Number::Complex { .. } => return None,
        },
        Expr::UnaryOp(it) if it.op == UnaryOp::USub => match literal(source, &it.operand)? {
            Value::Int(number) => Value::Int(-number),
            Value::Real(number) => Value::Real(-number),
            _ => return None,
        },
        _ => return None,
    })
}
