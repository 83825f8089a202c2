//! Which workers there are. Each is a NATS service, and the broker's discovery finds them.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use async_nats::service::{Service, ServiceExt, Stats};
use async_nats::{Message, Subscriber};
use entail_api::Versions;
use futures_util::StreamExt;
use serde::{Deserialize, Serialize};
use tokio::time::{interval, timeout};
use utoipa::ToSchema;

use super::broker::Broker;
use super::messages::SILENCE;
use crate::locked;

/// This name, the fields of `Member` and a refusal in plain text are the same in every release.
const SERVICE: &str = "entail-worker";
const ROLL_CALL_EVERY: Duration = Duration::from_millis(500);

/// A worker, as it describes itself.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[schema(as = Worker)]
pub struct Member {
    pub name: String,
    pub versions: Versions,
    /// How many runs it works on at once.
    pub slots: usize,
    pub running: usize,
    /// Slots that work for a verification that another slot leads.
    pub helping: usize,
    /// It takes no more runs, and will exit.
    pub draining: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Ready,
    Draining,
    /// It runs another version.
    Refused,
}

pub struct Roster {
    broker: Arc<Broker>,
    /// By the id of the service, with the time of its last answer.
    answers: Mutex<BTreeMap<String, (Member, Instant)>>,
}

impl Standing {
    pub const ALL: [Standing; 3] = [Standing::Ready, Standing::Draining, Standing::Refused];

    pub fn name(self) -> &'static str {
        match self {
            Standing::Ready => "ready",
            Standing::Draining => "draining",
            Standing::Refused => "refused",
        }
    }
}

impl Member {
    pub fn standing(&self) -> Standing {
        match self.draining {
            _ if self.versions != entail_jobs::versions() => Standing::Refused,
            true => Standing::Draining,
            false => Standing::Ready,
        }
    }

    fn usable_slots(&self) -> usize {
        match self.standing() {
            Standing::Ready => self.slots,
            Standing::Draining => self.running,
            Standing::Refused => 0,
        }
    }

    /// Answers roll calls until the service is stopped. What it also gives waits for a refusal.
    pub(super) async fn enrol(
        broker: &Broker,
        describe: Box<dyn Fn() -> Member + Send + Sync>,
    ) -> Result<(Service, impl Future<Output = String> + use<>)> {
        let service = (broker.client.service_builder())
            .stats_handler(move |_, _| serde_json::json!(describe()))
            .start(SERVICE, env!("CARGO_PKG_VERSION"));
        let service = service.await.map_err(|error| anyhow!(error))?;
        let refusals = service.endpoint(format!("entail.refuse.{}", service.info().await.id));
        let mut refusals = refusals.await.map_err(|error| anyhow!(error))?;
        Ok((service, async move {
            let Some(refusal) = refusals.next().await else { return std::future::pending().await };
            String::from_utf8_lossy(&refusal.message.payload).into_owned()
        }))
    }
}

impl Roster {
    pub(super) fn new(broker: Arc<Broker>) -> Arc<Roster> {
        Arc::new(Roster { broker, answers: Mutex::default() })
    }

    /// Whether it can hand out runs, which takes more than a connection.
    pub fn is_broker_up(&self) -> bool {
        self.broker_fault().is_none()
    }

    pub fn broker_fault(&self) -> Option<&'static str> {
        self.broker.fault()
    }

    pub fn members(&self) -> Vec<Member> {
        let mut members: Vec<_> = locked(&self.answers).values().map(|it| it.0.clone()).collect();
        members.sort_by(|a, b| a.name.cmp(&b.name));
        members
    }

    /// How many runs the workers can have at once, or why none.
    pub(super) fn slots(&self) -> Result<usize, &'static str> {
        let members = self.members();
        match members.iter().map(Member::usable_slots).sum() {
            _ if let Some(fault) = self.broker_fault() => Err(fault),
            0 if members.iter().any(|it| it.standing() == Standing::Refused) => {
                Err("those that are connected run another version")
            }
            0 => Err("none is connected"),
            slots => Ok(slots),
        }
    }

    /// Calls the roll for ever, and refuses workers of other versions.
    pub(super) async fn keep(self: Arc<Self>, on_news: impl Fn(&Roster)) -> Result<()> {
        let ((address, mut answers), mut roll_call) =
            (self.listen().await?, interval(ROLL_CALL_EVERY));
        loop {
            tokio::select! {
                _ = roll_call.tick() => {
                    locked(&self.answers).retain(|_, (_, answered)| answered.elapsed() < SILENCE);
                    self.call(&address).await?;
                    on_news(&self);
                }
                Some(answer) = answers.next() => {
                    let Some((member, subject, is_new)) = self.note(&answer) else { continue };
                    if member.standing() == Standing::Refused {
                        self.refuse(&member, subject).await;
                    } else if is_new {
                        tracing::info!(worker = member.name, slots = member.slots, "joined");
                        on_news(&self);
                    }
                }
            }
        }
    }

    /// Calls the roll once, and waits until the answers have stopped coming.
    pub(super) async fn count_once(&self) -> Result<()> {
        let (address, mut answers) = self.listen().await?;
        self.call(&address).await?;
        let mut patience = SILENCE;
        while let Ok(Some(answer)) = timeout(patience, answers.next()).await {
            self.note(&answer);
            patience = Duration::from_millis(50);
        }
        Ok(())
    }

    async fn listen(&self) -> Result<(String, Subscriber)> {
        let address = self.broker.client.new_inbox();
        Ok((address.clone(), self.broker.client.subscribe(address).await?))
    }

    async fn call(&self, address: &str) -> Result<()> {
        if self.broker.connection().is_some() {
            let (everyone, address) = (format!("$SRV.STATS.{SERVICE}"), address.to_owned());
            self.broker.client.publish_with_reply(everyone, address, "".into()).await?;
        }
        Ok(())
    }

    /// Gives the member, the subject on which it can be refused, and whether it is new.
    fn note(&self, answer: &Message) -> Option<(Member, String, bool)> {
        let Stats { id, mut endpoints, .. } = serde_json::from_slice(&answer.payload).ok()?;
        let endpoint = endpoints.pop()?;
        let member: Member = serde_json::from_value(endpoint.data?).ok()?;
        let known = locked(&self.answers).insert(id, (member.clone(), Instant::now()));
        Some((member, endpoint.subject, known.is_none()))
    }

    async fn refuse(&self, member: &Member, subject: String) {
        let (theirs, ours) = (&member.versions, entail_jobs::versions());
        let why =
            format!("the worker runs {theirs}, but the server runs {ours}; they must be the same");
        tracing::warn!(worker = member.name, "refused: {why}");
        // The subject is the worker's to choose, so a bad one must not end the roll calls.
        let _ = self.broker.client.publish(subject, why.into()).await;
    }
}
