//! Guesses of the form "this holds of each element between these two bounds".

use entail_logic::{Evaluator, Linear, Model, Op, Pool, Term};
use entail_solver::{Answer, Budget};
use indexmap::IndexSet;

use super::Workshop;
use super::words::Words;
use crate::guess::houdini::Candidates;

const SAMPLES: usize = 12;
/// The most cuts and properties of one predicate.
const NARROW: (usize, usize) = (8, 40);
const WIDE: (usize, usize) = (18, 100);

/// The places where a range may start or end. The first is before all indices, the last after.
pub(super) struct Cuts {
    /// For each: that the index is below it.
    pub below: Vec<Term>,
    /// For each: the set of those that are known to be no less.
    later: Vec<u32>,
}

impl Cuts {
    /// The ranges that may have an index in them.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        let all =
            (0..self.below.len()).flat_map(|low| (0..self.below.len()).map(move |it| (low, it)));
        all.filter(|&(low, high)| !self.is_ordered(high, low))
    }

    fn is_ordered(&self, first: usize, second: usize) -> bool {
        self.later[first] >> second & 1 == 1
    }

    pub fn within(&self, pool: &mut Pool, (low, high): (usize, usize)) -> Term {
        let from = match pool.args(self.below[low]) {
            &[index, cut] => pool.app(Op::Le, &[cut, index]),
            _ => Term::TRUE,
        };
        pool.and([from, self.below[high]])
    }
}

/// Each property in each range, until a state refutes it there.
struct Table {
    /// The parameters that stand for the cuts' conditions, and for the properties.
    below: Vec<Term>,
    properties: Vec<Term>,
    /// For each property and each start, the set of ends.
    ends: Vec<Vec<u32>>,
}

impl Table {
    /// Whether that refutes something.
    fn admit(&mut self, pool: &Pool, state: &Model) -> bool {
        let mut state = Evaluator::new(state);
        let mut holds = |term: Term| state.truth(pool, term) == Some(true);
        let below = self.below.iter().rev().fold(0, |set, &it| set << 1 | u32::from(holds(it)));
        let mut is_refuted = false;
        for (_, ends) in self.properties.iter().zip(&mut self.ends).filter(|it| !holds(*it.0)) {
            for (_, ends) in ends.iter_mut().enumerate().filter(|(low, _)| below >> low & 1 == 0) {
                is_refuted |= *ends & below != 0;
                *ends &= !below;
            }
        }
        is_refuted
    }
}

impl Candidates for &mut Table {
    fn facts(&mut self, pool: &mut Pool) -> Vec<Term> {
        let fact = |(&property, ends): (&Term, &Vec<u32>)| {
            let range = |(&start, ends): (&Term, &u32)| {
                let ends = self.below.iter().enumerate().filter(|(high, _)| ends >> high & 1 == 1);
                let parts = [pool.not(start), pool.or(ends.map(|(_, &it)| it))];
                pool.and(parts)
            };
            let ranges: Vec<Term> = self.below.iter().zip(ends).map(range).collect();
            let within = pool.or(ranges);
            pool.implies(within, property)
        };
        self.properties.iter().zip(&self.ends).map(fact).filter(|&it| it != Term::TRUE).collect()
    }

    fn refute(&mut self, pool: &Pool, states: &[Model], _: &[Term]) -> bool {
        self.admit(pool, &states[0])
    }
}

