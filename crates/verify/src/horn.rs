//! Horn clauses: the engines' checked outcome, put in the names of the text.

use std::collections::HashSet;

use entail_api::{
    Failure, HornClause, HornDetails, HornInference, HornPredicate, Language, NamedValues,
    PdrStatistics, Property, Safety, Source, Step, VerifyAnswer,
};
use entail_check::{Checked, Derived, Tuple};
use entail_engines::Settings;
use entail_engines::horn::pdr::Statistics;
use entail_engines::horn::{Outcome, check_horn};
use entail_engines::recording::Vocabulary;
use entail_logic::smtlib::{quoted, term_text};
use entail_logic::{Evaluator, Pool, Term, TermMap, Value, infix};
use entail_systems::{Clause, Folds, HornSource, Inference, Predicate, read_horn};

use super::leaps;
use super::places::Places;
use super::recording::Narrator;
use entail_work::{Work, display};

pub(super) fn run(
    work: &mut Work,
    text: &str,
    settings: &Settings,
) -> Result<VerifyAnswer, Failure> {
    let mut pool = Pool::new();
    let source = read(work, &mut pool, text)?;
    let system = &source.system;
    let mut details = details(&source, &Places::new(text));
    let first_query = details.clauses.iter().find(|clause| clause.head.is_none());
    let mut property = Property {
        name: "query".into(),
        kind: "query".into(),
        place: first_query.map(|query| query.place),
        ..Property::default()
    };

    work.stage("Searching for definitions or a derivation");
    let verdict = check_horn(&work.context, &mut pool, system, settings, &work.budget);
    property.engine = verdict.engine.map(|engine| engine.name().into());
    details.statistics = verdict.statistics.map(statistics);
    let (mut model, mut trace, mut certificate) = (None, None, None);
    match verdict.outcome {
        Outcome::Safe(solution) => {
            property.verdict = Safety::Safe;
            let folds = Folds::of(&mut pool, system);
            let used = folds.used(&mut pool, &solution.0).into_iter();
            let mut commands: String = used.map(|it| folds.command(&mut pool, it)).collect();
            for (index, (predicate, &formula)) in
                system.predicates.iter().zip(&solution.0).enumerate()
            {
                let (command, formula) = definition(&pool, &source, predicate, formula)
                    .ok_or_else(|| Failure::internal("a definition could not be printed"))?;
                commands += &command;
                details.predicates[index].definition = Some(formula);
            }
            model = Some(commands);
            certificate = Some(work.showing(&solution.certificate().script(&mut pool)));
        }
        Outcome::Unsafe(derived) => {
            property.verdict = Safety::Unsafe;
            property.place =
                derived.derivation.0.last().map(|query| details.clauses[query.clause].place);
            trace = Some(steps(&pool, &source, &derived));
            certificate = (!derived.leaps.is_empty())
                .then(|| work.showing(&derived.certificate().script(&mut pool)));
        }
        Outcome::Unknown(reason) => property.reason = Some(reason.to_string()),
    }
    let answer = VerifyAnswer::new(Language::Smtlib, vec![property], certificate);
    let recording = settings.recorder.take().map(|tape| {
        let narrator = Narrator::new(settings.engine, Language::Smtlib, Vec::new());
        narrator.tell(tape.spelled(&pool, &ClauseVocabulary(&source)))
    });
    Ok(VerifyAnswer { model, trace, horn: Some(details), recording, ..answer })
}

pub(super) fn read(work: &mut Work, pool: &mut Pool, text: &str) -> Result<HornSource, Failure> {
    let source = read_horn(pool, text).map_err(|error| Failure::at(Source::Input, error))?;
    source.warnings.iter().for_each(|it| work.warn(Source::Input, it.clone().locate(text)));
    Ok(source)
}

struct ClauseVocabulary<'a>(&'a HornSource);

impl Vocabulary for ClauseVocabulary<'_> {
    fn formula(&self, pool: &Pool, formula: Term) -> String {
        let (mut own, mut copies) = (pool.with_same_sorts(), TermMap::default());
        for parameter in pool.constants(&[formula]) {
            if let Some(name) = self.0.names.get(&parameter) {
                copies.insert(parameter, own.fresh_constant(name, pool.sort(parameter).clone()));
            }
        }
        let plain = own.import(pool, formula, &mut copies);
        plain.map_or_else(|| infix::line(pool, formula), |plain| infix::line(&own, plain))
    }

    fn predicate(&self, name: &str) -> String {
        name.into()
    }

    fn argument(&self, parameter: Term, value: &Value) -> Option<(String, String)> {
        Some((self.0.names.get(&parameter)?.clone(), infix::value_text(value)))
    }
}

