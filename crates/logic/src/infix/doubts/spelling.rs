//! Doubts that the tokens and the spaces between them raise.

use rustc_hash::{FxHashMap, FxHashSet};

use super::comments::floor_division;
use super::{doubt, quote};
use crate::Fault;
use crate::infix::lexer::{Kind, Token};

/// Left of `->`, these are pointers rather than premises.
#[rustfmt::skip]
const POINTERS: &[&str] = &[
    "this", "self", "ptr", "node", "cur", "curr", "current", "head", "tail", "root", "next", "prev",
    "list", "obj", "ctx", "tmp",
];

const FIELD_HINT: &str =
    "for a field, write a name such as `p.len`; for \"implies\", put spaces round `->`";

/// The warnings, or a refusal.
pub(in crate::infix) fn of_spelling(text: &str, tokens: &[Token]) -> Result<Vec<Fault>, Fault> {
    let mut uses: FxHashMap<&str, usize> = FxHashMap::default();
    for token in tokens {
        if let Kind::Name(name) = token.kind {
            *uses.entry(name).or_default() += 1;
        }
    }
    let names: FxHashSet<&str> = uses.keys().copied().collect();
    let mut warnings = Vec::new();
    for at in 0..tokens.len() - 1 {
        let spot = Spot { text, tokens, at };
        spot.refuse_foreign_operator()?;
        warnings.extend(spot.field_access()?);
        warnings.extend(spot.octal().or(spot.reversed_inequality()).or(spot.lisp_comment(&uses)));
        warnings.extend(floor_division(text, tokens, at, &names));
    }
    Ok(warnings)
}

/// A token among its neighbours.
struct Spot<'a, 't> {
    text: &'t str,
    tokens: &'a [Token<'t>],
    at: usize,
}

impl<'t> Spot<'_, 't> {
    /// Past either end, the token that ends the text.
    fn token(&self, offset: isize) -> Token<'t> {
        let token = self.at.checked_add_signed(offset).and_then(|at| self.tokens.get(at));
        *token.unwrap_or(&self.tokens[self.tokens.len() - 1])
    }

    fn spelled(&self, offset: isize) -> &'t str {
        self.token(offset).span.of(self.text)
    }

    /// Whether no space follows that token.
    fn is_joined(&self, offset: isize) -> bool {
        let (token, next) = (self.token(offset), self.token(offset + 1));
        token.span.end == next.span.start && next.kind != Kind::End
    }

    fn refuse_foreign_operator(&self) -> Result<(), Fault> {
        let (token, next) = (self.token(0), self.token(1));
        let is_operand = matches!(next.kind, Kind::Name(_) | Kind::Mark("(")) && !next.starts_line;
        let is_prefix = token.starts_line || self.token(-1).binary().is_some();
        let is_step = self.is_joined(-1) && !self.is_joined(0) || is_prefix && self.is_joined(0);
        let (message, hint) = match self.spelled(0) {
            "++" if is_step => (
                "`++` concatenates bit-vectors here, but in C it adds one",
                "write `x + 1`, or `a ++ b` with spaces",
            ),
            "pre" if is_operand && !self.is_joined(0) && !is_word_operator(self.spelled(1)) => (
                "`pre` is a name here, but in Lustre it is the value at the step before",
                "a formula has no steps: use a second name such as `pre_x`, or verify a Lustre node",
            ),
            _ => return Ok(()),
        };
        Err(doubt(token.span, message, hint))
    }

    /// `p->len`
    fn field_access(&self) -> Result<Option<Fault>, Fault> {
        let (left, right) = (self.token(-1), self.token(1));
        let is_between_names = matches!(left.kind, Kind::Name(_) | Kind::Mark("]" | ")"))
            && matches!(right.kind, Kind::Name(_));
        if self.spelled(0) != "->" || !is_between_names || !self.is_joined(-1) || !self.is_joined(0)
        {
            return Ok(None);
        }
        if left.kind == Kind::Mark(")") {
            return Ok(self.field_of_result());
        }
        let span = left.span.to(right.span);
        let fault = doubt(
            self.token(0).span,
            format!(
                "`->` means \"implies\" here, but in C `{}` is a field",
                quote(self.text, span)
            ),
            FIELD_HINT,
        );
        let (pointer, field) = (self.spelled(-1), self.spelled(1));
        let mut is_doubted = (pointer.len() == 1 || POINTERS.contains(&pointer)) && is_word(field);
        for (offset, is_tight) in [(-2, self.is_joined(-2)), (2, self.is_joined(1))] {
            match self.token(offset).binary() {
                Some(binary) if !binary.is_connective() && !is_tight => return Err(fault),
                Some(binary) => is_doubted |= !binary.is_connective() || !is_tight,
                None => {}
            }
        }
        Ok(is_doubted.then_some(fault))
    }

    /// `top(s)->len > 0`, but neither `P(x)->Q(x)` nor `(x>0)->y>0`.
    fn field_of_result(&self) -> Option<Fault> {
        let is_spaced_operand = !self.is_joined(1)
            && self.token(2).binary().is_some_and(|binary| !binary.is_connective());
        let follows_name = matches!(self.token(-2).kind, Kind::Name(_))
            && matches!(self.token(-3).kind, Kind::Mark("(" | ","));
        let is_field = follows_name && is_word(self.spelled(1)) && self.spelled(2) != "(";
        (is_spaced_operand || is_field).then(|| {
            let message = "`->` means \"implies\" here, but in C what follows it is a field";
            doubt(self.token(0).span, message, FIELD_HINT)
        })
    }

    fn octal(&self) -> Option<Fault> {
        let Kind::Number(number) = self.token(0).kind else { return None };
        let digits = number.strip_prefix('0')?.trim_start_matches('0');
        let octal = u128::from_str_radix(digits, 8).ok().filter(|&octal| octal >= 8)?;
        Some(doubt(
            self.token(0).span,
            format!("this is read as {digits}, but in C a leading zero makes it octal, {octal}"),
            format!("write {digits} or {octal}"),
        ))
    }

    fn reversed_inequality(&self) -> Option<Fault> {
        let is_meant = self.spelled(0) == "=" && self.spelled(1) == "!" && self.is_joined(0);
        is_meant.then(|| {
            doubt(
                self.token(0).span.to(self.token(1).span),
                "`=!` is read as \"equals the negation of\", not as \"differs from\"",
                "write `!=`, or `== !`",
            )
        })
    }

    /// `x > 0 ; positive`
    fn lisp_comment(&self, uses: &FxHashMap<&str, usize>) -> Option<Fault> {
        let (Kind::Mark(";"), Kind::Name(word)) = (self.token(0).kind, self.token(1).kind) else {
            return None;
        };
        let ends_line = !self.token(1).starts_line && self.token(2).starts_line;
        (ends_line && !self.is_joined(-1) && word.len() > 2 && uses[word] == 1).then(|| {
            doubt(
                self.token(1).span,
                "this word is read as a formula, but in SMT-LIB a `;` starts a comment",
                "start a comment with `//`, or give the formula a line of its own",
            )
        })
    }
}

/// Longer than the `q` or `q1` of a textbook's propositions.
fn is_word(name: &str) -> bool {
    name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '\'').chars().count() > 1
}

fn is_word_operator(word: &str) -> bool {
    crate::infix::known::operator_word(word).is_some()
}
