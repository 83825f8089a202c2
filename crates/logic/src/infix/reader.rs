//! Reads infix texts: tokens, expressions, well-known names, sorts, terms, and then what is in doubt.

use super::ast::Program;
use super::build::{build, declare};
use super::inference::Inference;
use super::lexer::{Kind, Token, tokens};
use super::parser::parse;
use super::{doubts, known, single_marks};
use crate::formula::located_warnings;
use crate::{Fault, Formula, Pool};

/// An error comes with its text's position.
type Read<T> = Result<T, (usize, Fault)>;

/// Reads texts together, so that each name gets one sort.
pub(crate) fn read(pool: &mut Pool, texts: &[&str]) -> Read<Vec<Formula>> {
    read_with_list(pool, texts, None)
}

/// As [`read`], and after the texts a list with a formula per line.
pub(crate) fn read_with_list(
    pool: &mut Pool,
    texts: &[&str],
    list: Option<&str>,
) -> Read<Vec<Formula>> {
    let list_index = texts.len();
    let texts: Vec<&str> = texts.iter().copied().chain(list).collect();
    let tokens = each(&texts, |_, text| tokens(text))?;
    let warnings = each(&tokens, |index, tokens| doubts::of_spelling(texts[index], tokens))?;
    let mut formulas = formulas(pool, &texts, tokens, list_index).map_err(|(index, fault)| {
        (index, doubts::likely_cause(texts[index], fault, &warnings[index]))
    })?;
    for (((formula, later), earlier), text) in formulas.iter_mut().zip(warnings).zip(texts) {
        formula.warnings = located_warnings(text, [earlier, std::mem::take(later)].concat());
    }
    Ok(formulas.into_iter().map(|(formula, _)| formula).collect())
}

pub(crate) fn parses(text: &str) -> bool {
    tokens(text).and_then(|tokens| parse(text, tokens, false, &Pool::new())).is_ok()
}

/// Each with its warnings.
fn formulas<'t>(
    pool: &mut Pool,
    texts: &[&'t str],
    tokens: Vec<Vec<Token<'t>>>,
    list_index: usize,
) -> Read<Vec<(Formula, Vec<Fault>)>> {
    let mut reading = programs(pool, texts, tokens, list_index)?;
    let is_open = |token: &Token| token.kind == Kind::Mark(single_marks::UNDECIDED);
    if reading.programs.iter().any(|program| program.tokens.iter().any(is_open)) {
        let decided = single_marks::decide(pool, &reading.programs)?;
        reading = programs(pool, texts, decided, list_index)?;
    }
    let Parsed { programs, mut warnings } = reading;
    let mut inference = Inference::run(pool, &programs);
    each(&programs, |index, program| {
        let mut warnings = std::mem::take(&mut warnings[index]);
        warnings.extend(doubts::of_grouping(program, &mut inference, index)?);
        let (formula, terms) = build(pool, &mut inference, index, program)?;
        warnings.extend(doubts::of_numbers(pool, program, &terms, &mut inference, index));
        warnings.extend(doubts::of_fields(pool, &program.tokens));
        Ok((formula, warnings))
    })
}

struct Parsed<'t> {
    programs: Vec<Program<'t>>,
    warnings: Vec<Vec<Fault>>,
}

fn programs<'t>(
    pool: &mut Pool,
    texts: &[&'t str],
    tokens: Vec<Vec<Token<'t>>>,
    list_index: usize,
) -> Read<Parsed<'t>> {
    let mut programs = each(tokens, |index, tokens| {
        let program = parse(texts[index], tokens, index == list_index, pool)?;
        declare(pool, &program).map(|()| program)
    })?;
    let warnings = each(&mut programs, |_, program| known::resolve(pool, program))?;
    Ok(Parsed { programs, warnings })
}

pub(super) fn each<I, T>(
    texts: impl IntoIterator<Item = I>,
    mut step: impl FnMut(usize, I) -> Result<T, Fault>,
) -> Read<Vec<T>> {
    let numbered = texts.into_iter().enumerate();
    numbered.map(|(index, text)| step(index, text).map_err(|fault| (index, fault))).collect()
}
