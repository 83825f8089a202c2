//! `entail trim`: its flags, and the choice between files and a database.

mod database;
mod metrics;
mod output;
mod result;
mod shortener;
mod streams;
mod throttle;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use entail_api::{Failure, Job, Request, TrimRequest};

use crate::cli::{files, print};
use crate::worker::{Host, MemoryCap};
use output::OutputFile;
use result::Results;
use shortener::Shortener;

#[derive(clap::Args)]
pub struct Command {
    /// Messages, as JSON or JSON Lines; - reads standard input
    #[arg(value_name = "FILE", conflicts_with = "database-flags")]
    files: Vec<PathBuf>,
    /// Write the trimmed messages here, not to standard output
    #[arg(long, short, value_name = "FILE", requires = "files")]
    output: Option<PathBuf>,
    /// Save the statistics as a page with charts
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    #[command(flatten)]
    options: TrimRequest,
    /// How many messages are worked on at once [default: one per core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    parallelism: Option<u16>,
    /// The time limit for each message [default: 10, but a formula that has a result after 0.5
    /// gets no more; 20 for the strategy llm]
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    timeout: Option<f64>,
    /// Print the result object alone
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    memory: MemoryCap,
    #[command(flatten)]
    database: database::Flags,
    #[command(flatten)]
    model: entail_llm::Settings,
}

impl Command {
    pub fn run(self) -> ExitCode {
        let failure = match self.trim() {
            Ok(status) => return status.into(),
            Err(failure) => failure,
        };
        let outcome = failure.into();
        match self.json {
            true => print::json(&outcome).into(),
            false => print::for_people(&outcome, &Request::new(Job::Trim, ""), &[]).into(),
        }
    }

    /// Gives the exit status.
    fn trim(&self) -> Result<u8, Failure> {
        let request = Request { timeout: self.timeout, ..Request::of(self.options.clone(), "") };
        request.validate()?;
        self.validate_paths()?;
        let host = Host::for_command_line(&self.model)?;
        host.admit(&request)?;
        let shortener = Shortener {
            options: self.options.clone(),
            timeout: self.timeout,
            memory: self.memory,
            host,
        };
        let cores = || std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        let parallelism = self.parallelism.and_then(|count| NonZeroUsize::new(count.into()));
        let parallelism = parallelism.unwrap_or_else(cores);

        let report = self.report.as_deref().map(OutputFile::new).transpose()?;
        let results = Arc::new(Results::new(self.json, report)?);
        let tone = match &self.files[..] {
            [] => self.database.trim(shortener, parallelism, &results)?,
            files => {
                streams::trim(files, self.output.as_deref(), shortener, parallelism, &results)?
            }
        };
        results.finish(tone)
    }

    fn validate_paths(&self) -> Result<(), Failure> {
        if self.files.iter().filter(|path| files::is_standard_input(path)).count() > 1 {
            return Err(Failure::input("standard input can be read only once"));
        }
        for output in self.output.iter().chain(&self.report) {
            if self.files.iter().any(|input| files::are_same(input, output)) {
                return Err(Failure::input(format!("{} is also an input", output.display())));
            }
        }
        let Some(report) = &self.report else { return Ok(()) };
        // `--report *.json` would take the first messages for the report's file.
        let holds_messages = report.extension().is_some_and(|it| it == "json" || it == "jsonl");
        let is_output = |output: &PathBuf| output == report || files::are_same(output, report);
        if holds_messages || self.output.as_ref().is_some_and(is_output) {
            return Err(Failure::input(format!(
                "--report would write HTML to {}",
                report.display()
            )));
        }
        Ok(())
    }
}
