//! Linear arithmetic over integers and reals: folds its constants, and names what lies outside it.

use entail_logic::{Fault, Op, Pool, Sort, Term, TermMap, TermSet, Value, apply_to_values};
use num_traits::Zero;

use crate::{Problem, limits};

/// The application, or its value if the operands decide that.
pub(crate) fn fold(pool: &mut Pool, op: Op, args: &[Term]) -> Term {
    match (op, args) {
        (Op::Not, &[operand]) => pool.not(operand),
        (Op::And | Op::Or, _) => pool.junction(op, args.iter().copied()),
        (Op::Ite, &[condition, then, otherwise]) => pool.ite(condition, then, otherwise),
        (Op::Apply(_) | Op::Literal(_) | Op::ConstArray(_), _) => pool.app(op, args),
        _ => {
            let term = pool.app(op, args);
            let values: Option<Vec<&Value>> = args.iter().map(|&arg| pool.value(arg)).collect();
            let value = values.and_then(|values| apply_to_values(op, &values, pool.sort(term)));
            value.map_or(term, |value| pool.literal(value))
        }
    }
}

/// The problem with its constants folded, if it is linear.
pub(crate) fn admit(pool: &mut Pool, problem: &Problem) -> Result<Problem, Fault> {
    let (mut folded, mut checked) = (TermMap::default(), TermSet::default());
    let mut parts = Vec::new();
    for &(part, span) in &problem.parts {
        let part = pool.rebuild(part, &mut folded, fold);
        let new = pool.postorder_where(&[part], |term| !checked.contains(&term));
        // From the top, so that a quantifier is named before what it ranges over.
        if let Some(what) = new.iter().rev().find_map(|&term| foreign(pool, term)) {
            return Err(Fault::unsupported(span, what).with_hint(
                "`explain` reads linear arithmetic over integers and reals; `solve` and `verify` read more",
            ));
        }
        checked.extend(new);
        if checked.len() > limits::TERMS {
            return Err(limits::too_large(span, limits::TERMS, "terms"));
        }
        parts.push((part, span));
    }
    Ok(Problem { parts })
}

fn foreign(pool: &Pool, term: Term) -> Option<&'static str> {
    let args = pool.args(term);
    let number = |term| pool.value(term).and_then(Value::to_rational);
    match (pool.sort(term), pool.op(term)) {
        (Sort::BitVec(_), _) => Some("a bit-vector"),
        (Sort::Float(_) | Sort::RoundingMode, _) => Some("floating-point arithmetic"),
        (Sort::Array(_), _) => Some("an array"),
        (Sort::Declared(_), _) => Some("a declared sort"),
        (Sort::Datatype(_), _) => Some("a datatype"),
        (Sort::String | Sort::Regex, _) => Some("a string"),
        (Sort::Sequence(_), _) => Some("a sequence"),
        (_, Op::Forall | Op::Exists) => Some("a quantifier"),
        (_, Op::Apply(_)) if !args.is_empty() => Some("an uninterpreted function"),
        (_, Op::Mul) if args.iter().filter(|&&arg| number(arg).is_none()).count() > 1 => {
            Some("nonlinear multiplication")
        }
        (_, Op::RealDiv | Op::Div | Op::Mod) => match number(args[1]) {
            None => Some("nonlinear division"),
            Some(divisor) => divisor.is_zero().then_some("division by zero"),
        },
        _ => None,
    }
}
