//! What the operator sets about how much is stored, and for how long.

use std::num::{NonZeroU16, NonZeroU32};
use std::time::Duration;

pub(super) const DAY: Duration = Duration::from_secs(86_400);

/// The default has no limits, as suits an operator's command.
#[derive(Clone, Copy, Default, clap::Args)]
#[group(id = "storage")]
pub struct Settings {
    /// How much one address may store in a day, in MiB after compression; 0 turns the limit off
    #[arg(long, env = "ENTAIL_DAILY_ALLOWANCE", value_name = "MIB", default_value_t = 1024)]
    daily_allowance: u32,
    /// How large the database may grow, in MiB [default: until the disk is nearly full]
    #[arg(long, env = "ENTAIL_MAX_STORAGE", value_name = "MIB")]
    max_storage: Option<NonZeroU32>,
    /// Delete runs and comparisons when they are this old [default: keep them]
    #[arg(long, env = "ENTAIL_EXPIRE_AFTER", value_name = "DAYS")]
    expire_after: Option<NonZeroU16>,
}

impl Settings {
    pub(super) fn allowance_bytes(self) -> Option<u64> {
        NonZeroU32::new(self.daily_allowance).map(bytes)
    }

    pub(super) fn cap_bytes(self) -> Option<u64> {
        self.max_storage.map(bytes)
    }

    pub(super) fn lifetime(self) -> Option<Duration> {
        self.expire_after.map(|days| DAY * days.get().into())
    }
}

fn bytes(mebibytes: NonZeroU32) -> u64 {
    u64::from(mebibytes.get()) << 20
}
