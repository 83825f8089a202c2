//! Whether there is room for more, on the disk and under the operator's cap.
//!
//! What is written goes into the write-ahead log first, and from there into the database. A log
//! that cannot be moved would hold its room for good. So new things are refused a little before the
//! disk is full, and the database takes their room ahead of need.

use std::fs::File;
use std::os::unix::fs::MetadataExt;

use anyhow::Result;
use nix::fcntl::{FallocateFlags, fallocate};
use nix::sys::resource::{Resource, getrlimit};
use sqlx::SqliteConnection;

use super::reserve::Reserve;
use super::{Folder, Shortage};

/// Asked for anything smaller too, so that all small runs get the same answer.
const LEAST_BYTES: u64 = 64 << 10;

pub struct Space {
    pub folder: Folder,
    /// The database. Closing it would drop the locks that SQLite holds, so it stays open.
    pub file: File,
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
        let (needed, metadata) = (size + bytes.saturating_sub(unused), self.file.metadata()?);
        let growth = needed.saturating_sub(metadata.len().max(metadata.blocks() * 512));
        let free = self.folder.disk()?.free.saturating_sub(self.reserve.lent());
        let (largest_file, _) = getrlimit(Resource::RLIMIT_FSIZE)?;
        if free < growth + bytes || largest_file < needed + bytes {
            return Err(Shortage::Disk.into());
        }
        if growth > 0 {
            let (start, length) = (metadata.len().cast_signed(), needed - metadata.len());
            // Not every file system can do this.
            let _ = fallocate(
                &self.file,
                FallocateFlags::FALLOC_FL_KEEP_SIZE,
                start,
                length.cast_signed(),
            );
        }
        Ok(())
    }
}
