//! Replaces our own variables that only ever have one value, and drops those that nothing reads.
//!
//! Most parts of most pointers go this way, and never show in an invariant.

use std::collections::VecDeque;

use super::edges::Draft;
use super::variables::Variables;
use crate::automaton::{Action, Expr, ExprKind, UnaryOp, VariableId, Word};
use crate::horn::{action_reads, expr_reads};

#[derive(Clone, Copy, PartialEq)]
enum Known {
    /// No definition has been seen to give it a value.
    Nothing,
    Constant(Word),
    Varies,
}

/// A value that a variable may get, and for an element the index. Without a value it may get any.
struct Definition {
    variable: VariableId,
    value: Option<Expr>,
    index: Option<Expr>,
}

/// Says which variables were replaced.
pub(super) fn tidy(drafts: &mut [Draft], variables: &Variables) -> Vec<bool> {
    let known = constants(&definitions(drafts, variables), &variables.is_internal);
    for draft in drafts.iter_mut() {
        let operands = draft.edges.iter_mut().flat_map(|edge| match &mut edge.action {
            Action::Assume(value) | Action::Assign(_, value) => vec![value],
            Action::Store { index, value, .. } => vec![index, value],
            Action::Call { arguments, .. } => arguments.iter_mut().collect(),
            _ => Vec::new(),
        });
        for expr in operands.chain(draft.invariants.values_mut()) {
            *expr = replaced(expr, &known);
        }
    }
    let is_needed = needed(drafts, variables);
    let signatures: Vec<_> =
        drafts.iter().map(|it| [it.parameters.clone(), it.results.clone()]).collect();
    for draft in drafts {
        for edge in &mut draft.edges {
            match &mut edge.action {
                Action::Call { function, arguments, results } => {
                    let [mut taken, mut given] = signatures[*function]
                        .each_ref()
                        .map(|all| all.iter().map(|&it| is_needed[it]));
                    arguments.retain(|_| taken.next() == Some(true));
                    results.retain(|_| given.next() == Some(true));
                }
                Action::Assign(it, _)
                | Action::Store { array: it, .. }
                | Action::Fill(it, _)
                | Action::Uninitialised(it)
                    if !is_needed[*it] =>
                {
                    edge.action = Action::Assume(Expr::truth(true));
                }
                _ => {}
            }
        }
        draft.parameters.retain(|&it| is_needed[it]);
        draft.results.retain(|&it| is_needed[it]);
    }
    known.into_iter().map(|it| matches!(it, Known::Constant(_))).collect()
}

fn definitions(drafts: &[Draft], variables: &Variables) -> Vec<Definition> {
    let mut all = Vec::new();
    let mut add = |variable, value, index| all.push(Definition { variable, value, index });
    for edge in drafts.iter().flat_map(|draft| &draft.edges) {
        match &edge.action {
            Action::Assign(variable, value) => add(*variable, Some(value.clone()), None),
            Action::Store { array, index, value } => {
                add(*array, Some(value.clone()), Some(index.clone()))
            }
            Action::Fill(array, word) => {
                add(*array, Some(variables.read(*array, None).like(*word)), None)
            }
            Action::Input(variable) | Action::Uninitialised(variable) => add(*variable, None, None),
            Action::Call { function, arguments, results } => {
                let callee = &drafts[*function];
                callee
                    .parameters
                    .iter()
                    .zip(arguments)
                    .for_each(|(&to, from)| add(to, Some(from.clone()), None));
                results
                    .iter()
                    .zip(&callee.results)
                    .for_each(|(&to, &from)| add(to, Some(variables.read(from, None)), None));
            }
            Action::Assume(_) | Action::Fail(_) => {}
        }
    }
    all
}

/// Optimistic, so that `p = p->next` keeps an offset that is 0 at first.
fn constants(definitions: &[Definition], is_internal: &[bool]) -> Vec<Known> {
    let mut known: Vec<_> =
        is_internal.iter().map(|&it| if it { Known::Nothing } else { Known::Varies }).collect();
    let (mut readers, mut pending) = (vec![Vec::new(); known.len()], VecDeque::new());
    for (at, Definition { value, .. }) in
        definitions.iter().enumerate().filter(|it| is_internal[it.1.variable])
    {
        value.iter().for_each(|value| expr_reads(value, &mut |read| readers[read].push(at)));
        pending.push_back(at);
    }
    while let Some(at) = pending.pop_front() {
        let Definition { variable, value, .. } = &definitions[at];
        let joined =
            join(known[*variable], value.as_ref().map_or(Known::Varies, |it| evaluate(it, &known)));
        if std::mem::replace(&mut known[*variable], joined) != joined {
            pending.extend(&readers[*variable]);
        }
    }
    known
}

