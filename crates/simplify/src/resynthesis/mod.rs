//! Search by meaning: the shortest formula that agrees with the given one on sampled points, refined
//! by countermodels until the solver finds none.
//!
//! | step | where |
//! | --- | --- |
//! | points | `samples`, `guess` |
//! | atoms: the input's own, and new bounds | `literals`, `candidates` |
//! | which atoms are needed | `table`, `hitting` |
//! | prime implicants and covers | `cover` |
//! | many levels, with `xor` | `split`, `synthesis` |
//! | negations and connectives | `spelling` |

mod candidates;
mod cover;
mod guess;
mod hitting;
mod literals;
mod samples;
mod shape;
mod spelling;
mod split;
mod synthesis;
mod table;

use entail_check::{Checked, Grammar, MOST_POINTS, NotShortest, shortest};
use entail_logic::{Form, Model, Op, Pool, Reading, Term};
use entail_solver::{Answer, Budget, Context, Solver};
pub(crate) use guess::Guess;
use indexmap::IndexSet;
use literals::{Columns, Literal, Vocabulary};
use samples::Samples;
use shape::Shape;
use spelling::Speller;
use synthesis::Synthesis;

use crate::Shrinker;
use crate::measure::{lightest, weight};

/// A formula with more atoms is resynthesised in parts.
pub(crate) const MOST_ATOMS: usize = 64;
const MOST_ROUNDS: usize = 40;
const MOST_SAMPLES: usize = 4_000;
/// Of the formula as a tree, for it to be improved part by part.
const MOST_NODES: usize = 150;
const DRAFTS_IMPROVED: usize = 3;
const MOST_RIVALS: usize = 12;

#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    /// It has no quantifier.
    pub formula: Term,
    /// What is known where the formula stands.
    pub context: Term,
    /// Formulas whose atoms are welcome too, if they have no other symbols.
    pub sources: &'a [Term],
    pub reading: Reading,
    pub form: Option<Form>,
}

pub(crate) struct Resynthesis<'a> {
    task: Task<'a>,
    solver: Solver,
    samples: Samples,
    vocabulary: Vocabulary<'a>,
}

enum Trial {
    Equivalent,
    /// The samples now tell it from the formula.
    Refuted,
    Open,
}

impl<'a> Resynthesis<'a> {
    pub fn new(solver: &Context, pool: &mut Pool, shrinker: &'a Shrinker, task: Task<'a>) -> Self {
        let own = pool.atoms(&[task.formula]);
        let mut atoms = welcome_atoms(pool, &task);
        if atoms.len() > MOST_ATOMS {
            atoms = own;
        }
        let mut solver = solver.incremental_solver();
        solver.assert(pool, task.context);
        let samples = Samples::new(pool, task.formula, task.context);
        let vocabulary = Vocabulary::new(pool, shrinker, task.reading, atoms, task.sources);
        Resynthesis { task, solver, samples, vocabulary }
    }

    /// A formula that is no heavier, or with a form any in that form, to which the solver found no countermodel.
    pub fn best(&mut self, pool: &mut Pool, budget: &Budget) -> Option<Term> {
        let Task { formula, reading, form, .. } = self.task;
        let mut to_beat = if form.is_some() { usize::MAX } else { weight(pool, reading, formula) };
        // Drafts settle the samples cheaply, and only then is it worth improving them.
        let (mut best, mut improves) = (None, false);
        for round in (0..MOST_ROUNDS).take_while(|_| !budget.is_spent()) {
            let Some(columns) = self.vocabulary.columns(pool, &mut self.samples) else { break };
            let candidate = self.candidate(pool, &columns, improves, budget);
            let price = weight(pool, reading, candidate);
            if price < to_beat
                || improves && price == to_beat && Some(candidate) != best.or(Some(formula))
            {
                match self.trial(pool, candidate, 1 + round, budget) {
                    Trial::Equivalent => (best, to_beat) = (Some(candidate), price),
                    Trial::Refuted => continue,
                    Trial::Open => break,
                }
            }
            if std::mem::replace(&mut improves, true) {
                break;
            }
        }
        best
    }

    fn candidate(
        &self,
        pool: &mut Pool,
        columns: &Columns,
        improves: bool,
        budget: &Budget,
    ) -> Term {
        let Task { formula, reading, form, .. } = self.task;
        let Columns { literals, table, .. } = columns;
        let own = Shape::of(pool, formula, &columns.shapes, &mut { MOST_NODES });
        let own = own.filter(|_| matches!(form, None | Some(Form::Negation)));
        let (weights, budget) =
            (literals.iter().map(Literal::weight).collect(), &budget.share(0.4));
        let mut synthesis =
            Synthesis { speller: Speller { pool, literals, reading, form }, weights, budget };
        let mut shapes = synthesis.drafts(table);
        if improves {
            shapes.truncate(DRAFTS_IMPROVED);
            shapes.splice(0..0, own);
            for mut shape in shapes.clone() {
                loop {
                    let better = synthesis.improved(shape.clone(), table);
                    if synthesis.speller.price(&better) >= synthesis.speller.price(&shape) {
                        break;
                    }
                    shapes.push(better.clone());
                    shape = better;
                }
            }
        }
        let spellings = shapes.iter().map(|shape| synthesis.speller.spelled(shape));
        spellings.min_by_key(|it| it.price).map_or(formula, |it| it.term)
    }

