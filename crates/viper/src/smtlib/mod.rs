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

use crate::{Operation, Script, Sort};
use entail_logic::Fault;
use entail_logic::smtlib::{Kind, Sexp, Syntax};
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
    Ok(reader.script)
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
