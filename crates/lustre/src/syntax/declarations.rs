//! Parses a file: its types, constants and variables.

use entail_logic::Fault;

use super::cursor::{Parser, refusal};
use super::lexer::{self, Class};
use super::{Constant, Expr, File, NodeKind, TypeExpr, TypeForm, Variable};
use crate::limits;

pub(crate) fn parse(text: &str) -> Result<File<'_>, Fault> {
    let (tokens, skipped) = lexer::tokens(text)?;
    let (mut parser, mut file) = (Parser::new(tokens), File { skipped, ..File::default() });
    while parser.peek().class != Class::End {
        // These matter to compositional proofs only.
        let _ = parser.eat("opaque") || parser.eat("transparent");
        if parser.eat("type") {
            parser.type_declarations(&mut file)?;
        } else if parser.eat("const") {
            parser.constants(&mut file.constants)?;
        } else if parser.eat("node") {
            file.nodes.push(parser.node(NodeKind::Node)?);
        } else if parser.eat("function") {
            file.nodes.push(parser.node(NodeKind::Function)?);
        } else if parser.eat("contract") {
            file.nodes.push(parser.node(NodeKind::Contract)?);
        } else {
            return Err(parser.unexpected("`node`, `function`, `contract`, `type` or `const`"));
        }
    }
    file.has_jkind_arrays = parser.has_bracketed_type && !parser.tokens.iter().any(|it| it.is("^"));
    Ok(file)
}

/// An expression on its own. It calls no node, since that could bring assumptions with it.
pub(crate) fn parse_expression(text: &str) -> Result<super::Expr<'_>, Fault> {
    let mut parser = Parser::new(lexer::tokens(text)?.0);
    let value = parser.expression()?;
    parser.eat(";");
    match parser.calls.first() {
        Some(call) => Err(Fault::unsupported(call.span, "a call in an invariant")),
        None if parser.peek().class == Class::End => Ok(value),
        None => Err(parser.unexpected("an operator")),
    }
}

impl<'a> Parser<'a> {
    /// Whether one more declaration follows under the same keyword.
    pub fn declaration_follows(&self) -> bool {
        self.peek().class == Class::Word && [":", ",", "="].iter().any(|s| self.ahead(1).is(s))
    }

    fn type_declarations(&mut self, file: &mut File<'a>) -> Result<(), Fault> {
        loop {
            let name = self.name()?;
            if self.peek().is(";") || self.peek().is(",") {
                return Err(Fault::unsupported(name.span, "an abstract type"));
            }
            if self.peek().is("<") {
                return Err(Fault::unsupported(self.peek().span, "a type parameter"));
            }
            self.expect("=")?;
            file.types.push((name, self.type_definition()?));
            self.expect(";")?;
            if !self.declaration_follows() {
                return Ok(());
            }
        }
    }

    /// Enums and records have to be given a name.
    fn type_definition(&mut self) -> Result<TypeExpr<'a>, Fault> {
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
        Ok(TypeExpr { form: Box::new(form), span: self.since(start) })
    }

    pub fn constants(&mut self, constants: &mut Vec<Constant<'a>>) -> Result<(), Fault> {
        loop {
            let names = self.commas(Self::name)?;
            let ty = if self.eat(":") { Some(self.ty()?) } else { None };
            let mut value = None;
            if ty.is_none() || self.peek().is("=") {
                self.expect("=")?;
                value = Some(self.expression()?);
            }
            self.expect(";")?;
            for name in names {
                constants.push(Constant { name, ty: ty.clone(), value: value.clone() });
            }
            if !self.declaration_follows() {
                return Ok(());
            }
        }
    }

    /// `a, b: int`
    pub fn variables(&mut self) -> Result<Vec<Variable<'a>>, Fault> {
        let constant = self.eat("const");
        let names = self.commas(Self::name)?;
        self.expect(":")?;
        let ty = self.ty()?;
        if self.peek().is("|") {
            return Err(Fault::unsupported(self.peek().span, "a refinement type"));
        }
        Ok(names.into_iter().map(|name| Variable { name, ty: ty.clone(), constant }).collect())
    }

    pub fn variables_until(&mut self, closer: &str) -> Result<Vec<Variable<'a>>, Fault> {
        let mut variables = Vec::new();
        while !self.eat(closer) {
            variables.extend(self.variables()?);
            if !self.eat(";") && !self.eat(",") && !self.peek().is(closer) {
                return Err(self.unexpected(&format!("`;` or `{closer}`")));
            }
        }
        Ok(variables)
    }

    fn ty(&mut self) -> Result<TypeExpr<'a>, Fault> {
        let (start, outside) = (self.peek().span, self.nesting);
        let mut form = self.element_type()?;
        loop {
            let ty = TypeExpr { form: Box::new(form), span: self.since(start) };
            let size = if self.eat("^") {
                self.primary()?
            } else if self.eat("[") {
                self.has_bracketed_type = true;
                let size = self.expression()?;
                self.expect("]")?;
                size
            } else {
                self.nesting = outside;
                return Ok(ty);
            };
            self.deepen_type()?;
            form = TypeForm::Array(ty, size);
        }
    }

    fn deepen_type(&mut self) -> Result<(), Fault> {
        self.nesting += 1;
        limits::within(self.nesting, limits::TYPE_DEPTH, "levels in a type", self.peek().span)
    }

    fn element_type(&mut self) -> Result<TypeForm<'a>, Fault> {
        let token = self.peek();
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
            self.deepen_type()?;
            let items = self.commas(Self::ty)?;
            self.expect("]")?;
            TypeForm::Tuple(items)
        } else if token.is("enum") || token.is("struct") {
            return Err(Fault::unsupported(token.span, format!("an unnamed `{}`", token.text))
                .with_hint("declare it with `type`"));
        } else if token.is_name() {
            if self.ahead(1).is("<") {
                return Err(Fault::unsupported(token.span, "a type with parameters"));
            }
            let machine_integer = token.text.contains("int");
            match refusal(token.text, token.span) {
                Some(fault) if machine_integer || self.ahead(1).is("(") => return Err(fault),
                _ => TypeForm::Named(self.name()?),
            }
        } else {
            return Err(self.unexpected("a type"));
        })
    }

    fn bound(&mut self, closer: &str) -> Result<Option<Expr<'a>>, Fault> {
        let bound = if self.eat("*") { None } else { Some(self.expression()?) };
        self.expect(closer)?;
        Ok(bound)
    }
}
