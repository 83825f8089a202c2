//! Puts the definitions in the order of their dependencies, and then simplifies all terms.

use entail_logic::{Fault, Op, Pool, Term, TermMap};

use super::Lowered;
use super::expressions::fold;
use crate::graph::{cycle_text, dependency_order};

pub(super) fn sort_definitions(pool: &Pool, lowered: &mut Lowered) -> Result<(), Fault> {
    let definitions = &lowered.system.definitions;
    // The vertices are the defined variables, then the terms that they are made of.
    let mut terms: Vec<Term> = definitions.iter().map(|&(variable, _)| variable).collect();
    let mut vertices: TermMap<usize> = terms.iter().copied().zip(0..).collect();
    let values: Vec<Term> = definitions.iter().map(|&(_, value)| value).collect();
    terms.extend(pool.postorder_where(&values, |term| !vertices.contains_key(&term)));
    vertices.extend(terms.iter().copied().zip(0..));
    let needs = terms.iter().enumerate().map(|(vertex, &term)| match values.get(vertex) {
        Some(value) => vec![vertices[value]],
        None => pool.args(term).iter().map(|operand| vertices[operand]).collect(),
    });
    match dependency_order(&needs.collect::<Vec<_>>()) {
        Ok(mut order) => {
            order.retain(|&vertex| vertex < values.len());
            lowered.system.definitions = order.iter().map(|&i| definitions[i]).collect();
            lowered.definition_spans = order.iter().map(|&i| lowered.definition_spans[i]).collect();
            Ok(())
        }
        Err(mut cycle) => {
            cycle.retain(|&vertex| vertex < values.len());
            let span = |vertex: &usize| lowered.definition_spans[*vertex];
            let start = cycle.iter().position(|vertex| span(vertex).is_some());
            cycle.rotate_left(start.unwrap_or_default());
            let names: Vec<String> = cycle.iter().map(|&i| lowered.print(pool, terms[i])).collect();
            let names: Vec<&str> = names.iter().map(String::as_str).collect();
            let message =
                format!("`{}` depends on itself within one step: {}", names[0], cycle_text(&names));
            Err(Fault::new(span(&cycle[0]).unwrap_or_default(), message)
                .with_hint("read an earlier value with `pre` somewhere on the cycle"))
        }
    }
}

#[derive(Default)]
struct Simplifier {
    images: TermMap<Term>,
    /// The value of each term that has just one, given the equations.
    values: TermMap<Term>,
}

impl Simplifier {
    /// A stream with a constant equation gives way to its value in products and quotients, which
    /// keeps them linear. Elsewhere it stays, so that a validity core can name its equation.
    fn term(&mut self, pool: &mut Pool, root: Term) -> Term {
        let values = &mut self.values;
        pool.rebuild(root, &mut self.images, |pool, op, operands| {
            let known: Vec<Term> = operands.iter().map(|o| *values.get(o).unwrap_or(o)).collect();
            let term = match (op, operands) {
                (_, []) => return pool.app(op, operands),
                (Op::Mul | Op::Div | Op::Mod | Op::RealDiv, _) => fold(pool, op, &known),
                (Op::And | Op::Or, _) => pool.junction(op, operands.iter().copied()),
                (Op::Not, &[operand]) => pool.not(operand),
                (Op::Implies, &[premise, conclusion]) => pool.implies(premise, conclusion),
                (Op::Ite, &[condition, then, otherwise]) => pool.ite(condition, then, otherwise),
                _ => fold(pool, op, operands),
            };
            if known != operands {
                let value = fold(pool, op, &known);
                values.extend(pool.value(value).map(|_| (term, value)));
            }
            term
        })
    }
}

pub(super) fn simplify(pool: &mut Pool, lowered: &mut Lowered) {
    let (system, mut simplifier) = (&mut lowered.system, Simplifier::default());
    for (variable, definition) in &mut system.definitions {
        *definition = simplifier.term(pool, *definition);
        let value = *simplifier.values.get(definition).unwrap_or(definition);
        simplifier.values.extend(pool.value(value).map(|_| (*variable, value)));
    }
    let nexts = system.latches.iter_mut().map(|latch| &mut latch.next);
    let premises = lowered.premises.iter_mut().map(|(_, holds)| holds);
    for term in nexts.chain(&mut system.assumptions).chain(&mut system.properties).chain(premises) {
        *term = simplifier.term(pool, *term);
    }
}
