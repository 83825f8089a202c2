//! The operators that solvers name differently. A receiver reads the names that its own solver printed.

use std::collections::BTreeSet;

use entail_logic::smtlib::{Sexp, Syntax, stating_commands};

/// The names of each operator, with the one that Entail prints first.
const SYNONYMS: &[&[&str]] = &[
    &["fp.to_ieee_bv", "fp.as_ieee_bv", "to_ieee_bv"],
    &["ubv_to_int", "bv2nat", "bv2int"],
    &["int_to_bv", "int2bv", "nat2bv"],
];

/// Those of these names that a script uses.
pub(crate) struct Dialect {
    used: BTreeSet<String>,
    /// The script's own symbols, which are no operators whatever their names.
    declared: BTreeSet<String>,
}

impl Dialect {
    pub fn of(script: &str) -> Dialect {
        let (mut used, mut declared) = (BTreeSet::new(), BTreeSet::new());
        let syntax = Syntax::parse(script);
        for command in syntax.iter().flat_map(stating_commands) {
            let name = command.children().nth(1).filter(|_| command.head() != Some("assert"));
            declared.extend(name.and_then(Sexp::symbol).map(String::from));
            for name in operators(command).filter_map(Sexp::symbol) {
                // It is read as a term over `ubv_to_int`, which the same solvers have.
                let name = if name == "sbv_to_int" { "ubv_to_int" } else { name };
                if SYNONYMS.iter().any(|names| names.contains(&name)) && !declared.contains(name) {
                    used.insert(name.to_string());
                }
            }
        }
        Dialect { used, declared }
    }

    /// Translates a script that Entail printed. The error is an operator whose name in this dialect
    /// is not known.
    pub fn write(&self, printed: &str) -> Result<String, &'static str> {
        let syntax = Syntax::parse(printed);
        let mut renamed = Vec::new();
        for operator in syntax.iter().flat_map(Syntax::top_level).flat_map(operators) {
            let names = SYNONYMS.iter().find(|names| names[0] == operator.text());
            if let Some(names) = names.filter(|names| !self.declared.contains(names[0])) {
                let name = names.iter().find(|&&name| self.used.contains(name)).ok_or(names[0])?;
                renamed.push((operator.span().start, operator.span().end, *name));
            }
        }
        renamed.sort_unstable();
        let (mut text, mut copied) = (String::new(), 0);
        for (start, end, name) in renamed {
            text.extend([&printed[copied..start], name]);
            copied = end;
        }
        Ok(text + &printed[copied..])
    }
}

/// The `f` of each `(f ...)` and `(_ f ...)`.
fn operators(command: Sexp<'_>) -> impl Iterator<Item = Sexp<'_>> {
    let operator = |list| Sexp::children(list).nth(usize::from(list.head() == Some("_")));
    command.descendants().filter_map(operator)
}
