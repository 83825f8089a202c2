//! What a worker and its parent say to each other: lines of JSON on a socket pair.
//!
//! The worker says `Ready`, reads one request, reports progress and ends with an `Outcome`. On
//! the way it may ask a `Question`, and reads the `Reply` before it asks another. Its end of the pair is
//! its standard input, which leaves standard output and error to Z3's warnings.

use std::io::{self, Write};

use entail_api::{Outcome, Progress};
use entail_jobs::Question;
use serde::{Deserialize, Serialize};

/// The longest line that a parent reads. A result holds a proof beside its output.
pub const MESSAGE_BYTES: usize = 64 << 20;

#[derive(Debug, Serialize, Deserialize)]
pub enum Message {
    Ready { missing_protections: Vec<String> },
    Progress(Progress),
    Question(Question),
    Outcome(Outcome),
}

pub fn send(mut channel: impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    channel.write_all(&line)
}
