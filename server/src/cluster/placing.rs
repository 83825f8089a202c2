//! Puts one task on the work queue, and follows it until a worker has done it.
//!
//! The broker may give an order to several workers, in turn or at once. The first result counts.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use async_nats::jetstream::stream::LastRawMessageErrorKind::NoMessageFound;
use async_nats::{Subject, Subscriber};
use entail_api::Failure;
use entail_jobs::Question;
use futures_util::StreamExt;
use tokio::task::spawn_blocking;
use tokio::time::sleep;

use super::broker::Broker;
use super::hearing::Hearing;
use super::messages::{BEAT, Direction, Report, SILENCE, TRIES};
use super::post::is_bounce;
use crate::locked;
use crate::queue::Seat;
use crate::worker::{Attempt, Host, Progress, Task};

const LOOK_AT_WISHES: Duration = Duration::from_millis(20);

/// Workers' questions go to `host`, so a language model's key and budget stay in this process.
#[derive(Clone)]
pub struct Placer {
    pub broker: Arc<Broker>,
    pub host: Host,
}

struct Placing<'a, Watcher> {
    broker: &'a Arc<Broker>,
    host: &'a Host,
    order: String,
    address: String,
    hearing: Mutex<Hearing<Watcher>>,
}

impl Placer {
    pub async fn attempt(
        &self,
        task: &Task,
        seat: Seat,
        should_stop: impl Fn() -> bool,
        report: impl Fn(Progress),
    ) -> Attempt {
        let Placer { broker, host } = self;
        if let Err(failure) = host.admit(&task.request) {
            return Attempt::failed(failure);
        }
        let order = broker.subjects.order(seat, &nanoid::nanoid!());
        let address = broker.subjects.reports_on(&order);
        let Ok(reports) = broker.client.subscribe(address.clone()).await else {
            return Attempt::without_worker(closed());
        };
        let placing =
            Placing { broker, host, order, address, hearing: Hearing::new(report).into() };
        let stopping = async {
            while !should_stop() {
                locked(&placing.hearing).explain_silence(broker.fault());
                sleep(LOOK_AT_WISHES).await;
            }
        };
        let attempt = tokio::select! {
            attempt = placing.follow(reports) => attempt,
            failure = placing.keep_queued(task) => Attempt::failed(failure),
            () = stopping => Attempt::Stopped,
            never = placing.beat() => never,
        };
        // Whoever misses this, or takes the order later, finds that nobody answers any more.
        placing.tell_takers(Direction::Stop).await;
        broker.flush().await;
        attempt
    }
}

impl<Watcher: Fn(Progress)> Placing<'_, Watcher> {
    async fn follow(&self, mut reports: Subscriber) -> Attempt {
        while let Some(message) = reports.next().await {
            let Some(taker) = message.reply.as_ref().filter(|_| !is_bounce(&message)) else {
                continue;
            };
            // A task that so many workers have vanished with may be the cause.
            if locked(&self.hearing).note(taker, self.broker.connection()) > TRIES {
                let why = format!("{TRIES} workers were lost during this run");
                return Attempt::failed(Failure::internal(why));
            }
            match self.broker.receive(&message).await {
                Some(Report::Done(attempt)) => return attempt,
                Some(Report::Progress(progress)) => locked(&self.hearing).pass_on(progress),
                Some(Report::Question(number, question)) => self.answer(taker, number, question),
                Some(Report::Working) | None => {}
            }
        }
        Attempt::without_worker(closed())
    }

    /// Places the order, and again whenever no worker reports on it and the broker has lost it.
    async fn keep_queued(&self, task: &Task) -> Failure {
        let (mut is_missing, mut refusals) = (Ok(true), 0);
        loop {
            let queue = self.broker.fittings().await;
            locked(&self.hearing).has_queue = queue.is_ok() && is_missing.is_ok();
            if queue.is_ok() && matches!(is_missing, Ok(true)) {
                let connection = self.broker.connection();
                match self.broker.enqueue(&self.order, task).await {
                    Err(error) if self.broker.has_refused(connection).await => {
                        refusals += 1;
                        if refusals == TRIES {
                            return Failure::internal(format!(
                                "the broker refuses this run: {error}"
                            ));
                        }
                    }
                    _ => refusals = 0,
                }
            }
            sleep(SILENCE).await;
            is_missing = self.is_missing().await;
            if is_missing.is_err() {
                self.broker.doubt_fittings().await;
            }
        }
    }

    async fn is_missing(&self) -> Result<bool> {
        if !locked(&self.hearing).is_silent() {
            return Ok(false);
        }
        let queue = &self.broker.fittings().await?.orders;
        match queue.get_last_raw_message_by_subject(&self.order).await {
            Err(error) if error.kind() == NoMessageFound => Ok(true),
            found => Ok(found.map(|_| false)?),
        }
    }

    async fn beat(&self) -> ! {
        loop {
            sleep(BEAT).await;
            self.tell_takers(Direction::GoOn).await;
        }
    }

    async fn tell_takers(&self, direction: Direction) {
        let takers = locked(&self.hearing).takers();
        for taker in takers {
            self.broker.send(&taker, &self.address, &direction).await;
        }
    }

    fn answer(&self, taker: &Subject, number: u32, question: Question) {
        if !locked(&self.hearing).is_new_question(taker, number) {
            return;
        }
        let (broker, taker, address) = (self.broker.clone(), taker.clone(), self.address.clone());
        let reply = self.host.answer(question);
        tokio::spawn(async move {
            if let Ok(Ok(reply)) = spawn_blocking(move || reply.recv()).await {
                broker.send(&taker, &address, &Direction::Reply(number, reply)).await;
            }
        });
    }
}

fn closed() -> Failure {
    Failure::internal("the connection to the broker is closed")
}
