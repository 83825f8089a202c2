//! The options that Z3 gets under each encoding.

use super::Encoder;
use crate::{CommandKind, Encoding, Purpose};
use entail_logic::Span;

/// As Silicon sets them: quantifiers are instantiated by their triggers alone.
const SILICON: &[(&str, &str)] = &[
    (":auto_config", "false"),
    (":smt.mbqi", "false"),
    (":smt.case_split", "3"),
    (":smt.delay_units", "true"),
    (":smt.qi.eager_threshold", "100"),
    (":smt.qi.max_multi_patterns", "1000"),
    (":smt.arith.solver", "2"),
];

/// Beginnings of the options that steer the search. The rest change how Z3 reads or prints.
const SEARCH: &[&str] = &[":auto_config", ":smt.", ":sat.", ":nnf.", ":pi."];

/// Both encodings keep these. Silicon's other axioms are consistent only under their triggers: its
/// wrappers make `Bool` and the infinite `$Snap` one size. With MBQI, Z3 would prove every check.
const KEPT: &[&str] = &[":timeout", ":rlimit", ":smt.mbqi", ":auto_config"];

impl Encoder<'_> {
    pub(super) fn own_options(&mut self, seed: Option<u32>) {
        let origin = self.script.commands.first().map_or(Span::default(), |command| command.span);
        if self.script.commands.iter().any(|command| matches!(command.kind, CommandKind::Pop(_))) {
            self.set(":global-declarations", "true", origin);
        }
        if let Some(seed) = seed {
            self.set(":smt.random_seed", &seed.to_string(), origin);
            self.set(":sat.random_seed", &seed.to_string(), origin);
        }
        if self.encoding == Encoding::Axioms {
            let own = self.script.commands.iter().map_while(|command| match &command.kind {
                CommandKind::SetOption(key, _) => Some(key.replace('-', "_")),
                _ => None,
            });
            let own: Vec<String> = own.collect();
            self.heading = Some("Silicon's options".into());
            for (key, value) in SILICON.iter().filter(|(key, _)| !own.iter().any(|it| it == key)) {
                self.set(key, value, origin);
            }
        }
    }

    /// One that the script sets. Its tuning is meant for axioms, and costs the native encoding proofs.
    pub(super) fn option(&mut self, key: &str, value: &str, origin: Span, seed: Option<u32>) {
        let key = key.replace('-', "_");
        let is_tuning = self.encoding == Encoding::Axioms
            && SEARCH.iter().any(|start| key.starts_with(start))
            && !(seed.is_some() && key.ends_with("seed"));
        if is_tuning || KEPT.contains(&key.as_str()) {
            self.set(&key, value, origin);
        }
    }

    fn set(&mut self, key: &str, value: &str, origin: Span) {
        self.emit(Purpose::Option, origin, format!("(set-option {key} {value})"));
    }
}
