//! Distributed summary synthesis (Beyer, Kettl and Lemberger, FSE 2024).
//!
//! | part | where |
//! | --- | --- |
//! | the block graph | `blocks` |
//! | tasks, replies and their formulas | `messages`, `summary` |
//! | the analysis of one block | `worker`, `forward` |
//! | trimming | `trim`, `flags` |
//! | the state of the search | `coordinator`, `rounds`, `violations` |
//! | the way to the workers | `crew` |
//! | the certificate or the failing run | `evidence` |
//! | what is shown of the search | `log` |

mod blocks;
mod coordinator;
mod crew;
mod evidence;
mod flags;
mod forward;
mod log;
pub mod messages;
mod rounds;
mod summary;
mod trim;
mod violations;
mod worker;

use std::sync::Arc;

use blocks::Blocks;
use coordinator::{Coordinator, Ending};
pub use crew::{Crew, Threads, help};
use entail_c::horn::Graph;
use entail_logic::Pool;
use entail_solver::Budget;
use log::Recorder;
pub use log::{Block, Log, Sent};
use messages::Subject;
pub use worker::Worker;

use super::race::{Report, Task, in_integers};
use super::{Finding, settle};
use crate::plans::dss::FIRST_ENCODING;
use entail_engines::plans::share::SEARCHING;
use entail_engines::{Settings, Stop};

const ENGINE: &str = "dss";

/// As [`super::check_program`], with these workers, and with the record of their messages.
pub fn check_program(
    graph: &Arc<Graph>,
    settings: &Settings,
    crew: &mut dyn Crew,
    budget: &Budget,
    progress: &mut dyn FnMut(&[Finding]),
) -> (Vec<Finding>, Log) {
    let mut log = Log::default();
    let findings = settle(graph, settings, budget, progress, &mut |task, budget| {
        let mut attempt = |uses_bits, share| search(task, uses_bits, crew, &mut log, share, budget);
        if graph.has_floats() {
            return attempt(true, 1.0);
        }
        let uses_bits = !in_integers(task).0;
        attempt(uses_bits, FIRST_ENCODING)
            .or_else(|why| if budget.is_spent() { Err(why) } else { attempt(!uses_bits, 1.0) })
    });
    (findings, log)
}

fn search(
    task: &Task,
    uses_bits: bool,
    crew: &mut dyn Crew,
    log: &mut Log,
    share: f64,
    budget: &Budget,
) -> Result<Report, Stop> {
    let pool = &mut Pool::new();
    let blocks = Blocks::new(pool, &task.graph, &Subject { sites: task.sites.clone(), uses_bits });
    let recorder = Recorder::new(log, &task.graph, &blocks, task.started);
    let coordinator = Coordinator::new(&blocks, &task.settings, recorder);
    let ending = coordinator.run(crew, &budget.share(share * SEARCHING));
    crew.abandon();
    match ending {
        Ending::Proved(conditions) => evidence::proof(task, pool, &blocks, &conditions, budget),
        Ending::Violated(path) => evidence::failure(task, pool, &blocks, &path, budget),
        Ending::GaveUp(stop) => Err(stop),
    }
}
