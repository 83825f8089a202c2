//! What a worker and its parent say to each other: lines of JSON on a socket pair.
//!
//! The worker says `Ready`, reads one `Order`, reports progress and ends with an `Outcome` or
//! with `Findings`. On the way it may ask a `Question`, and reads the `Reply` before it asks
//! another. Its end of the pair is its standard input, which leaves standard output and error to
//! Z3's warnings.

use std::borrow::Cow;
use std::io::{self, Write};

use entail_api::{Outcome, Progress, Request};
use entail_jobs::Question;
use entail_jobs::replay::Finding;
use serde::{Deserialize, Serialize};

/// The longest line that a parent reads. A result holds a proof beside its output.
pub const MESSAGE_BYTES: usize = 64 << 20;

#[derive(Debug, Serialize, Deserialize)]
#[allow(clippy::large_enum_variant, reason = "a worker gets only one")]
pub enum Order<'a> {
    Run(Cow<'a, Request>),
    /// Check the evidence of a result that came from a file.
    Examine {
        request: Cow<'a, Request>,
        recorded: Cow<'a, Outcome>,
        fresh: Cow<'a, Outcome>,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Message {
    Ready { missing_protections: Vec<String> },
    Progress(Progress),
    Question(Question),
    Outcome(Outcome),
    Findings(Vec<Finding>),
}

pub fn send(mut channel: impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    channel.write_all(&line)
}
