//! The input as it was given: what a result is measured against, and falls back on.

use entail_api::{Chars, Guarantee, Length, Pass, SimplifyAnswer};
use entail_check::Certificate;
use entail_logic::smtlib::{self, Syntax};
use entail_logic::{Formula, Notation, Pool, Reading, Symbol, Term};

use crate::{Work, display};

pub(super) struct Original {
    pub formula: Term,
    pub length: Length,
    reading: Reading,
    infix_chars: usize,
    /// Without queries and comments. Infix and lone terms count as their compact SMT-LIB.
    script: String,
}

impl Original {
    pub fn new(pool: &Pool, text: &str, formula: &Formula) -> Original {
        let script = match Syntax::parse(text) {
            Ok(syntax) if formula.is_script => {
                let logic = syntax.top_level().find(|command| command.head() == Some("set-logic"));
                logic
                    .into_iter()
                    .chain(smtlib::stating_commands(&syntax))
                    .map(|command| command.spelled() + "\n")
                    .collect()
            }
            _ => smtlib::script(pool, formula.term),
        };
        let length =
            Length { chars: smtlib::stated_length(&script), nodes: pool.size(formula.term) };
        let infix_chars = on_one_line(&display::formula(pool, formula.term));
        let reading = match Notation::of(text) {
            Notation::SmtLib => Reading::SmtLib,
            Notation::Infix => Reading::Infix,
        };
        Original { formula: formula.term, length, reading, infix_chars, script }
    }

    /// The truth of a condition in C or Python.
    pub fn of_code(pool: &Pool, term: Term) -> Original {
        let (parts, assumed, warnings) = Default::default();
        let formula = Formula { term, parts, assumed, is_script: false, warnings };
        Original { reading: Reading::Code, ..Original::new(pool, "", &formula) }
    }

    pub fn reading(&self) -> Reading {
        self.reading
    }

    /// The fields that every result has. `kept` is sorted.
    pub fn answer(
        &self,
        work: &Work,
        pool: &mut Pool,
        output: Term,
        kept: &[Symbol],
        guarantee: Guarantee,
        certificate: &Certificate,
    ) -> SimplifyAnswer {
        let mut script = smtlib::script(pool, output);
        // The input may have definitions with parameters, which no `let` matches.
        if output == self.formula && smtlib::stated_length(&script) > self.length.chars {
            script.clone_from(&self.script);
        }
        let reprinted = Pass {
            name: "reprint".into(),
            chars: entail_simplify::printed_length(pool, self.formula),
        };
        let passes = [Pass { name: "input".into(), chars: self.length.chars }].into_iter();
        let mut remaining = pool.symbols(&[output]);
        remaining.retain(|symbol| kept.binary_search(symbol).is_err());
        let infix = display::formula(pool, output);
        SimplifyAnswer {
            infix_chars: Some(Chars { before: self.infix_chars, after: on_one_line(&infix) }),
            before: self.length,
            after: Length { chars: smtlib::stated_length(&script), nodes: pool.size(output) },
            output: script,
            guarantee,
            kept: display::names(pool, kept),
            certificate: work.showing(&certificate.script(pool)),
            infix,
            code: None,
            shortest: None,
            remaining: display::names(pool, &remaining),
            passes: passes
                .chain((reprinted.chars < self.length.chars).then_some(reprinted))
                .collect(),
            removed: Vec::new(),
            dropped: Vec::new(),
            admitted: None,
            needed: None,
            attempts: Vec::new(),
            recording: None,
        }
    }
}

/// The characters of a text once each line break and its indentation is a space.
fn on_one_line(text: &str) -> usize {
    text.lines().map(|line| line.trim().chars().count() + 1).sum::<usize>().saturating_sub(1)
}
