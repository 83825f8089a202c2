//! A request's texts as its readers get them.

use std::borrow::Cow;

use entail_logic::pasted::{self, Lexis};

use crate::{ExerciseRequest, Failure, Job, Language, Request, Source};

impl Request {
    /// With spaces in place of code fences and line numbers, so that every place stays.
    pub fn unwrapped(&self) -> Request {
        let mut request = self.clone();
        for (source, text) in self.pasted_texts() {
            if let Cow::Owned(unwrapped) = pasted::unwrapped(text) {
                request.set_text(source, unwrapped);
            }
        }
        let task = request.get_mut::<ExerciseRequest>();
        for answer in task.into_iter().flat_map(|task| &mut task.exercise.answers) {
            *answer = pasted::unwrapped(answer).into_owned();
        }
        request
    }

    /// [`Request::unwrapped`], unless a text has a fault that came of pasting or saving it.
    pub fn readable(&self) -> Result<Request, Failure> {
        let request = self.unwrapped();
        for (source, text) in request.pasted_texts() {
            let lexis = match self.language.unwrap_or_else(|| self.task.language_of(text)) {
                Language::Smtlib => Lexis::SmtLib,
                Language::Lustre => Lexis::Lustre,
                Language::C | Language::Python | Language::Viper => Lexis::C,
                _ => Lexis::Infix,
            };
            pasted::check(text, lexis).map_err(|fault| Failure::at(source, fault.locate(text)))?;
        }
        Ok(request)
    }

    /// A trimmed file keeps every byte outside its formulas.
    fn pasted_texts(&self) -> impl Iterator<Item = (Source, &str)> {
        let sources = Source::ALL.iter().filter(|_| self.job() != Job::Trim);
        sources.filter_map(|&source| Some((source, self.text(source)?)))
    }
}
