//! The subcommands that run one job: their flags, and the request that each stands for.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::builder::{PossibleValue, PossibleValuesParser};
use entail_api::{Domain, Failure, Job, Language, Options, Outcome, Request, Source};
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

use super::asking::{Asker, Place};
use super::exercise::ExerciseCommand;
use super::explain::Explain;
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
    #[command(about = Job::Solve.summary())]
    Solve {
        /// The script; - reads standard input
        file: PathBuf,
        #[command(flatten)]
        flags: CommonFlags,
    },
    #[command(about = Job::Simplify.summary())]
    Simplify(Simplify),
    #[command(about = Job::Implies.summary())]
    Implies {
        /// Formula A; - reads standard input
        file_a: PathBuf,
        /// Formula B; - reads standard input
        file_b: PathBuf,
        /// Give an interpolant for each direction that holds
        #[arg(long)]
        interpolate: bool,
        #[command(flatten)]
        flags: CommonFlags,
    },
    #[command(about = Job::Mpa.summary())]
    Mpa(Mpa),
    #[command(about = Job::Abstract.summary())]
    Abstract {
        /// The formula; - reads standard input
        file: PathBuf,
        /// interval (x), zone (also x - y) or octagon (also x + y) [default: interval]
        #[arg(long, value_parser = by_name::<Domain>)]
        domain: Option<Domain>,
        /// Read bit-vectors in two's complement, not as unsigned
        #[arg(long)]
        signed: bool,
        /// Bound only these variables
        #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
        variables: Option<Vec<String>>,
        #[command(flatten)]
        flags: CommonFlags,
    },
    #[command(about = Job::Verify.summary())]
    Verify(Verify),
    #[command(about = Job::Sequences.summary())]
    Sequences(Sequences),
    #[command(about = Job::Exercise.summary())]
    Exercise(ExerciseCommand),
    #[command(about = Job::Explain.summary())]
    Explain(Explain),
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
    /// smtlib, infix, lustre, c or viper [default: told from the extension, else from the text]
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
        let none = Options::default();
        match self {
            JobCommand::Solve { file, flags } => flags.run(Job::Solve, &[(Input, file)], none),
            JobCommand::Abstract { file, domain, signed, variables, flags } => flags.run(
                Job::Abstract,
                &[(Input, file)],
                Options { domain, signed, variables, ..none },
            ),
            JobCommand::Exercise(command) => command.run(),
            JobCommand::Mpa(command) => command.run(),
            JobCommand::Verify(command) => command.run(),
            JobCommand::Sequences(command) => command.run(),
            JobCommand::Explain(command) => command.run(),
            JobCommand::Simplify(command) => command.run(),
            JobCommand::Implies { file_a, file_b, interpolate, flags } => flags.run(
                Job::Implies,
                &[(Input, file_a), (Other, file_b)],
                Options { interpolate, ..none },
            ),
        }
    }
}

impl CommonFlags {
    pub(super) fn run(self, job: Job, files: &Files, options: Options) -> ExitCode {
        let mut request = self.request(job, files, options);
        let outcome = self.ask_once(&mut request, files);
        self.print(&outcome, &request, files).into()
    }

    /// Still without its texts.
    pub(super) fn request(&self, job: Job, files: &Files, options: Options) -> Request {
        let language = self.language.or_else(|| files::language(files));
        let options = Options { timeout: self.timeout, language, ..options };
        Request { options, ..Request::new(job, "") }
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

pub fn strategies(job: Job) -> PossibleValuesParser {
    let known = job.strategies().iter();
    PossibleValuesParser::new(known.map(|each| PossibleValue::new(each.name).help(each.summary)))
}

/// Reads a variant by the name that it has in requests.
pub fn by_name<T: for<'de> Deserialize<'de>>(name: &str) -> Result<T, Error> {
    T::deserialize(StrDeserializer::new(name))
}
