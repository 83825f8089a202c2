//! Parses declarations and then conditions, bare or with the statement that they were copied from.

use entail_logic::{Fault, Span, stray_character};
use ruff_python_ast::token::TokenKind;
use ruff_python_ast::visitor::{Visitor, walk_expr};
use ruff_python_ast::{Expr, Stmt};
use ruff_python_parser::{ParseError, parse_module, parse_parenthesized_expression_range};
use ruff_text_size::{TextRange, TextSize};

use super::facts::Types;
use super::scan::{Mark, marks, with_plain_spaces};
use super::{Read, span};
use crate::builder::side_effect;
use crate::source::Source;
use crate::{Layout, limits};

/// The parser builds a tree as deep as it has operators, and that is dropped by recursion.
const OPERATORS: usize = 2_000;

pub struct Piece {
    pub source: Source,
    pub tests: Vec<Expr>,
    /// The statements that an `if` or a `while` governs, which were passed over.
    pub body: Option<Span>,
}

pub fn parse(text: &str, layout: Layout, types: &mut Types) -> Read<Piece> {
    let text = with_plain_spaces(text);
    let mut marks = marks(&text);
    let mut operators = marks.iter().filter(|it| "+-*/%@&|^~<>([{.:".contains(it.character));
    if let Some(mark) = operators.nth(OPERATORS) {
        return Err(Fault::new(place(mark), format!("a text has at most {OPERATORS} operators")));
    }
    marks.push(Mark { at: text.len(), character: '\n', depth: 0 });
    let mut piece =
        Piece { source: Source { text, tokens: Vec::new() }, tests: Vec::new(), body: None };
    let mut rest = &marks[..];
    while let Some(first) =
        rest.iter().position(|it| !it.character.is_whitespace() && it.character != ';')
    {
        rest = &rest[first..];
        let is_end = |it: &Mark| it.depth == 0 && "\n\r;".contains(it.character);
        let end = rest.iter().position(is_end).unwrap_or(rest.len() - 1);
        let line = Span::new(rest[0].at, rest[end].at);
        let is_declaration = declare(&piece.source.text, line, types)?;
        let end = if is_declaration || layout == Layout::List { end } else { rest.len() - 1 };
        if !is_declaration {
            piece.test(&rest[..=end])?;
        }
        rest = &rest[end + 1..];
    }
    Ok(piece)
}

fn place(mark: &Mark) -> Span {
    Span::new(mark.at, mark.at + mark.character.len_utf8())
}

/// Whether the line is an annotation, a constant or an import.
fn declare(text: &str, line: Span, types: &mut Types) -> Read<bool> {
    let Ok(module) = parse_module(line.of(text)) else { return Ok(false) };
    let (target, annotation, value) = match &module.syntax().body[..] {
        [Stmt::Import(_) | Stmt::ImportFrom(_)] => return Ok(true),
        [Stmt::AnnAssign(it)] => (&*it.target, Some(&*it.annotation), it.value.as_deref()),
        [Stmt::Assign(it)] if it.targets.len() == 1 => (&it.targets[0], None, Some(&*it.value)),
        _ => return Ok(false),
    };
    let tokens = module.tokens().iter().map(span).filter(|it| it.start < it.end).collect();
    let source = Source { text: line.of(text).into(), tokens };
    let shifted = |fault: Fault| Fault {
        span: Span::new(line.start + fault.span.start, line.start + fault.span.end),
        ..fault
    };
    annotation.into_iter().chain(value).chain([target]).try_for_each(vet).map_err(shifted)?;
    types.declare(&source, target, annotation, value).map_err(shifted)?;
    Ok(true)
}

