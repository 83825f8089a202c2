//! What a script says after its end.

use super::{Sexp, Syntax};
use crate::Fault;

/// A warning at the first claim or check that `exit` keeps from being read.
pub fn after_exit(syntax: &Syntax) -> Option<Fault> {
    let matters = |command: &Sexp| {
        let name = command.head().unwrap_or_default();
        matches!(name, "assert" | "rule" | "query") || name.starts_with("check-sat")
    };
    let mut rest = syntax.top_level().skip_while(|command| command.head() != Some("exit"));
    let skipped = rest.find(matters)?.fault("this stands after `exit`, so it is not read");
    Some(skipped.with_hint("remove the `exit`"))
}
