//! A formula laid out to a width, in infix or in SMT-LIB, with its removed parts marked.

use entail_api::Removal;
use entail_logic::infix::{self, Printed};
use entail_logic::smtlib::{Reader, Syntax};
use entail_logic::{Op, Pool, Term, TermMap, TermSet, read_formula};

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
    let reasons = reasons(&mut pool, &printed, removed);
    let marks = marks::paint(&printed, |term| {
        Some(Style { class: "mark-removed", title: reasons.get(&term)?.replace('`', "") })
    });
    Some(Typeset {
        text: printed.text,
        declarations: super::sorts::declarations(&pool, formula),
        marks,
    })
}

/// Why each removed part of the printed formula is gone.
fn reasons<'a>(pool: &mut Pool, printed: &Printed, removed: &'a [Removal]) -> TermMap<&'a str> {
    let shown: TermSet = printed.subformulas.iter().map(|&(_, term)| term).collect();
    let mut reasons = TermMap::default();
    for removal in removed {
        let Some(term) = read_term(pool, &removal.term) else { continue };
        // The printer merges a junction into one of its kind, and an equation into its negation.
        let parts = match pool.op(term) {
            _ if shown.contains(&term) => vec![term],
            junction @ (Op::And | Op::Or) => pool.flatten(junction, term),
            _ => pool.find(Op::Not, &[term]).into_iter().collect(),
        };
        reasons.extend(parts.into_iter().map(|part| (part, removal.reason.as_str())));
    }
    reasons
}

fn read_term(pool: &mut Pool, text: &str) -> Option<Term> {
    let syntax = Syntax::parse(text).ok()?;
    Reader::new(pool).term(syntax.top_level().next()?).ok()
}
