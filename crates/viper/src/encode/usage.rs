//! Which sorts of sequences a script uses, and which operations on each.

use super::native::through_range;
use crate::{Encoding, FunctionId, Head, Operation, Script, Sort, Term, TermKind};
use entail_logic::Span;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

pub(super) struct Family {
    pub element: Sort,
    pub operations: BTreeSet<Operation>,
    /// Those that the script's own axioms speak of.
    pub axiomatized: BTreeSet<Operation>,
    /// Those that are applied directly to a range.
    pub on_ranges: BTreeSet<Operation>,
    /// The first place that needs it.
    pub origin: Span,
}

#[derive(Default)]
pub(super) struct Usage {
    /// Inner sorts come before the sequences of them.
    pub families: Vec<Family>,
    /// Those that are applied outside triggers.
    pub functions: FxHashSet<FunctionId>,
    positions: FxHashMap<Sort, usize>,
}

impl Usage {
    pub fn of(script: &Script, encoding: Encoding) -> Usage {
        let mut usage = Usage::default();
        for function in &script.functions {
            for sort in function.parameters.iter().chain([&function.result]) {
                usage.add_sort(sort, function.span);
            }
        }
        for (index, command) in script.commands.iter().enumerate() {
            let in_preamble = script.is_preamble(index);
            if !(in_preamble && encoding == Encoding::Native) {
                for term in script.terms_of(command) {
                    usage.add_term(term, in_preamble, encoding);
                    usage.functions.extend(term.functions());
                }
            }
        }
        if encoding == Encoding::Axioms {
            usage.add_what_axioms_mention();
        }
        usage
    }

    /// Whether our axioms, and not the script's, say when two such sequences are equal.
    pub fn has_our_equality(&self, element: &Sort) -> bool {
        self.positions.get(element).is_some_and(|&at| self.families[at].axiomatized.is_empty())
    }

    fn add_sort(&mut self, sort: &Sort, origin: Span) {
        match sort.element() {
            Some(element) => _ = self.family(element, origin),
            None => sort.arguments().iter().for_each(|inner| self.add_sort(inner, origin)),
        }
    }

    fn family(&mut self, element: &Sort, origin: Span) -> &mut Family {
        if !self.positions.contains_key(element) {
            self.add_sort(element, origin);
            self.positions.insert(element.clone(), self.families.len());
            let [operations, axiomatized, on_ranges] = Default::default();
            let element = element.clone();
            self.families.push(Family { element, operations, axiomatized, on_ranges, origin });
        }
        &mut self.families[self.positions[element]]
    }

    fn add_term(&mut self, root: &Term, in_preamble: bool, encoding: Encoding) {
        let mut pending = vec![root];
        while let Some(term) = pending.pop() {
            match &term.kind {
                TermKind::Apply(Head::Operation(operation, element), arguments) => {
                    let family = self.family(element, term.span);
                    let bounds = through_range(*operation, arguments);
                    if let (Some(bounds), Encoding::Native) = (bounds, encoding) {
                        family.on_ranges.insert(*operation);
                        pending.extend(bounds);
                        continue;
                    }
                    family.operations.insert(*operation);
                    family.axiomatized.extend(in_preamble.then_some(*operation));
                }
                TermKind::Quantifier(quantifier) => {
                    quantifier
                        .variables
                        .iter()
                        .for_each(|(_, sort)| self.add_sort(sort, term.span));
                    pending.extend(quantifier.patterns.iter().flatten());
                    pending.extend(&quantifier.no_patterns);
                }
                _ => {}
            }
            if let (Some(element), Encoding::Axioms) = (compared_element(term), encoding) {
                self.family(element, term.span).operations.insert(Operation::Equal);
            }
            pending.extend(term.children().into_iter().rev());
        }
    }

    fn add_what_axioms_mention(&mut self) {
        use Operation::*;
        for position in (0..self.families.len()).rev() {
            let family = &mut self.families[position];
            family.operations.extend([Length, Empty, Index]);
            if family.operations.contains(&Build) {
                family.operations.extend([Append, Singleton]);
            }
            if family.operations.contains(&SameUntil) {
                family.operations.extend([Equal, Take]);
            }
            if let Some(inner) = family.element.element().cloned() {
                let origin = family.origin;
                self.family(&inner, origin).operations.insert(Equal);
            }
        }
    }
}

/// The element sort, if the term is `=` or `distinct` between two sequences.
pub(super) fn compared_element(term: &Term) -> Option<&Sort> {
    match &term.kind {
        TermKind::Apply(Head::Builtin(name), arguments) if name == "=" || name == "distinct" => {
            arguments.first().filter(|_| arguments.len() == 2)?.sort.element()
        }
        _ => None,
    }
}
