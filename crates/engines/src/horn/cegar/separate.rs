//! An interpolant: formulas that follow from what comes before a point of a spurious path, and that
//! rule out what comes after it.
//!
//! Candidates are tried from the most general to the most particular, until those that follow
//! suffice. The last resort needs no theory: it rules out the rest cube by cube.

use entail_logic::{Evaluator, Op, Pool, Term, TermSet};
use entail_solver::{Budget, Solver, SolverModel};

use super::post::implied;
use super::{BEYOND_EVALUATION, candidates, is_satisfiable};
use crate::horn::needed::core;
use crate::plans::share;
use crate::{Stop, cube, interpolation};

const MOST_INEQUALITIES: usize = 4;
const MOST_CUBES: usize = 24;
const SMALL_CORE: usize = 40;
const NO_PREDICATE: Stop = Stop::Incomplete("no predicates were found to rule out a spurious path");

/// Two formulas that contradict each other.
pub(super) struct Cut {
    pub before: Term,
    pub after: Term,
    /// The variables that both have.
    pub shared: Vec<Term>,
    /// Over those: the predicates so far, and the clauses' own comparisons.
    pub known: Vec<Term>,
    pub guards: Vec<Term>,
}

/// One solver for each side of a cut.
pub(super) struct Separator {
    pub before: Solver,
    pub after: Solver,
}

struct Attempt<'a> {
    solvers: &'a mut Separator,
    cut: &'a Cut,
    budget: &'a Budget,
    /// Of `before`.
    model: Evaluator<SolverModel>,
    /// What follows from `before`, the most welcome first.
    facts: Vec<Term>,
}

impl Separator {
    /// The conjuncts of an interpolant. `constants` are the values that the clauses mention.
    pub fn separate(
        &mut self,
        pool: &mut Pool,
        cut: &Cut,
        constants: &TermSet,
        budget: &Budget,
    ) -> Result<Vec<Term>, Stop> {
        for (solver, side) in [(&mut self.before, cut.before), (&mut self.after, cut.after)] {
            solver.push();
            solver.assert(pool, side);
        }
        let found = if !is_satisfiable(&mut self.after, pool, &[], budget)? {
            Vec::new()
        } else if !is_satisfiable(&mut self.before, pool, &[], budget)? {
            vec![Term::FALSE]
        } else {
            let model = Evaluator::new(self.before.model().ok_or(BEYOND_EVALUATION)?);
            let mut attempt = Attempt { solvers: self, cut, budget, model, facts: Vec::new() };
            attempt.gather(pool, constants)?;
            attempt.fewest(pool)?
        };
        self.before.pop();
        self.after.pop();
        Ok(found)
    }
}

