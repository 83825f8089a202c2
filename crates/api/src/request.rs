//! What a user asks for.

use std::any::Any;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Job, JobRequest, Source, Task, limits};

#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub input: String,
    /// In seconds.
    pub timeout: Option<f64>,
    /// Told from the text when absent.
    pub language: Option<Language>,
    pub task: Task,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Language {
    Smtlib,
    Infix,
    Lustre,
    C,
    Viper,
    Python,
}

impl Language {
    /// The name in requests and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Language::Smtlib => "smtlib",
            Language::Infix => "infix",
            Language::Lustre => "lustre",
            Language::C => "c",
            Language::Viper => "viper",
            Language::Python => "python",
        }
    }
}

impl Request {
    /// With the job's defaults.
    pub fn new(job: Job, input: impl Into<String>) -> Request {
        Request::of(Task::new(job), input)
    }

    pub fn of(task: impl Into<Task>, input: impl Into<String>) -> Request {
        Request { input: input.into(), timeout: None, language: None, task: task.into() }
    }

    pub fn job(&self) -> Job {
        self.task.job()
    }

    /// `None` for another job.
    pub fn get<T: JobRequest>(&self) -> Option<&T> {
        (&*self.task as &dyn Any).downcast_ref()
    }

    pub fn get_mut<T: JobRequest>(&mut self) -> Option<&mut T> {
        (&mut *self.task as &mut dyn Any).downcast_mut()
    }

    pub fn time_limit(&self) -> Duration {
        let seconds = self.timeout.unwrap_or(limits::DEFAULT_TIMEOUT_S);
        Duration::try_from_secs_f64(seconds).unwrap_or_default()
    }

    pub fn input_language(&self) -> Language {
        self.language.unwrap_or_else(|| self.task.language_of(&self.input))
    }

    pub fn strategy_name(&self) -> &str {
        let default = || self.job().strategies().first().map_or("", |it| it.name);
        self.task.strategy().unwrap_or_else(default)
    }

    /// The text that a failure's line and column point into.
    pub fn text(&self, source: Source) -> Option<&str> {
        if source == Source::Input { Some(&self.input) } else { self.task.text(source) }
    }

    /// Does nothing if the job takes no such text.
    pub fn set_text(&mut self, source: Source, text: String) {
        if source == Source::Input {
            self.input = text;
        } else if let Some(place) = self.task.text_mut(source) {
            *place = text;
        }
    }

    pub fn bytes(&self) -> usize {
        let headers = self.task.headers().iter().flat_map(|it| [&*it.name, &*it.text]);
        let texts = Source::ALL.iter().filter_map(|&source| self.text(source));
        texts.chain(headers).map(str::len).sum()
    }
}

/// Reads a variant by the name that it has in requests.
pub fn by_name<T: for<'de> Deserialize<'de>>(name: &str) -> Result<T, serde::de::value::Error> {
    T::deserialize(serde::de::value::StrDeserializer::new(name))
}
