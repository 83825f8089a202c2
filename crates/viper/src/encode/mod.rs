//! Writes a script for Z3, with its sequences in one of two encodings.
//!
//! The terms are first translated into a pool of their own. What those need is then written ahead
//! of the commands.

mod axioms;
mod names;
mod native;
mod options;
mod terms;
mod theory;

pub use axioms::{Axiom, axioms};
use entail_logic::smtlib::{declaration, quoted, term_text};
use entail_logic::{Pool, Span, Symbol, Term, TermSet};
use rustc_hash::FxHashSet;
use terms::Translator;

use crate::{Command, CommandKind, Encoded, EncodedCommand, Encoding, Purpose, Recursive, Script};

struct Encoder<'s> {
    script: &'s Script,
    encoding: Encoding,
    translator: Translator<'s>,
    commands: Vec<EncodedCommand>,
    /// To go above the next command.
    heading: Option<String>,
}

/// With a seed, the script's symbols get random names and Z3's random choices start from it.
pub fn encode(script: &Script, encoding: Encoding, seed: Option<u32>) -> Encoded {
    let mut translator = Translator::new(script, encoding, seed);
    let is_kept =
        |&(index, _): &(usize, _)| encoding == Encoding::Axioms || !script.is_preamble(index);
    let kept = script.commands.iter().enumerate().filter(is_kept);
    let commands: Vec<Command> =
        kept.map(|(_, it)| Command { kind: translator.command(&it.kind), span: it.span }).collect();
    // Each term with the first command that has it.
    let (mut terms, mut seen) = (Vec::new(), TermSet::default());
    for Command { kind, span } in &commands {
        let mut roots = kind.terms();
        if let CommandKind::Define(all) = kind {
            roots.extend(all.iter().flat_map(|definition| &definition.parameters));
        }
        let new = translator.pool.postorder_where(&roots, |term| !seen.contains(&term));
        seen.extend(&new);
        terms.extend(new.into_iter().map(|term| (term, *span)));
    }
    let mut undeclared = FxHashSet::from_iter(translator.pool.symbols(&Vec::from_iter(seen)));

    let mut encoder = Encoder { script, encoding, translator, commands: Vec::new(), heading: None };
    encoder.own_options(seed);
    // Z3 takes some options only before the first declaration.
    let leading =
        commands.iter().take_while(|it| matches!(it.kind, CommandKind::SetOption(..))).count();
    for (index, Command { kind, span }) in commands.iter().enumerate() {
        if index == leading {
            encoder.theory(&terms, *span);
        }
        match kind {
            CommandKind::SetOption(key, value) => encoder.option(key, value, *span, seed),
            _ if let Some(text) = text(&encoder.translator.pool, kind, &mut undeclared) => {
                let is_check = matches!(kind, CommandKind::Check(_));
                encoder.emit(
                    if is_check { Purpose::Check } else { Purpose::Statement },
                    *span,
                    text,
                );
            }
            _ => {}
        }
    }
    let Translator { pool, symbols, sorts, quantifiers, .. } = encoder.translator;
    let names =
        symbols.into_iter().map(|(ours, theirs)| (ours, pool.name(theirs).into())).collect();
    Encoded { commands: encoder.commands, quantifiers, names, sorts }
}

/// Declarations outlive `pop` here, so a symbol is declared once, and only if it is used.
fn text(pool: &Pool, command: &CommandKind, undeclared: &mut FxHashSet<Symbol>) -> Option<String> {
    let spaced =
        |terms: &[Term]| terms.iter().map(|&it| term_text(pool, it)).collect::<Vec<_>>().join(" ");
    Some(match command {
        CommandKind::Declare(symbol) if undeclared.remove(symbol) => declaration(pool, *symbol),
        CommandKind::Declare(_) | CommandKind::SetOption(..) => return None,
        CommandKind::Define(all) => {
            let heading = |Recursive { symbol, parameters, body }: &Recursive| {
                let sorted = |&it: &Term| format!("({} {})", term_text(pool, it), pool.sort(it));
                let (name, parameters) =
                    (quoted(pool.name(*symbol)), parameters.iter().map(sorted));
                format!("({name} ({}) {})", parameters.collect::<String>(), pool.sort(*body))
            };
            format!(
                "(define-funs-rec ({}) ({}))",
                all.iter().map(heading).collect::<String>(),
                spaced(&command.terms())
            )
        }
        CommandKind::Assert(term) => format!("(assert {})", term_text(pool, *term)),
        CommandKind::Push(levels) => format!("(push {levels})"),
        CommandKind::Pop(levels) => format!("(pop {levels})"),
        CommandKind::Check(none) if none.is_empty() => "(check-sat)".into(),
        CommandKind::Check(assumptions) => {
            format!("(check-sat-assuming ({}))", spaced(assumptions))
        }
    })
}

impl Encoder<'_> {
    fn emit(&mut self, purpose: Purpose, origin: Span, text: String) {
        self.commands.push(EncodedCommand { text, origin, purpose, comment: self.heading.take() });
    }
}
