//! Runs a generated script on solvers with options of their own.
//!
//! A [`crate::Session`] sets its options for the whole process, so two of those cannot differ.

use std::time::{Duration, Instant};

use entail_logic::smtlib::{Sexp, Syntax, policy};
use z3_sys::*;

use crate::context::{Ast, Counted, Error, Result, c_string, copied, make, pointers, z3};
use crate::metered::Metered;
use crate::script::{is_global_declarations, respelled};
use crate::{Answer, Budget, Context};

#[derive(Clone, Copy)]
pub struct ReplayMode {
    /// One solver serves all checks, as in a verifier. Z3 then instantiates quantifiers within
    /// `push`, where it cannot be interrupted. Otherwise each check gets a fresh solver.
    pub incremental: bool,
    /// Count the instances of each quantifier, which slows the solver.
    pub profile: bool,
}

pub struct Replay {
    context: Context,
    mode: ReplayMode,
    /// Holds the declarations.
    parser: Counted<_Z3_parser_context>,
    declarations_last: bool,
    /// Keywords and values. A solver gets those that were set before it was made.
    options: Vec<(String, String)>,
    /// For fresh solvers: those in force, and how many there were at each `push`.
    assertions: Vec<Ast>,
    levels: Vec<usize>,
    solver: Option<Metered>,
    /// In the solver, since the last check.
    time: Duration,
}

/// A check's answer, and the solver's work since the check before.
pub struct Checked {
    pub answer: Answer,
    pub time: Duration,
    pub instantiations: u64,
    /// With `profile`: each quantifier's `:qid` and instances, the busiest first.
    pub instances: Vec<(String, u64)>,
}

impl Replay {
    pub fn new(mode: ReplayMode) -> Result<Replay> {
        let context = Context::new();
        z3!(context, Z3_set_ast_print_mode(AstPrintMode::Smtlib2Compliant))?;
        Ok(Replay {
            parser: make!(context, Z3_mk_parser_context())?,
            context,
            mode,
            declarations_last: false,
            options: Vec::new(),
            assertions: Vec::new(),
            levels: Vec::new(),
            solver: None,
            time: Duration::ZERO,
        })
    }

    /// Runs one command that is no check. Options that are not the solver's are skipped.
    pub fn run(&mut self, command: &str) -> Result<()> {
        let syntax = Syntax::parse(command).map_err(|fault| Error(fault.message))?;
        let Some(command) = vetted(&syntax)? else { return Ok(()) };
        let operand = |position| command.children().nth(position).map_or("", Sexp::text);
        match command.head().unwrap_or_default() {
            "set-option" if is_global_declarations(operand(1)) => {
                self.declarations_last = operand(2) == "true";
            }
            "set-option" => self.options.push((operand(1).into(), operand(2).into())),
            name @ ("push" | "pop") => {
                for _ in 0..operand(1).parse().unwrap_or(1_u32) {
                    self.change_level(name == "push")?;
                }
                if !self.declarations_last {
                    self.parse(&respelled(command, |_| None).0)?;
                }
            }
            _ => {
                for assertion in self.parse(&respelled(command, |_| None).0)? {
                    match self.mode.incremental {
                        true => self.timed(|it| it.solver.assert_ast(&assertion))?,
                        false => self.assertions.push(assertion),
                    }
                }
            }
        }
        Ok(())
    }

    fn change_level(&mut self, is_push: bool) -> Result<()> {
        match (self.mode.incremental, is_push) {
            (true, true) => self.timed(|it| it.solver.push())?,
            (true, false) => self.timed(|it| it.solver.pop())?,
            (false, true) => self.levels.push(self.assertions.len()),
            (false, false) => self.assertions.truncate(self.levels.pop().unwrap_or_default()),
        }
        Ok(())
    }

    fn timed<T>(&mut self, call: impl FnOnce(&mut Metered) -> T) -> Result<T> {
        let solver = match &mut self.solver {
            Some(solver) => solver,
            none => none.insert(Metered::new(&self.context, self.mode, &self.options)?),
        };
        let started = Instant::now();
        let result = call(solver);
        self.time += started.elapsed();
        Ok(result)
    }

    /// The assertions among the commands.
    fn parse(&self, commands: &str) -> Result<Vec<Ast>> {
        let (context, text) = (&self.context, c_string(commands)?);
        let read = make!(context, Z3_parser_context_from_string(self.parser.raw(), text.as_ptr()));
        context.elements(&read.map_err(without_place)?)
    }

    /// Runs a `check-sat` or a `check-sat-assuming`.
    pub fn check(&mut self, command: &str, budget: &Budget) -> Result<Checked> {
        let syntax = Syntax::parse(command).map_err(|fault| Error(fault.message))?;
        let lists = vetted(&syntax)?.into_iter().flat_map(|command| command.children().skip(1));
        let assert = |term| format!("(assert {})", respelled(term, |_| None).0);
        let assumed =
            self.parse(&lists.flat_map(Sexp::children).map(assert).collect::<String>())?;
        if !self.mode.incremental {
            self.solver = None;
        }
        let assertions = self.assertions.clone();
        let answer = self.timed(|it| {
            assertions.iter().for_each(|assertion| it.solver.assert_ast(assertion));
            it.solver.run(&pointers(&assumed), budget)
        })?;
        let (instantiations, instances) =
            self.solver.as_mut().map(Metered::read).unwrap_or_default();
        Ok(Checked { answer, time: std::mem::take(&mut self.time), instantiations, instances })
    }

    /// After `sat`: as `get-model` prints it, without the symbols whose values do not matter.
    pub fn model(&self) -> Option<String> {
        let model = self.solver.as_ref()?.solver.model()?;
        let text = z3!(self.context, Z3_model_to_string(model.model.raw())).ok()?;
        Some(format!("({})", copied(text)))
    }
}

/// The first command, unless the allow-list skips it.
fn vetted<'s>(syntax: &'s Syntax) -> Result<Option<Sexp<'s>>> {
    let Some(command) = syntax.top_level().next() else { return Ok(None) };
    let note = policy::vet(command).map_err(|fault| Error(fault.message))?;
    Ok(note.is_none().then_some(command))
}

/// Z3's line and column are those of a text that the user has not seen.
fn without_place(Error(report): Error) -> Error {
    let line = report.lines().next().unwrap_or_default().trim_end_matches("\")");
    Error(line.split_once(": ").map_or(line, |(_, message)| message).to_string())
}
