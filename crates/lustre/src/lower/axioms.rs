//! Keeps from evaluation what it cannot decide.
//!
//! A solver's model of a quantified formula may hold arrays that are no finite tables. So where a
//! system has a quantifier, each quantified formula and each element of an array becomes an input,
//! which an axiom ties to its meaning. The interpreter then computes these for itself.

use entail_logic::{Op, Pool, Sort, Term, TermMap, TermSet};
use entail_systems::TransitionSystem;

use super::Lowered;

pub(super) fn separate(pool: &mut Pool, lowered: &mut Lowered) {
    let mut stated = lowered.system.assumptions.clone();
    stated.extend(lowered.system.definitions.iter().map(|it| it.1));
    if stated
        .into_iter()
        .chain(lowered.other_terms().map(|it| *it))
        .all(|term| pool.binder_depth(term) == 0)
    {
        return;
    }
    let system = &mut lowered.system;
    let is_axiom =
        |&term: &Term| pool.postorder(&[term]).into_iter().any(|it| is_beyond_evaluation(pool, it));
    system.axioms = system.assumptions.iter().copied().filter(is_axiom).collect();
    let (mut images, mut named) = (TermMap::default(), Vec::new());
    let mut name = |term: &mut Term| {
        for part in pool.postorder_where(&[*term], |it| !images.contains_key(&it)).into_iter().rev()
        {
            if pool.loose_variables(part).is_empty() && is_beyond_evaluation(pool, part) {
                let input = pool.fresh_constant("value", pool.sort(part).clone());
                images.insert(part, input);
                named.push((input, part));
            }
        }
        *term = pool.rebuild(*term, &mut images, Pool::app);
    };
    system.definitions.iter_mut().for_each(|(_, value)| name(value));
    lowered.other_terms().for_each(name);
    let mut roots: Vec<Term> = lowered.system.definitions.iter().map(|it| it.1).collect();
    roots.extend(lowered.other_terms().map(|it| *it));
    let used: TermSet = pool.constants(&roots).into_iter().collect();
    for (input, meaning) in named.into_iter().filter(|it| used.contains(&it.0)) {
        let axiom = pool.eq(input, meaning);
        lowered.system.inputs.push(input);
        lowered.system.axioms.push(axiom);
        lowered.assume(axiom, None);
        lowered.named.insert(input, meaning);
        lowered.defining.insert(axiom, input);
    }
}

fn is_beyond_evaluation(pool: &Pool, term: Term) -> bool {
    pool.op(term) == Op::Forall
        || pool.op(term) == Op::Select && !matches!(pool.sort(term), Sort::Array(_))
}

impl Lowered {
    /// The inputs that stand for a term or a table, and the axioms that say for which. These hold
    /// for some values of those inputs, whatever the others are.
    pub fn derived(&self, pool: &Pool) -> (TermSet, TermSet) {
        // No quantifier of a program has a pattern.
        let describes =
            |&it: &Term| pool.args(it).last().is_some_and(|&it| pool.op(it).is_pattern());
        let describing = self.system.axioms.iter().copied().filter(describes);
        let inputs = self.named.keys().chain(&self.described).copied().collect();
        (inputs, self.defining.keys().copied().chain(describing).collect())
    }

    /// The slice for a system's properties, which also drops the axioms that only tell what an input
    /// outside it stands for. Some value meets each of those, so they end no run.
    pub fn needed(&self, pool: &Pool, system: &TransitionSystem) -> TransitionSystem {
        let defined = |assumption: &Term| self.defining.get(assumption).copied();
        let mut kept: Vec<bool> =
            system.assumptions.iter().map(|it| defined(it).is_none()).collect();
        loop {
            let assumptions =
                system.assumptions.iter().zip(&kept).filter(|it| *it.1).map(|it| *it.0).collect();
            let slice =
                TransitionSystem { assumptions, ..system.clone() }.slice(pool, &system.properties);
            let inputs: TermSet = slice.inputs.iter().copied().collect();
            let wanted: Vec<bool> = system
                .assumptions
                .iter()
                .map(|it| defined(it).is_none_or(|it| inputs.contains(&it)))
                .collect();
            if std::mem::replace(&mut kept, wanted) == kept {
                return slice;
            }
        }
    }
}
