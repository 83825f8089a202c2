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

impl Parser {
    /// The headers that name a program's types are not at hand, so their uses must tell.
    fn assume_types(&mut self) {
        let is_name = |it: &Token| it.kind == Kind::Word && !is_keyword(&it.text);
        let mut types = Vec::new();
        for (at, token) in self.tokens.iter().enumerate().filter(|(_, it)| is_name(it)) {
            let before = at.checked_sub(1).map_or(";", |at| &self.tokens[at].text);
            let after = &self.tokens[at + 1..];
            let stars = after.iter().take_while(|it| it.is("*")).count();
            let (next, is_typical) = (&after[stars], token.text.ends_with("_t"));
            let follower = after.get(stars + 1);
            let is_cast = before == "("
                && next.is(")")
                && (stars > 0
                    || follower.is_some_and(|it| is_name(it) && !it.starts_line)
                        && !(at > 1
                            && self.tokens[at - 2].kind == Kind::Word
                            && !self.tokens[at - 2].is("return"))
                    || is_typical
                        && follower
                            .is_some_and(|it| ["-", "+", "&", "*", "~", "("].contains(&&*it.text)));
            let is_declaration = [";", "{", "const"].contains(&before)
                && is_name(next)
                && !next.starts_line
                && follower.is_some_and(|it| it.is(";") || it.is(","))
                && (stars == 0 || is_typical || !after[stars - 1].after_space || !next.after_space);
            if is_cast
                || is_declaration
                    && self.tokens[at..].iter().skip(stars + 3).any(|it| it.kind != Kind::End)
            {
                types.push(token.text.clone());
            }
        }
        for name in types {
            self.scopes[0].entry(name).or_insert(true);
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
            self.advance();
            return self.bracketed();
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
