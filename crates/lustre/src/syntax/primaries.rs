//! Parses the expressions that bring their own delimiters.

use entail_logic::{Fault, Span, Value};

use super::cursor::{Parser, refusal};
use super::expressions::Parsed;
use super::lexer::{Class, numeral};
use super::{Applied, Expr, Form, Pattern};
use crate::limits;

impl<'a> Parser<'a> {
    pub fn primary(&mut self) -> Parsed<'a> {
        let (token, next) = (self.peek(), self.ahead(1));
        let is_keyword = self.at_keyword(token.text);
        let is_controlled = (next.is("activate") || next.is("restart")) && self.is_call_control();
        let parse: fn(&mut Self) -> Parsed<'a> = match token.text {
            _ if token.class == Class::Text => Self::atom,
            "(" if is_controlled => Self::controlled_call,
            "(" => Self::parenthesized,
            "[" => |this| this.enclosed(Form::Array, "]"),
            "{" if next.is("}") => Self::empty_set,
            "{" => |this| this.enclosed(Form::Braces(None), "}"),
            "'" => |this| this.take_then_arguments(Form::Tuple),
            "#" => |this| this.take_then_arguments(Form::AtMostOne),
            "condact" => |this| this.take_then_arguments(Form::Condact),
            "any" | "choose" if is_keyword => Self::choice,
            "map" if is_keyword && next.is("[") => Self::map,
            "match" if is_keyword => Self::matching,
            "merge" if is_keyword => Self::merge,
            "last" if is_keyword && next.is_name() => Self::last,
            _ if token.is_name() => Self::named,
            _ => Self::atom,
        };
        parse(self)
    }

    /// After `(`, whether `activate` or `restart` is more than a name.
    fn is_call_control(&self) -> bool {
        let (node, after) = (self.ahead(2), self.ahead(3));
        node.is_name() && ["every", "@", "<<"].iter().any(|it| after.is(it))
            || node.is("(") && after.is("restart")
    }

    fn parenthesized(&mut self) -> Parsed<'a> {
        let start = self.take().span;
        let items = if self.peek().is(")") { Vec::new() } else { self.commas(Self::expression)? };
        self.close_parenthesis(items, start)
    }

    fn close_parenthesis(&mut self, mut items: Vec<Expr<'a>>, start: Span) -> Parsed<'a> {
        let mut form = Form::List;
        if items.len() == 1 && self.eat(":") {
            self.dialect.is_kind2 = true;
            self.deepen_type()?;
            form = Form::Ascription(self.ty()?);
            self.type_depth -= 1;
        } else if items.len() == 1 && self.eat("with") {
            items = vec![self.older_update(items.remove(0))?];
        }
        self.expect(")")?;
        match form {
            Form::List if items.len() == 1 => {
                Ok(Expr { span: self.since(start), ..items.remove(0) })
            }
            _ => self.finish(form, items, start),
        }
    }

    /// The rest of `(r with .f[i] = v)`.
    fn older_update(&mut self, whole: Expr<'a>) -> Parsed<'a> {
        let (start, mut operands) = (whole.span, vec![whole]);
        let (read, written) = if self.eat("[") {
            operands.push(self.expression()?);
            self.expect("]").map(|()| (Form::Index, Form::WithIndex))?
        } else {
            self.expect(".")?;
            let field = self.name()?.text.to_string();
            (Form::Field(field.clone()), Form::WithField(field))
        };
        let value = if self.eat("=") {
            self.expression()?
        } else {
            // Each level doubles the whole, and so would a whole that is an update itself.
            if operands.iter().any(|it| it.depth > limits::COPIED_DEPTH) {
                return Err(Fault::unsupported(
                    start,
                    "an update of a nested part of so large an expression",
                ));
            }
            self.older_update(self.finish(read, operands.clone(), start)?)?
        };
        operands.push(value);
        self.finish(written, operands, start)
    }

    pub fn arguments(&mut self) -> Result<Vec<Expr<'a>>, Fault> {
        self.expect("(")?;
        if self.eat(")") {
            return Ok(Vec::new());
        }
        self.commas(Self::expression).and_then(|items| self.expect(")").map(|()| items))
    }

    fn enclosed(&mut self, form: Form<'a>, closer: &str) -> Parsed<'a> {
        let start = self.take().span;
        let items = self.commas(Self::expression)?;
        self.expect(closer)?;
        self.finish(form, items, start)
    }

    fn take_then_arguments(&mut self, form: Form<'a>) -> Parsed<'a> {
        let start = self.take().span;
        self.arguments().and_then(|arguments| self.finish(form, arguments, start))
    }

    fn empty_set(&mut self) -> Parsed<'a> {
        let (start, _) = (self.take().span, self.take());
        self.empty(true, start)
    }

    fn empty(&mut self, is_set: bool, start: Span) -> Parsed<'a> {
        if !self.eat("@") {
            let hint =
                if is_set { "write it as {}@<int>" } else { "write it as map[]@<int, bool>" };
            return Err(
                Fault::new(self.since(start), "this is empty, so it needs a type").with_hint(hint)
            );
        }
        let ty = self.collection_type(is_set).map(|form| Some(self.type_since(form, start)))?;
        self.finish(if is_set { Form::Braces(ty) } else { Form::Map(ty) }, Vec::new(), start)
    }

    fn map(&mut self) -> Parsed<'a> {
        let (start, _, mut operands) = (self.take().span, self.take(), Vec::new());
        (self.dialect.has_sets, self.dialect.is_kind2) = (true, true);
        while !self.eat("]") {
            operands.push(self.expression()?);
            self.expect(":=")?;
            operands.push(self.expression()?);
            if !self.eat(";") && !self.peek().is("]") {
                return Err(self.unexpected("`;` or `]`"));
            }
        }
        if operands.is_empty() {
            self.empty(false, start)
        } else {
            self.finish(Form::Map(None), operands, start)
        }
    }

    fn choice(&mut self) -> Parsed<'a> {
        let (token, mut types) = (self.take(), Vec::new());
        self.deepen_type()?;
        if self.eat("@") {
            types = self.angled(Self::ty)?;
        } else if self.peek().is("{") {
            types.push(self.refinement().map(|form| self.type_since(form, token.span))?);
        }
        self.type_depth -= 1;
        let [ty] = types.try_into().map_err(|_| {
            let message = format!("expected {0} {{ x: T | condition }} or {0}@<T>", token.text);
            Fault::new(self.since(token.span), message)
        })?;
        self.finish(
            if token.is("any") { Form::Any(ty) } else { Form::Choose(ty) },
            Vec::new(),
            token.span,
        )
    }

    fn matching(&mut self) -> Parsed<'a> {
        let (start, in_arm) = (self.take().span, self.in_arm);
        let (mut operands, mut patterns) = (vec![self.expression()?], Vec::new());
        self.expect("with")?;
        while self.eat("|") || patterns.is_empty() {
            patterns.push(self.pattern()?);
            self.expect(":")?;
            self.in_arm = true;
            operands.push(self.binding(0)?);
        }
        self.in_arm = in_arm;
        self.expect("end")?;
        self.finish(Form::Match(patterns), operands, start)
    }

    fn pattern(&mut self) -> Result<Pattern<'a>, Fault> {
        let mut pattern = Pattern { name: self.name()?, fields: Vec::new() };
        if self.eat("(") {
            self.deepen_type()?;
            pattern.fields = self.commas(Self::pattern)?;
            self.type_depth -= 1;
            self.expect(")")?;
        }
        Ok(pattern)
    }

    fn last(&mut self) -> Parsed<'a> {
        let start = self.take().span;
        self.name().and_then(|name| self.finish(Form::Last(name), Vec::new(), start))
    }

    fn named(&mut self) -> Parsed<'a> {
        let applied = self.applied()?;
        let start = applied.name.span;
        if self.peek().is("(") {
            self.call(applied, start)
        } else if self.peek().is("{") && self.ahead(2).is("=") {
            self.record(applied)
        } else if self.eat("?") {
            self.arguments().and_then(|value| self.finish(Form::Is(applied.name), value, start))
        } else if applied.types.is_empty() {
            self.finish(Form::Name(applied.name.text), Vec::new(), start)
        } else {
            self.finish(Form::Constructor(Box::new(applied)), Vec::new(), start)
        }
    }

    pub fn call(&mut self, node: Applied<'a>, start: Span) -> Parsed<'a> {
        // It may be a node's name, so a refusal is only a better error.
        let name = node.name;
        self.calls.push(name);
        let arguments =
            self.arguments().map_err(|fault| refusal(name.text, name.span).unwrap_or(fault))?;
        self.finish(Form::Call(Box::new(node)), arguments, start)
    }

    fn record(&mut self, ty: Applied<'a>) -> Parsed<'a> {
        let (start, mut names, mut values) = (ty.name.span, Vec::new(), Vec::new());
        self.expect("{")?;
        while !self.eat("}") {
            names.push(self.name()?);
            self.expect("=")?;
            values.push(self.expression()?);
            if !self.eat(";") && !self.eat(",") && !self.peek().is("}") {
                return Err(self.unexpected("`;` or `}`"));
            }
        }
        self.finish(Form::Record(Box::new((ty, names))), values, start)
    }

    fn atom(&mut self) -> Parsed<'a> {
        let token = self.peek();
        let form = if token.class == Class::Numeral {
            let value = numeral(self.take().text).ok_or_else(|| {
                let message = format!("expected a number of at most {} digits", limits::DIGITS);
                Fault::new(token.span, message)
            })?;
            Form::Literal(Box::new(value))
        } else if self.eat("true") || self.eat("false") {
            Form::Literal(Box::new(Value::Bool(token.is("true"))))
        } else if token.is("::") {
            let mut path = Vec::new();
            while self.eat("::") {
                path.push(self.name()?.text);
            }
            Form::Mode(path.join("."))
        } else if token.is("fby") {
            return Err(Fault::unsupported(token.span, "`fby` as a function")
                .with_hint("write `first fby rest`"));
        } else {
            return Err(self.unexpected("an expression"));
        };
        self.finish(form, Vec::new(), token.span)
    }
}
