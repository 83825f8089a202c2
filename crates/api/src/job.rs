//! What all jobs have in common, and the enums that the table of jobs gives.

use std::any::Any;
use std::ops::{Deref, DerefMut};

use entail_logic::Notation;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{CHeader, Failure, Language, Request, Source};

/// What holds for a job whatever is asked. Each request type has one, as `ABOUT`.
pub struct About {
    /// In requests and on the command line.
    pub name: &'static str,
    pub summary: &'static str,
    /// The default comes first. Empty for a job that has only one way.
    pub strategies: &'static [Strategy],
    /// What they are called, one and many. The first is also the option that picks one.
    pub strategy_nouns: (&'static str, &'static str),
    /// The languages whose programs, or whose conditions, it reads.
    pub programs: &'static [Language],
}

/// One way to do a job, as users choose it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Strategy {
    pub name: &'static str,
    pub summary: &'static str,
}

/// The strategy that spends the operator's budget.
pub const LANGUAGE_MODEL: &str = "llm";

/// What is asked of one job besides its input. The fields are its options and its flags.
pub trait JobRequest: Any {
    /// What is wrong with it, as far as that shows without reading its texts.
    fn validate(&self, _whole: &Request) -> Result<(), Failure> {
        Ok(())
    }

    /// That of a text for which the request names none.
    fn language_of(&self, text: &str) -> Language {
        Language::of_formula(text)
    }

    fn strategy(&self) -> Option<&str> {
        None
    }

    /// Options that only another strategy takes go with it.
    fn set_strategy(&mut self, _name: Option<String>) {}

    /// A text besides the input.
    fn text(&self, _source: Source) -> Option<&str> {
        None
    }

    /// An empty one is made if the job can take it.
    fn text_mut(&mut self, _source: Source) -> Option<&mut String> {
        None
    }

    fn headers(&self) -> &[CHeader] {
        &[]
    }

    fn headers_mut(&mut self) -> Option<&mut Vec<CHeader>> {
        None
    }
}

macro_rules! enums {
    ($($module:ident: $job:ident($request:ident) -> $answer:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
        #[serde(rename_all = "snake_case")]
        pub enum Job {
            $($job,)*
        }

        /// A job with its own request.
        #[derive(Clone, Debug, PartialEq, Serialize)]
        #[serde(untagged)]
        pub enum Task {
            $($job(crate::$request),)*
        }

        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
        #[serde(tag = "job", rename_all = "snake_case")]
        #[allow(clippy::large_enum_variant, reason = "a report is boxed as a whole")]
        pub enum Answer {
            $($job(crate::$answer),)*
        }

        impl Job {
            pub const ALL: &[Job] = &[$(Job::$job,)*];

            pub fn about(self) -> &'static About {
                match self {
                    $(Job::$job => &crate::$request::ABOUT,)*
                }
            }
        }

        impl Task {
            pub fn new(job: Job) -> Task {
                match job {
                    $(Job::$job => Task::$job(Default::default()),)*
                }
            }

            pub fn job(&self) -> Job {
                match self {
                    $(Task::$job(_) => Job::$job,)*
                }
            }

            pub(crate) fn read(job: Job, options: &Value) -> serde_json::Result<Task> {
                match job {
                    $(Job::$job => Deserialize::deserialize(options).map(Task::$job),)*
                }
            }
        }

        impl Deref for Task {
            type Target = dyn JobRequest;

            fn deref(&self) -> &dyn JobRequest {
                match self {
                    $(Task::$job(request) => request,)*
                }
            }
        }

        impl DerefMut for Task {
            fn deref_mut(&mut self) -> &mut dyn JobRequest {
                match self {
                    $(Task::$job(request) => request,)*
                }
            }
        }

        $(impl From<crate::$request> for Task {
            fn from(request: crate::$request) -> Task {
                Task::$job(request)
            }
        })*
    };
}

with_jobs!(enums);

impl About {
    pub(crate) const fn new(name: &'static str, summary: &'static str) -> About {
        let strategy_nouns = ("strategy", "strategies");
        About { name, summary, strategies: &[], strategy_nouns, programs: &[] }
    }
}

impl Strategy {
    pub(crate) const fn new(name: &'static str, summary: &'static str) -> Strategy {
        Strategy { name, summary }
    }
}

impl Language {
    pub fn of_formula(text: &str) -> Language {
        match Notation::of(text) {
            Notation::SmtLib => Language::Smtlib,
            _ => Language::Infix,
        }
    }
}

impl Job {
    pub fn name(self) -> &'static str {
        self.about().name
    }

    pub fn from_name(name: &str) -> Option<Job> {
        Job::ALL.iter().copied().find(|job| job.name() == name)
    }

    pub fn summary(self) -> &'static str {
        self.about().summary
    }

    pub fn strategies(self) -> &'static [Strategy] {
        self.about().strategies
    }

    /// Those that a comparison runs. A language model is asked only by name.
    pub fn compared_strategies(self) -> impl Iterator<Item = &'static Strategy> {
        self.strategies().iter().filter(|strategy| strategy.name != LANGUAGE_MODEL)
    }

    /// Reads the flag that picks one.
    #[cfg(feature = "clap")]
    pub(crate) fn strategy_parser(self) -> clap::builder::PossibleValuesParser {
        let value = |it: &Strategy| clap::builder::PossibleValue::new(it.name).help(it.summary);
        self.strategies().iter().map(value).into()
    }
}
