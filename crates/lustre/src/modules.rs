//! A program as one system for each node, in which a call may keep only its callee's contract.

use std::sync::Arc;

use entail_logic::{Fault, Pool, Span, Term, TermSet};

use crate::lower::Lowered;
use crate::syntax::{self, Opacity};
use crate::tree::{Body, Tree};
use crate::unfold::Main;
use crate::{check, limits};

#[derive(Clone, Debug)]
pub struct Modules {
    /// Every node, after those that it calls. One stands for each set of type arguments and known
    /// constant inputs that it is called with.
    pub nodes: Vec<Module>,
    /// The nodes marked `--%MAIN`, or else the uncalled ones.
    pub roots: Vec<usize>,
    /// Comments that look like claims.
    pub skipped: Vec<Fault>,
    pub warnings: Vec<Fault>,
    tree: Arc<Tree>,
}

#[derive(Clone, Debug)]
pub struct Module {
    /// No other has it.
    pub name: String,
    pub span: Span,
    pub calls: Vec<usize>,
    /// It guarantees something, and its calls can keep to that.
    pub has_contract: bool,
    pub has_body: bool,
    pub opacity: Opacity,
    definition: usize,
}

pub fn read_modules(text: &str) -> Result<Modules, Fault> {
    let file = syntax::parse(text)?;
    let checked =
        |whole_arrays| check::file(text, &file, check::Options { whole_arrays, modules: true });
    let (mut tree, mut warnings) = crate::with_rows_if_possible(checked)?;
    tree.untie_varying_functions();
    let mut nodes: Vec<Module> = (0..tree.nodes.len())
        .filter(|&it| tree.is_module(it))
        .map(|it| module(&tree, it))
        .collect();
    nodes.sort_by_key(|node| tree.modules[node.definition]);
    let roots = tree.roots.iter().map(|&root| tree.modules[root]).collect();
    let mut modules =
        Modules { nodes, roots, skipped: file.skipped, warnings: Vec::new(), tree: Arc::new(tree) };
    for &root in &modules.roots {
        warnings.splice(
            ..0,
            modules
                .main(root, &|_| true)
                .iter()
                .flat_map(|it| crate::circular::assumptions(text, it)),
        );
    }
    warnings.truncate(limits::WARNINGS);
    modules.warnings = warnings;
    Ok(modules)
}

fn module(tree: &Tree, definition: usize) -> Module {
    let node = &tree.nodes[definition];
    let mut calls: Vec<usize> =
        tree.callees(definition).into_iter().map(|callee| tree.modules[callee]).collect();
    calls.sort_unstable();
    calls.dedup();
    let has_body = node.body == Body::Whole;
    let has_contract = if has_body { node.contract_alone.is_some() } else { node.has_contract };
    Module {
        name: tree.name_of(definition),
        span: node.span,
        calls,
        has_contract,
        has_body,
        opacity: node.opacity,
        definition,
    }
}

impl Modules {
    /// The node as a main node. A call of one for which `is_abstract` holds keeps only its contract:
    /// the guarantees are assumed, and the assumptions are proved of the caller.
    pub fn main(&self, node: usize, is_abstract: &dyn Fn(usize) -> bool) -> Result<Main, Fault> {
        Main::new(&self.tree, self.nodes[node].definition, is_abstract, &mut 0)
    }

    /// The node without its body as a main node, whose outputs are chosen freely.
    pub fn contract(&self, node: usize) -> Result<Main, Fault> {
        let Module { name, span, definition, has_body, .. } = &self.nodes[node];
        let alone =
            if *has_body { self.tree.nodes[*definition].contract_alone } else { Some(*definition) };
        let alone = alone
            .ok_or_else(|| Fault::new(*span, format!("`{name}` has no contract of its own")))?;
        Ok(Main { name: name.clone(), ..Main::new(&self.tree, alone, &|_| false, &mut 0)? })
    }
}

impl Main {
    pub fn is_function(&self) -> bool {
        self.node(0).is_function
    }

    /// For each call that keeps only its contract, whether its assumptions have always held.
    pub fn assumed_so_far(&self, lowered: &Lowered) -> Vec<Term> {
        let calls = (1..self.instances.len()).filter(|&at| self.instances[at].is_abstract);
        calls.filter_map(|at| Some(lowered.streams[at][self.node(at).assumed_so_far?])).collect()
    }

