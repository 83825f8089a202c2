//! Parses operators, by Kind 2's precedences. Each form has a small function, to spare the stack.

use entail_logic::{Fault, Span};

use super::cursor::Parser;
use super::lexer::Class;
use super::operators::{ARROW, CONCATENATION, LOOSE_WHEN, MEMBER, TIGHT_WHEN};
use super::types::machine_integer;
use super::{Binary, Expr, Form, OPERATORS, PREFIX, Unary};
use crate::limits;

pub(super) type Parsed<'a> = Result<Expr<'a>, Fault>;

impl<'a> Expr<'a> {
    pub(super) fn new(form: Form<'a>, operands: Vec<Expr<'a>>, span: Span) -> Parsed<'a> {
        let depth = 1 + operands.iter().map(|operand| operand.depth).max().unwrap_or(0);
        limits::depth(depth, span)?;
        Ok(Expr { form, operands, span, depth })
    }
}

/// A run of one associative operator as a shallow tree, since generated programs have long ones.
fn balanced(op: Binary, mut operands: Vec<Expr<'_>>) -> Parsed<'_> {
    if operands.len() == 1 {
        return Ok(operands.remove(0));
    }
    let right = balanced(op, operands.split_off(operands.len().div_ceil(2)))?;
    let left = balanced(op, operands)?;
    let span = left.span.to(right.span);
    Expr::new(Form::Binary(op), vec![left, right], span)
}

impl<'a> Parser<'a> {
    pub fn expression(&mut self) -> Parsed<'a> {
        let in_arm = std::mem::take(&mut self.in_arm);
        self.binding(0).inspect(|_| self.in_arm = in_arm)
    }

    pub fn finish(&self, form: Form<'a>, operands: Vec<Expr<'a>>, start: Span) -> Parsed<'a> {
        Expr::new(form, operands, self.since(start))
    }

    /// An expression whose operators bind at least so tightly.
    pub fn binding(&mut self, level: u8) -> Parsed<'a> {
        self.nesting += 1;
        limits::depth(self.nesting, self.peek().span)?;
        let parsed = self.prefixed().and_then(|left| self.infixes(left, level));
        self.nesting -= 1;
        parsed
    }

    fn infixes(&mut self, mut left: Expr<'a>, level: u8) -> Parsed<'a> {
        loop {
            left = match self.operator().filter(|it| it.1 >= level) {
                None => return Ok(left),
                Some((Form::Binary(op), _)) => self.infix(left, op)?,
                Some((form, own)) => self.other_infix(left, form, own)?,
            };
        }
    }

    /// The infix operator that comes next, and how tightly it binds.
    fn operator(&self) -> Option<(Form<'a>, u8)> {
        let (token, next) = (self.peek(), self.ahead(1));
        let lazy = |op: Binary| (Form::Lazy(op), op.level());
        Some(match token.text {
            _ if token.class == Class::Text => return None,
            "and" if next.is("then") => lazy(Binary::And),
            "or" if next.is("else") => lazy(Binary::Or),
            "==>" => lazy(Binary::Implies),
            "->" | "fby" => (Form::Arrow, ARROW),
            "in" => (Form::Member, MEMBER),
            "|" if !self.in_arm => (Form::Concatenation, CONCATENATION),
            "when" => (Form::When, if self.dialect.is_v4 { TIGHT_WHEN } else { LOOSE_WHEN }),
            text => {
                OPERATORS.iter().find(|it| it.1 == text).map(|it| (Form::Binary(it.0), it.2))?
            }
        })
    }

    fn infix(&mut self, left: Expr<'a>, op: Binary) -> Parsed<'a> {
        let associative = matches!(op, Binary::And | Binary::Or | Binary::Plus | Binary::Times);
        let mut operands = vec![left];
        while (associative || operands.len() == 1)
            && matches!(self.operator(), Some((Form::Binary(next), _)) if next == op)
        {
            self.take();
            operands.push(self.binding(op.level() + u8::from(op != Binary::Implies))?);
        }
        let is_braced = |it: &Expr| matches!(it.form, Form::Braces(_));
        self.dialect.has_sets |= op.level() > CONCATENATION && operands.iter().any(is_braced);
        self.dialect.compares_braces |= operands.iter().any(is_braced);
        balanced(op, operands)
    }

    fn other_infix(&mut self, left: Expr<'a>, form: Form<'a>, level: u8) -> Parsed<'a> {
        let (start, operator) = (left.span, self.take());
        let level = match form {
            Form::When => PREFIX,
            Form::Arrow | Form::Lazy(Binary::Implies) => level,
            _ => level + 1,
        };
        self.at += usize::from(matches!(form, Form::Lazy(Binary::And | Binary::Or)));
        self.dialect.has_sets |= matches!(form, Form::Member);
        let mut right = self.binding(level)?;
        if operator.is("fby") {
            right = self.finish(Form::Pre, vec![right], operator.span)?;
        }
        self.finish(form, vec![left, right], start)
    }

    fn prefixed(&mut self) -> Parsed<'a> {
        let token = self.peek();
        if token.is("if") || self.at_keyword("when") {
            return self.conditional();
        }
        match self.prefix()? {
            Some((form, level)) => {
                self.binding(level).and_then(|it| self.finish(form, vec![it], token.span))
            }
            None => self.primary().and_then(|primary| self.postfixes(primary)),
        }
    }

    /// Takes a prefix operator, and tells how tightly it binds.
    fn prefix(&mut self) -> Result<Option<(Form<'a>, u8)>, Fault> {
        let (token, is_keyword) = (self.peek(), self.at_keyword(self.peek().text));
        // To Kind 2, `uint8 a + b` converts the sum.
        let cast = |machine| (Form::Unary(Unary::ToMachine(machine)), Binary::Plus.level());
        self.at += 1;
        Ok(Some(match token.text {
            "pre" if token.class != Class::Text => (Form::Pre, PREFIX),
            text if token.class != Class::Text
                && let Some(op) = unary(text) =>
            {
                (Form::Unary(op), if op == Unary::Minus { Binary::Times.level() } else { PREFIX })
            }
            "current" if is_keyword => (Form::Current, PREFIX),
            "forall" | "exists" if is_keyword => {
                self.expect("(")?;
                self.deepen_type()?;
                let bound = self.variables_until(")")?;
                self.type_depth -= 1;
                let form = if token.is("forall") { Form::ForAll } else { Form::Exists };
                (form(bound), Binary::Implies.level())
            }
            "sint" | "uint" if is_keyword => {
                self.eat("@");
                cast(self.machine_width(token.is("sint"))?)
            }
            text if is_keyword && let Some(machine) = machine_integer(text) => cast(machine),
            _ => {
                self.at -= 1;
                return Ok(None);
            }
        }))
    }

    fn conditional(&mut self) -> Parsed<'a> {
        let start = self.take();
        let condition = self.expression()?;
        self.expect("then")?;
        let then = self.expression()?;
        self.expect("else")?;
        // Kind 2's `when` samples the whole conditional.
        let operands = vec![condition, then, self.binding(ARROW)?];
        self.finish(if start.is("if") { Form::If } else { Form::LazyIf }, operands, start.span)
    }

    fn postfixes(&mut self, mut whole: Expr<'a>) -> Parsed<'a> {
        while [".", ".%", "[", "{", "^"].iter().any(|opener| self.peek().is(opener)) {
            whole = if self.eat("[") { self.bracket(whole)? } else { self.postfix(whole)? };
        }
        Ok(whole)
    }

    fn postfix(&mut self, whole: Expr<'a>) -> Parsed<'a> {
        let (start, mut operands) = (whole.span, vec![whole]);
        let form = match self.take().text {
            "." => Form::Field(self.name()?.text.to_string()),
            ".%" => self.tuple_field()?,
            "^" => self.size().map(|size| operands.push(size)).map(|()| Form::Repeat)?,
            _ => {
                let field = self.name()?.text.to_string();
                self.expect(":=")?;
                operands.push(self.expression()?);
                self.expect("}").map(|()| Form::WithField(field))?
            }
        };
        self.finish(form, operands, start)
    }

    /// What follows `^`.
    pub fn size(&mut self) -> Parsed<'a> {
        let mut size = self.primary()?;
        while self.peek().is(".") && self.ahead(1).is_name() {
            size = self.postfix(size)?;
        }
        Ok(size)
    }

    /// What follows the `[` of an index, an update, a slice or a range of bits.
    fn bracket(&mut self, whole: Expr<'a>) -> Parsed<'a> {
        let start = whole.span;
        let mut operands = vec![whole];
        let form = if self.ahead(1).is(":") {
            self.bits()?
        } else {
            operands.push(self.expression()?);
            self.after_index(&mut operands)?
        };
        let is_continued = matches!(form, Form::WithIndex) && self.eat(";") && !self.peek().is("]");
        if !is_continued {
            self.expect("]")?;
        }
        let result = self.finish(form, operands, start)?;
        if is_continued { self.bracket(result) } else { Ok(result) }
    }

    fn after_index(&mut self, operands: &mut Vec<Expr<'a>>) -> Result<Form<'a>, Fault> {
        if self.eat(":=") {
            operands.push(self.expression()?);
            return Ok(Form::WithIndex);
        } else if self.peek().is(",") {
            return Err(Fault::unsupported(self.peek().span, "a list of indices")
                .with_hint("write a[i][j]"));
        } else if !self.eat("..") {
            return Ok(Form::Index);
        }
        operands.push(self.expression()?);
        if self.eat("step") {
            operands.push(self.expression()?);
        }
        Ok(Form::Slice)
    }

    fn bits(&mut self) -> Result<Form<'a>, Fault> {
        let (high, _, low) = (self.take(), self.take(), self.take());
        match (high.text.parse(), low.text.parse()) {
            (Ok(high), Ok(low)) if high >= low => Ok(Form::Unary(Unary::Extract(high, low))),
            _ => Err(Fault::new(
                self.since(high.span),
                "expected the highest and the lowest bit, as in [7:0]",
            )),
        }
    }

    pub fn tuple_field(&mut self) -> Result<Form<'a>, Fault> {
        let token = self.peek();
        if token.class != Class::Numeral {
            return Err(self.unexpected("a position"));
        }
        // In `t.%0.f`, the numeral has taken the point.
        match token.text.strip_suffix('.') {
            Some(_) => {
                let point = &mut self.tokens[self.at];
                (point.class, point.text) = (Class::Symbol, ".");
                if self.ahead(1).is("%") {
                    self.at += 1;
                    self.tokens[self.at].text = ".%";
                }
            }
            None => self.at += 1,
        }
        Ok(Form::Field(format!("%{}", token.text.trim_end_matches('.'))))
    }
}

fn unary(text: &str) -> Option<Unary> {
    Some(match text {
        "not" => Unary::Not,
        "real" => Unary::ToReal,
        "int" => Unary::ToInt,
        "-" => Unary::Minus,
        "!" => Unary::BitNot,
        _ => return None,
    })
}
