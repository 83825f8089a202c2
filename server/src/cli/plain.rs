//! The subcommand of each job that needs none of its own: one file, and its options as flags.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{ArgMatches, Args, FromArgMatches, Subcommand};
use entail_api::{Job, Source, Task};

use super::jobs::{CommonFlags, JobCommand};

pub struct Command {
    task: Task,
    rest: Rest,
}

#[derive(Args)]
struct Rest {
    /// The input; - reads standard input
    file: PathBuf,
    #[command(flatten)]
    flags: CommonFlags,
}

macro_rules! flags {
    ($($module:ident: $job:ident($request:ident) -> $answer:ident,)*) => {
        fn with_options(job: Job, command: clap::Command) -> clap::Command {
            match job {
                $(Job::$job => entail_api::$request::augment_args(command),)*
            }
        }

        fn task(job: Job, given: &ArgMatches) -> Result<Task, clap::Error> {
            match job {
                $(Job::$job => FromArgMatches::from_arg_matches(given).map(Task::$job),)*
            }
        }
    };
}

entail_api::with_jobs!(flags);

impl Command {
    pub fn run(self) -> ExitCode {
        self.rest.flags.run(self.task, &[(Source::Input, self.rest.file)])
    }
}

impl Subcommand for Command {
    fn augment_subcommands(program: clap::Command) -> clap::Command {
        let command = |&job: &Job| {
            Rest::augment_args(with_options(job, clap::Command::new(job.name())))
                .about(job.summary())
        };
        program.subcommands(
            Job::ALL.iter().filter(|job| Self::has_subcommand(job.name())).map(command),
        )
    }

    fn augment_subcommands_for_update(program: clap::Command) -> clap::Command {
        Self::augment_subcommands(program)
    }

    fn has_subcommand(name: &str) -> bool {
        Job::from_name(name).is_some() && !JobCommand::has_subcommand(name)
    }
}

impl FromArgMatches for Command {
    fn from_arg_matches(all: &ArgMatches) -> Result<Command, clap::Error> {
        let chosen =
            all.subcommand().and_then(|(name, given)| Some((Job::from_name(name)?, given)));
        let (job, given) = chosen.ok_or_else(|| clap::Error::new(ErrorKind::InvalidSubcommand))?;
        Ok(Command { task: task(job, given)?, rest: Rest::from_arg_matches(given)? })
    }

    fn update_from_arg_matches(&mut self, all: &ArgMatches) -> Result<(), clap::Error> {
        Command::from_arg_matches(all).map(|command| *self = command)
    }
}
