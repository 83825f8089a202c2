//! Parses `merge`, `activate` and `restart`.

use entail_logic::{Fault, Span};

use super::cursor::Parser;
use super::expressions::Parsed;
use super::{Applied, Expr, Form, Name, PREFIX};

impl<'a> Parser<'a> {
    /// What follows `when`.
    pub fn clock(&mut self) -> Parsed<'a> {
        self.binding(PREFIX)
    }

    pub fn merge(&mut self) -> Parsed<'a> {
        let (start, mut cases) = (self.take().span, Vec::new());
        let is_binary = self.eat("(");
        let clock = self.name()?;
        let mut operands = vec![Expr::new(Form::Name(clock.text), Vec::new(), clock.span)?];
        if is_binary {
            for text in ["true", "false"] {
                self.expect(";")?;
                cases.push(Name { text, span: self.peek().span });
                operands.push(self.expression()?);
            }
            self.expect(")")?;
        }
        while !is_binary && (cases.is_empty() || self.peek().is("(")) {
            self.expect("(")?;
            let case = self.take();
            cases.push(Name { text: case.text, span: case.span });
            self.expect("->")?;
            operands.push(self.expression()?);
            self.expect(")")?;
        }
        self.finish(Form::Merge(cases), operands, start)
    }

    /// `(activate N every c)(x)` or `(restart N every r)(x)`, with all that they may have besides.
    pub fn controlled_call(&mut self) -> Parsed<'a> {
        let (start, mut clock, mut defaults) = (self.take().span, None, None);
        let (node, mut restart);
        if self.eat("activate") {
            (node, restart) = match self.eat("(") {
                true => self.restarted().and_then(|it| self.expect(")").map(|()| it))?,
                false => (self.applied()?, None),
            };
            self.expect("every")?;
            clock = Some(self.expression()?);
            if self.eat("initial") {
                self.expect("default")?;
                defaults = Some(if self.peek().is(")") {
                    Vec::new()
                } else {
                    self.commas(Self::expression)?
                });
            }
            if restart.is_none() && self.eat("restart") {
                self.expect("every")?;
                restart = Some(self.expression()?);
            }
        } else {
            (node, restart) = self.restarted()?;
        }
        self.expect(")")?;
        let mut call = self.call(node, start)?;
        if let Some(restart) = restart {
            call = self.finish(Form::Restart, vec![restart, call], start)?;
        }
        self.activated(clock, call, defaults, start)
    }

    fn activated(
        &self,
        clock: Option<Expr<'a>>,
        call: Expr<'a>,
        defaults: Option<Vec<Expr<'a>>>,
        start: Span,
    ) -> Parsed<'a> {
        let Some(clock) = clock else { return Ok(call) };
        let form = if defaults.is_some() { Form::Condact } else { Form::Activate };
        self.finish(
            form,
            [clock, call].into_iter().chain(defaults.into_iter().flatten()).collect(),
            start,
        )
    }

    fn restarted(&mut self) -> Result<(Applied<'a>, Option<Expr<'a>>), Fault> {
        self.expect("restart")?;
        let node = self.applied()?;
        self.expect("every")?;
        Ok((node, Some(self.expression()?)))
    }
}
