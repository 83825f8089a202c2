//! Parses the expressions that look like calls, but take a type.

use super::{Parsed, Parser};
use crate::limits::BRACKET_COST;
use crate::syntax::{Base, Designator, Form, TypeName};

impl Parser {
    pub(super) fn bracketed_type(&mut self) -> Parsed<TypeName> {
        self.expect("(")?;
        let name = self.nested(BRACKET_COST, Self::type_name)?;
        self.expect(")")?;
        Ok(name)
    }

    pub(super) fn built_in(&mut self) -> Parsed<Option<Form>> {
        let parse: fn(&mut Parser) -> Parsed<Form> = match &*self.peek().text {
            "_Generic" => Self::generic,
            "_Alignof" => |parser| parser.align_of(false),
            "__alignof__" | "__alignof" => |parser| parser.align_of(true),
            "__builtin_offsetof" => Self::offset_of,
            "__builtin_va_arg" => Self::next_argument,
            _ => return Ok(None),
        };
        self.advance();
        self.expect("(")?;
        let form = parse(self)?;
        self.expect(")")?;
        Ok(Some(form))
    }

    fn generic(&mut self) -> Parsed<Form> {
        let (subject, mut choices) = (self.assignment()?, Vec::new());
        while self.eat(",") {
            let ty = if self.eat("default") { None } else { Some(self.a_type()?) };
            self.expect(":")?;
            choices.push((ty, self.assignment()?));
        }
        Ok(Form::Generic(Box::new(subject), choices))
    }

    fn align_of(&mut self, is_preferred: bool) -> Parsed<Form> {
        let ty = if self.starts_type(self.peek()) {
            self.type_name()?
        } else {
            self.expression()?;
            TypeName {
                base: Base::Unsupported("the alignment of an expression"),
                declarator: Default::default(),
            }
        };
        Ok(Form::AlignOf { ty: Box::new(ty), is_preferred })
    }

    fn offset_of(&mut self) -> Parsed<Form> {
        let ty = self.a_type()?;
        self.expect(",")?;
        let mut path = vec![Designator::Field(self.name()?)];
        path.append(&mut self.designators()?);
        Ok(Form::OffsetOf(Box::new(ty), path))
    }

    fn next_argument(&mut self) -> Parsed<Form> {
        let list = self.assignment()?;
        self.expect(",")?;
        Ok(Form::NextArgument(Box::new(list), Box::new(self.a_type()?)))
    }

    fn a_type(&mut self) -> Parsed<TypeName> {
        if self.starts_type(self.peek()) { self.type_name() } else { Err(self.expected("a type")) }
    }
}
