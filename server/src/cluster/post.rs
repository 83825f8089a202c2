//! Sends and reads messages of any size.
//!
//! One that is over the broker's limit goes into the object store as a parcel. The message then
//! holds only the parcel's name, in a header.

use std::time::Duration;

use anyhow::Result;
use async_nats::jetstream::object_store::{GetError, GetErrorKind, ObjectMetadata};
use async_nats::{HeaderMap, Message, StatusCode};
use bytes::Bytes;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::io::AsyncReadExt;
use tokio::time::{sleep, timeout};

use super::broker::Broker;
use super::messages::BEAT;

const PARCEL: &str = "Entail-Parcel";
/// What JetStream adds to a message must fit within the limit too.
const HEADROOM: usize = 512;
/// A reader whose parcel has vanished halfway would wait for ever.
const READ_LIMIT: Duration = Duration::from_secs(60);

type Packet = (HeaderMap, Bytes);

/// Whether it is the broker's own word that nobody listens where we last wrote.
pub fn is_bounce(message: &Message) -> bool {
    message.status == Some(StatusCode::NO_RESPONDERS)
}

impl Broker {
    /// Gives up if it cannot. Each protocol must survive lost messages anyway.
    pub async fn send(&self, to: &str, reply_to: &str, message: &impl Serialize) {
        if let Ok(packet) = self.pack(message).await {
            self.post(to, reply_to, packet).await;
        }
    }

    pub async fn post(&self, to: &str, reply_to: &str, (headers, body): Packet) {
        // The client would keep it until the broker is back, when it is out of date.
        if self.connection().is_some() {
            let (to, reply_to) = (to.to_owned(), reply_to.to_owned());
            let _ = self.client.publish_with_reply_and_headers(to, reply_to, headers, body).await;
        }
    }

    /// The client sends in the background, and loses what it still holds when the process exits.
    pub async fn flush(&self) {
        if self.connection().is_some() {
            let _ = timeout(BEAT, self.client.flush()).await;
        }
    }

    /// Returns when the work queue has it.
    pub async fn enqueue(&self, subject: &str, message: &impl Serialize) -> Result<()> {
        let (headers, body) = self.pack(message).await?;
        self.jetstream.publish_with_headers(subject.to_owned(), headers, body).await?.await?;
        Ok(())
    }

    /// Reads a message that nobody else needs. `None` counts as a lost one.
    pub async fn receive<T: DeserializeOwned>(&self, message: &Message) -> Option<T> {
        let read = self.read(message).await?;
        self.discard(message).await;
        Some(read)
    }

    pub async fn read<T: DeserializeOwned>(&self, message: &Message) -> Option<T> {
        let body = match parcel_name(message) {
            None => message.payload.clone(),
            Some(name) => timeout(READ_LIMIT, self.fetch(name)).await.ok()??,
        };
        serde_json::from_slice(&body).ok()
    }

    /// If this fails, the parcel expires.
    pub async fn discard(&self, message: &Message) {
        if let Some(name) = parcel_name(message)
            && let Ok(fittings) = self.fittings().await
        {
            let _ = fittings.parcels.delete(name).await;
        }
    }

    pub async fn pack(&self, message: &impl Serialize) -> Result<Packet> {
        let (mut headers, body) = (HeaderMap::new(), serde_json::to_vec(message)?);
        let room = self.client.max_payload().saturating_sub(HEADROOM).max(1);
        if body.len() <= room {
            return Ok((headers, body.into()));
        }
        let name = nanoid::nanoid!();
        headers.insert(PARCEL, name.as_str());
        let parcel = ObjectMetadata { name, chunk_size: Some(room), ..Default::default() };
        self.fittings().await?.parcels.put(parcel, &mut body.as_slice()).await?;
        Ok((headers, Bytes::new()))
    }

    /// Keeps trying while the broker's nodes settle who serves the parcel.
    async fn fetch(&self, name: &str) -> Option<Bytes> {
        let is_gone = |error: &GetError| error.kind() == GetErrorKind::NotFound;
        loop {
            match self.try_fetch(name).await {
                Ok(body) => return Some(body),
                Err(error) if error.downcast_ref().is_some_and(is_gone) => return None,
                Err(_) => self.doubt_fittings().await,
            }
            sleep(BEAT / 4).await;
        }
    }

    async fn try_fetch(&self, name: &str) -> Result<Bytes> {
        let mut body = Vec::new();
        self.fittings().await?.parcels.get(name).await?.read_to_end(&mut body).await?;
        Ok(body.into())
    }
}

fn parcel_name(message: &Message) -> Option<&str> {
    Some(message.headers.as_ref()?.get(PARCEL)?.as_str())
}
