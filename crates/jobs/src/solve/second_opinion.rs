//! The check of answers that have no model to evaluate: a second Z3 context decides the same
//! assertions by another route.

use std::time::Duration;

use entail_api::Satisfiability;
use entail_logic::smtlib::Sexp;
use entail_logic::smtlib::policy::Role;
use entail_solver::{Budget, Context, Session};

use super::answer_and_rest;
use super::assertions::assumptions_of;

/// No equation solving or other preprocessing, another seed, and Z3's other arithmetic solver.
const OTHER_ROUTE: &str =
    "(check-sat-using (then simplify (using-params smt :random_seed 7 :arith.solver 2)))";
/// For what that route cannot decide: the incremental solver.
const INCREMENTAL_ROUTE: &str = "(check-sat)";
/// Each route may take this many times as long as the first answer did, and a little more.
const PATIENCE: u32 = 3;
const GRACE: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(super) struct SecondOpinion<'s> {
    /// Made on first use.
    session: Option<Session>,
    unsent: Vec<Sexp<'s>>,
    /// A statement failed in the second context, so its answers would mean nothing.
    diverged: bool,
    has_objective: bool,
    /// `:opt.priority` is `pareto` or `box`.
    lists_optima: bool,
}

impl<'s> SecondOpinion<'s> {
    pub fn follow(&mut self, command: Sexp<'s>, role: Role) {
        let operand = |position| command.children().nth(position).map_or("", Sexp::text);
        match command.head() {
            Some("minimize" | "maximize" | "assert-soft") => self.has_objective = true,
            Some("set-option") if operand(1).eq_ignore_ascii_case(":opt.priority") => {
                self.lists_optima = operand(2) != "lex";
            }
            Some("reset") => {
                self.has_objective = false;
                self.unsent.push(command);
            }
            Some("set-logic" | "set-option") => self.unsent.push(command),
            _ if role == Role::Statement => self.unsent.push(command),
            _ => {}
        }
    }

    /// Then `unsat` means that no optimum is left, not that the assertions have no model.
    pub fn enumerates_optima(&self) -> bool {
        self.lists_optima && self.has_objective
    }

    pub fn ask(&mut self, check: Sexp, first_took: Duration, budget: &Budget) -> Satisfiability {
        let session = self.session.get_or_insert_with(|| Session::new(Context::new()));
        self.diverged |=
            self.unsent.drain(..).any(|command| session.run(command, budget).error.is_some());
        let assumed: String =
            assumptions_of(check).iter().map(|a| format!("(assert {})", a.spelled())).collect();
        self.diverged |= session.ask(&format!("(push 1){assumed}"), budget).is_none();
        let mut answers = [OTHER_ROUTE, INCREMENTAL_ROUTE]
            .into_iter()
            .filter(|_| !self.diverged)
            .filter_map(|route| {
                let reply =
                    session.ask(route, &budget.share(0.5).within(first_took * PATIENCE + GRACE))?;
                answer_and_rest(&reply).0
            });
        let answer = answers.next().unwrap_or(Satisfiability::Unknown);
        self.diverged |= session.ask("(pop 1)", budget).is_none();
        answer
    }
}
