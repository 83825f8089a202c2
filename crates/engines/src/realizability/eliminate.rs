//! Eliminates existential variables, a few at a time where the formula falls apart.

use entail_logic::{Op, Pool, Term, TermSet};
use entail_solver::{Budget, Context};

use crate::{Stop, cube};

const MOST_CUBES: usize = 2_000;

/// A formula without the variables. Where `care` holds, which has none of them either, it says that
/// `formula` is true for some values of them.
pub(super) fn eliminate(
    context: &Context,
    pool: &mut Pool,
    variables: &[Term],
    formula: Term,
    care: Term,
    budget: &Budget,
) -> Result<Term, Stop> {
    let mut results = Vec::new();
    for Part { variables, conjuncts } in parts(pool, variables, formula) {
        let body = pool.and(conjuncts);
        if variables.is_empty() {
            results.push(body);
            continue;
        }
        // Equations that define the variables need no cases.
        let quantified = pool.quantify(Op::Exists, &variables, body);
        let solved = context.apply_tactics(pool, quantified, &["qe-light"], budget).ok();
        if let Some(solved) = solved.filter(|&it| pool.binder_depth(it) == 0) {
            results.push(solved);
            continue;
        }
        let mut kept = pool.constants(&[body]);
        kept.retain(|constant| !variables.contains(constant));
        let mut solver = context.incremental_solver();
        solver.assert(pool, care);
        let cubes = cube::enumerate(&mut solver, pool, body, &kept, MOST_CUBES, budget);
        results.push(pool.or(cubes.ok_or_else(|| match budget.is_spent() {
            true => Stop::late(),
            false => Stop::Incomplete("the contract has too many cases, or is not linear"),
        })?));
    }
    Ok(pool.and(results))
}

/// Conjuncts that share no variable with those of another part.
struct Part {
    variables: Vec<Term>,
    conjuncts: Vec<Term>,
}

fn parts(pool: &Pool, variables: &[Term], formula: Term) -> Vec<Part> {
    let (is_variable, mut parts) = (TermSet::from_iter(variables.iter().copied()), Vec::new());
    for conjunct in pool.conjuncts(formula) {
        let mut own = pool.constants(&[conjunct]);
        own.retain(|constant| is_variable.contains(constant));
        let mut part = Part { variables: own.clone(), conjuncts: vec![conjunct] };
        let overlaps = |other: &mut Part| other.variables.iter().any(|it| own.contains(it));
        for other in parts.extract_if(.., overlaps) {
            part.variables.extend(other.variables.into_iter().filter(|it| !own.contains(it)));
            part.conjuncts.extend(other.conjuncts);
        }
        parts.push(part);
    }
    parts
}
