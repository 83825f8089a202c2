//! Claims about all elements of an array, with a few instances in place of the quantifier. cvc5
//! rarely settles them otherwise.

use entail_logic::{Op, Pool, Sort, Term, TermMap};

/// Of one premise.
const MOST_INSTANCES: usize = 32;

/// What the fact says of this index, if it speaks of every integer.
fn at(pool: &mut Pool, fact: Term, index: Term) -> Option<Term> {
    let (Op::Forall, &[variable, body]) = (pool.op(fact), pool.args(fact)) else { return None };
    (*pool.sort(variable) == Sort::Int && pool.binder_depth(body) == 0).then_some(())?;
    Some(pool.substitute(pool.bare(body), &mut TermMap::from_iter([(variable, index)])))
}

/// A formula that implies `body => head`. It shows the head for an arbitrary index, and assumes
/// the body at that one and at those that are read or written.
pub(crate) fn by_instances(pool: &mut Pool, body: Term, head: Term) -> Term {
    if pool.binder_depth(body) == 0 {
        return pool.app(Op::Implies, &[body, head]);
    }
    let any = pool.bound_variable("any", Sort::Int);
    let (premises, goals) = (pool.conjuncts(body), pool.conjuncts(head));
    let goals: Vec<Term> = goals.into_iter().map(|it| at(pool, it, any).unwrap_or(it)).collect();
    let head = pool.and(goals);
    let is_open = pool.as_variable(any).is_some_and(|it| pool.loose_variables(head).contains(&it));
    let mut indices = Vec::from_iter(is_open.then_some(any));
    for term in pool.postorder_where(&[body, head], |it| !pool.op(it).is_quantifier()) {
        if let (Op::Select | Op::Store, &[_, index, ..]) = (pool.op(term), pool.args(term))
            && *pool.sort(index) == Sort::Int
            && !indices.contains(&index)
        {
            indices.push(index);
        }
    }
    indices.truncate(MOST_INSTANCES);
    let mut assumed = Vec::new();
    for premise in premises {
        match at(pool, premise, any) {
            Some(_) => assumed.extend(indices.iter().filter_map(|&it| at(pool, premise, it))),
            None => assumed.push(premise),
        }
    }
    let body = pool.and(assumed);
    let claim = pool.app(Op::Implies, &[body, head]);
    if is_open { pool.app(Op::Forall, &[any, claim]) } else { claim }
}
