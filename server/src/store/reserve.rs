//! A file that holds some of the disk, for when something else has filled the rest. Deleting needs
//! room too, since it writes to the log.

use std::fs::File;
use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use nix::fcntl::posix_fallocate;

use super::Folder;

const RESERVE_BYTES: u64 = 16 << 20;
/// Left free on a full disk, so that whoever has deleted a run can make one.
const HEADROOM_BYTES: u64 = 512 << 10;

pub struct Reserve {
    folder: Folder,
    lent: AtomicU64,
}

impl Reserve {
    pub fn new(folder: Folder) -> Reserve {
        Reserve { folder, lent: 0.into() }
    }

    /// What is free on the disk, but not for new runs.
    pub fn lent(&self) -> u64 {
        self.lent.load(Relaxed)
    }

    pub fn lend(&self) {
        let lent = self.file().and_then(|file| {
            self.lent.fetch_add(file.metadata()?.len(), Relaxed);
            file.set_len(0)
        });
        lent.unwrap_or_else(|error| tracing::warn!("cannot use the reserve: {error}"));
    }

    /// Even opening the database needs a little room.
    pub fn lend_if_full(&self) {
        if self.folder.disk().is_ok_and(|disk| disk.free < HEADROOM_BYTES) {
            self.lend();
        }
    }

    /// Takes all of it if the disk has room, and else half at least.
    pub fn take_back(&self) {
        let taken = self.file().and_then(|file| {
            let (held, disk) = (file.metadata()?.len(), self.folder.disk()?);
            let whole = RESERVE_BYTES.min(disk.total / 8);
            let spared = (held + disk.free).saturating_sub(HEADROOM_BYTES).max(whole / 2);
            let wanted = spared.min(whole).min(held + disk.free);
            if wanted > held {
                posix_fallocate(file, 0, wanted.cast_signed())?;
            }
            Ok(())
        });
        taken.unwrap_or_else(|error| tracing::debug!("cannot fill the reserve: {error}"));
        self.lent.store(0, Relaxed);
    }

    /// Only a server creates it, so that it has the server's owner.
    fn file(&self) -> io::Result<File> {
        File::options().write(true).open(self.folder.reserve())
    }
}
