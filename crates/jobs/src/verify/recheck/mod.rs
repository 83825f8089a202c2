//! Holds the recorded evidence of `verify` against the program.

mod horn;
mod lustre;

use entail_api::{Language, Misfit, Property, Request, Safety, VerifyAnswer};

pub(super) use self::lustre::failing_run;
use super::c;
use crate::replay::{Doubt, Examiner};

/// `fresh` is the certificate of a new run.
pub(crate) fn recheck(
    examiner: &mut Examiner,
    request: &Request,
    answer: &VerifyAnswer,
    fresh: Option<&str>,
) -> Result<(), Doubt> {
    let answer = &answer.unpacked().map_err(|misfit| match misfit {
        Misfit::Outside => Doubt::refuted("its parts do not fit together"),
        Misfit::TooLarge => Doubt::Open("its parts are too large to be put together".into()),
    })?;
    let language = request.input_language();
    let derived = VerifyAnswer::new(language, answer.properties.clone(), None);
    let is_horn = language == Language::Smtlib;
    let is_consistent = (answer.language, answer.verdict) == (language, derived.verdict)
        && (answer.horn.is_some(), answer.c.is_some()) == (is_horn, language == Language::C)
        && answer.inputs == derived.inputs
        && (is_horn || answer.trace == derived.trace);
    Doubt::unless(is_consistent, "the verdict or the trace is not that of the properties")?;
    let is_explained = |it: &Property| {
        let has_failure = it.trace.is_some() && language == Language::C;
        it.failure.is_some() == has_failure && (it.verdict == Safety::Unsafe || it.trace.is_none())
    };
    Doubt::unless(
        answer.properties.iter().all(is_explained)
            && (answer.verdict == Safety::Unsafe || answer.trace.is_none()),
        "it has a trace that belongs to no failure",
    )?;
    match language {
        Language::Smtlib => return horn::recheck(examiner, &request.input, answer),
        Language::C => c::recheck(examiner, request, answer)?,
        _ => lustre::recheck(examiner, &request.input, answer)?,
    }
    let script = answer.certificate.as_deref();
    let any_safe = answer.properties.iter().any(|property| property.verdict == Safety::Safe);
    // One that equals the new run's has just been checked there.
    if (any_safe && script.is_none()) || (script.is_some() && script != fresh) {
        let checked = examiner.certificate_like(script, fresh);
        examiner.record("the certificate", checked);
    }
    Ok(())
}

pub(crate) fn subject_of(index: usize, property: &Property) -> String {
    format!("property {} ({})", index + 1, property.name)
}
