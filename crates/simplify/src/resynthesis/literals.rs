//! The atoms that a new formula may use, each with the shortest way to affirm and to deny it.

use entail_logic::{Pool, Reading, Term, TermMap, TermSet};
use indexmap::IndexMap;

use super::candidates::{joined_masks, observed, relatives};
use super::samples::Samples;
use super::shape::{Atoms, Shape};
use super::table::Table;
use crate::measure::{lightest, weight};
use crate::rewrite::atom_of;
use crate::terms::shortest_comparison;
use crate::{Rewriter, Shrinker, Style};

/// Where an atom comes from. Of two that serve alike, the earlier kind is taken.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    /// The user wrote it.
    Source,
    Observed,
    /// An earlier pass made it.
    Given,
    Related,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Spelled {
    pub term: Term,
    pub price: usize,
}

#[derive(Clone)]
pub(super) struct Literal {
    /// Denied, then affirmed.
    spellings: [Spelled; 2],
    /// Where it, or else an atom about the same symbols, first stands in the input.
    pub place: (usize, bool),
}

impl Literal {
    pub fn spelled(&self, positive: bool) -> Spelled {
        self.spellings[usize::from(positive)]
    }

    pub fn weight(&self) -> usize {
        (self.spellings[0].price + self.spellings[1].price) / 2
    }
}

pub(super) struct Vocabulary<'a> {
    shrinker: &'a Shrinker,
    reading: Reading,
    given: Vec<Term>,
    /// By their normal forms.
    known: IndexMap<Term, Literal>,
    /// For each term that was offered, the position of its atom, and its sign.
    offered: TermMap<Option<(usize, bool)>>,
    /// The positions of the given atoms and of their relatives.
    lasting: [Vec<usize>; 2],
}

/// The literals that the bits of a table's rows stand for.
pub(super) struct Columns {
    pub literals: Vec<Literal>,
    /// The given atoms and the literals, as shapes.
    pub shapes: TermMap<Shape>,
    /// That of each point.
    pub rows: Vec<(Atoms, bool)>,
    pub table: Table,
}

impl<'a> Vocabulary<'a> {
    pub fn new(
        pool: &mut Pool,
        shrinker: &'a Shrinker,
        reading: Reading,
        given: Vec<Term>,
        sources: &[Term],
    ) -> Self {
        let (known, offered, lasting) = Default::default();
        let mut words =
            Vocabulary { shrinker, reading, given: given.clone(), known, offered, lasting };
        let written: TermSet = pool.atoms(sources).into_iter().collect();
        let (written, made) = given.into_iter().partition(|atom| written.contains(atom));
        words.lasting[0] =
            [words.learn(pool, written, Origin::Source), words.learn(pool, made, Origin::Given)]
                .concat();
        let normal: Vec<Term> = words.known.keys().copied().collect();
        let atoms = pool.atoms(&normal);
        let relatives = [joined_masks(pool, &words.given), relatives(pool, &atoms), atoms].concat();
        words.lasting[1] = words.learn(pool, relatives, Origin::Related);
        words
    }

    fn learn(&mut self, pool: &mut Pool, atoms: Vec<Term>, origin: Origin) -> Vec<usize> {
        let position = |atom| {
            if !self.offered.contains_key(&atom) {
                let entry = self.entry(pool, atom, origin);
                self.offered.insert(atom, entry);
            }
            Some(self.offered[&atom]?.0)
        };
        atoms.into_iter().filter_map(position).collect()
    }

