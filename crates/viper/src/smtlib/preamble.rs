//! Tells a script's own axioms of sequences from what it claims.
//!
//! The native encoding leaves the axioms out. That can never prove too much, but it would refute too
//! much if one of them said more than lists do. So in doubt, an assertion is no axiom.

use crate::evaluate::refuted_by_lists;
use crate::{CommandKind, Head, Operation, Script, Sort, Term, TermKind};
use rustc_hash::FxHashSet;

type Declared = FxHashSet<(Operation, Sort)>;

/// The indices of the commands that assert such axioms.
pub(super) fn find(script: &Script, declared: &Declared) -> Vec<usize> {
    if declared.is_empty() {
        return Vec::new();
    }
    let mut axioms = Vec::new();
    let mut needed = FxHashSet::default();
    let mut has_begun = false;
    for (index, command) in script.commands.iter().enumerate() {
        has_begun |= matches!(command.kind, CommandKind::Push(_) | CommandKind::Check(_));
        match &command.kind {
            CommandKind::Assert(term) if !has_begun && is_axiom(script, declared, term) => {
                axioms.push((index, term))
            }
            _ => needed.extend(script.terms_of(command).into_iter().flat_map(Term::functions)),
        }
    }
    // A helper that the claims use has only its axioms to give it a meaning.
    loop {
        let is_needed =
            |axiom: &mut (usize, &Term)| axiom.1.functions().any(|f| needed.contains(&f));
        let kept: Vec<_> = axioms.extract_if(.., is_needed).collect();
        if kept.is_empty() {
            return axioms.into_iter().map(|(index, _)| index).collect();
        }
        needed.extend(kept.into_iter().flat_map(|(_, term)| term.functions()));
    }
}

fn is_axiom(script: &Script, declared: &Declared, term: &Term) -> bool {
    let is_own = |term: &Term| match &term.kind {
        TermKind::Apply(Head::Operation(operation, element), _) => {
            declared.contains(&(*operation, element.clone()))
        }
        TermKind::Apply(Head::Function(id), _) => script.functions[*id].is_helper(),
        _ => false,
    };
    // With larger numbers, a law could hold of all short lists and still be false.
    let is_neutral = |term: &Term| match &term.kind {
        TermKind::Literal(text) => text == "0" || text == "1",
        TermKind::Apply(head, _) => matches!(head, Head::Builtin(_)),
        TermKind::Named(..) => false,
        TermKind::Variable(_) | TermKind::Let(..) | TermKind::Quantifier(_) => true,
    };
    let has_shape = match &term.kind {
        TermKind::Quantifier(quantifier) => quantifier.universal && !quantifier.patterns.is_empty(),
        _ => is_length_of_empty(term),
    };
    has_shape
        && term.descendants().any(is_own)
        && term.descendants().all(|term| is_own(term) || is_neutral(term))
        && !refuted_by_lists(script, term)
}

/// The one axiom without a quantifier.
fn is_length_of_empty(term: &Term) -> bool {
    let words = term.descendants().map(|term| match &term.kind {
        TermKind::Literal(text) | TermKind::Apply(Head::Builtin(text), _) => text.as_str(),
        TermKind::Apply(Head::Operation(operation, _), _) => operation.name(),
        _ => "",
    });
    words.eq(["=", "length", "empty", "0"])
}
