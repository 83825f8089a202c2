//! Writes sorts and terms.

use super::commands::spaced;
use super::usage::compared_element;
use super::{Encoder, axioms, native};
use crate::{Encoding, FunctionId, Head, Operation, Quantifier, Sort, Term, TermKind, symbol};
use entail_logic::Span;

impl Encoder<'_> {
    pub(super) fn sort(&mut self, sort: &Sort) -> String {
        match sort {
            Sort::Seq(element) => match self.encoding {
                Encoding::Axioms => axioms::sort_name(&self.sort(element)),
                Encoding::Native => format!("(Seq {})", self.sort(element)),
            },
            Sort::Named(name, arguments) => {
                let name = symbol(self.names.sort(name));
                match spaced(arguments.iter().map(|sort| self.sort(sort))) {
                    none if none.is_empty() => name,
                    arguments => format!("({name} {arguments})"),
                }
            }
            Sort::Bool | Sort::Int | Sort::Real | Sort::BitVec(_) => sort.to_string(),
        }
    }

    pub(super) fn function(&self, id: FunctionId) -> String {
        symbol(&self.names.functions[id])
    }

    pub(super) fn term(&mut self, term: &Term) -> String {
        let mut text = String::new();
        self.write(term, &mut text);
        text
    }

    fn write(&mut self, term: &Term, text: &mut String) {
        match &term.kind {
            TermKind::Literal(literal) => *text += literal,
            TermKind::Variable(name) => *text += &symbol(self.names.variable(name)),
            TermKind::Apply(head, arguments) => self.write_application(term, head, arguments, text),
            TermKind::Let(bindings, body) => {
                *text += "(let (";
                for (position, (name, value)) in bindings.iter().enumerate() {
                    let gap = if position == 0 { "" } else { " " };
                    let name = symbol(self.names.variable(name));
                    *text += gap;
                    self.write_call(&name, [value], text);
                }
                *text += ") ";
                self.write(body, text);
                *text += ")";
            }
            TermKind::Quantifier(quantifier) => self.write_quantifier(quantifier, term.span, text),
            TermKind::Named(inner, id) => {
                *text += "(! ";
                self.write(inner, text);
                *text += &format!(" :named {})", self.function(*id));
            }
        }
    }

    fn write_call<'t>(
        &mut self,
        name: &str,
        arguments: impl IntoIterator<Item = &'t Term>,
        text: &mut String,
    ) {
        text.extend(["(", name]);
        for argument in arguments {
            *text += " ";
            self.write(argument, text);
        }
        *text += ")";
    }

    fn write_application(
        &mut self,
        term: &Term,
        head: &Head,
        arguments: &[Term],
        text: &mut String,
    ) {
        let name = match head {
            Head::Function(id) => self.function(*id),
            Head::Is(id) => format!("(_ is {})", self.function(*id)),
            // Only `Seq_equal` triggers extensionality.
            Head::Builtin(name) if self.needs_extensionality(term) => {
                let (open, close) = if name == "=" { ("", "") } else { ("(not ", ")") };
                *text += open;
                self.write_call("Seq_equal", arguments, text);
                return *text += close;
            }
            Head::Builtin(name) => name.clone(),
            Head::Operation(operation, _) => {
                let is_native = self.encoding == Encoding::Native;
                if is_native && let Some(arguments) = native::through_range(*operation, arguments) {
                    let name = format!("Seq_range.{}", operation.name());
                    return self.write_call(&name, arguments, text);
                }
                let name = native::counterpart(*operation).filter(|_| is_native);
                let name = name.map_or_else(|| format!("Seq_{}", operation.name()), String::from);
                match operation {
                    Operation::Empty => format!("(as {name} {})", self.sort(&term.sort)),
                    _ => name,
                }
            }
        };
        if arguments.is_empty() { *text += &name } else { self.write_call(&name, arguments, text) }
    }

    fn needs_extensionality(&self, term: &Term) -> bool {
        self.encoding == Encoding::Axioms
            && compared_element(term).is_some_and(|element| self.usage.has_our_equality(element))
    }

    fn write_quantifier(&mut self, quantifier: &Quantifier, span: Span, text: &mut String) {
        let name = self.names.quantifier(quantifier.name.as_deref().unwrap_or("quantifier"));
        self.quantifiers.push((name.clone(), span));
        let word = if quantifier.universal { "forall" } else { "exists" };
        let variables =
            self.variables(quantifier.variables.iter().map(|(name, sort)| (name, sort)));
        *text += &format!("({word} {variables} (! ");
        self.write(&quantifier.body, text);
        self.write_hints(quantifier, text);
        *text += &format!(" :qid {}))", symbol(&name));
    }

    fn write_hints(&mut self, quantifier: &Quantifier, text: &mut String) {
        for pattern in &quantifier.patterns {
            if pattern.iter().all(|term| self.can_trigger(term)) {
                *text += &format!(" :pattern ({})", spaced(pattern.iter().map(|it| self.term(it))));
            }
        }
        for term in &quantifier.no_patterns {
            if quantifier.patterns.is_empty() && self.can_trigger(term) {
                *text += &format!(" :no-pattern {}", self.term(term));
            }
        }
        if let Some(weight) = quantifier.weight {
            *text += &format!(" :weight {weight}");
        }
    }

    /// Z3 rewrites its own operations on sequences, so a trigger with one would never match. Without
    /// triggers, Z3 picks its own from the rewritten body.
    fn can_trigger(&self, term: &Term) -> bool {
        let is_replaced = |term: &Term| match &term.kind {
            TermKind::Apply(Head::Operation(..), _) => true,
            TermKind::Apply(Head::Function(id), _) => self.script.functions[*id].is_helper(),
            _ => false,
        };
        self.encoding == Encoding::Axioms || !term.descendants().any(is_replaced)
    }
}
