//! Claims without constant arrays. cvc5 stops with an error where equations or choices connect two of those.

use entail_logic::{Op, Pool, Sort, Term, TermMap};

/// Those among the terms that no quantifier has a part in.
fn constant_arrays(pool: &Pool, terms: &[Term]) -> Vec<Term> {
    let is_constant = |&it: &Term| {
        matches!(pool.op(it), Op::ConstArray(_)) && pool.loose_variables(it).is_empty()
    };
    terms.iter().copied().filter(is_constant).collect()
}

/// Those that could make cvc5 stop.
fn compared(pool: &Pool, terms: &[Term]) -> Vec<Term> {
    let all = pool.postorder(terms);
    let is_array = |sort: &&Sort| matches!(sort, Sort::Array(_));
    let constants = constant_arrays(pool, &all);
    let is_connected = !constants.is_empty()
        && all.iter().any(|&term| match pool.op(term) {
            Op::Eq | Op::Distinct => {
                Sort::parts([pool.sort(pool.args(term)[0])]).iter().any(is_array)
            }
            Op::Ite => constants.iter().filter(|&&it| pool.sort(it) == pool.sort(term)).count() > 1,
            _ => false,
        });
    if is_connected { constants } else { Vec::new() }
}

pub(crate) fn could_stop_cvc5(pool: &Pool, claims: &[Term]) -> bool {
    !compared(pool, claims).is_empty()
}

/// Makes each such array a variable, of which the body says that all its elements have the value.
/// The implication holds for all values of these variables just if it held before.
pub(crate) fn as_variables(pool: &mut Pool, body: &mut Term, head: &mut Term) -> Vec<Term> {
    let (mut variables, mut premises, mut images) = (Vec::new(), Vec::new(), TermMap::default());
    for array in compared(pool, &[*body, *head]) {
        let sort = pool.sort(array).clone();
        let Sort::Array(parts) = &sort else { continue };
        let value = pool.substitute(pool.args(array)[0], &mut images);
        let index = pool.bound_variable("at", parts.0.clone());
        let variable = pool.bound_variable(&format!("filled{}", variables.len()), sort);
        let read = pool.app(Op::Select, &[variable, index]);
        let is_filled = pool.eq(read, value);
        premises.push(pool.app(Op::Forall, &[index, is_filled]));
        images.insert(array, variable);
        variables.push(variable);
    }
    premises.push(pool.substitute(*body, &mut images));
    (*body, *head) = (pool.and(premises), pool.substitute(*head, &mut images));
    variables
}

/// Implies the claim, and has a constant in place of each such array, with the value at each index
/// that is read. That is as good where no arrays are compared, and needs no quantifier.
pub(crate) fn as_constants(pool: &mut Pool, claim: Term) -> Term {
    let mut reads = pool.postorder(&[claim]);
    let arrays = constant_arrays(pool, &reads);
    reads.retain(|&it| pool.op(it) == Op::Select && pool.loose_variables(it).is_empty());
    let (mut premises, mut images) = (Vec::new(), TermMap::default());
    for array in arrays {
        let constant = pool.fresh_constant("filled", pool.sort(array).clone());
        for &read in &reads {
            if let &[other, index] = pool.args(read)
                && pool.sort(other) == pool.sort(array)
            {
                let element = pool.app(Op::Select, &[constant, index]);
                premises.push(pool.eq(element, pool.args(array)[0]));
            }
        }
        images.insert(array, constant);
    }
    let premise = pool.and(premises);
    let claim = pool.implies(premise, claim);
    pool.substitute(claim, &mut images)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use entail_logic::read_formula;
    use entail_solver::{Answer, Budget, Context};

    use super::*;

    #[test]
    fn a_claim_without_its_constant_arrays_is_valid_just_if_it_was() {
        let [zeros, ones] = [0, 1].map(|it| format!("((as const (Array Int Int)) {it})"));
        for (limit, expected) in [(2, Answer::Unsat), (1, Answer::Sat), (0, Answer::Sat)] {
            let script = format!(
                "(declare-const c Bool) (declare-const i Int) (declare-const j Int)
                (assert (<= (select (ite c (store {zeros} j 2) {ones}) i) {limit}))"
            );
            let pool = &mut Pool::new();
            let claim = read_formula(pool, &script).unwrap().term;
            let worded = as_constants(pool, claim);
            assert!(could_stop_cvc5(pool, &[claim]) && !could_stop_cvc5(pool, &[worded]));
            let (denied, mut solver) = (pool.not(worded), Context::new().solver());
            solver.assert(pool, denied);
            assert_eq!(solver.check(&Budget::new(Duration::from_secs(60))), expected);
        }
    }
}
