//! A script whose sorts have been checked.

use crate::operation::without_prefix;
use crate::{Operation, limits};
use entail_logic::{Fault, Span};
use std::fmt;
use std::sync::Arc;

/// A sort, with aliases expanded. `(Seq T)`, `Seq<T>` and `$Seq<T>` are one sort.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Bool,
    Int,
    Real,
    Seq(Arc<Sort>),
    BitVec(u32),
    /// A declared sort, a datatype, `Array` or `String`.
    Named(Arc<str>, Arc<[Sort]>),
}

impl Sort {
    pub fn sequence(element: Sort) -> Sort {
        Sort::Seq(Arc::new(element))
    }

    pub fn named(name: &str, arguments: Vec<Sort>) -> Sort {
        Sort::Named(name.into(), arguments.into())
    }

    pub fn element(&self) -> Option<&Sort> {
        match self {
            Sort::Seq(element) => Some(element),
            _ => None,
        }
    }

    /// The sorts that this one is built from.
    pub fn arguments(&self) -> &[Sort] {
        match self {
            Sort::Seq(element) => std::slice::from_ref(element),
            Sort::Named(_, arguments) => arguments,
            _ => &[],
        }
    }
}

/// As SMT-LIB writes it, with Z3's `(Seq T)`.
impl fmt::Display for Sort {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Sort::Bool => f.write_str("Bool"),
            Sort::Int => f.write_str("Int"),
            Sort::Real => f.write_str("Real"),
            Sort::Seq(element) => write!(f, "(Seq {element})"),
            Sort::BitVec(width) => write!(f, "(_ BitVec {width})"),
            Sort::Named(name, arguments) if arguments.is_empty() => f.write_str(&symbol(name)),
            Sort::Named(name, arguments) => {
                write!(f, "({}", symbol(name))?;
                arguments.iter().try_for_each(|argument| write!(f, " {argument}"))?;
                f.write_str(")")
            }
        }
    }
}

/// A name as SMT-LIB writes it: in bars if it needs them.
pub fn symbol(name: &str) -> String {
    entail_logic::smtlib::quoted(name).to_string()
}

/// A term, at most `limits::DEPTH` deep. Names are without bars.
#[derive(Clone, Debug)]
pub struct Term {
    pub kind: TermKind,
    pub sort: Sort,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum TermKind {
    /// A numeral, decimal, bit-vector or string, as written. `true` and `false` are `Builtin`s.
    Literal(String),
    /// Bound by a quantifier, a `let` or a definition. The innermost binding counts.
    Variable(String),
    /// Constants too, with no arguments.
    Apply(Head, Vec<Term>),
    Let(Vec<(String, Term)>, Box<Term>),
    Quantifier(Box<Quantifier>),
    /// `(! term :named name)`, which also defines the function.
    Named(Box<Term>, FunctionId),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Head {
    /// With the element sort.
    Operation(Operation, Sort),
    Function(FunctionId),
    /// `(_ is constructor)`.
    Is(FunctionId),
    /// One of SMT-LIB's, such as `and`, `+` or `(_ extract 7 0)`. An integer where a real is needed
    /// is wrapped in `to_real`.
    Builtin(String),
}

#[derive(Clone, Debug)]
pub struct Quantifier {
    pub universal: bool,
    pub variables: Vec<(String, Sort)>,
    pub body: Term,
    pub patterns: Vec<Vec<Term>>,
    pub no_patterns: Vec<Term>,
    /// The `:qid`.
    pub name: Option<String>,
    pub weight: Option<u32>,
}

impl Term {
    /// The terms directly within this one, patterns aside.
    pub fn children(&self) -> Vec<&Term> {
        match &self.kind {
            TermKind::Literal(_) | TermKind::Variable(_) => Vec::new(),
            TermKind::Apply(_, arguments) => arguments.iter().collect(),
            TermKind::Let(bindings, body) => {
                bindings.iter().map(|(_, value)| value).chain([&**body]).collect()
            }
            TermKind::Quantifier(quantifier) => vec![&quantifier.body],
            TermKind::Named(term, _) => vec![term],
        }
    }

    /// This term and all within it, patterns aside.
    pub fn descendants(&self) -> impl Iterator<Item = &Term> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let term = pending.pop()?;
            pending.extend(term.children().into_iter().rev());
            Some(term)
        })
    }

    /// The script's functions that this term applies, patterns aside.
    pub fn functions(&self) -> impl Iterator<Item = FunctionId> {
        self.descendants().filter_map(|term| match term.kind {
            TermKind::Apply(Head::Function(id), _) => Some(id),
            _ => None,
        })
    }
}

