//! A worker's part in one order: does the task, and reports to whoever placed it.

use std::sync::{Arc, OnceLock};

use async_nats::Subscriber;
use async_nats::jetstream::{self, AckKind};
use futures_util::StreamExt;
use tokio::time::{Instant, sleep};

use super::broker::Broker;
use super::helping::Helpers;
use super::messages::{BEAT, Direction, Report, SILENCE};
use super::post::is_bounce;
use super::workshop::{Output, Workshop};
use crate::worker::{Attempt, Inlet, News, Task};

struct Taking<'a> {
    broker: &'a Arc<Broker>,
    order: &'a jetstream::Message,
    reports: String,
    address: String,
    inlet: OnceLock<Inlet>,
}

/// Returns when the order is settled. If `recall` comes first, the task is handed back.
pub async fn take(
    broker: &Arc<Broker>,
    workshop: &Workshop,
    order: jetstream::Message,
    recall: impl Future<Output = ()>,
) {
    let (reports, address) =
        (broker.subjects.reports_on(&order.subject), broker.client.new_inbox());
    let Ok(directions) = broker.client.subscribe(address.clone()).await else { return };
    let taking = Taking { broker, order: &order, reports, address, inlet: OnceLock::new() };
    let finishing = async {
        let attempt = tokio::select! {
            attempt = taking.work(workshop) => attempt?,
            () = recall => Attempt::Stopped,
        };
        taking.hand_in(attempt).await
    };
    tokio::select! {
        biased;
        () = taking.obey(directions) => {}
        never = taking.beat() => never,
        // The task could not be read. It is placed again once it has left the queue.
        None::<()> = finishing => {}
    }
    if broker.connection().is_some() {
        let _ = order.ack().await;
        broker.discard(&order).await;
    }
}

impl Taking<'_> {
    async fn report(&self, report: &Report) {
        self.broker.send(&self.reports, &self.address, report).await;
    }

    async fn work(&self, workshop: &Workshop) -> Option<Attempt> {
        let task = Arc::new(self.broker.read::<Task>(self.order).await?);
        let (mut shift, mut helpers) =
            (workshop.lead(task.clone()), Helpers::new(self.broker, task));
        loop {
            match shift.recv().await? {
                Output::Inlet(inlet) => _ = self.inlet.set(inlet),
                Output::Progress(progress) => self.report(&Report::Progress(progress)).await,
                Output::Question(question) => self.report(&Report::Question(question)).await,
                Output::Letter(letter) => helpers.post(letter, self.inlet.get()?),
                Output::Done(attempt) => return Some(attempt),
            }
        }
    }

    async fn hand_in(&self, attempt: Attempt) -> ! {
        let done = Report::Done(attempt);
        loop {
            self.report(&done).await;
            sleep(BEAT).await;
        }
    }

    async fn beat(&self) -> ! {
        loop {
            self.report(&Report::Working).await;
            sleep(BEAT).await;
            if self.broker.connection().is_some() {
                let _ = self.order.ack_with(AckKind::Progress).await;
            }
        }
    }

    /// Returns when told to stop, or when nobody listens any more.
    async fn obey(&self, mut directions: Subscriber) {
        let taken = Instant::now();
        // When the present row of bounces began, and its latest.
        let mut bounces: Option<(Instant, Instant)> = None;
        while let Some(message) = directions.next().await {
            if is_bounce(&message) {
                let now = Instant::now();
                let row = bounces.filter(|&(_, latest)| now - latest < 2 * BEAT);
                let since = bounces.insert((row.map_or(now, |(since, _)| since), now)).0;
                // After a restart of the broker, a server may be back later than we are. That is
                // worth waiting for only if there is work to lose.
                if now - since >= SILENCE || now - taken < BEAT {
                    return;
                }
            } else {
                match (self.broker.receive(&message).await, self.inlet.get()) {
                    (Some(Direction::Stop), _) => return,
                    (Some(Direction::Reply(reply)), Some(inlet)) => inlet.tell(&News::Reply(reply)),
                    _ => {}
                }
            }
        }
    }
}
