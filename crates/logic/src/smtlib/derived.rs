//! Applications as people and solvers write them, reduced to the pool's strict operators: chains,
//! integers among reals, and operators that abbreviate others.

use num_traits::ToPrimitive;

use crate::{
    FloatOp, ListOp, Op, Pool, RoundingMode, Sort, SortError, Term, TextOp, Value, apply_to_values,
};

type Applied = Result<Term, SortError>;

const LARGEST_EXPONENT: usize = 1000;

#[rustfmt::skip]
const DERIVED: &[&str] = &[
    "rem", "^", "bvnand", "bvnor", "bvxnor", "bvredor", "bvredand", "sbv_to_int", "bvnego",
    "bvuaddo", "bvsaddo", "bvusubo", "bvssubo", "bvumulo", "bvsmulo", "bvsdivo",
    "bvumul_noovfl", "str.is_digit",
];
const CORE: &[&str] = &["true", "false", "not", "and", "or", "xor", "=>", "=", "distinct", "ite"];
const SPECIAL_FORMS: &[&str] = &["let", "match", "forall", "exists", "!", "_", "as"];

/// Of Z3's theories, but not of ours.
const FOREIGN_PREFIXES: &[&str] =
    &["str.", "seq.", "re.", "set.", "char.", "int.to", "is-", "bvsmul_no"];
#[rustfmt::skip]
const FOREIGN: &[&str] = &[
    "lambda", "root-obj", "pi", "euler", "sin", "cos", "tan", "asin", "acos", "atan", "sinh",
    "cosh", "tanh", "exp", "nil", "insert", "head", "tail", "union", "intersection", "setminus",
    "complement", "subset", "default", "array-ext", "ext_rotate_left", "ext_rotate_right", "div0",
    "mod0", "/0", "at-most", "at-least", "mkbv", "choice",
];

pub fn is_operator(name: &str) -> bool {
    Op::from_name(name, &[]).is_some() || DERIVED.contains(&name) || SPECIAL_FORMS.contains(&name)
}

/// Of the theory that every logic has.
pub(crate) fn is_core(name: &str) -> bool {
    CORE.contains(&name)
}

/// Whether a variable of this name would hide something that a printer may need.
pub(crate) fn is_builtin(name: &str) -> bool {
    is_core(name) || is_operator(name) || RoundingMode::from_name(name).is_some()
}

pub(super) fn is_foreign_constant(name: &str) -> bool {
    ["pi", "euler", "nil"].contains(&name) || name.starts_with("re.")
}

