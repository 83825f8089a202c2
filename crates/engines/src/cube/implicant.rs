//! The literals that make a formula true in a model.

use entail_logic::{Evaluator, Op, Pool, Term, TermMap, TermSet};
use entail_solver::SolverModel;

/// Literals without `ite` that the model satisfies and that together imply the formula.
pub fn implicant(
    pool: &mut Pool,
    model: &mut Evaluator<SolverModel>,
    formula: Term,
) -> Option<Vec<Term>> {
    let (mut literals, mut seen, mut chosen) = (Vec::new(), TermSet::default(), TermMap::default());
    // Formulas whose truth value in the model is to be explained.
    let mut pending = vec![formula];
    while let Some(term) = pending.pop() {
        if term.as_bool().is_some() || !seen.insert(term) {
            continue;
        }
        let (op, truth, args) = (pool.op(term), model.truth(pool, term)?, pool.args(term).to_vec());
        let decides = |(position, arg): &(usize, &Term)| {
            model.truth(pool, **arg) == Some(truth != (op == Op::Implies && *position == 0))
        };
        match op {
            Op::And | Op::Or | Op::Implies if truth != (op == Op::And) => {
                let deciding = args.iter().enumerate().filter(decides).map(|(_, &arg)| arg);
                pending.push(deciding.min_by_key(|arg| (!seen.contains(arg), pool.depth(*arg)))?);
            }
            Op::And | Op::Or | Op::Implies | Op::Not | Op::Xor => pending.extend(args),
            Op::Ite => {
                pending.extend([args[0], args[2 - usize::from(model.truth(pool, args[0])?)]])
            }
            Op::Eq | Op::Distinct if pool.is_bool(args[0]) => pending.extend(args),
            Op::Distinct => {
                let pairs = (0..args.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
                pending.extend(pairs.map(|(a, b)| pool.eq(args[a], args[b])));
            }
            _ => {
                let operand = |&arg: &Term| choose(pool, model, arg, &mut chosen, &mut pending);
                let args: Vec<Term> = if op.is_quantifier() {
                    args
                } else {
                    args.iter().map(operand).collect::<Option<_>>()?
                };
                literals.push(literal(pool, model, op, &args, truth)?);
            }
        }
    }
    Some(literals)
}

/// The term with the model's branch for each `ite`. The conditions join the `pending` formulas.
fn choose(
    pool: &mut Pool,
    model: &mut Evaluator<SolverModel>,
    term: Term,
    chosen: &mut TermMap<Term>,
    pending: &mut Vec<Term>,
) -> Option<Term> {
    if let Some(&known) = chosen.get(&term) {
        return Some(known);
    }
    let (op, args) = (pool.op(term), pool.args(term).to_vec());
    let image = if pool.is_bool(term) {
        pending.push(term);
        Term::from_bool(model.truth(pool, term)?)
    } else if op == Op::Ite {
        pending.push(args[0]);
        let branch = args[2 - usize::from(model.truth(pool, args[0])?)];
        choose(pool, model, branch, chosen, pending)?
    } else {
        let args = args.iter().map(|&arg| choose(pool, model, arg, chosen, pending));
        let args: Vec<Term> = args.collect::<Option<_>>()?;
        pool.app(op, &args)
    };
    chosen.insert(term, image);
    Some(image)
}

/// Numbers that differ are ordered as the model has them, which keeps the cube convex.
fn literal(
    pool: &mut Pool,
    model: &mut Evaluator<SolverModel>,
    op: Op,
    args: &[Term],
    truth: bool,
) -> Option<Term> {
    Some(match (op, args) {
        (Op::Eq, &[a, b]) if !truth && pool.sort(a).is_numeric() => {
            let less = pool.app(Op::Lt, &[a, b]);
            if model.truth(pool, less)? { less } else { pool.app(Op::Lt, &[b, a]) }
        }
        _ if truth => pool.app(op, args),
        _ if let Some(negated) = op.negated() => pool.app(negated, args),
        _ => {
            let atom = pool.app(op, args);
            pool.not(atom)
        }
    })
}
