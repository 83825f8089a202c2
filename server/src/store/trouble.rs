//! Why the store does not take something, in words for a user.

use std::fmt;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shortage {
    Disk,
    /// The operator's limit on the database.
    Cap,
    Allowance {
        renewed_in: Duration,
    },
}

impl Shortage {
    pub fn behind(error: &anyhow::Error) -> Option<Shortage> {
        let code = || error.downcast_ref::<sqlx::Error>()?.as_database_error()?.code();
        // SQLITE_FULL; and SQLITE_IOERR_WRITE, _FSYNC and _SHMSIZE, as under a quota.
        let is_full = || matches!(code().as_deref(), Some("13" | "778" | "1034" | "4874"));
        error.downcast_ref().copied().or_else(|| is_full().then_some(Shortage::Disk))
    }

    pub fn reason(self) -> &'static str {
        match self {
            Shortage::Disk => "the server cannot write to its disk, which may be full",
            Shortage::Cap => "the server's database has reached the size that its operator allows",
            Shortage::Allowance { .. } => "your address has stored as much as it may in one day",
        }
    }
}

impl fmt::Display for Shortage {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.reason())
    }
}

impl std::error::Error for Shortage {}

/// What a user is told of the store's error. Its details are for the operator.
pub fn explain(error: &anyhow::Error) -> &'static str {
    Shortage::behind(error).map_or("the server cannot use its database", Shortage::reason)
}
