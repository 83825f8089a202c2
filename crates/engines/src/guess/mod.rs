//! Guesses at invariants: the strongest facts of a few shapes that all sampled states satisfy.
//!
//! Each further sample only weakens the guess, and can do so only finitely often. So `houdini`,
//! which feeds it the counterexamples to its induction, ends at an inductive guess.

mod affine;
mod clauses;
pub(crate) mod houdini;
mod ranges;
mod shapes;

use std::collections::BTreeMap;

use clauses::Clauses;
use entail_logic::{Bits, Evaluator, Model, Op, Pool, Sort, Term, TermSet, Value};
use num_rational::BigRational;
pub(crate) use shapes::monomials;
use shapes::{Point, Shapes};

use crate::cube;

/// What the facts may speak of. Terms come in order of relevance.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Vocabulary {
    /// For constants, equivalences and implications.
    pub booleans: Vec<Term>,
    /// For linear equations, bounds and remainders.
    pub numbers: Vec<Term>,
    /// So many of the numbers also get bounds on their differences.
    pub paired: usize,
    /// Where bounds are likely to lie.
    pub thresholds: Vec<BigRational>,
    /// The facts about numbers are also guessed for each of these cases alone.
    pub cases: Vec<Term>,
    /// And for each combination of these terms' values.
    pub modes: Vec<Term>,
    /// Further numbers, for bounds and remainders only.
    pub measures: Vec<Term>,
    /// Further terms for equations, from [`monomials`].
    pub products: Vec<Vec<usize>>,
}

#[derive(Clone)]
pub(crate) struct Guess {
    vocabulary: Vocabulary,
    clauses: Clauses,
    /// Each condition, `true` first, with its facts once a sample has fallen in it.
    cases: Vec<(Term, Option<Shapes>)>,
    /// For each combination of the modes' values that a sample had.
    modes: BTreeMap<Vec<Value>, Shapes>,
    /// Shown to be false. The shapes round their numbers, so they might propose one again.
    refuted: TermSet,
}

/// Bit-vectors count as signed.
pub(crate) fn number(value: &Value) -> Option<BigRational> {
    value.as_bits().map(|bits| bits.signed().into()).or_else(|| value.to_rational())
}

/// For random runs: the number in this sort, and any value where that has none.
pub(crate) fn value_near(sort: &Sort, number: BigRational, random: &mut fastrand::Rng) -> Value {
    match *sort {
        Sort::Bool => Value::Bool(random.bool()),
        Sort::Int => Value::Int(number.to_integer()),
        Sort::Real => Value::Real(number),
        Sort::BitVec(width) => Value::Bits(Bits::wrapping(width, &number.to_integer())),
        _ => Value::default_of(sort),
    }
}

pub fn is_number(pool: &Pool, term: Term) -> bool {
    pool.sort(term).is_numeric() || pool.sort(term).width().is_some_and(|width| width > 1)
}

/// A comparison of numbers.
pub fn is_comparison(pool: &Pool, term: Term) -> bool {
    let op = pool.op(term);
    (op == Op::Eq || op.negated().is_some()) && is_number(pool, pool.args(term)[0])
}

fn literal(pool: &mut Pool, sort: &Sort, value: &BigRational) -> Term {
    match sort {
        Sort::Real => pool.literal(Value::Real(value.clone())),
        _ => pool.number(sort, value.to_integer()),
    }
}

impl Guess {
    /// Starts as `false`.
    pub fn new(vocabulary: Vocabulary) -> Guess {
        let conditions = [Term::TRUE].into_iter().chain(vocabulary.cases.iter().copied());
        Guess {
            cases: conditions.map(|condition| (condition, None)).collect(),
            modes: BTreeMap::new(),
            clauses: Clauses::new(vocabulary.booleans.len()),
            vocabulary,
            refuted: TermSet::default(),
        }
    }

    /// A bound moves just as far as a `reachable` state needs, and otherwise to the next threshold.
    pub fn admit(&mut self, pool: &Pool, state: &Model, reachable: bool) {
        let state = &mut Evaluator::new(state);
        let words = &self.vocabulary;
        let truths = words.booleans.iter().map(|&term| state.truth(pool, term) == Some(true));
        self.clauses.admit(&truths.collect::<Vec<_>>());
        let point = Point::of(pool, words, state);
        for (condition, shapes) in &mut self.cases {
            if state.truth(pool, *condition) != Some(false) {
                shapes
                    .get_or_insert_with(|| Shapes::at(pool, words, &point))
                    .admit(&point, reachable);
            }
        }
        if let Some(mode) = cube::values(pool, state, &words.modes).filter(|mode| !mode.is_empty())
        {
            let shapes =
                self.modes.entry(mode).or_insert_with(|| Shapes::at(pool, words, &point).coarse());
            shapes.admit(&point, false);
        }
    }
}

impl houdini::Candidates for Guess {
    fn refute(&mut self, pool: &Pool, states: &[Model], facts: &[Term]) -> bool {
        let (known, mut first) = (self.refuted.len(), Evaluator::new(&states[0]));
        self.refuted.extend(facts.iter().filter(|&&fact| first.truth(pool, fact) != Some(true)));
        states.iter().for_each(|state| self.admit(pool, state, false));
        self.refuted.len() > known
    }

    fn facts(&mut self, pool: &mut Pool) -> Vec<Term> {
        let words = &self.vocabulary;
        if self.cases[0].1.is_none() {
            return vec![Term::FALSE];
        }
        let mut facts = self.clauses.facts(pool, &words.booleans);
        let modes: Vec<Term> =
            self.modes.keys().map(|mode| cube::point(pool, &words.modes, mode)).collect();
        if !modes.is_empty() {
            facts.push(pool.or(modes.iter().copied()));
        }
        let cases = self.cases.iter_mut().map(|(condition, shapes)| (*condition, shapes.as_mut()));
        let mut always = TermSet::default();
        for (condition, shapes) in
            cases.chain(modes.into_iter().zip(self.modes.values_mut().map(Some)))
        {
            let Some(shapes) = shapes else {
                facts.push(pool.not(condition));
                continue;
            };
            let mut found = shapes.facts(pool, words);
            found.retain(|fact| !always.contains(fact));
            if condition == Term::TRUE {
                always.extend(&found);
            }
            facts.extend(found.into_iter().map(|fact| pool.implies(condition, fact)));
        }
        let mut seen = TermSet::default();
        facts.retain(|&fact| {
            fact != Term::TRUE && !self.refuted.contains(&fact) && seen.insert(fact)
        });
        facts
    }
}

/// The first constants among the terms, each with its neighbours.
pub(crate) fn thresholds(pool: &Pool, terms: &[Term]) -> Vec<BigRational> {
    const MOST_CONSTANTS: usize = 12;
    let constants = terms.iter().filter_map(|&term| number(pool.value(term)?)).take(MOST_CONSTANTS);
    let one = BigRational::from_integer(1.into());
    let mut all: Vec<_> = constants.flat_map(|at| [&at - &one, &at + &one, at]).collect();
    all.sort();
    all.dedup();
    all
}
