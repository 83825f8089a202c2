//! The work queue and the store of parcels that Entail sets up on the broker.

use std::time::Duration;

use anyhow::{Result, ensure};
use async_nats::jetstream::Context;
use async_nats::jetstream::consumer::{PullConsumer, pull};
use async_nats::jetstream::context::CreateStreamErrorKind;
use async_nats::jetstream::object_store::ObjectStore;
use async_nats::jetstream::stream::{
    ClusterInfo, Config, DiscardPolicy, PeerInfo, RetentionPolicy, StorageType, Stream,
};

use super::messages::{BEAT, SILENCE, Subjects};
use crate::queue::Seat;

/// An order goes to another worker after so long without a sign of life from its own.
const REDELIVER_AFTER: Duration = BEAT.saturating_mul(4);
/// Clears away what dead processes left. An order that is still wanted is placed again.
const KEEP_FOR: Duration = Duration::from_secs(600);
/// The fewest of which a majority outlives any one node. Consumers have their stream's number.
const REPLICAS: usize = 3;

/// They are in the broker's memory, so that no user's text reaches its disk.
pub struct Fittings {
    pub orders: Stream,
    pub parcels: ObjectStore,
    shelves: Stream,
    regular: PullConsumer,
    extra: PullConsumer,
}

impl Fittings {
    /// Makes what is missing, and adds the replicas that the broker has nodes for.
    pub async fn set_up(jetstream: &Context, subjects: &Subjects) -> Result<Fittings> {
        let [orders, shelves] = streams(subjects);
        let orders = replicated(jetstream, orders).await?;
        let consumer = async |seat: Seat| {
            let config = pull::Config {
                durable_name: Some(seat.name().into()),
                filter_subject: subjects.order(seat, "*"),
                ack_wait: REDELIVER_AFTER,
                max_ack_pending: -1,
                max_waiting: 16_384,
                ..Default::default()
            };
            orders.get_or_create_consumer(seat.name(), config).await
        };
        let (regular, extra) = (consumer(Seat::Regular).await?, consumer(Seat::Extra).await?);
        let shelves = replicated(jetstream, shelves).await?;
        let parcels = jetstream.get_object_store(subjects.stream_name()).await?;
        Ok(Fittings { orders, parcels, shelves, regular, extra })
    }

    /// Removes them with all that they hold.
    pub async fn tear_down(jetstream: &Context, subjects: &Subjects) {
        for Config { name, .. } in streams(subjects) {
            // No answer comes if the stream's nodes are lost, but it is removed all the same.
            let _ = jetstream.delete_stream(name).await;
        }
    }

    pub fn consumer(&self, seat: Seat) -> &PullConsumer {
        match seat {
            Seat::Regular => &self.regular,
            Seat::Extra => &self.extra,
        }
    }

    /// Fails unless each part could take a message when it was set up.
    pub fn check(&self) -> Result<()> {
        let streams = [&self.orders, &self.shelves].map(|it| &it.cached_info().cluster);
        let consumers = [&self.regular, &self.extra].map(|it| &it.cached_info().cluster);
        let mut groups = streams.into_iter().chain(consumers).flatten();
        ensure!(groups.all(has_quorum), "too few of its replicas answer");
        Ok(())
    }
}

/// The work queue, and the stream behind the object store.
fn streams(subjects: &Subjects) -> [Config; 2] {
    let name = subjects.stream_name();
    let fleeting = Config { storage: StorageType::Memory, max_age: KEEP_FOR, ..Default::default() };
    // As the library makes it, but without direct reads: a replica may not have a new parcel yet.
    let shelves = Config {
        name: format!("OBJ_{name}"),
        subjects: vec![format!("$O.{name}.C.>"), format!("$O.{name}.M.>")],
        discard: DiscardPolicy::New,
        allow_rollup: true,
        ..fleeting.clone()
    };
    let subjects = vec![subjects.all_orders()];
    [Config { name, subjects, retention: RetentionPolicy::WorkQueue, ..fleeting }, shelves]
}

/// Only the system account may count a broker's nodes, so this asks for ever fewer replicas.
async fn replicated(jetstream: &Context, config: Config) -> Result<Stream> {
    let with = |num_replicas| Config { num_replicas, ..config.clone() };
    let mut asked = REPLICAS;
    let stream = loop {
        match jetstream.get_or_create_stream(with(asked)).await {
            Err(error)
                if asked > 1 && matches!(error.kind(), CreateStreamErrorKind::JetStream(_)) =>
            {
                asked -= 1;
            }
            stream => break stream?,
        }
    };
    let found = stream.cached_info();
    if found.cluster.as_ref().is_some_and(|it| it.name.is_some() && has_quorum(it)) {
        for more in (found.config.num_replicas + 1..=asked).rev() {
            if jetstream.update_stream(with(more)).await.is_ok() {
                tracing::info!(stream = config.name, replicas = more, "replicated");
                break;
            }
        }
    }
    Ok(stream)
}

/// A leader that has lost its followers calls itself the leader for many seconds more.
fn has_quorum(group: &ClusterInfo) -> bool {
    let answers = |peer: &&PeerInfo| peer.current && !peer.offline && peer.active < SILENCE;
    let (answering, all) = (group.replicas.iter().filter(answers).count(), group.replicas.len());
    // The leader is not among the replicas. A broker of one node names no cluster.
    group.name.is_none() || (group.leader.is_some() && 2 * (answering + 1) > all + 1)
}
