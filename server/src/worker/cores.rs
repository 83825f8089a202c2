//! Divides the machine's cores among the workers that are busy.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use entail_jobs::cores::available;

static BUSY: AtomicUsize = AtomicUsize::new(0);

/// One worker's part, until this is dropped.
pub struct Share {
    told: usize,
}

impl Share {
    pub fn take() -> Share {
        BUSY.fetch_add(1, Relaxed);
        Share { told: available() }
    }

    /// How many cores it has now, if that has changed.
    pub fn change(&mut self) -> Option<usize> {
        let cores = (available() / BUSY.load(Relaxed)).max(1);
        (std::mem::replace(&mut self.told, cores) != cores).then_some(cores)
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        BUSY.fetch_sub(1, Relaxed);
    }
}
