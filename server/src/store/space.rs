//! Whether there is room for more, on the disk and under the operator's cap.
//!
//! What is written goes into the write-ahead log first, and from there into the database. A log
//! that cannot be moved would hold its room for good. So new things are refused a little before the
//! disk is full.

use anyhow::Result;
use nix::sys::resource::{Resource, getrlimit};
use sqlx::SqliteConnection;

use super::reserve::Reserve;
use super::{Folder, Shortage};

/// Asked for anything smaller too, so that all small runs get the same answer.
const LEAST_BYTES: u64 = 64 << 10;

pub struct Space {
    pub folder: Folder,
    pub cap_bytes: Option<u64>,
    pub reserve: Reserve,
}

impl Space {
    pub async fn admit(&self, database: &mut SqliteConnection, bytes: u64) -> Result<()> {
        let query = "SELECT page_count * page_size, freelist_count * page_size
                     FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
        let (size, unused): (u64, u64) = sqlx::query_as(query).fetch_all(database).await?[0];
        let bytes = bytes.max(LEAST_BYTES);
        if self.cap_bytes.is_some_and(|cap| size - unused + bytes > cap) {
            return Err(Shortage::Cap.into());
        }
        let only_in_log = size.saturating_sub(self.folder.database().metadata()?.len());
        let free = self.folder.disk()?.free.saturating_sub(self.reserve.lent() + only_in_log);
        let (largest_file, _) = getrlimit(Resource::RLIMIT_FSIZE)?;
        if free.min(largest_file.saturating_sub(size)) < 2 * bytes {
            return Err(Shortage::Disk.into());
        }
        Ok(())
    }
}
