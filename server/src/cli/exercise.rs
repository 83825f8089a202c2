//! `entail exercise`: grades answers, or checks that an exercise can be solved.

use std::path::PathBuf;
use std::process::ExitCode;

use entail_api::{Exercise, ExerciseKind, ExerciseRequest, Source};

use super::jobs::CommonFlags;

#[derive(clap::Args)]
pub struct ExerciseCommand {
    /// The C or Lustre program, or the formula; - reads standard input
    file: PathBuf,
    /// An invariant, once for each loop, or a formula [default: check that there is one]
    #[arg(long = "answer", value_name = "TEXT", allow_hyphen_values = true)]
    answers: Vec<String>,
    /// Ask for an equivalent formula of fewer characters, and not for an invariant
    #[arg(long, value_name = "N")]
    shorter_than: Option<usize>,
    #[command(flatten)]
    options: ExerciseRequest,
    #[command(flatten)]
    flags: CommonFlags,
}

impl ExerciseCommand {
    pub fn run(self) -> ExitCode {
        let ExerciseCommand { file, answers, shorter_than, options, flags } = self;
        let kind = shorter_than.map_or(ExerciseKind::Invariant, |_| ExerciseKind::Shorter);
        let exercise = Exercise { kind, shorter_than, answers, ..Exercise::default() };
        flags.run(ExerciseRequest { exercise, ..options }, &[(Source::Input, file)])
    }
}
