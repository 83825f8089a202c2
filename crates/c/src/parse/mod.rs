//! Parses preprocessed tokens by recursive descent.

mod attribute;
mod builtin;
mod declaration;
mod expression;
mod fragment;
mod literal;
mod specifier;
mod statement;

use entail_logic::{Fault, Span};
use rustc_hash::FxHashMap;

use crate::automaton::Scalar;
use crate::limits::Depth;
use crate::syntax::{Base, Call, Declarator, Definition, Derived, Expression, Item, Statement};
use crate::syntax::{StatementKind, Unit};
use crate::token::{Kind, Name, Token, cover, stray};
use crate::{DataModel, limits};

pub(crate) use fragment::{Scope, parse_fragment};

type Parsed<T> = Result<T, Fault>;

/// Types that gcc knows by name. Older headers define some of them, so they are no keywords.
pub(crate) const BUILT_IN_TYPES: [&str; 8] = [
    "__builtin_va_list",
    ELEMENT_TYPE,
    "_Float32",
    "_Float64",
    "_Float32x",
    "_Float64x",
    "_Float128",
    "__float128",
];
/// In the library: the type that a function such as `memcpy` works on at the call in question.
pub(crate) const ELEMENT_TYPE: &str = "__entail_element";

struct Parser {
    /// The last one is `End`.
    tokens: Vec<Token>,
    at: usize,
    model: DataModel,
    /// For each scope, its names and whether they are types.
    scopes: Vec<FxHashMap<Name, bool>>,
    depth: usize,
    deepest: Depth,
    /// The greatest height of an expression within the current operand.
    tallest: usize,
    calls: Vec<Call>,
    mentions: Vec<Name>,
    error_label: Option<(Span, bool)>,
}

/// Also parses expressions, each given with its end, that may name the program's types.
pub(crate) fn parse(
    text: &str,
    tokens: Vec<Token>,
    model: DataModel,
    deepest: Depth,
    appended: Vec<(Vec<Token>, Span)>,
) -> Parsed<(Unit, Vec<Expression>)> {
    let end = tokens.last().map_or(Span::default(), |last| last.span);
    let mut parser = Parser { deepest, ..Parser::new(tokens, end, model)? };
    let unit = parser.unit(text)?;
    let expression = |(tokens, end)| {
        Parser { scopes: parser.scopes.clone(), ..Parser::new(tokens, end, model)? }
            .lone_expression()
    };
    Ok((unit, appended.into_iter().map(expression).collect::<Parsed<_>>()?))
}

/// Parses the condition of the `#if` at `span`.
pub(crate) fn parse_expression(tokens: Vec<Token>, span: Span) -> Parsed<Expression> {
    Parser::new(tokens, span, DataModel::Lp64)?.lone_expression()
}

/// What to include for a name that is missing.
pub(crate) fn header_hint(fault: Fault, name: &str) -> Fault {
    let header = match name {
        "bool" | "true" | "false" => "stdbool",
        "NULL" | "size_t" => "stddef",
        "INT_MAX" | "INT_MIN" | "UINT_MAX" | "LONG_MAX" | "LONG_MIN" => "limits",
        _ if name.contains("int") && name.ends_with("_t") => "stdint",
        _ => return fault,
    };
    fault.with_hint(format!("add #include <{header}.h>"))
}

impl Parser {
    fn new(mut tokens: Vec<Token>, end: Span, model: DataModel) -> Parsed<Parser> {
        if let Some(token) = tokens.iter().find(|token| token.kind == Kind::Stray) {
            return Err(stray(token));
        }
        tokens.retain(|token| !token.is("__extension__"));
        tokens.push(Token::new(Kind::End, "", end));
        let built_in = BUILT_IN_TYPES.iter().map(|&name| (name.into(), true));
        Ok(Parser {
            tokens,
            at: 0,
            model,
            scopes: vec![built_in.collect()],
            depth: 0,
            deepest: Depth::SHALLOW,
            tallest: 0,
            calls: Vec::new(),
            mentions: Vec::new(),
            error_label: None,
        })
    }

    fn lone_expression(mut self) -> Parsed<Expression> {
        let expression = self.expression()?;
        if self.peek().kind == Kind::End {
            Ok(expression)
        } else {
            Err(self.expected("an operator"))
        }
    }

