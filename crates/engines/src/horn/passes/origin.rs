//! Where a rule comes from, and with that the way back for a derivation.
//!
//! Each inference is replayed in order: the given clauses behind its rule must lead from the facts
//! that its premises became to one that agrees with it on the arguments that were kept. A solver
//! finds the other values, and which case of a merged rule applies.

use std::sync::Arc;

use entail_logic::{Evaluator, Model, Pool, Term, Value};
use entail_solver::{Answer, Budget, Context, Solver};
use entail_systems::{Clause, Derivation, HornSystem, Inference};
use rustc_hash::FxHashMap;

use super::Reduced;
use super::tidy::{equations, fresh_like, map_terms};
use crate::cube;

#[derive(Debug)]
pub(super) struct Origin {
    shape: Shape<Arc<Origin>, usize>,
    /// How many given clauses it stands for.
    pub weight: usize,
}

#[derive(Debug)]
enum Shape<Part, Leaf> {
    Given(Leaf),
    /// The premise of `outer` at `position` is derived by `inner`.
    Resolved {
        outer: Part,
        position: usize,
        inner: Part,
    },
    Either(Vec<Part>),
}

impl Origin {
    pub fn given(clause: usize) -> Arc<Origin> {
        Arc::new(Origin { shape: Shape::Given(clause), weight: 1 })
    }

    pub fn resolved(outer: &Arc<Origin>, position: usize, inner: &Arc<Origin>) -> Arc<Origin> {
        let shape = Shape::Resolved { outer: outer.clone(), position, inner: inner.clone() };
        Arc::new(Origin { shape, weight: outer.weight + inner.weight })
    }

    pub fn either(cases: impl Iterator<Item = Arc<Origin>>) -> Arc<Origin> {
        let cases: Vec<_> = cases.collect();
        let weight = cases.iter().map(|case| case.weight).sum();
        Arc::new(Origin { shape: Shape::Either(cases), weight })
    }
}

/// A given clause, and each of its constants with a copy.
type CopiedClause = (usize, Vec<(Term, Term)>);

/// An origin as a formula over copies of the given clauses, which have all their arguments.
struct Replay {
    shape: Shape<Box<Replay>, CopiedClause>,
    formula: Term,
    premises: Vec<Vec<Term>>,
    head: Vec<Term>,
}

impl Replay {
    fn new(pool: &mut Pool, given: &HornSystem, origin: &Origin) -> Replay {
        match &origin.shape {
            &Shape::Given(index) => {
                let mut clause = given.clauses[index].clone();
                let constants = pool.constants(&clause.terms()).into_iter();
                let copies: Vec<_> = constants.map(|it| (it, fresh_like(pool, it))).collect();
                let mut images = copies.iter().copied().collect();
                map_terms(&mut clause, |term| pool.substitute(term, &mut images));
                let Clause { body, constraint, head } = clause;
                Replay {
                    shape: Shape::Given((index, copies)),
                    formula: constraint,
                    premises: body.into_iter().map(|premise| premise.arguments).collect(),
                    head: head.map(|head| head.arguments).unwrap_or_default(),
                }
            }
            &Shape::Resolved { ref outer, position, ref inner } => {
                let [outer, inner] =
                    [outer, inner].map(|it| Box::new(Replay::new(pool, given, it)));
                let same = equations(pool, &outer.premises[position], &inner.head);
                let formula = pool.and([outer.formula, inner.formula].into_iter().chain(same));
                let (mut premises, head) = (outer.premises.clone(), outer.head.clone());
                premises.splice(position..=position, inner.premises.iter().cloned());
                Replay {
                    shape: Shape::Resolved { outer, position, inner },
                    formula,
                    premises,
                    head,
                }
            }
            Shape::Either(cases) => {
                let mut cases: Vec<_> =
                    cases.iter().map(|it| Box::new(Replay::new(pool, given, it))).collect();
                let mut copy =
                    |terms: &Vec<Term>| terms.iter().map(|&it| fresh_like(pool, it)).collect();
                let premises: Vec<Vec<Term>> = cases[0].premises.iter().map(&mut copy).collect();
                let head: Vec<Term> = copy(&cases[0].head);
                for case in &mut cases {
                    let mut same = equations(pool, &premises.concat(), &case.premises.concat());
                    same.extend(equations(pool, &head, &case.head));
                    case.formula = pool.and([case.formula].into_iter().chain(same));
                }
                let formula = pool.or(cases.iter().map(|case| case.formula));
                Replay { shape: Shape::Either(cases), formula, premises, head }
            }
        }
    }

