//! Resynthesis of the small parts of a long formula, each under the literals that stand beside it.

use entail_logic::{Op, Pool, Term, TermMap, TermSet};
use entail_solver::Budget;
use indexmap::IndexSet;

use crate::refine::Refiner;
use crate::rewrite::{atom_of, compares, count_uses};
use crate::stand_ins::{StandIns, reveal};

const MOST_LEAVES: usize = 12;
/// A term that is deeper is not looked into.
const SHOWN_DEPTH: usize = 3;
/// Operands that are searched for ones that belong together.
const MOST_GROUPED: usize = 400;

struct Windows<'a> {
    refiner: Refiner<'a>,
    budget: &'a Budget,
    /// What the formula has, and what of that it uses more than once.
    present: TermSet,
    shared: TermSet,
    stand_ins: StandIns,
    /// What came of each window in each context, over stand-ins.
    known: rustc_hash::FxHashMap<[Term; 2], Term>,
}

/// What becomes of each subterm.
pub(crate) fn resynthesised(
    refiner: Refiner,
    pool: &mut Pool,
    root: Term,
    budget: &Budget,
) -> TermMap<Term> {
    let terms = pool.postorder(&[root]);
    let uses = count_uses(pool, &terms);
    let shared = terms.iter().copied().filter(|it| uses.get(it) > Some(&1)).collect();
    let (present, (stand_ins, known)) = (terms.iter().copied().collect(), Default::default());
    let mut windows = Windows { refiner, budget, present, shared, stand_ins, known };
    // A part of a window is seen with it.
    let wholes =
        terms.iter().filter(|&&it| pool.is_connective(it) && windows.leaves(pool, it).is_some());
    let mut within: TermSet = wholes.flat_map(|&it| pool.args(it)).copied().collect();
    within.retain(|it| !windows.shared.contains(it));

    let mut images = TermMap::default();
    for term in terms {
        let operands: Vec<Term> = pool.args(term).iter().map(|it| images[it]).collect();
        let mut image = pool.app(pool.op(term), &operands);
        if pool.is_connective(term) && !within.contains(&term) && !budget.is_spent() {
            image = match pool.op(term) {
                op @ (Op::And | Op::Or) => windows.junction(pool, op, operands),
                _ => windows.shortened(pool, image, &[]),
            };
        }
        if windows.shared.contains(&term) {
            windows.shared.insert(image);
        }
        windows.present.insert(image);
        images.insert(term, image);
    }
    images
}

/// Takes each conjunct with few atoms whole, with the formulas that it shares opened.
pub(crate) fn by_conjuncts(refiner: Refiner, pool: &mut Pool, root: Term, budget: &Budget) -> Term {
    let (mut conjuncts, mut best) = (pool.conjuncts(root), root);
    for position in (0..conjuncts.len()).take_while(|_| !budget.is_spent()) {
        let conjunct = conjuncts[position];
        let structure = pool.postorder_where(&[conjunct], |it| pool.is_connective(it));
        let uses = count_uses(pool, &structure);
        let shares = structure.iter().any(|it| pool.op(*it) != Op::Not && uses.get(it) > Some(&1));
        if !shares || pool.atoms(&[conjunct]).len() > MOST_LEAVES {
            continue;
        }
        let is_hidden = |pool: &Pool, it| {
            !pool.is_connective(it) && pool.value(it).is_none() && !is_shown(pool, it)
        };
        let (outline, meanings) = StandIns::default().hide(pool, conjunct, is_hidden);
        let shorter = refiner.in_context(pool, outline, Term::TRUE, budget);
        conjuncts[position] = reveal(pool, shorter, &meanings);
        match pool.and(conjuncts.iter().copied()) {
            whole if pool.size(whole) < pool.size(best) => best = whole,
            _ => conjuncts[position] = conjunct,
        }
    }
    best
}

