//! The terms of a system that invariants are guessed over, those nearest the properties first.

use entail_logic::{Op, Pool, Term, TermMap, TermSet};
use entail_systems::TransitionSystem;

use crate::guess::{Vocabulary, is_comparison, is_number, thresholds};

#[derive(Clone, Copy)]
pub(super) struct Size {
    pub booleans: usize,
    pub numbers: usize,
    pub paired: usize,
    pub cases: usize,
}

pub(super) fn vocabulary(
    pool: &mut Pool,
    system: &TransitionSystem,
    properties: &[Term],
    size: Size,
) -> Vocabulary {
    let mut cone = system.cone(pool, properties);
    let near: TermSet = cone.iter().copied().collect();
    cone.extend(system.cone(pool, &system.assumptions).into_iter().filter(|t| !near.contains(t)));
    let definitions: TermMap<Term> = system.definitions.iter().copied().collect();
    let remembered: TermSet = system.latches.iter().map(|latch| latch.next).collect();
    // Another name for a variable adds nothing, and neither does a copy of its last value.
    let latches = system.latches.iter().filter(|latch| !definitions.contains_key(&latch.next));
    let mut own: TermSet = latches.map(|latch| latch.variable).collect();
    own.extend(
        definitions.iter().filter(|(_, value)| !definitions.contains_key(value)).map(|(v, _)| v),
    );

    let original = |term: Term| std::iter::successors(Some(term), |t| definitions.get(t).copied());
    let stateful: TermSet = remembered.iter().flat_map(|&term| original(term)).collect();
    let mut words: Vec<Term> = cone.clone();
    words.retain(|term| own.contains(term) || is_comparison(pool, *term));
    // What is remembered matters most, since an invariant has to carry over to the next step.
    words.sort_by_key(|term| {
        !stateful.contains(term) && definitions.contains_key(term) || !own.contains(term)
    });

    let is_condition = |&term: &Term| pool.is_bool(term) && !properties.contains(&term);
    let booleans: Vec<Term> = words.iter().copied().filter(is_condition).collect();
    let choices =
        cone.iter().filter(|&&term| pool.op(term) == Op::Ite).map(|&term| pool.args(term)[0]);
    let cases: indexmap::IndexSet<Term> =
        booleans.iter().copied().filter(|term| stateful.contains(term)).chain(choices).collect();
    let cases: Vec<Term> = cases.into_iter().take(size.cases).collect();
    Vocabulary {
        numbers: words
            .into_iter()
            .filter(|&term| is_number(pool, term))
            .take(size.numbers)
            .collect(),
        booleans: properties
            .iter()
            .copied()
            .chain(booleans.into_iter().take(size.booleans))
            .collect(),
        paired: size.paired,
        thresholds: thresholds(pool, &cone),
        cases: cases.into_iter().flat_map(|case| [case, pool.not(case)]).collect(),
        ..Vocabulary::default()
    }
}
