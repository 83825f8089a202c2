//! Reads the formula that a text states, whatever its notation.

use crate::smtlib::{Reader, read_assertions};
use crate::{Diagnostic, Fault, Notation, Pool, Span, Symbol, Term, infix, limits};

#[derive(Clone, Debug)]
pub struct Formula {
    /// The conjunction of the parts.
    pub term: Term,
    /// Each assertion or statement, with its place.
    pub parts: Vec<(Term, Span)>,
    /// Symbols that had no declaration, so that their sorts were inferred.
    pub assumed: Vec<Symbol>,
    /// The text is an SMT-LIB script whose `assert` commands, all and alone, state the formula.
    pub is_script: bool,
    /// Where the text may mean something else than what was read.
    pub warnings: Vec<Diagnostic>,
}

pub fn read_formula(pool: &mut Pool, text: &str) -> Result<Formula, Diagnostic> {
    read_formulas(pool, &[text], None)
        .map(|mut formulas| formulas.remove(0))
        .map_err(|(_, error)| error)
}

/// Reads texts that share their symbols. An error comes with the position of its text.
pub fn read_formulas(
    pool: &mut Pool,
    texts: &[&str],
    notation: Option<Notation>,
) -> Result<Vec<Formula>, (usize, Diagnostic)> {
    let located = |(index, fault): (usize, Fault)| (index, fault.locate(texts[index]));
    let is_infix =
        |&index: &usize| notation.unwrap_or_else(|| Notation::of(texts[index])) == Notation::Infix;
    let (infix_texts, scripts): (Vec<usize>, Vec<usize>) = (0..texts.len()).partition(is_infix);

    // Scripts go first, since they declare what infix would have to guess.
    let mut formulas = Vec::new();
    for index in scripts {
        formulas.push((
            index,
            read_assertions(&mut Reader::new(pool), texts[index])
                .map_err(|fault| located((index, fault)))?,
        ));
    }
    let together: Vec<&str> = infix_texts.iter().map(|&index| texts[index]).collect();
    let read =
        infix::read(pool, &together).map_err(|(nth, fault)| located((infix_texts[nth], fault)))?;
    formulas.extend(infix_texts.into_iter().zip(read));
    formulas.sort_by_key(|&(index, _)| index);

    if let Some((index, _)) =
        formulas.iter().find(|(_, formula)| formula.parts.is_empty() && !formula.is_script)
    {
        let fault = Fault::new(Span::default(), "there is no formula here");
        return Err(located((*index, fault.with_hint("write one, such as x >= 3 || x >= 5"))));
    }
    Ok(formulas.into_iter().map(|(_, formula)| formula).collect())
}

/// The first ones, in the order of the text.
pub(crate) fn located_warnings(text: &str, mut warnings: Vec<Fault>) -> Vec<Diagnostic> {
    warnings.sort_by_key(|warning| warning.span.start);
    warnings.dedup();
    warnings.into_iter().take(limits::WARNINGS).map(|warning| warning.locate(text)).collect()
}

/// Definitions can make a term far larger than its text.
pub fn check_limits(pool: &Pool, term: Term) -> Result<(), String> {
    if pool.depth(term) > limits::DEPTH {
        Err(format!("this term is nested more than {} deep", limits::DEPTH))
    } else if pool.binder_depth(term) > limits::BINDER_DEPTH {
        Err(format!("quantifiers nest at most {} deep", limits::BINDER_DEPTH))
    } else if pool.term_count() > limits::TERMS {
        Err(format!("this expands to more than {} terms", limits::TERMS))
    } else {
        Ok(())
    }
}
