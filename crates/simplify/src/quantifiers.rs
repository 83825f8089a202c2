//! Eliminates quantifiers, from the inside out, where that is shorter.

use entail_logic::{Op, Pool, Term, TermMap, TermSet};
use entail_solver::Budget;

use crate::measure::lightest;
use crate::project::project;
use crate::refine::{Refiner, is_small};
use crate::{Rewriter, Style};

pub(crate) fn eliminated(refiner: Refiner, pool: &mut Pool, root: Term, budget: &Budget) -> Term {
    // Going on without an inner quantifier can pay only at an outer one, so both are kept.
    let (mut bare, mut best) = (TermMap::default(), TermMap::default());
    let terms = pool.postorder_where(&[root], |term| pool.binder_depth(term) > 0);
    let mut left = terms.iter().filter(|&&term| pool.op(term).is_quantifier()).count();
    for term in terms {
        let [mut without, mut shortest] = [&bare, &best].map(|images: &TermMap<Term>| {
            let operands: Vec<Term> =
                pool.args(term).iter().map(|it| *images.get(it).unwrap_or(it)).collect();
            pool.app(pool.op(term), &operands)
        });
        if pool.op(term).is_quantifier() && is_small(pool, without) && !budget.is_spent() {
            let time = budget.share(1.0 / left.min(4) as f64);
            without = reworked(refiner, pool, without, true, &time.share(0.8));
            if pool.binder_depth(without) > 0
                || lightest(pool, refiner.reading, shortest, [without]) == shortest
            {
                shortest = reworked(refiner, pool, shortest, false, &time);
            }
            shortest = lightest(pool, refiner.reading, without, [shortest]);
        }
        left -= usize::from(pool.op(term).is_quantifier());
        bare.insert(term, without);
        best.insert(term, shortest);
    }
    let (Some(&bare), Some(&best)) = (bare.get(&root), best.get(&root)) else { return root };
    let bare = if bare == best { bare } else { refiner.refined(pool, bare, budget) };
    lightest(pool, refiner.reading, bare, [best])
}

/// The quantifier with its body refined, and if `eliminates`, without the variables that can go.
fn reworked(
    refiner: Refiner,
    pool: &mut Pool,
    term: Term,
    eliminates: bool,
    budget: &Budget,
) -> Term {
    let (op, operands) = (pool.op(term), pool.args(term).to_vec());
    let (&body, own) = operands.split_last().expect("a quantifier has a body");
    let mut opened = TermMap::default();
    for symbol in pool.loose_variables(body).to_vec() {
        let signature = pool.signature(symbol).clone();
        opened.insert(pool.variable(symbol), pool.fresh_constant(&signature.name, signature.sort));
    }
    let mut closed: TermMap<Term> = opened.iter().map(|(&variable, &it)| (it, variable)).collect();
    let dropped: TermSet = own.iter().filter_map(|it| opened.get(it)).copied().collect();
    let mut body = pool.substitute(body, &mut opened);
    if eliminates {
        let signed = |pool: &mut Pool, it| if op == Op::Exists { it } else { pool.not(it) };
        let (mut rewriter, time) = (Rewriter::new(pool, Style::default()), budget.share(0.6));
        let witnessed = signed(rewriter.pool, body);
        let steps = project(&mut rewriter, refiner.context, witnessed, &dropped, true, &time);
        let projected = steps.last().map_or(witnessed, |step| step.formula);
        let projected = signed(pool, projected);
        body = refiner.shrinker.polish(pool, projected);
    }
    let body = refiner.refined(pool, body, budget);
    let body = pool.substitute(body, &mut closed);
    let is_used = |&it: &Term| {
        pool.as_variable(it).is_some_and(|it| pool.loose_variables(body).contains(&it))
    };
    let operands: Vec<Term> = own.iter().copied().filter(is_used).chain([body]).collect();
    if operands.len() == 1 { body } else { pool.app(op, &operands) }
}
