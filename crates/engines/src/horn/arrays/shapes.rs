//! Equations and bounds that runs suggest: of numbers and single elements, and of each element of
//! a range with its index.

use entail_logic::{Linear, Model, Op, Pool, Sort, Term, TermSet};
use entail_solver::Budget;
use indexmap::IndexSet;

use super::Workshop;
use super::paths::accesses;
use super::words::Words;
use crate::guess::houdini::Candidates;
use crate::guess::{Guess, Vocabulary, is_number, monomials, thresholds};
use crate::horn::invariants::{self, Round};

const SCALAR_SAMPLES: usize = 200;
const CELL_SAMPLES: usize = 60;
/// Of one predicate.
const MOST_ELEMENTS: usize = 6;
const MOST_CUTS: usize = 4;
const MOST_SCALARS: usize = 3;

/// The facts of a guess that speak of an element.
struct AboutCells {
    guess: Guess,
    cells: TermSet,
}

impl Candidates for AboutCells {
    fn facts(&mut self, pool: &mut Pool) -> Vec<Term> {
        let mut facts = self.guess.facts(pool);
        let is_about = |&it: &Term| pool.constants(&[it]).iter().any(|it| self.cells.contains(it));
        // A guess starts from `false` and from empty ranges, which lead to its first samples.
        facts.retain(|it| is_about(it) || pool.op(*it) == Op::Not || *it == Term::FALSE);
        facts
    }

    fn refute(&mut self, pool: &Pool, states: &[Model], facts: &[Term]) -> bool {
        self.guess.refute(pool, states, facts)
    }
}

impl Workshop<'_> {
    fn scalars(&self, pool: &Pool, predicate: usize) -> Vec<Term> {
        let parameters = self.knowledge.system.predicates[predicate].parameters.iter().copied();
        parameters.filter(|&it| is_number(pool, it) || pool.is_bool(it)).collect()
    }

    pub(super) fn scalar_facts(
        &mut self,
        pool: &mut Pool,
        words: &[Words],
        round: Round,
        budget: &Budget,
    ) -> Option<Vec<Vec<Term>>> {
        let views = |(predicate, words): (usize, &Words)| {
            let mut views = IndexSet::<Term>::from_iter(self.scalars(pool, predicate));
            let elements = words.elements.iter().copied();
            let elements = elements.filter(|&it| is_number(pool, it) || pool.is_bool(it));
            for element in elements.take(MOST_ELEMENTS) {
                // An index such as `n / 2` is a number in its own right.
                let atoms = Linear::whole(pool, pool.args(element)[1]).multiples.into_keys();
                views.extend([element].into_iter().chain(atoms));
            }
            Vec::from_iter(views)
        };
        let views = words.iter().enumerate().map(views).collect();
        let abstraction = self.knowledge.through(pool, views);
        let mut guesses = Vec::new();
        for (predicate, words) in invariants::words(pool, &abstraction.system).iter().enumerate() {
            let mut vocabulary = words.vocabulary(pool, round);
            // Bounds are mostly enough, and read better than implications between comparisons.
            vocabulary
                .booleans
                .retain(|&it| round != Round::Plain || pool.as_variable(it).is_some());
            let mut guess = Guess::new(vocabulary);
            for state in self.samples(pool, &abstraction, predicate, SCALAR_SAMPLES) {
                guess.admit(pool, &state, true);
            }
            guesses.push(guess);
        }
        abstraction.weaken(self.context, pool, guesses, budget)
    }

    pub(super) fn shape_facts(
        &mut self,
        pool: &mut Pool,
        words: &[Words],
        degree: usize,
        budget: &Budget,
    ) -> Option<Vec<Vec<Term>>> {
        let index = self.knowledge.index;
        // For each predicate: the index and numbers, the elements at the index, and the ranges.
        let mut subjects: Vec<[Vec<Term>; 3]> = Vec::new();
        for (predicate, words) in words.iter().enumerate() {
            let mut numbers = self.scalars(pool, predicate);
            numbers.retain(|&it| *pool.sort(it) == Sort::Int);
            numbers.truncate(MOST_SCALARS);
            numbers.insert(0, index);
            let properties = Vec::from_iter(words.goals.iter().chain(&words.properties).copied());
            let written = Vec::from_iter(words.writes.iter().map(|it| it.0));
            let arrays = accesses(pool, &[written, properties].concat()).into_iter();
            let arrays: IndexSet<Term> = arrays.map(|it| pool.args(it)[0]).collect();
            let mut cells: Vec<Term> =
                arrays.into_iter().map(|it| pool.app(Op::Select, &[it, index])).collect();
            cells.retain(|&it| *pool.sort(it) == Sort::Int);
            cells.truncate(MOST_ELEMENTS);
            let cuts = self.cuts(pool, predicate, words.cuts.iter().copied(), MOST_CUTS, budget)?;
            let is_bounded = |&(low, high): &(usize, usize)| low > 0 && high + 1 < cuts.below.len();
            let ranges = cuts.pairs().filter(is_bounded).map(|it| cuts.within(pool, it)).collect();
            subjects.push([numbers, cells, ranges]);
        }
        let abstraction =
            self.knowledge.through(pool, subjects.iter().map(|it| it.concat()).collect());
        let limits = thresholds(
            pool,
            &pool.postorder(&Vec::from_iter(
                words.iter().flat_map(|it| it.goals.iter().chain(&it.properties)).copied(),
            )),
        );
        let mut guesses = Vec::new();
        for (predicate, [numbers, cells, _]) in subjects.iter().enumerate() {
            let parameters = &abstraction.system.predicates[predicate].parameters;
            let (all, ranges) = parameters.split_at(numbers.len() + cells.len());
            let mut guess = Guess::new(Vocabulary {
                numbers: all.to_vec(),
                thresholds: limits.clone(),
                cases: ranges.to_vec(),
                products: monomials(pool, &all[..numbers.len()], degree),
                ..Vocabulary::default()
            });
            for state in self.samples(pool, &abstraction, predicate, CELL_SAMPLES) {
                guess.admit(pool, &state, false);
            }
            guesses
                .push(AboutCells { guess, cells: all[numbers.len()..].iter().copied().collect() });
        }
        abstraction.weaken(self.context, pool, guesses, budget)
    }
}
