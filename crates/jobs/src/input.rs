//! Reads a request's texts, and turns their errors into the error object.

use entail_api::{Failure, Language, Request, Source};
use entail_logic::{Diagnostic, Formula, Notation, Pool, Symbol, infix, read_formulas};

use crate::Work;

pub(crate) fn failure(source: Source, diagnostic: Diagnostic) -> Failure {
    let Diagnostic { message, hint, line, column, length } = diagnostic;
    Failure {
        line: Some(line),
        column: Some(column),
        length: Some(length),
        source: Some(source),
        hint,
        ..Failure::input(message)
    }
}

/// The formulas in these texts of the request. Sorts that had to be guessed are noted.
pub(crate) fn formulas(
    work: &mut Work,
    pool: &mut Pool,
    request: &Request,
    sources: &[Source],
) -> Result<Vec<Formula>, Failure> {
    let texts: Vec<&str> =
        sources.iter().map(|&source| request.text(source).unwrap_or_default()).collect();
    let formulas = read_formulas(pool, &texts, notation(request))
        .map_err(|(index, error)| failure(sources[index], error))?;
    let assumed: Vec<_> =
        formulas.iter().flat_map(|formula| formula.assumed.iter().copied()).collect();
    note_assumed(work, pool, &assumed);
    Ok(formulas)
}

pub(crate) fn notation(request: &Request) -> Option<Notation> {
    match request.options.language? {
        Language::Smtlib => Some(Notation::SmtLib),
        Language::Infix => Some(Notation::Infix),
        Language::Lustre | Language::C | Language::Viper => None,
    }
}

pub(crate) fn note_assumed(work: &mut Work, pool: &Pool, assumed: &[Symbol]) {
    if !assumed.is_empty() {
        work.note(format!("Assumed sorts: {}.", infix::declarations(pool, assumed).join(", ")));
    }
}
