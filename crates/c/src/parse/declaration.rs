//! Parses declarations, function definitions and initialisers.

use entail_logic::{Fault, Span};

use super::specifier::Specifiers;
use super::{Parsed, Parser, header_hint};
use crate::limits::BRACKET_COST;
use crate::syntax::{Attributes, Declaration, Declarator, Definition, Derived, Designator};
use crate::syntax::{Initialiser, Item, Storage, TypeName};
use crate::token::Kind;

impl Parser {
    pub(super) fn declaration(&mut self, at_top: bool) -> Parsed<Item> {
        let start = self.peek().span;
        let specifiers = self.specifiers()?;
        let mut declarators = Vec::new();
        if self.peek().is(";") && !specifiers.attributes.aligned.is_empty() {
            return Err(Fault::unsupported(start, "an alignment for a member without a name"));
        }
        while !self.peek().is(";") || !declarators.is_empty() {
            let mut declarator = self.declarator(&specifiers.attributes)?;
            if self.eat(":") {
                declarator.width = Some(Box::new(self.conditional()?));
                self.qualifiers(&mut declarator.attributes)?;
            } else if let Some(name) = &declarator.name {
                self.declare(name, specifiers.storage == Storage::Typedef);
            } else {
                return Err(self.expected("a name"));
            }
            if matches!(declarator.derived.last(), Some(Derived::Function { .. })) {
                if self.peek().is("{") && at_top && declarators.is_empty() {
                    return self
                        .definition(specifiers, declarator)
                        .map(|it| Item::Function(Box::new(it)));
                } else if self.peek().is("{") {
                    return Err(Fault::unsupported(
                        declarator.span,
                        "a function within a function",
                    )
                    .with_hint("a `}` may be missing before it"));
                }
            } else if self.eat("=") {
                declarator.initialiser = Some(self.initialiser()?);
            }
            declarators.push(declarator);
            if !self.eat(",") {
                break;
            }
        }
        self.expect(";")?;
        let (storage, base, span) = (specifiers.storage, specifiers.base, self.since(start));
        Ok(Item::Declaration(Declaration { storage, base, declarators, span }))
    }

    fn definition(&mut self, specifiers: Specifiers, declarator: Declarator) -> Parsed<Definition> {
        let mut definition = Definition {
            name: declarator.name.clone().unwrap_or_default(),
            is_static: specifiers.storage == Storage::Static,
            base: specifiers.base,
            declarator,
            body: Vec::new(),
            opening_brace: self.peek().span,
            calls: Vec::new(),
            mentions: Vec::new(),
            error_label: None,
        };
        let names = definition.parameters().iter().filter_map(|it| it.declarator.name.clone());
        self.scopes.push(names.map(|name| (name, false)).collect());
        self.mentions.clear();
        definition.body = self.block()?;
        self.scopes.pop();
        definition.calls = std::mem::take(&mut self.calls);
        definition.mentions = std::mem::take(&mut self.mentions);
        definition.error_label = self.error_label.take();
        Ok(definition)
    }

    /// The error for two names in a row, of which the first must be meant as a type.
    pub(super) fn unknown_type(&self) -> Option<Fault> {
        let (name, next) = (self.peek(), self.ahead(1));
        (self.at_name() && next.kind == Kind::Word && !next.starts_line).then(|| {
            header_hint(Fault::new(name.span, format!("`{}` is not a type", name.text)), &name.text)
        })
    }

    pub(super) fn type_name(&mut self) -> Parsed<TypeName> {
        let specifiers = self.specifiers()?;
        Ok(TypeName { declarator: self.declarator(&specifiers.attributes)?, base: specifiers.base })
    }

