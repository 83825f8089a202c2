//! Names that mean something in z3py, Python, C or Lustre. Unless the user has declared one, it
//! gets that meaning, or a warning that it has none here.

use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use super::ast::{Expr, Form, Program};
use super::lexer::{Kind, tokens};
use super::members::members;
use super::operators::{Binary, Precedence};
use super::parses;
use crate::{Fault, Op, Pool, Span, Value, smtlib};

const MODULES: &[&str] = &["z3.", "math.", "Math.", "np.", "numpy.", "std::"];

/// In lower case.
#[rustfmt::skip]
const UNREAD_FUNCTIONS: &[&str] = &[
    "sqrt", "cbrt", "floor", "ceil", "ceiling", "round", "trunc", "exp", "log", "log2", "log10",
    "ln", "sin", "cos", "tan", "asin", "acos", "atan", "gcd", "lcm", "factorial", "sign", "sgn",
    "fabs", "labs", "llabs", "fmin", "fmax", "fmod", "isnan", "isinf", "popcount", "divmod", "even",
    "odd", "len", "strlen", "sizeof", "all", "any", "sum", "product", "pre", "old", "int", "real",
    "bool", "float", "double", "long", "unsigned", "char", "assert", "assume", "prove", "solve",
    "simplify", "s.add", "solver.add", "requires", "ensures", "nand", "nor", "xnor", "extract",
    "zeroext", "signext", "rotateleft", "rotateright", "bitvec", "bitvecval", "intval", "realval",
    "boolval", "bv2int", "int2bv", "atmost", "atleast", "pbeq", "pble", "pbge", "lambda", "mod",
    "div", "rem", "forall", "exists",
];

#[rustfmt::skip]
const UNREAD_CONSTANTS: &[&str] = &[
    "NULL", "null", "nullptr", "nil", "None", "pi", "PI", "M_PI", "π", "inf", "INFINITY", "Infinity",
    "nan", "NaN", "NAN", "EOF", "CHAR_BIT", "MAX_INT", "MIN_INT", "MAXINT", "sys.maxsize",
    "Integer.MAX_VALUE", "Integer.MIN_VALUE",
];

/// With `_MAX` or `_MIN`, and perhaps a `U` before and a width after, these are C's limits.
const C_TYPES: &[&str] = &["INT", "LONG", "LLONG", "SHRT", "CHAR", "SCHAR", "SIZE", "FLT", "DBL"];

fn without_module(name: &str) -> &str {
    MODULES.iter().find_map(|module| name.strip_prefix(module)).unwrap_or(name)
}

/// The mark that a word such as `AND` stands for.
pub(super) fn operator_word(name: &str) -> Option<&'static str> {
    Some(match name {
        "AND" | "And" => "&&",
        "OR" | "Or" => "||",
        "XOR" | "Xor" => "xor",
        "IMPLIES" => "->",
        "IFF" => "<->",
        "NOT" | "Not" => "!",
        "MOD" => "%",
        "DIV" => "div",
        _ => return None,
    })
}

pub(super) fn quantifier(name: &str) -> Option<Op> {
    match without_module(name) {
        "ForAll" | "Forall" | "FORALL" => Some(Op::Forall),
        "Exists" | "EXISTS" => Some(Op::Exists),
        _ => None,
    }
}

fn truth(name: &str) -> Option<bool> {
    without_module(name).to_ascii_lowercase().parse().ok()
}

/// What a call means, and how many operands it takes.
fn function(name: &str) -> Option<(Form<'static>, RangeInclusive<usize>)> {
    let name = without_module(name);
    let binary = |mark, count| Some((Form::Binary(Binary::marked(mark)?), count));
    let named = |name, count| Some((Form::Name(name, Vec::new()), count));
    let many = 2..=usize::MAX;
    match (name, name.to_ascii_lowercase().as_str()) {
        (_, "and") => binary("&&", 1..=usize::MAX),
        (_, "or") => binary("||", many),
        (_, "xor") => binary("xor", many),
        (_, "implies") => binary("->", 2..=2),
        (_, "iff") => binary("<->", 2..=2),
        (_, "not") => Some((Form::Not, 1..=1)),
        (_, "if" | "ite") => Some((Form::IfThenElse, 3..=3)),
        (_, "min") => Some((Form::Extremum(Binary::marked("<=")?), many)),
        (_, "max") => Some((Form::Extremum(Binary::marked(">=")?), many)),
        (_, "distinct") => named("distinct", 1..=usize::MAX),
        (_, "abs") => named("abs", 1..=1),
        (_, "pow") => binary("^", 2..=2),
        (_, "select") => Some((Form::Select, 2..=2)),
        (_, "store") => Some((Form::Store, 3..=3)),
        ("Sum", _) => binary("+", many),
        ("Product", _) => binary("*", many),
        ("ULT", _) => binary("<ᵤ", 2..=2),
        ("ULE", _) => binary("<=ᵤ", 2..=2),
        ("UGT", _) => binary(">ᵤ", 2..=2),
        ("UGE", _) => binary(">=ᵤ", 2..=2),
        ("UDiv", _) => binary("/ᵤ", 2..=2),
        ("URem", _) => binary("%ᵤ", 2..=2),
        ("LShR", _) => binary(">>ᵤ", 2..=2),
        ("SRem", _) => named("bvsrem", 2..=2),
        ("Concat", _) => named("concat", many),
        ("ToReal", _) => named("to_real", 1..=1),
        ("ToInt", _) => named("to_int", 1..=1),
        ("IsInt", _) => named("is_int", 1..=1),
        _ => None,
    }
}

