//! Tells SMT-LIB from infix by the text alone.

use crate::diagnostic::is_space;
use crate::infix;
use crate::smtlib::{self, Syntax, policy};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    SmtLib,
    Infix,
}

/// What both notations write before an operand.
const SHARED_PREFIXES: &[&str] = &["not", "!", "-", "if", "let", "forall", "exists", "abs"];

impl Notation {
    /// For a text that is neither, the notation whose error will make more sense.
    pub fn of(text: &str) -> Notation {
        let start = past_comments(text);
        let is_smtlib = match start.strip_prefix('(') {
            None => start.starts_with('|'),
            Some(inside) => {
                let (head, rest) = first_word(inside);
                let (next, _) = first_word(rest);
                let is_command = policy::is_command(head);
                // The `|` that opens a quoted symbol is also an operator of infix.
                let is_script = || is_command && next.starts_with('|') && is_only_lists(text);
                is_command && !infix::is_binary_operator(next)
                    || !infix::parses(text) && (is_script() || is_application(text, head, rest))
            }
        };
        if is_smtlib { Notation::SmtLib } else { Notation::Infix }
    }
}

/// Whether `(`, `head` and `rest` start an operator's application rather than an infix operand.
fn is_application(text: &str, head: &str, rest: &str) -> bool {
    let (next, after_next) = first_word(rest);
    if head == "(" {
        return next == "_" || next == "as";
    }
    if SHARED_PREFIXES.contains(&head) {
        // In `(not p) || q &&`, something follows the bracket.
        return match Syntax::parse(text) {
            Ok(_) => is_only_lists(text),
            Err(_) => next == "(" && smtlib::is_operator(first_word(after_next).0),
        };
    }
    let is_operand = next.starts_with(|c: char| c.is_alphanumeric() || "(|#:\"".contains(c))
        && !infix::is_binary_operator(next);
    let is_name = head.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    smtlib::is_operator(head) || is_name && rest.starts_with(is_space) && is_operand
}

fn is_only_lists(text: &str) -> bool {
    Syntax::parse(text).is_ok_and(|syntax| syntax.top_level().all(|sexp| sexp.head().is_some()))
}

fn past_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(is_space);
        match text.strip_prefix(';') {
            Some(comment) => text = comment.trim_start_matches(|c| c != '\n' && c != '\r'),
            None => return text,
        }
    }
}

/// A bracket, or all up to the next bracket or space; and what follows.
fn first_word(text: &str) -> (&str, &str) {
    let text = past_comments(text);
    let length = text.find(|c| is_space(c) || c == '(' || c == ')').unwrap_or(text.len());
    text.split_at(if text.starts_with(['(', ')']) { 1 } else { length })
}
