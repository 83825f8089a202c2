//! Reads a request's texts, and turns their errors into the error object.

use entail_api::{Failure, Language, Request, Source};
use entail_logic::{Formula, Notation, Pool, Query, read_formulas, read_query};

use crate::{Work, as_read};

/// The formulas in these texts of the request. The result will show them, and their warnings.
pub fn formulas(
    work: &mut Work,
    pool: &mut Pool,
    request: &Request,
    sources: &[Source],
) -> Result<Vec<Formula>, Failure> {
    let texts: Vec<&str> =
        sources.iter().map(|&source| request.text(source).unwrap_or_default()).collect();
    let formulas = read_formulas(pool, &texts, notation(request))
        .map_err(|(index, error)| Failure::at(sources[index], error))?;
    let assumed: Vec<_> =
        formulas.iter().flat_map(|formula| formula.assumed.iter().copied()).collect();
    let mut read = Vec::new();
    for (&source, formula) in sources.iter().zip(&formulas) {
        formula.warnings.iter().for_each(|warning| work.warn(source, warning.clone()));
        read.push((source, vec![formula.term]));
    }
    work.read = as_read::describe(pool, &read, &assumed);
    Ok(formulas)
}

pub fn notation(request: &Request) -> Option<Notation> {
    match request.language? {
        Language::Smtlib => Some(Notation::SmtLib),
        Language::Infix => Some(Notation::Infix),
        Language::Lustre | Language::C | Language::Python | Language::Viper => None,
    }
}

/// The context and the predicates of the request. The result will show them, and their warnings.
pub fn query(work: &mut Work, pool: &mut Pool, request: &Request) -> Result<Query, Failure> {
    let sources = [Source::Input, Source::Predicates];
    let query =
        read_query(pool, &request.input, request.text(Source::Predicates), notation(request))
            .map_err(|(index, error)| Failure::at(sources[index], error))?;
    for (source, warnings) in sources.into_iter().zip(&query.warnings) {
        warnings.iter().for_each(|warning| work.warn(source, warning.clone()));
    }
    let predicates: Vec<_> = query.predicates.iter().map(|&(term, _)| term).collect();
    let mut texts = vec![(Source::Input, vec![query.context]), (Source::Predicates, predicates)];
    texts.retain(|(_, terms)| !terms.is_empty());
    work.read = as_read::describe(pool, &texts, &query.assumed);
    Ok(query)
}
