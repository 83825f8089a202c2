//! The server's log, on standard error. No line of it may hold a user's text or a whole id.

use std::{io, panic};

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;
use tracing_subscriber::{fmt, registry};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    /// One object per line
    Json,
}

#[derive(clap::Args)]
#[group(id = "log")]
pub struct Settings {
    /// How the log's lines are written
    #[arg(long, env = "ENTAIL_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    log_format: Format,
    /// The least that is logged: error, warn, info, or debug for a line per request
    #[arg(long, env = "ENTAIL_LOG_LEVEL", value_name = "LEVEL", default_value = "info")]
    log_level: Level,
}

impl Settings {
    pub fn start(&self) {
        // Libraries make no promise about what they log.
        let ours = registry().with(Targets::new().with_target("entail", self.log_level));
        // Reporting that the log cannot be written, as on a full disk, would panic.
        let lines =
            || fmt::layer().with_writer(io::stderr).with_target(false).log_internal_errors(false);
        match self.log_format {
            Format::Text => ours.with(lines()).init(),
            Format::Json => ours.with(lines().json().flatten_event(true)).init(),
        }
        // A panic's message may quote the text that caused it.
        panic::set_hook(Box::new(|panic| {
            tracing::error!(at = panic.location().map(ToString::to_string), "panicked");
        }));
    }
}
