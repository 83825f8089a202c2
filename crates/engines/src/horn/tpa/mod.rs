//! Transition power abstraction (Blicha, Fedyukovich, Hyvärinen and Sharygina, TACAS 2022), for
//! linear clauses.
//!
//! Power n is a relation that includes all paths of up to 2^n steps. A path through two copies of it
//! is split in the middle, and each half is asked of the power below. Where there is no path, an
//! interpolant makes the next power stronger. `closure` turns the powers into a proof.

mod closure;
mod precedents;

use entail_logic::Term;
use entail_solver::Solver;
use precedents::Precedents;
use rustc_hash::FxHashMap;

use super::steps::{self, Found, Job, State, copies};
use super::{News, Search, Witness};
use crate::{Stop, cube, interpolation};

const MOST_POWERS: usize = 48;
const MOST_CASES: usize = 24;
/// Bounds on memory: the values of all reached states, and the terms that a path unfolds to.
const MOST_VALUES: usize = 1_000_000;
const MOST_TERMS: usize = 600_000;

/// Over the state and the next state.
struct Power {
    /// Two copies of it, which meet in the middle.
    twice: Term,
    solver: Solver,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source {
    /// A cube of initial states.
    Initial(Term),
    Reached(usize),
}

struct Powers {
    powers: Vec<Power>,
    /// The conjuncts of the powers above the first.
    lemmas: Vec<Term>,
    middle: Vec<Term>,
    /// Each with the one before it.
    reached: Vec<(State, Option<usize>)>,
    /// For a power, a source and a target, the state that was reached.
    answers: FxHashMap<(usize, Source, Term), usize>,
    /// `None` while every step must be shown.
    precedents: Option<Precedents>,
}

pub(super) fn solve(search: Search, news: News) -> Result<Witness, Stop> {
    steps::solve(search, news, prove)
}

fn prove(job: &mut Job) -> Result<Found, Stop> {
    let (steps, known) = (job.steps, job.news());
    let (powers, lemmas, reached, answers, precedents) = Default::default();
    let mut powers = Powers {
        powers,
        lemmas,
        middle: copies(job.pool, &steps.state),
        reached,
        answers,
        precedents,
    };
    let same: Vec<Term> =
        steps.state.iter().zip(&steps.next).map(|(&a, &b)| job.pool.eq(a, b)).collect();
    let (stay, step) = (job.pool.and(same), job.pool.and([known, steps.step]));
    let at_most_one = job.pool.or([stay, step]);
    powers.strengthen(job, 0, at_most_one);
    let bad = steps.instance(job.pool, steps.bad, &[&steps.next]);
    for power in 0..MOST_POWERS {
        powers.strengthen(job, power, Term::TRUE);
        if powers.precedents.is_none() {
            powers.precedents = Some(Precedents::new(job));
        }
        while let Some(mut model) =
            job.model(&mut powers.powers[power].solver, &[steps.initial, bad])?
        {
            let source = job.project(&mut model, steps.initial, &steps.state)?;
            let target = job.project(&mut model, bad, &steps.next)?;
            let (source, target) = (Source::Initial(job.pool.and(source)), job.pool.and(target));
            if let Some(end) = powers.reach(job, power, source, target)? {
                if powers.precedents.take().is_none() {
                    return powers.path(job, end).map(Found::Path);
                }
                (powers.reached, powers.answers) = Default::default();
            }
        }
        if let Some(invariant) = closure::invariant(job, step, &powers.lemmas)? {
            return Ok(Found::Invariant(job.pool.and([known, invariant])));
        }
    }
    Err(Stop::Bound(format!(
        "no query is reached within 2^{MOST_POWERS} steps, but no proof was found"
    )))
}

impl Powers {
    fn strengthen(&mut self, job: &mut Job, power: usize, relation: Term) {
        while self.powers.len() <= power {
            self.powers.push(Power { twice: Term::TRUE, solver: job.solver() });
        }
        let (steps, Power { twice, solver }) = (job.steps, &mut self.powers[power]);
        for frames in [[&steps.state[..], &self.middle], [&self.middle, &steps.next]] {
            let half = steps.instance(job.pool, relation, &frames);
            solver.assert(job.pool, half);
            *twice = job.pool.and(job.pool.conjuncts(*twice).into_iter().chain([half]));
        }
    }

