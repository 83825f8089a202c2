//! The stages of a run: search, profiles, repeats and second opinions.

use std::cmp::Reverse;
use std::time::{Duration, Instant};

use entail_api::Satisfiability::{Unknown, Unsat};
use entail_api::{Ending, Instantiated, Repeat, SequenceEncoding, SequencesAnswer, Trial};
use entail_logic::Fault;
use entail_solver::Budget;
use entail_viper::Script;

use crate::Settings;
use crate::lane::{Lane, unreached};
use crate::race::{Entry, Task, race};
use crate::record::{self, Record};

/// Of the time. The rest is for second opinions.
const SEARCH_SHARE: f64 = 0.85;
/// The first round is short, so that runaways are profiled before they eat the time and memory.
const FIRST_ROUND: Duration = Duration::from_millis(500);
const OFFER_INTERVAL: Duration = Duration::from_millis(250);
/// A second opinion may take this many times as long as the proof did, and a little more.
const PATIENCE: u32 = 3;
const SLACK: Duration = Duration::from_millis(200);
const SECOND_SEED: u32 = 7;
/// Instantiations without an answer from which a check counts as running away.
const RUNAWAY: u64 = 100;
const PROFILED_CHECKS: usize = 8;
const PROFILE_TIME: Duration = Duration::from_millis(300);

struct Study<'a> {
    script: &'a Script,
    text: &'a str,
    settings: &'a Settings,
    records: Vec<Record>,
    stage: &'a dyn Fn(String),
    offer: &'a dyn Fn(SequencesAnswer),
}

/// `text` is what the script was read from. `offer` hears of the best answer so far. It fails if Z3
/// refuses the script under every encoding.
pub fn study(
    script: &Script,
    text: &str,
    settings: &Settings,
    budget: &Budget,
    stage: &dyn Fn(String),
    offer: &dyn Fn(SequencesAnswer),
) -> Result<SequencesAnswer, Fault> {
    let records = record::records(script, text, settings);
    let mut study = Study { script, text, settings, records, stage, offer };
    let lanes: Vec<_> = settings.encodings.iter().map(|&it| Lane::new(script, it, None)).collect();
    study.offer();
    let search = budget.share(SEARCH_SHARE);
    // Each turn gets an equal part of the time that is left.
    let group = if settings.measure { 1 } else { lanes.len() };
    let mut turns = lanes.len() / group + lanes.len() * settings.repeats as usize;
    let mut next_turn = || {
        turns -= 1;
        search.share(1.0 / (turns + 1) as f64)
    };

    let mut faults = Vec::new();
    for (index, together) in lanes.chunks(group).enumerate() {
        faults.extend(study.search(index * group, together, &next_turn()));
    }
    // Z3 also refuses commands once it is out of memory, and then the input is not to blame.
    faults.retain(|fault| !record::is_about_memory(&fault.message));
    if faults.len() == lanes.len() {
        return Err(faults.swap_remove(0));
    }
    for seed in 1..=settings.repeats {
        (0..lanes.len()).for_each(|lane| study.repeat(lane, seed, &next_turn()));
    }
    study.seek_second_opinions(&budget.share(0.8));

    let mut answer = record::answer(&study.records, settings);
    for (run, lane) in answer.encodings.iter_mut().zip(&lanes) {
        run.script = lane.encoded.text();
    }
    Ok(answer)
}

