//! Clauses about a few cells (Monniaux and Gonnord, SAS 2016). A head is shown for one arbitrary
//! index, and a premise is assumed at each index that the clause reads or writes.

use entail_logic::{Evaluator, Model, Op, Pool, Sort, Term, TermMap, Value};
use entail_solver::{Budget, Context};
use entail_systems::{Application, Clause, HornSystem, Predicate, Solution};
use indexmap::IndexSet;

use super::Workshop;
use super::paths::accesses;
use crate::cube;
use crate::guess::houdini::Candidates;
use crate::horn::invariants::{inductive, state};
use crate::horn::needed::needed;

/// The indices at which the premises of one clause are assumed.
const MOST_POINTS: usize = 14;
/// The indices at which a sample is looked at. Runs keep their arrays short.
const SAMPLED_INDICES: std::ops::Range<i32> = -1..9;

/// The facts that have been proved so far.
pub(super) struct Knowledge<'s> {
    pub system: &'s HornSystem,
    /// The arbitrary index.
    pub index: Term,
    /// For each predicate, over its parameters and the index.
    pub facts: Vec<IndexSet<Term>>,
    /// For each clause. They only grow, so a fact stays provable.
    points: Vec<IndexSet<Term>>,
}

/// Its predicates have a parameter for each view: a term over the given parameters and the index.
pub(super) struct Abstraction {
    pub system: HornSystem,
    views: Vec<Vec<Term>>,
}

impl<'s> Knowledge<'s> {
    pub fn new(pool: &mut Pool, system: &'s HornSystem) -> Knowledge<'s> {
        Knowledge {
            system,
            index: pool.fresh_constant("cell", Sort::Int),
            facts: vec![IndexSet::new(); system.predicates.len()],
            points: vec![IndexSet::new(); system.clauses.len()],
        }
    }

    pub fn learn(&mut self, predicate: usize, facts: impl IntoIterator<Item = Term>) {
        self.facts[predicate].extend(facts.into_iter().filter(|&fact| fact != Term::TRUE));
    }

    pub fn count(&self) -> usize {
        self.facts.iter().map(IndexSet::len).sum()
    }

    pub fn has_index(&self, pool: &Pool, term: Term) -> bool {
        pool.constants(&[term]).contains(&self.index)
    }

    /// Those that do not speak of the index.
    pub fn scalar_facts(&self, pool: &Pool, predicate: usize) -> Vec<Term> {
        self.facts[predicate].iter().copied().filter(|&it| !self.has_index(pool, it)).collect()
    }

    fn instances(
        &self,
        pool: &mut Pool,
        application: &Application,
        point: Term,
        terms: impl IntoIterator<Item = Term>,
    ) -> Vec<Term> {
        let parameters = self.system.predicates[application.predicate].parameters.iter().copied();
        let mut images: TermMap<Term> =
            parameters.zip(application.arguments.iter().copied()).collect();
        images.insert(self.index, point);
        terms.into_iter().map(|term| pool.substitute(term, &mut images)).collect()
    }

    fn add_points(&mut self, pool: &mut Pool, views: &[Vec<Term>]) {
        for (number, clause) in self.system.clauses.iter().enumerate() {
            let mut found = Vec::new();
            if let Some(head) = &clause.head {
                let shown = views[head.predicate].iter().copied();
                found = self.instances(pool, head, self.index, shown);
            }
            let mut points = Vec::from_iter(
                found.iter().any(|&it| self.has_index(pool, it)).then_some(self.index),
            );
            for terms in [clause.terms(), found] {
                points.extend(accesses(pool, &terms).into_iter().map(|it| pool.args(it)[1]));
            }
            let own = &mut self.points[number];
            own.extend(points);
            own.truncate(MOST_POINTS);
        }
    }

    /// With the known facts assumed, if `assumes`.
    fn abstraction(&self, pool: &mut Pool, views: Vec<Vec<Term>>, assumes: bool) -> Abstraction {
        let predicate = |(given, views): (&Predicate, &Vec<Term>)| {
            let parameter = |&view: &Term| pool.fresh_constant("view", pool.sort(view).clone());
            Predicate {
                name: given.name.clone(),
                parameters: views.iter().map(parameter).collect(),
            }
        };
        let predicates = self.system.predicates.iter().zip(&views).map(predicate).collect();
        let mut clauses = Vec::new();
        for (clause, points) in self.system.clauses.iter().zip(&self.points) {
            let seen = |pool: &mut Pool, it: &Application, point: Term| Application {
                predicate: it.predicate,
                arguments: self.instances(pool, it, point, views[it.predicate].iter().copied()),
            };
            let (mut body, mut parts) = (Vec::new(), vec![clause.constraint]);
            let points = points.iter().copied().chain(points.is_empty().then_some(self.index));
            for point in points {
                for premise in &clause.body {
                    let known = self.facts[premise.predicate].iter().copied().filter(|_| assumes);
                    parts.extend(self.instances(pool, premise, point, known));
                    body.extend(Some(seen(pool, premise, point)).filter(|it| !body.contains(it)));
                }
            }
            let head = clause.head.as_ref().map(|head| seen(pool, head, self.index));
            clauses.push(Clause { body, constraint: pool.and(parts), head });
        }
        Abstraction { system: HornSystem { predicates, clauses }, views }
    }

    pub fn through(&mut self, pool: &mut Pool, views: Vec<Vec<Term>>) -> Abstraction {
        self.add_points(pool, &views);
        self.abstraction(pool, views, true)
    }

    /// The facts that rule out the queries, if they do.
    pub fn solution(
        &mut self,
        context: &Context,
        pool: &mut Pool,
        budget: &Budget,
    ) -> Option<Solution> {
        let whole = |it: &Predicate| [&it.parameters[..], &[self.index]].concat();
        let cells =
            self.abstraction(pool, self.system.predicates.iter().map(whole).collect(), false);
        let all = |(predicate, facts): (usize, &IndexSet<Term>)| {
            let all = pool.and(facts.iter().copied());
            let parameters = cells.system.predicates[predicate].parameters.iter().copied();
            pool.substitute(
                all,
                &mut cells.views[predicate].iter().copied().zip(parameters).collect(),
            )
        };
        let all = Solution(self.facts.iter().enumerate().map(all).collect());
        let kept = needed(context, pool, &cells.system, &all, budget)?;
        let closed = |(predicate, &kept): (usize, &Term)| {
            let facts = cells.meanings(pool, predicate, pool.conjuncts(kept));
            let facts: Vec<Term> = facts.into_iter().map(|it| self.for_all(pool, it)).collect();
            pool.and(facts)
        };
        Some(Solution(kept.0.iter().enumerate().map(closed).collect()))
    }

    fn for_all(&self, pool: &mut Pool, fact: Term) -> Term {
        if !self.has_index(pool, fact) {
            return fact;
        }
        let variable = pool.bound_variable("k", Sort::Int);
        let body = pool.substitute(fact, &mut TermMap::from_iter([(self.index, variable)]));
        pool.app(Op::Forall, &[variable, body])
    }
}

impl Abstraction {
    /// Formulas over a predicate's views, in terms of the given parameters and the index.
    pub fn meanings(&self, pool: &mut Pool, predicate: usize, formulas: Vec<Term>) -> Vec<Term> {
        let parameters = self.system.predicates[predicate].parameters.iter().copied();
        let mut images = parameters.zip(self.views[predicate].iter().copied()).collect();
        formulas.into_iter().map(|formula| pool.substitute(formula, &mut images)).collect()
    }

