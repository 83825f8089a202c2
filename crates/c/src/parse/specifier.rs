//! Parses what a declaration begins with: storage, qualifiers, attributes and the base type.

use entail_logic::Fault;

use super::{Parsed, Parser};
use crate::automaton::Scalar;
use crate::limits::BRACKET_COST;
use crate::syntax::{Attributes, Base, Declaration, Item, Number, Storage};
use crate::token::{Kind, Token};

pub(super) struct Specifiers {
    pub storage: Storage,
    pub base: Base,
    pub attributes: Attributes,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Word {
    Storage(Storage),
    Const,
    Ignored,
    Attribute,
    Alignas,
    Basic,
    Tagged,
    Typeof,
    Unsupported(&'static str),
}

pub(super) fn classify(word: &str) -> Option<Word> {
    Some(match word {
        "typedef" => Word::Storage(Storage::Typedef),
        "static" => Word::Storage(Storage::Static),
        "extern" => Word::Storage(Storage::Extern),
        "const" | "__const" | "__const__" => Word::Const,
        "auto" | "register" | "volatile" | "__volatile" | "__volatile__" | "restrict"
        | "__restrict" | "__restrict__" | "inline" | "__inline" | "__inline__" | "_Noreturn"
        | "_Thread_local" | "__thread" => Word::Ignored,
        "__attribute__" | "__attribute" => Word::Attribute,
        "_Alignas" => Word::Alignas,
        "void" | "_Bool" | "char" | "short" | "int" | "long" | "float" | "double" | "signed"
        | "__signed" | "__signed__" | "unsigned" => Word::Basic,
        "struct" | "union" | "enum" => Word::Tagged,
        "typeof" | "__typeof" | "__typeof__" => Word::Typeof,
        "_Complex" | "__complex__" => Word::Unsupported("a complex number"),
        "_Atomic" => Word::Unsupported("`_Atomic`"),
        "__int128" | "__int128_t" | "__uint128_t" => Word::Unsupported("a 128-bit integer"),
        _ => return None,
    })
}

pub(super) fn is_keyword(word: &str) -> bool {
    classify(word).is_some()
        || matches!(word, "if" | "else" | "while" | "do" | "for" | "switch" | "case" | "default")
        || matches!(word, "goto" | "break" | "continue" | "return" | "sizeof")
}

impl Parser {
    pub(super) fn starts_type(&self, token: &Token) -> bool {
        token.kind == Kind::Word
            && (classify(&token.text).is_some() || self.names_type(&token.text))
    }

    pub(super) fn starts_declaration(&self) -> bool {
        self.starts_type(self.peek()) && !self.ahead(1).is(":") || self.peek().is("_Static_assert")
    }

    pub(super) fn specifiers(&mut self) -> Parsed<Specifiers> {
        let start = self.peek().span;
        if self.eat("_Static_assert") {
            self.expect("(")?;
            let base = Base::Assertion(Box::new(self.conditional()?));
            self.eat(",").then(|| self.conditional()).transpose()?;
            self.expect(")")?;
            return Ok(Specifiers {
                storage: Storage::Typedef,
                base,
                attributes: Attributes::default(),
            });
        }
        let (mut storage, mut base, mut is_const) = (Storage::Automatic, None, false);
        let mut attributes = Attributes::default();
        let (mut basic, mut unsupported) = (Vec::new(), None);
        loop {
            is_const |= self.qualifiers(&mut attributes)?;
            let token = self.peek().clone();
            let untyped = base.is_none() && basic.is_empty() && unsupported.is_none();
            let is_complex_float = unsupported.is_some() && token.text.starts_with("_Float");
            match classify(&token.text) {
                Some(Word::Storage(class)) => storage = class,
                Some(Word::Basic) if base.is_none() => basic.push(token.text),
                Some(Word::Unsupported(what)) => unsupported = Some(what),
                Some(word @ (Word::Tagged | Word::Typeof)) if untyped => {
                    self.advance();
                    base = Some(self.nested(BRACKET_COST, |parser| match word {
                        Word::Typeof => parser.type_of(),
                        _ => parser.tagged(&token.text),
                    })?);
                    continue;
                }
                Some(_) => return Err(self.expected("`;` or a name")),
                None if self.names_type(&token.text) && (untyped || is_complex_float) => {
                    base = Some(Base::Named(token.text, token.span));
                }
                None => break,
            }
            self.advance();
        }
        let basic: Vec<&str> = basic.iter().map(|word| &**word).collect();
        let base = unsupported.map(Base::Unsupported).or(base).or_else(|| self.basic_type(&basic));
        let invalid = || Fault::new(self.since(start), format!("`{}` is no type", basic.join(" ")));
        let base = base.ok_or_else(invalid)?;
        let base = if is_const { Base::Const(Box::new(base)) } else { base };
        Ok(Specifiers { storage, base, attributes })
    }

    fn basic_type(&self, words: &[&str]) -> Option<Base> {
        let signed = !words.contains(&"unsigned");
        let mut sizes: Vec<_> =
            words.iter().copied().filter(|word| !word.contains("signed")).collect();
        let signs = words.len() - sizes.len();
        sizes.sort_unstable();
        let integer = |bits| Scalar::Int { bits, signed };
        let is_twin = matches!(sizes[..], ["long"] | ["int", "long"])
            || sizes == ["char"] && signed && signs == 1;
        let scalar = match (&sizes[..], signs) {
            (["void"], 0) => return Some(Base::Void),
            (["double", "long"], 0) => return Some(Base::LongDouble),
            (["_Bool"], 0) => Scalar::Bool,
            (["float"], 0) => Scalar::Float,
            (["double"], 0) => Scalar::Double,
            (["char"], 0 | 1) => integer(8),
            (["short"] | ["int", "short"], 0 | 1) => integer(16),
            ([] | ["int"], 0 | 1) => integer(32),
            (["long"] | ["int", "long"], 0 | 1) => self.model.long(signed),
            (["long", "long"] | ["int", "long", "long"], 0 | 1) => integer(64),
            _ => return None,
        };
        Some(Base::Arithmetic(Number { scalar, is_twin }))
    }

    fn type_of(&mut self) -> Parsed<Base> {
        if self.starts_type(self.ahead(1)) {
            return Ok(Base::TypeofType(Box::new(self.bracketed_type()?)));
        }
        Ok(Base::Typeof(Box::new(self.bracketed()?)))
    }

    fn tagged(&mut self, keyword: &str) -> Parsed<Base> {
        let mut attributes = Attributes::default();
        self.qualifiers(&mut attributes)?;
        let tag = self.optional_name();
        let has_body = self.eat("{");
        if tag.is_none() && !has_body {
            return Err(self.expected("a name or `{`"));
        }
        if keyword != "enum" {
            let fields = has_body.then(|| self.fields()).transpose()?;
            if has_body {
                self.attributes(&mut attributes)?;
            }
            return Ok(Base::Struct { tag, is_union: keyword == "union", fields, attributes });
        }
        let mut constants = Vec::new();
        while has_body && !self.eat("}") {
            let (span, name) = (self.peek().span, self.name()?);
            self.attributes(&mut Attributes::default())?;
            let value = self.eat("=").then(|| self.conditional()).transpose()?;
            self.declare(&name, false);
            constants.push((name, span, value));
            if !self.peek().is("}") {
                self.expect(",")?;
            }
        }
        if has_body {
            self.attributes(&mut attributes)?;
        }
        if attributes.mode.is_some() || !attributes.aligned.is_empty() {
            return Err(Fault::unsupported(self.previous(), "such an attribute on an enum"));
        }
        let is_packed = attributes.is_packed;
        Ok(Base::Enum { tag, constants: has_body.then_some(constants), is_packed })
    }

    fn fields(&mut self) -> Parsed<Vec<Declaration>> {
        let mut fields = Vec::new();
        self.scopes.push(Default::default());
        while !self.eat("}") {
            if self.eat(";") {
                continue;
            }
            if !self.starts_type(self.peek()) && !self.peek().is("_Static_assert") {
                return Err(self.unknown_type().unwrap_or_else(|| self.expected("a field or `}`")));
            }
            if let Item::Declaration(field) = self.declaration(false)? {
                fields.push(field);
            }
            // A field hides no type.
            self.scopes.last_mut().into_iter().for_each(|scope| scope.clear());
        }
        self.scopes.pop();
        Ok(fields)
    }
}
