//! Copies and tidies the database as a whole, and says what is wrong with it.

use std::fs::File;
use std::path::{self, Path};

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

use super::Store;

pub const DISK_TROUBLE: &str = "the server cannot write to its disk, which may be full";

impl Store {
    /// Copies the database as it is at one moment, and holds no writer up. The file appears only
    /// when it is whole.
    pub async fn back_up(&self, target: &Path) -> Result<()> {
        ensure!(!target.exists(), "the file exists");
        let target = path::absolute(target)?;
        let folder = target.parent().context("it names no file")?;
        let copy = NamedTempFile::new_in(folder)?;
        let name = copy.path().to_str().context("its path is not UTF-8")?;
        sqlx::query("VACUUM INTO ?").bind(name).execute(&self.readers).await?;
        copy.as_file().sync_all()?;
        copy.persist_noclobber(&target)?;
        Ok(File::open(folder)?.sync_all()?)
    }

    /// Moves the write-ahead log into the database, which also clears deleted texts out of it.
    pub async fn checkpoint(&self) -> Result<()> {
        sqlx::query("PRAGMA wal_checkpoint(TRUNCATE)").execute(&self.writer).await?;
        Ok(())
    }
}

/// What a user is told of the store's error.
pub fn explain(error: &anyhow::Error) -> &'static str {
    let code = error.downcast_ref::<sqlx::Error>().and_then(|it| it.as_database_error()?.code());
    // SQLITE_FULL; and SQLITE_IOERR_WRITE, _FSYNC and _SHMSIZE, as under a quota.
    match code.as_deref() {
        Some("13" | "778" | "1034" | "4874") => DISK_TROUBLE,
        _ => "the server cannot use its database",
    }
}
