//! Lowers the syntax tree to automata, checking types on the way.

mod assign;
mod builder;
mod call;
mod claim;
mod condition;
mod convert;
mod declare;
mod entry;
mod expression;
mod initialise;
mod invariant;
mod library;
mod lifetime;
mod memory;
mod operator;
mod order;
mod output;
mod place;
mod resolve;
mod scope;
mod statement;
mod types;

use std::rc::Rc;

use entail_logic::{Fault, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::automaton::{Action, Expr, ExprKind, FunctionId, Program, Scalar, Site, SiteId};
use crate::automaton::{SiteKind, Variable, VariableId};
use crate::syntax::{Definition, Expression, Unit};
use crate::token::{Lines, Name};
use crate::{Caveats, Options, conventions, limits};
use builder::Builder;
use memory::Memory;
use scope::Scopes;
use types::{Layout, Signature, Type};

type Lowered<T> = Result<T, Fault>;

/// Tells declared objects apart, from one pass to the next: the address of the declarator.
type Origin = usize;

/// What an expression yields: no cells for `void`, one for a scalar, one for each of a struct's.
#[derive(Clone)]
struct Value {
    ty: Type,
    cells: Vec<Expr>,
}

struct Lowering<'a> {
    options: Options,
    lines: &'a Lines,
    /// By the spans of their loops.
    invariants: &'a [(Span, Expression)],
    /// The spans that get a probe.
    probes: FxHashSet<(usize, usize)>,
    caveats: Caveats,
    /// Without a `main`: the names that need no further entry in the caveats' `state`.
    settled_state: Option<FxHashSet<Name>>,
    roots: FxHashSet<Name>,
    /// Operands whose order is open, if one of them has an effect.
    unordered: Vec<(Span, Vec<order::Footprint>)>,
    variables: Vec<Variable>,
    sites: FxHashMap<(usize, usize, SiteKind), SiteId>,
    /// Whether `ERROR:` labels are the failures.
    labels_fail: bool,
    main_is_called: bool,
    definitions: FxHashMap<Name, (&'a Definition, Rc<Signature>)>,
    /// The functions called so far. Each one's number is its position plus 1.
    called: Vec<Name>,
    numbers: FxHashMap<Name, FunctionId>,
    scopes: Scopes,
    layouts: Vec<Layout>,
    memory: Memory,
    /// The objects whose address is taken.
    escaped: FxHashSet<Origin>,
    /// The function being lowered.
    body: Builder,
    /// The entry, while it is not `body`.
    entry: Option<Builder>,
    edges: usize,
    operands: usize,
}

pub(crate) fn lower(
    unit: &Unit,
    lines: &Lines,
    options: Options,
    invariants: &[(Span, Expression)],
    probes: &[Span],
) -> Lowered<Program> {
    // An object turns out to need an address only after it is declared, so go again until none does.
    let mut escaped = FxHashSet::default();
    loop {
        let known = escaped.len();
        let probes = probes.iter().map(|span| (span.start, span.end)).collect();
        let mut lowering =
            Lowering { invariants, probes, ..Lowering::new(unit, lines, options, escaped) };
        let program = lowering.program(unit)?;
        escaped = lowering.escaped;
        if escaped.len() == known {
            return Ok(program);
        }
    }
}

impl Value {
    const VOID: Value = Value { ty: Type::Void, cells: Vec::new() };

    fn new(ty: Type, expr: Expr) -> Value {
        Value { ty, cells: vec![expr] }
    }

    fn number(expr: Expr) -> Value {
        Value::new(Type::Arithmetic(expr.scalar), expr)
    }

    fn of_truth(condition: Expr) -> Value {
        Value::number(condition.convert(Scalar::INT))
    }
}

impl<'a> Lowering<'a> {
    fn new(unit: &Unit, lines: &'a Lines, options: Options, escaped: FxHashSet<Origin>) -> Self {
        let mut calls = unit.definitions().flat_map(|definition| &definition.calls);
        let roots: FxHashSet<Name> =
            conventions::roots(unit).iter().map(|it| it.name.clone()).collect();
        Lowering {
            options,
            lines,
            invariants: &[],
            probes: FxHashSet::default(),
            caveats: Caveats::default(),
            settled_state: (!roots.contains("main")).then(FxHashSet::default),
            roots,
            unordered: Vec::new(),
            variables: Vec::new(),
            sites: FxHashMap::default(),
            labels_fail: options.spec.is_none() && conventions::labels_fail(unit),
            main_is_called: calls.any(|call| &*call.name == "main"),
            definitions: FxHashMap::default(),
            called: Vec::new(),
            numbers: FxHashMap::default(),
            scopes: Scopes::new(),
            layouts: Vec::new(),
            memory: Memory::default(),
            escaped,
            body: Builder::new(0, Type::Void),
            entry: None,
            edges: 0,
            operands: 0,
        }
    }

    /// The sites in the order of the text, and the new number of each.
    fn sorted_sites(&self) -> (Vec<Site>, Vec<SiteId>) {
        let mut sites: Vec<_> = self.sites.iter().collect();
        sites.sort_by_key(|&(&(start, end, _), &id)| (start, end, id));
        let mut numbers = vec![0; sites.len()];
        let sites = sites.into_iter().enumerate().map(|(number, (&(start, end, kind), &id))| {
            numbers[id] = number;
            let span = Span::new(start, end);
            Site { kind, span, line: self.lines.of(span) }
        });
        (sites.collect(), numbers)
    }

    fn check_size(&self, span: Span) -> Lowered<()> {
        let size = (self.edges + self.variables.len()).max(self.operands / 8);
        if size > limits::AUTOMATON_SIZE {
            let what = "the program has too many edges and variables";
            return Err(limits::exceeded(span, what, limits::AUTOMATON_SIZE));
        }
        Ok(())
    }

    fn add_variable(&mut self, variable: Variable) -> VariableId {
        if variable.owner.is_some() {
            self.body.locals.push(self.variables.len());
        }
        self.variables.push(variable);
        self.variables.len() - 1
    }

    fn temporary(&mut self, scalar: Scalar) -> VariableId {
        let name = format!("tmp{}", self.body.locals.len());
        self.add_variable(Variable { owner: Some(self.body.function), ..hidden(&name, scalar) })
    }

    fn read(&self, variable: VariableId) -> Expr {
        Expr { scalar: self.variables[variable].scalar, kind: ExprKind::Variable(variable) }
    }

    /// The value as it is now, whatever is assigned later in the same expression.
    fn keep(&mut self, expr: Expr) -> Expr {
        match expr.kind {
            ExprKind::Constant(_) => expr,
            ExprKind::Variable(variable) if self.variables[variable].hidden => expr,
            _ => {
                let copy = self.temporary(expr.scalar);
                self.emit(Action::Assign(copy, expr));
                self.read(copy)
            }
        }
    }

    fn keep_value(&mut self, value: Value) -> Value {
        Value { ty: value.ty, cells: value.cells.into_iter().map(|cell| self.keep(cell)).collect() }
    }

    /// A temporary set by `Action::Input` or `Action::Uninitialised`.
    fn arbitrary(&mut self, scalar: Scalar, action: fn(VariableId) -> Action) -> Expr {
        let variable = self.temporary(scalar);
        self.emit(action(variable));
        self.read(variable)
    }

    /// Lowers into the entry, where static objects are set.
    fn at_startup<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let Some(mut entry) = self.entry.take() else { return lower(self) };
        entry.span = self.body.span;
        let body = std::mem::replace(&mut self.body, entry);
        let result = lower(self);
        self.entry = Some(std::mem::replace(&mut self.body, body));
        result
    }

    /// Lowers code that never runs, for its type or its constant value.
    fn unevaluated<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let nowhere = self.body.node();
        let at = std::mem::replace(&mut self.body.at, nowhere);
        let was = std::mem::replace(&mut self.body.unevaluated, true);
        let result = lower(self);
        (self.body.at, self.body.unevaluated) = (at, was);
        result
    }

    fn fail(&mut self, kind: SiteKind, span: Span) {
        if !self.body.unevaluated {
            let next = self.sites.len();
            let site = *self.sites.entry((span.start, span.end, kind)).or_insert(next);
            self.emit(Action::Fail(site));
        }
        self.body.at = self.body.node();
    }

    /// Goes on only if the condition holds. Otherwise the run fails if `checked`, or else ends.
    fn require(&mut self, condition: Expr, checked: bool, kind: SiteKind, span: Span) {
        let condition = self.body.guard.clone().negated().or(condition);
        if condition.as_constant() == Some(1) && kind != SiteKind::Assertion {
            return;
        }
        if !checked {
            return self.emit(Action::Assume(condition));
        }
        let (holds, fails) = (self.body.node(), self.body.node());
        self.fork(condition, holds, fails, None);
        self.body.at = fails;
        self.fail(kind, span);
        self.body.at = holds;
    }
}

/// A global scalar that the source has no name for.
fn hidden(name: &str, scalar: Scalar) -> Variable {
    let name = name.to_string();
    Variable { name, scalar, index: None, length: None, owner: None, hidden: true, pointer: false }
}
