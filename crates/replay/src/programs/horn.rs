//! Puts recorded definitions into the clauses, or follows a recorded derivation through them.

use entail_api::{HornInference, Safety, Step, VerifyAnswer};
use entail_check::derivation;
use entail_logic::smtlib::{Syntax, declaration, quoted, read_value_in};
use entail_logic::{Model, Pool, Term, TermMap, read_formula};
use entail_systems::{
    Folds, HornSource, Inference, LongDerivation, Predicate, Solution, read_horn,
};

use super::subject_of;
use crate::{Checked, Doubt, Examiner};
use entail_verify::horn::{named_constants, steps};
use entail_verify::leaps;

pub(super) fn recheck(
    examiner: &mut Examiner,
    text: &str,
    answer: &VerifyAnswer,
) -> Result<(), Doubt> {
    let source = read_horn(&mut examiner.pool, text)
        .map_err(|error| Doubt::unreadable("the input", &error.message))?;
    let [query] = &answer.properties[..] else {
        return Err(Doubt::refuted("the input has other properties"));
    };
    Doubt::unless(query.name == "query", "the input has other properties")?;
    let checked = match query.verdict {
        Safety::Safe => solves(examiner, &source, answer),
        Safety::Unsafe => derives(examiner, &source, answer),
        Safety::Unknown => return Ok(()),
    };
    examiner.record(subject_of(0, query), checked);
    Ok(())
}

fn solves(examiner: &mut Examiner, source: &HornSource, answer: &VerifyAnswer) -> Checked {
    let model = answer.model.as_deref().ok_or_else(|| Doubt::refuted("the model is missing"))?;
    let pool = &mut examiner.pool;
    // A recursive function must be one of the folds, whose equations the checker knows.
    let (folds, mut model, mut declared) = (Folds::of(pool, &source.system), model, String::new());
    for fold in folds.all() {
        if let Some(rest) = model.strip_prefix(&folds.command(pool, fold)) {
            declared += &declaration(pool, fold.symbol);
            model = rest;
        }
    }
    let only_defines = Syntax::parse(model)
        .is_ok_and(|syntax| syntax.top_level().all(|command| command.head() == Some("define-fun")));
    Doubt::unless(only_defines, "the model is no list of definitions")?;
    let model = declared + model;
    let definitions = source.system.predicates.iter().map(|it| definition(pool, &model, it));
    let solution = Solution(definitions.collect::<Result<_, _>>()?);
    let mut used = folds.used(pool, &solution.0).into_iter();
    let is_whole = used.all(|it| model.contains(&declaration(pool, it.symbol)));
    Doubt::unless(is_whole, "the model lacks the definition of a fold")?;
    let proved = examiner.check("the model breaks a clause", |it, pool| {
        it.solution(pool, &source.system, solution)
    })?;
    let rebuilt = proved.certificate().script(&mut examiner.pool);
    let checked = examiner.certificate_like(answer.certificate.as_deref(), Some(&rebuilt));
    examiner.record("the certificate", checked);
    Ok("each clause was proved anew with the model's definitions put in")
}

/// Over the predicate's parameters.
fn definition(pool: &mut Pool, model: &str, predicate: &Predicate) -> Result<Term, Doubt> {
    let (mut script, mut arguments) = (model.to_string(), String::new());
    let mut parameters = TermMap::default();
    for &parameter in &predicate.parameters {
        let sort = pool.sort(parameter).clone();
        let symbol = pool.fresh_symbol("replayed argument", &[], sort.clone());
        parameters.insert(pool.variable(symbol), parameter);
        let name = quoted(pool.name(symbol));
        script += &format!("\n(declare-const {name} {sort})");
        arguments += &format!(" {name}");
    }
    let name = quoted(&predicate.name);
    let call = if arguments.is_empty() { name.into() } else { format!("({name}{arguments})") };
    let read = read_formula(pool, &format!("{script}\n(assert {call})"))
        .map_err(|error| Doubt::unreadable("the model", &error.message))?;
    Ok(pool.substitute(read.term, &mut parameters))
}

fn derives(examiner: &mut Examiner, source: &HornSource, answer: &VerifyAnswer) -> Checked {
    let trace = answer.trace.as_deref().unwrap_or_default();
    let long = recorded(&mut examiner.pool, source, trace)
        .ok_or_else(|| Doubt::refuted("a step does not fit its clause"))?;
    let derived = match long.leaps.is_empty() {
        true => derivation(&examiner.pool, &source.system, long.derivation).map_err(Doubt::Refuted),
        false => examiner.check("its steps and their rounds are no derivation", |it, pool| {
            it.long_derivation(pool, &source.system, long)
        }),
    }?;
    Doubt::unless(
        steps(&examiner.pool, source, &derived) == trace,
        "the steps derive other facts than they say",
    )?;
    if derived.leaps.is_empty() {
        return Ok("its derivation was evaluated on the clauses");
    }
    let rebuilt = derived.certificate().script(&mut examiner.pool);
    let checked = examiner.certificate_like(answer.certificate.as_deref(), Some(&rebuilt));
    examiner.record("the certificate", checked);
    Ok("its derivation was evaluated on the clauses, and its closed forms were proved anew")
}

fn recorded(pool: &mut Pool, source: &HornSource, trace: &[Step]) -> Option<LongDerivation> {
    let mut long = LongDerivation::default();
    for (position, step) in trace.iter().enumerate() {
        let HornInference { clause, premises, leap, .. } = step.inference.clone()?;
        let mut values = Model::default();
        for (name, constant) in named_constants(pool, source, source.system.clauses.get(clause)?) {
            let value = read_value_in(pool, step.values.get(&name)?);
            values.set(
                pool.as_variable(constant)?,
                value.filter(|it| it.sort() == *pool.sort(constant))?,
            );
        }
        long.derivation.0.push(Inference { clause, premises, values });
        if let Some(leap) = leap {
            long.leaps.insert(position, leaps::read(pool, source, &leap)?);
        }
    }
    Some(long)
}
