//! What is wrong with a request, as far as that shows without reading its texts.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::{Failure, Job, Language, Request, limits};

impl Request {
    pub fn validate(&self) -> Result<(), Failure> {
        let (job, mebibytes, most) = (self.job(), limits::INPUT_BYTES >> 20, limits::MAX_TIMEOUT_S);
        if self.bytes() > limits::INPUT_BYTES {
            return Err(Failure::input(format!("the input is larger than {mebibytes} MiB")));
        }
        if self.timeout.is_some_and(|seconds| !(seconds > 0.0 && seconds <= most)) {
            return Err(Failure::input(format!(
                "the timeout must be above 0 and at most {most} s"
            )));
        }
        let program = match self.language.filter(|it| !job.about().programs.contains(it)) {
            Some(Language::Lustre) => Some(("Lustre", Job::Verify)),
            Some(Language::C) => Some(("C", Job::Verify)),
            Some(Language::Viper) => Some(("Viper", Job::Sequences)),
            Some(Language::Python) => Some(("Python", Job::Simplify)),
            _ => None,
        };
        if let Some((language, reader)) = program {
            let (job, reader) = (job.name(), reader.name());
            return Err(Failure::input(format!("{job} does not read {language}; `{reader}` does")));
        }
        self.task.validate(self)?;
        let known: Vec<&str> = job.strategies().iter().map(|it| it.name).collect();
        let Some(name) = self.task.strategy().filter(|it| !known.contains(it)) else {
            return Ok(());
        };
        let (noun, known) = (job.about().strategy_nouns.0, known.join(", "));
        Err(Failure::input(format!("unknown {noun} `{name}`; choose one of {known}")))
    }
}

/// Fails with the first reason whose condition is met.
pub(crate) fn refuse(mistakes: &[(bool, &str)]) -> Result<(), Failure> {
    mistakes
        .iter()
        .find(|(is_made, _)| *is_made)
        .map_or(Ok(()), |(_, why)| Err(Failure::input(*why)))
}

pub(crate) fn within<N: Copy + Default + PartialOrd + Display>(
    name: &str,
    given: Option<N>,
    allowed: RangeInclusive<N>,
) -> Result<(), Failure> {
    let (least, most) = (*allowed.start(), *allowed.end());
    let from = if least == N::default() { "at most".into() } else { format!("{least} to") };
    let is_outside = given.is_some_and(|it| !allowed.contains(&it));
    refuse(&[(is_outside, &format!("`{name}` must be {from} {most}"))])
}
