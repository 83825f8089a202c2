//! What a conjecture can say about a state.

use std::collections::BTreeSet;

use entail_logic::{Evaluator, Model, Op, Pool, Term, TermMap, TermSet, Value};
use fixedbitset::FixedBitSet;
use indexmap::IndexSet;

use crate::horn::steps::{State, Steps, renamed};

/// Bounds the work for each sample.
const MOST_EQUATIONS: usize = 40_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Feature {
    /// A Boolean slot.
    Flag(usize),
    /// A slot has this literal value.
    Is(usize, Term),
    Formula(Term),
    Equal(usize, usize),
}

pub(super) struct Features {
    pub all: Vec<Feature>,
    /// For each slot, the values that the clauses compare it with.
    pub named_values: Vec<BTreeSet<Value>>,
    state: Vec<Term>,
}

impl Features {
    /// The clauses' own formulas about one state, and equations of slots between which values flow.
    pub fn new(pool: &mut Pool, steps: &Steps) -> Features {
        let (state, count) = (steps.state.clone(), steps.state.len());
        let slots: TermMap<usize> =
            state.iter().chain(&steps.next).enumerate().map(|(at, &it)| (it, at % count)).collect();
        let mut all: IndexSet<Feature> =
            (0..count).filter(|&slot| pool.is_bool(state[slot])).map(Feature::Flag).collect();
        let mut named_values = vec![BTreeSet::new(); count];
        let formulas = about_one_state(pool, steps);
        for formula in renamed(pool, &formulas, &steps.next, &state) {
            match slot_and_value(pool, &slots, formula) {
                Some((slot, value)) if !pool.is_bool(state[slot]) => {
                    named_values[slot].insert(value.clone());
                    all.insert(Feature::Is(slot, pool.literal(value)));
                }
                None if !slots.contains_key(&formula) => _ = all.insert(Feature::Formula(formula)),
                _ => {}
            }
        }
        let families = families(pool, steps);
        let pairs = (0..count).flat_map(|b| (0..b).map(move |a| (a, b)));
        let is_related = |&(a, b): &(usize, usize)| {
            families[a] == families[b] && pool.sort(state[a]) == pool.sort(state[b])
        };
        all.extend(
            pairs.filter(is_related).take(MOST_EQUATIONS).map(|(a, b)| Feature::Equal(a, b)),
        );
        Features { all: all.into_iter().collect(), named_values, state }
    }

    /// The features that the state has. `None` if one cannot be evaluated.
    pub fn of(&self, pool: &Pool, steps: &Steps, state: &State) -> Option<FixedBitSet> {
        let model = steps.model(pool, state);
        let mut sorted: Vec<&Value> = state.iter().collect();
        sorted.sort();
        let rank: Vec<usize> = state.iter().map(|it| sorted.partition_point(|&v| v < it)).collect();
        let (mut model, mut row) =
            (Evaluator::new(model), FixedBitSet::with_capacity(self.all.len()));
        for (at, &feature) in self.all.iter().enumerate() {
            let truth = match feature {
                Feature::Flag(slot) => state[slot].as_bool()?,
                Feature::Is(slot, value) => pool.value(value) == Some(&state[slot]),
                Feature::Formula(formula) => model.truth(pool, formula)?,
                Feature::Equal(a, b) => rank[a] == rank[b],
            };
            row.set(at, truth);
        }
        Some(row)
    }

    pub fn literal(&self, pool: &mut Pool, (feature, truth): (usize, bool)) -> Term {
        let state = &self.state;
        let term = match self.all[feature] {
            Feature::Flag(slot) => state[slot],
            Feature::Is(slot, value) => pool.eq(state[slot], value),
            Feature::Formula(formula) => formula,
            Feature::Equal(a, b) => pool.eq(state[a], state[b]),
        };
        if truth { term } else { pool.not(term) }
    }
}

fn slot_and_value(pool: &Pool, slots: &TermMap<usize>, formula: Term) -> Option<(usize, Value)> {
    let (Op::Eq, &[a, b]) = (pool.op(formula), pool.args(formula)) else { return None };
    let (slot, other) = slots.get(&a).map(|&it| (it, b)).or_else(|| Some((*slots.get(&b)?, a)))?;
    pool.symbols(&[other]).is_empty().then_some(())?;
    Some((slot, Evaluator::new(Model::default()).value(pool, other)?.clone()))
}

/// The conjuncts of the three formulas, and their plain atoms, that speak of one state alone.
fn about_one_state(pool: &Pool, steps: &Steps) -> Vec<Term> {
    let roots = [steps.initial, steps.step, steps.bad];
    let frames = [&steps.state, &steps.next].map(|it| TermSet::from_iter(it.iter().copied()));
    let terms = pool.postorder(&roots);
    let mut is_plain = TermSet::default();
    for &term in &terms {
        if pool.op(term) != Op::Ite && pool.args(term).iter().all(|arg| is_plain.contains(arg)) {
            is_plain.insert(term);
        }
    }
    let is_atom =
        |&it: &Term| pool.is_bool(it) && !pool.is_connective(it) && is_plain.contains(&it);
    let conjuncts = roots.iter().flat_map(|&root| pool.conjuncts(root));
    let compounds = conjuncts.filter(|&it| pool.is_connective(it) && pool.op(it) != Op::Not);
    let is_about_one = |&formula: &Term| {
        let constants = pool.constants(&[formula]);
        !constants.is_empty() && frames.iter().any(|it| constants.iter().all(|c| it.contains(c)))
    };
    terms
        .iter()
        .copied()
        .filter(is_atom)
        .chain(compounds)
        .chain([steps.bad])
        .filter(is_about_one)
        .collect()
}

/// For each slot, a term that stands for all that it is compared with, added to or chosen among.
fn families(pool: &Pool, steps: &Steps) -> Vec<Term> {
    let mut parents = TermMap::<Term>::default();
    let root = |parents: &TermMap<Term>, term: Term| {
        std::iter::successors(Some(term), |it| parents.get(it).copied()).last().unwrap_or(term)
    };
    let mut links: Vec<(Term, Term)> =
        steps.state.iter().copied().zip(steps.next.clone()).collect();
    let mut varies = TermSet::default();
    for term in pool.postorder(&[steps.initial, steps.step, steps.bad]) {
        let operands = pool.args(term).iter().filter(|arg| varies.contains(*arg));
        let operands: Vec<Term> = operands.copied().collect();
        if pool.as_variable(term).is_some() || !operands.is_empty() {
            varies.insert(term);
        }
        links.extend(operands.into_iter().filter(|&it| !pool.is_bool(it)).map(|it| (it, term)));
    }
    for (a, b) in links {
        let (a, b) = (root(&parents, a), root(&parents, b));
        if a != b {
            parents.insert(a.max(b), a.min(b));
        }
    }
    steps.state.iter().map(|&slot| root(&parents, slot)).collect()
}
