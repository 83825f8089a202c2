//! A server's watch over the work queue, which can fail while the connection stands.

use std::sync::Arc;
use std::time::{Duration, Instant};

use async_nats::jetstream::response::Response;
use serde::de::IgnoredAny;
use tokio::time::timeout;

use super::broker::Broker;
use super::fittings::Fittings;
use super::messages::BEAT;

/// The broker's nodes take up to 9 s to elect a leader.
const REMAKE_AFTER: Duration = Duration::from_secs(15);

/// Notes whether the queue works. If the broker does and the queue stays broken, as when most of
/// its own replicas are lost, it is made anew on the nodes that are left.
pub async fn watch_queue(broker: Arc<Broker>) {
    let mut broken_since = None;
    loop {
        let inspection = broker.inspect().await;
        let was_stalled = broker.set_stalled(inspection.is_err());
        match &inspection {
            Ok(()) if was_stalled => tracing::info!("the work queue is in order"),
            Err(error) if !was_stalled => tracing::warn!("the work queue has stalled: {error}"),
            _ => {}
        }
        let is_at_fault = inspection.is_err() && has_majority(&broker).await;
        broken_since = is_at_fault.then(|| broken_since.unwrap_or_else(Instant::now));
        if broken_since.take_if(|since| since.elapsed() >= REMAKE_AFTER).is_some() {
            tracing::warn!("the work queue has not recovered, so it is made anew");
            Fittings::tear_down(&broker.jetstream, &broker.subjects).await;
        }
        let _ = timeout(BEAT, broker.connection_changes()).await;
    }
}

/// Only then does JetStream describe an account. The library cannot read what NATS 2.9 says of it.
async fn has_majority(broker: &Broker) -> bool {
    let account = broker.jetstream.request::<_, _, Response<IgnoredAny>>("INFO", &());
    broker.connection().is_some() && matches!(account.await, Ok(Response::Ok(_)))
}
