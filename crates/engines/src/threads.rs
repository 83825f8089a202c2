//! Threads for engines.

use std::thread;

use entail_solver::STACK_BYTES;

/// Nobody waits for the thread: it ends when its budget does, and freeing a solver takes long.
/// If the system has no thread to give, the other engines go on without this one.
pub fn detach(work: impl FnOnce() + Send + 'static) {
    let _ = thread::Builder::new().name("engine".into()).stack_size(STACK_BYTES).spawn(work);
}
