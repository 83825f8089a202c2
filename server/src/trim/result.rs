//! Gathers the statistics and reports them. The long parts of the result object wait on disk.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::sync::{Mutex, MutexGuard};
use std::time::Instant;

use entail_api::{
    Answer, Failure, Report, TRIM_EVIDENCE_BYTES, TrimAnswer, TrimStatistics, TrimmedMessage,
};
use entail_present::Tone;
use entail_present::prelude::*;
use serde::Serialize;

use super::output::OutputFile;
use crate::cli::print;

pub struct Results {
    started: Instant,
    totals: Mutex<Totals>,
    json: Option<Spools>,
    report: Option<OutputFile>,
}

#[derive(Clone, Debug, Default)]
pub struct Totals {
    pub statistics: TrimStatistics,
    pub solver_calls: u64,
    /// Times that database or language model were away.
    pub outages: u64,
    /// Messages that the database would not give, or whose twin it would not take.
    pub refused_rows: u64,
}

/// The insides of the result's `output` string and `messages` array.
struct Spools {
    output: File,
    messages: File,
}

#[derive(Serialize)]
struct Row<'a> {
    file: &'a str,
    #[serde(flatten)]
    message: &'a TrimmedMessage,
}

impl Results {
    pub fn new(json: bool, report: Option<OutputFile>) -> Result<Results, Failure> {
        let spools =
            || Ok(Spools { output: tempfile::tempfile()?, messages: tempfile::tempfile()? });
        let json = json.then(spools).transpose().map_err(cannot_spool)?;
        Ok(Results { started: Instant::now(), totals: Mutex::default(), json, report })
    }

    pub fn totals(&self) -> MutexGuard<'_, Totals> {
        crate::locked(&self.totals)
    }

    /// Also warns of the message's errors, each at the place that `locate` gives.
    pub fn count(&self, row: &TrimmedMessage, calls: u64, locate: impl Fn(&Failure) -> String) {
        row.errors().for_each(|error| warn(&format!("{}: {}", locate(error), error.message)));
        let mut totals = self.totals();
        entail_summaries::tally(&mut totals.statistics, row);
        totals.solver_calls += calls;
    }

    pub fn is_json(&self) -> bool {
        self.json.is_some()
    }

    pub fn keep_output(&self, bytes: &[u8]) -> Result<(), Failure> {
        let Some(Spools { output, .. }) = &self.json else { return Ok(()) };
        let quoted = serde_json::Value::from(String::from_utf8_lossy(bytes)).to_string();
        (&*output).write_all(&quoted.as_bytes()[1..quoted.len() - 1]).map_err(cannot_spool)
    }

    pub fn keep_row(&self, file: &str, mut message: TrimmedMessage) -> Result<(), Failure> {
        let Some(Spools { messages, .. }) = &self.json else { return Ok(()) };
        let mut spool = messages;
        let written = spool.stream_position().map_err(cannot_spool)?;
        if written > TRIM_EVIDENCE_BYTES as u64 {
            message.formulas.iter_mut().for_each(|formula| formula.evidence = None);
        }
        let mut row = if written == 0 { Vec::new() } else { b",".to_vec() };
        serde_json::to_writer(&mut row, &Row { file, message: &message })
            .map_err(io::Error::from)
            .and_then(|()| spool.write_all(&row))
            .map_err(cannot_spool)
    }

    /// Gives the exit status.
    pub fn finish(&self, tone: Tone) -> Result<u8, Failure> {
        let totals = self.totals().clone();
        if let Some(report) = &self.report {
            report.write(entail_present::trim::html_report(&totals.statistics).as_bytes())?;
            report.commit()?;
        }
        let Some(spools) = &self.json else {
            print::to_standard_error(&totals.statistics.text());
            return Ok(tone.exit_status());
        };
        Ok(print::exit_status(tone, self.print_json(spools, &totals)))
    }

    /// Reads as an `Outcome`.
    fn print_json(&self, spools: &Spools, totals: &Totals) -> io::Result<()> {
        let mut out = io::stdout().lock();
        let openings = [r#"{"job":"trim","output":""#, r#"","messages":["#];
        for (opening, mut spool) in openings.into_iter().zip([&spools.output, &spools.messages]) {
            out.write_all(opening.as_bytes())?;
            spool.rewind()?;
            io::copy(&mut spool, &mut out)?;
        }
        let statistics = serde_json::to_string(&totals.statistics)?;
        let time_ms = self.started.elapsed().as_micros() as f64 / 1000.0;
        let calls = totals.solver_calls;
        writeln!(out, r#"],"statistics":{statistics},"time_ms":{time_ms},"solver_calls":{calls}}}"#)
    }
}

pub fn tone(statistics: TrimStatistics) -> Tone {
    // A model that never replied has not found that there is nothing to shorten.
    let attempts = &statistics.attempts;
    if !attempts.is_empty() && attempts.keys().all(|kind| kind.is_service_failure()) {
        return Tone::Unknown;
    }
    let answer =
        Answer::Trim(TrimAnswer { output: String::new(), messages: Vec::new(), statistics });
    Report::new(answer, 0.0, 0).headline().tone
}

/// A warning may quote a message, which must not steer the terminal or forge a line of a log.
pub fn warn(text: &str) {
    print::to_standard_error(&format!("warning: {}\n", text.replace(char::is_control, " ")));
}

fn cannot_spool(error: io::Error) -> Failure {
    Failure::internal(format!("cannot keep the result in a temporary file: {error}"))
}
