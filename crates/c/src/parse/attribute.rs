//! Parses qualifiers, `_Alignas` and gcc's attributes.

use std::rc::Rc;

use entail_logic::Fault;

use super::specifier::{Word, classify};
use super::{Parsed, Parser};
use crate::automaton::{Expr, Scalar};
use crate::syntax::{Attributes, Form};
use crate::token::Kind;

/// What `aligned` means without a number.
const GREATEST_ALIGNMENT: u64 = 16;

impl Parser {
    /// Reads qualifiers and attributes, and says whether `const` was among them.
    pub(super) fn qualifiers(&mut self, attributes: &mut Attributes) -> Parsed<bool> {
        let mut is_const = false;
        loop {
            self.attributes(attributes)?;
            match classify(&self.peek().text) {
                Some(Word::Const) => is_const = true,
                Some(Word::Ignored) => {}
                Some(Word::Alignas) => {
                    self.advance();
                    self.alignment(attributes)?;
                    continue;
                }
                _ => return Ok(is_const),
            }
            self.advance();
        }
    }

    pub(super) fn attributes(&mut self, attributes: &mut Attributes) -> Parsed<()> {
        while classify(&self.peek().text) == Some(Word::Attribute) {
            self.advance();
            self.expect("(")?;
            self.expect("(")?;
            while !self.eat(")") {
                if !self.eat(",") {
                    self.attribute(attributes)?;
                }
            }
            self.expect(")")?;
        }
        Ok(())
    }

    fn attribute(&mut self, attributes: &mut Attributes) -> Parsed<()> {
        let token = self.peek().clone();
        if token.kind != Kind::Word {
            return Err(self.expected("an attribute"));
        }
        self.advance();
        let argument = self.ahead(1).text.clone();
        match token.text.trim_matches('_') {
            "aligned" => return self.alignment(attributes),
            "packed" => attributes.is_packed = true,
            "entail_pack" => attributes.pack = argument.parse().ok(),
            "mode" => match argument.trim_matches('_') {
                "QI" | "byte" => attributes.mode = Some(8),
                "HI" => attributes.mode = Some(16),
                "SI" => attributes.mode = Some(32),
                "DI" => attributes.mode = Some(64),
                "word" | "pointer" => attributes.mode = Some(self.model.long(true).bits()),
                _ => attributes.unsupported = Some("this `mode`"),
            },
            "vector_size" => attributes.unsupported = Some("the attribute `vector_size`"),
            "ms_struct" => attributes.unsupported = Some("the attribute `ms_struct`"),
            "scalar_storage_order" => attributes.unsupported = Some("`scalar_storage_order`"),
            name @ ("constructor" | "destructor" | "cleanup" | "alias" | "weakref" | "ifunc") => {
                return Err(Fault::unsupported(token.span, format!("the attribute `{name}`")));
            }
            _ => {}
        }
        if self.peek().is("(") {
            self.skip_brackets()?;
        }
        Ok(())
    }

    fn alignment(&mut self, attributes: &mut Attributes) -> Parsed<()> {
        let start = self.peek().span;
        let alignment = if self.at_bracketed_type() {
            let form = Form::AlignOf { ty: Box::new(self.bracketed_type()?), is_preferred: false };
            self.node(form, start)?
        } else if self.peek().is("(") {
            self.bracketed()?
        } else {
            self.node(
                Form::Constant(Expr::constant(Scalar::INT, GREATEST_ALIGNMENT), false),
                start,
            )?
        };
        attributes.aligned.push(Rc::new(alignment));
        Ok(())
    }
}
