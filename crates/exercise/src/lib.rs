//! `exercise`: grades answers, or, without any, makes sure that there is a correct one.
//!
//! A solution that is found here stays here: it reaches no result, note, stage or error.

mod c;
mod claims;
mod lustre;
mod shorter;

use entail_api::{
    Answer, ExerciseAnswer, ExerciseBlank, ExerciseGrade, ExerciseKind, ExerciseRequest, Failure,
    Language, Request, Source,
};
use entail_check::Confirmers;
use entail_logic::Diagnostic;
use entail_present::counted;

use entail_work::Work;

pub fn run(work: &mut Work, request: &Request, task: &ExerciseRequest) -> Result<Answer, Failure> {
    let (text, exercise, options) = (&request.input, &task.exercise, &task.program());
    let language = request.input_language();
    let is_c = (exercise.kind, language) == (ExerciseKind::Invariant, Language::C);
    if !is_c && options.has_c_options() {
        return Err(Failure::input("`data_model`, `checks` and `headers` are for C alone"));
    }
    let answers = &exercise.answers;
    work.stage(if answers.is_empty() { "Looking for a solution" } else { "Checking your answer" });
    let answer = match (exercise.kind, language) {
        (ExerciseKind::Shorter, _) => shorter::run(work, request, exercise),
        (_, Language::C) => c::run(work, text, options, answers),
        (_, Language::Lustre) => lustre::run(work, text, answers),
        _ => Err(Failure::input("an invariant can be asked for a C or a Lustre program only")),
    };
    // Without answers, the solution that was graded is not shown.
    if answer.as_ref().is_ok_and(|it| it.certificate.is_none()) {
        work.confirmed_by(Confirmers::Nobody);
    }
    answer.map(Answer::Exercise)
}

fn expect_answers(answers: &[String], blanks: &[ExerciseBlank]) -> Result<(), Failure> {
    if answers.len() == blanks.len() {
        return Ok(());
    }
    let (wanted, given) = (counted(blanks.len(), "answer"), answers.len());
    Err(Failure::input(format!("this exercise takes {wanted}, not {given}")))
}

fn unreadable(mut blanks: Vec<ExerciseBlank>, index: usize, error: Diagnostic) -> ExerciseAnswer {
    blanks[index].error = Some(Failure { source: None, ..Failure::at(Source::Input, error) });
    ExerciseAnswer { grade: ExerciseGrade::Unreadable, blanks, ..ExerciseAnswer::default() }
}

fn unsolvable(why: &str) -> Failure {
    Failure::input(format!("this makes no exercise: {why}"))
}

fn none_found(language: &str) -> Failure {
    let why = format!("Entail found no invariant that can be written in {language} and proves it");
    let hint = "try a longer time limit, or a program that keeps its state in plain variables";
    Failure { hint: Some(hint.into()), ..unsolvable(&why) }
}
