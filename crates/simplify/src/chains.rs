//! Sets comparisons that share a term side by side and in rising order, so that they print as a chain.

use entail_logic::{Op, Pool, Reading, Term, TermMap};

/// Among more conjuncts, trying each pair takes too long.
const MOST_PAIRED: usize = 100;

/// `low op high`, where `op` is `<` or `<=` of some kind.
#[derive(Clone, Copy)]
struct Rising {
    op: Op,
    low: Term,
    high: Term,
}

pub(crate) fn chained(pool: &mut Pool, reading: Reading, formula: Term) -> Term {
    pool.rebuild(formula, &mut TermMap::default(), |pool, op, operands| {
        let term = pool.app(op, operands);
        if op != Op::And || reading == Reading::Code || operands.len() > MOST_PAIRED {
            return term;
        }
        let (mut pending, mut done) = (pool.flatten(Op::And, term), Vec::new());
        let mut is_changed = false;
        while !pending.is_empty() {
            let first = pending.remove(0);
            let mut links = Vec::from_iter(rising(pool, first));
            while let Some((at, link, is_after)) = neighbour(pool, &links, &pending) {
                pending.remove(at);
                links.insert(if is_after { links.len() } else { 0 }, link);
            }
            is_changed |= links.len() > 1;
            done.push(if links.len() > 1 { chain(pool, reading, links) } else { first });
        }
        if is_changed { pool.and(done) } else { term }
    })
}

fn rising(pool: &Pool, atom: Term) -> Option<Rising> {
    use Op::*;
    match (pool.op(atom), pool.args(atom)) {
        (op @ (Le | Lt | BvSle | BvSlt | BvUle | BvUlt), &[low, high]) => {
            Some(Rising { op, low, high })
        }
        (op, &[high, low]) => Some(Rising { op: op.mirrored()?, low, high }),
        _ => None,
    }
}

/// One of the conjuncts that continues the chain: its position, and whether it comes after it.
fn neighbour(pool: &Pool, links: &[Rising], conjuncts: &[Term]) -> Option<(usize, Rising, bool)> {
    let (&first, &last) = links.first().zip(links.last())?;
    let meet = |a: Rising, b: Rising| {
        let is_alike = a.op == b.op || a.op.negated() == b.op.mirrored();
        is_alike && a.high == b.low && pool.value(a.high).is_none()
    };
    conjuncts.iter().enumerate().find_map(|(at, &conjunct)| {
        let link = rising(pool, conjunct)?;
        (meet(last, link) || meet(link, first)).then_some((at, link, meet(last, link)))
    })
}

fn chain(pool: &mut Pool, reading: Reading, mut links: Vec<Rising>) -> Term {
    // SMT-LIB chains only one operator, and at an end that is an integer either will do.
    let is_mixed = links.iter().any(|link| link.op != links[0].op);
    let last = links.len() - 1;
    for (at, step) in
        [(0, 1), (last, -1)].into_iter().filter(|_| reading == Reading::SmtLib && is_mixed)
    {
        let link = &mut links[at];
        let end = if step == 1 { &mut link.low } else { &mut link.high };
        let moved = pool.value(*end).and_then(|it| it.as_int()).map(|it| it + step);
        if let Some(moved) = moved.filter(|it| link.op == Op::Lt && *it != (-1).into()) {
            (*end, link.op) = (pool.int(moved), Op::Le);
        }
    }
    let links: Vec<Term> = links.iter().map(|it| pool.app(it.op, &[it.low, it.high])).collect();
    pool.and(links)
}
