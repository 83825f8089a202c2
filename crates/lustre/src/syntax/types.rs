//! Parses types, and the parameters and arguments that stand for them.

use entail_logic::Fault;

use super::cursor::Parser;
use super::lexer::Class;
use super::{Applied, Expr, Name, TypeExpr, TypeForm, Variable};
use crate::limits;
use crate::types::Machine;

type Parsed<'a> = Result<TypeExpr<'a>, Fault>;

/// `int8`, `uint64` and the like.
pub(super) fn machine_integer(word: &str) -> Option<Machine> {
    let width = word.strip_prefix("int").or(word.strip_prefix("uint"))?;
    let width = [8, 16, 32, 64].into_iter().find(|it: &u32| it.to_string() == width)?;
    Some(Machine { signed: word.starts_with('i'), width })
}

impl<'a> Parser<'a> {
    pub fn type_since(&self, form: TypeForm<'a>, start: entail_logic::Span) -> TypeExpr<'a> {
        TypeExpr { form: Box::new(form), span: self.since(start) }
    }

    /// Enums and records have to be given a name.
    pub fn type_definition(&mut self) -> Parsed<'a> {
        let start = self.peek().span;
        let form = if self.eat("enum") {
            self.expect("{")?;
            let values = self.commas(Self::name)?;
            self.expect("}")?;
            TypeForm::Enum(values)
        } else if self.eat("struct") || self.peek().is("{") {
            self.expect("{")?;
            TypeForm::Record(self.variables_until("}")?)
        } else {
            return self.ty();
        };
        Ok(self.type_since(form, start))
    }

