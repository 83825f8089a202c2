//! What is said about one order, and on which subjects. The order itself is a `Task`.

use std::time::Duration;

use entail_api::Versions;
use entail_jobs::{Question, Reply};
use serde::{Deserialize, Serialize};

use crate::queue::Seat;
use crate::worker::{Attempt, Progress};

/// How often whoever is at work gives a sign of life.
pub const BEAT: Duration = Duration::from_secs(1);
/// Whoever has given none for so long is taken for lost.
pub const SILENCE: Duration = BEAT.saturating_mul(3);
/// How often a run may lose its worker, or be refused by the broker, before it fails.
pub const TRIES: usize = 3;

/// From a worker that has taken an order. Its reply subject takes `Direction`s.
#[derive(Serialize, Deserialize)]
#[allow(clippy::large_enum_variant, reason = "each is sent at once")]
pub enum Report {
    Working,
    Progress(Progress),
    /// Numbered from 1, so that a repeated one is asked only once.
    Question(u32, Question),
    /// Repeated until the answer is `Stop`.
    Done(Attempt),
}

#[derive(Serialize, Deserialize)]
pub enum Direction {
    /// A sign of life.
    GoOn,
    /// The order is settled, by this worker or otherwise.
    Stop,
    Reply(u32, Reply),
}

/// Each release has subjects of its own, so that no message reaches another version.
pub struct Subjects {
    release: String,
}

impl Subjects {
    pub fn of(versions: &Versions) -> Subjects {
        let release = format!("{}-z3-{}", versions.entail, versions.z3);
        Subjects { release: release.replace(|it: char| !it.is_ascii_alphanumeric(), "-") }
    }

    pub fn stream_name(&self) -> String {
        format!("entail-{}", self.release)
    }

    pub fn all_orders(&self) -> String {
        format!("entail.{}.orders.>", self.release)
    }

    pub fn order(&self, seat: Seat, id: &str) -> String {
        format!("entail.{}.orders.{}.{id}", self.release, seat.name())
    }

    pub fn reports_on(&self, order: &str) -> String {
        order.replacen(".orders.", ".reports.", 1)
    }

    pub fn calls_for_help(&self) -> String {
        format!("entail.{}.help", self.release)
    }
}
