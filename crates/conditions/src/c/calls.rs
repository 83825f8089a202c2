//! Calls: a few whose meaning is known, and the rest as opaque values.

use entail_c::automaton::{BinaryOp, Scalar};
use entail_c::syntax::{Expression, Form, Operator};
use entail_logic::{FloatOp, Op};

use super::types::{INT, LONG, SIZE, Type, UNSIGNED};
use super::{Lowering, Read, Value};
use crate::builder::changes_state;
use crate::{Danger, Origin};

const ON_FLOATS: &str = "fabs sqrt pow exp log log2 log10 sin cos tan atan atan2 floor ceil round trunc fmod fmin fmax hypot asin acos sinh cosh tanh cbrt exp2 expm1 log1p rint copysign";
const FLOAT_CONSTANTS: &str = "M_PI M_PI_2 M_PI_4 M_E M_SQRT2 M_LN2 M_LN10 INFINITY NAN HUGE_VAL DBL_EPSILON DBL_MIN DBL_MAX FLT_EPSILON FLT_MIN FLT_MAX";
const FLOAT_TESTS: &str = "isnan isinf isfinite isnormal signbit fpclassify";
const CHARACTER_TESTS: &str = "isalpha isalnum isdigit isxdigit isspace isupper islower ispunct isprint iscntrl isgraph isblank tolower toupper";
const ON_ONE_STRING: &str =
    "strlen strnlen strchr strrchr memchr atoi atol atof getenv strtol strtoul strtod";
const ON_TWO_STRINGS: &str =
    "strcmp strncmp strcasecmp strncasecmp memcmp strstr strspn strcspn strpbrk";
const WITH_EFFECTS: &str = "rand random getchar getc fgetc fgets scanf fscanf read write recv send fread fwrite malloc calloc realloc fork strtok";

fn has(names: &str, name: &str) -> bool {
    names.split(' ').any(|it| it == name)
}

pub fn takes_floats(function: &str) -> bool {
    has(ON_FLOATS, function) || is_single_precision(function) || has(FLOAT_TESTS, function)
}

fn is_single_precision(function: &str) -> bool {
    function.strip_suffix('f').is_some_and(|it| has(ON_FLOATS, it))
}

pub fn is_float_constant(name: &str) -> bool {
    has(FLOAT_CONSTANTS, name)
}

pub fn takes_pointer(function: &str, position: usize) -> bool {
    position == 0 && has(ON_ONE_STRING, function) || position < 2 && has(ON_TWO_STRINGS, function)
}

/// Of the standard functions that do not return `int`.
pub fn library_result(name: &str) -> Option<Type> {
    let character = Type::Number(Scalar::Int { bits: 8, signed: true });
    Some(match name {
        "strlen" | "strnlen" | "strspn" | "strcspn" | "strtoul" | "fread" | "fwrite"
        | "strtoull" | "ARRAY_SIZE" => Type::Number(SIZE),
        "ntohl" | "htonl" => Type::Number(UNSIGNED),
        "ntohs" | "htons" => Type::Number(Scalar::Int { bits: 16, signed: false }),
        "atoll" | "strtoll" | "lseek" | "pread" | "pwrite" | "getline" | "clock" | "atol"
        | "strtol" | "read" | "write" | "recv" | "send" | "ftell" | "time" => Type::Number(LONG),
        "strchr" | "strrchr" | "strstr" | "strpbrk" | "strtok" | "fgets" => {
            Type::pointer_to(character)
        }
        "memchr" | "malloc" | "calloc" | "realloc" | "fopen" => Type::pointer_to(Type::Unknown),
        "atof" | "strtod" | "difftime" | "drand48" => Type::Number(Scalar::Double),
        _ if name == "strtof" || is_single_precision(name) => Type::Number(Scalar::Float),
        _ if has(ON_FLOATS, name) => Type::Number(Scalar::Double),
        _ => return None,
    })
}

