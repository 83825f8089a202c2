//! A script's state on either solver.

use entail_api::Solver;
use entail_logic::smtlib::{Sexp, Syntax};
use entail_solver::{Budget, Context, Reply, cvc5};

pub(super) enum Session {
    Z3(Box<entail_solver::Session>),
    Cvc5(cvc5::Script),
}

impl Session {
    pub fn new(solver: Solver, context: impl FnOnce() -> Context) -> Session {
        match solver {
            Solver::Z3 => Session::Z3(Box::new(entail_solver::Session::new(context()))),
            Solver::Cvc5 => Session::Cvc5(cvc5::Script::default()),
        }
    }

    pub fn run(&mut self, command: Sexp, budget: &Budget) -> Reply {
        match self {
            Session::Z3(session) => session.run(command, budget),
            Session::Cvc5(script) => script.run(command, budget),
        }
    }

    pub fn prints_success(&mut self, budget: &Budget) -> bool {
        match self {
            Session::Z3(session) => session.prints_success(budget),
            Session::Cvc5(script) => script.prints_success(budget),
        }
    }

    /// Runs commands of our own. `None` if one fails.
    pub fn ask(&mut self, commands: &str, budget: &Budget) -> Option<String> {
        let syntax = Syntax::parse(commands).ok()?;
        let replies = syntax.top_level().map(|command| self.run(command, budget));
        let outputs = replies.map(|reply| reply.error.is_none().then_some(reply.output));
        outputs.filter(|output| output.as_deref() != Some("success\n")).collect()
    }

    /// In the model of the last check.
    pub fn value(&mut self, term: &str, budget: &Budget) -> Option<String> {
        if let Session::Z3(_) = self {
            return self.ask(&format!("(eval {term} :completion true)"), budget);
        }
        let reply = self.ask(&format!("(get-value ({term}))"), budget)?;
        let syntax = Syntax::parse(&reply).ok()?;
        let pair = syntax.top_level().next()?.children().next()?;
        pair.children().nth(1).map(Sexp::spelled)
    }
}
