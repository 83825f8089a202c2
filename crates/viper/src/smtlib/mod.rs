//! Reads SMT-LIB scripts that use Viper's sequences, and checks their sorts.
//!
//! Only what the reader has understood reaches Z3: the encodings print the `Script`, never the text.

mod applications;
mod builtins;
mod commands;
mod datatypes;
mod preamble;
mod scope;
mod sorts;
mod terms;

use crate::{CommandKind, Operation, Script, Sort};
use entail_logic::smtlib::{Kind, Sexp, Syntax, after_exit};
use entail_logic::{Fault, Span};
use rustc_hash::FxHashSet;

#[derive(Default)]
struct Reader {
    script: Script,
    scope: scope::Scope,
    builtins: builtins::Builtins,
    /// The operations that the script declares itself, each with its element sort.
    declared_operations: FxHashSet<(Operation, Sort)>,
    /// How many terms enclose the one being read.
    depth: usize,
}

pub fn read_script(text: &str) -> Result<Script, Fault> {
    let syntax = Syntax::parse(text)?;
    let mut reader = Reader::default();
    for command in syntax.top_level().take_while(|command| command.head() != Some("exit")) {
        reader.command(command)?;
    }
    reader.script.preamble = preamble::find(&reader.script, &reader.declared_operations);
    if let count @ 1.. = reader.script.preamble.len() {
        reader.script.notes.push(format!(
            "The script has its own axioms of sequences, {count} in all. The axiom encoding uses \
             them, and the native encoding replaces them."
        ));
    }
    if let Some(warning) = after_exit(&syntax).or_else(|| unchecked(&reader.script)) {
        reader.script.warn(warning);
    }
    Ok(reader.script)
}

/// A script without a check, or an assertion that no check sees.
fn unchecked(script: &Script) -> Option<Fault> {
    let hint = "add (check-sat) after it";
    if script.checks().next().is_none() {
        let last = script.commands.last().map_or(Span::default(), |command| command.span);
        return Some(
            Fault::new(last, "the script has no check, so nothing is decided").with_hint(hint),
        );
    }
    // A verifier asserts all that it learns along a path, whether or not it asks again.
    if !script.preamble.is_empty() {
        return None;
    }
    // The assertions since the last check, each with its level.
    let (mut level, mut unseen) = (0, Vec::new());
    for command in &script.commands {
        match command.kind {
            CommandKind::Assert(_) => unseen.push((command.span, level)),
            CommandKind::Check(_) => unseen.clear(),
            CommandKind::Push(levels) => level += levels,
            CommandKind::Pop(levels) => level -= levels,
            _ => {}
        }
        if unseen.last().is_some_and(|&(_, asserted_at)| level < asserted_at) {
            unseen.retain(|&(_, asserted_at)| level < asserted_at);
            break;
        }
    }
    unseen
        .first()
        .map(|&(span, _)| Fault::new(span, "no check sees this assertion").with_hint(hint))
}

fn name_of<'s>(sexp: Sexp<'s>) -> Result<&'s str, Fault> {
    sexp.symbol().ok_or_else(|| sexp.fault("expected a name"))
}

fn list(sexp: Sexp) -> Result<Vec<Sexp>, Fault> {
    match sexp.kind() {
        Kind::List => Ok(sexp.items()),
        _ => Err(sexp.fault("expected a list")),
    }
}

/// The two halves of something like `(NAME SORT)`.
fn pair<'s>(sexp: Sexp<'s>, form: &str) -> Result<(Sexp<'s>, Sexp<'s>), Fault> {
    match sexp.items()[..] {
        [first, second] => Ok((first, second)),
        _ => Err(sexp.fault(format!("expected {form}"))),
    }
}

fn count(sexp: Sexp) -> Result<u32, Fault> {
    sexp.text().parse().map_err(|_| sexp.fault("expected a whole number below 2^32"))
}

fn wrong_arity(at: Sexp, name: &str, wanted: usize, found: usize) -> Fault {
    let plural = if wanted == 1 { "" } else { "s" };
    at.fault(format!("`{name}` takes {wanted} argument{plural}, but has {found} here"))
}
