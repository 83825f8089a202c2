//! The variables at each node whose values can still reach a condition, a call or a result.

use std::collections::BTreeSet;

use super::graph::{Effect, Graph, Link};
use super::set::VariableSet;
use crate::automaton::{Action, Expr, ExprKind, VariableId};

pub(super) fn live(
    graph: &Graph,
    procedure: usize,
    postorder: &[usize],
    predecessors: &[Vec<usize>],
) -> Vec<VariableSet> {
    let (is_entry, procedure) = (procedure == 0, &graph.procedures[procedure]);
    let none = VariableSet::default();
    let mut live = vec![none; procedure.links.len()];
    if !is_entry {
        live[procedure.exit].extend(graph.outputs(procedure));
    }
    for (node, &(function, origin)) in procedure.origins.iter().enumerate() {
        let loops = &graph.program.functions[function].loops;
        // Loops are in the order of their heads.
        if let Ok(at) = loops.binary_search_by_key(&origin, |it| it.head)
            && let Some(invariant) = &loops[at].invariant
        {
            walk(invariant, &mut |part| live[node].extend(variable_of(part)));
        }
    }
    let mut positions = vec![None; live.len()];
    postorder.iter().enumerate().for_each(|(position, &node)| positions[node] = Some(position));
    let mut pending: BTreeSet<usize> = (0..postorder.len()).collect();
    while let Some(position) = pending.pop_first() {
        let node = postorder[position];
        for link in &procedure.links[node] {
            let needed = before(graph, link, live[link.to].clone());
            if live[node].absorb(&needed) {
                pending.extend(predecessors[node].iter().filter_map(|&from| positions[from]));
            }
        }
    }
    live
}

fn before(graph: &Graph, link: &Link, mut live: VariableSet) -> VariableSet {
    match &link.effect {
        Effect::Plain => {
            let action = graph.action(link);
            let target = target(action);
            if target.is_none_or(|variable| live.contains(variable)) {
                target.into_iter().for_each(|variable| live.remove(variable));
                action_reads(action, &mut |variable| live.insert(variable));
            }
        }
        Effect::Copy(pairs) => {
            let used: Vec<_> =
                pairs.iter().filter(|(variable, _)| live.contains(*variable)).collect();
            used.iter().for_each(|(variable, _)| live.remove(*variable));
            used.iter()
                .for_each(|(_, value)| walk(value, &mut |part| live.extend(variable_of(part))));
        }
        Effect::Call { procedure, results, .. } => {
            results.iter().for_each(|&variable| live.remove(variable));
            live.extend(graph.procedures[*procedure].touched.iter().copied());
            action_reads(graph.action(link), &mut |variable| live.insert(variable));
        }
    }
    live
}

/// What an action sets, unless it is a call.
pub(crate) fn target(action: &Action) -> Option<VariableId> {
    match *action {
        Action::Assign(variable, _)
        | Action::Store { array: variable, .. }
        | Action::Fill(variable, _)
        | Action::Input(variable)
        | Action::Uninitialised(variable) => Some(variable),
        Action::Assume(_) | Action::Call { .. } | Action::Fail(_) => None,
    }
}

pub(crate) fn expr_reads(expr: &Expr, read: &mut dyn FnMut(VariableId)) {
    walk(expr, &mut |part| variable_of(part).into_iter().for_each(&mut *read));
}

pub(crate) fn action_reads(action: &Action, visit: &mut impl FnMut(VariableId)) {
    if let Action::Store { array, .. } = *action {
        visit(array);
    }
    each_part(action, &mut |part| variable_of(part).into_iter().for_each(&mut *visit));
}

fn variable_of(expr: &Expr) -> Option<VariableId> {
    match expr.kind {
        ExprKind::Variable(variable) | ExprKind::Element(variable, _) => Some(variable),
        _ => None,
    }
}

/// Visits the action's expressions, and all their operands.
pub(super) fn each_part(action: &Action, visit: &mut impl FnMut(&Expr)) {
    match action {
        Action::Assume(value) | Action::Assign(_, value) => walk(value, visit),
        Action::Store { index, value, .. } => [index, value].iter().for_each(|it| walk(it, visit)),
        Action::Call { arguments, .. } => arguments.iter().for_each(|value| walk(value, visit)),
        Action::Fill(..) | Action::Input(_) | Action::Uninitialised(_) | Action::Fail(_) => {}
    }
}

fn walk(expr: &Expr, visit: &mut impl FnMut(&Expr)) {
    visit(expr);
    match &expr.kind {
        ExprKind::Constant(_) | ExprKind::Variable(_) => {}
        ExprKind::Element(_, operand)
        | ExprKind::Unary(_, operand)
        | ExprKind::Convert(operand) => {
            walk(operand, visit);
        }
        ExprKind::Binary(_, operands) => operands.iter().for_each(|it| walk(it, visit)),
        ExprKind::Conditional(operands) => operands.iter().for_each(|it| walk(it, visit)),
    }
}
