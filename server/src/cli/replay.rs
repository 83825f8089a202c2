//! `entail replay`: checks a run file again, on this machine alone.

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;
use std::process::ExitCode;

use entail_api::{Failure, Standing, Warning, limits};
use entail_present::Tone;
use entail_present::prelude::*;
use entail_replay::{Finding, Method, Replay, request_to_repeat};
use serde::Serialize;

use super::{files, print};
use crate::packed::Text;
use crate::run_file::RunFile;
use crate::worker::{MemoryCap, Worker};

/// Those that did not pass come first.
const FINDINGS_SHOWN: usize = 20;

#[derive(clap::Args)]
#[command(after_help = "Exit status: 0 the result is confirmed, whatever its verdict; \
    1 it is refuted; 2 a bad file or usage; 3 it is neither confirmed nor refuted.")]
pub struct Command {
    /// The run file; - reads standard input
    file: PathBuf,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    /// The time limit of the new run, and of checking the evidence [default: the run's own]
    #[arg(long, value_name = "SECONDS")]
    timeout: Option<f64>,
    #[command(flatten)]
    memory: MemoryCap,
}

#[derive(Serialize)]
struct Replayed {
    title: String,
    /// What the file says.
    verdict: String,
    sentence: String,
    /// The file's, and those of the new run that it lacks.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<Warning>,
    #[serde(flatten)]
    replay: Replay,
}

impl Command {
    pub fn run(self) -> ExitCode {
        let status = match self.replay() {
            Ok(replayed) => {
                let written = match self.json {
                    true => print::json_line(&replayed),
                    false => print::to_standard_output(&replayed.text()),
                };
                print::exit_status(replayed.words().0, written)
            }
            Err(failure) if self.json => print::json(&failure.into()),
            Err(failure) => {
                print::to_standard_error(&format!("error: {}\n", printable(&failure.message)));
                entail_api::Outcome::from(failure).headline().tone.exit_status()
            }
        };
        status.into()
    }

    fn replay(&self) -> Result<Replayed, Failure> {
        let bytes = self.bytes().map_err(|error| {
            Failure::input(format!("cannot read {}: {error}", files::name(&self.file)))
        })?;
        let file = RunFile::read(&bytes)?;
        let mut request = request_to_repeat(&file.request, &file.result);
        request.timeout = self.timeout.or(request.timeout);
        request.validate()?;
        let examined =
            Worker::examine(self.memory, &request, Text::of_json(&file.result), || false);
        let (fresh, new) = match examined.settled {
            Some(warnings) => (None, warnings),
            None => {
                let fresh = Worker::spawn(self.memory)?.run(&request, || false, drop);
                let warnings = fresh.warnings().to_vec();
                (Some(fresh), warnings)
            }
        };
        let replay = Replay::new(&file.result, fresh.as_ref(), examined.findings);
        let headline = file.result.headline();
        let (verdict, sentence) = (headline.verdict, headline.sentence);
        let recorded = file.result.warnings();
        let new = new.iter().filter(|warning| !recorded.contains(warning));
        let warnings = recorded.iter().chain(new).cloned().collect();
        Ok(Replayed { title: file.cover.title, verdict, sentence, warnings, replay })
    }

    fn bytes(&self) -> io::Result<Vec<u8>> {
        let reader: Box<dyn Read> = match files::is_standard_input(&self.file) {
            true => Box::new(io::stdin()),
            false => Box::new(File::open(&self.file)?),
        };
        let mut bytes = Vec::new();
        reader.take(limits::RUN_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

impl Replayed {
    fn words(&self) -> (Tone, &'static str) {
        match self.replay.standing {
            Standing::Confirmed => {
                (Tone::Holds, "Confirmed. The file's result passed every check.")
            }
            Standing::Refuted => (Tone::Fails, "Refuted. The file's result failed a check."),
            Standing::Unconfirmed => {
                (Tone::Unknown, "Not confirmed. Some of the file's result could not be checked.")
            }
        }
    }

    fn text(&self) -> String {
        let mut lines = vec![self.words().1.to_string()];
        if !self.title.is_empty() {
            lines.push(format!("Title: {}", self.title));
        }
        lines.push(format!("The file says: {}. {}", self.verdict, self.sentence));
        lines
            .extend(self.warnings.iter().map(|warning| format!("warning: {}", warning.sentence())));
        let mut findings: Vec<&Finding> = self.replay.findings.iter().collect();
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.standing));
        lines.extend(findings.iter().take(FINDINGS_SHOWN).map(|finding| {
            let standing = match finding.standing {
                Standing::Confirmed => "ok",
                Standing::Unconfirmed => "open",
                Standing::Refuted => "WRONG",
            };
            let method = match finding.method {
                Method::Evidence => "evidence",
                Method::RunAgain => "run again",
            };
            format!("  {standing:5}  {method:9}  {}: {}", finding.subject, finding.detail)
        }));
        if let more @ 1.. = findings.len().saturating_sub(FINDINGS_SHOWN) {
            lines.push(format!("  and {more} more; --json lists all"));
        }
        lines.iter().map(|line| printable(line) + "\n").collect()
    }
}

/// A file's text must not move the cursor, or start a line of its own.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
