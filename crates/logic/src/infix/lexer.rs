//! Splits infix text into tokens. Each operator has one token, however it is spelled.

use super::known::is_known;
use super::operators::{Binary, Precedence};
use super::single_marks::UNDECIDED;
use super::values::named_sort;
use crate::diagnostic::{is_space, is_superscript, stray_character};
use crate::{Fault, Op, RoundingMode, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind<'t> {
    Name(&'t str),
    Number(&'t str),
    String,
    /// An operator, bracket or keyword, in its first spelling.
    Mark(&'static str),
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'t> {
    pub kind: Kind<'t>,
    pub span: Span,
    pub starts_line: bool,
}

impl Token<'_> {
    pub fn binary(&self) -> Option<&'static Binary> {
        let Kind::Mark(mark) = self.kind else { return None };
        Binary::marked(mark)
    }

    pub fn is_comparison(&self) -> bool {
        self.binary().is_some_and(|binary| binary.precedence == Precedence::Comparison)
    }
}

/// Each mark, then its other spellings.
#[rustfmt::skip]
const MARKS: &[&[&str]] = &[
    &["<->", "<=>", "<==>", "↔", "⇔", "iff"], &["->", "=>", "==>", "→", "⇒", "implies"],
    &["||", "∨", "\\/", "or"], &["xor", "⊕"], &["&&", "∧", "/\\", "and"], &["!", "¬", "not"],
    &["==", "="], &["!=", "≠", "<>"], &["<"], &["<=", "≤"], &[">"], &[">=", "≥"],
    &["<ᵤ"], &["<=ᵤ", "≤ᵤ"], &[">ᵤ"], &[">=ᵤ", "≥ᵤ"], &["/ᵤ"], &["%ᵤ"], &[">>ᵤ"],
    &["+"], &["-", "−", "–"], &["*", "×", "·", "⋅"], &["/", "÷"], &["div"], &["%", "mod"], &["^", "**"],
    &["&"], &["|"], &["~"], &["<<"], &[">>"], &["++"],
    &["("], &[")"], &["["], &["]"], &[","], &[";"], &[":"], &[":="], &["?"], &[".", "::"],
    &["forall", "∀"], &["exists", "∃"], &["if"], &["then"], &["else"], &["let"], &["in"],
    &["true", "⊤"], &["false", "⊥"], &["∞"],
];

fn spellings() -> impl Iterator<Item = (&'static str, &'static str)> {
    MARKS.iter().flat_map(|row| row.iter().map(|&spelling| (spelling, row[0])))
}

fn mark_spelled(text: &str) -> Option<&'static str> {
    spellings().find(|&(spelling, _)| spelling == text).map(|(_, mark)| mark)
}

pub(crate) fn is_binary_operator(word: &str) -> bool {
    mark_spelled(word).and_then(Binary::marked).is_some()
}

/// The length of the name that the text starts with. Names may hold `::`, `@` and `!2`, as those of
/// verifiers do.
fn name_length(text: &str) -> usize {
    let is_letter = |c: char| c.is_alphabetic() && c != 'ᵤ' || c == '_' || c == '$';
    let is_digit = |c: char| c.is_numeric() && !is_superscript(c);
    if !text.starts_with(is_letter) {
        return 0;
    }
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(|c: char| is_letter(c) || is_digit(c) || "@'′".contains(c));
        let joined = |joint: &str, next: &dyn Fn(char) -> bool| {
            rest.strip_prefix(joint).filter(|r| r.starts_with(next))
        };
        let more = joined("::", &is_letter)
            .or(joined(".", &is_letter))
            .or(joined("!", &|c| c.is_ascii_digit()));
        match more {
            Some(more) => rest = more,
            None => return text.len() - rest.len(),
        }
    }
}

/// Takes the indices in square brackets, as `zero_extend[8](x)` does.
pub(super) fn is_indexed(name: &str) -> bool {
    Op::from_name(name, &[1]).or(Op::from_name(name, &[1, 1])).is_some()
}

/// A name, in backticks if without them it would read as something else.
pub(super) fn name_text(name: &str) -> String {
    let is_one_word = !name.is_empty() && name_length(name) == name.len();
    let is_taken = mark_spelled(name).is_some()
        || RoundingMode::from_name(name).is_some()
        || is_indexed(name)
        || is_known(name, false)
        || named_sort(name).is_some();
    if is_one_word && !is_taken { name.to_string() } else { format!("`{name}`") }
}

