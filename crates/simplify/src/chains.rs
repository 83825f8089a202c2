//! Sets two bounds on one term side by side and in rising order, so that they print as a chain.

use entail_logic::{Op, Pool, Reading, Sort, Term, TermMap};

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
            let mut partners = pending.iter().enumerate();
            let links = partners.find_map(|(at, &other)| Some((at, links(pool, [first, other])?)));
            done.push(links.map_or(first, |(at, links)| {
                pending.remove(at);
                is_changed = true;
                chain(pool, reading, links)
            }));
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

fn links(pool: &Pool, [a, b]: [Term; 2]) -> Option<[Rising; 2]> {
    let (a, b) = (rising(pool, a)?, rising(pool, b)?);
    let is_alike = a.op == b.op || a.op.negated() == b.op.mirrored();
    let meets = |[first, second]: &[Rising; 2]| {
        first.high == second.low && pool.value(first.high).is_none()
    };
    [[a, b], [b, a]].into_iter().find(meets).filter(|_| is_alike)
}

fn chain(pool: &mut Pool, reading: Reading, [mut first, mut second]: [Rising; 2]) -> Term {
    // SMT-LIB chains only one operator, and between integers either will do.
    if reading == Reading::SmtLib && *pool.sort(first.low) == Sort::Int && first.op != second.op {
        let (link, step) = if first.op == Op::Lt { (&mut first, 1) } else { (&mut second, -1) };
        let end = if step == 1 { &mut link.low } else { &mut link.high };
        let moved = pool.value(*end).and_then(|it| it.as_int()).map(|it| it + step);
        if let Some(moved) = moved.filter(|it| *it != (-1).into()) {
            (*end, link.op) = (pool.int(moved), Op::Le);
        }
    }
    let links = [first, second].map(|it| pool.app(it.op, &[it.low, it.high]));
    pool.and(links)
}
