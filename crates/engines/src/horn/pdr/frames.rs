//! The lemmas. Frame `n` is those of level `n` or above; frame 0 is `false`.
//!
//! Each lemma follows, by one use of a clause, from the frame below its level. Frames only get
//! stronger, so that stays true however late a worker's answer comes.

use std::collections::BTreeMap;

use super::messages::{ANY_HEIGHT, Cube, Lemma, Level, Update};

/// Fewer lemmas are not worth minimising.
const FEW: usize = 16;

pub(super) struct Frames {
    /// By predicate, then by number.
    lemmas: Vec<BTreeMap<usize, Lemma>>,
    /// For each predicate, how many it had when it was last minimised.
    minimised_at: Vec<usize>,
    pub learned: u64,
    pub dropped: u64,
}

pub(super) fn subsumes(stronger: &Lemma, weaker: &Lemma) -> bool {
    stronger.level >= weaker.level
        && stronger.cube.len() <= weaker.cube.len()
        && stronger.cube.iter().all(|literal| weaker.cube.binary_search(literal).is_ok())
}

impl Frames {
    pub fn new(predicates: usize) -> Frames {
        let (lemmas, minimised_at) = (vec![BTreeMap::new(); predicates], vec![0; predicates]);
        Frames { lemmas, minimised_at, learned: 0, dropped: 0 }
    }

    pub fn get(&self, predicate: usize, number: usize) -> Option<&Lemma> {
        self.lemmas[predicate].get(&number)
    }

    pub fn all(&self) -> impl Iterator<Item = (usize, &Lemma)> {
        self.lemmas.iter().flatten().map(|(&number, lemma)| (number, lemma))
    }

    pub fn invariant(&self, predicate: usize) -> impl Iterator<Item = &Cube> {
        let lemmas = self.lemmas[predicate].values();
        lemmas.filter(|lemma| lemma.level == ANY_HEIGHT).map(|lemma| &lemma.cube)
    }

    pub fn cover(&self, goal: &Lemma) -> bool {
        self.lemmas[goal.predicate].values().any(|lemma| subsumes(lemma, goal))
    }

    /// Its number, unless it says nothing new.
    pub fn add(&mut self, lemma: Lemma, log: &mut Vec<Update>) -> Option<usize> {
        if self.cover(&lemma) {
            return None;
        }
        let known = &mut self.lemmas[lemma.predicate];
        let mut number = None;
        for (old, weaker) in known.extract_if(.., |_, weaker| subsumes(&lemma, weaker)) {
            if weaker.cube == lemma.cube {
                number = Some(old);
            } else {
                self.dropped += 1;
                log.push(Update::Dropped { predicate: lemma.predicate, lemma: old });
            }
        }
        self.learned += u64::from(number.is_none());
        let number = number.unwrap_or(self.learned as usize);
        known.insert(number, lemma.clone());
        log.push(Update::Lemma(number, lemma));
        Some(number)
    }

    /// Drops a lemma that the others imply at this level, unless it has risen since.
    pub fn drop(&mut self, predicate: usize, number: usize, level: Level, log: &mut Vec<Update>) {
        if self.get(predicate, number).is_some_and(|lemma| lemma.level == level) {
            self.lemmas[predicate].remove(&number);
            self.minimised_at[predicate] = self.lemmas[predicate].len();
            self.dropped += 1;
            log.push(Update::Dropped { predicate, lemma: number });
        }
    }

    /// A predicate whose lemmas have doubled since it was last given out here.
    pub fn crowded(&mut self) -> Option<usize> {
        let count = |predicate: usize| self.lemmas[predicate].len();
        let crowded =
            (0..self.lemmas.len()).find(|&p| count(p) >= FEW.max(2 * self.minimised_at[p]))?;
        self.minimised_at[crowded] = count(crowded);
        Some(crowded)
    }

    /// A level with no lemma of its own has the frame of the next, which is therefore inductive.
    pub fn promote_inductive(&mut self, log: &mut Vec<Update>) {
        let mut levels: Vec<Level> = self.all().map(|(_, lemma)| lemma.level).collect();
        levels.sort_unstable();
        levels.dedup();
        let gap = (1..)
            .zip(&levels)
            .find(|(level, used)| level != *used)
            .map_or(ANY_HEIGHT, |(gap, _)| gap);
        let above = self.all().filter(|(_, lemma)| (gap..ANY_HEIGHT).contains(&lemma.level));
        for lemma in above.map(|(_, lemma)| lemma.clone()).collect::<Vec<_>>() {
            self.add(Lemma { level: ANY_HEIGHT, ..lemma }, log);
        }
    }
}