pub(super) fn is_foreign(name: &str) -> bool {
    FOREIGN.contains(&name) || FOREIGN_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

/// `None` if no operator has that name.
pub fn apply_named(pool: &mut Pool, name: &str, indices: &[u32], args: &[Term]) -> Option<Applied> {
    match (Op::from_name(name, indices), indices) {
        (Some(op), _) => Some(apply_leniently(pool, op, args)),
        (None, &[divisor @ (1..)]) if name == "divisible" => Some(divisible(pool, divisor, args)),
        (None, []) if name == "str.is_digit" => Some(is_digit(pool, args)),
        (None, []) if DERIVED.contains(&name) => Some(abbreviation(pool, name, args)),
        _ => None,
    }
}

/// Makes a real of an integer where a real is wanted.
pub(super) fn coerce(pool: &mut Pool, term: Term, wanted: &Sort) -> Term {
    match (pool.sort(term), wanted) {
        (Sort::Int, Sort::Real) => {
            let converted = pool.app(Op::ToReal, &[term]);
            fold_literal(pool, converted)
        }
        _ => term,
    }
}

pub fn apply_leniently(pool: &mut Pool, op: Op, args: &[Term]) -> Applied {
    use Op::*;
    // For Z3 a string is a sequence, so either name does for both.
    let op = match (op, args.first().map(|&first| pool.sort(first))) {
        (String(op), Some(Sort::Sequence(_))) => Sequence(op),
        (Sequence(op), Some(Sort::String)) => String(op),
        _ => op,
    };
    let joins = matches!(
        op,
        String(ListOp::Concat)
            | Sequence(ListOp::Concat)
            | Text(TextOp::Concat | TextOp::Union | TextOp::Intersection)
    );
    let wanted = wanted_sorts(pool, op, args);
    let mut args = args.to_vec();
    for (arg, sort) in args.iter_mut().zip(&wanted) {
        *arg = coerce(pool, *arg, sort);
    }
    let shifted =
        |by: usize| move |e: SortError| SortError { operand: e.operand.map(|i| i + by), ..e };
    let term = match (op, &args[..]) {
        (And | Or, []) => Term::from_bool(op == And),
        (Sub, [_]) => pool.try_app(Neg, &args)?,
        (ToReal, &[only]) if *pool.sort(only) == Sort::Real => only,
        (Distinct, [_]) => Term::TRUE,
        (String(ListOp::IndexOf) | Sequence(ListOp::IndexOf), &[list, part]) => {
            let start = pool.int(0);
            pool.try_app(op, &[list, part, start])?
        }
        (_, &[only]) if op.is_associative() || joins => {
            pool.try_app(op, &[only, only]).map(|_| only)?
        }
        (Eq | Le | Lt | Ge | Gt | Text(TextOp::Less | TextOp::AtMost), [_, _, _, ..])
        | (
            Float(FloatOp::Eq | FloatOp::Leq | FloatOp::Lt | FloatOp::Geq | FloatOp::Gt),
            [_, _, _, ..],
        ) => {
            let links = args.windows(2).enumerate();
            let links = links.map(|(i, pair)| pool.try_app(op, pair).map_err(shifted(i)));
            let links: Vec<Term> = links.collect::<Result<_, _>>()?;
            pool.app(And, &links)
        }
        (Implies, [premises @ .., last]) if premises.len() > 1 => {
            (premises.iter().enumerate().rev())
                .try_fold(*last, |rest, (i, &p)| pool.try_app(op, &[p, rest]).map_err(shifted(i)))?
        }
        (Sub | RealDiv | Div | BvSub | Concat | Text(TextOp::Difference), [first, rest @ ..])
            if rest.len() > 1 =>
        {
            let step = |left, (i, &right)| pool.try_app(op, &[left, right]).map_err(shifted(i));
            rest.iter().enumerate().try_fold(*first, step)?
        }
        _ => pool.try_app(op, &args)?,
    };
    Ok(fold_literal(pool, term))
}

/// Negative numbers, fractions and floats are written as applications.
fn fold_literal(pool: &mut Pool, term: Term) -> Term {
    let op = pool.op(term);
    if !matches!(op, Op::Neg | Op::RealDiv | Op::ToReal | Op::Float(FloatOp::FromFields)) {
        return term;
    }
    let values: Option<Vec<&Value>> = pool.args(term).iter().map(|&arg| pool.value(arg)).collect();
    let folded = values.and_then(|values| apply_to_values(op, &values, pool.sort(term)));
    folded.map_or(term, |value| pool.literal(value))
}

/// The operands' sorts as far as coercion needs them.
fn wanted_sorts(pool: &Pool, op: Op, args: &[Term]) -> Vec<Sort> {
    use Op::*;
    let has_real = args.iter().any(|&arg| *pool.sort(arg) == Sort::Real);
    match (op, args.first().map(|&first| pool.sort(first))) {
        (Apply(symbol), _) => pool.signature(symbol).parameters.clone(),
        (Select | Store, Some(array @ Sort::Array(parts))) => {
            vec![array.clone(), parts.0.clone(), parts.1.clone()]
        }
        (ConstArray(id), _) => match pool.sort_by_id(id) {
            Sort::Array(parts) => vec![parts.1.clone()],
            _ => Vec::new(),
        },
        (RealDiv | ToInt | IsInt | Float(FloatOp::Convert(_)), _) => vec![Sort::Real; args.len()],
        (Add | Sub | Mul | Le | Lt | Ge | Gt | Eq | Distinct | Ite, _) if has_real => {
            vec![Sort::Real; args.len()]
        }
        _ => Vec::new(),
    }
}

fn divisible(pool: &mut Pool, divisor: u32, args: &[Term]) -> Applied {
    let (divisor, zero) = (pool.int(divisor), pool.int(0));
    let rest = pool.try_app(Op::Mod, &[args, &[divisor]].concat())?;
    Ok(pool.app(Op::Eq, &[rest, zero]))
}

fn is_digit(pool: &mut Pool, args: &[Term]) -> Applied {
    let range = [pool.int(b'0'), pool.try_app(Op::Text(TextOp::ToCode), args)?, pool.int(b'9')];
    apply_leniently(pool, Op::Le, &range)
}

fn abbreviation(pool: &mut Pool, name: &str, args: &[Term]) -> Applied {
    let unary = matches!(name, "bvredor" | "bvredand" | "sbv_to_int" | "bvnego");
    let (a, b) = match *args {
        [a] if unary => (a, a),
        [a, b] if !unary => (a, b),
        _ => {
            let wanted = if unary { "1 argument" } else { "2 arguments" };
            return Err(SortError::new(format!("`{name}` takes {wanted}, but has {}", args.len())));
        }
    };
    match (name, pool.sort(a).width()) {
        ("^", _) => power(pool, a, b),
        ("rem", _) => {
            let (rest, zero) = (pool.try_app(Op::Mod, args)?, pool.int(0));
            let (negative, negated) = (pool.app(Op::Lt, &[b, zero]), pool.app(Op::Neg, &[rest]));
            Ok(pool.ite(negative, negated, rest))
        }
        (_, Some(width)) if pool.sort(a) == pool.sort(b) => on_bit_vectors(pool, name, width, a, b),
        _ => Err(SortError::new(format!("`{name}` expects bit-vectors of one width"))),
    }
}

fn power(pool: &mut Pool, base: Term, exponent: Term) -> Applied {
    let whole = pool.value(exponent).and_then(Value::to_rational).filter(|n| n.is_integer());
    let Some(times @ 1..=LARGEST_EXPONENT) = whole.and_then(|n| n.to_usize()) else {
        let message = format!("`^` is supported here for exponents 1 to {LARGEST_EXPONENT}");
        return Err(SortError { operand: Some(1), message });
    };
    let sort = pool.sort(exponent).clone();
    let base = coerce(pool, base, &sort);
    apply_leniently(pool, Op::Mul, &vec![base; times])
}

fn on_bit_vectors(pool: &mut Pool, name: &str, width: u32, a: Term, b: Term) -> Applied {
    use Op::*;
    let zero = pool.bits(width, 0);
    let inverted = |pool: &mut Pool, op, args: &[Term]| {
        let term = pool.app(op, args);
        Ok(pool.app(BvNot, &[term]))
    };
    // An operation overflows if doing it on twice the bits gives another number.
    let overflows = |pool: &mut Pool, op, extend: Op, args: &[Term]| {
        let wide: Vec<Term> =
            args.iter().map(|&x| pool.try_app(extend, &[x])).collect::<Result<_, _>>()?;
        let narrow = pool.app(op, args);
        let results = [pool.app(op, &wide), pool.app(extend, &[narrow])];
        Ok(pool.app(Distinct, &results))
    };
    match name {
        "bvnand" => inverted(pool, BvAnd, &[a, b]),
        "bvnor" => inverted(pool, BvOr, &[a, b]),
        "bvxnor" => inverted(pool, BvXor, &[a, b]),
        "bvredor" => inverted(pool, BvComp, &[a, zero]),
        "bvredand" => {
            let ones = pool.bits(width, -1);
            Ok(pool.app(BvComp, &[a, ones]))
        }
        "sbv_to_int" => {
            let (unsigned, span) =
                (pool.app(BvToInt, &[a]), pool.int(num_bigint::BigInt::from(1) << width));
            let (negative, wrapped) =
                (pool.app(BvSlt, &[a, zero]), pool.app(Sub, &[unsigned, span]));
            Ok(pool.ite(negative, wrapped, unsigned))
        }
        "bvsdivo" => {
            let (is_least, minus_one) = (abbreviation(pool, "bvnego", &[a])?, pool.bits(width, -1));
            let by_minus_one = pool.eq(b, minus_one);
            Ok(pool.and([is_least, by_minus_one]))
        }
        "bvnego" => overflows(pool, BvNeg, SignExtend(1), &[a]),
        "bvuaddo" => overflows(pool, BvAdd, ZeroExtend(1), &[a, b]),
        "bvsaddo" => overflows(pool, BvAdd, SignExtend(1), &[a, b]),
        "bvusubo" => overflows(pool, BvSub, ZeroExtend(1), &[a, b]),
        "bvssubo" => overflows(pool, BvSub, SignExtend(1), &[a, b]),
        "bvsmulo" => overflows(pool, BvMul, SignExtend(width), &[a, b]),
        "bvumulo" => overflows(pool, BvMul, ZeroExtend(width), &[a, b]),
        _ => overflows(pool, BvMul, ZeroExtend(width), &[a, b]).map(|term| pool.not(term)),
    }
}
