//! Parses a file: its types, constants and variables.

use entail_logic::Fault;

use super::cursor::Parser;
use super::lexer::{self, Class};
use super::{
    Constant, File, Name, NodeKind, Opacity, TypeDeclaration, TypeExpr, TypeForm, Variable,
};

pub(crate) fn parse(text: &str) -> Result<File<'_>, Fault> {
    let (tokens, skipped) = lexer::tokens(text)?;
    let (mut parser, mut file) = (Parser::new(tokens), File { skipped, ..File::default() });
    while parser.peek().class != Class::End {
        parser.declaration(&mut file)?;
    }
    file.dialect = parser.dialect;
    file.dialect.has_jkind_arrays &= !parser.tokens.iter().any(|it| it.is("^"));
    Ok(file)
}

/// An expression on its own. It calls no node and chooses nothing, since either could bring
/// assumptions with it.
pub(crate) fn parse_expression(text: &str) -> Result<super::Expr<'_>, Fault> {
    let mut parser = Parser::new(lexer::tokens(text)?.0);
    let value = parser.expression()?;
    parser.eat(";");
    let is_choice = |[word, next]: &&[lexer::Token; 2]| {
        (word.is("any") || word.is("choose")) && (next.is("{") || next.is("@"))
    };
    match (parser.calls.first(), parser.tokens.array_windows().find(is_choice)) {
        (Some(call), _) => Err(Fault::unsupported(call.span, "a call in an invariant")),
        (_, Some([choice, _])) => Err(Fault::unsupported(choice.span, "a choice in an invariant")),
        _ if parser.peek().class == Class::End => Ok(value),
        _ => Err(parser.unexpected("an operator")),
    }
}

impl<'a> Parser<'a> {
    fn declaration(&mut self, file: &mut File<'a>) -> Result<(), Fault> {
        let opacity = if self.eat("opaque") {
            Opacity::Opaque
        } else if self.eat("transparent") {
            Opacity::Transparent
        } else {
            Opacity::Default
        };
        let is_extern = self.eat("extern");
        let kind = match self.peek().text {
            _ if self.peek().class != Class::Word => None,
            "type" | "datatype" => return self.type_declarations(file),
            "const" | "param" => {
                self.take();
                return self.constants(&mut file.constants);
            }
            "node" => Some(NodeKind::Node),
            "function" | "lemma" => Some(NodeKind::Function),
            "contract" => Some(NodeKind::Contract),
            _ => None,
        };
        let kind = kind
            .ok_or_else(|| self.unexpected("`node`, `function`, `contract`, `type` or `const`"))?;
        file.nodes.push(self.node(kind, opacity, is_extern)?);
        Ok(())
    }

    /// Whether one more declaration follows under the same keyword.
    pub fn declaration_follows(&self) -> bool {
        self.peek().class == Class::Word && [":", ",", "="].iter().any(|s| self.ahead(1).is(s))
    }

    fn type_declarations(&mut self, file: &mut File<'a>) -> Result<(), Fault> {
        let is_datatype = self.take().is("datatype");
        loop {
            let (names, parameters) = (self.commas(Self::name)?, self.angled(Self::name)?);
            let definition = if self.peek().is(";") && !is_datatype {
                self.dialect.is_kind2 = true;
                self.type_since(TypeForm::Abstract, names[0].span)
            } else {
                self.expect("=")?;
                if is_datatype { self.constructors()? } else { self.type_definition()? }
            };
            self.expect(";")?;
            for name in names {
                let (parameters, definition) = (parameters.clone(), definition.clone());
                file.types.push(TypeDeclaration { name, parameters, definition });
            }
            if !self.declaration_follows() {
                return Ok(());
            }
        }
    }

    pub fn constants(&mut self, constants: &mut Vec<Constant<'a>>) -> Result<(), Fault> {
        loop {
            let names = self.commas(Self::name)?;
            let ty = if self.eat(":") { Some(self.type_of(&names)?) } else { None };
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

    /// `a, b: int`, perhaps with a condition after `|` or a clock after `when`.
    pub fn variables(&mut self) -> Result<Vec<Variable<'a>>, Fault> {
        let mut variables = if self.eat("(") {
            self.deepen_type()?;
            self.variables_until(")").inspect(|_| self.type_depth -= 1)?
        } else {
            self.typed_names()?
        };
        if self.eat("when") {
            let clock = Box::new(self.clock()?);
            variables.iter_mut().for_each(|it| it.clock = Some(clock.clone()));
        }
        Ok(variables)
    }

    fn typed_names(&mut self) -> Result<Vec<Variable<'a>>, Fault> {
        let constant = self.eat("const");
        let names = self.commas(Self::name)?;
        self.expect(":")?;
        let ty = self.type_of(&names)?;
        Ok(names
            .into_iter()
            .map(|name| Variable { name, ty: ty.clone(), constant, clock: None })
            .collect())
    }

    /// A type, perhaps with a condition after `|` on the one name that has it.
    fn type_of(&mut self, names: &[Name<'a>]) -> Result<TypeExpr<'a>, Fault> {
        let ty = self.ty()?;
        if !self.eat("|") {
            return Ok(ty);
        }
        if let Some(second) = names.get(1) {
            return Err(Fault::new(second.span, "a condition after `|` is for one name alone"));
        }
        self.dialect.is_kind2 = true;
        let (start, condition) = (ty.span, self.expression()?);
        Ok(self.type_since(TypeForm::Refined(names[0], ty, condition), start))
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
}
