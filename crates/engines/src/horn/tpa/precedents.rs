//! Paths that need not be followed while the powers are being refined, since a like one was.
//!
//! Showing a path takes time in proportion to its length, and teaches nothing where it succeeds.
//! Believing in too many paths costs only time: a counterexample is shown step by step in the end.

use entail_logic::{Evaluator, Term, Value};
use rustc_hash::FxHashMap;

use crate::horn::steps::{Job, State};

const MOST_TRIED: usize = 8;

/// The truth of each guard in a state.
type Phase = Vec<Option<bool>>;

/// Its ends, and the phase at the last.
type Path = ([State; 2], Phase);

pub(super) struct Precedents {
    guards: Vec<Term>,
    /// By power and by the phase at the start.
    shown: FxHashMap<(usize, Phase), Vec<Path>>,
}

impl Precedents {
    pub fn new(job: &Job) -> Precedents {
        let (pool, steps) = (&*job.pool, job.steps);
        let mut guards = pool.postorder(&[steps.step]);
        guards.retain(|&it| {
            pool.is_bool(it) && !pool.is_connective(it) && steps.is_about_state(pool, it)
        });
        Precedents { guards, shown: FxHashMap::default() }
    }

    pub fn add(&mut self, job: &Job, power: usize, ends: [State; 2]) {
        let [first, last] = ends.each_ref().map(|state| self.phase(job, state));
        self.shown.entry((power, first)).or_default().push((ends, last));
    }

    /// A state of the target that lies from the start as the end of a precedent does from its own.
    pub fn guess(&self, job: &Job, power: usize, start: &State, target: Term) -> Option<State> {
        let mut recent =
            self.shown.get(&(power, self.phase(job, start)))?.iter().rev().take(MOST_TRIED);
        recent.find_map(|([first, last], phase)| {
            let end = start.iter().zip(first).zip(last).map(|((it, from), to)| moved(it, from, to));
            let end: State = end.collect::<Option<_>>()?;
            let hits = Evaluator::new(job.steps.model(job.pool, &end)).truth(job.pool, target)?;
            (hits && self.phase(job, &end) == *phase).then_some(end)
        })
    }

    fn phase(&self, job: &Job, state: &State) -> Phase {
        let mut values = Evaluator::new(job.steps.model(job.pool, state));
        self.guards.iter().map(|&guard| values.truth(job.pool, guard)).collect()
    }
}

fn moved(value: &Value, from: &Value, to: &Value) -> Option<Value> {
    match (value, from, to) {
        (Value::Int(value), Value::Int(from), Value::Int(to)) => {
            Some(Value::Int(value + to - from))
        }
        (Value::Real(value), Value::Real(from), Value::Real(to)) => {
            Some(Value::Real(value + to - from))
        }
        _ => (value == from).then(|| to.clone()),
    }
}
