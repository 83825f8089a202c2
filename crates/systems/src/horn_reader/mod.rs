//! Reads Horn clauses: `HORN` scripts, and Z3's form with `rule` and `query`.

mod clausify;
mod emptiness;
mod script;
mod variables;

use clausify::Clausifier;
use entail_logic::{Diagnostic, Fault, Pool, Span, Term, TermMap};
use script::Script;
use variables::Variables;

use crate::{Clause, HornSystem, Predicate};

/// One assertion may stand for this many clauses, once its disjunctions are multiplied out.
pub const CLAUSES_PER_ASSERTION: usize = 10_000;

/// A system, and what ties it to its text.
#[derive(Clone, Debug)]
pub struct HornSource {
    pub system: HornSystem,
    /// For each clause, the command that states it.
    pub places: Vec<Span>,
    /// What the text calls each constant of a clause. A predicate's parameters are named after
    /// the arguments that it is given.
    pub names: TermMap<String>,
    /// What qualifies any verdict.
    pub warnings: Vec<Fault>,
}

pub fn read_horn(pool: &mut Pool, text: &str) -> Result<HornSource, Diagnostic> {
    read(pool, text).map_err(|fault| fault.locate(text))
}

fn read(pool: &mut Pool, text: &str) -> Result<HornSource, Fault> {
    let script = Script::read(pool, text)?;
    let mut variables = Variables::default();
    for &variable in &script.variables {
        variables.adopt(pool, variable);
    }
    let mut clausifier = Clausifier::new(&script.predicates, &mut variables);
    let (mut clauses, mut places) = (Vec::new(), Vec::new());
    for &(formula, place) in &script.statements {
        let formula = pool.without_patterns(formula);
        clauses.extend(clausifier.clauses(pool, formula, place)?);
        places.resize(clauses.len(), place);
    }
    let mut names = variables.into_names();
    let arguments = naming_arguments(&clauses, script.predicates.len(), &names);
    let mut predicates = Vec::new();
    for (&symbol, arguments) in script.predicates.iter().zip(arguments) {
        let signature = pool.signature(symbol).clone();
        let mut taken: Vec<String> = Vec::new();
        let mut parameters = Vec::new();
        for (position, sort) in signature.parameters.into_iter().enumerate() {
            let given = arguments.get(position).and_then(|argument| names.get(argument));
            let given = given.filter(|name| !taken.contains(name)).cloned();
            let mut name = given.unwrap_or_else(|| format!("x{}", position + 1));
            while taken.contains(&name) {
                name.push('_');
            }
            let parameter = pool.fresh_constant(&format!("{}.{name}", signature.name), sort);
            names.insert(parameter, name.clone());
            taken.push(name);
            parameters.push(parameter);
        }
        predicates.push(Predicate { name: signature.name, parameters });
    }
    let (system, mut warnings) = (HornSystem { predicates, clauses }, script.warnings);
    warnings.extend(emptiness::warning(&system, &places));
    Ok(HornSource { system, places, names, warnings })
}

/// For each predicate, the arguments with the most variables. Those in a query are preferred, and
/// those of heads come last, since they tend to have the names of next values.
fn naming_arguments<'c>(
    clauses: &'c [Clause],
    predicates: usize,
    names: &TermMap<String>,
) -> Vec<&'c [Term]> {
    let named = |arguments: &[Term]| arguments.iter().filter(|a| names.contains_key(a)).count();
    let mut best: Vec<&[Term]> = vec![&[]; predicates];
    let queries = clauses.iter().filter(|clause| clause.head.is_none());
    let bodies = queries.chain(clauses).flat_map(|clause| &clause.body);
    for application in bodies.chain(clauses.iter().flat_map(|clause| &clause.head)) {
        if named(&application.arguments) > named(best[application.predicate]) {
            best[application.predicate] = &application.arguments;
        }
    }
    best
}