/// As [`name_text`], for a name with operands after it.
pub(super) fn function_text(name: &str) -> String {
    if is_known(name, true) { format!("`{name}`") } else { name_text(name) }
}

fn number_length(text: &str) -> usize {
    let word = |text: &str| text.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(text.len());
    let whole = word(text);
    match text[whole..].strip_prefix('.') {
        Some(rest) if rest.starts_with(|c: char| c.is_ascii_digit()) => whole + 1 + word(rest),
        _ => whole,
    }
}

pub(super) fn tokens(text: &str) -> Result<Vec<Token<'_>>, Fault> {
    let mut tokens: Vec<Token> = Vec::new();
    let (mut at, mut starts_line) = (0, true);
    while let Some(c) = text[at..].chars().next() {
        let rest = &text[at..];
        if is_space(c) {
            starts_line |= c == '\n' || c == '\r';
            at += c.len_utf8();
        } else if rest.starts_with("//") || c == ';' && starts_line {
            at += rest.find(['\n', '\r']).unwrap_or(rest.len());
        } else {
            let (kind, length) = token(rest, at, c)?;
            tokens.push(Token { kind, span: Span::new(at, at + length), starts_line });
            (at, starts_line) = (at + length, false);
        }
    }
    let end = tokens.last().map_or(0, |last| last.span.end);
    tokens.push(Token { kind: Kind::End, span: Span::new(end, end), starts_line: true });
    Ok(tokens)
}

/// What follows such a mark is prose, so this error must come before any in there.
fn refuse_foreign_comment(rest: &str, at: usize) -> Result<(), Fault> {
    let starts = |marks: &[&str]| marks.iter().any(|mark| rest.starts_with(mark));
    let (length, message, hint) = if starts(&["--"]) {
        let message =
            "`--` could subtract a negative, start a comment as in Lustre, or take one off as in C";
        (2, message, "write `- -`, start a comment with `//`, or write `x - 1`")
    } else if starts(&["/*", "(*"]) {
        (2, "infix has no block comments and no pointers", "start a comment with `//`")
    } else if starts(&["#"]) {
        let hint = "start a comment with `//`; write a number as `0x1f` or `0b101`";
        (1, "`#` starts neither a comment nor a number in infix", hint)
    } else {
        return Ok(());
    };
    Err(Fault::new(Span::new(at, at + length), message).with_hint(hint))
}

fn token(rest: &str, at: usize, first: char) -> Result<(Kind<'_>, usize), Fault> {
    refuse_foreign_comment(rest, at)?;
    if first == '`' {
        let unclosed = || {
            Fault::new(Span::new(at, at + 1), "this name has no closing backtick")
                .with_hint("backticks quote one name, without `|` or `\\`; a formula needs none")
        };
        let length = rest[1..]
            .find(['`', '|', '\\', '\0'])
            .filter(|&n| rest[1 + n..].starts_with('`'))
            .ok_or_else(unclosed)?;
        return Ok((Kind::Name(&rest[1..=length]), length + 2));
    }
    if first == '"' {
        return Ok((Kind::String, super::strings::read_string(rest, at)?.1));
    } else if first == '\'' {
        return Err(stray_character(at, first).with_hint("write a string in double quotes"));
    }
    if first.is_ascii_digit() {
        let length = number_length(rest);
        return Ok((Kind::Number(&rest[..length]), length));
    }
    if let length @ 1.. = name_length(rest) {
        let word = &rest[..length];
        return Ok((mark_spelled(word).map_or(Kind::Name(word), Kind::Mark), length));
    }
    let longest =
        spellings().filter(|(spelling, _)| rest.starts_with(spelling)).max_by_key(|(s, _)| s.len());
    let (spelling, mark) = longest.ok_or_else(|| stray_character(at, first))?;
    // `_u` is how one types the subscript.
    let after = &rest[spelling.len()..];
    let has_suffix = after.starts_with("_u") && name_length(after) == 2;
    match has_suffix.then(|| mark_spelled(&format!("{spelling}ᵤ"))).flatten() {
        Some(unsigned) => Ok((Kind::Mark(unsigned), spelling.len() + 2)),
        None if matches!(mark, "&" | "|") => Ok((Kind::Mark(UNDECIDED), 1)),
        None => Ok((Kind::Mark(mark), spelling.len())),
    }
}