impl Piece {
    /// The last mark is the end.
    fn test(&mut self, marks: &[Mark]) -> Read<()> {
        let text = &self.source.text;
        let (start, mut end) = (marks[0].at, marks[marks.len() - 1].at);
        let word = text[start..end]
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .next()
            .unwrap_or_default();
        let keyword =
            ["if", "elif", "while", "return", "assert"].into_iter().find(|it| *it == word);
        let is_filled = |it: &&Mark| !it.character.is_whitespace();
        let closer = if matches!(keyword, Some("if" | "elif" | "while")) { ':' } else { ';' };
        if let Some(at) = marks.iter().position(|it| {
            it.depth == 0 && it.character == closer && !text[it.at..].starts_with(":=")
        }) {
            let body =
                marks[at + 1..].iter().filter(is_filled).find(|it| !".;".contains(it.character));
            let is_test = |word: &str| ["if", "elif", "while", "assert"].contains(&word);
            let has_test = text[marks[at].at + 1..end].lines().any(|it| {
                it.split([' ', '\t', '(']).find(|it| !it.is_empty()).is_some_and(is_test)
            });
            if let Some(body) = body.filter(|_| closer == ';' || has_test) {
                return Err(Fault::new(place(body), "a second condition follows here")
                    .with_hint("paste one condition, or join them with `and` or `or`"));
            }
            self.body = body.filter(|it| text[it.at..end].trim_end() != "pass").map(place);
            end = marks[at].at;
        }
        let offset = |at: usize| TextSize::new(at as u32);
        let range = TextRange::new(offset(start + keyword.map_or(0, str::len)), offset(end));
        let parsed = parse_parenthesized_expression_range(text, range)
            .map_err(|it| syntax_error(text, &it))?;
        let tokens = parsed
            .tokens()
            .iter()
            .filter(|it| !it.kind().is_trivia() && it.kind() != TokenKind::Newline);
        self.source.tokens.extend(tokens.map(span).filter(|it| it.start < it.end));
        let test = match parsed.into_expr() {
            Expr::Tuple(mut it)
                if keyword == Some("assert") && !it.parenthesized && it.elts.len() == 2 =>
            {
                it.elts.remove(0)
            }
            Expr::Tuple(it) => {
                return Err(Fault::new(span(&it), "this is a tuple, and not a condition")
                    .with_hint("remove the comma"));
            }
            test => test,
        };
        vet(&test)?;
        self.tests.push(test);
        Ok(())
    }
}

fn syntax_error(text: &str, error: &ParseError) -> Fault {
    let at = span(&error.location);
    let rest = &text[at.start..];
    if let Some(stray) = rest.chars().next().filter(|it| !it.is_ascii() && !it.is_alphanumeric()) {
        let fault = stray_character(at.start, stray);
        return if "‘’".contains(stray) {
            fault.with_hint("use straight quotes")
        } else {
            fault
        };
    }
    let fault = Fault::new(at, format!("this is not valid Python: {}", error.error));
    match rest.chars().next() {
        Some('&' | '|' | '!') => fault.with_hint("Python writes `and`, `or` and `not`"),
        Some('=') => fault.with_hint("to compare, write =="),
        _ => fault,
    }
}

/// Refuses side effects and deep nesting, also within the parts that are read as opaque.
fn vet(expression: &Expr) -> Read<()> {
    struct Vet {
        depth: usize,
        fault: Option<Fault>,
    }
    impl Visitor<'_> for Vet {
        fn visit_expr(&mut self, expression: &Expr) {
            let at = span(expression);
            self.fault = self.fault.take().or(match expression {
                Expr::Named(_) => Some(side_effect(at, "`:=`")),
                Expr::Await(_) => Some(side_effect(at, "`await`")),
                Expr::Yield(_) | Expr::YieldFrom(_) => Some(side_effect(at, "`yield`")),
                _ => (self.depth == limits::DEPTH).then(|| limits::too_deep(at)),
            });
            if self.fault.is_none() {
                self.depth += 1;
                walk_expr(self, expression);
                self.depth -= 1;
            }
        }
    }
    let mut vet = Vet { depth: 0, fault: None };
    vet.visit_expr(expression);
    vet.fault.map_or(Ok(()), Err)
}
