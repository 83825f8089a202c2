//! A worker's part in one order: does the task, and reports to whoever placed it.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use async_nats::Subscriber;
use async_nats::jetstream::{self, AckKind};
use entail_api::Failure;
use futures_util::StreamExt;
use tokio::time::{sleep, timeout};

use super::broker::Broker;
use super::helping::Helpers;
use super::messages::{BEAT, Direction, Report, TRIES};
use super::post::is_bounce;
use super::workshop::{Output, Workshop};
use crate::worker::{Attempt, Inlet, News, Task};

/// Work is given up after so many beats without an answer, while the broker is up.
const UNANSWERED_BEATS: u32 = 6;
/// A result is sent as the same parcel for this long, in which that is unlikely to vanish.
const PARCEL_LASTS: Duration = Duration::from_secs(60);

struct Taking<'a> {
    broker: &'a Arc<Broker>,
    order: &'a jetstream::Message,
    /// After a restart, the broker gives the order's number to another.
    broker_id: String,
    reports: String,
    address: String,
    inlet: OnceLock<Inlet>,
    /// The number of the question that has no reply yet, or 0.
    awaited: AtomicU32,
}

/// Returns when the order is settled. If `recall` comes first, the task is handed back.
pub async fn take(
    broker: &Arc<Broker>,
    workshop: &Workshop,
    order: jetstream::Message,
    recall: impl Future<Output = ()>,
) {
    let taking = Taking {
        broker,
        order: &order,
        broker_id: broker.identity(),
        reports: broker.subjects.reports_on(&order.subject),
        address: broker.client.new_inbox(),
        inlet: OnceLock::new(),
        awaited: 0.into(),
    };
    let Ok(directions) = broker.client.subscribe(taking.address.clone()).await else { return };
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
    taking.acknowledge(AckKind::Ack).await;
    broker.discard(&order).await;
}

impl Taking<'_> {
    async fn report(&self, report: &Report) {
        self.broker.send(&self.reports, &self.address, report).await;
    }

    async fn acknowledge(&self, kind: AckKind) {
        let is_up = self.broker.connection().is_some();
        if is_up && self.broker.identity() == self.broker_id {
            let _ = self.order.ack_with(kind).await;
        }
    }

    async fn work(&self, workshop: &Workshop) -> Option<Attempt> {
        let task = Arc::new(self.broker.read::<Task>(self.order).await?);
        let (mut shift, mut questions) = (workshop.lead(task.clone()), 0);
        let mut helpers = Helpers::new(self.broker, task);
        loop {
            match shift.recv().await? {
                Output::Inlet(inlet) => _ = self.inlet.set(inlet),
                Output::Progress(progress) => self.report(&Report::Progress(progress)).await,
                Output::Question(question) => {
                    questions += 1;
                    self.awaited.store(questions, Relaxed);
                    self.report(&Report::Question(questions, question)).await;
                }
                Output::Letter(letter) => helpers.post(letter, self.inlet.get()?),
                Output::Done(attempt) => return Some(attempt),
            }
        }
    }

    async fn hand_in(&self, attempt: Attempt) -> ! {
        let (mut done, mut refusals) = (Report::Done(attempt), 0);
        loop {
            let (connection, packed) = (self.broker.connection(), Instant::now());
            let is_connected = || connection.is_some() && self.broker.connection() == connection;
            match self.broker.pack(&done).await {
                Ok(packet) => {
                    while is_connected() && packed.elapsed() < PARCEL_LASTS {
                        self.broker.post(&self.reports, &self.address, packet.clone()).await;
                        sleep(BEAT).await;
                    }
                }
                Err(error) if self.broker.has_refused(connection).await => {
                    refusals += 1;
                    if refusals == TRIES {
                        let why = format!("the broker refuses this run's result: {error}");
                        done = Report::Done(Attempt::failed(Failure::internal(why)));
                    }
                }
                Err(_) => refusals = 0,
            }
            sleep(BEAT / 4).await;
        }
    }

    async fn beat(&self) -> ! {
        loop {
            self.report(&Report::Working).await;
            sleep(BEAT).await;
            self.acknowledge(AckKind::Progress).await;
        }
    }

    /// Returns when told to stop, or when whoever placed the order is gone.
    async fn obey(&self, mut directions: Subscriber) {
        let (taken, mut answered) = (Instant::now(), Instant::now());
        while answered.elapsed() < UNANSWERED_BEATS * BEAT {
            match timeout(BEAT, directions.next()).await {
                Ok(None) => return,
                // Later there is work to lose, and a server may only be slow to reconnect.
                Ok(Some(message)) if is_bounce(&message) && taken.elapsed() < BEAT => return,
                Ok(Some(message)) if !is_bounce(&message) => {
                    let direction = self.broker.receive(&message).await;
                    answered = Instant::now();
                    match direction {
                        Some(Direction::Stop) => return,
                        Some(Direction::Reply(number, reply)) => {
                            self.pass_on(number, News::Reply(reply))
                        }
                        Some(Direction::GoOn) | None => {}
                    }
                }
                _ if self.broker.connection().is_none() => answered = Instant::now(),
                _ => {}
            }
        }
    }

    fn pass_on(&self, number: u32, reply: News) {
        let is_awaited = self.awaited.compare_exchange(number, 0, Relaxed, Relaxed).is_ok();
        self.inlet.get().filter(|_| is_awaited).inspect(|inlet| inlet.tell(&reply));
    }
}
