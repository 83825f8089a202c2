//! Keeps a formula's sorts when it leaves the texts that it was read with.

use entail_api::{Job, Request, Source};
use entail_logic::{Pool, Symbol, Term, infix, read_formula, read_formulas, read_query};

const COLUMNS: usize = 80;

/// A line for each sort, such as `x, y: int`.
pub fn by_sort(pool: &Pool, symbols: &[Symbol]) -> Vec<String> {
    let declarations = infix::declarations(pool, symbols);
    let mut groups: Vec<(&str, Vec<&str>)> = Vec::new();
    for (name, sort) in declarations.iter().filter_map(|line| line.rsplit_once(": ")) {
        match groups.iter_mut().find(|(known, _)| *known == sort) {
            Some((_, names)) => names.push(name),
            None => groups.push((sort, vec![name])),
        }
    }
    groups.iter().map(|(sort, names)| format!("{}: {sort}", names.join(", "))).collect()
}

/// The lines above a copy of the formula. Even an integer needs one, or a decimal in another text
/// would make it a real.
pub fn declarations(pool: &Pool, formula: Term) -> String {
    by_sort(pool, &pool.symbols(&[formula])).into_iter().map(|line| line + "\n").collect()
}

/// Those of a text that is read alone.
pub fn declarations_in(text: &str) -> Option<String> {
    let mut pool = Pool::new();
    let formula = read_formula(&mut pool, text).ok()?.term;
    Some(declarations(&pool, formula))
}

/// The formula in a form whose sorts no other text can change.
pub fn declared(text: &str) -> Option<String> {
    let mut pool = Pool::new();
    let formula = read_formula(&mut pool, text).ok()?;
    Some(if formula.assumed.is_empty() { text.into() } else { in_full(&pool, formula.term) })
}

fn in_full(pool: &Pool, formula: Term) -> String {
    declarations(pool, formula) + &infix::print(pool, formula, COLUMNS).text
}

/// One text of the request, such that it means the same alone. It stays as written unless the
/// others decide its sorts.
pub fn standalone(request: &Request, source: Source) -> String {
    let text = request.text(source).unwrap_or_default();
    let rewritten = || {
        let mut pool = Pool::new();
        let formula = among_the_others(&mut pool, request, source)?;
        (declarations_in(text) != Some(declarations(&pool, formula)))
            .then(|| in_full(&pool, formula))
    };
    request.condition_language().is_none().then(rewritten).flatten().unwrap_or_else(|| text.into())
}

/// `None` if there are none, or if they cannot be read.
fn among_the_others(pool: &mut Pool, request: &Request, source: Source) -> Option<Term> {
    let second = request.text(Source::Other).or(request.text(Source::Predicates))?;
    if request.job() == Job::Mpa {
        return Some(read_query(pool, &request.input, Some(second), None).ok()?.context);
    }
    let formulas = read_formulas(pool, &[&request.input, second], None).ok()?;
    Some(formulas[usize::from(source != Source::Input)].term)
}
