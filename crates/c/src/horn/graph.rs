//! The automaton with calls inlined. The functions that remain are procedures.

use std::collections::BTreeSet;

use super::set::VariableSet;
use super::{liveness, order};
use crate::automaton::{Action, Expr, ExprKind, FunctionId, Node, Program, Turn, VariableId, Word};

/// Inlining stops short of a graph with more nodes.
const MOST_NODES: usize = 40_000;
/// Tried in turn: the size up to which a function that is called twice is inlined.
const INLINED_SIZES: [usize; 4] = [usize::MAX, 1_000, 50, 0];

pub struct Graph {
    pub program: Program,
    /// The first is the program's entry.
    pub(super) procedures: Vec<Procedure>,
}

#[derive(Default)]
pub(super) struct Procedure {
    pub function: FunctionId,
    pub entry: usize,
    pub exit: usize,
    /// By the node that they leave.
    pub links: Vec<Vec<Link>>,
    /// What each node is a copy of.
    pub origins: Vec<(FunctionId, Node)>,
    pub is_head: Vec<bool>,
    pub ranks: Vec<usize>,
    pub live: Vec<VariableSet>,
    /// The globals that it or its callees read or write, and those that they write.
    pub touched: Vec<VariableId>,
    pub written: Vec<VariableId>,
}

pub(super) struct Link {
    pub to: usize,
    pub effect: Effect,
    /// A function, and the position of one of its edges.
    pub edge: (FunctionId, usize),
}

pub(super) enum Effect {
    /// That of the edge, which is no call.
    Plain,
    /// Passes arguments to an inlined function, or its results back.
    Copy(Vec<(VariableId, Expr)>),
    Call {
        procedure: usize,
        arguments: Vec<Expr>,
        results: Vec<VariableId>,
    },
}

impl Graph {
    pub fn new(program: Program) -> Graph {
        let called = |action: &Action| match action {
            Action::Call { function, .. } => Some(*function),
            _ => None,
        };
        let callees = program.functions.iter();
        let callees: Vec<Vec<_>> =
            callees.map(|f| f.edges.iter().filter_map(|e| called(&e.action)).collect()).collect();
        let kept = kept_functions(&program, &callees);
        let procedures = kept.iter().map(|&function| flatten(&program, function, &kept)).collect();
        let mut graph = Graph { program, procedures };
        for procedure in &mut graph.procedures {
            let reached = order::depth_first(&callees, procedure.function).postorder;
            (procedure.touched, procedure.written) = globals(&graph.program, &reached);
        }
        for index in 0..kept.len() {
            let links = &graph.procedures[index].links;
            let successors: Vec<Vec<_>> =
                links.iter().map(|links| links.iter().map(|link| link.to).collect()).collect();
            let search = order::depth_first(&successors, graph.procedures[index].entry);
            let predecessors = order::predecessors(&successors);
            let live = liveness::live(&graph, index, &search.postorder, &predecessors);
            let procedure = &mut graph.procedures[index];
            procedure.is_head = search.latches.iter().map(|from| !from.is_empty()).collect();
            (procedure.ranks, procedure.live) = (order::ranks(&search, &predecessors), live);
        }
        graph
    }

    /// Whether the clauses need no predicate.
    pub fn is_straight(&self) -> bool {
        self.procedures.len() == 1 && !self.procedures[0].is_head.contains(&true)
    }

    /// With a loop counted once for each copy of its function.
    pub fn loops(&self) -> usize {
        self.procedures.iter().flat_map(|it| &it.is_head).filter(|&&is_head| is_head).count()
    }

    pub fn has_floats(&self) -> bool {
        let mut found = false;
        for edge in self.program.functions.iter().flat_map(|function| &function.edges) {
            liveness::each_part(&edge.action, &mut |part| found |= part.scalar.is_float());
        }
        found
    }

    /// Whether an uninitialised value might decide how a run goes.
    pub fn reads_uninitialised(&self) -> bool {
        self.procedures.iter().any(|procedure| {
            procedure.links.iter().flatten().any(|link| {
                matches!(*self.action(link), Action::Uninitialised(it) if procedure.live[link.to].contains(it))
            })
        })
    }

    /// Whether the value that a global starts with might decide how a run goes.
    pub fn reads_initial(&self, global: VariableId) -> bool {
        let entry = &self.procedures[0];
        entry.links.iter().enumerate().any(|(node, links)| {
            let calls = links.iter().any(|link| matches!(self.action(link), Action::Call { .. }));
            calls
                && entry.origins[node].0 == self.program.entry
                && entry.live[node].contains(global)
        })
    }

