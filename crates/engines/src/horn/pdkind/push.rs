//! The rounds of property-directed k-induction. Each shows that the facts hold for one more step.

use std::collections::VecDeque;

use entail_logic::{Evaluator, Term};
use entail_solver::{Solver, SolverModel};

use super::reach::{Cube, FOREVER, Frames, Reach};
use crate::horn::steps::{Found, Job, State, copies};
use crate::{Stop, cube};

/// The unrolling grows only while it has fewer terms than this.
const MOST_TERMS: usize = 30_000;
const LONGEST_INDUCTION: usize = 12;

/// Each state in it leads to a bad one.
struct Danger {
    cube: Cube,
    /// In so many steps to that danger. `None` if the states are bad.
    leads_to: Option<(usize, usize)>,
}

/// It holds as far as the search has come, and excludes its danger.
#[derive(Clone, Copy)]
struct Fact {
    lemma: Term,
    danger: usize,
}

enum Round {
    Inductive,
    Weakened,
    Failed(Found),
}

pub(super) struct Induction {
    frames: Frames,
    dangers: Vec<Danger>,
    facts: Vec<Fact>,
    /// What holds for good.
    invariant: Term,
    /// The facts hold within so many steps.
    level: usize,
    /// The solver has a step between each two neighbours.
    states: Vec<Vec<Term>>,
    unrolled: Term,
    solver: Solver,
}

impl Induction {
    pub fn new(job: &mut Job) -> Induction {
        let (states, solver) = (vec![job.steps.state.clone()], job.solver());
        let (dangers, facts, [invariant, unrolled]) = (Vec::new(), Vec::new(), [Term::TRUE; 2]);
        let frames = Frames::new(job);
        Induction { frames, dangers, facts, invariant, level: 0, states, unrolled, solver }
    }

    /// With the earlier ones, the formula must be inductive.
    pub fn assume(&mut self, job: &mut Job, invariant: Term) {
        self.invariant = job.pool.and([self.invariant, invariant]);
        self.frames.learn(job, invariant, FOREVER);
    }

    pub fn search(&mut self, job: &mut Job) -> Result<Found, Stop> {
        loop {
            let news = job.news();
            self.assume(job, news);
            if !job.is_possible(&mut job.solver(), &[self.invariant, job.steps.bad])? {
                return Ok(Found::Invariant(self.invariant));
            }
            self.unroll(job);
            if let Some(path) = self.exclude_bad_states(job)? {
                return Ok(path);
            }
            self.solver.push();
            let round = self.push_facts(job);
            self.solver.pop();
            match round? {
                Round::Inductive => return self.one_step_invariant(job).map(Found::Invariant),
                Round::Weakened => self.level += 1,
                Round::Failed(path) => return Ok(path),
            }
            for fact in &self.facts {
                self.frames.learn(job, fact.lemma, self.level);
            }
            self.frames.propagate(job, self.level)?;
            self.invariant = self.frames.known(job, FOREVER);
        }
    }

    fn k(&self) -> usize {
        self.states.len() - 1
    }

    fn all_facts(&self, job: &mut Job) -> Term {
        job.pool.and(self.facts.iter().map(|fact| fact.lemma).chain([self.invariant]))
    }

    fn unroll(&mut self, job: &mut Job) {
        let is_small = job.pool.size(self.unrolled) < MOST_TERMS && self.k() < LONGEST_INDUCTION;
        if self.k() <= self.level && is_small {
            let (steps, next) = (job.steps, copies(job.pool, &job.steps.state));
            let step = steps.instance(job.pool, steps.step, &[&self.states[self.k()], &next]);
            self.solver.assert(job.pool, step);
            self.unrolled = job.pool.and([self.unrolled, step]);
            self.states.push(next);
        }
    }

    /// Adds facts until they rule out the bad states, unless one of those is reached.
    fn exclude_bad_states(&mut self, job: &mut Job) -> Result<Option<Found>, Stop> {
        let (steps, facts) = (job.steps, self.all_facts(job));
        let (mut solver, is_plain) =
            (job.solver_of(facts), steps.is_about_state(job.pool, steps.bad));
        solver.assert(job.pool, steps.bad);
        while let Some(mut model) = job.model(&mut solver, &[])? {
            let cube = match is_plain {
                true => job.pool.conjuncts(steps.bad),
                false => job.project(&mut model, steps.bad, &steps.state)?,
            };
            match self.exclude(job, Danger { cube, leads_to: None })? {
                Ok(fact) => solver.assert(job.pool, fact.lemma),
                Err(path) => return Ok(Some(path)),
            }
        }
        Ok(None)
    }

    /// A new fact against the danger, or a path through it.
    fn exclude(&mut self, job: &mut Job, danger: Danger) -> Result<Result<Fact, Found>, Stop> {
        match self.frames.reach(job, danger.cube.clone(), self.level)? {
            Reach::Through(cubes) => self.path(job, cubes, &danger).map(Err),
            Reach::Never(lemma) => {
                let fact = Fact { lemma, danger: self.dangers.len() };
                self.dangers.push(danger);
                self.facts.push(fact);
                Ok(Ok(fact))
            }
        }
    }