    /// A declarator, with or without a name, and the attributes after it.
    fn declarator(&mut self, shared: &Attributes) -> Parsed<Declarator> {
        let mut attributes = shared.clone();
        let mut declarator =
            self.nested(BRACKET_COST, |parser| parser.bare_declarator(&mut attributes))?;
        if self.eat("__asm__") || self.eat("__asm") || self.eat("asm") {
            self.skip_brackets()?;
            // It can make two names one object. glibc uses it to rename functions.
            if !matches!(declarator.derived.last(), Some(Derived::Function { .. })) {
                declarator.derived.push(Derived::Unsupported("an object with an `asm` label"));
            }
        }
        self.qualifiers(&mut attributes)?;
        Ok(Declarator { attributes, ..declarator })
    }

    fn bare_declarator(&mut self, attributes: &mut Attributes) -> Parsed<Declarator> {
        let mut derived = Vec::new();
        self.qualifiers(attributes)?;
        while self.eat("*") {
            derived.push(Derived::Pointer { is_const: self.qualifiers(attributes)? });
        }
        let next = self.ahead(1);
        let is_inner = !self.starts_type(next) || next.text.starts_with("__attribute");
        let mut inner = if self.peek().is("(") && !next.is(")") && is_inner {
            self.advance();
            let inner = self.declarator(attributes)?;
            attributes.clone_from(&inner.attributes);
            self.expect(")")?;
            inner
        } else {
            Declarator { span: self.peek().span, name: self.optional_name(), ..Default::default() }
        };
        let mut suffixes = Vec::new();
        loop {
            if self.eat("[") {
                self.eat("static");
                self.qualifiers(&mut Attributes::default())?;
                self.eat("static");
                if self.peek().is("*") && self.ahead(1).is("]") {
                    self.advance();
                }
                let length = (!self.peek().is("]")).then(|| self.assignment()).transpose()?;
                self.expect("]")?;
                suffixes.push(Derived::Array(length));
            } else if self.eat("(") {
                suffixes.push(self.parameters()?);
            } else {
                break;
            }
        }
        derived.extend(suffixes.into_iter().rev());
        derived.append(&mut inner.derived);
        Ok(Declarator { derived, ..inner })
    }

    fn parameters(&mut self) -> Parsed<Derived> {
        let (mut parameters, mut variadic) = (Vec::new(), false);
        if self.peek().is("void") && self.ahead(1).is(")") {
            self.advance();
        }
        while !self.peek().is(")") {
            variadic = self.eat("...");
            if variadic {
                break;
            } else if self.starts_type(self.peek()) {
                parameters.push(self.type_name()?);
            } else if self.at_name() {
                let old_style = Fault::unsupported(self.peek().span, "a parameter without a type");
                return Err(self.unknown_type().unwrap_or(old_style));
            } else {
                return Err(self.expected("a parameter"));
            }
            if !self.eat(",") {
                break;
            }
        }
        self.expect(")")?;
        Ok(Derived::Function { parameters, variadic })
    }

    pub(super) fn initialiser(&mut self) -> Parsed<Initialiser> {
        let start = self.peek().span;
        if self.eat("{") {
            self.nested(BRACKET_COST, |parser| parser.initialiser_list(start))
        } else {
            self.assignment().map(Initialiser::Single)
        }
    }

    pub(super) fn designators(&mut self) -> Parsed<Vec<Designator>> {
        let mut designators = Vec::new();
        loop {
            if self.eat(".") {
                designators.push(Designator::Field(self.name()?));
            } else if self.eat("[") {
                let first = self.conditional()?;
                let last = self.eat("...").then(|| self.conditional()).transpose()?;
                designators.push(Designator::Index(first, last));
                self.expect("]")?;
            } else {
                return Ok(designators);
            }
        }
    }

    fn initialiser_list(&mut self, start: Span) -> Parsed<Initialiser> {
        let mut entries = Vec::new();
        while !self.peek().is("}") {
            let designators = self.designators()?;
            if !designators.is_empty() {
                self.expect("=")?;
            }
            entries.push((designators, self.initialiser()?));
            if !self.eat(",") {
                break;
            }
        }
        self.expect("}")?;
        Ok(Initialiser::List(entries, self.since(start)))
    }
}
