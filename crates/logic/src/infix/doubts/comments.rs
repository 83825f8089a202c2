//! Tells a comment from Python's `//`, which divides.

use rustc_hash::FxHashSet;

use super::doubt;
use crate::infix::lexer::{Kind, Token, tokens};
use crate::infix::operators::Binary;
use crate::infix::values::named_sort;
use crate::{Fault, Span};

/// Words that are likelier to name a divisor than to be a remark.
const DIVISORS: &[&str] =
    &["count", "size", "len", "length", "step", "stride", "width", "height", "base", "divisor"];

/// A warning if a comment follows the token at `at` and reads like the rest of a division. `names`
/// are those of the whole text.
pub(super) fn floor_division(
    text: &str,
    all: &[Token],
    at: usize,
    names: &FxHashSet<&str>,
) -> Option<Fault> {
    let dividend = all[at];
    let rest = &text[dividend.span.end..];
    let after_gap = rest.trim_start_matches(|c| crate::is_space(c) && c != '\n' && c != '\r');
    let comment = after_gap.strip_prefix("//")?.split(['\n', '\r', '#', '\\']).next()?;
    let can_be_divided = match dividend.kind {
        Kind::Name(name) => named_sort(name).is_none(),
        Kind::Number(number) => number != "0",
        kind => matches!(kind, Kind::Mark(")" | "]")),
    };
    let words = tokens(comment).ok().filter(|words| can_be_divided && is_expression(words))?;
    let compares = words.iter().any(Token::is_comparison);
    // In `x >= 1 // 0 < x` each side is a whole formula.
    let ends_comparison =
        matches!(dividend.kind, Kind::Number(_)) && at > 0 && all[at - 1].is_comparison();
    let is_operand = |word: &Token| match word.kind {
        Kind::Number(_) => true,
        Kind::Name(name) => {
            let is_code = name.len() == 1 && name == name.to_lowercase() || name.contains('_');
            is_code || names.contains(name) || DIVISORS.contains(&name)
        }
        _ => false,
    };
    let first = words.iter().find(|word| !matches!(word.kind, Kind::Mark("(" | "-")))?;
    let is_tight = rest.len() == after_gap.len() && words[0].span.start == 0;
    let calculates = words.iter().any(|word| matches!(word.kind, Kind::Mark("+" | "*" | "%")));
    let is_remark = match first.kind {
        Kind::Number(_) => words[0].kind == Kind::Mark("(") && words[2].kind == Kind::Mark(")"),
        _ => !compares && words.iter().any(|word| word.binary().is_some_and(Binary::is_connective)),
    };
    let divides =
        if compares { !ends_comparison } else { is_operand(first) || is_tight || calculates };
    let start = text.len() - after_gap.len();
    (divides && !is_remark).then(|| {
        doubt(
            Span::new(start, start + 2),
            "`//` starts a comment here, so the rest of the line is not read, but in Python it divides",
            "to divide, write `div`; put a comment like this on a line of its own",
        )
    })
}

/// Operands and operators take turns, as they do not in prose. Brackets may close that were opened
/// before the comment.
fn is_expression(words: &[Token]) -> bool {
    let (mut after_operand, mut has_bracket, mut compares) = (false, false, false);
    for word in words {
        compares |= word.is_comparison();
        after_operand = match (word.kind, after_operand) {
            (
                Kind::Name(_) | Kind::Number(_) | Kind::String | Kind::Mark("true" | "false"),
                false,
            ) => true,
            (Kind::Mark(")" | "]"), true) => {
                has_bracket = true;
                true
            }
            (Kind::Mark("(" | "["), _) => {
                has_bracket = true;
                false
            }
            (Kind::Mark("-" | "!" | "~"), false) => false,
            (Kind::Mark(","), true) if has_bracket => false,
            (Kind::Mark("in" | "if" | "then" | "else"), true) => false,
            (Kind::Mark(";") | Kind::End, true) => return true,
            // The formula goes on in the next line, or was the condition of an `if`.
            (Kind::End, false) | (Kind::Mark(":"), true) => return compares,
            (_, true) if word.binary().is_some() => false,
            _ => return false,
        };
    }
    false
}
