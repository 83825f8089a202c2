//! Parses statements.

use entail_logic::Fault;

use super::{Parsed, Parser};
use crate::limits::BRACKET_COST;
use crate::syntax::{Declaration, Expression, Item, Label, Loop, Statement, StatementKind};
use crate::token::Kind;

pub(super) fn declaration(declaration: Declaration) -> Statement {
    Statement { span: declaration.span, kind: StatementKind::Declaration(Box::new(declaration)) }
}

impl Parser {
    pub(super) fn block(&mut self) -> Parsed<Vec<Statement>> {
        let open = self.advance();
        self.scopes.push(Default::default());
        let mut statements = Vec::new();
        while !self.eat("}") {
            if self.peek().kind == Kind::End {
                return Err(Fault::new(open, "this `{` is never closed"));
            }
            statements.push(self.statement()?);
        }
        self.scopes.pop();
        Ok(statements)
    }

    pub(super) fn statement(&mut self) -> Parsed<Statement> {
        let span = self.peek().span;
        let parse: fn(&mut Parser) -> Parsed<StatementKind> = match &*self.peek().text {
            "{" => |parser| parser.block().map(StatementKind::Block),
            "if" => Self::if_chain,
            "while" | "do" | "for" => Self::any_loop,
            "switch" => Self::switch,
            _ if self.at_label() => Self::labelled,
            _ => return self.simple_statement(),
        };
        self.nested(1, parse).map(|kind| Statement { kind, span })
    }

    fn simple_statement(&mut self) -> Parsed<Statement> {
        let start = self.peek().span;
        let kind = if self.peek().is(";") {
            StatementKind::Block(Vec::new())
        } else if self.eat("break") {
            StatementKind::Break
        } else if self.eat("continue") {
            StatementKind::Continue
        } else if self.eat("goto") {
            if self.peek().is("*") {
                return Err(Fault::unsupported(start, "a computed `goto`"));
            }
            StatementKind::Goto(self.name()?)
        } else if self.eat("return") {
            StatementKind::Return(self.expression_before(";")?.map(Box::new))
        } else if self.eat("asm") || self.eat("__asm__") || self.eat("__asm") {
            self.qualifiers(&mut Default::default())?;
            self.skip_brackets()?;
            StatementKind::Unsupported("inline assembly")
        } else if self.starts_declaration() {
            return match self.nested(BRACKET_COST, |parser| parser.declaration(false))? {
                Item::Declaration(parsed) => Ok(declaration(parsed)),
                Item::Function(_) => unreachable!("functions are defined only at the top"),
            };
        } else if let Some(fault) = self.unknown_type() {
            return Err(fault);
        } else {
            StatementKind::Expression(Box::new(self.expression()?))
        };
        self.expect(";")?;
        Ok(Statement { kind, span: self.since(start) })
    }

    fn expression_before(&mut self, end: &str) -> Parsed<Option<Expression>> {
        (!self.peek().is(end)).then(|| self.expression()).transpose()
    }

    pub(super) fn bracketed(&mut self) -> Parsed<Expression> {
        self.expect("(")?;
        let expression = self.expression()?;
        self.expect(")")?;
        Ok(expression)
    }

    fn if_chain(&mut self) -> Parsed<StatementKind> {
        let mut arms = Vec::new();
        while self.eat("if") {
            arms.push((self.bracketed()?, self.statement()?));
            if !self.eat("else") {
                return Ok(StatementKind::If(arms, None));
            }
        }
        Ok(StatementKind::If(arms, Some(Box::new(self.statement()?))))
    }

    fn any_loop(&mut self) -> Parsed<StatementKind> {
        self.scopes.push(Default::default());
        let mut parsed = self.loop_header()?;
        parsed.body = Some(self.statement()?);
        if parsed.tests_last {
            self.expect("while")?;
            parsed.condition = Some(self.bracketed()?);
            self.expect(";")?;
        }
        self.scopes.pop();
        Ok(StatementKind::Loop(parsed))
    }

    fn loop_header(&mut self) -> Parsed<Box<Loop>> {
        let mut parsed = Box::new(Loop { tests_last: self.eat("do"), ..Default::default() });
        if parsed.tests_last {
            return Ok(parsed);
        }
        if self.eat("while") {
            parsed.condition = Some(self.bracketed()?);
            return Ok(parsed);
        }
        self.expect("for")?;
        self.expect("(")?;
        parsed.start = Some(self.simple_statement()?);
        parsed.condition = self.expression_before(";")?;
        self.expect(";")?;
        parsed.step = self.expression_before(")")?;
        self.expect(")")?;
        Ok(parsed)
    }

    fn switch(&mut self) -> Parsed<StatementKind> {
        self.advance();
        Ok(StatementKind::Switch(Box::new(self.bracketed()?), Box::new(self.statement()?)))
    }

    fn at_label(&self) -> bool {
        self.peek().is("case")
            || self.peek().is("default")
            || self.ahead(1).is(":") && self.at_name()
    }

    fn labelled(&mut self) -> Parsed<StatementKind> {
        let mut labels = Vec::new();
        while self.at_label() {
            let start = self.peek().span;
            labels.push((self.label()?, self.since(start)));
        }
        let statement = if self.peek().is("}") || self.peek().kind == Kind::End {
            Statement { kind: StatementKind::Block(Vec::new()), span: self.previous() }
        } else {
            self.statement()?
        };
        Ok(StatementKind::Labelled(labels, Box::new(statement)))
    }

    fn label(&mut self) -> Parsed<Label> {
        let label = if self.eat("default") {
            Label::Default
        } else if self.eat("case") {
            Label::Case(
                self.conditional()?,
                self.eat("...").then(|| self.conditional()).transpose()?,
            )
        } else {
            Label::Named(self.name()?)
        };
        self.expect(":")?;
        if matches!(&label, Label::Named(name) if &**name == "ERROR") {
            let ends = self.peek().is("}") || self.peek().kind == Kind::End;
            self.error_label = Some((self.previous(), !ends && !self.starts_declaration()));
        }
        Ok(label)
    }
}
