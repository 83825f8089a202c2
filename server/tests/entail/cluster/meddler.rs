//! A client of the broker that is neither server nor worker.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use async_nats::jetstream::stream::{Config, Info};
use async_nats::service::{ServiceExt, Stats};
use async_nats::{Client, ConnectOptions, jetstream};
use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::Value;
use tokio::runtime::Runtime;

use super::nats::Nats;
use crate::processes::eventually;

pub struct Meddler {
    client: Client,
    runtime: Runtime,
}

impl Meddler {
    pub fn new(nats: &Nats) -> Meddler {
        let runtime = Runtime::new().unwrap();
        let client = runtime.block_on(ConnectOptions::new().no_echo().connect(nats.url())).unwrap();
        Meddler { client, runtime }
    }

    /// Sends a second time each of Entail's messages whose subject is chosen. Returns their count.
    pub fn repeat(&self, is_chosen: fn(&str) -> bool) -> Arc<AtomicUsize> {
        let subscribe = |subject| self.runtime.block_on(self.client.subscribe(subject)).unwrap();
        let mut messages = stream::select(subscribe("entail.>"), subscribe("_INBOX.>"));
        self.runtime.block_on(self.client.flush()).unwrap();
        let (client, count) = (self.client.clone(), Arc::new(AtomicUsize::new(0)));
        let counted = count.clone();
        self.runtime.spawn(async move {
            while let Some(it) = messages.next().await {
                if let Some(reply) =
                    it.reply.filter(|reply| !reply.starts_with("$JS") && is_chosen(&it.subject))
                {
                    client.publish_with_reply(it.subject, reply, it.payload).await.unwrap();
                    counted.fetch_add(1, Relaxed);
                }
            }
        });
        count
    }

    /// Counts the messages to workers whose body has these words.
    pub fn count(&self, words: &'static str) -> Arc<AtomicUsize> {
        let messages = self.runtime.block_on(self.client.subscribe("_INBOX.>")).unwrap();
        self.runtime.block_on(self.client.flush()).unwrap();
        let count = Arc::new(AtomicUsize::new(0));
        let counted = count.clone();
        self.runtime.spawn(messages.for_each(move |it| {
            counted.fetch_add(String::from_utf8_lossy(&it.payload).contains(words).into(), Relaxed);
            async {}
        }));
        count
    }

    /// Answers roll calls with this description. What it gives waits for the server's refusal.
    pub fn pose_as_worker(&self, description: Value) -> impl FnMut() -> String {
        let (service, mut refusals) = self.runtime.block_on(async {
            let builder =
                self.client.service_builder().stats_handler(move |_, _| description.clone());
            let service = builder.start("entail-worker", "0.0.1").await.unwrap();
            let refusals = service.endpoint("entail.refuse.impostor").await.unwrap();
            (service, refusals)
        });
        move || {
            let _alive = &service;
            let refusal = self.runtime.block_on(refusals.next()).unwrap();
            String::from_utf8(refusal.message.payload.to_vec()).unwrap()
        }
    }

    /// Does to the only worker what a server of another version would.
    pub fn refuse_worker(&self, why: &'static str) {
        self.runtime.block_on(async {
            let answer = self.client.request("$SRV.STATS.entail-worker", "".into()).await.unwrap();
            let stats: Stats = serde_json::from_slice(&answer.payload).unwrap();
            self.client.publish(stats.endpoints[0].subject.clone(), why.into()).await.unwrap();
            self.client.flush().await.unwrap();
        });
    }

    /// Orders and parcels that the broker holds.
    pub fn stored_bytes(&self) -> u64 {
        eventually(|| self.streams()).iter().map(|stream| stream.state.bytes).sum()
    }

    /// `None` while the broker cannot tell.
    pub fn streams(&self) -> Option<Vec<Info>> {
        self.runtime.block_on(async {
            let (jetstream, mut streams) = (self.jetstream(), Vec::new());
            for name in jetstream.stream_names().try_collect::<Vec<_>>().await.ok()? {
                streams.push(jetstream.get_stream(name).await.ok()?.cached_info().clone());
            }
            Some(streams)
        })
    }

    pub fn remake_stream(&self, config: Config) -> Info {
        eventually(|| {
            self.runtime.block_on(async {
                let _ = self.jetstream().delete_stream(&config.name).await;
                let stream = self.jetstream().create_stream(config.clone()).await.ok()?;
                Some(stream.cached_info().clone())
            })
        })
    }

    fn jetstream(&self) -> jetstream::Context {
        let mut jetstream = jetstream::new(self.client.clone());
        // A stream that is being made does not answer.
        jetstream.set_timeout(Duration::from_secs(1));
        jetstream
    }
}
