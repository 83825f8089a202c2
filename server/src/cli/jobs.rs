//! The jobs' subcommands that take more than one file and their options, and the flags of all.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use entail_api::{Failure, ImpliesRequest, Job, Language, Outcome, Request, Source, Task, by_name};

use super::asking::{Asker, Place};
use super::exercise::ExerciseCommand;

use super::files::{self, Files};
use super::mpa::Mpa;
use super::print;
use super::sequences::Sequences;
use super::simplify::Simplify;
use super::verify::Verify;
use crate::cluster::{self, Remote};
use crate::worker::{Host, MemoryCap};

#[derive(clap::Subcommand)]
pub enum JobCommand {
    #[command(about = Job::Simplify.summary())]
    Simplify(Simplify),
    #[command(about = Job::Implies.summary())]
    Implies {
        /// Formula A; - reads standard input
        file_a: PathBuf,
        /// Formula B; - reads standard input
        file_b: PathBuf,
        #[command(flatten)]
        options: ImpliesRequest,
        #[command(flatten)]
        flags: CommonFlags,
    },
    #[command(about = Job::Mpa.summary())]
    Mpa(Mpa),
    #[command(about = Job::Verify.summary())]
    Verify(Verify),
    #[command(about = Job::Sequences.summary())]
    Sequences(Sequences),
    #[command(about = Job::Exercise.summary())]
    Exercise(ExerciseCommand),
    #[command(about = Job::Trim.summary())]
    Trim(crate::trim::Command),
}

#[derive(clap::Args)]
#[command(mut_arg("mebibytes", |memory| memory.conflicts_with("nats")))]
pub struct CommonFlags {
    /// Print the result object alone
    #[arg(long)]
    pub(super) json: bool,
    /// The time limit [default: 10]
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    timeout: Option<f64>,
    /// smtlib, infix, lustre, c, python or viper [default: told from the extension, else from the text]
    #[arg(long, value_parser = by_name::<Language>)]
    language: Option<Language>,
    #[command(flatten)]
    memory: MemoryCap,
    #[command(flatten)]
    broker: cluster::Settings,
}

impl JobCommand {
    pub fn run(self) -> ExitCode {
        use Source::{Input, Other};
        match self {
            JobCommand::Exercise(command) => command.run(),
            JobCommand::Mpa(command) => command.run(),
            JobCommand::Verify(command) => command.run(),
            JobCommand::Sequences(command) => command.run(),
            JobCommand::Trim(command) => command.run(),
            JobCommand::Simplify(command) => command.run(),
            JobCommand::Implies { file_a, file_b, options, flags } => {
                flags.run(options, &[(Input, file_a), (Other, file_b)])
            }
        }
    }
}

impl CommonFlags {
    pub(super) fn run(self, task: impl Into<Task>, files: &Files) -> ExitCode {
        let mut request = self.request(task, files);
        let outcome = self.ask_once(&mut request, files);
        self.print(&outcome, &request, files).into()
    }

    /// Still without its texts.
    pub(super) fn request(&self, task: impl Into<Task>, files: &Files) -> Request {
        let language = self.language.or_else(|| files::language(files));
        Request { timeout: self.timeout, language, ..Request::of(task, "") }
    }

    /// For a command that asks nothing else. It reads the files into the request.
    pub(super) fn ask_once(&self, request: &mut Request, files: &Files) -> Outcome {
        let may_fork = !self.broker.names_a_broker() && !entail_llm::is_key_in_environment();
        let asker = if may_fork {
            Ok(self.asker_at(Place::Forked(self.memory)))
        } else {
            self.asker(&Host::default())
        };
        asker.map_or_else(Outcome::from, |asker| asker.ask(request, files))
    }

    pub(super) fn asker(&self, host: &Host) -> Result<Asker, Failure> {
        Ok(self.asker_at(if self.broker.names_a_broker() {
            Place::Remote(Arc::new(Remote::connect(&self.broker, host)?))
        } else {
            Place::Spawned(self.memory, host.clone())
        }))
    }

    fn asker_at(&self, place: Place) -> Asker {
        Asker { place, shows_progress: !self.json && io::stderr().is_terminal() }
    }

    /// Gives the exit status.
    pub(super) fn print(&self, outcome: &Outcome, request: &Request, files: &Files) -> u8 {
        if self.json { print::json(outcome) } else { print::for_people(outcome, request, files) }
    }
}
