//! The function and the operands that an opaque value stands for.

use entail_logic::Term;

use super::Value;
use super::facts::Kind;

/// An uninterpreted function with its operands.
#[derive(Default)]
pub(super) struct Application {
    /// Such as `d.get(_)`.
    pub pattern: String,
    pub operands: Vec<Term>,
}

impl Application {
    pub fn word(mut self, word: &str) -> Application {
        self.pattern += word;
        self
    }

    /// An object that depends on nothing becomes part of the function, as `None` does.
    pub fn operand(mut self, value: &Value) -> Application {
        match (&value.path, value.kind) {
            (Some(path), _) => self.word(path),
            (_, Kind::Nothing) => self.word("None"),
            (_, kind) => {
                let flags =
                    [value.is_none, value.is_bool].into_iter().filter(|&it| it != Term::FALSE);
                self.operands.extend([value.term].into_iter().chain(flags));
                let place = match (kind, value.is_bool) {
                    (Kind::Object, _) => "object",
                    (_, Term::FALSE) => "_",
                    _ => "int or bool",
                };
                self.word(place)
            }
        }
    }

    pub fn list(self, values: &[Value]) -> Application {
        let separated = |all: Application, (at, value)| {
            all.word(if at == 0 { "" } else { ", " }).operand(value)
        };
        values.iter().enumerate().fold(self, separated)
    }
}