fn is_unread(name: &str, is_call: bool) -> bool {
    let name = without_module(name);
    if is_call {
        return UNREAD_FUNCTIONS.contains(&name.to_ascii_lowercase().as_str());
    }
    let limited = name.strip_suffix("_MAX").or(name.strip_suffix("_MIN")).unwrap_or_default();
    let c_type = limited.trim_start_matches('U').trim_end_matches(|c: char| c.is_ascii_digit());
    UNREAD_CONSTANTS.contains(&name) || C_TYPES.contains(&c_type)
}

/// Whether a symbol of this name needs a declaration or backticks to be the user's own.
pub(super) fn is_known(name: &str, is_call: bool) -> bool {
    let is_read = if is_call { function(name).is_some() } else { truth(name).is_some() };
    is_read || is_unread(name, is_call) || operator_word(name).is_some()
}

/// Gives the undeclared names their meanings, and returns the warnings.
pub(super) fn resolve(pool: &Pool, program: &mut Program) -> Result<Vec<Fault>, Fault> {
    let (mut warnings, mut seen) = (Vec::new(), FxHashSet::default());
    for Expr { form, operands, span } in &mut program.exprs {
        let Form::Name(name, ref indices) = *form else { continue };
        let is_call = !operands.is_empty();
        if pool.lookup(name).is_some() || !indices.is_empty() || !members(pool, name).is_empty() {
            continue;
        } else if span.of(program.text).starts_with('`') {
            refuse_quoted_formula(name, *span)?;
        } else if let Some(truth) = truth(name).filter(|_| !is_call) {
            *form = Form::Literal(Value::Bool(truth));
        } else if let Some((meaning, count)) = function(name).filter(|_| is_call) {
            if !count.contains(&operands.len()) {
                let at_least = if count.start() == count.end() { "" } else { "at least " };
                let plural = if *count.start() == 1 { "" } else { "s" };
                let message = format!("`{name}` takes {at_least}{} operand{plural}", count.start());
                let hint = "declare the name if it is a function of your own";
                return Err(Fault::new(*span, message).with_hint(hint));
            }
            *form = meaning;
        } else if is_unread(name, is_call) && !smtlib::is_operator(name) && seen.insert(name) {
            let what = if is_call { "function" } else { "value" };
            let message = format!("`{name}` is not built in, so it stands for any {what} at all");
            let hint = "write out what it means, or declare it if that is what you want";
            let place = Span::new(span.start, span.start + name.len());
            warnings.push(Fault::new(place, message).with_hint(hint));
        }
    }
    Ok(warnings)
}

/// Markdown puts code in backticks.
fn refuse_quoted_formula(name: &str, span: Span) -> Result<(), Fault> {
    let tokens = tokens(name).unwrap_or_default();
    let makes_formula = |kind: Kind| match kind {
        // `p->len` is a good name.
        Kind::Mark("->") => name.contains(' '),
        Kind::Mark(mark) => {
            let binary = Binary::marked(mark);
            mark == "!" || binary.is_some_and(|it| it.precedence <= Precedence::Comparison)
        }
        Kind::Name(word) => tokens.len() > 2 && is_known(word, true) && !is_unread(word, true),
        _ => false,
    };
    if tokens.iter().any(|token| makes_formula(token.kind)) && parses(name) {
        let fault =
            Fault::new(span, "the backticks make this one name, but it looks like a formula");
        return Err(fault.with_hint("remove the backticks, or declare the name"));
    }
    Ok(())
}
