//! Puts the definitions in the order of their dependencies, and then simplifies all terms.

use entail_logic::{Fault, Op, Pool, Sort, Span, Term, TermMap};

use super::Lowered;
use super::operators::{fold, simplified};
use super::tables::Keys;
use crate::graph::{components, cycle_text, dependency_order};
use crate::limits;

/// The definitions that were taken out to end the cycles.
#[derive(Default)]
pub(super) struct Cuts {
    /// Of tables whose elements depend on one another, but none on itself.
    pub recursive: Vec<(Term, Term)>,
    /// Of scalars, each with its place.
    pub scalars: Vec<(Term, Term, Option<Span>)>,
    /// The error for the first cycle of scalars.
    pub fault: Option<Fault>,
}

pub(super) fn sort_definitions(
    pool: &mut Pool,
    lowered: &mut Lowered,
    keys: &mut Keys,
) -> Result<Cuts, Fault> {
    let definitions = lowered.system.definitions.clone();
    // The vertices are the defined variables, then the terms that they are made of.
    let (mut terms, values): (Vec<Term>, Vec<Term>) = definitions.iter().copied().unzip();
    let mut vertices: TermMap<usize> = terms.iter().copied().zip(0..).collect();
    terms.extend(pool.postorder_where(&values, |term| !vertices.contains_key(&term)));
    vertices.extend(terms.iter().copied().zip(0..));
    let needs = terms.iter().enumerate().map(|(vertex, &term)| match values.get(vertex) {
        Some(value) => vec![vertices[value]],
        None => pool.args(term).iter().map(|operand| vertices[operand]).collect(),
    });
    let (mut needs, mut cuts): (Vec<Vec<usize>>, _) = (needs.collect(), Cuts::default());
    let mut order = loop {
        let mut cycle = match dependency_order(&needs) {
            Ok(order) => break order,
            Err(cycle) => cycle,
        };
        cycle.retain(|&vertex| vertex < values.len());
        let start = cycle.iter().position(|&vertex| lowered.definition_spans[vertex].is_some());
        cycle.rotate_left(start.unwrap_or_default());
        let (span, component) = (lowered.definition_spans[cycle[0]], components(&needs));
        let fault =
            cycle_fault(cycle.iter().map(|&it| lowered.print(pool, terms[it])).collect(), span);
        let members: Vec<usize> =
            (0..values.len()).filter(|&it| component[it] == component[cycle[0]]).collect();
        let own: Vec<(Term, Term)> = members.iter().map(|&it| definitions[it]).collect();
        let tables = own.iter().filter(|it| matches!(pool.sort(it.0), Sort::Array(_))).count();
        if cuts.scalars.len() + cuts.recursive.len() >= limits::CYCLE || tables > limits::CYCLE {
            return Err(cuts.fault.unwrap_or(fault));
        } else if tables == 0 {
            cuts.scalars.push((terms[cycle[0]], values[cycle[0]], span));
            cuts.fault.get_or_insert(fault);
            needs[cycle[0]].clear();
        } else if tables == own.len() && super::cycles::is_well_founded(pool, keys, &own) {
            cuts.recursive.extend(own);
            members.iter().for_each(|&member| needs[member].clear());
        } else {
            return Err(fault.with_hint(
                "an element of a large array may read its own array only at an index such as i - 1",
            ));
        }
    };
    order.retain(|&vertex| vertex < values.len() && !needs[vertex].is_empty());
    lowered.system.definitions = order.iter().map(|&i| definitions[i]).collect();
    lowered.definition_spans = order.iter().map(|&i| lowered.definition_spans[i]).collect();
    Ok(cuts)
}

fn cycle_fault(names: Vec<String>, span: Option<Span>) -> Fault {
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let message =
        format!("`{}` depends on itself within one step: {}", names[0], cycle_text(&names));
    Fault::new(span.unwrap_or_default(), message)
        .with_hint("read an earlier value with `pre` somewhere on the cycle")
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
                _ => simplified(pool, op, operands),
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
    system.assumptions.iter_mut().for_each(|term| *term = simplifier.term(pool, *term));
    lowered.other_terms().for_each(|term| *term = simplifier.term(pool, *term));
}
