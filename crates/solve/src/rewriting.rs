//! The check of `apply` and `simplify`: a second Z3 context, which has the script's declarations
//! but not its assertions, decides whether what was printed means the same.

use std::time::Duration;

use entail_api::Solver;
use entail_logic::Fault;
use entail_logic::smtlib::policy::Role;
use entail_logic::smtlib::{Kind, Sexp, Syntax};
use entail_solver::{Budget, Context};

use super::{Assertions, Session};

/// The rest of the script needs time too.
const SHARE: f64 = 0.25;
const LONGEST: Duration = Duration::from_secs(2);
const KEEPS_LESS: &str = "a tactic may keep no more than whether the assertions are satisfiable";

#[derive(Default)]
pub(super) struct Rewriting<'s> {
    /// Made on first use.
    session: Option<Session>,
    unsent: Vec<Sexp<'s>>,
    /// A command failed in the second context, so its answers would mean nothing.
    diverged: bool,
}

enum Comparison {
    Same,
    Different,
    /// The result has this symbol, which the script lacks.
    Foreign(String),
    Undecided,
}

impl<'s> Rewriting<'s> {
    pub fn follow(&mut self, command: Sexp<'s>, role: Role) {
        let option = command.children().nth(1).map_or("", Sexp::text);
        let is_needed = match command.head().unwrap_or_default() {
            "set-logic" | "push" | "pop" | "reset" => true,
            "set-option" => option.starts_with(":global-decl") || option == ":numeral-as-real",
            name => role == Role::Statement && name.starts_with("de"),
        };
        self.unsent.extend(is_needed.then_some(command));
    }

    /// What to warn of, given what the command printed.
    pub fn doubt(
        &mut self,
        command: Sexp,
        output: &str,
        assertions: &Assertions,
        budget: &Budget,
    ) -> Option<Fault> {
        let (subject, original, sides) = match command.head()? {
            "apply" => {
                let goals = &output[output.find("(goals")?..];
                let asserted = assertions.stated().map(conjunction);
                ("the goal that `apply` gave", "the assertions", asserted.zip(disjunction(goals)))
            }
            "simplify" if !output.trim().is_empty() => {
                let term = command.children().nth(1).map(Sexp::spelled);
                ("the term that `simplify` gave", "the one given", term.zip(first_term(output)))
            }
            _ => return None,
        };
        let budget = budget.share(SHARE).within(LONGEST);
        let fault = match sides.map_or(Comparison::Undecided, |it| self.compare(it, &budget)) {
            Comparison::Same => return None,
            Comparison::Different => {
                command.fault(format!("{subject} is not equivalent to {original}"))
            }
            Comparison::Foreign(name) => command.fault(format!(
                "{subject} has the new symbol `{name}`, so it is not shown equivalent to {original}"
            )),
            Comparison::Undecided => {
                let message = format!(
                    "it could not be decided whether {subject} is equivalent to {original}"
                );
                return Some(command.fault(message));
            }
        };
        Some(if command.head() == Some("apply") { fault.with_hint(KEEPS_LESS) } else { fault })
    }

    fn compare(&mut self, (given, printed): (String, String), budget: &Budget) -> Comparison {
        let question = format!("(assert (not (= {given} {printed})))");
        let Ok(syntax) = Syntax::parse(&question) else { return Comparison::Undecided };
        let session = self.session.get_or_insert_with(|| Session::new(Solver::Z3, Context::new));
        self.diverged |= self.unsent.drain(..).any(|it| session.run(it, budget).error.is_some());
        self.diverged |= session.ask("(push 1)", budget).is_none();
        if self.diverged {
            return Comparison::Undecided;
        }
        let comparison = match syntax.top_level().find_map(|it| session.run(it, budget).error) {
            // Z3's fresh names have a `!`.
            Some(fault) => match fault.message.strip_prefix("unknown constant ") {
                Some(name) if name.contains('!') => {
                    Comparison::Foreign(name.split(' ').next().unwrap_or(name).into())
                }
                _ => Comparison::Undecided,
            },
            None => match session.ask("(check-sat)", budget).as_deref().map(str::trim) {
                Some("unsat") => Comparison::Same,
                Some("sat") => Comparison::Different,
                _ => Comparison::Undecided,
            },
        };
        self.diverged |= session.ask("(pop 1)", budget).is_none();
        comparison
    }
}

/// What `(goals (goal a b :depth 1) (goal c :depth 1))` stands for.
fn disjunction(goals: &str) -> Option<String> {
    let syntax = Syntax::parse(goals).ok()?;
    let goal = |goal: Sexp| {
        conjunction(goal.children().skip(1).take_while(|it| it.kind() != Kind::Keyword))
    };
    let cases: Vec<String> = syntax.top_level().next()?.children().skip(1).map(goal).collect();
    Some(format!("(or false {})", cases.join(" ")))
}

fn conjunction<'s>(operands: impl Iterator<Item = Sexp<'s>>) -> String {
    let operands: Vec<String> = operands.map(Sexp::spelled).collect();
    format!("(and true {})", operands.join(" "))
}

fn first_term(output: &str) -> Option<String> {
    Syntax::parse(output).ok()?.top_level().next().map(Sexp::spelled)
}
