//! What a job can ask of the process that started it, since its own has no network and no files.

use entail_api::{Attempt, AttemptKind, Chat, Completion, NoText};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Question {
    /// What does the operator's language model reply?
    Complete(Chat),
    /// Count what came of a reply, even if the run never ends.
    Count(Attempt),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Reply {
    Completion(Completion),
    Done,
    /// The host does not offer this.
    Declined,
}

/// Blocks until the reply is there.
pub type Host = dyn Fn(Question) -> Reply + Send + Sync;

pub fn complete(host: &Host, chat: Chat) -> Completion {
    match host(Question::Complete(chat)) {
        Reply::Completion(completion) => completion,
        _ => NoText::new(AttemptKind::ServiceError, "no language model is set").into(),
    }
}
