//! Cubes, which are conjunctions of literals, and their projection under a model.

mod implicant;
mod linear;

use entail_logic::{Evaluator, Interpretation, Op, Pool, Term, TermSet, Value};
use entail_solver::{Answer, Budget, Solver, SolverModel};
pub use implicant::implicant;
pub use linear::Inequality;

/// A cube over `kept` that the model satisfies, all of whose points extend to models of the
/// formula. The model must satisfy the formula. `None` if it has values beyond our evaluator.
pub fn project(
    pool: &mut Pool,
    model: &mut Evaluator<SolverModel>,
    formula: Term,
    kept: &[Term],
) -> Option<Vec<Term>> {
    let mut literals = implicant(pool, model, formula)?;
    let is_kept: TermSet = kept.iter().copied().collect();
    let is_truth_value = |pool: &Pool, literal: Term| {
        let atom = if pool.op(literal) == Op::Not { pool.args(literal)[0] } else { literal };
        pool.as_variable(atom).is_some()
    };
    let (mut cube, others): (Vec<Term>, Vec<Term>) =
        literals.drain(..).partition(|&literal| is_truth_value(pool, literal));
    cube.retain(|&literal| is_kept.contains(pool.args(literal).first().unwrap_or(&literal)));
    let mut dropped = pool.constants(&others);
    dropped.retain(|constant| !is_kept.contains(constant));
    if dropped.is_empty() {
        cube.extend(others);
    } else {
        let body = pool.and(others);
        let projected = model.interpretation().project(pool, &dropped, body).ok();
        let projected = projected.filter(|&projected| {
            pool.constants(&[projected]).iter().all(|constant| is_kept.contains(constant))
                && model.truth(pool, projected) == Some(true)
        });
        match projected {
            Some(projected) => cube.extend(implicant(pool, model, projected)?),
            None => {
                let point = point(pool, kept, &values(pool, model, kept)?);
                cube = pool.conjuncts(point);
            }
        }
    }
    Some(normal(pool, &cube))
}

/// The whole projection, as cubes that each come from a model outside the earlier ones. `None` if
/// there are more than `most`.
pub fn enumerate(
    solver: &mut Solver,
    pool: &mut Pool,
    formula: Term,
    kept: &[Term],
    most: usize,
    budget: &Budget,
) -> Option<Vec<Term>> {
    solver.push();
    solver.assert(pool, formula);
    let mut cubes = Vec::new();
    let is_complete = loop {
        match solver.check(budget) {
            Answer::Sat if cubes.len() < most => {}
            answer => break answer == Answer::Unsat,
        }
        let cube = |model| project(pool, &mut Evaluator::new(model), formula, kept);
        let Some(literals) = solver.model().and_then(cube) else { break false };
        let cube = pool.and(literals);
        let outside = pool.not(cube);
        solver.assert(pool, outside);
        cubes.push(cube);
    };
    solver.pop();
    is_complete.then_some(cubes)
}

/// The cube that fixes each term to its value.
pub fn point(pool: &mut Pool, terms: &[Term], values: &[Value]) -> Term {
    let fixed = |(&term, value): (&Term, &Value)| match value.as_bool() {
        Some(true) => term,
        Some(false) => pool.not(term),
        None => {
            let value = pool.literal(value.clone());
            pool.eq(term, value)
        }
    };
    let literals: Vec<Term> = terms.iter().zip(values).map(fixed).collect();
    pool.and(literals)
}

pub fn values(
    pool: &Pool,
    model: &mut Evaluator<impl Interpretation>,
    terms: &[Term],
) -> Option<Vec<Value>> {
    terms.iter().map(|&term| model.value(pool, term).cloned()).collect()
}

/// Equations become two inequalities, of which generalisation may keep one, and of inequalities
/// that differ only in their constant the strongest stays.
fn normal(pool: &mut Pool, literals: &[Term]) -> Vec<Term> {
    let (mut cube, mut inequalities) = (Vec::new(), Vec::<Inequality>::new());
    for &literal in literals {
        if let Some(all) = Inequality::all_of(pool, literal) {
            inequalities.extend(all);
        } else if let (Op::Eq, &[a, b]) = (pool.op(literal), pool.args(literal))
            && pool.sort(a).width().is_some_and(|width| width > 1)
        {
            cube.extend([pool.app(Op::BvSle, &[a, b]), pool.app(Op::BvSle, &[b, a])]);
        } else {
            cube.push(literal);
        }
    }
    inequalities.sort();
    inequalities.dedup_by(|weaker, stronger| weaker.is_parallel_to(stronger));
    cube.extend(inequalities.iter().map(|inequality| inequality.term(pool)));
    cube.retain(|&literal| !pool.symbols(&[literal]).is_empty());
    cube.sort_unstable();
    cube.dedup();
    cube
}
