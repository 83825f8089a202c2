//! One thread's way to ask a solver, and to put what it learns on the board.

use entail_logic::{Evaluator, Model, Pool, Symbol, Term};
use entail_solver::{Answer, Budget, Context, Solver, SolverModel};

use crate::board::{Board, Status};
use crate::witness::{Confirmed, Inspection};
use crate::{Call, Problem, Question};

pub(crate) const UNCONFIRMED: &str = "Z3 found a model, but evaluation did not confirm it";

pub(crate) struct Lane<'a> {
    /// 0 on the caller's thread, 1 on the companion's.
    pub number: usize,
    pub context: Context,
    pub pool: &'a mut Pool,
    pub problem: &'a Problem,
    pub symbols: &'a [Symbol],
    pub board: &'a Board,
    pub budget: Budget,
}

impl Lane<'_> {
    pub fn terms(&self, predicates: &[usize]) -> Vec<Term> {
        predicates.iter().map(|&index| self.problem.predicates[index]).collect()
    }

    /// Works with this share of the remaining time.
    pub fn within<T>(&mut self, share: f64, work: impl FnOnce(&mut Self) -> T) -> T {
        let whole = self.budget.clone();
        self.budget = whole.share(share);
        let result = work(self);
        self.budget = whole;
        result
    }

    /// Checks the solver, which must hold the question.
    pub fn check(
        &self,
        solver: &mut Solver,
        question: Question,
        asked: &[usize],
        assumptions: &[Term],
    ) -> Call {
        let check = |budget: &Budget| solver.check_assuming(self.pool, assumptions, budget);
        self.board.call(self.number, question, asked, &self.budget, check)
    }

    /// Settles the candidates that the call's model satisfies. They must include those asked.
    pub fn harvest(&mut self, call: &mut Call, model: Option<SolverModel>, candidates: &[usize]) {
        let Some(mut model) = model else { return };
        let (problem, symbols) = (self.problem, self.symbols);
        let inspection = Inspection { problem, symbols, candidates, asked: &call.asked };
        for confirmed in inspection.confirm(self.pool, &mut model, &self.budget) {
            let (witness, settled) = self.board.state().accept(confirmed);
            call.witness = call.witness.or(witness);
            call.settled.extend(settled);
        }
    }

    /// Checks a model of our own making, and settles the candidates that it satisfies. Gives the
    /// witness's index and those predicates.
    pub fn offer(&self, model: Model, mut candidates: Vec<usize>) -> (Option<usize>, Vec<usize>) {
        let mut evaluator = Evaluator::new(&model);
        let mut holds = |term| evaluator.truth(self.pool, term) == Some(true);
        if !holds(self.problem.context) {
            return (None, Vec::new());
        }
        candidates.retain(|&index| holds(self.problem.predicates[index]));
        let values = model.describe(self.pool, self.symbols);
        self.board.state().accept(Confirmed { values, satisfied: candidates, table: Some(model) })
    }

    /// Takes the solver's word that none of these is satisfiable, until it is checked.
    pub fn claim(&self, call: &mut Call, predicates: &[usize]) {
        call.settled = self.board.state().settle(predicates, &Status::Claimed);
    }

    /// After a call about one predicate that has not settled it.
    pub fn give_up(&self, call: &Call) {
        let reason = match &call.answer {
            Answer::Unknown(reason) => reason,
            _ => UNCONFIRMED,
        };
        self.board.state().settle(&call.asked, &Status::Unknown(reason.to_string()));
    }

    pub fn record(&self, call: Call) {
        self.board.state().record(call);
    }

    pub fn is_open(&self, predicate: usize) -> bool {
        self.board.state().statuses[predicate] == Status::Open
    }
}
