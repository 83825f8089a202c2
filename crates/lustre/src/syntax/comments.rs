//! Finds the comments that were probably meant as annotations.

use entail_logic::{is_space, reads_as_code};

use super::lexer::{CONTRACT, MAIN, PROPERTY, word};

const SIGNS: [char; 7] = ['%', '!', '@', '#', '$', '％', '＠'];
/// JKind's annotations for its other tools. They state no claim.
const HARMLESS: [&str; 3] = ["IVC", "REALIZABLE", "SUPPORT"];
const CLAUSES: [&str; 7] = ["guarantee", "assume", "ensure", "require", "mode", "import", "var"];
const STATEMENTS: [&str; 4] = ["check", "assert", "invariant", "lemma"];
const OPERATORS: [&str; 13] = [
    "and",
    "or",
    "xor",
    "not",
    "pre",
    "fby",
    "div",
    "mod",
    "if",
    "then",
    "else",
    "provided",
    "invariant",
];
/// How far a statement is followed, so that a long comment is read in linear time.
const STATEMENT_CHARS: usize = 400;

/// The annotation that a comment differs from only in case, or in a space after the sign.
pub(super) fn miswritten(comment: &str) -> Option<&'static str> {
    let is_blank = |c| is_space(c) && !matches!(c, '\n' | '\r');
    let keyword = word(comment.strip_prefix(['%', '@'])?.trim_start_matches(is_blank));
    let is_meant = |annotation: &&str| {
        annotation[2..3] == comment[..1] && annotation[3..].eq_ignore_ascii_case(keyword)
    };
    [PROPERTY, MAIN, CONTRACT].into_iter().find(is_meant)
}

/// The annotation that a comment resembles. `comment` is what stands between its delimiters.
pub(super) fn resembled(comment: &str) -> Option<&'static str> {
    let is_padding = |c| is_space(c) || matches!(c, '-' | '*' | '/');
    let start = comment.trim_start_matches(is_padding);
    let unsigned = start.trim_start_matches(|c| SIGNS.contains(&c) || is_padding(c));
    let keyword = word(unsigned);
    let (signs, rest) = (&start[..start.len() - unsigned.len()], &unsigned[keyword.len()..]);
    let is_attached = !comment.starts_with(is_space);
    let is_statement = is_statement(rest);
    let lower = keyword.to_ascii_lowercase();
    let is_near = |meant: &str| strsim::osa_distance(&lower, meant) <= meant.len() / 4;

    // `-- % main loop` and `-- # Properties` are headings, but `-- %MAIN` is none.
    let is_signed = signs.ends_with(['%', '@', '％', '＠']) || (!signs.is_empty() && is_attached);
    let is_marked = is_signed && !signs.ends_with(is_space);
    let line = rest.split(['\n', '\r']).next().unwrap_or_default().trim();
    let is_shouted = is_attached && !keyword.contains(char::is_lowercase);
    if is_near("property") || lower.starts_with("propert") || lower == "prop" {
        let names_a_stream = is_shouted && !line.is_empty() && word(line) == line;
        (is_marked || is_statement || names_a_stream).then_some(PROPERTY)
    } else if is_near("main") {
        (is_marked || line == ";" || (is_shouted && line.is_empty())).then_some(MAIN)
    } else if is_near("contract") {
        (is_marked || CLAUSES.contains(&word(rest.trim_start())) && rest.contains(';'))
            .then_some(CONTRACT)
    } else if CLAUSES.iter().any(|clause| is_near(clause)) {
        let is_mode = lower == "mode" && (is_marked || is_signed && rest.contains(';'));
        (is_signed && is_statement || is_mode).then_some(CONTRACT)
    } else if STATEMENTS.iter().any(|statement| is_near(statement)) {
        (is_signed && is_statement).then_some(PROPERTY)
    } else {
        // To JKind, whatever starts with `--%` is an annotation.
        let is_unknown =
            signs == "%" && is_attached && !HARMLESS.iter().any(|it| is_near(&it.to_lowercase()));
        (is_unknown && !keyword.is_empty() && (is_statement || line == ";")).then_some(PROPERTY)
    }
}

/// `-- --%PROPERTY ok;` is how one is put aside on purpose.
pub(super) fn is_switched_off(line: &str) -> bool {
    let start = line.trim_start_matches(is_space);
    start.len() < line.len()
        && [PROPERTY, MAIN].iter().any(|annotation| start.starts_with(annotation))
}

/// Where a comment holds a whole property, which the comment hides.
pub(super) fn hidden_property(comment: &str) -> Option<usize> {
    let is_on = |&at: &usize| !comment[..at].ends_with("-- ");
    let mut places = comment.match_indices(PROPERTY).map(|(at, _)| at).filter(is_on);
    places.find(|at| is_statement(&comment[at + PROPERTY.len()..]))
}

/// An expression up to a semicolon, with or without a name in quotes.
fn is_statement(text: &str) -> bool {
    let start: String = text.chars().take(STATEMENT_CHARS).collect();
    let unnamed: String = start.split('"').step_by(2).collect();
    unnamed.split_once(';').is_some_and(|(code, _)| reads_as_code(code, &OPERATORS))
}
