//! A request's texts as its readers get them.

use std::borrow::Cow;

use entail_logic::pasted::{self, Lexis};
use entail_logic::{Diagnostic, Notation};

use crate::{ExerciseKind, Failure, Job, Language, Request, Source};

impl Request {
    /// With spaces in place of code fences and line numbers, so that every place stays.
    pub fn unwrapped(&self) -> Request {
        let mut request = self.clone();
        // A trimmed file keeps every byte outside its formulas.
        let input = (self.job != Job::Trim).then_some(&mut request.input);
        let answers = request.exercise.iter_mut().flat_map(|exercise| &mut exercise.answers);
        let others = request.other.iter_mut().chain(&mut request.predicates);
        for text in input.into_iter().chain(others).chain(answers) {
            if let Cow::Owned(unwrapped) = pasted::unwrapped(text) {
                *text = unwrapped;
            }
        }
        request
    }

    /// [`Request::unwrapped`], unless a text has a fault that came of pasting or saving it.
    pub fn readable(&self) -> Result<Request, Failure> {
        let request = self.unwrapped();
        for &source in Source::ALL.iter().filter(|_| self.job != Job::Trim) {
            let text = request.text(source).unwrap_or_default();
            pasted::check(text, request.lexis(text)).map_err(|fault| {
                let Diagnostic { message, hint, line, column, length } = fault.locate(text);
                let (line, column, length) = (Some(line), Some(column), Some(length));
                Failure {
                    line,
                    column,
                    length,
                    source: Some(source),
                    hint,
                    ..Failure::input(message)
                }
            })?;
        }
        Ok(request)
    }

    fn lexis(&self, text: &str) -> Lexis {
        let asks_invariant =
            self.exercise.as_ref().is_some_and(|it| it.kind == ExerciseKind::Invariant);
        let language = self.options.language.unwrap_or_else(|| match self.job {
            Job::Solve => Language::Smtlib,
            Job::Sequences => Language::of_sequences(text),
            Job::Explain if self.explains_lustre() => Language::Lustre,
            job if job == Job::Verify || asks_invariant => Language::of_program(text),
            _ if Notation::of(text) == Notation::SmtLib => Language::Smtlib,
            _ => Language::Infix,
        });
        match language {
            Language::Smtlib => Lexis::SmtLib,
            Language::Lustre => Lexis::Lustre,
            Language::C | Language::Viper => Lexis::C,
            _ => Lexis::Infix,
        }
    }
}
