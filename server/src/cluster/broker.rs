//! The connection to the broker.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Context, Result};
use async_nats::connection::State;
use async_nats::{Client, jetstream};
use tokio::sync::Mutex;
use tokio::time::sleep;

use super::fittings::Fittings;
use super::messages::Subjects;
use super::settings::{IfDown, Settings};

pub const DOWN: &str = "the broker is down";
pub const STALLED: &str =
    "the broker's work queue is out of order; most of its nodes must be up, with JetStream";
/// A request to a node that is lost gets no answer at all.
pub const ANSWER_WITHIN: Duration = Duration::from_secs(4);
const LOOK_AT_CONNECTION: Duration = Duration::from_millis(100);

pub struct Broker {
    pub client: Client,
    pub jetstream: jetstream::Context,
    pub subjects: Subjects,
    /// With the connection on which they were seen to exist.
    fittings: Mutex<Option<(u64, Arc<Fittings>)>>,
    is_stalled: AtomicBool,
}

impl Broker {
    pub async fn connect(settings: &Settings, if_down: IfDown) -> Result<Arc<Broker>> {
        let client = settings.connect(if_down).await?;
        let mut jetstream = jetstream::new(client.clone());
        jetstream.set_timeout(ANSWER_WITHIN);
        let subjects = Subjects::of(&entail_jobs::versions());
        let (fittings, is_stalled) = Default::default();
        let broker = Broker { client, jetstream, subjects, fittings, is_stalled };
        if broker.connection().is_some()
            && let Err(error) = broker.fittings().await
        {
            // Nodes that lack a majority are waited for, like a broker that is down.
            let node = broker.client.server_info();
            if !node.jetstream || node.cluster.is_none() {
                let hint = "cannot set up a work queue; is the broker running with --jetstream?";
                return Err(error.context(hint));
            } else if if_down == IfDown::Fail {
                return Err(error.context(STALLED));
            }
            tracing::warn!("waiting for the broker's work queue: {error}");
            broker.set_stalled(true);
        }
        Ok(Arc::new(broker))
    }

    /// Why no run can be handed out, as far as is known.
    pub fn fault(&self) -> Option<&'static str> {
        match self.connection() {
            None => Some(DOWN),
            Some(_) => self.is_stalled.load(Relaxed).then_some(STALLED),
        }
    }

    /// Gives what was known before.
    pub fn set_stalled(&self, is_stalled: bool) -> bool {
        self.is_stalled.swap(is_stalled, Relaxed)
    }

    /// It stays the same from one node of a cluster to the next.
    pub fn identity(&self) -> String {
        let node = self.client.server_info();
        node.cluster.unwrap_or(node.server_id)
    }

    /// Counts up with each new connection. `None` while the broker is down.
    pub fn connection(&self) -> Option<u64> {
        let is_up = self.client.connection_state() == State::Connected;
        is_up.then(|| self.client.statistics().connects.load(Relaxed))
    }

    /// Returns when the present connection is lost, or if there is none, when one is made.
    pub async fn connection_changes(&self) {
        let before = self.connection();
        while self.connection() == before {
            sleep(LOOK_AT_CONNECTION).await;
        }
    }

    /// Makes what is missing, as after a restart of the broker.
    pub async fn fittings(&self) -> Result<Arc<Fittings>> {
        let mut known = self.fittings.lock().await;
        let connection = self.connection().context(DOWN)?;
        if let Some((_, fittings)) = known.as_ref().filter(|(seen_on, _)| *seen_on == connection) {
            return Ok(fittings.clone());
        }
        let fittings = Fittings::set_up(&self.jetstream, &self.subjects).await?;
        Ok(known.insert((connection, Arc::new(fittings))).1.clone())
    }

    /// For after a failure, which may mean that someone has removed them.
    pub async fn doubt_fittings(&self) {
        *self.fittings.lock().await = None;
    }

    /// Fails unless the work queue and the store work right now.
    pub async fn inspect(&self) -> Result<()> {
        self.connection().context(DOWN)?;
        Fittings::set_up(&self.jetstream, &self.subjects).await?.check()
    }

    /// Whether a message that was not stored on this connection is itself to blame. It is not if
    /// the broker was down, or its nodes are electing a leader.
    pub async fn has_refused(&self, connection: Option<u64>) -> bool {
        self.doubt_fittings().await;
        self.inspect().await.is_ok() && self.connection() == connection
    }
}
