//! What looks like a claim but is not checked, and what else may qualify a verdict on a program.

use entail_logic::{Fault, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::automaton::{Program, VariableId};
use crate::conventions::{self, ASSERTIONS, ERRORS, EXITS};
use crate::preprocess::Sightings;
use crate::syntax::{Definition, Unit};
use crate::token::Token;
use crate::wrappers;

#[derive(Clone, Debug, Default)]
pub struct Caveats {
    /// Those that the text alone shows.
    pub warnings: Vec<Fault>,
    pub landmarks: Vec<Landmark>,
    /// In a program without `main`: the globals and statics that its functions use.
    pub state: Vec<StateUse>,
    /// What the arguments of the first function are taken to be, in sentences.
    pub assumptions: Vec<String>,
}

/// A place that some run must get to, or else a proof is empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Landmark {
    /// What [`crate::read_with_probes`] takes.
    pub probe: Span,
    /// The assertion that is checked there, or the assumption that has been passed there.
    pub claim: Span,
    pub is_assumption: bool,
}

#[derive(Clone, Debug)]
pub struct StateUse {
    pub name: String,
    pub span: Span,
    pub variables: Vec<VariableId>,
}

/// The words that open a clause of ACSL.
const CLAUSES: [&str; 16] = [
    "admit",
    "assert",
    "assigns",
    "assumes",
    "axiomatic",
    "behavior",
    "check",
    "decreases",
    "ensures",
    "ghost",
    "invariant",
    "lemma",
    "logic",
    "loop",
    "predicate",
    "requires",
];

/// Whether a comment, given without its opening, is ACSL or nearly so.
pub(crate) fn is_annotation(comment: &str) -> bool {
    let Some(rest) = comment.trim_start().strip_prefix('@') else { return false };
    let rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '@');
    let word = rest.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    // Doxygen's `//@{` and Splint's `/*@null@*/` claim nothing.
    CLAUSES.contains(&word) || comment.starts_with('@') && rest.contains(';')
}

/// One that jumps may jump to a failure, and one that returns handles an error.
pub(crate) fn is_checking_macro(name: &str, body: &[Token]) -> bool {
    let has = |word| body.iter().any(|token| token.is(word));
    names_a_check(name)
        && !has("goto")
        && (!has("return") || name.to_ascii_lowercase().contains("assert"))
}

/// Whether a function or macro of this name is meant to check its argument as the program runs.
fn names_a_check(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let is_early = ["static", "compile", "build"].iter().any(|word| name.contains(word));
    let verb = name.split('_').next().unwrap_or_default();
    !is_early
        && (name.contains("assert") || matches!(verb, "check" | "verify" | "ensure" | "expect"))
}

pub(crate) fn unread_annotations(sightings: &Sightings) -> impl Iterator<Item = Fault> {
    sightings.annotations.iter().map(|&span| {
        Fault::new(span, "this ACSL annotation is not read, so it is neither checked nor assumed")
            .with_hint("state it with `assert` or `__VERIFIER_assume`")
    })
}

