//! Reads SMT-LIB scripts that use Viper's sequences, and checks their sorts.
//!
//! Only what the reader has understood reaches Z3: the encodings print the `Script`, never the text.

mod commands;
mod dialect;
mod preamble;

use entail_logic::smtlib::{self, Syntax, after_exit};
use entail_logic::{Fault, Pool, Sort, Span, Symbol};
use rustc_hash::FxHashSet;

use crate::{CommandKind, Script};

struct Reader<'p> {
    terms: smtlib::Reader<'p>,
    /// Still without its pool.
    script: Script,
    /// The operations that the script declares itself.
    declared_operations: FxHashSet<Symbol>,
    /// The sorts for which it declares the empty sequence.
    declared_empty: FxHashSet<Sort>,
}

pub fn read_script(text: &str) -> Result<Script, Fault> {
    let (syntax, mut pool) = (Syntax::parse(text)?, Pool::new());
    let (script, declared_operations, declared_empty) = Default::default();
    let mut reader = Reader {
        terms: smtlib::Reader::new(&mut pool),
        script,
        declared_operations,
        declared_empty,
    };
    reader.terms.dialect = Some(dialect::VIPER);
    for command in syntax.top_level().take_while(|command| command.head() != Some("exit")) {
        reader.command(command)?;
    }
    let Reader { terms: smtlib::Reader { binders, .. }, script, declared_operations, .. } = reader;
    let mut script = Script { pool, binders, ..script };
    script.preamble = preamble::find(&mut script.pool, &script.commands, &declared_operations);
    if let count @ 1.. = script.preamble.len() {
        script.notes.push(format!(
            "The script has its own axioms of sequences, {count} in all. The axiom encoding uses \
             them, and the native encoding replaces them."
        ));
    }
    if let Some(warning) = after_exit(&syntax).or_else(|| unchecked(&script)) {
        script.warn(warning);
    }
    Ok(script)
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
