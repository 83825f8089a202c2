//! The connection to the broker, and the work queue and store that Entail sets up there.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Context, Result};
use async_nats::connection::State;
use async_nats::jetstream::consumer::{PullConsumer, pull};
use async_nats::jetstream::object_store::{self, ObjectStore};
use async_nats::jetstream::stream::{self, RetentionPolicy, StorageType, Stream};
use async_nats::{Client, jetstream};
use tokio::sync::Mutex;
use tokio::time::sleep;

use super::messages::{BEAT, Subjects};
use super::settings::{IfDown, Settings};
use crate::queue::Seat;

/// An order goes to another worker after so long without a sign of life from its own.
const REDELIVER_AFTER: Duration = BEAT.saturating_mul(4);
/// Clears away what dead processes left. An order that is still wanted is placed again.
const KEEP_FOR: Duration = Duration::from_secs(600);
const LOOK_AT_CONNECTION: Duration = Duration::from_millis(100);

pub struct Broker {
    pub client: Client,
    pub jetstream: jetstream::Context,
    pub subjects: Subjects,
    /// With the connection on which they were seen to exist.
    fittings: Mutex<Option<(u64, Arc<Fittings>)>>,
}

/// They are in the broker's memory, so that no user's text reaches its disk.
pub struct Fittings {
    pub orders: Stream,
    pub parcels: ObjectStore,
    regular: PullConsumer,
    extra: PullConsumer,
}

impl Broker {
    pub async fn connect(settings: &Settings, if_down: IfDown) -> Result<Arc<Broker>> {
        let client = settings.connect(if_down).await?;
        let jetstream = jetstream::new(client.clone());
        let subjects = Subjects::of(&entail_jobs::versions());
        let broker = Broker { client, jetstream, subjects, fittings: Mutex::default() };
        if broker.connection().is_some() {
            let hint = "cannot set up a work queue; is the broker running with --jetstream?";
            broker.fittings().await.context(hint)?;
        }
        Ok(Arc::new(broker))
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
        let connection = self.connection().context("the broker is down")?;
        if let Some((_, fittings)) = known.as_ref().filter(|(seen_on, _)| *seen_on == connection) {
            return Ok(fittings.clone());
        }
        Ok(known.insert((connection, Arc::new(self.set_up().await?))).1.clone())
    }

    /// For after a failure, which may mean that someone has removed them.
    pub async fn doubt_fittings(&self) {
        *self.fittings.lock().await = None;
    }

    async fn set_up(&self) -> Result<Fittings> {
        let name = self.subjects.stream_name();
        let orders = stream::Config {
            name: name.clone(),
            subjects: vec![self.subjects.all_orders()],
            retention: RetentionPolicy::WorkQueue,
            storage: StorageType::Memory,
            max_age: KEEP_FOR,
            ..Default::default()
        };
        let orders = self.jetstream.get_or_create_stream(orders).await?;
        let consumer = async |seat: Seat| {
            let config = pull::Config {
                durable_name: Some(seat.name().into()),
                filter_subject: self.subjects.order(seat, "*"),
                ack_wait: REDELIVER_AFTER,
                max_ack_pending: -1,
                max_waiting: 16_384,
                ..Default::default()
            };
            orders.get_or_create_consumer(seat.name(), config).await
        };
        let (regular, extra) = (consumer(Seat::Regular).await?, consumer(Seat::Extra).await?);
        let parcels = object_store::Config {
            bucket: name,
            storage: StorageType::Memory,
            max_age: KEEP_FOR,
            ..Default::default()
        };
        // Making a store again with the same settings changes nothing.
        let parcels = self.jetstream.create_object_store(parcels).await?;
        Ok(Fittings { orders, parcels, regular, extra })
    }
}

impl Fittings {
    pub fn consumer(&self, seat: Seat) -> &PullConsumer {
        match seat {
            Seat::Regular => &self.regular,
            Seat::Extra => &self.extra,
        }
    }
}
