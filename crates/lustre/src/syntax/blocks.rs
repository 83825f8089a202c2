//! Parses the blocks around equations: `if`, `when`, `cond` and `frame`.

use entail_logic::{Fault, Span};

use super::cursor::Parser;
use super::lexer::{MAIN, PROPERTY};
use super::{Branch, Expr, Frame, Item};
use crate::limits;

type Parsed<'a> = Result<Item<'a>, Fault>;

impl<'a> Parser<'a> {
    /// An equation, or a block of them. `closer` is what else could come next.
    pub fn definition(&mut self, closer: &str) -> Parsed<'a> {
        let token = self.peek();
        if self.eat("if") {
            self.if_block(token.span)
        } else if self.eat_keyword("when") {
            let condition = self.expression()?;
            self.expect("then")?;
            self.branch(true, condition, token.span, &["else", "end"], |this| {
                this.last_side("else", "end")
            })
        } else if self.ahead(1).is("|") && self.eat("cond") {
            self.take();
            self.cases(token.span)
        } else if self.at_keyword("match") {
            Err(Fault::unsupported(token.span, "a `match` around equations")
                .with_hint("use `cond`"))
        } else {
            self.equation(closer)
        }
    }

    /// What follows `if` or `elsif`.
    fn if_block(&mut self, start: Span) -> Parsed<'a> {
        let condition = self.expression()?;
        self.expect("then")?;
        self.branch(false, condition, start, &["elsif", "else", "fi"], |this| {
            let next = this.peek().span;
            if this.eat("elsif") {
                Ok(vec![this.if_block(next)?])
            } else {
                this.last_side("else", "fi")
            }
        })
    }

    /// What follows a `|` of `cond`.
    fn cases(&mut self, start: Span) -> Parsed<'a> {
        let condition = self.expression()?;
        self.expect(":")?;
        self.branch(true, condition, start, &["|", "otherwise", "end"], |this| {
            let next = this.peek().span;
            if this.eat("|") {
                return Ok(vec![this.cases(next)?]);
            } else if this.eat("otherwise") && !this.peek().is(":") {
                return Err(this.unexpected("`:`"));
            }
            this.last_side(":", "end")
        })
    }

    fn branch(
        &mut self,
        is_lazy: bool,
        condition: Expr<'a>,
        start: Span,
        closers: &[&str],
        otherwise: fn(&mut Self) -> Result<Vec<Item<'a>>, Fault>,
    ) -> Parsed<'a> {
        self.dialect.is_kind2 = true;
        self.nesting += limits::BLOCK_COST;
        limits::depth(self.nesting, start)?;
        let sides = [self.definitions_before(closers)?, otherwise(self)?];
        self.nesting -= limits::BLOCK_COST;
        Ok(Item::Branch(Branch { is_lazy, condition, sides, span: self.since(start) }))
    }

    fn last_side(&mut self, opener: &str, closer: &str) -> Result<Vec<Item<'a>>, Fault> {
        let items = if self.eat(opener) { self.definitions_before(&[closer])? } else { Vec::new() };
        self.expect(closer)?;
        self.eat(";");
        Ok(items)
    }

    fn definitions_before(&mut self, closers: &[&str]) -> Result<Vec<Item<'a>>, Fault> {
        let (mut items, wanted) = (Vec::new(), format!("`{}`", closers[closers.len() - 1]));
        while self.at_target() || !closers.iter().any(|closer| self.peek().is(closer)) {
            let token = self.peek();
            if ["assert", "check", "frame", PROPERTY, MAIN].iter().any(|it| token.is(it))
                && !self.at_target()
            {
                return Err(Fault::new(
                    token.span,
                    format!("`{}` cannot stand in a block", token.text),
                )
                .with_hint(format!("move it after the block's {wanted}")));
            }
            items.push(self.definition(&wanted)?);
        }
        Ok(items)
    }

    /// What follows `frame`.
    pub fn frame(&mut self, start: Span) -> Parsed<'a> {
        self.expect("(")?;
        let (names, mut first) = (self.commas(Self::name)?, Vec::new());
        self.expect(")")?;
        while !self.eat("let") {
            first.push(self.equation("`let`")?);
        }
        let body = self.definitions_before(&["tel"])?;
        self.take();
        self.eat(";");
        Ok(Item::Frame(Frame { names, first, body, span: self.since(start) }))
    }
}
