//! Tells a script's own axioms of sequences from what it claims.
//!
//! The native encoding leaves the axioms out. That can never prove too much, but it would refute too
//! much if one of them said more than lists do. So in doubt, an assertion is no axiom.

use entail_logic::{Op, Pool, Symbol, Term, Value};
use rustc_hash::FxHashSet;

use crate::evaluate::refuted_by_lists;
use crate::operation::helper;
use crate::{Command, CommandKind, Operation};

/// Laws are short, and evaluating a deeper term could overflow a browser's stack.
const DEPTH: usize = 64;

/// The indices of the commands that assert such axioms about the `declared` operations.
pub(super) fn find(
    pool: &mut Pool,
    commands: &[Command],
    declared: &FxHashSet<Symbol>,
) -> Vec<usize> {
    if declared.is_empty() {
        return Vec::new();
    }
    let (mut axioms, mut claims, mut has_begun) = (Vec::new(), Vec::new(), false);
    for (index, command) in commands.iter().enumerate() {
        has_begun |= matches!(command.kind, CommandKind::Push(_) | CommandKind::Check(_));
        for term in command.kind.terms() {
            let stated = pool.without_patterns(term);
            let may_be_axiom = !has_begun && matches!(command.kind, CommandKind::Assert(_));
            match may_be_axiom && has_shape(pool, term) && is_law(pool, declared, stated) {
                true => axioms.push((index, helpers(pool, &[stated]))),
                false => claims.push(stated),
            }
        }
    }
    // A helper that the claims use has only its axioms to give it a meaning.
    let mut needed = helpers(pool, &claims);
    loop {
        let kept: Vec<_> = axioms.extract_if(.., |(_, used)| !used.is_disjoint(&needed)).collect();
        if kept.is_empty() {
            return axioms.into_iter().map(|(index, _)| index).collect();
        }
        needed.extend(kept.into_iter().flat_map(|(_, used)| used));
    }
}

fn helpers(pool: &Pool, roots: &[Term]) -> FxHashSet<Op> {
    let applied = pool.postorder(roots).into_iter().filter(|&term| helper(pool, term).is_some());
    applied.map(|term| pool.op(term)).collect()
}

/// All axioms have triggers, but for the one that the empty sequence has no length.
fn has_shape(pool: &Pool, term: Term) -> bool {
    let applies = |term, wanted| Operation::of(pool, term).is_some_and(|it| it.0 == wanted);
    match (pool.op(term), pool.args(term)) {
        (Op::Forall, &[.., body]) => pool.op(body) == Op::Pattern && pool.depth(term) <= DEPTH,
        (Op::Eq, &[length, zero]) => {
            applies(length, Operation::Length)
                && applies(pool.args(length)[0], Operation::Empty)
                && pool.value(zero) == Some(&Value::Int(0.into()))
        }
        _ => false,
    }
}

fn is_law(pool: &Pool, declared: &FxHashSet<Symbol>, formula: Term) -> bool {
    let is_own = |term: Term| {
        helper(pool, term).is_some()
            || matches!(pool.op(term), Op::Apply(it) if declared.contains(&it))
    };
    // With larger numbers, a law could hold of all short lists and still be false.
    let is_neutral = |term: Term| match (pool.op(term), pool.value(term)) {
        (_, Some(Value::Int(number))) => number.bits() <= 1,
        (_, Some(value)) => value.as_bool().is_some(),
        (Op::Apply(symbol), _) => pool.signature(symbol).bound,
        _ => pool.member(term).is_none(),
    };
    let terms = pool.postorder(&[formula]);
    terms.iter().any(|&term| is_own(term))
        && terms.iter().all(|&term| is_own(term) || is_neutral(term))
        && !refuted_by_lists(pool, formula)
}