    /// The integers that the program mentions.
    pub fn constants(&self) -> Vec<Word> {
        let mut constants = BTreeSet::new();
        for edge in self.program.functions.iter().flat_map(|function| &function.edges) {
            liveness::each_part(&edge.action, &mut |part| match part.kind {
                ExprKind::Constant(word) if !part.scalar.is_float() => _ = constants.insert(word),
                _ => {}
            });
        }
        constants.into_iter().collect()
    }

    pub(super) fn action(&self, link: &Link) -> &Action {
        &self.program.functions[link.edge.0].edges[link.edge.1].action
    }

    pub(super) fn turn(&self, link: &Link) -> Option<Turn> {
        self.program.functions[link.edge.0].edges[link.edge.1].turn
    }

    /// What a call of the procedure depends on.
    pub(super) fn inputs(&self, procedure: &Procedure) -> Vec<VariableId> {
        [&self.program.functions[procedure.function].parameters[..], &procedure.touched].concat()
    }

    pub(super) fn outputs(&self, procedure: &Procedure) -> Vec<VariableId> {
        [&self.program.functions[procedure.function].results[..], &procedure.written].concat()
    }
}

/// The entry, a function on each cycle of calls, and those that are too large to copy.
fn kept_functions(program: &Program, callees: &[Vec<FunctionId>]) -> Vec<FunctionId> {
    let (search, callers) =
        (order::depth_first(callees, program.entry), order::predecessors(callees));
    let mut kept = Vec::new();
    for largest in INLINED_SIZES {
        let (mut sizes, mut total) = (vec![0usize; callees.len()], 0usize);
        kept.clear();
        for &function in &search.postorder {
            let own = program.functions[function].nodes;
            let size = callees[function].iter().fold(own, |sum, &f| sum.saturating_add(sizes[f]));
            let is_too_large = size > largest && callers[function].len() > 1;
            if function == program.entry || is_too_large || !search.latches[function].is_empty() {
                kept.push(function);
                total = total.saturating_add(size);
            } else {
                sizes[function] = size;
            }
        }
        if total <= MOST_NODES {
            break;
        }
    }
    kept.reverse();
    kept
}

fn flatten(program: &Program, function: FunctionId, kept: &[FunctionId]) -> Procedure {
    let copy_nodes = |procedure: &mut Procedure, function: FunctionId| {
        let base = procedure.origins.len();
        procedure.origins.extend((0..program.functions[function].nodes).map(|n| (function, n)));
        procedure.links.resize_with(procedure.origins.len(), Vec::new);
        base
    };
    let (entry, exit) = (program.functions[function].entry, program.functions[function].exit);
    let mut procedure = Procedure { function, entry, exit, ..Procedure::default() };
    let mut pending = vec![(function, copy_nodes(&mut procedure, function))];
    while let Some((owner, base)) = pending.pop() {
        for (position, original) in program.functions[owner].edges.iter().enumerate() {
            let (from, to, edge) = (base + original.from, base + original.to, (owner, position));
            let Action::Call { function, arguments, results } = &original.action else {
                procedure.links[from].push(Link { to, effect: Effect::Plain, edge });
                continue;
            };
            let (arguments, results) = (arguments.clone(), results.clone());
            if let Some(callee) = kept.iter().position(|kept| kept == function) {
                let effect = Effect::Call { procedure: callee, arguments, results };
                procedure.links[from].push(Link { to, effect, edge });
                continue;
            }
            let (callee, start) =
                (&program.functions[*function], copy_nodes(&mut procedure, *function));
            let effect = Effect::Copy(callee.parameters.iter().copied().zip(arguments).collect());
            procedure.links[from].push(Link { to: start + callee.entry, effect, edge });
            let values = callee.results.iter().map(|&result| Expr {
                scalar: program.variables[result].scalar,
                kind: ExprKind::Variable(result),
            });
            let effect = Effect::Copy(results.into_iter().zip(values).collect());
            procedure.links[start + callee.exit].push(Link { to, effect, edge });
            pending.push((*function, start));
        }
    }
    procedure
}

/// Those that the functions touch, and those that they write.
fn globals(program: &Program, functions: &[FunctionId]) -> (Vec<VariableId>, Vec<VariableId>) {
    let (mut touched, mut written) = (BTreeSet::new(), BTreeSet::new());
    for edge in functions.iter().flat_map(|&function| &program.functions[function].edges) {
        liveness::action_reads(&edge.action, &mut |variable| _ = touched.insert(variable));
        written.extend(liveness::target(&edge.action));
    }
    touched.extend(&written);
    let is_global = |&variable: &VariableId| program.variables[variable].owner.is_none();
    (
        touched.into_iter().filter(is_global).collect(),
        written.into_iter().filter(is_global).collect(),
    )
}
