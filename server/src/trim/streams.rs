//! `entail trim FILE...`: streams the messages through the workers, in order.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;
use entail_api::{AttemptKind, Failure, TrimmedMessage};
use entail_present::Tone;
use entail_summaries::{Piece, Splitter};

use super::output::OutputFile;
use super::result::{Results, tone, warn};
use super::shortener::{Shortened, Shortener};
use super::throttle::Throttle;
use crate::cli::files;
use crate::in_order;

/// What stands in the output for a piece of the input.
struct Done {
    bytes: Vec<u8>,
    /// With its solver calls. `None` for what lies between messages.
    row: Option<(TrimmedMessage, u64)>,
}

enum Sink<'a> {
    File(OutputFile),
    ResultObject(&'a Results),
    StandardOutput,
}

pub fn trim(
    paths: &[PathBuf],
    output: Option<&Path>,
    shortener: Shortener,
    parallelism: NonZeroUsize,
    results: &Results,
) -> Result<Tone, Failure> {
    // A mistyped name should not show only after hours of work.
    for path in paths.iter().filter(|path| !files::is_standard_input(path)) {
        path.metadata().map_err(|error| cannot_read(path, error))?;
    }
    let sink = match output.filter(|path| !files::is_standard_input(path)) {
        Some(path) => Sink::File(OutputFile::new(path)?),
        None if results.is_json() => Sink::ResultObject(results),
        None => Sink::StandardOutput,
    };
    let all: Arc<[PathBuf]> = paths.into();
    let pieces = (0..all.len()).flat_map(move |file| pieces(&all[file]).map(move |it| (file, it)));
    let throttle = Arc::new(Throttle::default());
    let shared = throttle.clone();
    let work = move |(file, piece): (usize, io::Result<Piece>)| {
        (file, piece.map(|piece| trim_piece(&shortener, &shared, piece)))
    };

    let (mut last_file, mut ends_line, mut first_error) = (0, true, None);
    let (mut is_any_changed, mut is_given_up) = (false, false);
    for (file, done) in in_order::map(pieces, parallelism, work) {
        let Done { mut bytes, row } = done.map_err(|error| cannot_read(&paths[file], error))?;
        is_any_changed |= row.as_ref().is_some_and(|(row, _)| row.is_changed());
        if !is_given_up && let Some(refusal) = throttle.last_word() {
            let text = format!("cannot use the language model: {}", refusal.reason);
            // Once there is work to lose, the output is completed.
            if refusal.misconfigured && !is_any_changed {
                return Err(Failure::input(text));
            }
            warn(&format!("{text}; the remaining messages pass unchanged"));
            is_given_up = true;
        }
        if std::mem::replace(&mut last_file, file) != file && !ends_line {
            bytes.insert(0, b'\n');
        }
        ends_line = bytes.ends_with(b"\n");
        if !sink.write(&bytes)? {
            return Ok(Tone::Holds);
        }
        let Some((row, solver_calls)) = row else { continue };
        let name = files::name(&paths[file]);
        results.count(&row, solver_calls, |error| {
            format!("{name}:{}:{}", error.line.unwrap_or(row.line), error.column.unwrap_or(1))
        });
        first_error = first_error.or_else(|| row.error.clone());
        results.keep_row(&name, row)?;
    }

    let statistics = results.totals().statistics.clone();
    if statistics.unreadable_messages == statistics.messages {
        return Err(first_error.unwrap_or_else(|| Failure::input("there is no message")));
    }
    if let Sink::File(file) = sink {
        file.commit()?;
    }
    if let Some(count) = statistics.attempts.get(&AttemptKind::BudgetSpent) {
        warn(&format!(
            "today's budget for the language model was too small for {count} of the questions"
        ));
        is_given_up = true;
    }
    Ok(if is_given_up { Tone::Unknown } else { tone(statistics) })
}

fn pieces(path: &Path) -> Box<dyn Iterator<Item = io::Result<Piece>> + Send> {
    let opened = match files::is_standard_input(path) {
        true => Ok(Box::new(io::stdin()) as Box<dyn Read + Send>),
        false => File::open(path).map(|file| Box::new(file) as _),
    };
    match opened {
        // UTF-16 is decoded. Other bytes pass as they are, so that a broken message loses nothing.
        Ok(input) => Box::new(Splitter::new(
            DecodeReaderBytesBuilder::new().utf8_passthru(true).build(input),
        )),
        Err(error) => Box::new(std::iter::once(Err(error))),
    }
}

fn trim_piece(shortener: &Shortener, throttle: &Throttle, piece: Piece) -> Done {
    match piece.message() {
        None => Done { bytes: piece.bytes, row: None },
        Some(Err(error)) => {
            let row = TrimmedMessage::unreadable(piece.line(), error);
            Done { bytes: piece.bytes, row: Some((row, 0)) }
        }
        Some(Ok(message)) => {
            let tried = throttle.trim(|| shortener.trim(&message, &|| false));
            let Shortened { message, solver_calls } =
                tried.unwrap_or_else(|| shortener.pass_on(&message));
            Done { bytes: message.text.into_bytes(), row: Some((message.row, solver_calls)) }
        }
    }
}

impl Sink<'_> {
    /// False if a reader such as `head` has seen enough.
    fn write(&self, bytes: &[u8]) -> Result<bool, Failure> {
        match self {
            Sink::File(file) => file.write(bytes).map(|()| true),
            Sink::ResultObject(results) => results.keep_output(bytes).map(|()| true),
            Sink::StandardOutput => {
                match io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()) {
                    Ok(()) => Ok(true),
                    Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(false),
                    Err(error) => Err(Failure::input(format!("cannot write the result: {error}"))),
                }
            }
        }
    }
}

fn cannot_read(path: &Path, error: io::Error) -> Failure {
    Failure::input(format!("cannot read {}: {error}", files::name(path)))
}
