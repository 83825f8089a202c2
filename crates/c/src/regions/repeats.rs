//! Which instructions a run can get to, and which of them more than once.

use crate::code::{Code, ENTRY, Function};
use crate::horn::{depth_first, predecessors};

use super::points_to::PointsTo;

pub(super) struct Repeats {
    /// By function.
    pub recurses: Vec<bool>,
    /// By function: only the entry calls it.
    pub is_first: Vec<bool>,
    /// By function and position: no run gets there twice.
    pub is_once: Vec<Vec<bool>>,
}

fn successors(function: &Function) -> Vec<Vec<usize>> {
    function.instructions.iter().enumerate().map(|(at, it)| it.operation.successors(at)).collect()
}

pub(super) fn reachable(function: &Function) -> Vec<bool> {
    let mut is_reached = vec![false; function.instructions.len()];
    depth_first(&successors(function), 0)
        .postorder
        .into_iter()
        .for_each(|at| is_reached[at] = true);
    is_reached
}

/// Kosaraju's search, among the nodes that the first leads to.
fn on_cycles(successors: &[Vec<usize>]) -> Vec<bool> {
    let (order, predecessors) = (depth_first(successors, 0).postorder, predecessors(successors));
    let (mut is_open, mut is_on_cycle) =
        (vec![false; successors.len()], vec![false; successors.len()]);
    order.iter().for_each(|&node| is_open[node] = true);
    for &root in order.iter().rev() {
        let mut pending = Vec::from_iter(is_open[root].then_some(root));
        while let Some(node) = pending.pop() {
            for &earlier in &predecessors[node] {
                if std::mem::replace(&mut is_open[earlier], false) {
                    is_on_cycle[earlier] = true;
                    pending.push(earlier);
                }
            }
        }
        is_open[root] = false;
    }
    is_on_cycle
}

impl Repeats {
    pub fn new(code: &Code, points_to: &PointsTo, is_reachable: &[Vec<bool>]) -> Repeats {
        let (mut callees, mut calls) =
            (vec![Vec::new(); code.functions.len()], vec![Vec::new(); code.functions.len()]);
        for (id, function) in code.functions.iter().enumerate() {
            for (at, instruction) in
                function.instructions.iter().enumerate().filter(|(at, _)| is_reachable[id][*at])
            {
                for (callee, _) in points_to.callees(&instruction.operation) {
                    callees[id].push(callee);
                    calls[callee].push((id, at));
                }
            }
        }
        let mut is_once: Vec<_> =
            code.functions.iter().map(|it| vec![false; it.instructions.len()]).collect();
        for id in depth_first(&callees, ENTRY).postorder.into_iter().rev() {
            if id == ENTRY || matches!(calls[id][..], [(caller, at)] if is_once[caller][at]) {
                is_once[id] =
                    on_cycles(&successors(&code.functions[id])).into_iter().map(|it| !it).collect();
            }
        }
        let is_first =
            calls.iter().map(|calls| calls.iter().all(|&(caller, _)| caller == ENTRY)).collect();
        Repeats { recurses: on_cycles(&callees), is_first, is_once }
    }
}
