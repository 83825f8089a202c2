//! From a blocked cube to lemmas that block more, and for longer.
//!
//! Dropping literals only gives clauses over the cube's own atoms. Adding two bounds and moving a
//! bound find the new atoms that an interpolating solver would.

use entail_logic::{Evaluator, Term};
use entail_solver::SolverModel;
use num_rational::BigRational;
use num_traits::{One, Signed};

use super::Attempt;
use super::rules::Query;
use crate::cube::Inequality;
use crate::horn::pdr::messages::{ANY_HEIGHT, Lemma, Level};

/// Questions spent on sums for one lemma, and on moving one bound.
const SUMS_TRIED: usize = 8;
const MOVES_TRIED: usize = 3;

struct Generaliser<'q, 'a> {
    query: &'q mut Query<'a>,
    level: Level,
    /// Values that a clause derives from the frame. No blocked cube is likely to have one.
    samples: Vec<Evaluator<SolverModel>>,
}

impl Query<'_> {
    /// Call this right after the cube was found to be blocked.
    pub(super) fn generalise(
        &mut self,
        cube: &[Term],
        level: Level,
        frontier: Level,
    ) -> Attempt<Vec<Lemma>> {
        let core = self.core(cube);
        let mut generaliser = Generaliser { query: self, level, samples: Vec::new() };
        let plain = generaliser.drop_literals(core)?;
        let summed = generaliser.add_bounds(plain.clone())?;
        let mut lemmas = vec![generaliser.raise(&summed, frontier)?];
        let level_of_sum = lemmas[0].level;
        // A stronger lemma can be the less inductive one, so each is kept that gets further.
        if summed != plain && level_of_sum != ANY_HEIGHT {
            let lemma = generaliser.raise(&plain, frontier)?;
            lemmas.extend((lemma.level > level_of_sum).then_some(lemma));
        }
        if level_of_sum > level {
            (generaliser.level, generaliser.samples) = (level_of_sum, Vec::new());
        }
        let moved = generaliser.move_bounds(summed.clone())?;
        if moved != summed {
            let lemma = generaliser.raise(&moved, frontier)?;
            if lemma.level == ANY_HEIGHT {
                lemmas.remove(0);
            }
            lemmas.push(lemma);
        }
        Ok(lemmas)
    }
}

impl Generaliser<'_, '_> {
    /// The literals that suffice, if the cube is blocked by induction relative to the frame below.
    fn blocked(
        &mut self,
        cube: &[Term],
        level: Level,
    ) -> Attempt<Result<Vec<Term>, Evaluator<SolverModel>>> {
        let query = &mut *self.query;
        let whole = query.pool.and(cube.iter().copied());
        let hypothesis = query.excluded(query.rules.predicate, whole);
        let frame = if level == ANY_HEIGHT { level } else { level - 1 };
        let found = query.derive(&[&[hypothesis], cube].concat(), frame, 0)?;
        Ok(found.map_or_else(|| Ok(query.core(cube)), Err))
    }

    fn attempt(&mut self, cube: &[Term]) -> Attempt<Option<Vec<Term>>> {
        Ok(self.blocked(cube, self.level)?.map_err(|sample| self.samples.push(sample)).ok())
    }

    fn drop_literals(&mut self, mut cube: Vec<Term>) -> Attempt<Vec<Term>> {
        for spare in cube.clone() {
            if cube.len() > 1 && cube.contains(&spare) {
                cube = self.attempt(&without(&cube, &[spare]))?.unwrap_or(cube);
            }
        }
        Ok(cube)
    }

    /// For each sample that satisfies the `rest`, by how much it exceeds each bound.
    fn excesses<const N: usize>(
        &mut self,
        rest: &[Term],
        bounds: [&Inequality; N],
    ) -> Vec<Vec<BigRational>> {
        let pool = &*self.query.pool;
        let excesses = |sample: &mut Evaluator<SolverModel>| {
            rest.iter().all(|&literal| sample.truth(pool, literal) == Some(true)).then_some(())?;
            bounds.iter().map(|bound| bound.excess(pool, sample)).collect()
        };
        self.samples.iter_mut().filter_map(excesses).collect()
    }

