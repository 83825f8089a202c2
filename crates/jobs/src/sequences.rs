//! `sequences`: reads a script or claims, and runs them under the encodings that are asked for.

use entail_api::{Answer, Failure, Language, Request, SequenceEncoding, SequencesRequest, Source};
use entail_logic::Fault;
use entail_sequences::{Settings, doubts, study};

use crate::Work;
use entail_work::pacing::Pacing;
use verify::doubts::warn;

pub(crate) fn run(
    work: &mut Work,
    request: &Request,
    options: &SequencesRequest,
) -> Result<Answer, Failure> {
    let (text, language) = (&request.input, request.input_language());
    let bad_input = |fault: Fault| Failure::at(Source::Input, fault.locate(text));

    let script = match language {
        Language::Smtlib => entail_viper::read_script(text).map_err(bad_input)?,
        Language::Viper => entail_viper::read_claims(text).map_err(bad_input)?,
        _ => return Err(Failure::input("sequences reads SMT-LIB and Viper's notation")),
    };
    script.notes.iter().for_each(|note| work.note(note));
    warn(work, text, script.warnings.iter().cloned());
    let pacing = Pacing::new(&work.budget);

    let asked = request.strategy_name();
    let is_asked = |encoding: &SequenceEncoding| asked == "auto" || asked == encoding.name();
    let repeats = options.repeats.unwrap_or(0).into();
    let settings = Settings {
        language,
        encodings: SequenceEncoding::ALL.into_iter().filter(is_asked).collect(),
        // Repeats are compared with the first run, so it must be as undisturbed as they are.
        measure: options.measure || repeats > 0,
        repeats,
    };
    let offer = |answer| work.offer(Answer::Sequences(answer));
    let answer = study(&script, text, &settings, &work.budget, &|stage| work.stage(stage), &offer)
        .map_err(bad_input)?;
    // In a script, `unsat` is an answer like any other. Only a claim can be empty.
    if language == Language::Viper {
        work.offer(Answer::Sequences(answer.clone()));
        let found = doubts(&script, text, &answer, &|| pacing.for_doubting(&work.budget));
        warn(work, text, found);
    }
    Ok(Answer::Sequences(answer))
}
