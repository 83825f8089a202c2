//! What must hold of a script over sequences, in either notation.

use entail_logic::Fault;
use entail_logic::smtlib::{Syntax, policy};
use entail_viper::{CommandKind, Encoding, Purpose, Script, confirm, encode};

use crate::{halves, read_twice};

/// The text is a script, and then what a solver might print as its model.
pub fn check_script(text: &str, read: fn(&str) -> Result<Script, Fault>) {
    let (text, model) = halves(text);
    let located = |text: &str| read(text).map_err(|fault| fault.locate(text));
    let Some(script) = read_twice(text, located, |script| script.commands.len()) else { return };
    let checks = script.commands.iter().filter(|it| matches!(it.kind, CommandKind::Check(..)));
    let checks = checks.count();
    for (encoding, seed) in [(Encoding::Axioms, Some(1)), (Encoding::Native, None)] {
        let encoded = encode(&script, encoding, seed);
        let purposes = encoded.commands.iter().map(|command| command.purpose);
        assert_eq!(purposes.filter(|&it| it == Purpose::Check).count(), checks);
        assert!(
            encoded.commands.iter().all(|it| text.get(it.origin.start..it.origin.end).is_some())
        );

        // No name or string of the user's breaks out of its command.
        let printed = encoded.text();
        let syntax = Syntax::parse(&printed)
            .unwrap_or_else(|fault| panic!("{}, in\n{printed}", fault.locate(&printed)));
        assert_eq!(syntax.top_level().count(), encoded.commands.len(), "{printed}");
        for command in syntax.top_level() {
            if let Err(fault) = policy::vet(command) {
                panic!("the allow-list refuses it: {}, in {}", fault.message, command.text());
            }
        }
        if encoding == Encoding::Native && checks > 0 {
            confirm(&script, checks - 1, model.unwrap_or("()"), &encoded);
        }
    }
}
