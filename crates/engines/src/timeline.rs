//! Which engine searched when, and how each of its turns ended.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::{Stop, locked};

/// Of one engine. Beyond that, those that began in the same slice of the run are told as one.
pub const MOST_TURNS: usize = 16;

/// An engine as users know it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label {
    pub engine: &'static str,
    /// How the program's numbers were encoded, where there is a choice.
    pub encoding: Option<&'static str>,
}

/// Of several endings, the one that stands later here tells a user more.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    /// It was no longer needed.
    Stopped,
    OutOfTime,
    GaveUp(Option<String>),
    /// What it found did not pass its check.
    Refused(String),
    /// It found an answer that was checked and taken.
    Won,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stint {
    pub label: Label,
    /// Both since the timeline was made.
    pub start: Duration,
    pub end: Duration,
    pub ending: Ending,
    /// How many turns it stands for.
    pub turns: usize,
}

/// Its clones write to the same list.
#[derive(Clone, Debug)]
pub struct Timeline {
    origin: Instant,
    entries: Arc<Mutex<Vec<Entry>>>,
}

/// One turn on a timeline.
#[derive(Clone, Debug)]
pub struct Entry {
    label: Label,
    start: Instant,
    progress: Arc<Mutex<(Option<Instant>, Ending)>>,
}

impl From<&'static str> for Label {
    fn from(engine: &'static str) -> Label {
        Label { engine, encoding: None }
    }
}

impl Ending {
    /// Of a turn that has no answer.
    pub fn without_answer(stop: &Stop, is_late: bool) -> Ending {
        match stop {
            _ if is_late => Ending::OutOfTime,
            Stop::Unconfirmed(why) => Ending::Refused(why.clone()),
            Stop::OutOfTime | Stop::Crowded(_) => Ending::GaveUp(None),
            stop => Ending::GaveUp(Some(stop.to_string())),
        }
    }
}

impl Default for Timeline {
    fn default() -> Timeline {
        Timeline { origin: Instant::now(), entries: Arc::default() }
    }
}

impl Timeline {
    pub fn begin(&self, label: impl Into<Label>) -> Entry {
        let progress = Arc::new(Mutex::new((None, Ending::Stopped)));
        let entry = Entry { label: label.into(), start: Instant::now(), progress };
        locked(&self.entries).push(entry.clone());
        entry
    }

    /// In the order of their starts. A turn that goes on is told as stopped now.
    pub fn stints(&self) -> Vec<Stint> {
        let stint = |entry: &Entry| {
            let (end, ending) = locked(&entry.progress).clone();
            let [start, end] =
                [entry.start, end.unwrap_or_else(Instant::now)].map(|it| it - self.origin);
            Stint { label: entry.label, start, end, ending, turns: 1 }
        };
        let mut stints: Vec<Stint> = locked(&self.entries).iter().map(stint).collect();
        stints.sort_by_key(|stint| stint.start);
        merged(stints)
    }
}

impl Entry {
    /// Only the first call counts.
    pub fn end(&self, ending: Ending) {
        let (end, known) = &mut *locked(&self.progress);
        if end.is_none() {
            (*end, *known) = (Some(Instant::now()), ending.max(known.clone()));
        }
    }

    /// What became of an answer of this turn, which may go on or have ended.
    pub fn judge(&self, verdict: Result<(), &Stop>) {
        let known = &mut locked(&self.progress).1;
        let ending = verdict.map_or_else(|why| Ending::Refused(why.to_string()), |()| Ending::Won);
        *known = ending.max(known.clone());
    }
}

fn merged(stints: Vec<Stint>) -> Vec<Stint> {
    let length = stints.last().map_or(0, |last| last.start.as_nanos()) + 1;
    let slice = |stint: &Stint| stint.start.as_nanos() * MOST_TURNS as u128 / length;
    let mut rows: Vec<Vec<Stint>> = Vec::new();
    for stint in stints {
        match rows.iter_mut().find(|row| row[0].label == stint.label) {
            Some(row) => row.push(stint),
            None => rows.push(vec![stint]),
        }
    }
    for row in rows.iter_mut().filter(|row| row.len() > MOST_TURNS) {
        row.dedup_by(|next, kept| {
            let is_joined = slice(next) == slice(kept);
            if is_joined {
                (kept.end, kept.turns) = (kept.end.max(next.end), kept.turns + next.turns);
                kept.ending = kept.ending.clone().max(next.ending.clone());
            }
            is_joined
        });
    }
    let mut stints = rows.concat();
    stints.sort_by_key(|stint| stint.start);
    stints
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_turns_are_told_as_few_that_keep_their_count_and_their_wins() {
        let stint = |engine: &'static str, at: u64| Stint {
            label: engine.into(),
            start: Duration::from_millis(at),
            end: Duration::from_millis(at + 1),
            ending: if at == 500 { Ending::Won } else { Ending::Stopped },
            turns: 1,
        };
        let all = [stint("rare", 0), stint("rare", 0)].into_iter();
        let told = merged(all.chain((0..1000).map(|at| stint("often", at))).collect());
        let (rare, often): (Vec<_>, Vec<_>) = told.iter().partition(|it| it.label.engine == "rare");
        assert_eq!((rare.len(), often.len()), (2, MOST_TURNS));
        assert_eq!(often.iter().map(|it| it.turns).sum::<usize>(), 1000);
        let won: Vec<_> = often.iter().filter(|it| it.ending == Ending::Won).collect();
        let moment = Duration::from_millis(500);
        assert!(matches!(won[..], [only] if only.start <= moment && moment < only.end));
    }
}
