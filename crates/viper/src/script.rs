//! A script whose sorts have been checked.

use entail_logic::smtlib::Binder;
use entail_logic::{Fault, Pool, Span, Symbol, Term, TermMap};

use crate::limits;

#[derive(Clone, Debug)]
pub struct Command {
    pub kind: CommandKind,
    pub span: Span,
}

/// Sorts carry their declarations, and definitions that are not recursive are expanded, so neither
/// leaves a command.
#[derive(Clone, Debug)]
pub enum CommandKind {
    Declare(Symbol),
    Define(Vec<Recursive>),
    Assert(Term),
    Push(u32),
    Pop(u32),
    /// With its assumptions.
    Check(Vec<Term>),
    /// The keyword, with its colon, and the value.
    SetOption(String, String),
}

/// A recursive definition. No other command declares or defines its symbol.
#[derive(Clone, Debug)]
pub struct Recursive {
    pub symbol: Symbol,
    pub parameters: Vec<Term>,
    pub body: Term,
}

#[derive(Clone, Debug, Default)]
pub struct Script {
    /// Its sequences are touched only by an [`crate::Operation`], and by equality.
    pub pool: Pool,
    pub commands: Vec<Command>,
    /// Each quantifier, by its first variable.
    pub binders: TermMap<Binder>,
    /// Indices of the commands that assert the script's own axioms of sequences, as a Silicon log's
    /// preamble does. They hold of lists, so a counterexample need not be checked against them.
    pub preamble: Vec<usize>,
    /// On what was left out or replaced, to no effect on the answers.
    pub notes: Vec<String>,
    /// On claims and questions that are skipped, and on what may mean something else.
    pub warnings: Vec<Fault>,
}

impl CommandKind {
    /// What it asserts, assumes or defines.
    pub fn terms(&self) -> Vec<Term> {
        match self {
            CommandKind::Assert(term) => vec![*term],
            CommandKind::Check(assumptions) => assumptions.clone(),
            CommandKind::Define(all) => all.iter().map(|definition| definition.body).collect(),
            _ => Vec::new(),
        }
    }
}

impl Script {
    /// The places of the checks, in order.
    pub fn checks(&self) -> impl Iterator<Item = Span> {
        let is_check = |command: &&Command| matches!(command.kind, CommandKind::Check(_));
        self.commands.iter().filter(is_check).map(|command| command.span)
    }

    pub(crate) fn warn(&mut self, warning: Fault) {
        if self.warnings.len() < limits::WARNINGS {
            self.warnings.push(warning);
        }
    }

    pub fn is_preamble(&self, command: usize) -> bool {
        self.preamble.binary_search(&command).is_ok()
    }

    /// The assertions in force at a check, counted from 0, with its assumptions and without the
    /// preamble.
    pub fn assertions_at(&self, check: usize) -> Vec<(Term, Span)> {
        let (mut assertions, mut levels, mut checks) = (Vec::new(), Vec::new(), 0);
        for (index, command) in self.commands.iter().enumerate() {
            match &command.kind {
                CommandKind::Assert(term) if !self.is_preamble(index) => {
                    assertions.push((*term, command.span))
                }
                CommandKind::Push(count) => levels.extend((0..*count).map(|_| assertions.len())),
                CommandKind::Pop(count) => {
                    for _ in 0..*count {
                        assertions.truncate(levels.pop().unwrap_or_default());
                    }
                }
                CommandKind::Check(assumptions) if checks == check => {
                    assertions.extend(assumptions.iter().map(|&term| (term, command.span)));
                    break;
                }
                CommandKind::Check(_) => checks += 1,
                _ => {}
            }
        }
        assertions
    }
}
