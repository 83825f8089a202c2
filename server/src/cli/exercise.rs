//! `entail exercise`: grades answers, or checks that an exercise can be solved.

use std::path::PathBuf;
use std::process::ExitCode;

use entail_api::{DataModel, Exercise, ExerciseKind, Job, Options, Source};

use super::jobs::{CommonFlags, by_name};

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
    /// For C: ilp32 or lp64 [default: lp64]
    #[arg(long, value_parser = by_name::<DataModel>)]
    data_model: Option<DataModel>,
    #[command(flatten)]
    flags: CommonFlags,
}

impl ExerciseCommand {
    pub fn run(self) -> ExitCode {
        let ExerciseCommand { file, answers, shorter_than, data_model, flags } = self;
        let kind = shorter_than.map_or(ExerciseKind::Invariant, |_| ExerciseKind::Shorter);
        let (files, options) =
            ([(Source::Input, file)], Options { data_model, ..Options::default() });
        let mut request = flags.request(Job::Exercise, &files, options);
        request.exercise = Some(Exercise { kind, shorter_than, answers, ..Exercise::default() });
        let outcome = flags.ask_once(&mut request, &files);
        flags.print(&outcome, &request, &files).into()
    }
}
