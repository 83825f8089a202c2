//! Ends a server or a worker in good order when a signal asks for it.

use std::io;
use std::time::Duration;

use nix::sys::signal::Signal::SIGXFSZ;
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio::time::sleep;

pub struct Signals {
    terminate: Signal,
    interrupt: Signal,
}

impl Signals {
    pub fn listen() -> io::Result<Signals> {
        // A write past a limit on file size then fails as on a full disk, and kills nothing.
        drop(signal(SignalKind::from_raw(SIGXFSZ as i32))?);
        let (terminate, interrupt) = (SignalKind::terminate(), SignalKind::interrupt());
        Ok(Signals { terminate: signal(terminate)?, interrupt: signal(interrupt)? })
    }

    /// Whether the signal allows for patience, which Ctrl-C does not.
    pub async fn next(&mut self) -> bool {
        tokio::select! {
            _ = self.terminate.recv() => true,
            _ = self.interrupt.recv() => false,
        }
    }

    /// Waits for a signal. What it gives then waits out `patience`, which Ctrl-C and a second
    /// signal cut short.
    pub async fn first(mut self, patience: Duration) -> impl Future<Output = ()> {
        let patience = if self.next().await { patience } else { Duration::ZERO };
        tracing::info!(seconds = patience.as_secs(), "draining");
        async move {
            tokio::select! {
                () = sleep(patience) => {}
                _ = self.next() => {}
            }
        }
    }
}
