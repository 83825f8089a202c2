//! Grows the graph of one function, and then finds its loops and tidies it.

use entail_logic::Span;
use rustc_hash::FxHashMap;

use super::Lowering;
use super::place::Place;
use super::scope::Visible;
use super::statement::Jumps;
use super::types::Type;
use crate::automaton::{Action, Edge, Expr, Function, FunctionId, Loop, Node, VariableId};

pub(super) const ENTRY: Node = 0;
pub(super) const EXIT: Node = 1;
/// Where the body begins. The edges from `ENTRY` to here are added last.
pub(super) const START: Node = 2;

/// What decides whether the statement at hand runs: the outermost `if` or `switch` around it within
/// the innermost loop, or else that loop.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub span: Span,
    pub is_loop: bool,
}

pub(super) struct Builder {
    pub function: FunctionId,
    pub returns: Type,
    pub parameters: Vec<VariableId>,
    pub results: Vec<VariableId>,
    pub locals: Vec<VariableId>,
    pub edges: Vec<Edge>,
    nodes: usize,
    /// Where the next edge starts, and the text that it stands for.
    pub at: Node,
    pub span: Span,
    /// When the operand being lowered is evaluated, within a `&&`, `||` or `?:` without effects.
    pub guard: Expr,
    pub unevaluated: bool,
    /// Nothing so far can run twice, so that objects may have constant addresses.
    pub runs_once: bool,
    pub choice: Option<Choice>,
    /// No statement so far lets a run end or jump ahead, and each run calls this function.
    pub is_unavoidable: bool,
    /// The `ERROR:` labels that are no failures.
    pub idle_labels: Vec<(Node, Span)>,
    /// The nodes that may turn out to be loop heads.
    pub heads: FxHashMap<Node, (Span, Visible)>,
    pub invariants: FxHashMap<Node, Expr>,
    pub jumps: Jumps,
    /// The addresses of the locals in memory that are in scope, by the depths of their scopes.
    pub objects: Vec<(usize, Expr)>,
    /// Objects that may be read before their declaration has set them.
    pub set_early: Vec<Place>,
}

impl Builder {
    pub fn new(function: FunctionId, returns: Type) -> Builder {
        Builder {
            function,
            returns,
            parameters: Vec::new(),
            results: Vec::new(),
            locals: Vec::new(),
            edges: Vec::new(),
            nodes: START + 1,
            at: START,
            span: Span::default(),
            guard: Expr::truth(true),
            unevaluated: false,
            runs_once: false,
            choice: None,
            is_unavoidable: false,
            idle_labels: Vec::new(),
            heads: FxHashMap::default(),
            invariants: FxHashMap::default(),
            jumps: Jumps::default(),
            objects: Vec::new(),
            set_early: Vec::new(),
        }
    }

    pub fn node(&mut self) -> Node {
        self.nodes += 1;
        self.nodes - 1
    }
}

impl Lowering<'_> {
    fn edge(&mut self, to: Node, action: Action, span: Span, branch: Option<bool>) {
        let line = if span == Span::default() { 0 } else { self.lines.of(span) };
        self.body.edges.push(Edge { from: self.body.at, to, action, span, line, branch });
        self.edges += 1;
    }

    pub(super) fn emit(&mut self, action: Action) {
        let to = self.body.node();
        self.edge(to, action, self.body.span, None);
        self.body.at = to;
    }

    /// Jumps to a node and goes on from there.
    pub(super) fn enter(&mut self, node: Node) {
        self.edge(node, Action::Assume(Expr::truth(true)), self.body.span, None);
        self.body.at = node;
    }

    /// Jumps to a node. What follows is unreachable.
    pub(super) fn jump(&mut self, node: Node) {
        self.enter(node);
        self.body.at = self.body.node();
    }

    /// `source` is the condition in the text, if there is one.
    pub(super) fn fork(&mut self, condition: Expr, yes: Node, no: Node, source: Option<Span>) {
        if let Some(word) = condition.as_constant() {
            return self.jump(if word == 0 { no } else { yes });
        }
        let span = source.unwrap_or(self.body.span);
        self.edge(yes, Action::Assume(condition.clone()), span, source.map(|_| true));
        self.edge(no, Action::Assume(condition.negated()), span, source.map(|_| false));
        self.body.at = self.body.node();
    }

    pub(super) fn enter_head(&mut self, node: Node, span: Span) {
        self.body.heads.insert(node, (span, self.scopes.visible()));
        self.enter(node);
    }

    pub(super) fn finish(&mut self, name: &str, span: Span) -> Function {
        let mut body = std::mem::replace(&mut self.body, Builder::new(0, Type::Void));
        let mut leaving = vec![Vec::new(); body.nodes];
        for edge in body.edges.drain(..) {
            leaving[edge.from].push(edge);
        }
        let (order, is_head) = search(&leaving);
        // A node that only jumps on is merged with its target, which comes later or is a head.
        let mut merged: Vec<Node> = (0..body.nodes).collect();
        for &node in order.iter().rev().filter(|&&node| node != ENTRY && !is_head[node]) {
            if let [Edge { action: Action::Assume(always), to, .. }] = &leaving[node][..]
                && always.as_constant() == Some(1)
            {
                merged[node] = merged[*to];
            }
        }
        let mut kept: Vec<Node> =
            order.into_iter().filter(|&node| merged[node] == node && node != EXIT).collect();
        kept.push(EXIT);
        let mut number = vec![0; body.nodes];
        kept.iter().enumerate().for_each(|(position, &node)| number[node] = position);
        let (mut edges, mut loops) = (Vec::new(), Vec::new());
        for &node in &kept {
            if is_head[node] {
                let known = body.heads.get(&node).copied();
                let (span, visible) = known.unwrap_or((leaving[node][0].span, None));
                let (line, scope) = (self.lines.of(span), self.scopes.variables(visible));
                self.operands += scope.len();
                let invariant = body.invariants.remove(&node);
                loops.push(Loop { head: number[node], span, line, scope, invariant });
            }
            let renumber =
                |edge: Edge| Edge { from: number[node], to: number[merged[edge.to]], ..edge };
            edges.extend(leaving[node].drain(..).map(renumber));
            if self.check_size(span).is_err() {
                break;
            }
        }
        Function {
            name: name.to_string(),
            span,
            line: if span == Span::default() { 0 } else { self.lines.of(span) },
            parameters: body.parameters,
            results: body.results,
            locals: body.locals,
            nodes: kept.len(),
            entry: number[ENTRY],
            exit: number[EXIT],
            edges,
            loops,
        }
    }
}

/// The reachable nodes in reverse postorder, and which are targets of back edges.
fn search(leaving: &[Vec<Edge>]) -> (Vec<Node>, Vec<bool>) {
    let [mut seen, mut done, mut is_head] = [(); 3].map(|()| vec![false; leaving.len()]);
    let (mut order, mut path) = (Vec::new(), vec![(ENTRY, leaving[ENTRY].iter())]);
    while let Some((node, edges)) = path.last_mut() {
        match edges.next_back() {
            Some(edge) if seen[edge.to] => is_head[edge.to] |= !done[edge.to],
            Some(edge) => {
                seen[edge.to] = true;
                path.push((edge.to, leaving[edge.to].iter()));
            }
            None => {
                done[*node] = true;
                order.push(*node);
                path.pop();
            }
        }
    }
    order.reverse();
    (order, is_head)
}
