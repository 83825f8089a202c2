//! Conditions in C, as gcc reads them on x86-64.

mod access;
mod calls;
mod convert;
mod declared;
mod doubts;
mod expression;
mod guess;
mod operators;
mod pointers;
mod types;

use entail_c::syntax::Expression;
use entail_c::{Fragments, Layout, Test};
use entail_logic::{Fault, Span, Term};

use crate::builder::{Builder, Site, unread_body};
use crate::source::Source;
use crate::{Condition, Reader, Refusal, limits};
use declared::Declared;
use guess::Guesses;
use types::Type;

type Read<T> = Result<T, Fault>;

pub(crate) struct Parsed {
    fragments: Fragments,
    declared: Declared,
    guesses: Guesses,
    texts: Vec<(Source, Vec<Test>)>,
}

/// The walk over one text.
struct Lowering<'a, 'b> {
    out: &'a mut Builder<'b>,
    source: &'a Source,
    declared: &'a Declared,
    guesses: &'a Guesses,
    /// The spans of the expressions around the current one.
    enclosing: Vec<Span>,
}

/// A `_Bool` or a comparison has a Boolean term. A pointer or a struct has its address.
#[derive(Clone)]
struct Value {
    term: Term,
    ty: Type,
}

impl Parsed {
    pub fn new(texts: &[(&str, Layout)]) -> Result<Parsed, Refusal> {
        let (mut fragments, prelude) = Fragments::new().map_err(built_in)?;
        let mut declared = Declared::default();
        prelude.iter().try_for_each(|it| declared.add(it)).map_err(built_in)?;
        declared.end_prelude();
        // So that the first text knows the macros and types of the others.
        for &(text, layout) in texts.iter().skip(1) {
            drop(fragments.parse(text, layout));
        }
        let mut parsed = Vec::new();
        for (index, &(text, layout)) in texts.iter().enumerate() {
            let fragment = fragments.parse(text, layout).map_err(|it| (index, reworded(it)))?;
            let declarations = &fragment.declarations;
            declarations.iter().try_for_each(|it| declared.add(it)).map_err(|it| (index, it))?;
            parsed.push((Source { text: text.into(), tokens: fragment.tokens }, fragment.tests));
        }
        let tests = parsed.iter().flat_map(|(_, tests)| tests);
        let all: Vec<&Expression> = tests.map(|it| &it.expression).collect();
        Ok(Parsed { guesses: Guesses::of(&declared, &all), fragments, declared, texts: parsed })
    }

    fn conditions(
        &self,
        out: &mut Builder,
        source: &Source,
        tests: &[Test],
    ) -> Read<Vec<Condition>> {
        let (declared, guesses) = (&self.declared, &self.guesses);
        let mut lowering = Lowering { out, source, declared, guesses, enclosing: Vec::new() };
        let condition = |test: &Test| {
            test.body.into_iter().for_each(|body| lowering.out.warn(unread_body(body)));
            let (truth, site) =
                (lowering.truth(&test.expression)?, lowering.site(&test.expression));
            Ok(lowering.out.finish(truth, site))
        };
        tests.iter().map(condition).collect()
    }
}

impl Reader for Parsed {
    fn lower(&self, builder: &mut Builder, text: usize) -> Read<Vec<Condition>> {
        self.conditions(builder, &self.texts[text].0, &self.texts[text].1)
    }

    fn lower_new(&mut self, builder: &mut Builder, text: &str) -> Read<Vec<Condition>> {
        let fragment = self.fragments.parse(text, Layout::One)?;
        self.conditions(
            builder,
            &Source { text: text.into(), tokens: fragment.tokens },
            &fragment.tests,
        )
    }
}

impl Lowering<'_, '_> {
    fn site(&self, expression: &Expression) -> Site {
        Site { text: self.source.quote(expression.span), span: expression.span }
    }
}

fn built_in(fault: Fault) -> Refusal {
    (0, Fault { span: Span::default(), ..fault })
}

/// The parser's own message names the limits of whole programs.
fn reworded(fault: Fault) -> Fault {
    if fault.message.starts_with("this nests too deeply") {
        limits::too_deep(fault.span)
    } else {
        fault
    }
}