    /// A state of the target, which is a cube, within 2^(power + 1) steps of the source. If there is
    /// none, the next power says so afterwards.
    fn reach(
        &mut self,
        job: &mut Job,
        power: usize,
        source: Source,
        target: Term,
    ) -> Result<Option<usize>, Stop> {
        if let Some(&end) = self.answers.get(&(power, source, target)) {
            return Ok(Some(end));
        }
        let steps = job.steps;
        let start = match source {
            Source::Initial(cube) => cube,
            Source::Reached(at) => cube::point(job.pool, &steps.state, &self.reached[at].0),
        };
        let ends = [start, job.at(target, &steps.next)];
        let ends = job.pool.and(ends);
        while let Some(mut model) = job.model_with(&mut self.powers[power].solver, ends)? {
            let first = job.values(&mut model, &steps.state)?;
            let guess =
                self.precedents.as_ref().and_then(|it| it.guess(job, power, &first, target));
            let end = if let Some(last) = guess {
                return self.record(source, vec![last]).map(Some);
            } else if power == 0 {
                let middle = job.values(&mut model, &self.middle)?;
                let last = job.values(&mut model, &steps.next)?;
                Some(self.record(source, vec![first.clone(), middle, last])?)
            } else {
                let whole = job.pool.and([self.powers[power].twice, ends]);
                let middle = job.project(&mut model, whole, &self.middle)?;
                let middle = job.pool.and(middle);
                match self.reach(job, power - 1, source, middle)? {
                    Some(half) => self.reach(job, power - 1, Source::Reached(half), target)?,
                    None => None,
                }
            };
            if let Some(end) = end {
                if let (Some(precedents), Source::Reached(_)) = (&mut self.precedents, source) {
                    precedents.add(job, power, [first, self.reached[end].0.clone()]);
                }
                self.answers.insert((power, source, target), end);
                return Ok(Some(end));
            }
        }
        let lemma = self.explain(job, power, ends)?;
        self.strengthen(job, power + 1, lemma);
        self.lemmas.extend((!self.lemmas.contains(&lemma)).then_some(lemma));
        Ok(None)
    }

    /// Why two copies of the power do not join these ends.
    fn explain(&mut self, job: &mut Job, power: usize, ends: Term) -> Result<Term, Stop> {
        let (Power { twice, solver }, mut cube) =
            (&mut self.powers[power], job.pool.conjuncts(ends));
        if !job.is_possible(solver, &cube)? {
            cube = solver.core();
        }
        let cases = interpolation::against_cube(
            solver,
            job.pool,
            (*twice, &[]),
            &cube,
            MOST_CASES,
            &job.budget,
        );
        let cases = cases.unwrap_or_else(|| cube.iter().map(|&it| job.pool.not(it)).collect());
        let lemma = job.pool.or(cases);
        Ok(lemma)
    }

    /// Notes a path from the source, without the steps that stay, and gives its end.
    fn record(&mut self, source: Source, states: Vec<State>) -> Result<usize, Stop> {
        let mut last = if let Source::Reached(at) = source { Some(at) } else { None };
        for state in states {
            if self.reached.len() * state.len() > MOST_VALUES {
                return Err(Stop::Bound("the paths reached their greatest length".into()));
            } else if last.is_none_or(|last| self.reached[last].0 != state) {
                self.reached.push((state, last));
                last = Some(self.reached.len() - 1);
            }
        }
        last.ok_or(steps::BEYOND_EVALUATION)
    }

    fn path(&self, job: &Job, end: usize) -> Result<Vec<State>, Stop> {
        let back = std::iter::successors(Some(end), |&at| self.reached[at].1);
        let mut path: Vec<State> = back.map(|at| self.reached[at].0.clone()).collect();
        path.reverse();
        let fits = path.len() * job.pool.size(job.steps.step) <= MOST_TERMS;
        fits.then_some(path).ok_or(Stop::Bound("a counterexample was too long to check".into()))
    }
}
