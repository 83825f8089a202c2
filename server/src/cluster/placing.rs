//! Puts one task on the work queue, and follows it until a worker has done it.
//!
//! The broker may give an order to several workers, in turn or at once. The first result counts.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;
use async_nats::Subject;
use async_nats::jetstream::stream::LastRawMessageErrorKind::NoMessageFound;
use entail_api::{Failure, Progress};
use entail_jobs::Question;
use futures_util::StreamExt;
use tokio::task::spawn_blocking;
use tokio::time::{interval, sleep};

use super::broker::Broker;
use super::messages::{BEAT, Direction, Report, SILENCE};
use super::post::is_bounce;
use crate::queue::{Seat, waiting_because};
use crate::worker::{Attempt, Host, Task};

/// A task that so many workers have vanished with may be the cause.
const LOST_WORKERS: usize = 3;
const LOOK_AT_WISHES: Duration = Duration::from_millis(20);

/// Workers' questions go to `host`, so a language model's key and budget stay in this process.
#[derive(Clone)]
pub struct Placer {
    pub broker: Arc<Broker>,
    pub host: Host,
}

/// What has been heard of one order.
struct Hearing {
    /// On this connection alone, since a restart of the broker is no fault of the task's.
    takers: BTreeSet<Subject>,
    connection: Option<u64>,
    last: Instant,
    stage: Progress,
    /// What watchers have been told in place of the stage.
    excuse: Option<&'static str>,
}

impl Placer {
    pub async fn attempt(
        &self,
        task: &Task,
        seat: Seat,
        should_stop: impl Fn() -> bool,
        report: impl Fn(Progress),
    ) -> Attempt {
        let broker = &self.broker;
        if let Err(failure) = self.host.admit(&task.request) {
            return Attempt::failed(failure);
        }
        let order = broker.subjects.order(seat, &nanoid::nanoid!());
        let address = broker.subjects.reports_on(&order);
        let Ok(mut reports) = broker.client.subscribe(address.clone()).await else {
            return Attempt::without_worker(Failure::internal("the broker's connection is closed"));
        };
        let (mut hearing, mut tick) = (Hearing::new(), interval(LOOK_AT_WISHES));
        let was_heard = AtomicBool::new(false);
        let following = async {
            loop {
                let message = tokio::select! {
                    Some(message) = reports.next() => message,
                    _ = tick.tick() => {
                        if should_stop() {
                            return Attempt::Stopped;
                        }
                        hearing.explain_silence(broker.connection(), &report);
                        continue;
                    }
                };
                let Some(taker) = message.reply.clone().filter(|_| !is_bounce(&message)) else {
                    continue;
                };
                was_heard.store(true, Relaxed);
                if hearing.note(&taker, broker.connection(), &report) > LOST_WORKERS {
                    let why = format!("{LOST_WORKERS} workers were lost during this run");
                    return Attempt::failed(Failure::internal(why));
                }
                match broker.receive(&message).await {
                    Some(Report::Done(attempt)) => return attempt,
                    Some(Report::Question(question)) => self.answer(question, taker, &address),
                    Some(Report::Progress(progress)) => hearing.pass_on(progress, &report),
                    Some(Report::Working) | None => {}
                }
            }
        };
        let attempt = tokio::select! {
            attempt = following => attempt,
            never = self.keep_queued(&order, task, &was_heard) => never,
        };
        // Whoever misses this, or takes the order later, finds that nobody listens any more.
        for taker in &hearing.takers {
            broker.send(taker, &address, &Direction::Stop).await;
        }
        attempt
    }

    /// Places the order, and again whenever no worker reports on it and the broker has lost it.
    async fn keep_queued(&self, order: &str, task: &Task, was_heard: &AtomicBool) -> ! {
        let mut is_new = true;
        loop {
            if !was_heard.swap(false, Relaxed)
                && let Err(error) = self.place(order, task, std::mem::take(&mut is_new)).await
                && self.broker.connection().is_some()
            {
                tracing::warn!("cannot put a run on the work queue: {error:#}");
                self.broker.doubt_fittings().await;
            }
            sleep(SILENCE).await;
        }
    }

    async fn place(&self, order: &str, task: &Task, is_new: bool) -> Result<()> {
        let fittings = self.broker.fittings().await?;
        if !is_new {
            match fittings.orders.get_last_raw_message_by_subject(order).await {
                Err(error) if error.kind() == NoMessageFound => {}
                found => return Ok(found.map(drop)?),
            }
        }
        self.broker.enqueue(order, task).await
    }

    fn answer(&self, question: Question, taker: Subject, address: &str) {
        let (reply, broker, address) =
            (self.host.answer(question), self.broker.clone(), address.to_owned());
        tokio::spawn(async move {
            if let Ok(Ok(reply)) = spawn_blocking(move || reply.recv()).await {
                broker.send(&taker, &address, &Direction::Reply(reply)).await;
            }
        });
    }
}

impl Hearing {
    fn new() -> Hearing {
        let (takers, stage) = (BTreeSet::new(), Progress::Stage("Starting".into()));
        Hearing { takers, connection: None, last: Instant::now(), stage, excuse: None }
    }

    /// Returns how many workers have taken the order.
    fn note(
        &mut self,
        taker: &Subject,
        connection: Option<u64>,
        report: impl Fn(Progress),
    ) -> usize {
        if std::mem::replace(&mut self.connection, connection) != connection {
            self.takers.clear();
        }
        if self.excuse.take().is_some() {
            report(self.stage.clone());
        }
        self.last = Instant::now();
        self.takers.insert(taker.clone());
        self.takers.len()
    }

    fn pass_on(&mut self, progress: Progress, report: impl Fn(Progress)) {
        if matches!(progress, Progress::Stage(_)) {
            self.stage = progress.clone();
        }
        report(progress);
    }

    fn explain_silence(&mut self, connection: Option<u64>, report: impl Fn(Progress)) {
        let excuse = match (connection, self.last.elapsed()) {
            (None, _) => "the broker is down",
            (_, silence) if self.takers.is_empty() && silence > BEAT => "all are busy",
            (_, silence) if silence > SILENCE => "the one that had this run has gone silent",
            _ => return,
        };
        if self.excuse.replace(excuse) != Some(excuse) {
            report(waiting_because(excuse));
        }
    }
}
