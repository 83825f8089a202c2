//! The facts about numbers in one case: equations, polynomial ones too, and ranges.

use entail_logic::{Evaluator, Model, Op, Pool, Term};
use num_rational::BigRational;

use super::affine::Affine;
use super::ranges::Ranges;
use super::{Vocabulary, number};

const MOST_MONOMIALS: usize = 84;

/// A sample's values.
pub(super) struct Point {
    with_products: Vec<BigRational>,
    with_measures: Vec<BigRational>,
}

#[derive(Clone)]
pub(super) struct Shapes {
    affine: Affine,
    ranges: Ranges,
    /// Since the last sample.
    facts: Option<Vec<Term>>,
}

impl Point {
    pub fn of(pool: &Pool, words: &Vocabulary, state: &mut Evaluator<&Model>) -> Point {
        let value = |&term: &Term| state.value(pool, term).and_then(number).unwrap_or_default();
        let values: Vec<BigRational> =
            words.numbers.iter().chain(&words.measures).map(value).collect();
        let products = words.products.iter().map(|all| all.iter().map(|&at| &values[at]).product());
        let with_products = values[..words.numbers.len()].iter().cloned().chain(products).collect();
        Point { with_products, with_measures: values }
    }
}

impl Shapes {
    pub fn at(pool: &Pool, words: &Vocabulary, point: &Point) -> Shapes {
        let firsts = words.products.iter().map(|factors| &words.numbers[factors[0]]);
        let sorts = words.numbers.iter().chain(firsts).map(|&term| pool.sort(term).clone());
        Shapes {
            affine: Affine::at(sorts, &point.with_products),
            ranges: Ranges::at(pool, words, &point.with_measures),
            facts: None,
        }
    }

    pub fn coarse(mut self) -> Shapes {
        self.ranges.coarsen();
        self
    }

    pub fn admit(&mut self, point: &Point, reachable: bool) {
        self.affine.admit(&point.with_products);
        self.ranges.admit(&point.with_measures, reachable);
        self.facts = None;
    }

    pub fn facts(&mut self, pool: &mut Pool, words: &Vocabulary) -> Vec<Term> {
        let facts = self.facts.get_or_insert_with(|| {
            let mut terms = words.numbers.clone();
            for factors in &words.products {
                let factors: Vec<Term> = factors.iter().map(|&at| words.numbers[at]).collect();
                let times = if pool.sort(factors[0]).is_numeric() { Op::Mul } else { Op::BvMul };
                terms.push(pool.app(times, &factors));
            }
            // An equation whose last term is a multiple of another's follows from those before it.
            let factors = |at: usize| match at.checked_sub(words.numbers.len()) {
                Some(product) => words.products[product].clone(),
                None => vec![at],
            };
            let lasts: Vec<Vec<usize>> = self.affine.last_terms().map(factors).collect();
            let is_new = |last: usize| {
                last < words.numbers.len()
                    || !lasts.iter().any(|other| divides(other, &factors(last)))
            };
            let mut facts = self.affine.facts(pool, &terms, is_new);
            facts.extend(self.ranges.facts(pool, &[&words.numbers[..], &words.measures].concat()));
            facts
        });
        facts.clone()
    }
}

/// Properly. Both are sorted.
fn divides(part: &[usize], whole: &[usize]) -> bool {
    let mut rest = whole.iter();
    part.len() < whole.len() && part.iter().all(|factor| rest.any(|other| other == factor))
}

/// The products of numbers of one sort, as sorted positions, the lowest degrees first.
pub(crate) fn monomials(pool: &Pool, numbers: &[Term], degree: usize) -> Vec<Vec<usize>> {
    let mut all: Vec<Vec<usize>> = (0..numbers.len()).map(|at| vec![at]).collect();
    let mut position = 0;
    while let Some(factors) = all.get(position).filter(|factors| factors.len() < degree).cloned() {
        let alike =
            (0..=factors[0]).filter(|&at| pool.sort(numbers[at]) == pool.sort(numbers[factors[0]]));
        all.extend(alike.map(|at| [&[at], &factors[..]].concat()));
        position += 1;
    }
    all.into_iter().take(MOST_MONOMIALS).skip(numbers.len()).collect()
}
