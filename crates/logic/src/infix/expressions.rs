//! Parses infix expressions by precedence climbing.

use super::ast::{ExprId, Form};
use super::floats::read_float;
use super::known::quantifier;
use super::lexer::{Kind, Token, is_indexed};
use super::operators::{Binary, Precedence};
use super::parser::{Parsed, Parser};
use super::strings::read_string;
use super::values::{named_sort, number};
use crate::{Fault, Float, FloatSort, Op, RoundingMode, Sort, Span, Value};

impl<'t> Parser<'t> {
    /// An expression whose operators all bind tighter than `floor`.
    pub(super) fn expression(&mut self, floor: Precedence) -> Parsed {
        self.nested(|parser| {
            let start = parser.peek().span;
            let mut left = parser.prefixed()?;
            while let Some(binary) = parser.binary_operator(floor)? {
                left = parser.right_operands(binary, left, start)?;
            }
            if floor > Precedence::Loosest || !parser.eat("?") {
                return Ok(left);
            }
            let then = parser.expression(floor)?;
            parser.expect(":")?;
            let otherwise = parser.expression(floor)?;
            Ok(parser.add(Form::IfThenElse, vec![left, then, otherwise], start))
        })
    }

    fn binary_operator(&mut self, floor: Precedence) -> Parsed<Option<&'static Binary>> {
        let token = self.peek();
        let Some(mark) = self.peek_operator() else { return Ok(None) };
        if mark == "-" && token.starts_line && self.open_brackets == 0 {
            if self.is_list {
                return Ok(None);
            }
            let fault = Fault::new(
                token.span,
                "this `-` could continue the line above or start a new formula",
            );
            return Err(fault.with_hint("end the line above with `;`, or move the `-` up to it"));
        }
        let binary = Binary::marked(mark).filter(|binary| binary.precedence > floor);
        self.next += usize::from(binary.is_some());
        Ok(binary)
    }

    fn right_operands(&mut self, binary: &'static Binary, left: ExprId, start: Span) -> Parsed {
        let floor = match binary.precedence {
            // These two group to the right.
            Precedence::Implies => Precedence::Iff,
            Precedence::Power => Precedence::Prefix,
            own => own,
        };
        let mut operands = vec![left, self.expression(floor)?];
        while binary.takes_many() && self.peek_operator() == Some(binary.mark) {
            self.next += 1;
            operands.push(self.expression(floor)?);
        }
        let mut middle = operands[1];
        let mut links = vec![self.add(Form::Binary(binary), operands, start)];
        // `0 <= x < 5` means what it does in mathematics.
        while floor == Precedence::Comparison
            && let Some(link) = self.binary_operator(Precedence::Not)?
        {
            let (from, right) = (self.program.exprs[middle].span, self.expression(floor)?);
            links.push(self.add(Form::Binary(link), vec![middle, right], from));
            middle = right;
        }
        Ok(if links.len() > 1 { self.add(Form::Chain, links, start) } else { links[0] })
    }

    fn prefixed(&mut self) -> Parsed {
        let start = self.peek().span;
        let Some(mark @ ("!" | "-" | "~" | "if" | "let" | "forall" | "exists")) =
            self.peek_operator()
        else {
            let primary = self.primary()?;
            return self.subscripts(primary, start);
        };
        self.next += 1;
        let (form, operands) = match mark {
            "!" => (Form::Not, vec![self.expression(Precedence::Not)?]),
            "-" => (Form::Minus, vec![self.expression(Precedence::Prefix)?]),
            "~" => (Form::Complement, vec![self.expression(Precedence::Prefix)?]),
            "if" => {
                let mut operands = vec![self.expression(Precedence::Loosest)?];
                for keyword in ["then", "else"] {
                    self.expect(keyword)?;
                    operands.push(self.expression(Precedence::Loosest)?);
                }
                (Form::IfThenElse, operands)
            }
            "let" => {
                let names = self.separated(Self::definition)?;
                self.expect("in")?;
                let body = self.expression(Precedence::Loosest)?;
                names.iter().for_each(|name| self.unbind(name));
                (Form::Alias, vec![body])
            }
            "forall" => (Form::Quantifier(Op::Forall), self.quantified()?),
            _ => (Form::Quantifier(Op::Exists), self.quantified()?),
        };
        Ok(self.add(form, operands, start))
    }

    /// `x, y: int, p. BODY`. A sort applies to the names since the last one.
    fn quantified(&mut self) -> Parsed<Vec<ExprId>> {
        let mut variables = self.separated(|parser| {
            let (name, span) = parser.name()?;
            Ok((name, span, if parser.eat(":") { Some(parser.sort()?) } else { None }))
        })?;
        for position in (1..variables.len()).rev() {
            variables[position - 1].2 =
                variables[position - 1].2.take().or(variables[position].2.clone());
        }
        self.expect(".")?;
        self.body_under(&variables)
    }

    /// The operands of z3py's `ForAll([x, y], BODY)`.
    fn quantified_call(&mut self) -> Parsed<Vec<ExprId>> {
        let names = if self.eat("[") {
            self.bracketed("]", |parser| parser.separated(Self::name))?
        } else {
            vec![self.name()?]
        };
        self.expect(",")?;
        let variables: Vec<_> = names.into_iter().map(|(name, span)| (name, span, None)).collect();
        let operands = self.body_under(&variables)?;
        // z3py binds constants, which may have been declared.
        for &binder in &operands[..variables.len()] {
            if let Form::Binder(name, sort) = &mut self.program.exprs[binder].form {
                *sort = self.declared.get(name).cloned();
            }
        }
        Ok(operands)
    }

    /// `a, b`, or as z3py also takes them, `[a, b]`.
    fn arguments(&mut self) -> Parsed<Vec<ExprId>> {
        let all = |parser: &mut Self| parser.separated(|p| p.expression(Precedence::Loosest));
        if self.ahead(1) != Kind::Mark("else") && self.eat("[") {
            return self.bracketed("]", all);
        }
        all(self)
    }

    /// The binders, then the body.
    fn body_under(&mut self, variables: &[(&'t str, Span, Option<Sort>)]) -> Parsed<Vec<ExprId>> {
        let mut operands = Vec::new();
        for (name, span, sort) in variables {
            operands.push(self.add(Form::Binder(name, sort.clone()), Vec::new(), *span));
            self.locals.entry(name).or_default().extend(operands.last());
        }
        operands.push(self.expression(Precedence::Loosest)?);
        variables.iter().for_each(|(name, ..)| self.unbind(name));
        Ok(operands)
    }

    fn primary(&mut self) -> Parsed {
        let Token { kind, span, .. } = self.peek();
        if !matches!(
            kind,
            Kind::Name(_)
                | Kind::Number(_)
                | Kind::String
                | Kind::Mark("(" | "[" | "true" | "false")
        ) {
            return Err(self.expected("a name, a number or `(`"));
        }
        self.next += 1;
        let (form, operands) = match kind {
            Kind::Number(text) => (number(text, span)?, Vec::new()),
            Kind::Name(name) => self.application(name, span)?,
            Kind::String => {
                (Form::Literal(read_string(span.of(self.text), span.start)?.0), Vec::new())
            }
            Kind::Mark("(") => {
                (Form::Alias, vec![self.bracketed(")", |p| p.expression(Precedence::Loosest))?])
            }
            Kind::Mark("[") => {
                let element = self.bracketed("]", |parser| {
                    parser.expect("else").and(parser.expect(":"))?;
                    parser.expression(Precedence::Loosest)
                })?;
                (Form::ConstArray, vec![element])
            }
            _ => (Form::Literal(Value::Bool(kind == Kind::Mark("true"))), Vec::new()),
        };
        Ok(self.add(form, operands, span))
    }

    /// `x`, `f(a, b)`, `zero_extend[8](a)` or `float32(1.5)`.
    fn application(&mut self, name: &'t str, span: Span) -> Parsed<(Form<'t>, Vec<ExprId>)> {
        if let Some(&local) = self.locals.get(name).and_then(|meanings| meanings.last()) {
            return Ok((Form::Alias, vec![local]));
        }
        let builtin = if self.is_in_backticks(span) { "" } else { name };
        if let Some(mode) = RoundingMode::from_name(builtin) {
            return Ok((Form::Literal(Value::RoundingMode(mode)), Vec::new()));
        }
        if let Some(Ok(Sort::Float(sort))) = named_sort(builtin)
            && self.eat_attached("(")
        {
            let float = self.bracketed(")", |parser| parser.float(sort))?;
            return Ok((Form::Literal(Value::Float(float)), Vec::new()));
        }
        if let Some(op) = quantifier(name)
            && !self.is_own(name, span)
            && self.eat_attached("(")
        {
            return Ok((Form::Quantifier(op), self.bracketed(")", Self::quantified_call)?));
        }
        let (mut indices, mut operands) = (Vec::new(), Vec::new());
        if is_indexed(builtin) && self.eat_attached("[") {
            indices = self.bracketed("]", |parser| parser.separated(Self::index))?;
        }
        if self.eat_attached("(") {
            operands = self.bracketed(")", Self::arguments)?;
        }
        Ok((Form::Name(name, indices), operands))
    }

    /// All up to the closing bracket, since `-1e-7` is several tokens.
    fn float(&mut self, sort: FloatSort) -> Parsed<Float> {
        let mut span = self.peek().span;
        while !matches!(self.peek().kind, Kind::Mark(")") | Kind::End) {
            span = span.to(self.peek().span);
            self.next += 1;
        }
        read_float(span.of(self.text), sort)
            .ok_or_else(|| Fault::new(span, "expected a float such as 1.5, -2e-7, inf or NaN"))
    }

    /// `a[i]`, `a[i := v]` and `x[7:0]`.
    fn subscripts(&mut self, mut base: ExprId, start: Span) -> Parsed {
        while self.eat_attached("[") {
            let (form, operands) = self.bracketed("]", |parser| {
                if matches!((parser.ahead(0), parser.ahead(1)), (Kind::Number(_), Kind::Mark(":")))
                {
                    let high = parser.index()?;
                    parser.expect(":")?;
                    return Ok((Form::Extract(high, parser.index()?), vec![base]));
                }
                let index = parser.expression(Precedence::Loosest)?;
                if !parser.eat(":=") {
                    return Ok((Form::Select, vec![base, index]));
                }
                Ok((Form::Store, vec![base, index, parser.expression(Precedence::Loosest)?]))
            })?;
            base = self.add(form, operands, start);
        }
        Ok(base)
    }
}