/// The assertions that cannot make a run fail, whatever their conditions.
pub(crate) fn idle_assertions(unit: &Unit, sightings: &Sightings, program: &Program) -> Vec<Fault> {
    let labels_fail = conventions::labels_fail(unit);
    let failing = failing_functions(unit, labels_fail);
    let called: FxHashSet<&str> =
        program.functions.iter().filter(|it| !it.is_built_in).map(|it| &*it.name).collect();
    let mut warnings = Vec::new();
    let mut failing_calls = Vec::new();
    for definition in unit.definitions() {
        let (name, at) = (&*definition.name, definition.declarator.span);
        let calls = definition.calls.iter().filter(|call| failing.contains(&*call.name));
        failing_calls.extend(calls.clone().map(|call| call.span.start));
        if called.contains(name) && !failing.contains(name) {
            warnings.extend(home_made(definition));
        } else if !called.contains(name) && failing.contains(name) && !conventions::is_helper(name)
        {
            let call = calls.map(|call| call.span).next();
            let message = format!("`{name}` is never called, so its assertions are not checked");
            let hint = format!("call `{name}` from `main`, or remove `main`");
            warnings.push(Fault::new(call.unwrap_or(at), message).with_hint(hint));
        }
    }
    failing_calls.sort_unstable();
    // The label may stand in such a macro.
    if !(labels_fail && unit.definitions().any(|it| it.error_label.is_some())) {
        warnings.extend(idle_macros(sightings, &failing_calls));
    }
    if !program.sites.iter().any(|site| site.kind.is_claim()) && warnings.is_empty() {
        let users = unit.definitions().filter(|it| called.contains(&*it.name));
        let users = users.filter(|it| !it.name.contains("assume"));
        // A failed allocation is commonly answered with `abort`.
        let users = users.filter(|it| !it.calls.iter().any(|call| call.name.ends_with("alloc")));
        let abort = users.flat_map(|it| &it.calls).find(|call| &*call.name == "abort");
        warnings.extend(abort.map(|call| {
            Fault::new(call.span, "`abort` ends a run without failing, and there is no assertion")
                .with_hint("to claim that no run gets here, write `assert(0)`")
        }));
    }
    warnings
}

/// The functions, defined or not, in which an assertion can fail.
fn failing_functions(unit: &Unit, labels_fail: bool) -> FxHashSet<&str> {
    let mut callers: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
    let mut pending: Vec<&str> = ERRORS.into_iter().chain(ASSERTIONS).collect();
    for definition in unit.definitions() {
        pending.retain(|&name| ERRORS.contains(&name) || name != &*definition.name);
        for call in &definition.calls {
            callers.entry(&call.name).or_default().push(&definition.name);
        }
    }
    let labelled = unit.definitions().filter(|it| labels_fail && it.error_label.is_some());
    pending.extend(labelled.map(|it| &*it.name));
    let mut failing = FxHashSet::default();
    while let Some(name) = pending.pop() {
        if failing.insert(name) {
            pending.extend(callers.get(name).into_iter().flatten());
        }
    }
    failing
}

/// For a function that cannot fail.
fn home_made(definition: &Definition) -> Option<Fault> {
    let name = &definition.name;
    let ends_run = definition.calls.iter().any(|call| EXITS.contains(&&*call.name));
    let is_named = name.to_ascii_lowercase().contains("assert");
    let is_shaped = wrappers::if_false(definition).is_some()
        && (names_a_check(name) && definition.returns_nothing()
            || ends_run && wrappers::only_tests(definition));
    let effect = if ends_run { "only ends the run, which is no failure" } else { "cannot fail" };
    (is_named || is_shaped && !name.to_ascii_lowercase().contains("assum")).then(|| {
        let message = format!("`{name}` {effect}, so what is passed to it is not checked");
        Fault::new(definition.declarator.span, message)
            .with_hint("use the `assert` of <assert.h>, or let it call `reach_error()`")
    })
}

/// One warning for each macro. `failing_calls` are sorted offsets.
fn idle_macros(sightings: &Sightings, failing_calls: &[usize]) -> Vec<Fault> {
    let mut named = FxHashSet::default();
    let can_fail = |span: Span| {
        let next = failing_calls.partition_point(|&start| start < span.start);
        failing_calls.get(next).is_some_and(|&start| start < span.end)
    };
    let idle = sightings.checking_macros.iter().filter(|it| !can_fail(it.1) && named.insert(&it.0));
    let warning = |(name, span): &(_, Span)| {
        let message =
            format!("the macro `{name}` cannot fail here, so its condition is not checked");
        Fault::new(*span, message).with_hint("use the `assert` of <assert.h>, without `NDEBUG`")
    };
    idle.map(warning).collect()
}
