//! Conditions as they are pasted from a program, for readers that give them a meaning of their own.

use entail_logic::{Fault, Span};

use crate::DataModel;
use crate::parse::{Scope, parse_fragment};
use crate::preprocess::Preprocessor;
use crate::syntax::{Declaration, Expression};
use crate::token::{Lines, tokenize};

const PRELUDE: &str = include_str!("../include/condition.h");
static ONE_LINE: Lines = Lines::ONE;

/// How many conditions a text holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    One,
    /// One to a line.
    List,
}

pub struct Fragment {
    pub declarations: Vec<Declaration>,
    pub tests: Vec<Test>,
    /// Where the text's tokens are, before macros are expanded.
    pub tokens: Vec<Span>,
}

pub struct Test {
    pub expression: Expression,
    /// The statements that an `if` or a `while` governs, which were passed over.
    pub body: Option<Span>,
}

/// Parses texts that share their macros and the names of their types, under LP64.
pub struct Fragments {
    preprocessor: Preprocessor<'static>,
    scope: Scope,
}

impl Fragments {
    /// Also gives the declarations of the standard headers.
    pub fn new() -> Result<(Fragments, Vec<Declaration>), Fault> {
        let preprocessor = Preprocessor::new(&ONE_LINE, &[], DataModel::Lp64)?;
        let mut fragments = Fragments { preprocessor, scope: Scope::default() };
        let prelude = fragments.parse(PRELUDE, Layout::List)?;
        Ok((fragments, prelude.declarations))
    }

    pub fn parse(&mut self, text: &str, layout: Layout) -> Result<Fragment, Fault> {
        let written = tokenize(text)?;
        let mut expanded = self.preprocessor.feed(&written)?;
        // A macro's first token stands where its name did.
        let mut last = None;
        for token in &mut expanded {
            let at = written.binary_search_by_key(&token.span.start, |it| it.span.start);
            let is_new = last.is_none_or(|last| last < token.span.start);
            token.starts_line = is_new && at.is_ok_and(|at| written[at].starts_line);
            last = last.max(Some(token.span.start));
        }
        let (declarations, tests) = parse_fragment(expanded, &mut self.scope, layout)?;
        Ok(Fragment { declarations, tests, tokens: written.iter().map(|it| it.span).collect() })
    }
}
