//! The questions that engines ask about steps.

use entail_logic::{Evaluator, Pool, Term};
use entail_solver::{Answer, Budget, Context, Solver, SolverModel};
use entail_systems::HornSystem;

use super::{State, Steps, renamed};
use crate::horn::News;
use crate::{Stop, cube, tuning};

pub(in crate::horn) const BEYOND_EVALUATION: Stop =
    Stop::Incomplete("Z3 gave a model that could not be evaluated");

/// What an engine for steps works on, and with.
pub(in crate::horn) struct Job<'a> {
    pub context: &'a Context,
    pub pool: &'a mut Pool,
    pub steps: &'a Steps,
    pub budget: Budget,
    pub seed: u32,
    pub(super) system: &'a HornSystem,
    pub(super) news: News<'a>,
}

impl Job<'_> {
    pub fn solver(&self) -> Solver {
        tuning::solver(self.context, self.steps.is_linear, self.seed)
    }

    /// Some work on a part of the budget.
    pub fn within<T>(&mut self, part: Budget, work: impl FnOnce(&mut Self) -> T) -> T {
        let whole = std::mem::replace(&mut self.budget, part);
        let result = work(self);
        self.budget = whole;
        result
    }

    pub fn solver_of(&self, formula: Term) -> Solver {
        let mut solver = self.solver();
        solver.assert(self.pool, formula);
        solver
    }

    pub fn is_possible(&self, solver: &mut Solver, assumptions: &[Term]) -> Result<bool, Stop> {
        match solver.check_assuming(self.pool, assumptions, &self.budget) {
            Answer::Unknown(reason) => Err(Stop::of_solver(reason)),
            answer => Ok(answer == Answer::Sat),
        }
    }

    pub fn model(
        &self,
        solver: &mut Solver,
        assumptions: &[Term],
    ) -> Result<Option<Evaluator<SolverModel>>, Stop> {
        let model = self.is_possible(solver, assumptions)?.then(|| solver.model());
        model.map(|model| model.map(Evaluator::new).ok_or(BEYOND_EVALUATION)).transpose()
    }

    /// For a formula that is asked once, and whose atoms would only slow the solver afterwards.
    pub fn model_with(
        &self,
        solver: &mut Solver,
        formula: Term,
    ) -> Result<Option<Evaluator<SolverModel>>, Stop> {
        solver.push();
        solver.assert(self.pool, formula);
        let model = self.model(solver, &[]);
        solver.pop();
        model
    }

    pub fn values(
        &self,
        model: &mut Evaluator<SolverModel>,
        frame: &[Term],
    ) -> Result<State, Stop> {
        cube::values(self.pool, model, frame).ok_or(BEYOND_EVALUATION)
    }

    /// A cube over the frame around the model, said of the state.
    pub fn project(
        &mut self,
        model: &mut Evaluator<SolverModel>,
        formula: Term,
        frame: &[Term],
    ) -> Result<Vec<Term>, Stop> {
        let cube = cube::project(self.pool, model, formula, frame).ok_or(BEYOND_EVALUATION)?;
        Ok(renamed(self.pool, &cube, frame, &self.steps.state))
    }

    /// A formula over the state, said of the frame.
    pub fn at(&mut self, formula: Term, frame: &[Term]) -> Term {
        renamed(self.pool, &[formula], &self.steps.state, frame)[0]
    }

    /// What other engines have proved since the last call, said of the state.
    pub fn news(&mut self) -> Term {
        let (Job { pool, steps, system, news, .. }, mut facts) = (self, Vec::new());
        for (predicate, fact) in news(pool) {
            let slots: Vec<Term> =
                steps.slots[predicate].iter().map(|&it| steps.state[it]).collect();
            let fact = renamed(pool, &[fact], &system.predicates[predicate].parameters, &slots)[0];
            let is_there = steps.is_at(pool, &steps.state, predicate);
            facts.push(pool.implies(is_there, fact));
        }
        pool.and(facts)
    }
}
