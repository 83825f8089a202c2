//! Checks names and types, and builds the typed tree. Blocks, sets, maps, datatypes and refinement
//! types are spelled out here in the tree's few forms.

mod arrays;
mod blocks;
mod build;
mod calls;
mod choices;
mod clocks;
mod collections;
mod conformance;
mod constants;
mod context;
mod contracts;
mod datatypes;
mod equality;
mod expressions;
mod identity;
mod inference;
mod inlining;
mod nodes;
mod operators;
mod records;
mod recursion;
mod scopes;
mod statements;
mod time;
mod typing;

use entail_logic::{Fault, Span, Value};
use rustc_hash::FxHashMap;

use crate::limits;
use crate::syntax::{File, Name, NodeKind, refusal};
use crate::tree::{Body, ClockId, Id, Node, Tree};
use crate::types::Type;

type Checked = Result<Id, Fault>;

#[derive(Clone, Copy, Default)]
pub(crate) struct Options {
    /// Each large array is kept whole, not only those whose size is left open.
    pub whole_arrays: bool,
    /// Every node is checked, and each that has a contract once more without its body.
    pub modules: bool,
}

/// What one of the tree's nodes is made from.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Specialization {
    /// Among the file's nodes.
    index: usize,
    types: Vec<Type>,
    /// The values of those inputs that are known integer constants.
    constants: Vec<Option<Value>>,
    body: Body,
}

#[derive(Clone)]
enum Lazy<T> {
    /// By its place among the file's types or constants.
    Declared(usize),
    Resolving,
    Known(T),
}

struct Checker<'a> {
    text: &'a str,
    file: &'a File<'a>,
    options: Options,
    tree: Tree,
    warnings: Vec<Fault>,
    globals: Globals<'a>,
    scopes: Vec<scopes::Scope<'a>>,
    scope: usize,
    /// The node that is being checked.
    node: Node,
    local: Local<'a>,
    /// On the right of a `->`, where the first step does not count.
    guarded: bool,
    nesting: usize,
    /// Scalars in all expressions and streams so far.
    size: usize,
}

/// What is known of the whole file.
#[derive(Default)]
struct Globals<'a> {
    types: FxHashMap<&'a str, Lazy<Type>>,
    applied_types: FxHashMap<(usize, Vec<Type>), Type>,
    refinements: Vec<conformance::Refinement<'a>>,
    constants: FxHashMap<&'a str, Lazy<Id>>,
    /// Each with its datatype's declaration, and its place in that.
    constructors: FxHashMap<&'a str, (usize, usize)>,
    /// Nodes and contracts have names of their own; true stands for a contract.
    declarations: FxHashMap<(bool, &'a str), usize>,
    /// The same for the declarations that call one another.
    components: Vec<usize>,
    numbers: FxHashMap<Specialization, usize>,
    specializations: Vec<Specialization>,
    /// The choices that several places share, by what they stand for.
    shared_choices: FxHashMap<(String, Type), usize>,
}

/// What is known of the node that is being checked, or before that of the global constants.
#[derive(Default)]
struct Local<'a> {
    specialization: Option<Specialization>,
    in_function: bool,
    in_constant: bool,
    /// The values whose types are still to be stated.
    declared: Vec<conformance::Declared>,
    /// What an equation may define.
    targets: FxHashMap<&'a str, Type>,
    frame: Option<blocks::Memory<'a>>,
    context: Vec<context::Enclosing>,
    binders: usize,
    /// A bit for each of their levels that is the index of an array.
    indices: u64,
    /// That of the lazy branch around the expression.
    clock: ClockId,
    clocks: FxHashMap<(ClockId, String), ClockId>,
    /// By identity: an array's place among the indexed ones, and how often it is read.
    indexed_arrays: FxHashMap<String, (usize, usize)>,
    /// The array and the index of each read that tests its bounds.
    reads: FxHashMap<Id, (Id, Id)>,
    step_counter: Option<Id>,
    /// Of a recursive function.
    measure: Vec<Id>,
}

/// The tree and the warnings.
pub(crate) fn file<'a>(
    text: &'a str,
    file: &'a File<'a>,
    options: Options,
) -> Result<(Tree, Vec<Fault>), Fault> {
    let tree = Tree {
        reads_zero_outside: file.dialect.has_jkind_arrays,
        roots_are_marked: file.nodes.iter().any(|node| node.is_main),
        outputs_are_claims: !file.dialect.is_kind2,
        ..Tree::default()
    };
    let mut checker = Checker {
        text,
        file,
        options,
        tree,
        warnings: Vec::new(),
        globals: Globals::default(),
        scopes: vec![Default::default()],
        scope: 0,
        node: Node::default(),
        local: Local::default(),
        guarded: false,
        nesting: 0,
        size: 0,
    };
    let used = checker.call_graph()?;
    checker.declare_globals()?;
    for (index, node) in file.nodes.iter().enumerate() {
        // The types of a node with constant inputs may be known only from a call.
        let awaits_call = checker.tree.roots_are_marked && node.inputs.iter().any(|i| i.constant);
        if node.kind != NodeKind::Contract
            && (node.is_main || !used[index] && (options.modules || !awaits_call))
        {
            let root = checker.root(index);
            if node.is_main || !checker.tree.roots_are_marked {
                checker.tree.roots.push(root);
            }
        }
    }
    while let Some(next) = checker.globals.specializations.get(checker.tree.nodes.len()) {
        checker.define_node(&next.clone())?;
    }
    if checker.tree.roots.is_empty() {
        return Err(Fault::new(Span::default(), "the program has no main node")
            .with_hint("start with: node main(x: int) returns (ok: bool); let ok = x >= 0; tel"));
    }
    checker.tree.number_modules();
    checker.warnings.sort_by_key(|warning| warning.span.start);
    Ok((checker.tree, checker.warnings))
}

fn circular(name: Name) -> Fault {
    Fault::new(name.span, format!("`{}` is defined in terms of itself", name.text))
}

fn declared_twice(name: Name) -> Fault {
    Fault::new(name.span, format!("`{}` is declared twice", name.text))
}

fn unknown(what: &str, name: Name) -> Fault {
    refusal(name.text, name.span)
        .unwrap_or_else(|| Fault::new(name.span, format!("there is no {what} `{}`", name.text)))
}

/// Following a name, or checking a form that binds one, takes as much of the stack as this many
/// operators.
const NAME_COST: usize = 4;

impl Checker<'_> {
    fn warn(&mut self, warning: Fault) {
        if self.warnings.len() < limits::WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Runs `work`, which may recur, within the limit on nesting.
    fn deeper<T>(
        &mut self,
        span: Span,
        work: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.nesting += NAME_COST;
        self.size += 1;
        limits::depth(self.nesting, span)?;
        limits::size(self.size, span)?;
        work(self).inspect(|_| self.nesting -= NAME_COST)
    }

    /// The start of a piece of the text, on one line and without line comments.
    fn quote(&self, span: Span) -> String {
        let lines = span.of(self.text).split(['\n', '\r']);
        let code = lines.map(|line| line.split_once("--").map_or(line, |(code, _)| code));
        let words =
            code.flat_map(str::split_whitespace).flat_map(|word| " ".chars().chain(word.chars()));
        let mut characters = words.skip(1);
        let start: String = characters.by_ref().take(60).collect();
        if characters.next().is_some() { start + "…" } else { start }
    }
}
