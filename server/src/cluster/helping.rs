//! One verification on several workers: how its leader finds idle slots, and what they do.

use std::collections::HashMap;
use std::sync::Arc;

use async_nats::Message;
use entail_api::limits::THREADS;
use futures_util::{StreamExt, stream};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::time::timeout;

use super::broker::Broker;
use super::link::Link;
use super::messages::{BEAT, SILENCE};
use super::post::is_bounce;
use super::workshop::{Output, Workshop};
use crate::worker::{Inlet, Letter, News, Task};

/// The leader's conversations. Dropping this ends them.
pub struct Helpers {
    broker: Arc<Broker>,
    task: Arc<Task>,
    conversations: HashMap<usize, UnboundedSender<String>>,
}

impl Helpers {
    pub fn new(broker: &Arc<Broker>, task: Arc<Task>) -> Helpers {
        Helpers { broker: broker.clone(), task, conversations: HashMap::new() }
    }

    /// What the helper says, and its end, go into `inlet`.
    pub fn post(&mut self, Letter { helper, line }: Letter, inlet: &Inlet) {
        let Some(line) = line else { return drop(self.conversations.remove(&helper)) };
        let may_hire = self.conversations.len() < THREADS;
        let conversation = self.conversations.entry(helper).or_insert_with(|| {
            let (sender, lines) = unbounded_channel();
            let (broker, task, inlet) = (self.broker.clone(), self.task.clone(), inlet.clone());
            tokio::spawn(async move {
                let tell = |line| inlet.tell(&News::Letter(Letter { helper, line }));
                if may_hire {
                    hire(&broker, &task, lines, |line| tell(Some(line))).await;
                }
                tell(None);
            });
            sender
        });
        let _ = conversation.send(line);
    }
}

/// Returns at once if no slot is idle, since the call then bounces.
async fn hire(
    broker: &Arc<Broker>,
    task: &Task,
    mut lines: UnboundedReceiver<String>,
    deliver: impl Fn(String),
) -> Option<()> {
    let mut link = Link::open(broker).await?;
    // A search calls again and again, so the request goes only to a slot that has answered.
    broker.send(&broker.subjects.calls_for_help(), &link.address, &()).await;
    let helper = timeout(BEAT, link.frames.next()).await.ok()??.reply?;
    broker.send(&helper, &link.address, &task.request).await;
    link.carry(helper, stream::poll_fn(|context| lines.poll_recv(context)), deliver).await;
    Some(())
}

/// Answers a call, and returns when the conversation is over.
pub async fn help(broker: &Arc<Broker>, workshop: &Workshop, call: Message) -> Option<()> {
    let (leader, mut link) = (call.reply?, Link::open(broker).await?);
    link.greet(&leader).await;
    let request = timeout(SILENCE, link.frames.next()).await.ok()?.filter(|it| !is_bounce(it))?;
    let mut shift = workshop.help(broker.receive(&request).await?);
    let Output::Inlet(inlet) = shift.recv().await? else { return None };
    let lines = stream::poll_fn(|context| {
        shift.poll_recv(context).map(|output| match output? {
            Output::Letter(letter) => letter.line,
            _ => None,
        })
    });
    let deliver =
        |line| inlet.tell(&News::Letter(Letter { helper: Letter::LEADER, line: Some(line) }));
    link.carry(leader, lines, deliver).await;
    Some(())
}
