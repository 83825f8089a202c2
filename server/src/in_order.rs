//! A parallel map that keeps its input's order, and reads only a bounded way ahead.

use std::num::NonZeroUsize;
use std::sync::mpsc::{SyncSender, channel, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread;

/// Items per thread that may wait behind a slow one.
const AHEAD: usize = 64;

/// The threads are not joined, since the reader may be waiting on a pipe when the caller gives up.
pub fn map<T: Send + 'static, R: Send + 'static>(
    items: impl Iterator<Item = T> + Send + 'static,
    threads: NonZeroUsize,
    work: impl Fn(T) -> R + Send + Sync + 'static,
) -> impl Iterator<Item = R> {
    let (to_workers, tasks) = channel::<(T, SyncSender<R>)>();
    let (to_caller, promises) = sync_channel(AHEAD * threads.get());
    thread::spawn(move || {
        for item in items {
            let (result, promise) = sync_channel(1);
            if to_caller.send(promise).is_err() || to_workers.send((item, result)).is_err() {
                break;
            }
        }
    });
    let shared = Arc::new((Mutex::new(tasks), work));
    for _ in 0..threads.get() {
        let shared = shared.clone();
        thread::spawn(move || {
            let (tasks, work) = &*shared;
            let next = || tasks.lock().ok()?.recv().ok();
            while let Some((item, result)) = next()
                && result.send(work(item)).is_ok()
            {}
        });
    }
    promises.into_iter().map(|promise| promise.recv().expect("no thread panics"))
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
    use std::time::Duration;

    use super::*;

    #[test]
    fn an_endless_input_comes_in_order_and_is_read_only_a_little_ahead() {
        static READ: AtomicUsize = AtomicUsize::new(0);
        let items = std::iter::repeat_with(|| READ.fetch_add(1, SeqCst));
        let slow_at_times = |item| {
            thread::sleep(Duration::from_millis(if item % 500 == 0 { 30 } else { 0 }));
            item
        };
        let results = map(items, NonZeroUsize::new(3).unwrap(), slow_at_times);
        for (position, result) in results.take(2000).enumerate() {
            assert_eq!(result, position);
            assert!(READ.load(SeqCst) <= position + 3 * AHEAD + 2);
        }
    }
}