    fn suppose(&mut self, job: &mut Job, formula: Term) {
        for state in &self.states[..self.k()] {
            let instance = job.at(formula, state);
            self.solver.assert(job.pool, instance);
        }
    }

    /// States from which k steps like the model's lead to a formula over the last state.
    fn origins(
        &self,
        job: &mut Job,
        mut way: Evaluator<SolverModel>,
        end: Term,
    ) -> Result<Cube, Stop> {
        let (steps, whole) = (job.steps, job.pool.and([self.unrolled, end]));
        job.project(&mut way, whole, &steps.state)
    }

    /// The paper's `Push`. A lemma that fails is replaced by the negation of its danger.
    fn push_facts(&mut self, job: &mut Job) -> Result<Round, Stop> {
        let all = self.all_facts(job);
        self.suppose(job, all);
        let (mut queue, mut round): (VecDeque<usize>, _) =
            ((0..self.facts.len()).collect(), Round::Inductive);
        while let Some(at) = queue.pop_front() {
            let Fact { lemma, danger } = self.facts[at];
            let dangerous = job.pool.and(self.dangers[danger].cube.clone());
            let [broken, reached] =
                [job.pool.not(lemma), dangerous].map(|it| job.at(it, &self.states[self.k()]));
            let Some(mut way) = job.model(&mut self.solver, &[broken])? else { continue };
            let mut is_dangerous = way.truth(job.pool, reached) == Some(true);
            if !is_dangerous && let Some(other) = job.model(&mut self.solver, &[reached])? {
                (way, is_dangerous) = (other, true);
            }
            let cube = self.origins(job, way, if is_dangerous { reached } else { broken })?;
            if is_dangerous {
                match self.exclude(job, Danger { cube, leads_to: Some((self.k(), danger)) })? {
                    Ok(fact) => self.suppose(job, fact.lemma),
                    Err(path) => return Ok(Round::Failed(path)),
                }
                queue.extend([self.facts.len() - 1, at]);
            } else if let Reach::Never(more) = self.frames.reach(job, cube, self.level)? {
                self.facts[at].lemma = job.pool.and([lemma, more]);
                self.suppose(job, more);
                queue.push_back(at);
            } else {
                (self.facts[at].lemma, round) = (job.pool.not(dangerous), Round::Weakened);
            }
        }
        Ok(round)
    }

    /// The facts are k-inductive. So the states from which a step breaks them have short histories,
    /// and lemmas against those states make the facts inductive.
    fn one_step_invariant(&mut self, job: &mut Job) -> Result<Term, Stop> {
        let (steps, facts) = (job.steps, self.all_facts(job));
        self.frames.learn(job, facts, FOREVER);
        self.frames.raise(job, 0..FOREVER, FOREVER)?;
        let kept = job.at(facts, &steps.next);
        let broken = job.pool.not(kept);
        let leaves = job.pool.and([facts, steps.step, broken]);
        let (mut solver, known) = (job.solver_of(leaves), self.frames.known(job, FOREVER));
        solver.assert(job.pool, known);
        while let Some(mut model) = job.model(&mut solver, &[])? {
            let cube = job.project(&mut model, leaves, &steps.state)?;
            match self.frames.reach(job, cube, FOREVER)? {
                Reach::Never(lemma) => solver.assert(job.pool, lemma),
                Reach::Through(_) => return Err(Stop::unconfirmed("a proved fact was broken")),
            }
        }
        Ok(self.frames.known(job, FOREVER))
    }

    /// States through the cubes, of which the last is the danger's, and on to a bad one.
    fn path(&self, job: &mut Job, cubes: Vec<Cube>, danger: &Danger) -> Result<Found, Stop> {
        let (steps, lost) = (job.steps, Stop::unconfirmed("a path could not be followed"));
        let mut legs: Vec<(usize, &Cube)> = cubes.iter().map(|cube| (1, cube)).collect();
        let onward = std::iter::successors(danger.leads_to, |&(_, to)| self.dangers[to].leads_to);
        legs.extend(onward.map(|(length, to)| (length, &self.dangers[to].cube)));
        let (mut path, mut solver) = (Vec::<State>::new(), job.solver());
        for (length, cube) in legs {
            let states: Vec<Vec<Term>> = self.states[..=length].to_vec();
            let mut parts = vec![steps.instance(job.pool, steps.initial, &[&states[length]])];
            if let Some(last) = path.last() {
                parts = vec![cube::point(job.pool, &states[0], last)];
                let step = |pair: &[Vec<Term>]| {
                    steps.instance(job.pool, steps.step, &[&pair[0], &pair[1]])
                };
                parts.extend(states.windows(2).map(step));
            }
            parts.extend(cube.iter().map(|&literal| job.at(literal, &states[length])));
            let leg = job.pool.and(parts);
            let mut model = job.model_with(&mut solver, leg)?.ok_or(lost.clone())?;
            for state in &states[1..] {
                path.push(job.values(&mut model, state)?);
            }
        }
        Ok(Found::Path(path))
    }
}
