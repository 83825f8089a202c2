//! The few things for which the server must read a whole result.
//!
//! A small one is read on the spot. A large one is read by a worker, under its memory limit.

use entail_api::{Answer, Caption, Failure, Origin, Outcome, Report, Standing};
use entail_replay::{Finding, Replay, request_to_repeat};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

use super::{MemoryCap, Worker};
use crate::export::ExportFormat;
use crate::packed::{PackedOutcome, ShortHeadline, Text};
use crate::run_file::{Cover, RunFile};

/// Parsed, such a text takes up to 10 MB.
const SMALL_BYTES: usize = 256 << 10;

#[derive(Debug, Serialize, Deserialize)]
pub enum Errand {
    /// Gives a result's [`ShortHeadline`].
    Headline(Text),
    /// Makes the best answer so far a run's [`PackedOutcome`].
    CutShort { partial: Text, reason: String, time_ms: f64 },
    /// Gives a [`String`].
    Export { cover: Cover, request: Text, result: Text, format: ExportFormat, link: String },
    /// Gives a run file's [`Intake`].
    ReadFile(Text),
    /// Gives the [`Judgement`] of an imported result.
    Judge { recorded: Text, fresh: Text, evidence: Vec<Finding> },
}

/// What a new run takes from a file.
#[derive(Serialize, Deserialize)]
pub struct Intake {
    pub request: Text,
    pub caption: Caption,
    pub origin: Origin,
    pub recorded: Text,
}

/// With the reason, unless it is confirmed.
pub type Judgement = (Standing, Option<String>);

impl Errand {
    pub fn is_small(&self) -> bool {
        let bytes = match self {
            Errand::Headline(text) | Errand::ReadFile(text) => text.bytes(),
            Errand::CutShort { partial, .. } => partial.bytes(),
            Errand::Export { request, result, .. } => request.bytes() + result.bytes(),
            Errand::Judge { recorded, fresh, .. } => recorded.bytes() + fresh.bytes(),
        };
        bytes <= SMALL_BYTES
    }

    /// Blocks until it is done.
    pub fn run<T: DeserializeOwned>(self, memory: MemoryCap) -> Result<T, Failure> {
        let done =
            if self.is_small() { self.perform()? } else { Worker::spawn(memory)?.send_on(self)? };
        serde_json::from_str(done.get()).map_err(|error| Failure::internal(error.to_string()))
    }

    pub(super) fn perform(self) -> Result<Box<RawValue>, Failure> {
        let done = match self {
            Errand::Headline(result) => to_raw_value(&ShortHeadline::of(&result.parse()?)),
            Errand::CutShort { partial, reason, time_ms } => {
                let report = cut_short(Report { time_ms, ..partial.parse()? }, &reason);
                to_raw_value(&PackedOutcome::new(&report.into()))
            }
            Errand::Export { cover, request, result, format, link } => {
                let file = RunFile { cover, request: request.parse()?, result: result.parse()? };
                to_raw_value(&format.write(&file, link))
            }
            Errand::ReadFile(file) => to_raw_value(&intake(RunFile::read(&file.unpack()?)?)),
            Errand::Judge { recorded, fresh, evidence } => {
                let [recorded, fresh]: [Outcome; 2] = [recorded.parse()?, fresh.parse()?];
                let replay = Replay::new(&recorded, Some(&fresh), evidence);
                to_raw_value::<Judgement>(&(replay.standing, replay.reason()))
            }
        };
        done.map_err(|error| Failure::internal(error.to_string()))
    }
}

fn cut_short(mut report: Report, reason: &str) -> Report {
    if let Answer::Solve(answer) = &mut report.answer {
        answer.cut_short(reason);
    }
    report.notes.push(format!("This is the best answer so far, because {reason}."));
    report
}

fn intake(RunFile { cover, request, result }: RunFile) -> Intake {
    let Cover { title, notes, server, created_ms, versions, .. } = cover;
    Intake {
        request: Text::of_json(&request_to_repeat(&request, &result)),
        caption: Caption { title, notes },
        origin: Origin { server, created_ms, versions, standing: None, reason: None },
        recorded: Text::of_json(&result),
    }
}
