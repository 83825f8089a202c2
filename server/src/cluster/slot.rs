//! One of a worker's slots: takes orders one after another, and helps others while it has none.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Result, anyhow};
use async_nats::{Message, jetstream};
use futures_util::StreamExt;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use super::broker::{ANSWER_WITHIN, Broker};
use super::workshop::Workshop;
use super::{helping, taking};
use crate::queue::Seat;

/// How long one request for an order stands. It is lost unnoticed with the node that holds it.
const PULL_FOR: Duration = Duration::from_secs(3);
/// A helper has no standing request, so that idle slots are served first.
const PULL_WHILE_HELPING_EVERY: Duration = Duration::from_millis(100);
const PULL_AGAIN_AFTER: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Phase {
    Open,
    /// Slots take nothing new.
    Draining,
    /// Slots hand back what they have.
    Closing,
}

/// What a worker's slots share.
pub struct Floor {
    pub broker: Arc<Broker>,
    pub phase: watch::Sender<Phase>,
    pub running: AtomicUsize,
    pub helping: AtomicUsize,
}

pub struct Slot {
    pub floor: Arc<Floor>,
    pub seat: Seat,
    pub workshop: Workshop,
}

/// Counts one for as long as it lives.
struct Counted<'a>(&'a AtomicUsize);

impl Floor {
    async fn reaches(&self, phase: Phase) {
        let _ = self.phase.subscribe().wait_for(|now| *now >= phase).await;
    }
}

impl Slot {
    /// Returns when the worker has drained.
    pub async fn serve(self) {
        let floor = &self.floor;
        loop {
            let order = tokio::select! {
                biased;
                () = floor.reaches(Phase::Draining) => return,
                order = self.next_order() => order,
            };
            let _running = Counted::new(&floor.running);
            taking::take(&floor.broker, &self.workshop, order, floor.reaches(Phase::Closing)).await;
        }
    }

    async fn next_order(&self) -> jetstream::Message {
        loop {
            let call = tokio::select! {
                biased;
                pulled = self.pull(Some(PULL_FOR)) => match pulled {
                    Some(order) => return order,
                    None => continue,
                },
                Some(call) = self.call_for_help() => call,
            };
            if let Some(order) = self.help(call).await {
                return order;
            }
        }
    }

    async fn call_for_help(&self) -> Option<Message> {
        let broker = &self.floor.broker;
        broker.connection().filter(|_| self.seat == Seat::Regular)?;
        let calls = broker.client.queue_subscribe(broker.subjects.calls_for_help(), "idle".into());
        let mut calls = calls.await.ok()?;
        // A second call must go to another slot.
        calls.unsubscribe_after(1).await.ok()?;
        calls.next().await
    }

    /// Gives way to an order, since the leader can do without a helper.
    async fn help(&self, call: Message) -> Option<jetstream::Message> {
        let _helping = Counted::new(&self.floor.helping);
        let mut helping = pin!(helping::help(&self.floor.broker, &self.workshop, call));
        loop {
            tokio::select! {
                _ = &mut helping => return None,
                () = sleep(PULL_WHILE_HELPING_EVERY) => {}
            }
            // The request is seen through, or an order could go to nobody.
            let mut pulling = pin!(self.pull(None));
            tokio::select! {
                _ = &mut helping => return pulling.await,
                pulled = &mut pulling => if pulled.is_some() {
                    return pulled;
                },
            }
        }
    }

    async fn pull(&self, patience: Option<Duration>) -> Option<jetstream::Message> {
        let broker = &self.floor.broker;
        let pulled = tokio::select! {
            pulled = self.try_pull(patience) => pulled,
            // A request does not outlive its connection.
            () = broker.connection_changes() => return None,
        };
        if let Err(error) = &pulled {
            tracing::debug!("cannot ask for a run: {error:#}");
            broker.doubt_fittings().await;
            sleep(PULL_AGAIN_AFTER).await;
        }
        pulled.ok()?
    }

    async fn try_pull(&self, patience: Option<Duration>) -> Result<Option<jetstream::Message>> {
        let fittings = self.floor.broker.fittings().await?;
        let consumer = fittings.consumer(self.seat);
        let mut orders = match patience {
            Some(patience) => consumer.batch().max_messages(1).expires(patience).messages().await?,
            None => consumer.fetch().max_messages(1).messages().await?,
        };
        let order = timeout(patience.unwrap_or_default() + ANSWER_WITHIN, orders.next()).await?;
        order.transpose().map_err(|error| anyhow!(error))
    }
}

impl<'a> Counted<'a> {
    fn new(count: &'a AtomicUsize) -> Counted<'a> {
        count.fetch_add(1, Relaxed);
        Counted(count)
    }
}

impl Drop for Counted<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}
