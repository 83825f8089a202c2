//! Checks names and types, and builds the typed tree.

mod aggregates;
mod build;
mod calls;
mod contracts;
mod expressions;
mod globals;
mod nodes;

use entail_logic::{Fault, Span, Value};
use rustc_hash::FxHashMap;

use crate::graph::{cycle_text, dependency_order};
use crate::limits;
use crate::syntax::{Clause, File, Name, NodeKind, refusal};
use crate::tree::{Id, Node, Tree};
use crate::types::Type;

type Checked = Result<Id, Fault>;

/// The names of a node or a contract. They hide the global ones.
type Scope = FxHashMap<String, Id>;

/// A node as written, and the values of those inputs that are known integer constants.
type Specialization = (usize, Vec<Option<Value>>);

struct Checker<'a> {
    text: &'a str,
    file: &'a File<'a>,
    tree: Tree,
    warnings: Vec<Fault>,
    types: FxHashMap<&'a str, globals::Lazy<Type>>,
    constants: FxHashMap<&'a str, globals::Lazy<Id>>,
    /// Nodes and contracts have names of their own; true stands for a contract.
    declarations: FxHashMap<(bool, &'a str), usize>,
    signatures: FxHashMap<Specialization, calls::Signature>,
    /// What each of the tree's nodes is, or will be, made from.
    specializations: Vec<Specialization>,
    /// By node and identity: an array's place among the indexed ones, and how often it is read.
    indexed_arrays: FxHashMap<(usize, String), (usize, usize)>,
    /// The node that is being checked.
    node: Node,
    in_function: bool,
    scope: Scope,
    /// On the right of a `->`, where the first step does not count.
    guarded: bool,
    nesting: usize,
    /// Scalars in all expressions and streams so far.
    size: usize,
}

/// The tree and the warnings.
pub(crate) fn file<'a>(text: &'a str, file: &'a File<'a>) -> Result<(Tree, Vec<Fault>), Fault> {
    let mut checker = Checker {
        text,
        file,
        tree: Tree { reads_zero_outside: file.has_jkind_arrays, ..Tree::default() },
        warnings: Vec::new(),
        types: FxHashMap::default(),
        constants: FxHashMap::default(),
        declarations: FxHashMap::default(),
        signatures: FxHashMap::default(),
        specializations: Vec::new(),
        indexed_arrays: FxHashMap::default(),
        node: Node::default(),
        in_function: false,
        scope: Scope::default(),
        guarded: false,
        nesting: 0,
        size: 0,
    };
    let used = checker.call_graph()?;
    checker.globals()?;
    checker.tree.roots_are_marked = file.nodes.iter().any(|node| node.is_main);
    for (index, node) in file.nodes.iter().enumerate() {
        // The types of a node with constant inputs may be known only from a call.
        let awaits_call = checker.tree.roots_are_marked && node.inputs.iter().any(|i| i.constant);
        if node.kind != NodeKind::Contract && (node.is_main || !(used[index] || awaits_call)) {
            let root = checker.signature((index, vec![None; node.inputs.len()]))?.node;
            if node.is_main || !checker.tree.roots_are_marked {
                checker.tree.roots.push(root);
            }
        }
    }
    while let Some(next) = checker.specializations.get(checker.tree.nodes.len()) {
        checker.define_node(&next.clone())?;
    }
    if checker.tree.roots.is_empty() {
        return Err(Fault::new(Span::default(), "the program has no main node")
            .with_hint("start with: node main(x: int) returns (ok: bool); let ok = x >= 0; tel"));
    }
    checker.warnings.sort_by_key(|warning| warning.span.start);
    Ok((checker.tree, checker.warnings))
}

fn declared_twice(name: Name) -> Fault {
    Fault::new(name.span, format!("`{}` is declared twice", name.text))
}

fn unknown(what: &str, name: Name) -> Fault {
    refusal(name.text, name.span)
        .unwrap_or_else(|| Fault::new(name.span, format!("there is no {what} `{}`", name.text)))
}

impl<'a> Checker<'a> {
    /// Refuses recursion, and tells of each declaration whether another uses it.
    fn call_graph(&mut self) -> Result<Vec<bool>, Fault> {
        let nodes = &self.file.nodes;
        for (index, node) in nodes.iter().enumerate() {
            let key = (node.kind == NodeKind::Contract, node.name.text);
            if self.declarations.insert(key, index).is_some() {
                return Err(declared_twice(node.name));
            }
        }
        let (mut uses, mut places) = (Vec::new(), Vec::new());
        for node in nodes {
            let imports = node.contract.iter().filter_map(|clause| match clause {
                Clause::Import { name, .. } => Some((true, name)),
                _ => None,
            });
            let (used, spans): (Vec<usize>, Vec<Span>) = (node.calls.iter())
                .map(|name| (false, name))
                .chain(imports)
                .filter_map(|(kind, name)| {
                    Some((*self.declarations.get(&(kind, name.text))?, name.span))
                })
                .unzip();
            uses.push(used);
            places.push(spans);
        }
        if let Err(cycle) = dependency_order(&uses) {
            let names: Vec<&str> = cycle.iter().map(|&index| nodes[index].name.text).collect();
            let edge = uses[cycle[0]].iter().position(|&used| used == cycle[1 % cycle.len()]);
            let span = places[cycle[0]][edge.unwrap_or_default()];
            return Err(Fault::new(
                span,
                format!("recursion is not allowed: {}", cycle_text(&names)),
            ));
        }
        let mut used = vec![false; nodes.len()];
        uses.iter().flatten().for_each(|&index| used[index] = true);
        Ok(used)
    }

    fn warn(&mut self, warning: Fault) {
        if self.warnings.len() < limits::WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    fn bind(&mut self, name: Name, value: Id) -> Result<(), Fault> {
        self.scope
            .insert(name.text.to_string(), value)
            .map_or(Ok(()), |_| Err(declared_twice(name)))
    }

    /// Runs `work` where none of the current names is seen.
    fn in_scope<T>(&mut self, scope: Scope, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = work(self);
        self.scope = outer;
        result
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