    /// Adds the inferences that the model stands for, and gives the position of the last.
    fn unfold(
        &self,
        pool: &Pool,
        model: &mut Evaluator<Model>,
        mut premises: Vec<usize>,
        inferences: &mut Vec<Inference>,
    ) -> Option<usize> {
        match &self.shape {
            Shape::Given((clause, copies)) => {
                let mut values = Model::default();
                for &(constant, copy) in copies {
                    values.set(pool.as_variable(constant)?, model.value(pool, copy)?.clone());
                }
                inferences.push(Inference { clause: *clause, premises, values });
                Some(inferences.len() - 1)
            }
            &Shape::Resolved { ref outer, position, ref inner } => {
                let own = premises.drain(position..position + inner.premises.len()).collect();
                premises.insert(position, inner.unfold(pool, model, own, inferences)?);
                outer.unfold(pool, model, premises, inferences)
            }
            Shape::Either(cases) => {
                let case =
                    cases.iter().find(|case| model.truth(pool, case.formula) == Some(true))?;
                case.unfold(pool, model, premises, inferences)
            }
        }
    }
}

/// A derivation in the given system, from one in the reduced system.
pub fn given_derivation(
    reduced: &Reduced,
    context: &Context,
    pool: &mut Pool,
    derivation: &Derivation,
    budget: &Budget,
) -> Option<Derivation> {
    let tuples = entail_check::derivation(pool, &reduced.system, derivation.clone())
        .ok()?
        .into_witness()
        .tuples;
    let mut replays: FxHashMap<usize, (Replay, Solver)> = FxHashMap::default();
    let mut inferences = Vec::new();
    // For each inference so far, the one that it became and all the arguments which that derives.
    let mut restored: Vec<(usize, Vec<Value>)> = Vec::new();
    for (inference, tuple) in derivation.0.iter().zip(tuples) {
        let (replay, solver) = replays.entry(inference.clause).or_insert_with(|| {
            let replay = Replay::new(pool, &reduced.given, &reduced.origins[inference.clause]);
            let mut solver = context.incremental_solver();
            solver.assert(pool, replay.formula);
            (replay, solver)
        });
        let known = replay.premises.iter().zip(&inference.premises);
        let mut fixed: Vec<Term> =
            known.map(|(terms, &at)| cube::point(pool, terms, &restored[at].1)).collect();
        if let Some(head) = reduced.system.clauses[inference.clause].derives() {
            let predicate = reduced.kept[head];
            let parameters = reduced.given.predicates[predicate].parameters.iter().copied();
            let mut images = parameters.zip(replay.head.iter().copied()).collect();
            let views = reduced.records[predicate].views.iter();
            let kept: Vec<Term> = views.map(|&view| pool.substitute(view, &mut images)).collect();
            fixed.push(cube::point(pool, &kept, &tuple));
        }
        solver.push();
        fixed.iter().for_each(|&part| solver.assert(pool, part));
        let terms = [&replay.head[..], &[replay.formula], &fixed].concat();
        (solver.check(budget) == Answer::Sat).then_some(())?;
        let mut model = Evaluator::new(solver.model_of(pool, &terms)?);
        solver.pop();
        let premises = inference.premises.iter().map(|&premise| restored[premise].0).collect();
        let last = replay.unfold(pool, &mut model, premises, &mut inferences)?;
        restored.push((last, cube::values(pool, &mut model, &replay.head)?));
    }
    Some(Derivation(inferences))
}
