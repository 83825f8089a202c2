//! Splits a text into tokens. Annotations look like comments, but are read.

use entail_logic::{Fault, Span, Value, is_space};
use num_bigint::BigInt;
use num_rational::BigRational;

use super::comments;
use crate::limits;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Word,
    Numeral,
    Text,
    Symbol,
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub class: Class,
    /// A symbol has its usual spelling here.
    pub text: &'a str,
    pub span: Span,
}

pub(super) const PROPERTY: &str = "--%PROPERTY";
pub(super) const MAIN: &str = "--%MAIN";
pub(super) const CONTRACT: &str = "(*@contract";
pub(super) const CONTRACT_END: &str = "*)";

const ALMOST: &str = "this is almost an annotation";

/// Longer ones first.
const SYMBOLS: &str = "==> -> => <= >= <> := :: .. .% << != == && || ++ \
    ( ) [ ] { } , ; : . = < > + - * / ^ | # ! @ % ' ?";
#[rustfmt::skip]
const TYPESET: [(char, &str); 17] = [
    ('∀', "forall"), ('∃', "exists"), ('∈', "in"), ('’', "'"), ('‘', "'"), ('…', ".."),
    ('→', "->"), ('⇒', "=>"), ('⟹', "=>"), ('≥', ">="), ('≤', "<="), ('≠', "<>"), ('−', "-"),
    ('×', "*"), ('∧', "and"), ('∨', "or"), ('¬', "not"),
];

struct Lexer<'a> {
    text: &'a str,
    at: usize,
    tokens: Vec<Token<'a>>,
    /// The annotation that we are in: its token, and what closes it.
    open: Option<(Token<'a>, &'static str)>,
    skipped: Vec<Fault>,
}

/// The tokens, and a warning for each comment that looks like a claim.
pub(super) fn tokens(text: &str) -> Result<(Vec<Token<'_>>, Vec<Fault>), Fault> {
    let mut lexer = Lexer { text, at: 0, tokens: Vec::new(), open: None, skipped: Vec::new() };
    while let Some(next) = text[lexer.at..].chars().next() {
        lexer.step(next)?;
    }
    if let Some((token, closer)) = lexer.open {
        return Err(Fault::new(token.span, format!("this annotation has no closing `{closer}`")));
    }
    lexer.at = lexer.tokens.last().map_or(0, |token| token.span.end);
    lexer.push(Class::End, "", 0);
    Ok((lexer.tokens, lexer.skipped))
}

