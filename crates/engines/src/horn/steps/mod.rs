//! Linear clauses as three formulas over one state, and witnesses about them as witnesses about
//! the clauses.
//!
//! Predicates share the state's slots. If there are several, the last slot says which one holds.

mod job;
mod witness;

use entail_logic::{Model, Pool, Sort, Term, TermMap, TermSet, Value};
use entail_systems::{Application, Clause, HornSystem};
pub(super) use job::{BEYOND_EVALUATION, Job};

use super::{News, Search, Witness};
use crate::{Stop, tuning};

pub(super) type State = Vec<Value>;

/// Each formula may also have constants of its own, which stand for any value.
pub(super) struct Steps {
    pub state: Vec<Term>,
    pub next: Vec<Term>,
    pub initial: Term,
    pub step: Term,
    pub bad: Term,
    /// For each predicate, the slot of each parameter.
    slots: Vec<Vec<usize>>,
    is_linear: bool,
}

pub(super) enum Found {
    /// Inductive, and no state in it is bad.
    Invariant(Term),
    /// From an initial state to a bad one.
    Path(Vec<State>),
}

pub(super) fn solve(
    Search { context, pool, system, settings, budget }: Search,
    news: News,
    engine: impl FnOnce(&mut Job) -> Result<Found, Stop>,
) -> Result<Witness, Stop> {
    if !system.is_linear() {
        return Err(Stop::Incomplete("this engine needs linear clauses"));
    }
    let steps = &Steps::new(pool, system);
    let (budget, seed, news) = (budget.clone(), settings.seed, &mut |pool: &mut Pool| news(pool));
    let job = &mut Job { context, pool, steps, budget, seed, system, news };
    let is_bare = |clause: &&Clause| clause.applications().next().is_none();
    let fails_at_once = job.pool.or(system.clauses.iter().filter(is_bare).map(|it| it.constraint));
    let fails_at_once =
        fails_at_once != Term::FALSE && job.is_possible(&mut job.solver(), &[fails_at_once])?;
    match if fails_at_once { Found::Path(Vec::new()) } else { engine(job)? } {
        Found::Invariant(invariant) => Ok(Witness::Safe(job.solution(invariant))),
        Found::Path(path) => (job.derivation(&path).map(Witness::Unsafe))
            .ok_or(Stop::unconfirmed("a counterexample did not fit the clauses")),
    }
}

impl Steps {
    fn new(pool: &mut Pool, system: &HornSystem) -> Steps {
        let (mut sorts, mut slots) = (Vec::<Sort>::new(), Vec::new());
        for predicate in &system.predicates {
            let mut own = Vec::new();
            for sort in predicate.parameters.iter().map(|&it| pool.sort(it)) {
                let free =
                    (0..sorts.len()).find(|slot| sorts[*slot] == *sort && !own.contains(slot));
                own.push(free.unwrap_or(sorts.len()));
                sorts.extend(free.is_none().then(|| sort.clone()));
            }
            slots.push(own);
        }
        sorts.extend((slots.len() > 1).then_some(Sort::Int));
        let state: Vec<Term> =
            sorts.into_iter().map(|it| pool.fresh_constant("slot", it)).collect();
        let (next, is_linear) = (copies(pool, &state), tuning::is_linear(pool, &system.terms()));
        let [initial, step, bad] = [Term::FALSE; 3];
        let mut steps = Steps { state, next, initial, step, bad, slots, is_linear };
        let mut cases = |kind: (bool, bool)| {
            let is_of_kind = |it: &&Clause| (!it.body.is_empty(), it.head.is_some()) == kind;
            let clauses = system.clauses.iter().filter(is_of_kind);
            let cases: Vec<Term> = clauses.map(|clause| steps.formula(pool, clause)).collect();
            pool.or(cases)
        };
        [steps.initial, steps.step, steps.bad] =
            [(false, true), (true, true), (true, false)].map(&mut cases);
        steps
    }

    fn formula(&self, pool: &mut Pool, clause: &Clause) -> Term {
        let constants = pool.constants(&clause.terms());
        let (mut images, mut parts) = (TermMap::default(), Vec::new());
        let places: Vec<(&Application, _)> =
            clause.applications().zip([&self.state, &self.next]).collect();
        let arguments = places.iter().flat_map(|&(application, frame)| {
            let slots = self.slots[application.predicate].iter().map(|&slot| frame[slot]);
            application.arguments.iter().copied().zip(slots)
        });
        let arguments: Vec<(Term, Term)> = arguments.collect();
        for &(argument, slot) in arguments.iter().filter(|it| constants.contains(&it.0)) {
            images.entry(argument).or_insert(slot);
        }
        for constant in constants {
            images.entry(constant).or_insert_with(|| copies(pool, &[constant])[0]);
        }
        parts.extend(places.iter().map(|(it, frame)| self.is_at(pool, frame, it.predicate)));
        parts.push(pool.substitute(clause.constraint, &mut images));
        for (argument, slot) in arguments {
            let argument = pool.substitute(argument, &mut images);
            parts.push(pool.eq(slot, argument));
        }
        pool.and(parts)
    }

    fn is_at(&self, pool: &mut Pool, frame: &[Term], predicate: usize) -> Term {
        let Some(&location) = frame.last().filter(|_| self.slots.len() > 1) else {
            return Term::TRUE;
        };
        let number = pool.int(predicate);
        pool.eq(location, number)
    }

    pub fn model(&self, pool: &Pool, state: &State) -> Model {
        let mut model = Model::default();
        for (slot, value) in self.state.iter().filter_map(|&it| pool.as_variable(it)).zip(state) {
            model.set(slot, value.clone());
        }
        model
    }

    /// Whether the formula has no constants of its own.
    pub fn is_about_state(&self, pool: &Pool, formula: Term) -> bool {
        let state = TermSet::from_iter(self.state.iter().copied());
        pool.constants(&[formula]).iter().all(|constant| state.contains(constant))
    }

    /// The formula said of other states, with new constants of its own.
    pub fn instance(&self, pool: &mut Pool, formula: Term, frames: &[&[Term]]) -> Term {
        let slots = self.state.iter().chain(&self.next).copied();
        let mut images: TermMap<Term> = slots.zip(frames.concat()).collect();
        for constant in pool.constants(&[formula]) {
            images.entry(constant).or_insert_with(|| copies(pool, &[constant])[0]);
        }
        pool.substitute(formula, &mut images)
    }
}

pub(super) fn copies(pool: &mut Pool, constants: &[Term]) -> Vec<Term> {
    constants.iter().map(|&it| pool.fresh_constant("copy", pool.sort(it).clone())).collect()
}

pub(super) fn renamed(pool: &mut Pool, terms: &[Term], from: &[Term], to: &[Term]) -> Vec<Term> {
    let mut images: TermMap<Term> = from.iter().copied().zip(to.iter().copied()).collect();
    terms.iter().map(|&term| pool.substitute(term, &mut images)).collect()
}
