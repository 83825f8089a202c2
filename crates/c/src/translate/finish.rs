//! Makes an automaton of a draft: drops plain jumps, numbers the nodes and finds the loops.

use entail_logic::{Fault, Span};

use super::edges::Draft;
use super::variables::Variables;
use crate::automaton::{Action, Edge, Function, Loop, Node};
use crate::code::{self, Code};
use crate::limits;
use crate::token::Lines;

pub(super) fn finish(
    mut draft: Draft,
    function: &code::Function,
    code: &Code,
    variables: &mut Variables,
    lines: &Lines,
) -> Result<Function, Fault> {
    let line = |span: Span| {
        if span == Span::default() || function.is_built_in { 0 } else { lines.of(span) }
    };
    let (mut leaving, entry, exit) = (vec![Vec::new(); draft.nodes], draft.entry, draft.exit);
    // A branch of the text keeps both edges, so that a dead one can be reported.
    for edge in draft.edges.drain(..).filter(|edge| edge.branch.is_some() || truth(edge) != Some(0))
    {
        leaving[edge.from].push(edge);
    }
    let (order, is_head) = search(&leaving, entry);
    // A node that only jumps on is merged with its target, which comes later or is a head.
    let mut merged: Vec<Node> = (0..draft.nodes).collect();
    for &node in order.iter().rev().filter(|&&node| node != entry && !is_head[node]) {
        if let [jump @ Edge { turn: None, .. }] = &leaving[node][..]
            && truth(jump) == Some(1)
        {
            merged[node] = merged[jump.to];
        }
    }
    let mut kept: Vec<Node> =
        order.into_iter().filter(|&node| merged[node] == node && node != exit).collect();
    kept.push(exit);
    let mut number = vec![0; draft.nodes];
    kept.iter().enumerate().for_each(|(position, &node)| number[node] = position);
    let (mut edges, mut loops, mut named) = (Vec::new(), Vec::new(), 0);
    for &node in &kept {
        if let Some(instruction) =
            function.instructions.get(node).filter(|_| is_head[node] && !function.is_built_in)
        {
            let head = function.heads.binary_search_by_key(&node, |head| head.position);
            let span = head.map_or(instruction.span, |at| function.heads[at].span);
            let mut scope: Vec<_> = code
                .in_scope(instruction.visible)
                .map(|it| variables.of_storage(it.storage))
                .collect();
            scope.reverse();
            let scope: Vec<_> =
                scope.concat().into_iter().filter(|&it| !variables.all[it].hidden).collect();
            named += scope.len();
            if named > 4 * limits::AUTOMATON_SIZE {
                return Err(limits::exceeded(
                    span,
                    "these loops have too many variables in scope",
                    4 * limits::AUTOMATON_SIZE,
                ));
            }
            loops.push(Loop {
                head: number[node],
                span,
                line: line(span),
                scope,
                invariant: draft.invariants.remove(&node),
            });
        }
        let renumber = |edge: Edge| Edge {
            from: number[node],
            to: number[merged[edge.to]],
            line: line(edge.span),
            ..edge
        };
        edges.extend(leaving[node].drain(..).map(renumber));
    }
    Ok(Function {
        name: function.name.clone(),
        span: function.span,
        line: line(function.span),
        is_built_in: function.is_built_in,
        parameters: draft.parameters,
        results: draft.results,
        nodes: kept.len(),
        entry: number[entry],
        exit: number[exit],
        edges,
        loops,
    })
}

/// Of a condition that is a constant.
fn truth(edge: &Edge) -> Option<u64> {
    if let Action::Assume(condition) = &edge.action { condition.as_constant() } else { None }
}

/// The reachable nodes in reverse postorder, and which are targets of back edges.
fn search(leaving: &[Vec<Edge>], entry: Node) -> (Vec<Node>, Vec<bool>) {
    let [mut seen, mut done, mut is_head] = [(); 3].map(|()| vec![false; leaving.len()]);
    let (mut order, mut path) = (Vec::new(), vec![(entry, leaving[entry].iter())]);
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