impl Lowering<'_, '_> {
    pub(super) fn call(
        &mut self,
        callee: &Expression,
        arguments: &[Expression],
        whole: &Expression,
    ) -> Read<Value> {
        let (name, mut operands) = match &callee.form {
            Form::Name(name)
                if !matches!(self.declared.names.get(name), Some(Type::Pointer(_))) =>
            {
                (&**name, Vec::new())
            }
            _ => {
                let pointer = self.value(callee)?;
                let is_set = self.nonzero(&pointer, whole)?;
                self.out.require(Danger::Null, is_set, &self.site(whole));
                ("_", vec![pointer.term])
            }
        };
        let is_own = self.declared.names.contains_key(name);
        if let ("likely" | "unlikely", [test], false) = (name, arguments, is_own) {
            return self.truth(test).map(Value::truth);
        }
        let values = arguments.iter().map(|it| self.value(it)).collect::<Read<Vec<Value>>>()?;
        if !is_own && let Some(value) = self.known(name, &values, whole)? {
            return Ok(value);
        }
        // Signedness is part of the function's name, since -1 and UINT_MAX have the same bits.
        let mut places = Vec::new();
        for (position, value) in values.iter().enumerate() {
            let (term, place) = match value.ty {
                Type::Number(_) => {
                    let (term, scalar) = self.promote(value, whole)?;
                    (term, if scalar.is_signed() || scalar.is_float() { "_" } else { "u" })
                }
                Type::Pointer(_) if takes_pointer(name, position) => {
                    let is_set = self.nonzero(value, whole)?;
                    self.out.require(Danger::Null, is_set, &self.site(whole));
                    (value.term, "_")
                }
                _ => (value.term, "_"),
            };
            operands.push(term);
            places.push(place);
        }
        let function = format!("{name}({})", places.join(", "));
        if has(WITH_EFFECTS, name) {
            self.out.warn(changes_state(&self.site(whole)));
        }
        let is_total = takes_floats(name) || has(CHARACTER_TESTS, name);
        if !takes_floats(name) {
            self.out.require_success(&function, &operands, &self.site(whole));
        }
        let origin =
            if is_total || takes_pointer(name, 0) { Origin::Unmodelled } else { Origin::Opaque };
        self.opaque(&function, &operands, self.declared.type_of(whole), origin, whole)
    }

    fn known(&mut self, name: &str, values: &[Value], whole: &Expression) -> Read<Option<Value>> {
        let are_numbers = values.iter().all(|it| matches!(it.ty, Type::Number(_)));
        let less = Operator::plain(BinaryOp::Less);
        Ok(Some(match (name, values) {
            _ if !are_numbers => return Ok(None),
            ("__builtin_expect", [value, _]) => {
                Value::number(self.passed(value, LONG, whole)?, LONG)
            }
            ("BIT", [count]) => {
                let one = self.constant(SIZE, 1);
                self.shift(BinaryOp::ShiftLeft, &[one, count.clone()], whole)?
            }
            ("min" | "MIN" | "max" | "MAX", [a, b]) => {
                let operator = Operator { swapped: name.eq_ignore_ascii_case("max"), ..less };
                let first_wins = self.compare(operator, [a.clone(), b.clone()], whole)?;
                self.either(first_wins, [a.clone(), b.clone()], whole)?
            }
            ("abs" | "labs" | "llabs", [value]) if !self.scalar_of(value, whole)?.is_float() => {
                let scalar = if name == "abs" { INT } else { LONG };
                let (term, zero) =
                    (self.passed(value, scalar, whole)?, self.constant(scalar, 0).term);
                let (is_negative, negated) =
                    (self.out.app(Op::BvSlt, &[term, zero]), self.negate(term, scalar, whole));
                Value::number(self.out.pool.ite(is_negative, negated, term), scalar)
            }
            ("fabs", [value]) => {
                let term = self.passed(value, Scalar::Double, whole)?;
                Value::number(self.out.app(Op::Float(FloatOp::Abs), &[term]), Scalar::Double)
            }
            ("isnan", [value]) if self.scalar_of(value, whole)?.is_float() => {
                Value::truth(self.out.app(Op::Float(FloatOp::IsNan), &[value.term]))
            }
            _ => return Ok(None),
        }))
    }

    fn passed(
        &mut self,
        value: &Value,
        parameter: Scalar,
        whole: &Expression,
    ) -> Read<entail_logic::Term> {
        let from = self.scalar_of(value, whole)?;
        Ok(self.convert(value.term, from, parameter))
    }
}
