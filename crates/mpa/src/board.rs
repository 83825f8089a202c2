//! What is known so far, shared by the threads of a search.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use entail_check::{Checked, Exclusion};
use entail_logic::Model;
use entail_solver::{Answer, Budget};

use crate::findings::Values;
use crate::witness::Confirmed;
use crate::{Call, Findings, Question, Verdict};

/// The timeline ends before it holds more calls, or mentions of predicates, than this.
const TIMELINE_CALLS: usize = 1_000;
const TIMELINE_MENTIONS: usize = 100_000;
/// Further witnesses are checked, but not kept.
const WITNESS_BYTES: usize = 8 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Open,
    /// The search says `unsat`, and that is yet to be proved.
    Claimed,
    Unsat,
    Sat(Option<usize>),
    Unknown(String),
}

pub(crate) struct Board {
    state: Mutex<State>,
    ended: Condvar,
    pub started: Instant,
}

#[derive(Default)]
pub(crate) struct State {
    pub statuses: Vec<Status>,
    pub proved: Vec<Checked<Exclusion>>,
    /// Without its verdicts and certificate.
    pub findings: Findings,
    /// Counts changes of status.
    pub version: usize,
    /// What each lane is asking, to interrupt it if another lane answers first.
    pub running: [Option<(Vec<usize>, Budget)>; 2],
    pub latest_model: Option<Model>,
    mentions: usize,
    witness_bytes: usize,
    has_ended: bool,
}

impl Status {
    pub fn is_final(&self) -> bool {
        matches!(self, Status::Unsat | Status::Sat(_))
    }
}

impl Board {
    pub fn new(predicates: usize) -> Board {
        let state = State { statuses: vec![Status::Open; predicates], ..State::default() };
        Board { state: Mutex::new(state), ended: Condvar::new(), started: Instant::now() }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn with_status(&self, wanted: impl Fn(&Status) -> bool) -> Vec<usize> {
        let state = self.state();
        (0..state.statuses.len()).filter(|&index| wanted(&state.statuses[index])).collect()
    }

    pub fn open(&self) -> Vec<usize> {
        self.with_status(|status| *status == Status::Open)
    }

    pub fn claimed(&self) -> Vec<usize> {
        self.with_status(|status| *status == Status::Claimed)
    }

    /// Times a lane's question, which ends early if the other lane settles all that was asked.
    pub fn call(
        &self,
        lane: usize,
        question: Question,
        asked: &[usize],
        budget: &Budget,
        ask: impl FnOnce(&Budget) -> Answer,
    ) -> Call {
        let (budget, started) = (budget.within(budget.remaining()), Instant::now());
        self.state().running[lane] = Some((asked.to_vec(), budget.clone()));
        let answer = ask(&budget);
        self.state().running[lane] = None;
        let (asked, start, time) = (asked.to_vec(), started - self.started, started.elapsed());
        let (witness, core, settled) = Default::default();
        Call { question, asked, answer, witness, core, settled, start, time }
    }

    pub fn end(&self) {
        self.state().has_ended = true;
        self.ended.notify_all();
    }

    /// Waits that long, and tells whether the search is still on.
    pub fn goes_on_after(&self, pause: Duration) -> bool {
        let waited = self.ended.wait_timeout_while(self.state(), pause, |state| !state.has_ended);
        !waited.unwrap_or_else(PoisonError::into_inner).0.has_ended
    }
}

impl State {
    /// Gives the predicates whose status changed. Checked evidence is never overruled.
    pub fn settle(&mut self, predicates: &[usize], status: &Status) -> Vec<usize> {
        let mut changed = predicates.to_vec();
        changed
            .retain(|&index| !self.statuses[index].is_final() && self.statuses[index] != *status);
        changed.iter().for_each(|&index| self.statuses[index] = status.clone());
        self.version += changed.len();
        for (asked, budget) in self.running.iter().flatten() {
            if !asked.is_empty() && asked.iter().all(|&index| self.statuses[index].is_final()) {
                budget.cancel();
            }
        }
        changed
    }

    /// Gives the witness's index, if it is kept, and the predicates that it newly settles.
    pub fn accept(&mut self, confirmed: Confirmed) -> (Option<usize>, Vec<usize>) {
        let Confirmed { values, satisfied, table } = confirmed;
        let is_news = self.findings.context.is_none()
            || satisfied.iter().any(|&index| !self.statuses[index].is_final());
        if !is_news {
            return (None, Vec::new());
        }
        self.findings.context = Some(true);
        self.findings.relies_on_z3_evaluator |= table.is_none();
        self.latest_model = table;
        let witness = self.keep(values);
        (witness, self.settle(&satisfied, &Status::Sat(witness)))
    }

    fn keep(&mut self, mut values: Values) -> Option<usize> {
        let witnesses = &mut self.findings.witnesses;
        if let Some(first) = witnesses.first() {
            values.retain(|name, value| first.get(name) != Some(value));
        }
        self.witness_bytes +=
            values.iter().map(|(name, value)| name.len() + value.len()).sum::<usize>();
        (self.witness_bytes <= WITNESS_BYTES).then(|| {
            witnesses.push(values);
            witnesses.len() - 1
        })
    }

    pub fn record(&mut self, call: Call) {
        let findings = &mut self.findings;
        findings.calls += 1;
        findings.search_time = findings.search_time.max(call.start + call.time);
        self.mentions += call.asked.len() + call.core.len() + call.settled.len();
        if findings.calls <= TIMELINE_CALLS && self.mentions <= TIMELINE_MENTIONS {
            findings.timeline.push(call);
        }
    }

    /// Without the certificate. What is merely claimed is not shown.
    pub fn snapshot(&self) -> Findings {
        let verdict = |status: &Status| match status {
            Status::Open | Status::Claimed => Verdict::Pending,
            Status::Unsat => Verdict::Unsat,
            Status::Sat(witness) => Verdict::Sat(*witness),
            Status::Unknown(reason) => Verdict::Unknown(reason.clone()),
        };
        Findings { verdicts: self.statuses.iter().map(verdict).collect(), ..self.findings.clone() }
    }
}