    pub fn constructors(&mut self) -> Parsed<'a> {
        let (start, mut constructors) = (self.peek().span, Vec::new());
        while self.eat("|") || constructors.is_empty() {
            let (name, mut fields) = (self.name()?, Vec::new());
            if self.peek().is("{") {
                return Err(Fault::unsupported(name.span, "a constructor with braces"));
            } else if self.eat("(") {
                fields = self.commas(Self::field)?;
                self.expect(")")?;
            }
            constructors.push((name, fields));
        }
        Ok(self.type_since(TypeForm::Data(constructors), start))
    }

    fn field(&mut self) -> Result<Variable<'a>, Fault> {
        let mut name = Name { text: "", span: self.peek().span };
        if self.ahead(1).is(":") {
            name = self.name()?;
            self.take();
        }
        Ok(Variable { name, ty: self.ty()?, constant: false, clock: None })
    }

    pub fn ty(&mut self) -> Parsed<'a> {
        let (start, outside) = (self.peek().span, self.type_depth);
        let mut form = self.element_type()?;
        loop {
            let ty = self.type_since(form, start);
            let size = if self.eat("^") {
                self.size()?
            } else if self.eat("[") {
                self.dialect.has_jkind_arrays = true;
                let size = self.expression()?;
                self.expect("]")?;
                size
            } else {
                self.type_depth = outside;
                return Ok(ty);
            };
            self.deepen_type()?;
            form = TypeForm::Array(ty, size);
        }
    }

    pub fn deepen_type(&mut self) -> Result<(), Fault> {
        self.type_depth += 1;
        limits::within(self.type_depth, limits::TYPE_DEPTH, "levels in a type", self.peek().span)
    }

    fn inner_type(&mut self) -> Parsed<'a> {
        self.deepen_type()?;
        self.ty().inspect(|_| self.type_depth -= 1)
    }

    fn element_type(&mut self) -> Result<TypeForm<'a>, Fault> {
        let (token, next) = (self.peek(), self.ahead(1));
        Ok(if self.eat("bool") {
            TypeForm::Bool
        } else if self.eat("int") {
            TypeForm::Int
        } else if self.eat("real") {
            TypeForm::Real
        } else if self.eat("subrange") {
            self.expect("[")?;
            let (low, high) = (self.bound(",")?, self.bound("]")?);
            self.expect("of")?;
            self.expect("int")?;
            TypeForm::Subrange(low, high)
        } else if self.eat("[") {
            self.dialect.has_tuples = true;
            let items = self.commas(Self::inner_type)?;
            self.expect("]")?;
            TypeForm::Tuple(items)
        } else if token.is("enum") || token.is("struct") {
            return Err(Fault::unsupported(token.span, format!("an unnamed `{}`", token.text))
                .with_hint("declare it with `type`"));
        } else if next.is("{") && self.eat("subtype") {
            self.refinement()?
        } else if next.is("(") && self.eat("history") {
            self.take();
            let stream = self.name()?;
            self.expect(")")?;
            TypeForm::History(stream)
        } else if let Some(machine) =
            machine_integer(token.text).filter(|_| self.at_keyword(token.text))
        {
            self.take();
            TypeForm::Machine(machine)
        } else if next.is("<") && (self.eat("sint") || self.eat("uint")) {
            TypeForm::Machine(self.machine_width(token.is("sint"))?)
        } else if next.is("<") && (self.eat("set") || self.eat("map")) {
            self.collection_type(token.is("set"))?
        } else if token.is_name() {
            TypeForm::Named(Applied { name: self.name()?, types: self.angled(Self::inner_type)? })
        } else {
            return Err(self.unexpected("a type"));
        })
    }

    /// What follows `set` or `map`.
    pub fn collection_type(&mut self, is_set: bool) -> Result<TypeForm<'a>, Fault> {
        (self.dialect.has_sets, self.dialect.is_kind2) = (true, true);
        let start = self.peek().span;
        let mut types = self.angled(Self::inner_type)?.into_iter();
        match (is_set, types.next(), types.next(), types.next()) {
            (true, Some(key), None, _) => Ok(TypeForm::Set(key)),
            (false, Some(key), Some(value), None) => Ok(TypeForm::Map(key, value)),
            (true, ..) => Err(Fault::new(start, "expected the type of the elements, as in <int>")),
            _ => Err(Fault::new(start, "expected the types of keys and values, as in <int, bool>")),
        }
    }

    /// `{ x: T | P }`
    pub fn refinement(&mut self) -> Result<TypeForm<'a>, Fault> {
        self.expect("{")?;
        let name = self.name()?;
        self.expect(":")?;
        let base = self.inner_type()?;
        self.expect("|")?;
        self.deepen_type()?;
        let condition = self.expression()?;
        self.type_depth -= 1;
        self.expect("}")?;
        Ok(TypeForm::Refined(name, base, condition))
    }

    /// `<8>`
    pub fn machine_width(&mut self, signed: bool) -> Result<Machine, Fault> {
        self.expect("<")?;
        let token = self.take();
        let width = token.text.parse().ok().filter(|it| token.class == Class::Numeral && *it > 0);
        let width: u32 =
            width.ok_or_else(|| Fault::new(token.span, "expected a number of bits"))?;
        limits::bits(width, token.span)?;
        self.close_angle()?;
        Ok(Machine { signed, width })
    }

    /// The items of `<a, b>`, or of the older `<<a; b>>`, if that comes next.
    pub fn angled<T>(&mut self, item: fn(&mut Self) -> Result<T, Fault>) -> Result<Vec<T>, Fault> {
        let (is_doubled, mut items) = (self.eat("<<"), Vec::new());
        if !is_doubled && !self.eat("<") {
            return Ok(items);
        }
        self.dialect.is_kind2 = true;
        while items.is_empty() || (self.eat(",") || self.eat(";")) && !self.peek().is(">") {
            items.push(item(self)?);
        }
        (0..=u8::from(is_doubled)).try_for_each(|_| self.close_angle())?;
        Ok(items)
    }

    /// In `type t<a>= a`, the lexer has joined two signs.
    fn close_angle(&mut self) -> Result<(), Fault> {
        if !self.peek().is(">=") {
            return self.expect(">");
        }
        let token = &mut self.tokens[self.at];
        (token.text, token.span.start) = ("=", token.span.start + 1);
        Ok(())
    }

    /// A name, and the types that follow its `@`.
    pub fn applied(&mut self) -> Result<Applied<'a>, Fault> {
        let name = self.name()?;
        if !self.eat("@") && !self.peek().is("<<") {
            return Ok(Applied { name, types: Vec::new() });
        } else if let Some(fault) =
            super::refusal(name.text, name.span).filter(|_| self.peek().is("<<"))
        {
            return Err(fault);
        }
        match self.angled(Self::inner_type)? {
            types if types.is_empty() => Err(self.unexpected("`<`")),
            types => Ok(Applied { name, types }),
        }
    }

    fn bound(&mut self, closer: &str) -> Result<Option<Expr<'a>>, Fault> {
        let bound = if self.eat("*") { None } else { Some(self.expression()?) };
        self.expect(closer)?;
        Ok(bound)
    }
}