impl Workshop<'_> {
    /// Up to `most` of the terms, without those that are known to equal an earlier one.
    pub(super) fn cuts(
        &self,
        pool: &mut Pool,
        predicate: usize,
        terms: impl Iterator<Item = Term>,
        most: usize,
        budget: &Budget,
    ) -> Option<Cuts> {
        let terms: Vec<Term> = terms.take(2 * most).collect();
        let all = (0..terms.len()).flat_map(|a| (0..terms.len()).map(move |b| (a, b)));
        let mut orders: Vec<_> =
            all.map(|(a, b)| ((a, b), pool.app(Op::Le, &[terms[a], terms[b]]))).collect();
        let mut solver = self.context.incremental_solver();
        self.knowledge.scalar_facts(pool, predicate).iter().for_each(|&it| solver.assert(pool, it));
        loop {
            let ordered = pool.and(orders.iter().map(|it| it.1));
            let broken = pool.not(ordered);
            solver.assert(pool, broken);
            match solver.check(budget) {
                Answer::Unsat => break,
                Answer::Unknown(_) => return None,
                Answer::Sat => {
                    let (mut model, before) = (Evaluator::new(solver.model()?), orders.len());
                    orders.retain(|it| model.truth(pool, it.1) == Some(true));
                    (orders.len() < before).then_some(())?;
                }
            }
        }
        let orders: IndexSet<(usize, usize)> = orders.into_iter().map(|it| it.0).collect();
        let is_new =
            |&a: &usize| !(0..a).any(|b| orders.contains(&(a, b)) && orders.contains(&(b, a)));
        let kept: Vec<usize> = (0..terms.len()).filter(is_new).take(most).collect();
        let last = 1 << (kept.len() + 1);
        let mut cuts = Cuts { below: vec![Term::FALSE], later: vec![u32::MAX] };
        for &a in &kept {
            let later =
                kept.iter().rev().fold(0, |set, &b| set << 1 | u32::from(orders.contains(&(a, b))));
            cuts.below.push(pool.app(Op::Lt, &[self.knowledge.index, terms[a]]));
            cuts.later.push(later << 1 | last);
        }
        cuts.below.push(Term::TRUE);
        cuts.later.push(last);
        Some(cuts)
    }

    pub(super) fn range_facts(
        &mut self,
        pool: &mut Pool,
        words: &[Words],
        is_wide: bool,
        budget: &Budget,
    ) -> Option<Vec<Vec<Term>>> {
        let (most_cuts, most_properties) = if is_wide { WIDE } else { NARROW };
        let mut subjects = Vec::new();
        for (predicate, words) in words.iter().enumerate() {
            let variants = words.variants.iter().filter(|_| is_wide);
            let mut properties: IndexSet<Term> =
                words.goals.iter().chain(&words.properties).chain(variants).copied().collect();
            properties.truncate(most_properties);
            let mut terms: IndexSet<Term> = words.cuts.iter().copied().take(most_cuts).collect();
            for (&cut, offset) in
                words.cuts.iter().flat_map(|it| [(it, 1), (it, -1)]).filter(|_| is_wide)
            {
                let mut sum = Linear::whole(pool, cut);
                sum.constant += num_bigint::BigInt::from(offset);
                terms.insert(sum.build(pool));
            }
            terms.extend(&words.cuts);
            let terms = terms.into_iter().filter(|_| !properties.is_empty());
            let cuts = self.cuts(pool, predicate, terms, most_cuts, budget)?;
            subjects.push((cuts, Vec::from_iter(properties)));
        }
        let views =
            subjects.iter().map(|(cuts, properties)| [&cuts.below[..], properties].concat());
        let abstraction = self.knowledge.through(pool, views.collect());
        let mut tables = Vec::new();
        for (predicate, (cuts, _)) in subjects.iter().enumerate() {
            let parameters = &abstraction.system.predicates[predicate].parameters;
            let (below, properties) = parameters.split_at(cuts.below.len());
            let mut ends = vec![0; below.len()];
            cuts.pairs().for_each(|(low, high)| ends[low] |= 1 << high);
            let ends = vec![ends; properties.len()];
            let mut table = Table { below: below.to_vec(), properties: properties.to_vec(), ends };
            for state in self.samples(pool, &abstraction, predicate, SAMPLES) {
                table.admit(pool, &state);
            }
            tables.push(table);
        }
        abstraction.weaken(self.context, pool, tables.iter_mut().collect(), budget)?;
        let widest = |((cuts, properties), table): (&(Cuts, Vec<Term>), &Table)| {
            let mut facts = Vec::new();
            for (&property, ends) in properties.iter().zip(&table.ends) {
                let held: Vec<_> =
                    cuts.pairs().filter(|&(low, high)| ends[low] >> high & 1 == 1).collect();
                let is_inside = |inner: &(usize, usize), outer: &(usize, usize)| {
                    inner != outer
                        && cuts.is_ordered(outer.0, inner.0)
                        && cuts.is_ordered(inner.1, outer.1)
                };
                for &range in
                    held.iter().filter(|it| !held.iter().any(|other| is_inside(it, other)))
                {
                    let within = cuts.within(pool, range);
                    facts.push(pool.implies(within, property));
                }
            }
            facts
        };
        Some(subjects.iter().zip(&tables).map(widest).collect())
    }
}
