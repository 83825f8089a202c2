//! A worker's copy of the lemmas and facts, as terms.

use std::collections::BTreeMap;

use entail_logic::{Pool, Term, TermMap};
use rustc_hash::FxHashMap;

use crate::horn::pdr::messages::{Cube, Level, Update};
use crate::wire;

pub(super) struct KnownLemma {
    pub number: usize,
    /// The negated cube.
    pub formula: Term,
    pub level: Level,
}

pub(super) struct Knowledge {
    /// Counts the changes to lemmas.
    pub stamp: u64,
    /// By predicate, then by the stamp of the last change.
    lemmas: Vec<BTreeMap<u64, KnownLemma>>,
    stamps: FxHashMap<usize, u64>,
    /// By predicate, each with its number.
    pub facts: Vec<Vec<(usize, Term)>>,
    fact_count: usize,
    terms: FxHashMap<String, Term>,
    texts: TermMap<String>,
}

impl Knowledge {
    pub fn new(predicates: usize) -> Knowledge {
        let (stamps, terms, texts) = Default::default();
        let (lemmas, facts) = (0..predicates).map(|_| (BTreeMap::new(), Vec::new())).unzip();
        Knowledge { stamp: 0, lemmas, stamps, facts, fact_count: 0, terms, texts }
    }

    pub fn update(&mut self, pool: &mut Pool, update: Update) {
        match update {
            Update::Lemma(number, lemma) => {
                let cube = self.conjunction(pool, &lemma.cube);
                let (formula, lemmas) = (pool.not(cube), &mut self.lemmas[lemma.predicate]);
                self.stamp += 1;
                self.stamps.insert(number, self.stamp).map(|old| lemmas.remove(&old));
                lemmas.insert(self.stamp, KnownLemma { number, formula, level: lemma.level });
            }
            Update::Dropped { predicate, lemma } => {
                self.stamps.remove(&lemma).map(|old| self.lemmas[predicate].remove(&old));
            }
            Update::Fact(fact) => {
                let cube = self.conjunction(pool, &fact.cube);
                self.facts[fact.predicate].push((self.fact_count, cube));
                self.fact_count += 1;
            }
        }
    }

    pub fn lemmas_since(&self, predicate: usize, stamp: u64) -> impl Iterator<Item = &KnownLemma> {
        self.lemmas[predicate].range(stamp + 1..).map(|(_, lemma)| lemma)
    }

    pub fn conjunction(&mut self, pool: &mut Pool, cube: &Cube) -> Term {
        let literals = self.decode(pool, cube);
        pool.and(literals)
    }

    /// A literal that cannot be read is taken as false, which makes a lemma or a fact say nothing.
    pub fn decode(&mut self, pool: &mut Pool, cube: &Cube) -> Vec<Term> {
        let literal = |text: &String| {
            self.terms.get(text).copied().unwrap_or_else(|| {
                let term = wire::term(pool, text).unwrap_or(Term::FALSE);
                self.terms.insert(text.clone(), term);
                self.texts.entry(term).or_insert_with(|| text.clone());
                term
            })
        };
        cube.iter().map(literal).collect()
    }

    pub fn encode(&mut self, pool: &Pool, literals: &[Term]) -> Cube {
        let text = |&literal: &Term| {
            let text = self
                .texts
                .entry(literal)
                .or_insert_with(|| wire::encode(pool, &[literal]).remove(0));
            self.terms.entry(text.clone()).or_insert(literal);
            text.clone()
        };
        let mut cube: Cube = literals.iter().map(text).collect();
        cube.sort_unstable();
        cube
    }
}