impl Study<'_> {
    /// Races the lanes, which are numbered from `first`. Checks that ran out of time get another
    /// round while the others have left enough of it. Gives the fault of each lane that had one.
    fn search(&mut self, first: usize, lanes: &[Lane], budget: &Budget) -> Vec<Fault> {
        let names: Vec<_> = lanes.iter().map(|lane| lane.encoding.name()).collect();
        let (name, count) = (names.join(" and "), self.records.len());
        (self.stage)(format!("Solving under {name}"));
        let (mut faults, mut last_offer) = (Vec::new(), Instant::now());
        let mut first_round = Some(FIRST_ROUND.min(budget.remaining() / 4));
        loop {
            let most = first_round.unwrap_or(Duration::MAX);
            let entry = |(index, lane)| {
                let tasks = self.open_tasks(first + index, lanes.len() > 1, most, budget);
                Entry { lane, tasks, profile: false }
            };
            let entries: Vec<_> = lanes.iter().enumerate().map(entry).collect();
            let mut attempts = 0;
            let ends = race(&entries, budget, |index, check, attempt| {
                attempts += 1;
                self.records[check].add(first + index, attempt);
                if last_offer.elapsed() > OFFER_INTERVAL {
                    (self.stage)(format!("Check {} of {count}, under {name}", check + 1));
                    self.offer();
                    last_offer = Instant::now();
                }
            });
            for (index, end) in ends.into_iter().enumerate() {
                if let Err(fault) = end {
                    self.give_up(first + index, &fault);
                    faults.push(fault);
                }
            }
            if first_round.take().is_some() {
                self.profile(first, lanes, &budget.share(0.3));
            }
            self.offer();
            if attempts == 0 || budget.is_spent() {
                return faults;
            }
        }
    }

    /// The checks on which a lane can now spend at least twice the time that it has.
    fn open_tasks(&self, lane: usize, is_race: bool, most: Duration, budget: &Budget) -> Vec<Task> {
        let task = |(check, record): (usize, &Record)| {
            let trial = &record.check.trials[lane];
            let is_lost = is_race && record.check.decided_by.is_some();
            let least = time_of(trial) * 2;
            (trial.ending == Ending::OutOfTime && !is_lost && least < budget.remaining())
                .then_some(Task { check, least, most })
        };
        self.records.iter().enumerate().filter_map(task).collect()
    }

    fn give_up(&mut self, lane: usize, fault: &Fault) {
        let trials = self.records.iter_mut().map(|record| &mut record.check.trials[lane]);
        for trial in trials.filter(|trial| trial.ending == Ending::OutOfTime) {
            (trial.ending, trial.reason) = (Ending::GaveUp, Some(fault.message.clone()));
        }
    }

    fn offer(&self) {
        (self.offer)(record::answer(&self.records, self.settings));
    }

    fn repeat(&mut self, lane: usize, seed: u32, budget: &Budget) {
        let encoding = self.settings.encodings[lane];
        (self.stage)(format!(
            "Repeat {seed} of {}, under {}",
            self.settings.repeats,
            encoding.name()
        ));
        let mut trials = vec![unreached(encoding); self.records.len()];
        let tasks = (0..trials.len()).map(Task::new).collect();
        let entry =
            Entry { lane: &Lane::new(self.script, encoding, Some(seed)), tasks, profile: false };
        race(&[entry], budget, |_, check, attempt| trials[check] = attempt.trial);
        for (record, trial) in self.records.iter_mut().zip(trials) {
            let Trial { answer, ending, time_ms, instantiations, .. } = trial;
            let repeat = Repeat { seed, answer, ending, time_ms, instantiations };
            record.check.trials[lane].repeats.push(repeat);
        }
    }

    /// A proof that only one run found is sought again, under other names and another seed.
    fn seek_second_opinions(&mut self, budget: &Budget) {
        let tasks_of = |lane: usize| {
            let task = |(check, record): (usize, &Record)| {
                let trial = &record.check.trials[lane];
                (trial.answer == Unsat && record.votes(Unsat) == 1)
                    .then(|| Task { most: time_of(trial) * PATIENCE + SLACK, ..Task::new(check) })
            };
            self.records.iter().enumerate().filter_map(task).collect()
        };
        let renamed = |(encoding, tasks): (SequenceEncoding, Vec<Task>)| {
            let seed = self.settings.repeats + SECOND_SEED;
            (!tasks.is_empty()).then(|| (Lane::new(self.script, encoding, Some(seed)), tasks))
        };
        let encodings = self.settings.encodings.iter().copied();
        let work: Vec<_> = encodings.zip((0..).map(tasks_of)).filter_map(renamed).collect();
        let entries =
            work.iter().map(|(lane, tasks)| Entry { lane, tasks: tasks.clone(), profile: false });
        (self.stage)("Checking the proofs".into());
        race(&entries.collect::<Vec<_>>(), budget, |_, check, attempt| {
            self.records[check].second_opinion = attempt.trial.answer;
        });
    }

    /// Counting slows Z3, so the checks that ran away are run again for it, briefly.
    fn profile(&mut self, first: usize, lanes: &[Lane], budget: &Budget) {
        for (index, lane) in (first..).zip(lanes) {
            let trial = |check: usize| &self.records[check].check.trials[index];
            let ran_away = |it: &Trial| it.answer == Unknown && it.instantiations >= RUNAWAY;
            let mut checks: Vec<_> =
                (0..self.records.len()).filter(|&it| ran_away(trial(it))).collect();
            checks.sort_by_key(|&check| Reverse(trial(check).instantiations));
            checks.truncate(PROFILED_CHECKS);
            checks.sort_unstable();
            let task = |check| {
                let most = if trial(check).ending == Ending::GaveUp {
                    PROFILE_TIME
                } else {
                    time_of(trial(check))
                };
                Task { most: most.min(PROFILE_TIME), ..Task::new(check) }
            };
            let entry =
                Entry { lane, tasks: checks.into_iter().map(task).collect(), profile: true };
            race(&[entry], budget, |_, check, attempt| {
                let mut busiest = attempt.trial.most_instantiated;
                for Instantiated { name, .. } in &mut busiest {
                    if let Some((_, span)) =
                        lane.encoded.quantifiers.iter().find(|it| it.0 == *name)
                    {
                        *name += &format!(" (line {})", span.position(self.text).0);
                    }
                }
                self.records[check].check.trials[index].most_instantiated = busiest;
            });
        }
    }
}

fn time_of(trial: &Trial) -> Duration {
    Duration::from_secs_f64(trial.time_ms / 1000.0)
}
