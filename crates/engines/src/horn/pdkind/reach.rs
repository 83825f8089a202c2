//! Whether a cube is reached within so many steps. A "no" comes with a lemma that explains it.

use std::ops::Range;

use entail_logic::{Evaluator, Sort, Term};
use entail_solver::{Solver, SolverModel};

use crate::cube::Inequality;
use crate::horn::steps::{Job, renamed};
use crate::{Stop, interpolation};

/// In place of a number of steps: any number.
pub(super) const FOREVER: usize = usize::MAX;

/// An interpolant may have so many more literals than its cube.
const SPARE_CASES: usize = 2;

pub(super) type Cube = Vec<Term>;

pub(super) enum Reach {
    /// The first cube has an initial state. Each state of one has a successor in the next.
    Through(Vec<Cube>),
    /// It holds within so many steps, and excludes the cube.
    Never(Term),
}

/// The solver's next state is initial, or follows from one that satisfies the lemmas in force.
pub(super) struct Frames {
    solver: Solver,
    starts: Term,
    moves: Term,
    /// Each puts in force the lemmas that hold for at least that many steps.
    switches: Vec<Term>,
    lemmas: Vec<(Term, usize)>,
}

impl Frames {
    pub fn new(job: &mut Job) -> Frames {
        let steps = job.steps;
        let starts = steps.instance(job.pool, steps.initial, &[&steps.next]);
        let [moves, first] = ["moves", "level"].map(|it| job.pool.fresh_constant(it, Sort::Bool));
        let (step, from_start) =
            (job.pool.ite(moves, steps.step, starts), job.pool.and([moves, first]));
        let initial = job.pool.implies(from_start, steps.initial);
        let both = job.pool.and([step, initial]);
        Frames {
            solver: job.solver_of(both),
            starts,
            moves,
            switches: vec![first],
            lemmas: Vec::new(),
        }
    }

    /// The lemma must hold within `level` steps.
    pub fn learn(&mut self, job: &mut Job, lemma: Term, level: usize) {
        match self.lemmas.iter_mut().find(|known| known.0 == lemma) {
            Some(known) if known.1 >= level => return,
            Some(known) => known.1 = level,
            None => self.lemmas.push((lemma, level)),
        }
        let switch = self.switch(job, level);
        let is_in_force = job.pool.and([self.moves, switch]);
        let assumed = job.pool.implies(is_in_force, lemma);
        self.solver.assert(job.pool, assumed);
    }

    fn switch(&mut self, job: &mut Job, level: usize) -> Term {
        while level != FOREVER && self.switches.len() <= level {
            let higher = job.pool.fresh_constant("level", Sort::Bool);
            let chained = job.pool.implies(self.switches[self.switches.len() - 1], higher);
            self.solver.assert(job.pool, chained);
            self.switches.push(higher);
        }
        self.switches.get(level).copied().unwrap_or(Term::TRUE)
    }

    /// The assumptions under which the next state stands for those within `level` steps.
    fn within(&mut self, job: &mut Job, level: usize) -> Term {
        if level == 0 { job.pool.not(self.moves) } else { self.switch(job, below(level)) }
    }

    pub fn reach(&mut self, job: &mut Job, cube: Cube, level: usize) -> Result<Reach, Stop> {
        let (steps, mut goals) = (job.steps, vec![(cube, level)]);
        loop {
            let (cube, level) = goals[goals.len() - 1].clone();
            let wanted = renamed(job.pool, &cube, &steps.state, &steps.next);
            match self.enter(job, &wanted, level)? {
                Ok(mut model) => {
                    if model.truth(job.pool, self.moves) != Some(true) {
                        return Ok(Reach::Through(
                            goals.into_iter().rev().map(|it| it.0).collect(),
                        ));
                    }
                    // Without the invariants, the way back might never leave the states they exclude.
                    let known = (level == FOREVER).then(|| self.known(job, FOREVER));
                    let step = job.pool.and(wanted.into_iter().chain([steps.step]).chain(known));
                    goals.push((job.project(&mut model, step, &steps.state)?, below(level)));
                }
                Err(core) => {
                    let lemma = self.explain(job, core, level)?;
                    self.learn(job, lemma, level);
                    goals.pop();
                    if goals.is_empty() {
                        return Ok(Reach::Never(lemma));
                    }
                }
            }
        }
    }

    /// Raises each lemma as far as a step from its frame keeps it, as PDR does.
    pub fn propagate(&mut self, job: &mut Job, top: usize) -> Result<(), Stop> {
        (0..top).try_for_each(|level| self.raise(job, level..level + 1, level + 1))?;
        self.raise(job, top..FOREVER, FOREVER)
    }

