//! Parses declarations and then conditions, bare or with the statement that they were copied from.

use entail_logic::{Fault, Span};
use rustc_hash::FxHashMap;

use super::specifier::is_keyword;
use super::{Parsed, Parser};
use crate::DataModel;
use crate::fragment::{Layout, Test};
use crate::syntax::{Declaration, Expression, Item};
use crate::token::{Kind, Name, Token};

/// Names, and whether they are types.
pub(crate) type Scope = FxHashMap<Name, bool>;

const ASSERTIONS: [&str; 5] = ["assert", "ASSERT", "BUG_ON", "WARN_ON", "WARN_ON_ONCE"];

pub(crate) fn parse_fragment(
    tokens: Vec<Token>,
    scope: &mut Scope,
    layout: Layout,
) -> Parsed<(Vec<Declaration>, Vec<Test>)> {
    let end = tokens.last().map_or(Span::default(), |last| last.span);
    let mut parser = Parser::new(tokens, end, DataModel::Lp64)?;
    parser.scopes[0].extend(scope.clone());
    parser.assume_types();
    let (mut declarations, mut tests) = (Vec::new(), Vec::new());
    while parser.peek().kind != Kind::End {
        if parser.eat(";") {
            continue;
        }
        if parser.starts_declaration() {
            match parser.declaration(false)? {
                Item::Declaration(declaration) => declarations.push(declaration),
                Item::Function(it) => {
                    return Err(Fault::unsupported(it.opening_brace, "a function"));
                }
            }
        } else if layout == Layout::List {
            tests.push(parser.next_line()?.test()?);
        } else {
            tests.push(parser.test()?);
        }
    }
    *scope = parser.scopes.swap_remove(0);
    Ok((declarations, tests))
}

fn is_name(token: &Token) -> bool {
    token.kind == Kind::Word && !is_keyword(&token.text)
}

/// `(T *)`, `(T)x`, and `(T)-1` if the name ends in `_t`.
fn is_cast(before: &[Token], name: &Token, after: &[Token]) -> bool {
    let stars = after.iter().take_while(|it| it.is("*")).count();
    let ([outside @ .., open], [close, next, ..]) = (before, &after[stars..]) else { return false };
    let starts_operand = match next.kind {
        Kind::Word | Kind::Number | Kind::Character => !next.starts_line,
        _ => name.text.ends_with("_t") && ["-", "+", "&", "*", "~", "("].contains(&&*next.text),
    };
    let is_argument = outside.last().is_some_and(|it| it.kind == Kind::Word && !it.is("return"));
    open.is("(") && close.is(")") && (stars > 0 || starts_operand && !is_argument)
}

/// `T x;` or `T *p;`, with more to come: at the end, `a * b;` is the condition.
fn is_declaration(before: &[Token], after: &[Token]) -> bool {
    let stars = after.iter().take_while(|it| it.is("*")).count();
    let [declared, separator, next, ..] = &after[stars..] else { return false };
    before.last().is_none_or(|it| [";", "{", "const"].contains(&&*it.text))
        && is_name(declared)
        && !declared.starts_line
        && (separator.is(";") || separator.is(",") || stars == 0 && separator.is("["))
        && next.kind != Kind::End
}

impl Parser {
    /// The headers that name a program's types are not at hand, so their uses must tell.
    fn assume_types(&mut self) {
        for (at, name) in self.tokens.iter().enumerate().filter(|(_, it)| is_name(it)) {
            let (before, after) = (&self.tokens[..at], &self.tokens[at + 1..]);
            if is_cast(before, name, after) || is_declaration(before, after) {
                self.scopes[0].entry(name.text.clone()).or_insert(true);
            }
        }
    }

    /// A parser for the tokens up to the end of the line, or of the brackets that it opens.
    fn next_line(&mut self) -> Parsed<Parser> {
        let (start, mut open) = (self.at, 0);
        while self.peek().kind != Kind::End
            && (self.at == start || open > 0 || !self.peek().starts_line)
        {
            open += i32::from(self.peek().is("(")) - i32::from(self.peek().is(")"));
            self.advance();
        }
        let line = Parser::new(self.tokens[start..self.at].to_vec(), self.previous(), self.model)?;
        Ok(Parser { scopes: self.scopes.clone(), ..line })
    }

    /// Takes all remaining tokens.
    fn test(&mut self) -> Parsed<Test> {
        self.eat("}");
        self.eat("else");
        if self.eat("if") || self.eat("while") {
            let expression = self.bracketed()?;
            return Ok(Test { expression, body: self.body()? });
        }
        let expression = self.unwrapped()?;
        while self.eat(";") {}
        match self.peek().kind {
            Kind::End => Ok(Test { expression, body: None }),
            _ if self.tokens[self.at - 1].is(";") || self.peek().starts_line => Err(self
                .expected("the end of the condition")
                .with_hint("join conditions with && or ||")),
            _ => Err(self.expected("an operator")),
        }
    }

    fn unwrapped(&mut self) -> Parsed<Expression> {
        if ASSERTIONS.contains(&&*self.peek().text) && self.ahead(1).is("(") {
            let start = self.at;
            self.advance();
            let asserted = self.bracketed()?;
            if self.peek().kind == Kind::End || self.peek().is(";") {
                return Ok(asserted);
            }
            self.at = start;
        }
        if self.peek().kind == Kind::Word && ["for", "switch", "do"].contains(&&*self.peek().text) {
            let fault = Fault::unsupported(self.peek().span, format!("`{}`", self.peek().text));
            return Err(fault.with_hint("paste its condition alone"));
        }
        self.eat("return");
        self.expression()
    }

    fn body(&mut self) -> Parsed<Option<Span>> {
        let (first, rest) = (self.peek(), &self.tokens[self.at..self.tokens.len() - 1]);
        if !(matches!(first.kind, Kind::Word | Kind::End) || first.is("{") || first.is(";")) {
            return Err(self.expected("`{` or the end").with_hint("a bracket closes too early"));
        }
        let is_test =
            |it: &&Token| it.is("if") || it.is("while") || ASSERTIONS.contains(&&*it.text);
        if let Some(second) = rest.iter().find(is_test) {
            return Err(Fault::new(second.span, "this is a second condition")
                .with_hint("paste one condition, or join them with && or ||"));
        }
        let is_code = |it: &&Token| !["{", "}", ";", "."].contains(&&*it.text) && !it.is("...");
        let body = rest.iter().find(is_code).map(|it| it.span);
        self.at = self.tokens.len() - 1;
        Ok(body)
    }
}