impl Windows<'_> {
    fn is_opened(&self, pool: &Pool, term: Term) -> bool {
        pool.is_connective(term) && (pool.op(term) == Op::Not || !self.shared.contains(&term))
    }

    /// With repeats. `None` if there are too many.
    fn leaves(&self, pool: &Pool, root: Term) -> Option<Vec<Term>> {
        let (mut leaves, mut pending) = (Vec::new(), vec![root]);
        while let Some(term) = pending.pop() {
            match term == root && pool.is_connective(term) || self.is_opened(pool, term) {
                true => pending.extend(pool.args(term)),
                false => leaves.push(term),
            }
            (leaves.len() + pending.len() <= 5 * MOST_LEAVES).then_some(())?;
        }
        Some(leaves).filter(|leaves| IndexSet::<&Term>::from_iter(leaves).len() <= MOST_LEAVES)
    }

    /// Takes the operands in groups that speak of the same things.
    fn junction(&mut self, pool: &mut Pool, op: Op, mut operands: Vec<Term>) -> Term {
        let whole = pool.junction(op, operands.iter().copied());
        if self.leaves(pool, whole).is_some() {
            return self.shortened(pool, whole, &[]);
        }
        let subjects = |this: &Self, pool: &Pool, operand: Term| -> Option<TermSet> {
            let leaves = if this.is_opened(pool, operand) {
                this.leaves(pool, operand)?
            } else {
                vec![operand]
            };
            Some(leaves.into_iter().map(|leaf| subject(pool, leaf)).collect())
        };
        let mut topics: Vec<_> =
            operands.iter().take(MOST_GROUPED).map(|&it| subjects(self, pool, it)).collect();
        let neutral = Term::from_bool(op == Op::And);
        for first in (0..topics.len()).take_while(|_| !self.budget.is_spent()) {
            let Some(topic) = topics[first].take() else { continue };
            let (mut group, mut window) = (vec![first], operands[first]);
            for (other, own) in topics.iter_mut().enumerate().skip(first + 1) {
                if own.as_ref().is_some_and(|it| !it.is_disjoint(&topic)) {
                    let wider =
                        pool.junction(op, group.iter().chain([&other]).map(|&it| operands[it]));
                    if self.leaves(pool, wider).is_some() {
                        (window, *own) = (wider, None);
                        group.push(other);
                    }
                }
            }
            let is_fact = |&(at, &other): &(usize, &Term)| {
                let atom = atom_of(pool, other).0;
                !group.contains(&at)
                    && !pool.is_connective(atom)
                    && topic.contains(&subject(pool, atom))
            };
            let beside: Vec<Term> = operands
                .iter()
                .enumerate()
                .filter(is_fact)
                .map(|(_, &it)| it)
                .take(MOST_LEAVES)
                .collect();
            let facts: Vec<Term> = beside
                .into_iter()
                .map(|it| if op == Op::And { it } else { pool.not(it) })
                .collect();
            let shorter = if group.len() > 1 || self.is_opened(pool, window) {
                self.shortened(pool, window, &facts)
            } else {
                window
            };
            if shorter != window {
                group.iter().for_each(|&at| operands[at] = neutral);
                operands[first] = shorter;
            }
        }
        pool.junction(op, operands)
    }

    fn shortened(&mut self, pool: &mut Pool, window: Term, facts: &[Term]) -> Term {
        let Some(leaves) = self.leaves(pool, window) else { return window };
        let subjects: TermSet = leaves.iter().map(|&leaf| subject(pool, leaf)).collect();
        // What speaks of each thing once cannot be said in fewer words.
        if subjects.len() == leaves.len() && facts.is_empty() || leaves.len() < 2 {
            return window;
        }
        let context = pool.and(facts.iter().copied());
        let both = pool.app(Op::Implies, &[window, context]);
        let (both, meanings) = self.stand_ins.hide(pool, both, |pool, it| {
            let is_structure = [both, window, context].contains(&it) && pool.is_connective(it)
                || pool.is_connective(it) && (pool.op(it) == Op::Not || !self.shared.contains(&it));
            !is_structure && pool.value(it).is_none() && !is_shown(pool, it)
        });
        let key = [pool.args(both)[0], pool.args(both)[1]];
        let shorter = *self.known.entry(key).or_insert_with(|| {
            self.refiner.in_context(pool, key[0], key[1], &self.budget.share(0.3))
        });
        let shorter = reveal(pool, shorter, &meanings);
        if self.own_size(pool, shorter, window) < self.own_size(pool, window, window) {
            shorter
        } else {
            window
        }
    }

    /// The nodes that the formula would have only for the sake of this term, in place of the window.
    fn own_size(&self, pool: &Pool, term: Term, window: Term) -> usize {
        let is_private = |it: Term| it == window || !self.shared.contains(&it);
        let freed: TermSet = pool.postorder_where(&[window], is_private).into_iter().collect();
        let own =
            pool.postorder_where(&[term], |it| freed.contains(&it) || !self.present.contains(&it));
        own.into_iter().map(|it| pool.args(it).len().max(2) - 1).sum()
    }
}

/// Comparisons and small sums are seen, and all else is a stand-in.
fn is_shown(pool: &Pool, term: Term) -> bool {
    let is_sum =
        matches!(pool.op(term), Op::Add | Op::Sub | Op::Neg) && pool.depth(term) <= SHOWN_DEPTH;
    compares(pool.op(term)) && !pool.is_connective(term) || is_sum
}

/// What a leaf says something about: the term that it compares with a literal, or else itself.
fn subject(pool: &Pool, leaf: Term) -> Term {
    match *pool.args(leaf) {
        [a, b] if is_shown(pool, leaf) && pool.value(b).is_some() => a,
        [a, b] if is_shown(pool, leaf) && pool.value(a).is_some() => b,
        _ => leaf,
    }
}
