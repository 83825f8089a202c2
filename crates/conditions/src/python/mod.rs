//! Conditions in Python 3. Integers are unbounded, and floats are taken as real numbers.

mod access;
mod application;
mod arithmetic;
mod bits;
mod calls;
mod compare;
mod expression;
mod facts;
mod floats;
mod guess;
mod layout;
mod scan;

use entail_logic::{Fault, Span, Term};
use ruff_python_ast::Expr;
use ruff_text_size::Ranged;

use crate::builder::{Builder, Site, unread_body};
use crate::source::Source;
use crate::{Condition, Layout, Reader, Refusal};
use facts::{Kind, Types};
use layout::Piece;

type Read<T> = Result<T, Fault>;

pub(crate) struct Parsed {
    types: Types,
    texts: Vec<Piece>,
}

/// The walk over one text.
struct Lowering<'a, 'b> {
    out: &'a mut Builder<'b>,
    source: &'a Source,
    types: &'a Types,
}

#[derive(Clone)]
struct Value {
    kind: Kind,
    /// Its value unless it is `None`.
    term: Term,
    is_none: Term,
    /// When an integer is `True` or `False` itself.
    is_bool: Term,
    /// For an object that depends on no other value: the text that identifies it.
    path: Option<String>,
}

fn span(node: &impl Ranged) -> Span {
    Span::new(node.start().into(), node.end().into())
}

impl Parsed {
    pub fn new(texts: &[(&str, Layout)]) -> Result<Parsed, Refusal> {
        let (mut types, mut pieces) = (Types::default(), Vec::new());
        for (index, &(text, layout)) in texts.iter().enumerate() {
            pieces.push(layout::parse(text, layout, &mut types).map_err(|it| (index, it))?);
        }
        guess::infer(&mut types, &pieces)?;
        Ok(Parsed { types, texts: pieces })
    }

    fn conditions(&self, out: &mut Builder, piece: &Piece) -> Read<Vec<Condition>> {
        piece.body.into_iter().for_each(|body| out.warn(unread_body(body)));
        let mut lowering = Lowering { out, source: &piece.source, types: &self.types };
        let condition = |test: &Expr| {
            let (truth, site) = (lowering.truth(test)?, lowering.site(test));
            Ok(lowering.out.finish(truth, site))
        };
        piece.tests.iter().map(condition).collect()
    }
}

impl Reader for Parsed {
    fn lower(&self, builder: &mut Builder, text: usize) -> Read<Vec<Condition>> {
        self.conditions(builder, &self.texts[text])
    }

    fn lower_new(&mut self, builder: &mut Builder, text: &str) -> Read<Vec<Condition>> {
        self.conditions(builder, &layout::parse(text, Layout::One, &mut Types::default())?)
    }
}

impl Lowering<'_, '_> {
    fn site(&self, node: &impl Ranged) -> Site {
        Site { text: self.source.quote(span(node)), span: span(node) }
    }
}

impl Value {
    fn new(kind: Kind, term: Term) -> Value {
        Value { kind, term, is_none: Term::FALSE, is_bool: Term::FALSE, path: None }
    }

    fn truth(term: Term) -> Value {
        Value::new(Kind::Bool, term)
    }
}
