//! The recursive functions that a script has defined.
//!
//! Z3 lets `declare-fun` name one of them again, and then silently keeps the definition.

use entail_logic::Fault;
use entail_logic::smtlib::Sexp;
use rustc_hash::FxHashMap;

/// From each name and number of parameters to its level of `push`.
#[derive(Default)]
pub(crate) struct Recursive(FxHashMap<(String, usize), u64>);

impl Recursive {
    /// After Z3 took the command.
    pub fn learn(&mut self, command: Sexp, level: u64) {
        let heads = match command.head() {
            Some("define-fun-rec") => vec![command.items().split_off(1)],
            Some("define-funs-rec") => {
                let list = command.children().skip(1).take(1);
                list.flat_map(Sexp::children).map(Sexp::items).collect()
            }
            _ => return,
        };
        for key in heads.iter().filter_map(|head| name_and_arity(head)) {
            self.0.entry(key).or_insert(level);
        }
    }

    pub fn pop_to(&mut self, level: u64) {
        self.0.retain(|_, defined_at| *defined_at <= level);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn clash(&self, command: Sexp) -> Option<Fault> {
        let items = command.head().filter(|&it| it == "declare-fun").map(|_| command.items())?;
        let (name, _) = name_and_arity(&items[1..]).filter(|key| self.0.contains_key(key))?;
        let fault = items[1].fault(format!("`{name}` is already defined as a recursive function"));
        Some(fault.with_hint("Z3 keeps definitions across `reset-assertions`; `reset` ends them"))
    }
}

/// Of `NAME (PARAMETER...) ...`.
fn name_and_arity(head: &[Sexp]) -> Option<(String, usize)> {
    Some((head.first()?.symbol()?.into(), head.get(1)?.children().count()))
}
