//! The parser's place among the tokens, and its errors.

use entail_logic::{Fault, Span};

use rustc_hash::FxHashSet;

use super::lexer::{Class, Token};
use super::{Dialect, Name, dialect};

/// Words such as `mode`, `check` and `state` are names to JKind, so they are not reserved.
const RESERVED: &str = "and assert bool condact const div else enum false fby function if int let \
    mod node not of or pre real returns struct subrange tel then true type var xor";

pub(super) struct Parser<'a> {
    pub tokens: Vec<Token<'a>>,
    pub at: usize,
    pub nesting: usize,
    pub type_depth: usize,
    /// The nodes called since the current declaration began.
    pub calls: Vec<Name<'a>>,
    pub dialect: Dialect,
    names: FxHashSet<&'a str>,
    /// In an arm of a `match`, which `|` ends.
    pub in_arm: bool,
}

/// What a token belongs to, in the dialects and extensions that we do not read.
fn foreign_feature(token: &str) -> Option<&'static str> {
    Some(match token {
        "automaton" => "an automaton",
        "include" => "including a file",
        "package" | "model" => "a package",
        "assuming" => "an assumption in a choice",
        "fold" | "fill" | "red" | "fillred" | "boolred" => "an array iterator",
        "with" => "a static conditional",
        "foreach" => "an array comprehension",
        "nor" => "the none-of operator",
        "%" => "this spelling of `mod`",
        _ => return None,
    })
}

pub(crate) fn refusal(token: &str, span: Span) -> Option<Fault> {
    foreign_feature(token).map(|feature| Fault::unsupported(span, format!("{feature} (`{token}`)")))
}

impl Token<'_> {
    pub fn is(&self, text: &str) -> bool {
        self.text == text && self.class != Class::Text
    }

    pub fn is_name(&self) -> bool {
        self.class == Class::Word && !RESERVED.split(' ').any(|word| word == self.text)
    }
}

impl<'a> Parser<'a> {
    pub fn new(tokens: Vec<Token<'a>>) -> Parser<'a> {
        let names = dialect::used_as_names(&tokens);
        let dialect = Dialect::of(&tokens, &names);
        Parser {
            tokens,
            at: 0,
            nesting: 0,
            type_depth: 0,
            calls: Vec::new(),
            dialect,
            names,
            in_arm: false,
        }
    }

    /// Whether this word comes next, in a text that does not use it as a name.
    pub fn at_keyword(&self, word: &str) -> bool {
        self.peek().is(word) && !self.names.contains(word)
    }

    pub fn eat_keyword(&mut self, word: &str) -> bool {
        self.at_keyword(word) && self.eat(word)
    }

    pub fn ahead(&self, distance: usize) -> Token<'a> {
        self.tokens[(self.at + distance).min(self.tokens.len() - 1)]
    }

    pub fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    pub fn take(&mut self) -> Token<'a> {
        self.at += 1;
        self.tokens[(self.at - 1).min(self.tokens.len() - 1)]
    }

    /// From a span to the last token taken.
    pub fn since(&self, start: Span) -> Span {
        start.to(self.tokens[(self.at - 1).min(self.tokens.len() - 1)].span)
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.peek().is(text);
        self.at += usize::from(found);
        found
    }

    pub fn expect(&mut self, text: &str) -> Result<(), Fault> {
        if self.eat(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    pub fn name(&mut self) -> Result<Name<'a>, Fault> {
        let token = self.peek();
        if token.is_name() {
            self.at += 1;
            return Ok(Name { text: token.text, span: token.span });
        }
        if token.class != Class::Word {
            return Err(self.unexpected("a name"));
        }
        let message = format!("expected a name, but `{}` is a reserved word", token.text);
        let hint = format!("if a name is meant, choose another, such as `{}_`", token.text);
        Err(Fault::new(token.span, message).with_hint(hint))
    }

    /// One item or more, between commas.
    pub fn commas<T>(&mut self, item: fn(&mut Self) -> Result<T, Fault>) -> Result<Vec<T>, Fault> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub fn unexpected(&self, wanted: &str) -> Fault {
        let token = self.peek();
        // A foreign word may have been taken for a name.
        let previous = &self.tokens[self.at.saturating_sub(1).min(self.tokens.len() - 1)];
        let foreign = [&token, previous].into_iter().filter(|token| token.class != Class::Text);
        if let Some(fault) = foreign.filter_map(|token| refusal(token.text, token.span)).next() {
            return fault;
        }
        let fault = match token.class {
            Class::End => Fault::new(token.span, format!("expected {wanted}, but the text ends")),
            _ => Fault::new(token.span, format!("expected {wanted}, but found `{}`", token.text)),
        };
        match token.text {
            "!=" => fault.with_hint("write `<>`"),
            "==" | ":=" => fault.with_hint("write `=`"),

            _ => fault,
        }
    }
}
