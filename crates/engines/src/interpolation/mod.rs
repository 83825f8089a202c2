//! Craig interpolants: formulas that `first` implies and `second` contradicts, over the constants
//! that both have.
//!
//! Z3 gives none, so they are put together from models, as in Albarghouthi and McMillan's
//! "Beautiful interpolants" (CAV 2013). Each model of one formula gives a cube. Farkas's lemma
//! separates two cubes by one inequality. Where rational arithmetic does not explain the clash, the
//! part of the first cube's projection that an unsatisfiable core names does.

mod farkas;
mod simplex;

use entail_logic::{Evaluator, Pool, Term, TermSet};
use entail_solver::{Answer, Budget, Context, Solver, SolverModel};
pub use farkas::of_cubes;

use crate::cube::{implicant, project};
use crate::tuning;

/// With more cases than this, the enumeration may never end.
const MOST_CASES: usize = 400;
/// Inequalities for one cube, before a core is tried instead.
const MOST_SIDES: usize = 12;

/// Makes many interpolants with the same two solvers.
pub struct Interpolator {
    first: Solver,
    second: Solver,
}

/// `None` if the formulas can hold together, or if no interpolant was found in time.
pub fn of_formulas(
    context: &Context,
    pool: &mut Pool,
    first: Term,
    second: Term,
    budget: &Budget,
) -> Option<Term> {
    let is_linear = tuning::is_linear(pool, &[first, second]);
    Interpolator::new(context, is_linear).between(pool, first, second, budget)
}

impl Interpolator {
    /// `is_linear` is [`tuning::is_linear`] of the formulas to come.
    pub fn new(context: &Context, is_linear: bool) -> Interpolator {
        let [first, second] = [0, 0].map(|seed| tuning::solver(context, is_linear, seed));
        Interpolator { first, second }
    }

    /// As [`of_formulas`].
    pub fn between(
        &mut self,
        pool: &mut Pool,
        first: Term,
        second: Term,
        budget: &Budget,
    ) -> Option<Term> {
        for (solver, formula) in [(&mut self.first, first), (&mut self.second, second)] {
            solver.push();
            solver.assert(pool, formula);
        }
        let interpolant = self.cases(pool, first, second, budget);
        self.first.pop();
        self.second.pop();
        interpolant
    }

    /// One interpolant after each part but the last. Each, with the next part, implies the next.
    pub fn along(&mut self, pool: &mut Pool, parts: &[Term], budget: &Budget) -> Option<Vec<Term>> {
        let mut before = Term::TRUE;
        let cut = |at: usize| {
            let (first, second) =
                (pool.and([before, parts[at - 1]]), pool.and(parts[at..].to_vec()));
            before = self.between(pool, first, second, budget)?;
            Some(before)
        };
        (1..parts.len()).map(cut).collect()
    }

    fn cases(
        &mut self,
        pool: &mut Pool,
        first: Term,
        second: Term,
        budget: &Budget,
    ) -> Option<Term> {
        let theirs = TermSet::from_iter(pool.constants(&[second]));
        let mut shared = pool.constants(&[first]);
        shared.retain(|constant| theirs.contains(constant));
        let mut cases = Vec::new();
        while cases.len() < MOST_CASES {
            let Some(mut model) = model(&mut self.first, pool, &[], budget)? else {
                return Some(pool.or(cases));
            };
            let cube = implicant(pool, &mut model, first)?;
            let sides = self.sides(pool, &cube, second, budget).or_else(|| {
                let shadow = project(pool, &mut model, first, &shared)?;
                self.sides(pool, &shadow, second, budget)
                    .or_else(|| self.core(pool, &shadow, budget))
            })?;
            let case = pool.and(sides);
            let outside = pool.not(case);
            self.first.assert(pool, outside);
            cases.push(case);
        }
        None
    }

    /// Literals that the cube implies, and that together contradict the second formula.
    fn sides(
        &mut self,
        pool: &mut Pool,
        cube: &[Term],
        second: Term,
        budget: &Budget,
    ) -> Option<Vec<Term>> {
        let mut sides = Vec::new();
        while sides.len() <= MOST_SIDES {
            let Some(mut model) = model(&mut self.second, pool, &sides, budget)? else {
                return Some(self.second.core());
            };
            let other = implicant(pool, &mut model, second)?;
            sides.push(of_cubes(pool, cube, &other)?);
        }
        None
    }

    /// A minimal part of the cube that contradicts the second formula.
    fn core(&mut self, pool: &Pool, cube: &[Term], budget: &Budget) -> Option<Vec<Term>> {
        crate::horn::needed::core(&mut self.second, pool, cube, usize::MAX, [budget, budget])
    }
}

/// An interpolant of a formula and a cube, as at most `most` literals of which one holds. The
/// solver, under the assumptions, must have just the formula's models.
pub fn against_cube(
    solver: &mut Solver,
    pool: &mut Pool,
    (formula, assumptions): (Term, &[Term]),
    cube: &[Term],
    most: usize,
    budget: &Budget,
) -> Option<Vec<Term>> {
    let (mut cases, mut outside) = (Vec::new(), assumptions.to_vec());
    while let Some(mut model) = model(solver, pool, &outside, budget)? {
        (cases.len() < most).then_some(())?;
        let own = implicant(pool, &mut model, formula)?;
        let broken = cube.iter().find(|&&literal| model.truth(pool, literal) == Some(false));
        let case = of_cubes(pool, &own, cube).or_else(|| Some(pool.not(*broken?)))?;
        cases.push(case);
        outside.push(pool.not(case));
    }
    let core = solver.core();
    cases.retain(|&case| core.contains(&pool.not(case)));
    Some(cases)
}

/// `None` if the solver gave up, and `Some(None)` if there is no model.
fn model(
    solver: &mut Solver,
    pool: &Pool,
    assumptions: &[Term],
    budget: &Budget,
) -> Option<Option<Evaluator<SolverModel>>> {
    match solver.check_assuming(pool, assumptions, budget) {
        Answer::Sat => Some(Some(Evaluator::new(solver.model()?))),
        Answer::Unsat => Some(None),
        Answer::Unknown(_) => None,
    }
}