    /// The open values that respond to the chosen outputs of their own step: what a node without a
    /// body gives for them, and what lies outside an array at such an index.
    pub fn responses(&self, pool: &Pool, lowered: &Lowered) -> Vec<Term> {
        // The system does not tell what an inlined table reads.
        let mut late: TermSet =
            lowered.chosen_outputs.iter().chain(&lowered.inlined).copied().collect();
        let mut causes = lowered.outside_values.clone();
        for (&(at, _), values) in &lowered.choices {
            if at > 0 && self.node(at).body == Body::Imported {
                let inputs = &lowered.streams[at][..self.node(at).outputs.start];
                causes.extend(values.iter().flat_map(|&it| inputs.iter().map(move |&on| (it, on))));
            }
        }
        let sources = causes.iter().chain(&lowered.system.definitions);
        let sources: Vec<_> = sources.map(|&(it, on)| (it, pool.constants(&[on]))).collect();
        let mut count = 0;
        while std::mem::replace(&mut count, late.len()) < count {
            for (variable, read) in &sources {
                if read.iter().any(|it| late.contains(it)) {
                    late.insert(*variable);
                }
            }
        }
        let is_response = |it: &Term| late.contains(it) && !lowered.chosen_outputs.contains(it);
        lowered.system.inputs.iter().copied().filter(is_response).collect()
    }
}

impl Tree {
    /// A function that reads outside an array need not give the same outputs for the same inputs,
    /// so its contract must not promise that.
    fn untie_varying_functions(&mut self) {
        let mut callers = vec![Vec::new(); self.nodes.len()];
        for (caller, node) in self.nodes.iter().enumerate() {
            node.calls.iter().for_each(|call| callers[call.node].push(caller));
        }
        let mut varying: Vec<usize> =
            (0..self.nodes.len()).filter(|&it| self.nodes[it].reads_outside).collect();
        while let Some(node) = varying.pop() {
            varying.append(&mut callers[node]);
            if let Some(alone) = self.nodes[node].contract_alone {
                self.nodes[alone].when_called.clear();
            }
        }
    }

    fn is_module(&self, node: usize) -> bool {
        matches!(self.nodes[node].body, Body::Whole | Body::Imported)
    }

    /// The modules that a node calls, but for those that call it back.
    fn callees(&self, node: usize) -> Vec<usize> {
        let calls = self.nodes[node].calls.iter().filter(|call| !call.is_recursive);
        calls.map(|call| self.nodes[call.node].proved_by.unwrap_or(call.node)).collect()
    }

    /// As a main node.
    pub(crate) fn name_of(&self, node: usize) -> String {
        let it = &self.nodes[node];
        if self.roots.contains(&node) { it.name.clone() } else { it.full_name.clone() }
    }

    /// Gives each node its module, and each module and lasting choice a name of its own.
    pub(crate) fn number_modules(&mut self) {
        let calls: Vec<Vec<usize>> = (0..self.nodes.len()).map(|node| self.callees(node)).collect();
        // A cycle, which only a type's condition can close, is refused when the calls are unfolded.
        let mut order =
            crate::graph::dependency_order(&calls).unwrap_or_else(|_| (0..calls.len()).collect());
        order.retain(|&node| self.is_module(node));
        self.modules = vec![0; calls.len()];
        for (module, &node) in order.iter().enumerate() {
            [node]
                .into_iter()
                .chain(self.nodes[node].contract_alone)
                .for_each(|it| self.modules[it] = module);
        }
        for (node, it) in self.nodes.iter().enumerate() {
            self.modules[node] = self.modules[it.proved_by.unwrap_or(node)];
        }
        let modules =
            self.nodes.iter_mut().filter(|it| matches!(it.body, Body::Whole | Body::Imported));
        crate::unfold::number_namesakes(modules.map(|it| &mut it.full_name));
        let lasting =
            self.choices.iter_mut().filter(|it| it.kind == crate::tree::ChoiceKind::Lasting);
        crate::unfold::number_namesakes(lasting.map(|it| &mut it.name));
    }
}