fn join(a: Known, b: Known) -> Known {
    match (a, b) {
        (Known::Nothing, it) | (it, Known::Nothing) => it,
        _ if a == b => a,
        _ => Known::Varies,
    }
}

fn evaluate(expr: &Expr, known: &[Known]) -> Known {
    let operands = match &expr.kind {
        ExprKind::Constant(word) => return Known::Constant(*word),
        ExprKind::Variable(id) | ExprKind::Element(id, _) => return known[*id],
        ExprKind::Conditional(parts) => {
            return match evaluate(&parts[0], known) {
                Known::Constant(holds) => evaluate(&parts[if holds == 1 { 1 } else { 2 }], known),
                _ => join(evaluate(&parts[1], known), evaluate(&parts[2], known)),
            };
        }
        ExprKind::Unary(_, it) | ExprKind::Convert(it) => std::slice::from_ref(&**it),
        ExprKind::Binary(_, both) => &both[..],
    };
    let values: Vec<Known> = operands.iter().map(|it| evaluate(it, known)).collect();
    let operand = |(it, value): (&Expr, &Known)| {
        if let Known::Constant(word) = value { it.like(*word) } else { it.clone() }
    };
    match rebuilt(expr, operands.iter().zip(&values).map(operand).collect()).as_constant() {
        Some(word) => Known::Constant(word),
        None if values.contains(&Known::Varies) => Known::Varies,
        None => Known::Nothing,
    }
}

fn replaced(expr: &Expr, known: &[Known]) -> Expr {
    let operands = match &expr.kind {
        ExprKind::Variable(id) | ExprKind::Element(id, _)
            if let Known::Constant(word) = known[*id] =>
        {
            return expr.like(word);
        }
        ExprKind::Constant(_) | ExprKind::Variable(_) => return expr.clone(),
        ExprKind::Element(_, it) | ExprKind::Unary(_, it) | ExprKind::Convert(it) => {
            std::slice::from_ref(&**it)
        }
        ExprKind::Binary(_, both) => &both[..],
        ExprKind::Conditional(parts) => &parts[..],
    };
    rebuilt(expr, operands.iter().map(|it| replaced(it, known)).collect())
}

/// With other operands, and folded.
fn rebuilt(expr: &Expr, operands: Vec<Expr>) -> Expr {
    let mut operands = operands.into_iter();
    let mut next = || operands.next().expect("there is one for each operand");
    match expr.kind {
        ExprKind::Element(array, _) => {
            Expr { scalar: expr.scalar, kind: ExprKind::Element(array, next().into()) }
        }
        ExprKind::Unary(UnaryOp::Reinterpret, _) => next().reinterpret(expr.scalar),
        ExprKind::Unary(op, _) => next().unary(op),
        ExprKind::Convert(_) => next().convert(expr.scalar),
        ExprKind::Binary(op, _) => next().binary(op, next()),
        ExprKind::Conditional(_) => next().select(next(), next()),
        ExprKind::Constant(_) | ExprKind::Variable(_) => expr.clone(),
    }
}

fn needed(drafts: &[Draft], variables: &Variables) -> Vec<bool> {
    let mut pending: Vec<_> =
        (0..variables.all.len()).filter(|&it| !variables.is_internal[it]).collect();
    for draft in drafts {
        let conditions = draft.edges.iter().filter(|edge| matches!(edge.action, Action::Assume(_)));
        conditions.for_each(|edge| action_reads(&edge.action, &mut |read| pending.push(read)));
        draft.invariants.values().for_each(|it| expr_reads(it, &mut |read| pending.push(read)));
    }
    let mut sources = vec![Vec::new(); variables.all.len()];
    for Definition { variable, value, index } in definitions(drafts, variables) {
        value
            .iter()
            .chain(&index)
            .for_each(|it| expr_reads(it, &mut |read| sources[variable].push(read)));
    }
    let mut is_needed = vec![false; variables.all.len()];
    while let Some(variable) = pending.pop() {
        is_needed[variable] = true;
        pending.append(&mut sources[variable]);
    }
    is_needed
}
