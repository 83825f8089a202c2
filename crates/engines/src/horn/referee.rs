//! Races the engines on some clauses, and has the first witness checked.

use std::sync::Arc;

use entail_check::{Checked, Checker, Derived, derivation};
use entail_logic::Pool;
use entail_solver::{Budget, Context};
use entail_systems::{HornSystem, Solution};

use super::pdr::Statistics;
use super::{Problem, Witness};
use crate::schedule::{Engine, Heard, Lane, Race};
use crate::timeline::Label;
use crate::{Settings, Stop, Strategy, plans};

/// Checked against the system as it was given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Safe(Checked<Solution>),
    Unsafe(Checked<Derived>),
    Unknown(Stop),
}

#[derive(Clone, Debug)]
pub struct Verdict {
    pub outcome: Outcome,
    /// The one that found it.
    pub engine: Option<Strategy>,
    /// If PDR ran to its end.
    pub statistics: Option<Statistics>,
}

pub struct Task {
    pool: Pool,
    problem: Problem,
    settings: Settings,
}

impl Engine<Task> for Strategy {
    type Found = (Pool, Witness);

    fn label(self, _: &Task) -> Label {
        self.name().into()
    }

    fn search(self, task: &Task, lane: &Lane<Self::Found>) -> Result<(), Stop> {
        let mut pool = task.pool.clone();
        let witness = task.problem.solve(self, &mut pool, &task.settings, lane)?;
        (lane.tell)((pool, witness));
        Ok(())
    }
}

/// The pool grows into that of the engine which wins.
pub fn check_horn(
    context: &Context,
    pool: &mut Pool,
    system: &HornSystem,
    settings: &Settings,
    budget: &Budget,
) -> Verdict {
    let problem = Problem::new(pool, system);
    let plan = plans::for_clauses(settings.engine, problem.features(pool));
    let task = Arc::new(Task { pool: pool.clone(), problem, settings: settings.clone() });
    let mut race = Race::start(&plan, task.clone(), &settings.timeline, budget);
    let (outcome, engine) = loop {
        let Some(Heard { engine, found: (mut own, witness), turn }) = race.hear(None) else {
            break (Outcome::Unknown(race.why_no_answer()), None);
        };
        let checked = check(context, &mut own, system, witness, budget);
        turn.judge(checked.as_ref().map(drop));
        match checked {
            Ok(outcome) => {
                *pool = own;
                break (outcome, Some(engine));
            }
            Err(stop) => race.note(stop),
        }
    };
    Verdict { outcome, engine, statistics: task.problem.statistics() }
}

fn check(
    context: &Context,
    pool: &mut Pool,
    system: &HornSystem,
    witness: Witness,
    budget: &Budget,
) -> Result<Outcome, Stop> {
    let checker = Checker::new(context, budget);
    Ok(match witness {
        Witness::Safe(it) => {
            Outcome::Safe(checker.solution(pool, system, it).map_err(Stop::unproved)?)
        }
        Witness::Unsafe(it) => {
            Outcome::Unsafe(derivation(pool, system, it).map_err(Stop::refused)?)
        }
        Witness::Long(it) => {
            Outcome::Unsafe(checker.long_derivation(pool, system, it).map_err(Stop::unproved)?)
        }
    })
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use entail_logic::Term;
    use entail_systems::{Derivation, Inference, read_horn};

    use super::*;

    #[test]
    fn the_witness_of_a_lying_engine_is_withheld() {
        let (pool, budget) = (&mut Pool::new(), &Budget::new(Duration::from_secs(60)));
        let text = "(declare-fun p () Bool) (assert (=> p false))";
        let system = read_horn(pool, text).unwrap().system;
        let mut check = |witness| check(&Context::new(), pool, &system, witness, budget);
        assert!(check(Witness::Safe(Solution(vec![Term::FALSE]))).is_ok());
        let query = Inference { clause: 0, premises: Vec::new(), values: Default::default() };
        for lie in
            [Witness::Safe(Solution(vec![Term::TRUE])), Witness::Unsafe(Derivation(vec![query]))]
        {
            assert!(matches!(check(lie), Err(Stop::Unconfirmed(_))));
        }
    }
}