    /// Of the lemmas of these levels, raises the largest set that no step from itself and from the
    /// frame below the goal leaves.
    pub fn raise(&mut self, job: &mut Job, levels: Range<usize>, goal: usize) -> Result<(), Stop> {
        let lemmas = self.lemmas.iter().filter(|lemma| levels.contains(&lemma.1));
        let lemmas: Vec<Term> = lemmas.map(|lemma| lemma.0).collect();
        let after = renamed(job.pool, &lemmas, &job.steps.state, &job.steps.next);
        let mut pairs: Vec<(Term, Term)> = lemmas.into_iter().zip(after).collect();
        while !pairs.is_empty() {
            let before = job.pool.and(pairs.iter().map(|pair| pair.0));
            let after = job.pool.and(pairs.iter().map(|pair| pair.1));
            let question =
                [self.within(job, goal), job.pool.implies(self.moves, before), job.pool.not(after)];
            let Some(mut model) = job.model(&mut self.solver, &question)? else { break };
            pairs.retain(|pair| model.truth(job.pool, pair.1) == Some(true));
        }
        pairs.into_iter().for_each(|(lemma, _)| self.learn(job, lemma, goal));
        Ok(())
    }

    /// A first entry into a cube over the next state, or the literals that forbid one.
    fn enter(
        &mut self,
        job: &mut Job,
        cube: &[Term],
        level: usize,
    ) -> Result<Result<Evaluator<SolverModel>, Cube>, Stop> {
        let hypothesis = self.outside(job, cube);
        let assumptions = [&[self.within(job, level), hypothesis], cube].concat();
        Ok(job.model(&mut self.solver, &assumptions)?.ok_or_else(|| {
            self.solver.core().into_iter().filter(|literal| cube.contains(literal)).collect()
        }))
    }

    /// The step starts outside the cube.
    fn outside(&self, job: &mut Job, cube: &[Term]) -> Term {
        let before = renamed(job.pool, cube, &job.steps.next, &job.steps.state);
        let inside = job.pool.and(before.into_iter().chain([self.moves]));
        job.pool.not(inside)
    }

    pub fn known(&self, job: &mut Job, level: usize) -> Term {
        let lemmas = self.lemmas.iter().filter(|lemma| lemma.1 >= level).map(|lemma| lemma.0);
        if level == 0 { job.steps.initial } else { job.pool.and(lemmas) }
    }

    /// Drops literals of a blocked cube, and then has its bounds added up by interpolation.
    fn explain(&mut self, job: &mut Job, mut cube: Cube, level: usize) -> Result<Term, Stop> {
        for spare in cube.clone() {
            let rest: Cube = cube.iter().copied().filter(|&literal| literal != spare).collect();
            if rest.len() < cube.len() && !rest.is_empty() {
                cube = self.enter(job, &rest, level)?.err().unwrap_or(cube);
            }
        }
        let plain = cube.iter().map(|&literal| job.pool.not(literal)).collect();
        let cases = self.interpolate(job, &cube, level).unwrap_or(plain);
        let lemma = job.pool.or(cases);
        Ok(renamed(job.pool, &[lemma], &job.steps.next, &job.steps.state)[0])
    }

    fn interpolate(&mut self, job: &mut Job, cube: &[Term], level: usize) -> Option<Vec<Term>> {
        // Two bounds on one sum mostly name a location, which no sum should blur.
        let bounds: Vec<_> = cube.iter().filter_map(|&it| Inequality::of(job.pool, it)).collect();
        let is_alone = |bound: &&Inequality| {
            bounds.iter().filter(|it| it.multiples.keys().eq(bound.multiples.keys())).count() == 1
        };
        (bounds.iter().filter(is_alone).count() >= 2).then_some(())?;
        let (hypothesis, known) = (self.outside(job, cube), self.known(job, below(level)));
        let step = job.pool.and([hypothesis, known, job.steps.step]);
        let formula = job.pool.ite(self.moves, step, self.starts);
        let assumptions = [self.within(job, level), hypothesis];
        let (solver, most) = (&mut self.solver, cube.len() + SPARE_CASES);
        interpolation::against_cube(
            solver,
            job.pool,
            (formula, &assumptions),
            cube,
            most,
            &job.budget,
        )
    }
}

fn below(level: usize) -> usize {
    if level == FOREVER { level } else { level.saturating_sub(1) }
}
