//! A conjunction as groups that say nothing about each other.

use entail_logic::{Op, Pool, Sort, Symbol, Term, number_of};
use rustc_hash::FxHashMap;

/// The conjuncts, in groups such that any models of all groups together are one of the formula.
///
/// Two groups share no symbol. All that a model may interpret besides, such as a division by zero or a
/// declared sort, is in one group.
pub fn independent_groups(pool: &Pool, formula: Term) -> Vec<Vec<Term>> {
    let conjuncts = pool.conjuncts(formula);
    let mut leaders: Vec<usize> = (0..conjuncts.len()).collect();
    // For each symbol, and as `None` for the rest, the first conjunct that has it.
    let mut users: FxHashMap<Option<Symbol>, usize> = FxHashMap::default();
    for (position, &conjunct) in conjuncts.iter().enumerate() {
        let is_open = pool.postorder(&[conjunct]).into_iter().any(|it| !is_plain(pool, it));
        for shared in pool.symbols(&[conjunct]).into_iter().map(Some).chain(is_open.then_some(None))
        {
            let first = *users.entry(shared).or_insert(position);
            let [a, b] = [first, position].map(|it| leader(&mut leaders, it));
            leaders[a.max(b)] = a.min(b);
        }
    }
    let mut groups = vec![Vec::new(); conjuncts.len()];
    for (position, &conjunct) in conjuncts.iter().enumerate() {
        groups[leader(&mut leaders, position)].push(conjunct);
    }
    groups.retain(|group| !group.is_empty());
    groups
}

fn leader(leaders: &mut [usize], mut member: usize) -> usize {
    while leaders[member] != member {
        leaders[member] = leaders[leaders[member]];
        member = leaders[member];
    }
    member
}

fn is_plain(pool: &Pool, term: Term) -> bool {
    let is_nonzero = |&it: &Term| number_of(pool, it).is_some_and(|it| it != Default::default());
    matches!(pool.sort(term), Sort::Bool | Sort::Int | Sort::Real | Sort::BitVec(_))
        && (!matches!(pool.op(term), Op::Div | Op::Mod | Op::RealDiv)
            || pool.args(term)[1..].iter().all(is_nonzero))
}
