//! How long waiting runs will wait, going by what the latest runs took.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::time::Duration;

const REMEMBERED: usize = 64;
/// Stands for a run that used up its time limit, as it would have a longer one.
const ENDLESS: Duration = Duration::MAX;

pub struct Experience {
    /// Of the runs that outlasted a first try, oldest first.
    long: VecDeque<Duration>,
    /// A moving average of the time for which a first try holds its worker.
    first_try: Duration,
}

/// A run on a worker, or one that waits.
pub struct Load {
    pub is_new: bool,
    pub time_limit: Duration,
    pub elapsed: Duration,
    /// Counts up as runs come.
    pub arrival: u64,
}

impl Experience {
    pub fn new(first_try: Duration) -> Experience {
        // Until there is something to go by: one in four uses up its time limit.
        let guesses = [1, 1, 3].map(Duration::from_secs).into_iter().chain([ENDLESS]);
        Experience { long: guesses.collect(), first_try }
    }

    pub fn note_first_try(&mut self, took: Duration) {
        self.first_try = (self.first_try * 7 + took) / 8;
    }

    pub fn note_long_run(&mut self, took: Duration, time_limit: Duration) {
        self.long.push_back(if took >= time_limit.mul_f64(0.9) { ENDLESS } else { took });
        if self.long.len() > REMEMBERED {
            self.long.pop_front();
        }
    }

    /// The wait of each run in `in_turn`. There must be a worker.
    pub fn waits(&self, workers: usize, running: &[Load], in_turn: &[Load]) -> Vec<Duration> {
        let mut new: Vec<&Load> = in_turn.iter().filter(|run| run.is_new).collect();
        new.sort_by_key(|run| run.arrival);
        let of_tries = |count: usize| self.first_try * count as u32 / workers as u32;
        let all_tries = of_tries(new.len());
        let busy =
            running.iter().map(|run| self.remaining(run)).chain(std::iter::repeat(Duration::ZERO));
        let mut free_at: BinaryHeap<_> =
            busy.take(workers).map(|it| Reverse(it + all_tries)).collect();
        let mut start = |run: &Load| {
            let Reverse(at) = free_at.pop().unwrap_or_default();
            free_at.push(Reverse(at + self.remaining(run)));
            at
        };
        let (mut new, mut new_ahead) = (new.into_iter().peekable(), 0);
        let wait = |run: &Load| {
            if run.is_new {
                new_ahead += 1;
                return of_tries(new_ahead);
            }
            // One that came earlier goes back in front of it, if its first try is not enough.
            while let Some(earlier) = new.next_if(|other| other.arrival < run.arrival) {
                start(earlier);
            }
            start(run)
        };
        in_turn.iter().map(wait).collect()
    }

    fn remaining(&self, run: &Load) -> Duration {
        let longer = self.long.iter().filter(|took| **took > run.elapsed);
        let rests = longer.map(|took| run.time_limit.min(*took).saturating_sub(run.elapsed));
        let (count, sum) = rests.fold((0, Duration::ZERO), |(n, sum), rest| (n + 1, sum + rest));
        sum.checked_div(count).unwrap_or(run.time_limit.saturating_sub(run.elapsed))
    }
}

/// Rounded up, and the coarser the longer it is.
pub fn in_round_seconds(wait: Duration) -> u32 {
    let seconds = (wait.as_secs_f64().ceil() as u32).max(1);
    seconds.next_multiple_of(match seconds {
        ..=10 => 1,
        11..=60 => 5,
        _ => 30,
    })
}
