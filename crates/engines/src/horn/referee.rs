//! Races the engines on some clauses, and has the first witness checked.

use std::sync::Arc;

use entail_check::{Checked, Checker, Derived};
use entail_logic::Pool;
use entail_solver::{Budget, Context};
use entail_systems::{HornSystem, Solution};

use super::pdr::Statistics;
use super::{Problem, Witness};
use crate::schedule::{Engine, Lane, Race};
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
    let task = Arc::new(Task { pool: pool.clone(), problem, settings: settings.clone() });
    let mut race = Race::start(&plans::for_clauses(settings.engine), task.clone(), budget);
    let (outcome, engine) = loop {
        let Some((engine, (mut own, witness))) = race.hear(None) else {
            break (Outcome::Unknown(race.why_no_answer()), None);
        };
        let checked = match witness {
            Witness::Safe(solution) => (Checker::new(context, budget)
                .solution(&mut own, system, solution))
            .map(Outcome::Safe)
            .map_err(Stop::unproved),
            Witness::Unsafe(derivation) => entail_check::derivation(&own, system, derivation)
                .map(Outcome::Unsafe)
                .map_err(Stop::refused),
        };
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