    /// What is left of the guesses once they are inductive, in the given terms.
    pub fn weaken(
        &self,
        context: &Context,
        pool: &mut Pool,
        guesses: Vec<impl Candidates>,
        budget: &Budget,
    ) -> Option<Vec<Vec<Term>>> {
        // With a variable for each argument of a head, no model has to spell out an array.
        let mut system = self.system.clone();
        for Clause { constraint, head, .. } in &mut system.clauses {
            let mut parts = vec![*constraint];
            for argument in head.iter_mut().flat_map(|head| &mut head.arguments) {
                let variable = pool.fresh_constant("shown", pool.sort(*argument).clone());
                parts.push(pool.eq(variable, std::mem::replace(argument, variable)));
            }
            *constraint = pool.and(parts);
        }
        let nothing = Solution(vec![Term::TRUE; guesses.len()]);
        let solver = &mut context.incremental_solver();
        let facts = inductive(solver, pool, &system, &nothing, guesses, budget)?.into_iter();
        Some(facts.enumerate().map(|(at, facts)| self.meanings(pool, at, facts)).collect())
    }
}

impl Workshop<'_> {
    /// States of an abstract predicate that up to `most` facts of the runs give.
    pub(super) fn samples(
        &self,
        pool: &Pool,
        abstraction: &Abstraction,
        predicate: usize,
        most: usize,
    ) -> Vec<Model> {
        let Knowledge { system, index, .. } = self.knowledge;
        let views = &abstraction.views[predicate];
        let indices = if pool.constants(views).contains(&index) { SAMPLED_INDICES } else { 0..1 };
        let mut seen = IndexSet::<Vec<Value>>::new();
        for values in self.runs.samples(predicate, most) {
            let mut given = state(pool, &system.predicates[predicate], values);
            for (symbol, at) in
                indices.clone().filter_map(|at| Some((pool.as_variable(index)?, at)))
            {
                given.set(symbol, Value::Int(at.into()));
                seen.extend(cube::values(pool, &mut Evaluator::new(&given), views));
            }
        }
        seen.iter().map(|it| state(pool, &abstraction.system.predicates[predicate], it)).collect()
    }
}
