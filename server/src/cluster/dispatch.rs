//! A server's part: gives the queue's assignments to the broker.
//!
//! Only as many are out as the workers have slots, so the queue still decides whose turn it is.

use std::sync::Arc;
use std::thread;

use anyhow::Result;
use tokio::runtime::Handle;

use super::broker::Broker;
use super::placing::Placer;
use super::roster::Roster;
use super::settings::{IfDown, Settings};
use super::upkeep::watch_queue;
use crate::metrics::Metrics;
use crate::queue::{Assignment, Queue, Seat};
use crate::worker::{Attempt, Host};

/// It returns at once if the broker is down, since stored runs do not need it.
pub async fn start_dispatch(
    settings: &Settings,
    queue: &Arc<Queue>,
    host: &Host,
    metrics: Arc<Metrics>,
) -> Result<Arc<Roster>> {
    let broker = Broker::connect(settings, IfDown::KeepTrying).await?;
    tokio::spawn(watch_queue(broker.clone()));
    let (roster, watched) = (Roster::new(broker.clone()), queue.clone());
    tokio::spawn(roster.clone().keep(move |roster| {
        watched.set_workers(roster.slots());
        metrics.set_cluster(roster.is_broker_up(), &roster.members());
    }));
    for seat in [Seat::Regular, Seat::Extra] {
        let placer = Placer { broker: broker.clone(), host: host.clone() };
        let (queue, runtime) = (queue.clone(), Handle::current());
        thread::Builder::new().name("dispatch".into()).spawn(move || {
            loop {
                runtime.spawn(carry_out(queue.take(seat), seat, placer.clone()));
            }
        })?;
    }
    Ok(roster)
}

async fn carry_out(mut assignment: Assignment, seat: Seat, placer: Placer) {
    let attempt = match assignment.start().await {
        Ok(task) => {
            let (should_stop, report) =
                (|| assignment.should_stop(None), |it| assignment.report(it));
            placer.attempt(&task, seat, should_stop, report).await
        }
        Err(failure) => Attempt::failed(failure),
    };
    assignment.finish(attempt).await;
}
