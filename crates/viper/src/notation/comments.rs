//! Finds the comments that were probably meant as part of a contract.

use entail_logic::{Fault, Span, is_space, reads_as_code};

use super::lexer;

const CLAIMS: [&str; 4] = ["ensures", "ensure", "assert", "invariant"];
const PREMISES: [&str; 3] = ["requires", "require", "assume"];
const KEYWORDS: [&str; 6] = ["in", "forall", "exists", "let", "ensures", "requires"];

pub(super) fn warnings(text: &str) -> impl Iterator<Item = Fault> {
    lexer::comments(text).into_iter().filter_map(move |span| {
        let comment = span.of(text);
        if comment[2..].split(['\n', '\r']).any(is_clause) {
            let message = "this looks like a clause, but is skipped as a comment";
            return Some(
                Fault::new(span, message).with_hint("take it out of the comment if it is to count"),
            );
        }
        is_division(text, span).then(|| {
            Fault::new(span, "`//` starts a comment, so the rest of this line is skipped")
                .with_hint("divide with `/`")
        })
    })
}

/// Other verifiers keep their contracts in comments that start with `@`.
fn is_clause(line: &str) -> bool {
    let is_padding = |c| is_space(c) || matches!(c, '/' | '*');
    let line = line.trim_matches(is_padding);
    let unsigned = line.trim_matches(|c| is_padding(c) || matches!(c, '@' | '%'));
    let length = unsigned.find(|c: char| !c.is_alphanumeric()).unwrap_or(unsigned.len());
    let (keyword, rest) = (unsigned[..length].to_lowercase(), &unsigned[length..]);
    if line.starts_with(['@', '%']) {
        return CLAIMS.iter().chain(&PREMISES).any(|&word| word == keyword);
    }
    // `ensures sortedness` is prose.
    let is_formula = rest.contains(['=', '<', '>', '!'])
        || rest.split(is_space).any(|word| word == "in")
        || rest.trim() == "false";
    let formula = rest.split("//").next().unwrap_or_default();
    CLAIMS.contains(&&*keyword) && is_formula && reads_as_code(formula, &KEYWORDS)
}

/// Python's `n // 2`.
fn is_division(text: &str, comment: Span) -> bool {
    let Some(rest) = comment.of(text).strip_prefix("//").map(str::trim) else { return false };
    let before = text[..comment.start].trim_end_matches([' ', '\t']);
    let follows_operand =
        before.ends_with(|c: char| c.is_alphanumeric() || matches!(c, ')' | ']' | '|'));
    let is_operand = rest.starts_with(|c: char| c.is_ascii_digit()) && !rest.contains(['.', ':']);
    follows_operand && is_operand && reads_as_code(rest, &KEYWORDS)
}
