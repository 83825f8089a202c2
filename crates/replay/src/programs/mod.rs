//! Holds the recorded evidence of `verify` against the program.

mod c;
mod contracts;
mod horn;
mod lustre;

use std::collections::HashSet;

use entail_api::{
    Language, Misfit, Property, PropertyQuestion, Request, Safety, VerifyAnswer, Witness,
};
use entail_check::Script;
use entail_verify::witness::RELEASE;

use crate::{Doubt, Examiner};

/// What a result's witnesses have proved anew.
#[derive(Default)]
struct Proved {
    /// Positions among the result's properties.
    properties: HashSet<usize>,
    scripts: Vec<Script>,
    /// Whether the checker may have written other scripts for the same witnesses.
    may_differ: bool,
    /// About the first witness that failed.
    doubt: Option<Doubt>,
}

impl Proved {
    /// A witness of another release may be right for that release's encoding.
    fn doubt(&mut self, witness: &Witness, doubt: Doubt) {
        self.doubt.get_or_insert(match doubt {
            Doubt::Refuted(why) if witness.release != RELEASE => Doubt::Open(why),
            doubt => doubt,
        });
    }
}

pub(crate) fn recheck(
    examiner: &mut Examiner,
    request: &Request,
    answer: &VerifyAnswer,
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
    let is_fitting = |it: &Property| match it.question() {
        PropertyQuestion::Invariance => it.example.is_none() && it.conflict.is_empty(),
        PropertyQuestion::Reachability => language == Language::Lustre && it.trace.is_none(),
        PropertyQuestion::Realizability => language == Language::Lustre && it.example.is_none(),
    };
    Doubt::unless(
        answer.properties.iter().all(is_fitting),
        "a property has another kind's evidence",
    )?;
    let proved = match language {
        Language::Smtlib => return horn::recheck(examiner, &request.input, answer),
        Language::C => c::recheck(examiner, request, answer)?,
        _ => lustre::recheck(examiner, request, answer)?,
    };
    let is_proved = |it: &Property| it.verdict == Safety::Safe && needs_proof(it);
    let needs_certificate =
        answer.verdict == Safety::Safe || answer.properties.iter().any(is_proved);
    for (index, property) in answer.properties.iter().enumerate().filter(|it| needs_proof(it.1)) {
        let checked = match proved.properties.contains(&index) {
            true => Ok("its witness was checked against the program"),
            false => Err(proved.doubt.clone().unwrap_or(Doubt::Open("it has no witness".into()))),
        };
        examiner.record(subject_of(index, property), checked);
    }
    if needs_certificate || answer.certificate.is_some() {
        let is_tied =
            proved.doubt.is_none() && answer.witnesses.iter().all(|it| it.release == RELEASE);
        let rebuilt = Script::joined(&proved.scripts).filter(|_| is_tied);
        let script = answer.certificate.as_deref();
        let mut checked = examiner.certificate_like(script, rebuilt.as_ref());
        if proved.may_differ && checked.is_err() {
            let other = Doubt::Open("it is not the one that the witnesses give now".into());
            checked = examiner.certificate_like(script, None).and(Err(other));
        }
        examiner.record("the certificate", checked);
    }
    Ok(())
}

/// The other verdicts rest on a run.
fn needs_proof(property: &Property) -> bool {
    match property.question() {
        PropertyQuestion::Invariance => property.verdict == Safety::Safe,
        PropertyQuestion::Reachability => property.verdict == Safety::Unsafe,
        PropertyQuestion::Realizability => property.verdict != Safety::Unknown,
    }
}

pub(crate) fn subject_of(index: usize, property: &Property) -> String {
    format!("property {} ({})", index + 1, property.name)
}
