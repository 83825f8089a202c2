//! Bounded model checking: ever larger derivations of `false`, in one solver.

use entail_logic::{Pool, Term};
use entail_solver::{Answer, Budget};
use entail_systems::{Derivation, HornSystem};
use indexmap::{IndexMap, IndexSet};

use super::Search;
use super::unfolding::Unfolding;
use crate::Stop;

/// The most terms that a search makes, which bounds its memory.
const MOST_TERMS: usize = 250_000;
const TOO_LARGE: &str = "the unrolling reached its largest size";
const EXHAUSTED: Stop =
    Stop::Incomplete("no derivation of false was found, but bmc gives no proof of that");
const UNCONFIRMED: &str = "Z3 found a derivation, but evaluation did not confirm it";

pub(super) fn solve(
    Search { context, pool, system, budget, .. }: Search,
) -> Result<Derivation, Stop> {
    let unfolding = Unfolding::new(context, system);
    if system.is_linear() {
        forwards(pool, system, unfolding, budget)
    } else {
        backwards(pool, unfolding, budget)
    }
}

/// A layer has a node for each predicate that so many steps can reach. The result is a shortest.
fn forwards(
    pool: &mut Pool,
    system: &HornSystem,
    mut unfolding: Unfolding,
    budget: &Budget,
) -> Result<Derivation, Stop> {
    let (mut layer, limit) = (IndexMap::new(), pool.term_count() + MOST_TERMS);
    let mut is_first = true;
    while pool.term_count() < limit {
        let follows = system.clauses.iter().filter(|clause| {
            clause.body.first().map_or(is_first, |from| layer.contains_key(&Some(from.predicate)))
        });
        let heads: IndexSet<_> = follows.map(|c| c.derives()).collect();
        if heads.is_empty() || budget.is_spent() {
            return Err(if heads.is_empty() { EXHAUSTED } else { Stop::OutOfTime });
        }
        let mut next = IndexMap::new();
        for head in heads {
            let node = unfolding.add(pool, head);
            unfolding.define(
                pool,
                node,
                |clause| clause.body.is_empty() == is_first,
                |_, _, _, wanted| layer.get(&Some(wanted)).copied().into_iter().collect(),
            );
            next.insert(head, node);
        }
        if let Some(&root) = next.get(&None) {
            let derived = unfolding.derived(root);
            match unfolding.solver.check_assuming(pool, &[derived], budget) {
                Answer::Sat => {
                    return unfolding.derivation(pool, root).ok_or(Stop::unconfirmed(UNCONFIRMED));
                }
                Answer::Unsat => {
                    let never = pool.not(derived);
                    unfolding.solver.assert(pool, never);
                }
                Answer::Unknown(reason) => return Err(Stop::of_solver(reason)),
            }
        }
        (layer, is_first) = (next, false);
    }
    Err(Stop::Bound(TOO_LARGE.into()))
}

/// Grows a tree from `false`, at those leaves whose absence the solver blames, as in Lal, Qadeer
/// and Lahiri's stratified inlining (CAV 2012). Clauses exclude each other, so they share nodes.
fn backwards(
    pool: &mut Pool,
    mut unfolding: Unfolding,
    budget: &Budget,
) -> Result<Derivation, Stop> {
    let (root, limit) = (unfolding.add(pool, None), pool.term_count() + MOST_TERMS);
    unfolding.solver.assert(pool, unfolding.derived(root));
    // A place in the tree is known by its parent and its position among the premises.
    let mut places: IndexSet<(usize, usize)> = IndexSet::new();
    let mut nodes: IndexMap<(usize, usize), usize> = IndexMap::new();
    // Each with its place, under the literal that leaves it out.
    let mut leaves: IndexMap<Term, (usize, usize)> = IndexMap::new();
    let mut blamed = vec![(root, usize::MAX)];
    while !blamed.is_empty() {
        for (node, parent) in blamed {
            if pool.term_count() > limit {
                return Err(Stop::Bound(TOO_LARGE.into()));
            }
            unfolding.define(
                pool,
                node,
                |_| true,
                |unfolding, pool, slot, predicate| {
                    let (place, _) = places.insert_full((parent, slot));
                    vec![*nodes.entry((place, predicate)).or_insert_with(|| {
                        let leaf = unfolding.add(pool, Some(predicate));
                        leaves.insert(pool.not(unfolding.derived(leaf)), (leaf, place));
                        leaf
                    })]
                },
            );
        }
        let absent: Vec<Term> = leaves.keys().copied().collect();
        match unfolding.solver.check_assuming(pool, &absent, budget) {
            Answer::Sat => {
                return unfolding.derivation(pool, root).ok_or(Stop::unconfirmed(UNCONFIRMED));
            }
            Answer::Unsat => {}
            Answer::Unknown(reason) => return Err(Stop::of_solver(reason)),
        }
        // The oldest leaf grows too, so that no branch waits for ever.
        let mut core = unfolding.solver.core();
        core.extend(absent.first().filter(|_| !core.is_empty()));
        blamed = core.iter().filter_map(|literal| leaves.shift_remove(literal)).collect();
    }
    Err(EXHAUSTED)
}
