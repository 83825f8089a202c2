//! Sends JSON that has a stored text in it, a piece at a time and without reading it.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use axum::body::{Body, Bytes};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use futures_util::stream::{self, BoxStream};
use futures_util::{StreamExt, TryStreamExt};
use serde::Serialize;

use super::{App, Refusal};
use crate::packed::{Text, expand};
use crate::queue::Client;
use crate::store::{RunFacts, StoredText};

/// An answer up to this size is sent whole, and waits at no gate.
const SMALL_BYTES: usize = 64 << 10;
const LEAST_BYTES_PER_SECOND: f64 = 16_000.0;

/// Bytes that are read only as they are sent.
pub struct Passage {
    bytes: usize,
    chunks: BoxStream<'static, Result<Bytes>>,
}

/// When a client must have asked for more. Each byte that it takes earns it time.
struct Pace {
    due: Instant,
}

impl Pace {
    fn admit(&mut self, bytes: usize, now: Instant) -> Result<()> {
        ensure!(now < self.due, "the client reads too slowly, and others may be waiting");
        self.due += Duration::from_secs_f64(bytes as f64 / LEAST_BYTES_PER_SECOND);
        Ok(())
    }
}

impl Passage {
    pub fn literal(text: impl Into<Bytes>) -> Passage {
        let text = text.into();
        Passage { bytes: text.len(), chunks: stream::iter([Ok(text)]).boxed() }
    }

    /// An object whose closing brace is still to come.
    pub fn opening(object: &impl Serialize) -> Result<Passage> {
        let mut json = serde_json::to_vec(object)?;
        json.pop();
        Ok(Passage::literal(json))
    }

    /// An `entail_api::Run`. The request's fields stand beside the others.
    pub fn of_run(facts: &RunFacts, request: Passage, result: Option<Passage>) -> Result<Passage> {
        let Passage { bytes, chunks } = request;
        let chunks = chunks.enumerate().map(|(index, it)| Ok(it?.slice(usize::from(index == 0)..)));
        Ok(Passage::opening(facts)?
            .then(",\"result\":")
            .then(result.unwrap_or_else(|| "null".into()))
            .then(",")
            .then(Passage { bytes: bytes - 1, chunks: chunks.boxed() }))
    }

    pub fn then(self, next: impl Into<Passage>) -> Passage {
        let Passage { bytes, chunks } = next.into();
        Passage { bytes: self.bytes + bytes, chunks: self.chunks.chain(chunks).boxed() }
    }

    /// Waits for its turn if it is large.
    pub async fn into_chunks(self, app: &App, to: Client) -> BoxStream<'static, Result<Bytes>> {
        if self.bytes <= SMALL_BYTES {
            return self.chunks;
        }
        let pass = app.gates.sending.enter(to).await;
        let mut pace = Pace { due: Instant::now() + app.settings.client_timeout() };
        let in_time = move |chunk: Result<Bytes>| {
            let (_pass, chunk) = (&pass, chunk?);
            pace.admit(chunk.len(), Instant::now())?;
            Ok(chunk)
        };
        self.chunks.map(in_time).boxed()
    }

    pub async fn send_as_json(self, app: &App, to: Client) -> Result<Response, Refusal> {
        let bytes = self.bytes;
        let chunks = self.into_chunks(app, to).await;
        let body = match bytes {
            ..=SMALL_BYTES => Body::from(chunks.try_collect::<Vec<_>>().await?.concat()),
            _ => Body::from_stream(chunks),
        };
        // With the length, a client can tell if the run's deletion cuts the answer short.
        let headers = [
            (header::CONTENT_TYPE, "application/json".to_string()),
            (header::CONTENT_LENGTH, bytes.to_string()),
        ];
        Ok((headers, body).into_response())
    }
}

impl From<&'static str> for Passage {
    fn from(text: &'static str) -> Passage {
        Passage::literal(text)
    }
}

impl From<StoredText> for Passage {
    fn from(text: StoredText) -> Passage {
        Passage { bytes: text.bytes, chunks: text.read().map_ok(Bytes::from).boxed() }
    }
}

impl From<Text> for Passage {
    fn from(text: Text) -> Passage {
        let bytes = text.bytes();
        let chunks = (0..text.pieces().len())
            .map(move |index| Ok(expand(&text.pieces()[index].zstd)?.into()));
        Passage { bytes, chunks: stream::iter(chunks).boxed() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_reader_is_cut_off_once_it_has_used_up_its_time() {
        let seconds_served = |bytes_per_second| {
            let start = Instant::now();
            let mut pace = Pace { due: start + Duration::from_secs(30) };
            let moments = (0..1000).map(|second| start + Duration::from_secs(second));
            moments.take_while(|&now| pace.admit(bytes_per_second, now).is_ok()).count()
        };
        assert_eq!([0, 8_000, 16_000].map(seconds_served), [30, 60, 1000]);
    }
}