/// An index into `Script::functions`.
pub type FunctionId = usize;

/// A constant or function of the script's own. Several may share a name.
#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub parameters: Vec<Sort>,
    pub result: Sort,
    pub meaning: Meaning,
    pub span: Span,
}

impl Function {
    /// Whether it is one with which Silicon's axioms guide their triggers and name witnesses.
    pub fn is_helper(&self) -> bool {
        let helpers = ["add", "sub", "skolem", "skolem_diff", "contains_trigger"];
        matches!(self.meaning, Meaning::Declared)
            && without_prefix(&self.name).is_some_and(|name| helpers.contains(&name))
    }
}

#[derive(Clone, Debug)]
pub enum Meaning {
    Declared,
    Defined { parameters: Vec<String>, body: Term, recursive: bool },
    Constructor { selectors: Vec<FunctionId> },
    Selector { constructor: FunctionId, field: usize },
}

#[derive(Clone, Debug)]
pub struct Datatype {
    pub name: String,
    pub constructors: Vec<FunctionId>,
}

#[derive(Clone, Debug)]
pub struct Command {
    pub kind: CommandKind,
    pub span: Span,
}

/// Aliases of sorts, declarations of Viper's own sorts and operations, queries and all after
/// `exit` leave no command.
#[derive(Clone, Debug)]
pub enum CommandKind {
    /// The name and the arity.
    DeclareSort(String, u32),
    DeclareDatatypes(Vec<Datatype>),
    Declare(FunctionId),
    /// Several only if they are recursive.
    Define(Vec<FunctionId>),
    Assert(Term),
    Push(u32),
    Pop(u32),
    /// With its assumptions.
    Check(Vec<Term>),
    /// The keyword, with its colon, and the value.
    SetOption(String, String),
}

#[derive(Clone, Debug, Default)]
pub struct Script {
    pub commands: Vec<Command>,
    pub functions: Vec<Function>,
    /// Declarations outlive `pop`.
    pub global_declarations: bool,
    /// Indices of the commands that assert the script's own axioms of sequences, as a Silicon log's
    /// preamble does. They hold of lists, so a counterexample need not be checked against them.
    pub preamble: Vec<usize>,
    /// On what was left out or replaced, to no effect on the answers.
    pub notes: Vec<String>,
    /// On claims and questions that are skipped, and on what may mean something else.
    pub warnings: Vec<Fault>,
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

    /// What a command asserts, assumes or defines.
    pub fn terms_of<'s>(&'s self, command: &'s Command) -> Vec<&'s Term> {
        let body = |&id: &FunctionId| match &self.functions[id].meaning {
            Meaning::Defined { body, .. } => Some(body),
            _ => None,
        };
        match &command.kind {
            CommandKind::Assert(term) => vec![term],
            CommandKind::Check(assumptions) => assumptions.iter().collect(),
            CommandKind::Define(ids) => ids.iter().filter_map(body).collect(),
            _ => Vec::new(),
        }
    }

    /// The assertions in force at a check, counted from 0, with its assumptions and without the
    /// preamble.
    pub fn assertions_at(&self, check: usize) -> Vec<&Term> {
        let (mut assertions, mut levels, mut checks) = (Vec::new(), Vec::new(), 0);
        for (index, command) in self.commands.iter().enumerate() {
            match &command.kind {
                CommandKind::Assert(term) if !self.is_preamble(index) => assertions.push(term),
                CommandKind::Push(count) => levels.extend((0..*count).map(|_| assertions.len())),
                CommandKind::Pop(count) => {
                    for _ in 0..*count {
                        assertions.truncate(levels.pop().unwrap_or_default());
                    }
                }
                CommandKind::Check(assumptions) if checks == check => {
                    assertions.extend(assumptions);
                    break;
                }
                CommandKind::Check(_) => checks += 1,
                _ => {}
            }
        }
        assertions
    }
}