    /// Takes up to `most` countermodels into the samples, each in another cell of the atoms.
    fn trial(&mut self, pool: &mut Pool, candidate: Term, most: usize, budget: &Budget) -> Trial {
        let Task { formula, context, .. } = self.task;
        let mut points = self.samples.points.iter_mut();
        if points.any(|point| point.values.truth(pool, candidate) != Some(point.truth)) {
            return Trial::Refuted;
        } else if self.samples.is_complete {
            return Trial::Equivalent;
        }
        let (differs, atoms) =
            (pool.app(Op::Xor, &[formula, candidate]), pool.atoms(&[formula, candidate]));
        self.solver.push();
        self.solver.assert(pool, differs);
        let mut trial = Trial::Open;
        for found in 0..most {
            let answer = self.solver.check(&budget.share(0.1));
            if answer == Answer::Unsat && found == 0 {
                trial = Trial::Equivalent;
            }
            let model =
                (answer == Answer::Sat).then(|| self.solver.model_of(pool, &[differs, context]));
            let has_room = self.samples.points.len() < MOST_SAMPLES;
            let added =
                model.flatten().filter(|_| has_room).and_then(|it| self.samples.add(pool, it));
            let (Some(_), Some(point)) = (added, self.samples.points.last_mut()) else { break };
            if point.values.truth(pool, differs) != Some(true) {
                break;
            }
            let other = |&atom: &Term| match point.values.truth(pool, atom) {
                Some(true) => pool.not(atom),
                _ => atom,
            };
            let others: Vec<Term> = atoms.iter().map(other).collect();
            let elsewhere = pool.or(others);
            self.solver.assert(pool, elsewhere);
            self.samples.look_around(pool);
            trial = Trial::Refuted;
        }
        self.solver.pop();
        trial
    }

    /// Has the checker list all formulas that are shorter than this one, which is equivalent to the
    /// task's. Gives the shortest that turned up, and the grammar if that was exhausted.
    pub fn exhaust(
        &mut self,
        pool: &mut Pool,
        mut best: Term,
        budget: &Budget,
    ) -> (Term, Option<Checked<Grammar>>) {
        let Task { reading, form, .. } = self.task;
        let Some(Columns { rows, literals, shapes, .. }) =
            self.vocabulary.columns(pool, &mut self.samples)
        else {
            return (best, None);
        };
        let mut cells = IndexSet::new();
        let mut chosen: Vec<usize> = (0..rows.len()).filter(|&it| cells.insert(rows[it])).collect();
        fastrand::Rng::with_seed(1).shuffle(&mut chosen);
        for _ in 0..MOST_RIVALS {
            let atoms = [pool.atoms(&[best]), welcome_atoms(pool, &self.task)].concat();
            let atoms = literals::distinct(pool, atoms);
            let model = |&at: &usize| self.samples.points[at].model().clone();
            let points: Vec<Model> = chosen.iter().take(MOST_POINTS).map(model).collect();
            let rival =
                match shortest(pool, best, Grammar { atoms, form, reading }, &points, budget) {
                    Ok(grammar) => return (best, Some(grammar)),
                    Err(NotShortest::Unexhausted) => break,
                    Err(NotShortest::Rival(rival)) => rival,
                };
            match self.trial(pool, rival, 2, budget) {
                Trial::Equivalent => {
                    let shape = Shape::of(pool, rival, &shapes, &mut { MOST_NODES });
                    let mut speller = Speller { pool, literals: &literals, reading, form };
                    let ordered = shape.map_or(rival, |it| speller.spelled(&it).term);
                    best = lightest(pool, reading, ordered, [rival]);
                }
                Trial::Open => break,
                Trial::Refuted => {
                    let points = self.samples.points.iter_mut().enumerate();
                    let telling = points.filter_map(|(at, point)| {
                        (point.values.truth(pool, rival) != Some(point.truth)).then_some(at)
                    });
                    chosen.splice(0..0, telling.take(4));
                }
            }
        }
        (best, None)
    }
}

fn welcome_atoms(pool: &Pool, task: &Task) -> Vec<Term> {
    let symbols = pool.symbols(&[task.formula]);
    let mut atoms = pool.atoms(&[task.sources, &[task.formula]].concat());
    atoms.retain(|&atom| {
        pool.binder_depth(atom) == 0 && pool.symbols(&[atom]).iter().all(|it| symbols.contains(it))
    });
    atoms
}
