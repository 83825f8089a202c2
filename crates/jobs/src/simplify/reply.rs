//! Finds the formula in a language model's reply, among code fences and prose.

use entail_api::AttemptKind;
use entail_logic::smtlib::{is_operator, policy};
use entail_logic::{Notation, Pool, Term, read_formulas};

use super::prompt::NONE_SMALLER;
use super::proposal::Rejection;
use crate::display;

const FENCE: &str = "```";
/// Bracketed pieces of prose that are tried as the formula, from the end.
const TERMS_TRIED: usize = 8;

/// The part of a reply that should hold the formula.
pub(super) struct Reply<'r> {
    text: &'r str,
    pub fenced: bool,
    pub gives_up: bool,
}

impl<'r> Reply<'r> {
    pub fn new(whole: &'r str) -> Reply<'r> {
        // Some models think aloud first.
        let said = whole.rsplit_once("</think>").map_or(whole, |(_, said)| said);
        let gives_up = said.to_lowercase().replace("shorter", "smaller").contains(NONE_SMALLER);
        // A model that shows two formulas shows the original first.
        let blocks: Vec<&str> = said.split(FENCE).skip(1).step_by(2).map(past_label).collect();
        let asserting = blocks.iter().rfind(|block| block.contains("(assert"));
        let block = asserting.or_else(|| blocks.iter().rfind(|block| !block.trim().is_empty()));
        let text = block.unwrap_or(&said).trim_start_matches('\u{feff}').trim();
        Reply { text, fenced: block.is_some(), gives_up }
    }

    /// A formula over the symbols of `input`.
    pub fn formula(&self, pool: &mut Pool, input: Term) -> Result<Term, Rejection> {
        let (commands, terms): (Vec<&str>, Vec<&str>) = expressions(pool, self.text)
            .into_iter()
            .partition(|text| policy::is_command(head(text)));
        if commands.iter().any(|command| head(command) == "assert") {
            return read(pool, &commands.join("\n"), Some(Notation::SmtLib), input);
        }
        let whole = read(pool, self.text.trim_matches('`'), None, input);
        let Err(mut rejection) = whole else { return whole };
        if terms.is_empty() && !self.fenced && !self.text.starts_with('(') {
            rejection = Rejection::new(AttemptKind::Syntax, "the reply holds no formula");
        }
        let mut longest = 0;
        for term in terms.into_iter().rev().take(TERMS_TRIED) {
            match read(pool, term, Some(Notation::SmtLib), input) {
                Err(why) if term.len() > longest => (rejection, longest) = (why, term.len()),
                Err(_) => {}
                formula => return formula,
            }
        }
        Err(rejection)
    }
}

/// Without the word that names a block's language.
fn past_label(block: &str) -> &str {
    let is_label =
        |line: &str| line.trim().chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    match block.split_once('\n') {
        Some((line, rest)) if is_label(line) && !rest.trim().is_empty() => rest,
        _ => block,
    }
}

/// The word after the opening bracket.
fn head(expression: &str) -> &str {
    let inside = expression[1..].trim_start();
    inside.split(|c: char| c.is_whitespace() || "()".contains(c)).next().unwrap_or_default()
}

/// The outermost bracketed pieces that start as SMT-LIB does. One that is cut off runs to the end,
/// so that it is reported and not mistaken for its parts.
fn expressions<'t>(pool: &Pool, text: &'t str) -> Vec<&'t str> {
    let (mut found, mut rest) = (Vec::new(), text);
    while let Some(start) = rest.find(['(', ';']) {
        let starts_line = rest[..start].rsplit('\n').next().is_some_and(|s| s.trim().is_empty());
        rest = &rest[start..];
        if rest.starts_with(';') {
            rest = &rest[if starts_line { rest.find('\n').unwrap_or(rest.len()) } else { 1 }..];
            continue;
        }
        let head = head(rest);
        let is_function = |symbol| !pool.signature(symbol).parameters.is_empty();
        let is_smtlib = policy::is_command(head)
            || is_operator(head)
            || ["let", "forall", "exists"].contains(&head)
            || pool.lookup(head.trim_matches('|')).is_some_and(is_function);
        let (piece, after) = rest.split_at(if is_smtlib { bracketed_length(rest) } else { 1 });
        found.extend(is_smtlib.then_some(piece));
        rest = after;
    }
    found
}

fn bracketed_length(text: &str) -> usize {
    let (mut depth, mut skipped_to) = (0, None);
    for (at, c) in text.char_indices() {
        match (skipped_to, c) {
            (Some(end), _) => skipped_to = (c != end).then_some(end),
            (None, '|' | '"') => skipped_to = Some(c),
            (None, ';') => skipped_to = Some('\n'),
            (None, '(') => depth += 1,
            (None, ')') if depth == 1 => return at + 1,
            (None, ')') => depth -= 1,
            (None, _) => {}
        }
    }
    text.len()
}

fn read(
    pool: &mut Pool,
    text: &str,
    notation: Option<Notation>,
    input: Term,
) -> Result<Term, Rejection> {
    let formula = match read_formulas(pool, &[text], notation) {
        Ok(mut formulas) => formulas.remove(0),
        Err((_, error)) if error.message.ends_with("is not declared") => {
            return Err(Rejection::new(AttemptKind::UnknownSymbol, error.message));
        }
        Err((_, error)) => {
            let (line, column) = (error.line, error.column);
            let reason = format!("{} (line {line}, column {column} of the formula)", error.message);
            return Err(Rejection::new(AttemptKind::Syntax, reason));
        }
    };
    if formula.parts.is_empty() {
        return Err(Rejection::new(AttemptKind::Syntax, "the reply asserts nothing"));
    }
    let known = pool.symbols(&[input]);
    let mut foreign = pool.symbols(&[formula.term]);
    foreign.retain(|symbol| known.binary_search(symbol).is_err());
    match display::names(pool, &foreign).first() {
        None => Ok(formula.term),
        Some(name) => {
            let reason = format!("the input has no symbol `{name}`");
            Err(Rejection::new(AttemptKind::UnknownSymbol, reason))
        }
    }
}