    /// Replaces two bounds by a weighted sum of them, for as long as the cube stays blocked.
    fn add_bounds(&mut self, mut cube: Vec<Term>) -> Attempt<Vec<Term>> {
        let mut tried = Vec::new();
        while tried.len() < SUMS_TRIED
            && let Some(candidate) =
                self.sums(&cube).into_iter().find(|candidate| !tried.contains(candidate))
        {
            cube = self.attempt(&candidate)?.unwrap_or(cube);
            tried.push(candidate);
        }
        Ok(cube)
    }

    /// The cubes with a sum for two bounds that no sample is in, those with the fewest terms first.
    fn sums(&mut self, cube: &[Term]) -> Vec<Vec<Term>> {
        let bounds: Vec<(Term, Inequality)> = cube
            .iter()
            .filter_map(|&literal| Some((literal, Inequality::of(self.query.pool, literal)?)))
            .collect();
        let mut found = Vec::new();
        for (position, (first, a)) in bounds.iter().enumerate() {
            for (second, b) in &bounds[..position] {
                let mut rest = without(cube, &[*first, *second]);
                let excesses = self.excesses(&rest, [a, b]);
                let separates = |weight: &BigRational| {
                    excesses.iter().all(|excess| (&excess[0] + weight * &excess[1]).is_positive())
                };
                let sum = weights(a, b)
                    .into_iter()
                    .filter(separates)
                    .find_map(|weight| a.plus(b, &weight));
                if let Some(sum) = sum {
                    rest.push(sum.term(self.query.pool));
                    found.push((sum.multiples.len(), rest));
                }
            }
        }
        found.sort_by_key(|(terms, _)| *terms);
        found.into_iter().map(|(_, cube)| cube).collect()
    }

    /// Loosens each bound up to the nearest value that can be derived.
    fn move_bounds(&mut self, mut cube: Vec<Term>) -> Attempt<Vec<Term>> {
        for literal in cube.clone() {
            let Some(bound) =
                Inequality::of(self.query.pool, literal).filter(|_| cube.contains(&literal))
            else {
                continue;
            };
            let rest = without(&cube, &[literal]);
            if self.excesses(&rest, [&bound]).is_empty()
                && let Some(core) = self.attempt(&rest)?
            {
                cube = core;
                continue;
            }
            for _ in 0..MOVES_TRIED {
                let nearest = self.excesses(&rest, [&bound]).into_iter().flatten().min();
                let moved = nearest
                    .map(|excess| bound.up_to(&excess))
                    .filter(|moved| moved.limit > bound.limit);
                let Some(moved) = moved.map(|moved| moved.term(self.query.pool)) else { break };
                if let Some(core) = self.attempt(&[&rest[..], &[moved]].concat())? {
                    cube = core;
                    break;
                }
            }
        }
        Ok(cube)
    }

    /// The cube's lemma, at the highest level that it has up to just past the frontier.
    fn raise(&mut self, cube: &[Term], frontier: Level) -> Attempt<Lemma> {
        let mut level = self.level;
        while level <= frontier && self.blocked(cube, level + 1)?.is_ok() {
            let is_inductive = level == self.level && self.blocked(cube, ANY_HEIGHT)?.is_ok();
            level = if is_inductive { ANY_HEIGHT } else { level + 1 };
        }
        let query = &mut *self.query;
        Ok(Lemma {
            predicate: query.rules.predicate,
            cube: query.knowledge.encode(query.pool, cube),
            level,
        })
    }
}

fn without(cube: &[Term], literals: &[Term]) -> Vec<Term> {
    cube.iter().copied().filter(|literal| !literals.contains(literal)).collect()
}

/// Weights for the second bound: those that cancel a term, then small ones.
fn weights(a: &Inequality, b: &Inequality) -> Vec<BigRational> {
    let ratio = |(term, factor): (&Term, &num_bigint::BigInt)| {
        Some(BigRational::new(-factor, b.multiples.get(term)?.clone()))
    };
    let cancelling = a.multiples.iter().filter_map(ratio).filter(Signed::is_positive);
    let small = (2..=3).map(|n| BigRational::from_integer(n.into())).flat_map(|n| [n.recip(), n]);
    cancelling.chain([BigRational::one()]).chain(small).collect()
}