    fn unit(&mut self, text: &str) -> Parsed<Unit> {
        let mut items = Vec::new();
        // What follows the last function: globals, or the body of `main` if it has a statement.
        let mut tail: Vec<Statement> = Vec::new();
        let is_bare =
            |statement: &&Statement| !matches!(statement.kind, StatementKind::Declaration(_));
        let globals = |tail: Vec<Statement>| {
            tail.into_iter().filter_map(|statement| match statement.kind {
                StatementKind::Declaration(declaration) => Some(Item::Declaration(*declaration)),
                _ => None,
            })
        };
        let mut bare_start = None;
        while self.peek().kind != Kind::End {
            let start = self.peek().span;
            if self.eat(";") {
                continue;
            }
            if !self.starts_declaration() && !self.starts_untyped_function() {
                bare_start = bare_start.or(Some(start.start));
                tail.push(self.statement()?);
                continue;
            }
            match self.declaration(true)? {
                Item::Function(definition) => {
                    if let Some(statement) = tail.iter().find(is_bare) {
                        return Err(Fault::new(statement.span, "this is outside any function")
                            .with_hint("statements without `main` go after the last function"));
                    }
                    items.extend(globals(std::mem::take(&mut tail)));
                    items.push(Item::Function(definition));
                    bare_start = None;
                }
                from_header if tail.is_empty() && start.of(text).starts_with('#') => {
                    items.push(from_header);
                }
                Item::Declaration(declaration) => {
                    bare_start = bare_start.or(Some(start.start));
                    tail.push(statement::declaration(declaration));
                }
            }
        }
        let Some(span) = tail.iter().find(is_bare).map(|statement| statement.span) else {
            items.extend(globals(tail));
            return Ok(Unit { items, bare_start: None });
        };
        if items.iter().any(|item| matches!(item, Item::Function(other) if &*other.name == "main"))
        {
            return Err(Fault::new(span, "this is outside any function"));
        }
        let derived = vec![Derived::Function { parameters: Vec::new(), variadic: false }];
        items.push(Item::Function(Box::new(Definition {
            name: "main".into(),
            is_static: false,
            base: Base::Arithmetic(Scalar::INT.into()),
            declarator: Declarator {
                name: Some("main".into()),
                span,
                derived,
                ..Default::default()
            },
            body: tail,
            opening_brace: span,
            calls: std::mem::take(&mut self.calls),
            mentions: std::mem::take(&mut self.mentions),
            error_label: self.error_label,
        })));
        Ok(Unit { items, bare_start })
    }

    /// As in `main() {`, whose type is `int`.
    fn starts_untyped_function(&self) -> bool {
        let close = || self.tokens[self.at..].iter().position(|token| token.is(")"));
        self.at_name()
            && self.ahead(1).is("(")
            && close().is_some_and(|at| self.ahead(at + 1).is("{"))
    }

    fn ahead(&self, count: usize) -> &Token {
        &self.tokens[(self.at + count).min(self.tokens.len() - 1)]
    }

    fn peek(&self) -> &Token {
        self.ahead(0)
    }

    fn advance(&mut self) -> Span {
        let span = self.peek().span;
        self.at = (self.at + 1).min(self.tokens.len() - 1);
        span
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.peek().is(text);
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) {
            return Ok(());
        }
        let fault = self.expected(&format!("`{text}`"));
        // A missing semicolon belongs to the line before.
        let forgotten = text == ";" && self.peek().starts_line;
        Err(if forgotten { Fault { span: self.previous(), ..fault } } else { fault })
    }

    fn expected(&self, what: &str) -> Fault {
        let token = self.peek();
        let found = match token.kind {
            Kind::End => "the end".to_string(),
            _ => format!("`{}`", token.text.chars().take(40).collect::<String>()),
        };
        Fault::new(token.span, format!("expected {what}, but found {found}"))
    }

    fn previous(&self) -> Span {
        self.tokens[self.at.saturating_sub(1)].span
    }

    fn since(&self, start: Span) -> Span {
        cover(start, self.previous())
    }

    fn at_name(&self) -> bool {
        self.peek().kind == Kind::Word && !specifier::is_keyword(&self.peek().text)
    }

    fn optional_name(&mut self) -> Option<Name> {
        let name = self.at_name().then(|| self.peek().text.clone());
        self.at += usize::from(name.is_some());
        name
    }

    fn name(&mut self) -> Parsed<Name> {
        self.optional_name().ok_or_else(|| self.expected("a name"))
    }

    fn declare(&mut self, name: &Name, is_type: bool) {
        if let Some(scope) = self.scopes.last_mut() {
            scope.insert(name.clone(), is_type);
        }
    }

    fn names_type(&self, name: &str) -> bool {
        self.scopes.iter().rev().find_map(|scope| scope.get(name)) == Some(&true)
    }

    fn nested<T>(&mut self, cost: usize, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.depth += cost;
        if self.depth > self.deepest.nesting {
            return Err(self.too_deep());
        }
        let parsed = parse(self);
        self.depth -= cost;
        parsed
    }

    fn too_deep(&self) -> Fault {
        let brackets = limits::NESTING / limits::BRACKET_COST;
        let limit = format!("{} statements or {brackets} brackets", limits::NESTING);
        limits::exceeded(self.peek().span, limits::TOO_DEEP, limit)
    }

    /// Skips a bracket and all within it, and returns those tokens.
    fn skip_brackets(&mut self) -> Parsed<&[Token]> {
        let (start, mut open) = (self.at, 1);
        self.expect("(")?;
        while open > 0 {
            if self.peek().kind == Kind::End {
                return Err(self.expected("`)`"));
            }
            open += i32::from(self.peek().is("(")) - i32::from(self.peek().is(")"));
            self.advance();
        }
        Ok(&self.tokens[start..self.at])
    }
}
