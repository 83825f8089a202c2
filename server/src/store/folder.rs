//! The data folder and its files, which are their owner's alone: a run's id is its key.

use std::fs::{self, DirBuilder, File, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use nix::sys::statvfs::statvfs;

const DATABASE: &str = "entail.sqlite";
const LOG: &str = "entail.sqlite-wal";
const LOCK: &str = "lock";
const RESERVE: &str = "reserve";
const FILES: [&str; 5] = [DATABASE, LOG, "entail.sqlite-shm", LOCK, RESERVE];
/// Marks a folder that all users share, such as /tmp.
const STICKY: u32 = 0o1000;

#[derive(Clone, clap::Args)]
pub struct Folder {
    /// The folder of the database; a server creates it if need be
    #[arg(long, value_name = "DIR", env = "ENTAIL_DATA", default_value = "entail-data")]
    pub(super) data: PathBuf,
}

/// In bytes.
pub struct Disk {
    pub total: u64,
    pub free: u64,
}

impl Folder {
    pub(super) fn database(&self) -> PathBuf {
        self.data.join(DATABASE)
    }

    pub(super) fn log(&self) -> PathBuf {
        self.data.join(LOG)
    }

    pub(super) fn reserve(&self) -> PathBuf {
        self.data.join(RESERVE)
    }

    pub(super) fn disk(&self) -> io::Result<Disk> {
        let disk = statvfs(&self.data)?;
        let block = disk.fragment_size();
        Ok(match disk.blocks() {
            // Some file systems tell no size.
            0 => Disk { total: u64::MAX / 2, free: u64::MAX / 2 },
            blocks => Disk { total: blocks * block, free: disk.blocks_available() * block },
        })
    }

    /// Creates what is missing, and returns the lock that a server holds.
    pub(super) fn claim(&self) -> Result<File> {
        DirBuilder::new().recursive(true).mode(0o700).create(&self.data)?;
        let create =
            |name| File::options().append(true).create(true).mode(0o600).open(self.data.join(name));
        let lock = create(LOCK)?;
        lock.try_lock().context("another server is using it")?;
        // SQLite gives its other files the database's permissions.
        create(DATABASE)?;
        create(RESERVE)?;
        for name in FILES {
            restrict(&self.data.join(name));
        }
        restrict(&self.data);
        // A new folder must outlast a power cut too. Its parent may be closed to us.
        let _ = File::open(self.data.join("..")).and_then(|parent| parent.sync_all());
        Ok(lock)
    }
}

/// It may fail on a volume that is mounted for the server, and has another owner.
fn restrict(path: &Path) {
    let restricted = path.metadata().and_then(|metadata| match metadata.permissions().mode() {
        mode if mode & 0o077 == 0 || mode & STICKY != 0 => Ok(()),
        mode => fs::set_permissions(path, Permissions::from_mode(mode & 0o700)),
    });
    if let Err(error) = restricted
        && error.kind() != ErrorKind::NotFound
    {
        tracing::warn!("cannot close {} to other users: {error}", path.display());
    }
}
