//! Claims without constant arrays. cvc5 stops with an error where equations connect two of those.

use entail_logic::{Op, Pool, Sort, Term, TermMap};

/// Those that could make cvc5 stop.
fn compared(pool: &Pool, terms: &[Term]) -> Vec<Term> {
    let mut all = pool.postorder(terms);
    let compares_arrays = |&term: &Term| {
        let is_array = |sort: &&Sort| matches!(sort, Sort::Array(_));
        matches!(pool.op(term), Op::Eq | Op::Distinct)
            && Sort::parts([pool.sort(pool.args(term)[0])]).iter().any(is_array)
    };
    let is_constant = |&it: &Term| matches!(pool.op(it), Op::ConstArray(_));
    if !all.iter().any(is_constant) || !all.iter().any(compares_arrays) {
        return Vec::new();
    }
    all.retain(|it| is_constant(it) && pool.loose_variables(*it).is_empty());
    all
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
