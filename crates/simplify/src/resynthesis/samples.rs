//! Points at which the formula's truth is known. Those on either side of where it changes tell most.

use entail_logic::{Evaluator, Linear, Model, Pool, Recorder, Sort, Term, Value};
use num_rational::BigRational;
use num_traits::{One, Signed};

use super::guess::{Guess, number, value_of};
use crate::rewrite::compares;

/// So many Boolean variables, if there is nothing else, are tried in every way.
const ALL_TRIED: usize = 10;
const GUESSES_PER_ATOM: usize = 6;
const STEPS_PER_ATOM: usize = 14;
const MOST_ATOMS_COUNTED: usize = 16;
const BISECTIONS: usize = 10;

pub(super) struct Point {
    pub values: Evaluator<Recorder<Guess>>,
    pub truth: bool,
}

pub(super) struct Samples {
    pub points: Vec<Point>,
    /// Whether they are all the points that there are.
    pub is_complete: bool,
    formula: Term,
    context: Term,
    atoms: Vec<Term>,
    variables: Vec<Term>,
    guess: Guess,
    bisections: usize,
}

impl Point {
    pub fn model(&self) -> &Model {
        &self.values.interpretation().model
    }

    pub fn number(&mut self, pool: &Pool, term: Term) -> Option<BigRational> {
        number(self.values.value(pool, term)?)
    }
}

impl Samples {
    /// Only points that satisfy the context count.
    pub fn new(pool: &Pool, formula: Term, context: Term) -> Samples {
        let (atoms, variables) = (pool.atoms(&[formula]), pool.constants(&[formula, context]));
        let is_variable = |&atom: &Term| pool.as_variable(atom).is_some();
        let is_complete =
            variables.len() <= ALL_TRIED && pool.atoms(&[formula, context]).iter().all(is_variable);
        let (guess, count) = (Guess::new(pool, &[formula, context]), atoms.len());
        let (points, bisections) = (Vec::new(), BISECTIONS);
        let mut samples =
            Samples { points, is_complete, formula, context, atoms, variables, guess, bisections };
        if is_complete {
            for truths in 0..1usize << samples.variables.len() {
                let mut model = Model::default();
                for (position, &variable) in samples.variables.iter().enumerate() {
                    model.set_point(
                        pool.op(variable),
                        Vec::new(),
                        Value::Bool(truths >> position & 1 == 1),
                    );
                }
                samples.add(pool, model);
            }
            return samples;
        }
        let count = count.clamp(3, MOST_ATOMS_COUNTED);
        for _ in 0..GUESSES_PER_ATOM * count {
            samples.add(pool, Model::default());
        }
        for step in 0..STEPS_PER_ATOM * count {
            // True and false points take turns, however rare one kind is.
            let kind =
                (0..samples.points.len()).filter(|&it| samples.points[it].truth == (step % 2 == 0));
            if let Some(from) = samples.guess.rng.choice(kind.collect::<Vec<_>>()) {
                samples.wander(pool, from);
            }
        }
        samples
    }

    /// What the model leaves open is guessed. Gives the formula's truth, if the point counts.
    pub fn add(&mut self, pool: &Pool, model: Model) -> Option<bool> {
        let point = self.point(pool, model)?;
        let truth = point.truth;
        self.points.push(point);
        Some(truth)
    }

    /// Adds some neighbours of the last point.
    pub fn look_around(&mut self, pool: &Pool) {
        let last = self.points.len() - 1;
        (0..2 * self.variables.len().min(6)).for_each(|_| self.wander(pool, last));
    }

    fn point(&mut self, pool: &Pool, model: Model) -> Option<Point> {
        let mut recorder = Recorder::new(self.guess.fork());
        recorder.model = model;
        let mut values = Evaluator::new(recorder);
        let truth = values.truth(pool, self.formula)?;
        let is_known = self.atoms.iter().all(|&atom| values.truth(pool, atom).is_some());
        (is_known && values.truth(pool, self.context)?).then_some(Point { values, truth })
    }

    fn moved(&mut self, pool: &Pool, from: usize, variable: Term, to: Value) -> Option<Point> {
        let mut model = self.points[from].model().clone();
        model.set_point(pool.op(variable), Vec::new(), to);
        self.point(pool, model)
    }

    /// Adds a point that differs from this one in one variable.
    fn wander(&mut self, pool: &Pool, from: usize) {
        let Some(&variable) = self.guess.rng.choice(&self.variables) else { return };
        let sort = pool.sort(variable);
        let nudge = BigRational::from_integer(self.guess.rng.i32(-1..=1).into());
        let near = match self.guess.rng.u8(..4) {
            0 => self.points[from].number(pool, variable),
            1 | 2 => self.boundary(pool, from, variable),
            _ => None,
        };
        let value = near.and_then(|near| value_of(sort, &(near + nudge)));
        let value = value.unwrap_or_else(|| self.guess.of(sort));
        let Some(point) = self.moved(pool, from, variable, value) else { return };
        let has_turned = point.truth != self.points[from].truth;
        self.points.push(point);
        if has_turned && *sort != Sort::Real {
            self.bisect(pool, from, variable);
        }
    }

    /// The value of the variable at which the sides of some linear comparison meet.
    fn boundary(&mut self, pool: &Pool, at: usize, variable: Term) -> Option<BigRational> {
        let atom = *self.guess.rng.choice(&self.atoms)?;
        let (op, &[a, b]) = (pool.op(atom), pool.args(atom)) else { return None };
        compares(op).then_some(())?;
        let point = &mut self.points[at];
        let gap = point.number(pool, a)? - point.number(pool, b)?;
        let slope = Linear::difference(pool, a, b).multiples.remove(&variable)?;
        Some(point.number(pool, variable)? - gap / slope)
    }

    /// Adds two neighbours of unlike truth, from between this point and the last.
    fn bisect(&mut self, pool: &Pool, from: usize, variable: Term) -> Option<()> {
        let last = self.points.len() - 1;
        let [near, far] = [from, last].map(|it| self.points[it].number(pool, variable));
        let (mut ends, mut found) = ([near?, far?], [None, None]);
        let is_wide = |[a, b]: &[BigRational; 2]| (a - b).abs() > BigRational::one();
        self.bisections = self.bisections.checked_sub(usize::from(is_wide(&ends)))?;
        for _ in 0..u64::BITS {
            if !is_wide(&ends) {
                break;
            }
            let middle = ((&ends[0] + &ends[1]) / BigRational::from_integer(2.into())).floor();
            let point =
                self.moved(pool, from, variable, value_of(pool.sort(variable), &middle)?)?;
            let side = usize::from(point.truth != self.points[from].truth);
            (ends[side], found[side]) = (middle, Some(point));
        }
        self.points.extend(found.into_iter().flatten());
        Some(())
    }
}