impl Attempt<'_> {
    fn gather(&mut self, pool: &mut Pool, constants: &TermSet) -> Result<(), Stop> {
        let Cut { before, shared, known, guards, .. } = self.cut;
        if self.offer(pool, known.clone())? {
            return Ok(());
        }
        let mut plain = candidates::plain(pool, &mut self.model, shared, constants);
        plain.extend(guards);
        if self.offer(pool, plain)? {
            return Ok(());
        }
        let lemma = self.lemma(pool)?;
        if lemma.len() == 1 && self.accept(pool, lemma)? {
            return Ok(());
        }
        for _ in 0..MOST_INEQUALITIES {
            let (Some(inequality), count) = (self.by_farkas(pool), self.facts.len()) else { break };
            if self.offer(pool, vec![inequality])? {
                return Ok(());
            } else if self.facts.len() == count {
                break;
            }
        }
        let strongest = cube::project(pool, &mut self.model, *before, shared).unwrap_or_default();
        let (bounds, mut relations): (Vec<Term>, Vec<Term>) = with_equations(pool, strongest)
            .into_iter()
            .partition(|&it| pool.constants(&[it]).len() == 1);
        relations.extend(candidates::differences(pool, &mut self.model, shared));
        if self.offer(pool, relations)? || self.offer(pool, bounds)? {
            return Ok(());
        }
        for _ in 0..MOST_CUBES {
            let lemma = self.lemma(pool)?;
            if self.accept(pool, lemma)? {
                return Ok(());
            }
        }
        Err(NO_PREDICATE)
    }

    /// Keeps each candidate or its negation, if that follows. True once the facts suffice.
    fn offer(&mut self, pool: &mut Pool, candidates: Vec<Term>) -> Result<bool, Stop> {
        let mut literals = Vec::new();
        for candidate in candidates {
            let Some(holds) = self.model.truth(pool, candidate) else { continue };
            let literal = if holds { candidate } else { pool.not(candidate) };
            if !self.facts.contains(&literal) && !literals.contains(&literal) {
                literals.push(literal);
            }
        }
        let sure =
            implied(&mut self.solvers.before, pool, self.cut.before, &literals, self.budget)?;
        self.facts.extend(literals.into_iter().zip(sure).filter(|it| it.1).map(|it| it.0));
        self.suffices(pool)
    }

    /// Keeps that not all of these hold. True once the facts suffice.
    fn accept(&mut self, pool: &mut Pool, cube: Vec<Term>) -> Result<bool, Stop> {
        let cube = pool.and(cube);
        self.facts.push(pool.not(cube));
        self.suffices(pool)
    }

    fn suffices(&mut self, pool: &Pool) -> Result<bool, Stop> {
        Ok(!is_satisfiable(&mut self.solvers.after, pool, &self.facts, self.budget)?)
    }

    /// Literals that never hold together before the cut, and that the last model of `after` has.
    fn lemma(&mut self, pool: &mut Pool) -> Result<Vec<Term>, Stop> {
        let (Cut { after, shared, .. }, budget) = (self.cut, self.budget);
        let model = &mut Evaluator::new(self.solvers.after.model().ok_or(BEYOND_EVALUATION)?);
        let cube = cube::project(pool, model, *after, shared).ok_or(BEYOND_EVALUATION)?;
        let cube = with_equations(pool, cube);
        let trying = &budget.share(share::SMALLER_CORE);
        core(&mut self.solvers.before, pool, &cube, SMALL_CORE, [budget, trying])
            .ok_or(NO_PREDICATE)
    }

    /// An inequality between the cases that the last models of the two sides are in.
    fn by_farkas(&mut self, pool: &mut Pool) -> Option<Term> {
        let model = &mut Evaluator::new(self.solvers.after.model()?);
        let after = cube::implicant(pool, model, self.cut.after)?;
        let before = cube::implicant(pool, &mut self.model, self.cut.before)?;
        let inequality = interpolation::of_cubes(pool, &before, &after)?;
        let is_shared = |it: &Term| self.cut.shared.contains(it);
        pool.constants(&[inequality]).iter().all(is_shared).then_some(inequality)
    }

    /// Does without the least welcome facts first.
    fn fewest(mut self, pool: &Pool) -> Result<Vec<Term>, Stop> {
        let mut needed = Vec::new();
        while let Some(fact) = self.facts.pop() {
            let others = [&self.facts[..], &needed].concat();
            if is_satisfiable(&mut self.solvers.after, pool, &others, self.budget)? {
                needed.push(fact);
            } else {
                let core = self.solvers.after.core();
                let last = self.facts.iter().rposition(|it| core.contains(it));
                self.facts.truncate(last.map_or(0, |last| last + 1));
            }
        }
        needed.reverse();
        Ok(needed)
    }
}

/// A projection has two signed bounds for an equation of bit-vectors. Either alone wraps around,
/// and so is a poor predicate.
fn with_equations(pool: &mut Pool, cube: Vec<Term>) -> Vec<Term> {
    let joined = |&literal: &Term| match (pool.op(literal), pool.args(literal)) {
        (Op::BvSle, &[a, b])
            if pool.find(Op::BvSle, &[b, a]).is_some_and(|it| cube.contains(&it)) =>
        {
            (pool.value(b).is_some() || pool.value(a).is_none() && a < b).then(|| pool.eq(a, b))
        }
        _ => Some(literal),
    };
    cube.iter().filter_map(joined).collect()
}