    fn entry(&mut self, pool: &mut Pool, atom: Term, origin: Origin) -> Option<(usize, bool)> {
        let normal = Rewriter::new(pool, Style::default()).rewrite(atom);
        let is_given = matches!(origin, Origin::Source | Origin::Given);
        let (key, positive) = match atom_of(pool, normal) {
            (key, _) if is_given && (key.as_bool().is_some() || pool.is_connective(key)) => {
                (atom, true)
            }
            (key, _) if key.as_bool().is_some() || pool.is_connective(key) => return None,
            signed => signed,
        };
        if origin != Origin::Source
            && let Some(position) = self.known.get_index_of(&key)
        {
            return Some((position, positive));
        }
        let earlier = self.known.get(&key).cloned();
        let spellings = [false, true].map(|sign| {
            let literal = if sign { key } else { pool.not(key) };
            let own = if sign == positive { atom } else { pool.opposite(atom) };
            let mut ways = vec![self.shrinker.polish(pool, literal), own];
            if is_given && sign == positive {
                ways.reverse();
            }
            ways.splice(0..0, earlier.iter().map(|it| it.spelled(sign).term));
            let term = lightest(pool, self.reading, ways[0], ways);
            let term = shortest_comparison(pool, self.reading, term, 1);
            Spelled { term, price: weight(pool, self.reading, term) + origin as usize }
        });
        let symbols = pool.symbols(&[atom]);
        let is_akin = |&other: &Term| pool.symbols(&[other]) == symbols;
        let own_place = self.given.iter().position(|&other| other == atom);
        let place = own_place.or_else(|| self.given.iter().position(is_akin));
        let place = (place.unwrap_or(self.given.len()), own_place.is_none());
        let place = earlier.map_or(place, |it| it.place);
        Some((self.known.insert_full(key, Literal { spellings, place }).0, positive))
    }

    /// `None` if the atoms that fit cannot tell the samples apart.
    pub fn columns(&mut self, pool: &mut Pool, samples: &mut Samples) -> Option<Columns> {
        let observed = observed(pool, &self.given.clone(), samples);
        let observed = self.learn(pool, observed, Origin::Observed);
        let wanted = self.lasting[0].iter().chain(&observed).chain(&self.lasting[1]);
        let mut rows: Vec<(Atoms, bool)> = samples.points.iter().map(|it| (0, it.truth)).collect();
        let mut literals: IndexMap<usize, Literal> = IndexMap::new();
        for &position in wanted {
            let (literal, bit) = (&self.known[position], literals.len());
            if literals.contains_key(&position) || bit == Atoms::BITS as usize {
                continue;
            }
            let truths = samples
                .points
                .iter_mut()
                .map(|it| it.values.truth(pool, literal.spelled(true).term));
            if let Some(truths) = truths.collect::<Option<Vec<bool>>>() {
                rows.iter_mut().zip(truths).for_each(|(row, it)| row.0 |= Atoms::from(it) << bit);
                literals.insert(position, literal.clone());
            }
        }
        let given = self.given.iter().filter_map(|&atom| {
            let (position, positive) = self.offered[&atom]?;
            Some((atom, Shape::Atom(literals.get_index_of(&position)?).signed(positive)))
        });
        let spelled = literals.values().enumerate().flat_map(|(bit, literal)| {
            [false, true].map(|sign| (literal.spelled(sign).term, Shape::Atom(bit).signed(sign)))
        });
        let mut shapes = TermMap::default();
        for (term, shape) in given.chain(spelled) {
            shapes.extend([(pool.opposite(term), shape.clone().signed(false)), (term, shape)]);
        }
        let table: Table = rows.iter().copied().collect();
        let is_apart = table.on.iter().all(|row| table.off.binary_search(row).is_err());
        is_apart.then(|| Columns {
            literals: literals.into_values().collect(),
            shapes,
            rows,
            table,
        })
    }
}

/// The atoms without those that only respell an earlier one, or its negation.
pub(super) fn distinct(pool: &mut Pool, mut atoms: Vec<Term>) -> Vec<Term> {
    let (mut rewriter, mut seen) = (Rewriter::new(pool, Style::default()), TermSet::default());
    atoms.retain(|&atom| {
        let normal = rewriter.rewrite(atom);
        seen.insert(atom_of(rewriter.pool, normal).0)
    });
    atoms
}
