//! cvc5's command interpreter, behind the allow-list.
//!
//! The allow-list also passes what only Z3 has, and cvc5 might give such a name another meaning. So
//! it gets just the standard's commands and options. Those that name files (`include`,
//! `declare-oracle-fun`, `:in`, `:out`, `:err`, the output channels, `:write-partitions-to`) are on
//! neither list.

use entail_logic::smtlib::Sexp;
use entail_logic::smtlib::policy::{self, Role};

use super::Session;
use crate::script::respelled;
use crate::{Budget, Reply};

#[rustfmt::skip]
const COMMANDS: &[&str] = &[
    "assert", "check-sat", "check-sat-assuming", "declare-const", "declare-datatype",
    "declare-datatypes", "declare-fun", "declare-sort", "define-const", "define-fun",
    "define-fun-rec", "define-funs-rec", "define-sort", "echo", "get-assignment", "get-info",
    "get-model", "get-option", "get-proof", "get-unsat-assumptions", "get-unsat-core", "get-value",
    "pop", "push", "reset-assertions", "set-logic", "simplify",
];

#[rustfmt::skip]
const OPTIONS: &[&str] = &[
    ":global-declarations", ":interactive-mode", ":print-success", ":produce-assertions",
    ":produce-assignments", ":produce-models", ":produce-proofs", ":produce-unsat-assumptions",
    ":produce-unsat-cores", ":random-seed", ":reproducible-resource-limit", ":rlimit", ":seed",
];

/// The state that a script's commands build up.
pub struct Script(Session);

impl Default for Script {
    fn default() -> Script {
        Script(Session::new(&[("incremental", "true"), ("produce-models", "true")]))
    }
}

impl Script {
    /// Runs one command, if the allow-list lets it through.
    pub fn run(&mut self, command: Sexp, budget: &Budget) -> Reply {
        let printed = |output: &str| Reply { output: output.into(), error: None };
        let failed = |fault| Reply { output: String::new(), error: Some(fault) };
        let (name, role) =
            match policy::vet(command).and_then(|it| Ok((it, policy::role(command)?))) {
                Ok((None, known)) => known,
                Ok((Some(_skipped), _)) => return printed(""),
                Err(fault) => return failed(fault),
            };
        let option = command.children().nth(1).map_or("", Sexp::text);
        match name {
            // A wrong `:status` would be an error, and cvc5's own `reset` keeps the logic.
            "set-info" | "reset" => {
                let response = if self.prints_success(budget) { "success\n" } else { "" };
                if name == "reset" {
                    *self = Script::default();
                }
                return printed(response);
            }
            "set-option" if OPTIONS.contains(&option) => {}
            _ if COMMANDS.contains(&name) => budget.count_calls((role == Role::Check).into()),
            _ if role == Role::Setting => return printed("unsupported\n"),
            _ => return failed(command.fault(format!("cvc5 has no command `{name}`"))),
        }
        let complaint = match self.0.run(&respelled(command, |_| None).0, budget) {
            Ok(output) => match output.strip_prefix("(error \"") {
                Some(report) => report.trim_end().trim_end_matches("\")").replace("\"\"", "\""),
                None => return printed(&output),
            },
            Err(error) => error.0,
        };
        failed(
            command.fault(format!("cvc5 says: {}", complaint.lines().next().unwrap_or_default())),
        )
    }

    /// Whether a command that has nothing else to say prints `success`.
    pub fn prints_success(&mut self, budget: &Budget) -> bool {
        self.0.run("(get-option :print-success)", budget).is_ok_and(|value| value == "true\n")
    }
}
