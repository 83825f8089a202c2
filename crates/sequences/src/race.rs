//! Runs lanes at once: shares out the time, stops the loser of each check, and watches the memory.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use entail_api::{Ending, Satisfiability};
use entail_logic::Fault;
use entail_solver::{Budget, STACK_BYTES, memory_in_use};

use crate::lane::{Attempt, Lane, Marshal};

/// How long the loser may go on. Most checks then end under both encodings, which confirm each
/// other.
const GRACE: Duration = Duration::from_millis(40);
/// How often the memory is read.
const TICK: Duration = Duration::from_millis(2);
/// The least time for a check while there is any, however many others wait.
const LEAST_SHARE: Duration = Duration::from_millis(200);

/// A lane, and what it is to do.
pub(crate) struct Entry<'a> {
    pub lane: &'a Lane<'a>,
    /// In the script's order.
    pub tasks: Vec<Task>,
    pub profile: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Task {
    pub check: usize,
    /// Not worth starting with less time than this.
    pub least: Duration,
    pub most: Duration,
}

impl Task {
    pub fn new(check: usize) -> Task {
        Task { check, least: Duration::ZERO, most: Duration::MAX }
    }
}

/// What the lanes know of one check.
struct Contest {
    is_decided: AtomicBool,
    /// Cancelled to stop the loser.
    budget: Budget,
}

struct Runner<'a> {
    entry: usize,
    tasks: &'a [Task],
    budget: &'a Budget,
    contests: &'a [Contest],
    /// The most bytes since the check began.
    peak: &'a AtomicU64,
    /// The bytes that Z3 held before the race.
    baseline: u64,
    /// When the check's share of the time ends.
    due: Instant,
    results: Sender<(usize, usize, Attempt)>,
}

impl Marshal for Runner<'_> {
    fn start(&mut self, check: usize) -> Option<Budget> {
        let task = *self.tasks.first().filter(|task| task.check == check)?;
        let remaining = self.budget.remaining();
        let share = (remaining / self.tasks.len() as u32).max(LEAST_SHARE);
        self.tasks = &self.tasks[1..];

        let time = share.min(task.most);
        if time.min(remaining) < task.least {
            return None;
        }
        self.peak.store(0, Relaxed);
        self.due = Instant::now() + time.min(remaining);
        let contest = &self.contests[check];
        Some(match contest.is_decided.load(Relaxed) {
            true => self.budget.within(time.min(GRACE)),
            false => contest.budget.within(time),
        })
    }

    fn finish(&mut self, check: usize, mut attempt: Attempt) {
        let trial = &mut attempt.trial;
        let bytes = self.peak.load(Relaxed).max(memory_in_use()).saturating_sub(self.baseline);
        trial.memory_mb = (bytes as f64 / f64::from(1 << 20) * 100.0).round() / 100.0;
        let is_lost = self.contests[check].is_decided.load(Relaxed);
        if trial.ending == Ending::OutOfTime && is_lost && Instant::now() < self.due {
            trial.ending = Ending::Stopped;
            trial.reason = Some("the other encoding had answered".into());
        }
        let _ = self.results.send((self.entry, check, attempt));
    }
}

/// Tells `hear` of each attempt, with its entry and its check, and gives how each entry ended.
pub(crate) fn race(
    entries: &[Entry],
    budget: &Budget,
    mut hear: impl FnMut(usize, usize, Attempt),
) -> Vec<Result<(), Fault>> {
    let reach = |entry: &Entry| entry.tasks.last().map_or(0, |task| task.check + 1);
    let contest = |_| Contest { is_decided: AtomicBool::new(false), budget: budget.share(1.0) };
    let contests: Vec<_> = (0..entries.iter().map(reach).max().unwrap_or(0)).map(contest).collect();
    let peaks: Vec<_> = entries.iter().map(|_| AtomicU64::new(0)).collect();
    let baseline = memory_in_use();
    thread::scope(|scope| {
        let (results, heard) = mpsc::channel();
        let start = |(index, entry): (usize, _)| {
            let entry: &Entry = entry;
            let mut runner = Runner {
                entry: index,
                tasks: &entry.tasks,
                budget,
                contests: &contests,
                peak: &peaks[index],
                baseline,
                due: Instant::now(),
                results: results.clone(),
            };
            let walk = move || match reach(entry) {
                0 => Ok(()),
                checks => entry.lane.walk(checks, entry.profile, budget, &mut runner),
            };
            let thread = thread::Builder::new().stack_size(STACK_BYTES);
            thread.spawn_scoped(scope, walk).expect("a thread for an encoding")
        };
        let threads: Vec<_> = entries.iter().enumerate().map(start).collect();
        drop(results);

        let mut stops = VecDeque::new();
        loop {
            match heard.recv_timeout(TICK) {
                Ok((entry, check, attempt)) => {
                    if attempt.trial.answer != Satisfiability::Unknown {
                        contests[check].is_decided.store(true, Relaxed);
                        stops.push_back((Instant::now() + GRACE, check));
                    }
                    hear(entry, check, attempt);
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            let bytes = memory_in_use();
            for peak in &peaks {
                peak.fetch_max(bytes, Relaxed);
            }
            while let Some((_, check)) = stops.pop_front_if(|(at, _)| *at <= Instant::now()) {
                contests[check].budget.cancel();
            }
        }
        let ended = threads.into_iter().map(|thread| thread.join());
        ended.map(|end| end.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
    })
}
