//! A formula laid out to a width, in infix or in SMT-LIB, with its removed parts marked.

use entail_api::Removal;
use entail_logic::infix;
use entail_logic::{Op, Pool, read_formula};

use super::marks::{self, Mark, Style};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Notation {
    #[default]
    Infix,
    Smtlib,
}

#[derive(Clone, Default, PartialEq)]
pub struct Typeset {
    pub text: String,
    /// Lines that a copy of the text needs above it, to be read with the same sorts.
    pub declarations: String,
    pub marks: Vec<Mark>,
}

impl Notation {
    /// A text that cannot be put in this notation stays as it is.
    pub fn typeset(self, text: &str, columns: usize, removed: &[Removal]) -> Typeset {
        let plain = |text| Typeset { text, ..Typeset::default() };
        let typeset = match self {
            Notation::Infix => in_infix(text, columns, removed),
            Notation::Smtlib => entail_logic::smtlib_text(text, columns).ok().map(plain),
        };
        typeset.unwrap_or_else(|| plain(text.to_string()))
    }
}

fn in_infix(text: &str, columns: usize, removed: &[Removal]) -> Option<Typeset> {
    let mut pool = Pool::new();
    let formula = read_formula(&mut pool, text).ok()?.term;
    let printed = infix::print(&pool, formula, columns);
    let gone = printed.occurrences(&mut pool, removed.iter().map(|it| it.term.as_str()));
    let marks = marks::paint(&printed, |term| {
        let reason = removed[*gone.get(&term)?].reason.replace('`', "");
        let whole = if matches!(pool.op(term), Op::And | Op::Or) { "as a whole: " } else { "" };
        Some(Style { class: "mark-removed", title: format!("{whole}{reason}") })
    });
    Some(Typeset {
        text: printed.text,
        declarations: super::sorts::declarations(&pool, formula),
        marks,
    })
}
