//! Over-approximation to a length: replaces conjuncts by `true`, which can only admit more.

use entail_logic::{Op, Pool, Reading, Term, TermMap, TermSet};
use entail_solver::Budget;
use rustc_hash::FxHashMap;

use crate::chains::chained;
use crate::{Rewriter, Shrinker, Style, printed_length};

/// Dropped conjuncts that are offered their place back.
const SECOND_CHANCES: usize = 64;

/// A formula that this one implies and that prints in at most `length` characters, keeping as much
/// as it can. `true`, if nothing longer fits.
pub(crate) fn weaken(
    pool: &mut Pool,
    shrinker: &Shrinker,
    formula: Term,
    (length, reading): (usize, Reading),
    budget: &Budget,
) -> Term {
    if printed_length(pool, formula) <= length {
        return formula;
    }
    let mut rewriter = Rewriter::new(pool, Style::default());
    let normal = rewriter.rewrite(formula);
    let (mut outer, mut inner) = droppable(rewriter.pool, normal);
    // Dropping the largest first keeps the most facts.
    outer.sort_by_cached_key(|&term| std::cmp::Reverse(rewriter.pool.size(term)));
    inner.sort_by_key(|&term| rewriter.pool.depth(term));
    inner.extend(&outer);

    let mut without = |dropped: &[Term]| {
        let weaker = relaxed(
            &mut rewriter,
            normal,
            true,
            &dropped.iter().copied().collect(),
            &mut FxHashMap::default(),
        );
        let weaker = rewriter.rewrite(weaker);
        let weaker = shrinker.polish(rewriter.pool, weaker);
        let weaker = chained(rewriter.pool, reading, weaker);
        (printed_length(rewriter.pool, weaker), weaker)
    };
    let attempts = [outer, inner].map(|order| {
        let counts: Vec<usize> = (0..order.len()).collect();
        let mut dropped =
            order[..counts.partition_point(|&count| without(&order[..count]).0 > length)].to_vec();
        for position in
            (0..dropped.len()).rev().take(SECOND_CHANCES).take_while(|_| !budget.is_spent())
        {
            let restored = dropped.remove(position);
            if without(&dropped).0 > length {
                dropped.insert(position, restored);
            }
        }
        without(&dropped)
    });
    attempts
        .into_iter()
        .filter(|&(chars, _)| chars <= length)
        .max()
        .map_or(Term::TRUE, |(_, weaker)| weaker)
}

/// A formula that this one implies, without the literals that speak of these constants.
pub(crate) fn forgetting(
    pool: &mut Pool,
    shrinker: &Shrinker,
    formula: Term,
    gone: &TermSet,
) -> Term {
    let mut rewriter = Rewriter::new(pool, Style::default());
    let normal = rewriter.rewrite(formula);
    // For each formula that has such a constant: one that implies it, and one that it implies.
    let mut bounds: TermMap<[Term; 2]> = TermMap::default();
    for term in rewriter.pool.postorder(&[normal]) {
        let operands = rewriter.pool.args(term).to_vec();
        if !gone.contains(&term) && !operands.iter().any(|it| bounds.contains_key(it)) {
            continue;
        }
        let bound = |is_upper: bool| {
            let mut operands = operands.clone();
            for (position, rises) in monotone_operands(rewriter.pool, term) {
                let operand = &mut operands[position];
                *operand =
                    bounds.get(operand).map_or(*operand, |it| it[usize::from(rises == is_upper)]);
            }
            let is_free = rewriter.pool.is_connective(term)
                && !operands.iter().any(|it| bounds.contains_key(it));
            if is_free {
                rewriter.make(rewriter.pool.op(term), &operands)
            } else {
                Term::from_bool(is_upper)
            }
        };
        bounds.insert(term, [false, true].map(bound));
    }
    bounds.get(&normal).map_or(formula, |it| shrinker.polish(pool, it[1]))
}

/// The conjuncts of the first formula that the second does not have, in any spelling.
pub fn lost_conjuncts(pool: &mut Pool, exact: Term, weaker: Term) -> Vec<Term> {
    let [mut lost, left] = [exact, weaker].map(|it| pool.conjuncts(it));
    let mut rewriter = Rewriter::new(pool, Style::default());
    let left: TermSet = left.into_iter().map(|it| rewriter.rewrite(it)).collect();
    lost.retain(|&it| !left.contains(&rewriter.rewrite(it)));
    lost
}

/// The operands through which a formula is monotone, each with whether it rises with them.
fn monotone_operands(pool: &Pool, term: Term) -> impl Iterator<Item = (usize, bool)> + use<> {
    let (op, count) = (pool.op(term), pool.args(term).len());
    let positions = match op {
        Op::And | Op::Or | Op::Not => 0..count,
        Op::Ite if pool.is_bool(term) => 1..count,
        _ => 0..0,
    };
    positions.map(move |position| (position, op != Op::Not))
}

/// The top-level conjuncts, and the conjuncts within them whose loss would weaken the whole.
fn droppable(pool: &Pool, root: Term) -> (Vec<Term>, Vec<Term>) {
    let outer = pool.conjuncts(root);
    let mut seen = rustc_hash::FxHashSet::default();
    let mut inner = indexmap::IndexSet::new();
    let mut pending: Vec<(Term, bool)> = outer.iter().map(|&conjunct| (conjunct, true)).collect();
    while let Some((term, positive)) = pending.pop() {
        for (position, rises) in monotone_operands(pool, term) {
            let (operand, positive) = (pool.args(term)[position], positive == rises);
            if positive && matches!(pool.op(term), Op::And | Op::Ite) {
                inner.insert(operand);
            }
            pending.extend(seen.insert((operand, positive)).then_some((operand, positive)));
        }
    }
    (outer, inner.into_iter().collect())
}

fn relaxed(
    rewriter: &mut Rewriter,
    term: Term,
    positive: bool,
    dropped: &TermSet,
    known: &mut FxHashMap<(Term, bool), Term>,
) -> Term {
    if positive && dropped.contains(&term) {
        return Term::TRUE;
    }
    if let Some(&image) = known.get(&(term, positive)) {
        return image;
    }
    let mut args = rewriter.pool.args(term).to_vec();
    for (position, rises) in monotone_operands(rewriter.pool, term) {
        args[position] = relaxed(rewriter, args[position], positive == rises, dropped, known);
    }
    let image = if args == rewriter.pool.args(term) {
        term
    } else {
        rewriter.make(rewriter.pool.op(term), &args)
    };
    known.insert((term, positive), image);
    image
}
