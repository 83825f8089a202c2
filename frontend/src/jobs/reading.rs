//! What the page learns from a request's texts as they are typed, without a solver.

use entail_api::languages::Findings;
use entail_api::{Failure, Request, Source, Warning};
use entail_logic::{Diagnostic, Pool, Signature, Symbol, read_formulas};
use entail_present::Suggestion;
use entail_present::prelude::*;

use crate::formulas::by_sort;

#[derive(Clone, Default, PartialEq)]
pub struct Reading {
    /// The first error.
    pub problem: Option<Failure>,
    /// The names in the input.
    pub symbols: Vec<String>,
    /// The sorts that were inferred, as in `x, y: int; p: bool`.
    pub assumed: String,
    /// What is allowed but looks like a slip, each with its line.
    pub warnings: Vec<String>,
    /// Another job that the input looks meant for.
    pub suggestion: Option<Suggestion>,
}

impl Reading {
    pub fn assuming(pool: &Pool, assumed: &[Symbol]) -> Reading {
        Reading { assumed: by_sort(pool, assumed).join("; "), ..Reading::default() }
    }

    /// With the warnings about these texts.
    pub fn warning_of<'a>(
        self,
        texts: impl Iterator<Item = (Source, &'a Vec<Diagnostic>)>,
    ) -> Reading {
        let sentence = |source, diagnostic: &Diagnostic| {
            let Diagnostic { message, hint, line, column, length } = diagnostic.clone();
            Warning { message, line, column, length, source, hint }.sentence()
        };
        let warnings =
            texts.flat_map(|(source, all)| all.iter().map(move |it| sentence(source, it)));
        Reading { warnings: warnings.collect(), ..self }
    }

    pub fn failed(source: Source, diagnostic: Diagnostic) -> Reading {
        Reading { problem: Some(Failure::at(source, diagnostic)), ..Reading::default() }
    }
}

impl From<Findings> for Reading {
    fn from(Findings { error, warnings }: Findings) -> Reading {
        Reading { problem: error, warnings, ..Reading::default() }
    }
}

/// For a job whose texts are formulas that share their symbols. A blank one is yet to be written.
pub fn formulas(request: &Request) -> Reading {
    formulas_naming(request, |_| true)
}

/// As `formulas`, with only some of the symbols named.
pub fn formulas_naming(request: &Request, is_named: fn(&Signature) -> bool) -> Reading {
    let written =
        |&source: &Source| Some((source, request.text(source).filter(|t| !t.trim().is_empty())?));
    let (sources, texts): (Vec<Source>, Vec<&str>) = Source::ALL.iter().filter_map(written).unzip();
    let mut pool = Pool::new();
    let formulas = match read_formulas(&mut pool, &texts, None) {
        Ok(formulas) => formulas,
        Err((index, diagnostic)) => return Reading::failed(sources[index], diagnostic),
    };
    let assumed: Vec<_> = formulas.iter().flat_map(|formula| formula.assumed.clone()).collect();
    let symbols = formulas.first().map(|input| pool.symbols(&[input.term])).unwrap_or_default();
    let symbols = symbols.into_iter().filter(|&symbol| is_named(pool.signature(symbol)));
    Reading {
        symbols: symbols.map(|symbol| pool.name(symbol).to_string()).collect(),
        ..Reading::assuming(&pool, &assumed)
    }
    .warning_of(sources.into_iter().zip(formulas.iter().map(|formula| &formula.warnings)))
}
