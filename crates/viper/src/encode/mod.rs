//! Writes a script for Z3, with its sequences in one of two encodings.

mod axioms;
mod commands;
mod names;
mod native;
mod options;
mod terms;
mod theory;
mod usage;

pub use axioms::{Axiom, axioms};

use crate::{CommandKind, Encoded, EncodedCommand, Encoding, Purpose, Script};
use entail_logic::Span;

struct Encoder<'s> {
    script: &'s Script,
    encoding: Encoding,
    names: names::Names,
    usage: usage::Usage,
    theory: theory::Theory,
    commands: Vec<EncodedCommand>,
    quantifiers: Vec<(String, Span)>,
    /// To go above the next command.
    heading: Option<String>,
}

/// With a seed, the script's symbols get random names and Z3's random choices start from it.
pub fn encode(script: &Script, encoding: Encoding, seed: Option<u32>) -> Encoded {
    let mut encoder = Encoder {
        script,
        encoding,
        names: names::Names::new(script, seed),
        usage: usage::Usage::of(script, encoding),
        theory: theory::Theory::default(),
        commands: Vec::new(),
        quantifiers: Vec::new(),
        heading: None,
    };
    encoder.own_options(seed);
    // Z3 takes some options only before the first declaration.
    let is_option = |kind: &CommandKind| matches!(kind, CommandKind::SetOption(..));
    let leading = script.commands.iter().take_while(|command| is_option(&command.kind)).count();
    for (index, command) in script.commands.iter().enumerate() {
        if index == leading {
            encoder.begin_theory();
        }
        match &command.kind {
            CommandKind::SetOption(key, value) => encoder.option(key, value, command.span, seed),
            _ if encoding == Encoding::Native && encoder.serves_only_axioms(index) => {}
            _ => encoder.command(command),
        }
    }
    let Encoder { commands, quantifiers, names, .. } = encoder;
    Encoded { commands, quantifiers, names: names.functions, sort_names: names.sorts }
}

impl Encoder<'_> {
    fn serves_only_axioms(&self, command: usize) -> bool {
        match self.script.commands[command].kind {
            CommandKind::Declare(id) => {
                self.script.functions[id].is_helper() && !self.usage.functions.contains(&id)
            }
            _ => self.script.is_preamble(command),
        }
    }

    fn emit(&mut self, purpose: Purpose, origin: Span, text: String) {
        self.commands.push(EncodedCommand { text, origin, purpose, comment: self.heading.take() });
    }
}
