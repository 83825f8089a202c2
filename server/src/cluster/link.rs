//! A conversation between two workers, in which lines come once and in order or not at all.
//!
//! Lines are numbered. A repeated one is dropped, and a gap or a silence ends the conversation.

use std::pin::pin;
use std::sync::Arc;

use async_nats::{Subject, Subscriber};
use futures_util::{Stream, StreamExt};
use serde::{Deserialize, Serialize};
use tokio::time::timeout;

use super::broker::Broker;
use super::messages::{BEAT, SILENCE};
use super::post::is_bounce;

#[derive(Serialize, Deserialize)]
pub struct Frame {
    /// How many lines were sent before this frame.
    after: u64,
    content: Content,
}

#[derive(Serialize, Deserialize)]
enum Content {
    Line(String),
    Beat,
    End,
}

pub struct Link {
    broker: Arc<Broker>,
    pub address: String,
    pub frames: Subscriber,
}

/// Counts the lines that have come.
#[derive(Default)]
struct Sequence(u64);

#[derive(Debug, PartialEq)]
struct Broken;

/// Says goodbye even when the conversation is dropped halfway.
struct Farewell {
    broker: Arc<Broker>,
    peer: Subject,
    address: String,
}

impl Link {
    pub async fn open(broker: &Arc<Broker>) -> Option<Link> {
        let address = broker.client.new_inbox();
        let frames = broker.client.subscribe(address.clone()).await.ok()?;
        Some(Link { broker: broker.clone(), address, frames })
    }

    /// Tells a peer that has called where to write.
    pub async fn greet(&self, peer: &str) {
        self.broker.send(peer, &self.address, &Frame { after: 0, content: Content::Beat }).await;
    }

    /// Returns when `lines` ends, or the peer has left or is lost.
    pub async fn carry(
        self,
        peer: Subject,
        lines: impl Stream<Item = String>,
        deliver: impl Fn(String),
    ) {
        let (Link { broker, address, mut frames }, mut lines) = (self, pin!(lines));
        let _farewell =
            Farewell { broker: broker.clone(), peer: peer.clone(), address: address.clone() };
        let sending = async {
            let mut after = 0;
            loop {
                let content = match timeout(BEAT, lines.next()).await {
                    Ok(Some(line)) => Content::Line(line),
                    Ok(None) => return,
                    Err(_) => Content::Beat,
                };
                let frame = Frame { after, content };
                after += u64::from(matches!(frame.content, Content::Line(_)));
                broker.send(&peer, &address, &frame).await;
            }
        };
        let receiving = async {
            let mut sequence = Sequence::default();
            loop {
                let message =
                    timeout(SILENCE, frames.next()).await.ok()?.filter(|it| !is_bounce(it))?;
                // A call that came twice may have hired a second helper.
                if message.reply.as_ref() == Some(&peer)
                    && let Some(frame) = timeout(SILENCE, broker.receive(&message)).await.ok()?
                {
                    sequence.admit(frame).ok()?.into_iter().for_each(&deliver);
                }
            }
        };
        tokio::select! {
            () = sending => {}
            None::<()> = receiving => {}
        }
    }
}

impl Sequence {
    fn admit(&mut self, Frame { after, content }: Frame) -> Result<Option<String>, Broken> {
        match content {
            Content::End => Err(Broken),
            _ if after > self.0 => Err(Broken),
            Content::Line(line) if after == self.0 => {
                self.0 += 1;
                Ok(Some(line))
            }
            Content::Line(_) | Content::Beat => Ok(None),
        }
    }
}

impl Drop for Farewell {
    fn drop(&mut self) {
        let (broker, peer, address) =
            (self.broker.clone(), self.peer.clone(), self.address.clone());
        tokio::spawn(async move {
            broker.send(&peer, &address, &Frame { after: 0, content: Content::End }).await;
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(after: u64) -> Frame {
        Frame { after, content: Content::Line(format!("line {after}")) }
    }

    #[test]
    fn repeated_and_late_lines_are_dropped() {
        let mut sequence = Sequence::default();
        let came = [0, 0, 1, 0, 2, 1].map(|after| sequence.admit(line(after)).unwrap());
        assert_eq!(came.into_iter().flatten().collect::<Vec<_>>(), ["line 0", "line 1", "line 2"]);
    }

    #[test]
    fn a_lost_line_is_noticed_at_the_next_line_or_beat() {
        for next in [line(2), Frame { after: 2, content: Content::Beat }] {
            let mut sequence = Sequence::default();
            sequence.admit(line(0)).unwrap();
            assert_eq!(sequence.admit(Frame { after: 1, content: Content::Beat }), Ok(None));
            assert_eq!(sequence.admit(next), Err(Broken));
        }
    }
}
