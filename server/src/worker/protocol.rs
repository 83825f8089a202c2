//! What a worker and its parent say to each other: lines of JSON on a socket pair.
//!
//! The worker says `Ready`, reads one `Order`, reports progress and ends with an `Outcome`,
//! `Examined` or `Done`. On the way it may ask a `Question`, and reads the reply before it asks
//! another. The workers of one verification exchange `Letter`s through their parents.
//!
//! A worker's end of the pair is its standard input, which leaves standard output and error to
//! Z3's warnings.

use std::borrow::Cow;
use std::io::{self, Write};

use entail_api::{Failure, Request};
use entail_jobs::{Question, Reply};
use entail_replay::Examination;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::Errand;
use crate::packed::{PackedOutcome, Text};

/// The longest line that a parent reads.
pub const MESSAGE_BYTES: usize = 64 << 20;

#[derive(Debug, Serialize, Deserialize)]
#[allow(clippy::large_enum_variant, reason = "a worker gets only one")]
pub enum Order<'a> {
    Run(Cow<'a, Request>),
    /// Run it, with leave to ask for helpers.
    Lead(Cow<'a, Request>),
    /// Work for the worker that leads this run.
    Help(Cow<'a, Request>),
    /// Check the evidence of a result that came from a file.
    Examine {
        request: Cow<'a, Request>,
        recorded: Text,
    },
    Errand(Errand),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Message {
    Ready { missing_protections: Vec<String> },
    Progress(Progress),
    Question(Question),
    Letter(Letter),
    Outcome(PackedOutcome),
    Examined(Examination),
    Done(Result<Box<RawValue>, Failure>),
}

/// An `entail_api::Progress`, whose partial result is packed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Progress {
    Stage(String),
    Partial(Text),
}

/// What a worker hears after its order.
#[derive(Debug, Serialize, Deserialize)]
pub enum News {
    Reply(Reply),
    Letter(Letter),
    /// How many the other workers leave it from now on.
    Cores(usize),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Letter {
    /// The leader numbers its helpers, and asks for one by writing to a new number.
    pub helper: usize,
    /// `None` ends the conversation.
    pub line: Option<String>,
}

impl Letter {
    /// The number of a helper's only conversation.
    pub const LEADER: usize = 0;
}

pub fn send(mut channel: impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    channel.write_all(&line)
}