fn details(source: &HornSource, places: &Places) -> HornDetails {
    let predicate = |predicate: &Predicate| HornPredicate {
        name: predicate.name.clone(),
        parameters: predicate.parameters.iter().map(|it| source.names[it].clone()).collect(),
        definition: None,
    };
    let clause = |(clause, &span): (&Clause, _)| HornClause {
        place: places.of(span),
        body: clause.body.iter().map(|premise| premise.predicate).collect(),
        head: clause.head.as_ref().map(|head| head.predicate),
    };
    HornDetails {
        predicates: source.system.predicates.iter().map(predicate).collect(),
        clauses: source.system.clauses.iter().zip(&source.places).map(clause).collect(),
        statistics: None,
    }
}

/// As a `define-fun`, and in infix.
fn definition(
    pool: &Pool,
    source: &HornSource,
    predicate: &Predicate,
    formula: Term,
) -> Option<(String, String)> {
    // In a pool of their own the parameters can have their plain names.
    let (mut own, mut copies, mut parameters) =
        (pool.with_same_sorts(), TermMap::default(), Vec::new());
    for &parameter in &predicate.parameters {
        let (name, sort) = (&source.names[&parameter], pool.sort(parameter));
        let copy = *copies.entry(parameter).or_insert(own.fresh_constant(name, sort.clone()));
        parameters.push(format!("({} {sort})", term_text(&own, copy)));
    }
    let formula = own.import(pool, formula, &mut copies)?;
    let (name, parameters) = (quoted(&predicate.name), parameters.join(" "));
    let command = format!("(define-fun {name} ({parameters}) Bool {})\n", term_text(&own, formula));
    Some((command, display::formula(&own, formula)))
}

/// In the order of their names. Two quantifiers of one clause may bind the same, which then gets a prime.
pub fn named_constants(pool: &Pool, source: &HornSource, clause: &Clause) -> Vec<(String, Term)> {
    let (mut constants, mut taken) = (pool.constants(&clause.terms()), HashSet::new());
    constants.sort_by_key(|constant| &source.names[constant]);
    let named = |constant: Term| {
        let mut name = source.names[&constant].clone();
        while !taken.insert(name.clone()) {
            name.push('\'');
        }
        (name, constant)
    };
    constants.into_iter().map(named).collect()
}

pub fn steps(pool: &Pool, source: &HornSource, derived: &Checked<Derived>) -> Vec<Step> {
    let step = |(position, (inference, tuple)): (usize, (&Inference, &Tuple))| {
        let clause = &source.system.clauses[inference.clause];
        let (mut model, mut values) = (Evaluator::new(&inference.values), NamedValues::new());
        for (name, constant) in named_constants(pool, source, clause) {
            values.extend(model.value(pool, constant).map(|value| (name, value.to_string())));
        }
        let leap = derived.leaps.get(&position).and_then(|it| leaps::stored(pool, source, it));
        let name = clause.head.as_ref().map(|head| &source.system.predicates[head.predicate].name);
        let arguments: Vec<String> = tuple.iter().map(infix::value_text).collect();
        let fact = match name {
            None => "false".into(),
            Some(name) if arguments.is_empty() => name.clone(),
            Some(name) => format!("{name}({})", arguments.join(", ")),
        };
        let (clause, premises) = (inference.clause, inference.premises.clone());
        Step {
            values,
            inference: Some(HornInference { fact, clause, premises, leap }),
            ..Step::default()
        }
    };
    derived.derivation.0.iter().zip(&derived.tuples).enumerate().map(step).collect()
}

fn statistics(counts: Statistics) -> PdrStatistics {
    PdrStatistics {
        obligations_made: counts.obligations_made,
        obligations_shared: counts.obligations_shared,
        obligations_cancelled: counts.obligations_cancelled,
        lemmas_learned: counts.lemmas_learned,
        lemmas_dropped: counts.lemmas_dropped,
    }
}
