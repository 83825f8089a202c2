//! The check of answers that have no model to evaluate: the other solver decides the same
//! assertions. Where cvc5 cannot, a second Z3 context does so by another route.

use std::time::Duration;

use entail_api::{Satisfiability, Solver};
use entail_logic::smtlib::Sexp;
use entail_logic::smtlib::policy::Role;
use entail_solver::{Budget, Context};

use super::assertions::assumptions_of;
use super::{Session, answer_and_rest};

/// No equation solving or other preprocessing, another seed, and Z3's other arithmetic solver.
const OTHER_ROUTE: &str =
    "(check-sat-using (then simplify (using-params smt :random_seed 7 :arith.solver 2)))";
/// For what that route cannot decide: the incremental solver.
const INCREMENTAL_ROUTE: &str = "(check-sat)";
/// Each route may take this many times as long as the first answer did, and a little more.
const PATIENCE: u32 = 3;
const GRACE: Duration = Duration::from_millis(200);

pub(super) struct SecondOpinion<'s> {
    first: Solver,
    /// In the order in which they are asked.
    seconds: Vec<Second<'s>>,
    has_objective: bool,
    /// `:opt.priority` is `pareto` or `box`.
    lists_optima: bool,
}

struct Second<'s> {
    solver: Solver,
    /// Made on first use.
    session: Option<Session>,
    unsent: Vec<Sexp<'s>>,
    /// A statement failed on it, so its answers would mean nothing.
    diverged: bool,
}

impl<'s> SecondOpinion<'s> {
    pub fn new(first: Solver) -> Self {
        let solvers =
            [Solver::Cvc5, Solver::Z3].into_iter().filter(|&it| it != first || it == Solver::Z3);
        let second = |solver| Second { solver, session: None, unsent: Vec::new(), diverged: false };
        SecondOpinion {
            first,
            seconds: solvers.map(second).collect(),
            has_objective: false,
            lists_optima: false,
        }
    }

    pub fn follow(&mut self, command: Sexp<'s>, role: Role) {
        let operand = |position| command.children().nth(position).map_or("", Sexp::text);
        match command.head() {
            Some("minimize" | "maximize" | "assert-soft") => self.has_objective = true,
            Some("set-option") if operand(1).eq_ignore_ascii_case(":opt.priority") => {
                self.lists_optima = operand(2) != "lex";
            }
            Some("reset") => {
                self.has_objective = false;
                self.send(command, true);
            }
            // Other options are a solver's own.
            Some("set-option") => self.send(command, operand(1) == ":global-declarations"),
            head if role == Role::Statement || head == Some("set-logic") => {
                self.send(command, true)
            }
            _ => {}
        }
    }

    fn send(&mut self, command: Sexp<'s>, is_for_all: bool) {
        let takers = self.seconds.iter_mut().filter(|it| is_for_all || it.solver == self.first);
        takers.for_each(|second| second.unsent.push(command));
    }

    /// Then `unsat` means that no optimum is left, not that the assertions have no model.
    pub fn enumerates_optima(&self) -> bool {
        self.lists_optima && self.has_objective
    }

    /// The first answer that one of them has.
    pub fn ask(
        &mut self,
        check: Sexp,
        first_took: Duration,
        budget: &Budget,
    ) -> Option<(Solver, Satisfiability)> {
        let time = first_took * PATIENCE + GRACE;
        self.seconds
            .iter_mut()
            .find_map(|second| Some((second.solver, second.ask(check, time, budget)?)))
    }
}

impl Second<'_> {
    fn ask(&mut self, check: Sexp, time: Duration, budget: &Budget) -> Option<Satisfiability> {
        if self.diverged {
            return None;
        }
        let session = self.session.get_or_insert_with(|| Session::new(self.solver, Context::new));
        self.diverged |=
            self.unsent.drain(..).any(|command| session.run(command, budget).error.is_some());
        let assumed: String =
            assumptions_of(check).iter().map(|a| format!("(assert {})", a.spelled())).collect();
        self.diverged |= session.ask(&format!("(push 1){assumed}"), budget).is_none();
        let routes: &[&str] = match self.solver {
            _ if self.diverged => &[],
            Solver::Z3 => &[OTHER_ROUTE, INCREMENTAL_ROUTE],
            Solver::Cvc5 => &[INCREMENTAL_ROUTE],
        };
        let answer = routes.iter().find_map(|route| {
            answer_and_rest(&session.ask(route, &budget.share(0.5).within(time))?).0
        });
        self.diverged |= session.ask("(pop 1)", budget).is_none();
        answer
    }
}
