//! The `entail` binary: command line, server and worker process.

mod cli;
mod cluster;
mod export;
mod http;
mod in_order;
mod logging;
mod metrics;
mod packed;
mod queue;
mod run_file;
mod serve;
mod stopping;
mod store;
mod trim;
mod worker;

use std::sync::{Mutex, MutexGuard, PoisonError};

fn main() -> std::process::ExitCode {
    cli::main()
}

/// Goes on after another thread's panic, which should not take the server down.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