impl<'a> Lexer<'a> {
    fn push(&mut self, class: Class, text: &'a str, length: usize) -> Token<'a> {
        let token = Token { class, text, span: Span::new(self.at, self.at + length) };
        self.tokens.push(token);
        self.at += length;
        token
    }

    fn step(&mut self, next: char) -> Result<(), Fault> {
        let rest = &self.text[self.at..];
        if is_space(next) || next == '\u{1a}' {
            self.at += next.len_utf8();
        } else if let Some((token, _)) = self.open.take_if(|(_, closer)| rest.starts_with(*closer))
        {
            if token.text == CONTRACT {
                self.push(Class::Symbol, CONTRACT_END, 2);
            } else {
                self.at += 2;
            }
        } else if ["--", "(*", "/*"].iter().any(|opener| rest.starts_with(opener)) {
            self.comment(rest)?;
        } else if let Some(inside) = rest.strip_prefix("//") {
            return Err(match comments::resembled(first_line(inside)) {
                Some(meant) => self.fault(2, ALMOST).with_hint(format!("write `{meant}`")),
                None => (self.fault(2, "`//` is no operator, and starts no comment"))
                    .with_hint("divide with `div`, and start a comment with `--`"),
            });
        } else if next.is_ascii_digit() {
            let length = numeral_length(rest);
            self.push(Class::Numeral, &rest[..length], length);
        } else if next.is_ascii_alphabetic() || matches!(next, '_' | '~') {
            self.push(Class::Word, word(rest), word(rest).len());
        } else if matches!(next, '"' | '“') {
            let inside = &rest[next.len_utf8()..];
            let mut ends = inside.match_indices(['"', '”', '\n', '\r']).take(1);
            let Some((end, quote)) = ends.find(|(_, end)| !end.trim().is_empty()) else {
                return Err(self.fault(next.len_utf8(), "this name has no closing quote"));
            };
            self.push(Class::Text, &inside[..end], next.len_utf8() + end + quote.len());
        } else if let Some(symbol) = SYMBOLS.split(' ').find(|symbol| rest.starts_with(symbol)) {
            self.push(Class::Symbol, symbol, symbol.len());
        } else if let Some((_, symbol)) = TYPESET.iter().find(|(typeset, _)| *typeset == next) {
            self.push(Class::Symbol, symbol, next.len_utf8());
        } else {
            let message = format!("unexpected character {next:?} (U+{:04X})", next as u32);
            let fault = self.fault(next.len_utf8(), &message);
            return Err(match next {
                '\0' | '\u{fffd}' => fault.with_hint("the text may not be UTF-8; save it as UTF-8"),
                '–' | '—' => fault.with_hint("write a minus as -, and start a comment with --"),
                _ if next.is_alphabetic() => fault.with_hint("names are of A-Z, a-z, 0-9 and _"),
                _ => fault,
            });
        }
        Ok(())
    }

    fn fault(&self, length: usize, message: &str) -> Fault {
        Fault::new(Span::new(self.at, self.at + length), message)
    }

    fn comment(&mut self, rest: &'a str) -> Result<(), Fault> {
        let closer = match &rest[..2] {
            "(*" => Some("*)"),
            "/*" => Some("*/"),
            _ => None,
        };
        let inside = &rest[2..];
        let keyword = word(inside.strip_prefix(['%', '!', '@']).unwrap_or_default());
        // JKind and Kind 2 need no space after it.
        let keyword = if keyword.starts_with("PROPERTY") { &keyword[..8] } else { keyword };
        let annotation = match (inside.starts_with('@'), keyword) {
            (false, "PROPERTY") => Some(PROPERTY),
            (false, "MAIN") => Some(MAIN),
            (true, "contract") if closer.is_some() => Some(CONTRACT),
            (true, "contract" | "assume" | "guarantee" | "mode" | "import" | "var" | "const") => {
                let span = Span::new(self.at, self.at + 3 + keyword.len());
                return Err(Fault::unsupported(span, "a contract outside `(*@contract ... *)`"));
            }
            // Taken as a comment, a misspelt annotation would leave its claims unchecked.
            _ if let Some(meant) = comments::miswritten(inside) => {
                let fault = self.fault(3, ALMOST);
                return Err(
                    fault.with_hint(format!("write `{meant}`, or drop the sign for a comment"))
                );
            }
            _ => None,
        };
        if let Some(annotation) = annotation {
            let token = self.push(Class::Symbol, annotation, 3 + keyword.len());
            self.open = closer.map(|closer| (token, closer)).or(self.open);
        } else if let Some(closer) = closer {
            let unclosed = || self.fault(2, &format!("this comment has no closing `{closer}`"));
            let length = inside.find(closer).ok_or_else(unclosed)?;
            self.look_for_claims(&inside[..length]);
            self.at += 4 + length;
        } else {
            if !comments::is_switched_off(first_line(inside)) {
                self.look_for_claims(first_line(inside));
            }
            self.at += first_line(rest).len();
        }
        Ok(())
    }

    /// These may be meant as comments, so they are no errors.
    fn look_for_claims(&mut self, comment: &str) {
        let warning = if let Some(at) = comments::hidden_property(comment) {
            let span = Span::new(self.at + 2 + at, self.at + 2 + at + PROPERTY.len());
            Fault::new(span, "this property stands inside a comment, so it is not checked")
                .with_hint(format!("move it out, or switch it off as `-- {PROPERTY}`"))
        } else if let Some(meant) = comments::resembled(comment) {
            let message = "this looks like an annotation, but is skipped as a comment";
            (self.fault(2 + comment.len(), message))
                .with_hint(format!("write `{meant}` if it is to count"))
        } else {
            return;
        };
        if self.skipped.len() < limits::WARNINGS {
            self.skipped.push(warning);
        }
    }
}

fn first_line(text: &str) -> &str {
    &text[..text.find(['\n', '\r']).unwrap_or(text.len())]
}

pub(super) fn word(text: &str) -> &str {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '_' | '~'));
    &text[..end.unwrap_or(text.len())]
}

fn numeral_length(text: &str) -> usize {
    let (start, radix, exponents) =
        if text.starts_with("0x") { (2, 16, ['p', 'P']) } else { (0, 10, ['e', 'E']) };
    let digits =
        |from: usize, radix| from + text[from..].chars().take_while(|c| c.is_digit(radix)).count();
    let mut end = digits(start, radix);
    if text[end..].starts_with('.') && !text[end..].starts_with("..") {
        end = digits(end + 1, radix);
    }
    if text[end..].starts_with(exponents) {
        let exponent = end + 1 + usize::from(text[end + 1..].starts_with(['+', '-']));
        if digits(exponent, 10) > exponent {
            end = digits(exponent, 10);
        }
    }
    end
}

/// The value of an unsigned numeral, if it is one and within the limits.
pub(crate) fn numeral(text: &str) -> Option<Value> {
    if text.len() > limits::DIGITS {
        return None;
    }
    let (text, radix, base, exponents) = match text.strip_prefix("0x") {
        Some(text) => (text, 16, 2, ['p', 'P']),
        None => (text, 10, 10, ['e', 'E']),
    };
    let (mantissa, exponent) = text.split_once(exponents).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits =
        Some([whole, fraction].concat()).filter(|it| it.chars().all(|c| c.is_digit(radix)))?;
    let digits = BigInt::parse_bytes(digits.as_bytes(), radix)?;
    if whole == text {
        return Some(Value::Int(digits));
    }
    let exponent =
        exponent.parse::<i32>().ok().filter(|e| e.unsigned_abs() as usize <= limits::DIGITS)?;
    let power = |base: u32, exponent| BigRational::from(BigInt::from(base)).pow(exponent);
    let scale = power(base, exponent) / power(radix, fraction.len() as i32);
    Some(Value::Real(scale * digits))
}
