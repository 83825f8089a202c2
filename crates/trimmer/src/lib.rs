//! The Trimmer: a service that adds a short twin to each summary message in a verifier's database.
//!
//! `messages` is all that safety rests on: one transaction adds the twin and links the two, unless
//! the original has one already. `claims` only saves work, and `service` is the loop around both.
//! Nothing here reads a message or runs a solver; a [`Trimmer`] does that.

mod backoff;
mod claims;
mod database;
mod messages;
mod service;
mod tls;

use std::io::ErrorKind;
use std::num::NonZeroUsize;
use std::time::Duration;

pub use backoff::{Backoff, LONGEST_WAIT, OUTAGE};
pub use database::{Address, Database};
pub use messages::{MessageId, Table};
pub use service::run;

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// Messages that are claimed from each table at a time.
    pub batch_size: u32,
    pub parallelism: NonZeroUsize,
    /// The pause before looking again, when no message is waiting.
    pub interval: Duration,
    /// End when each message has had one try.
    pub once: bool,
    pub create_tables: bool,
}

/// Shortens messages, and hears what became of them.
pub trait Trimmer: Send + Sync + 'static {
    /// What the statistics need to know of one message.
    type Record: Send;

    /// May block, and should return soon once `is_stopped`.
    fn trim(
        &self,
        message: MessageId,
        content: &str,
        is_stopped: &dyn Fn() -> bool,
    ) -> (Verdict, Self::Record);

    /// The verdict has taken effect. Work that was interrupted, or that another trimmer finished
    /// first, is not counted.
    fn count(&self, message: MessageId, record: Self::Record);

    /// The database works, but would not give this message or take its twin.
    fn count_refusal(&self, message: MessageId, error: &Error);

    fn on_outage(&self, error: &Error, pause: Duration);
}

pub enum Verdict {
    /// The content of the twin.
    Shortened(String),
    /// The message is bad, or no shorter one was found.
    Unchanged,
    /// A service that every message needs, such as a language model, is refusing work. It asks for
    /// this pause at least.
    Unavailable(Duration),
    /// That service will refuse all work, for this reason, until its settings are mended.
    Misconfigured(String),
}

/// No message holds the database's URL, since that may hold a password.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the database's URL must begin with sqlite: or postgres://")]
    Scheme,
    #[error("cannot read the table {0}: {1}; --create-tables makes it if it is missing")]
    Table(&'static str, sqlx::Error),
    #[error("cannot use the database: {0}")]
    Database(#[from] sqlx::Error),
    #[error("cannot use the database's TLS settings: {0}")]
    Tls(String),
    #[error("cannot use the database: {0}; and at the second attempt: {1}")]
    BothAttempts(Box<sqlx::Error>, Box<sqlx::Error>),
    #[error("the language model keeps refusing work")]
    Unavailable(Duration),
    #[error("cannot use the language model: {0}")]
    Misconfigured(String),
}

impl Error {
    /// Whether waiting can help, which it cannot with a wrong password or a missing table.
    pub fn may_pass(&self) -> bool {
        match self {
            Error::Scheme | Error::Tls(_) | Error::Misconfigured(_) => false,
            Error::Unavailable(_) => true,
            Error::Table(_, error) | Error::Database(error) => may_pass(error),
            Error::BothAttempts(_, last) => may_pass(last),
        }
    }

    fn asked_pause(&self) -> Duration {
        if let Error::Unavailable(pause) = self { *pause } else { Duration::ZERO }
    }
}

fn may_pass(error: &sqlx::Error) -> bool {
    /// SQLite is locked; PostgreSQL has a conflict, is full, or is stopping or starting.
    const BUSY: &[&str] = &["5", "40001", "40P01", "53300", "57P01", "57P02", "57P03"];
    match error {
        sqlx::Error::Database(error) => error.code().is_some_and(|it| BUSY.contains(&&*it)),
        // The first is how TLS rejects a certificate, and the others are about its files.
        sqlx::Error::Io(error) => !matches!(
            error.kind(),
            ErrorKind::InvalidData | ErrorKind::PermissionDenied | ErrorKind::IsADirectory
        ),
        _ => matches!(error, sqlx::Error::PoolTimedOut),
    }
}
